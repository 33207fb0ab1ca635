//! Makes text from a reply or a user safe to put in a prompt, a log or a terminal.

use std::fmt::Write;

use serde_json::Value;

const VALUE_CHARS: usize = 60;
const MESSAGE_CHARS: usize = 400;

/// A JSON string, clipped.
pub fn text(raw: &str) -> String {
    quoted(raw, VALUE_CHARS)
}

/// A JSON string, whole.
pub fn literal(raw: &str) -> String {
    quoted(raw, usize::MAX)
}

fn quoted(raw: &str, limit: usize) -> String {
    let mut out = String::with_capacity(raw.len().min(limit) + 8);
    out.push('"');
    push_clipped(&mut out, raw.chars(), limit, true);
    out.push('"');
    out
}

pub fn value(value: &Value) -> String {
    match value {
        Value::String(raw) => text(raw),
        other => source(&other.to_string()),
    }
}

/// A value as JSON on one line, whole.
pub fn json(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::String(raw) => literal(raw),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(json).collect())),
        Value::Object(members) => {
            format!(
                "{{{}}}",
                joined(members.iter().map(|(key, value)| member(key, value)).collect())
            )
        }
        other => other.to_string(),
    }
}

pub fn member(key: &str, value: &Value) -> String {
    format!("{}: {}", literal(key), json(value))
}

/// JSON as the reply has it, on one line and clipped.
pub fn source(raw: &str) -> String {
    on_one_line(raw, VALUE_CHARS)
}

/// A validator's message, which may hold text from the reply.
pub fn message(raw: &str) -> String {
    on_one_line(raw, MESSAGE_CHARS)
}

/// A label or description, which must not break out of its comment.
pub fn line(raw: &str) -> String {
    on_one_line(raw, usize::MAX)
}

fn on_one_line(raw: &str, limit: usize) -> String {
    let spaced = raw.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut out = String::new();
    push_clipped(&mut out, spaced.skip(1), limit, false);
    out
}

/// The part of the line that `offset` is in.
pub fn around(reply: &str, offset: usize) -> String {
    let before = &reply[reply.floor_char_boundary(offset.saturating_sub(16))..offset];
    let after = &reply[offset..reply.floor_char_boundary(offset + 32)];
    let before = before.rsplit('\n').next().unwrap_or_default();
    text([before, after.lines().next().unwrap_or_default()].concat().trim())
}

fn push_clipped(out: &mut String, chars: impl Iterator<Item = char>, limit: usize, quoted: bool) {
    for (count, c) in chars.enumerate() {
        if count == limit {
            return out.push('…');
        }
        match c {
            '"' | '\\' if quoted => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            // `<|` opens a chat template's control token.
            '|' if out.ends_with('<') => out.push_str("\\u007c"),
            _ if is_invisible(c) => _ = write!(out, "\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
}

/// Controls, line separators, and the marks that reorder text.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
