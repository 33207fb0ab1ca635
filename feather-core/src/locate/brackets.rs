//! Tells brackets that may be JSON from those of prose: `{name}`, `[1]`, `- [ ]`, a link.

use super::context::{self, Lead};
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::quotes::Quote;
use crate::syntax::{Within, omission, unquoted};

/// How far to look into nested lists.
const LEVELS: usize = 4;

/// What follows the opener that `text` starts with.
pub fn inside(text: &str) -> &str {
    lookahead::skip_gap(&text[lookahead::punct(text).map_or(0, |(_, len)| len)..])
}

pub fn looks_like_object(text: &str) -> bool {
    let mut first = inside(text);
    if lookahead::opener(first) == Some(Within::Object) {
        first = inside(first);
    }
    if let Some(rest) = omission::after_ellipsis(first) {
        return lookahead::key(past_comma(lookahead::skip_gap(rest))).is_some();
    }
    let first = past_comma(first);
    let is_cut_in_key =
        lookahead::unquoted_key_len(first) == Some(first.len()) && !first.contains(' ');
    first.is_empty()
        || is_cut_in_key
        || first.starts_with(['#', '/'])
        || lookahead::closer(first) == Some(Within::Object)
        || Quote::opening(first).is_some()
        || lookahead::key(first).is_some()
}

fn past_comma(text: &str) -> &str {
    lookahead::after(text, Punct::Comma).map_or(text, lookahead::skip_gap)
}

/// Whether the list that `text` starts with begins with a string or an object.
pub fn holds_json(text: &str) -> bool {
    let mut first = inside(text);
    for _ in 0..LEVELS {
        match lookahead::opener(first) {
            Some(Within::List) if !first.starts_with("[ ##") => first = inside(first),
            Some(Within::Object) => return looks_like_object(first),
            _ => return Quote::opening(first).is_some(),
        }
    }
    true
}

/// Whether the list that `text` starts with begins with a number, a keyword or another list.
pub fn holds_literal(text: &str) -> bool {
    let first = inside(text);
    unquoted::literal_len(first).is_some() || lookahead::opener(first).is_some()
}

/// How many lists open at the start of `text`, up to a few.
pub fn levels(text: &str) -> usize {
    let nested = std::iter::successors(Some(text), |text| Some(inside(text)));
    nested.take(LEVELS).take_while(|text| lookahead::opener(text) == Some(Within::List)).count()
}

/// Whether the opener at `at` is LaTeX's `\[` or a terminal's colour code, and so opens no value.
pub fn is_markup(text: &str, at: usize) -> bool {
    let Some(inside) = text[at..].strip_prefix('[') else { return false };
    // With no `\]`, it may be a list in escaped Markdown that was cut off.
    let is_closed = || inside[..crate::report::quote::boundary(inside, 1024)].contains("\\]");
    text[..at].ends_with('\x1b')
        || text[..at].ends_with('\\') && inside.starts_with([' ', '\r', '\n', '\\']) && is_closed()
}

/// Whether the brackets at `at` are plainly an index, a checkbox, a link, a label or a token.
pub fn is_list_noise(text: &str, at: usize) -> bool {
    let rest = &text[at..];
    if context::lead(text, at) == Lead::Attached && !lookahead::opens_line(text, at) {
        return lookahead::opener(inside(rest)) != Some(Within::Object);
    }
    if holds_json(rest) {
        return false;
    } else if starts_with_citation(rest)
        && matches!(context::lead(text, at), Lead::Word | Lead::Punctuation)
    {
        return true;
    }
    let near = &rest[..crate::report::quote::boundary(rest, 200)];
    let Some((content, after)) = lookahead::first_line(near).split_once([']', '］']) else {
        return false;
    };
    let is_nested = lookahead::opener(inside(content)) == Some(Within::List);
    let has_next_row = is_nested && lookahead::after(after.trim_start(), Punct::Comma).is_some();
    is_label(content) && !has_next_row
        || after.starts_with('(')
        || content == "[ " && (!after.trim().is_empty() || text[..at].ends_with("- "))
}

/// Whether the openers and text before a first `]` name something: `[note`, `[[Page`, `[^1`.
fn is_label(content: &str) -> bool {
    let mut first = content;
    while lookahead::opener(first) == Some(Within::List) {
        first = inside(first);
    }
    let is_literal = unquoted::literal_len(first)
        .is_some_and(|len| lookahead::skip_gap(&first[len..]).is_empty());
    content.contains(|c: char| c.is_alphabetic() || c == '#' || c == '^')
        && !content.contains([',', '、', '，'])
        && !is_literal
}

/// `[1]`, which is a citation unless the reply leaves no doubt.
pub fn starts_with_citation(text: &str) -> bool {
    let digits = text.bytes().skip(1).take(4).take_while(u8::is_ascii_digit).count();
    (1..=3).contains(&digits) && text.as_bytes().get(1 + digits) == Some(&b']')
}
