//! Recognises the format of the prompt, given back with nothing filled in.

use crate::options;
use crate::shape::{Kind, View};
use crate::syntax::unquoted::{is_placeholder, may_start_placeholder};
use crate::syntax::{Cursor, lookahead, scan};

const SCHEMA_KEYWORDS: &str = "type title description default enum const format pattern required \
    items properties additionalProperties anyOf oneOf allOf minimum maximum exclusiveMinimum \
    exclusiveMaximum minLength maxLength minItems maxItems uniqueItems examples definitions strict";

pub fn is_schema_keyword(key: &str) -> bool {
    key.starts_with('$') || SCHEMA_KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == key)
}

/// Whether the first value after `start` begins like a quoted placeholder.
#[inline(always)]
pub fn may_be(bytes: &[u8], start: usize) -> bool {
    let colon = scan::find(bytes, start, |block| scan::equal(block, b':'));
    let value = bytes.get(colon + 1..).unwrap_or_default();
    let ([b' ', b'"', word @ ..] | [b'"', word @ ..]) = value else { return false };
    may_start_placeholder(word)
}

/// Whether every value in `text` is a placeholder. It need not be valid JSON, so this goes by
/// keys and colons. With `or_schema`, JSON Schema's keywords count as placeholders too.
pub fn holds_only_placeholders(text: &str, view: View<'_>, or_schema: bool) -> bool {
    if !may_be(text.as_bytes(), 0) && starts_with_real_text(text, view) {
        return false;
    }
    let (mut rest, mut depth, mut seen) = (text, 0, false);
    while let Some(at) = rest.find(['{', '}', '[', ',', '\n']) {
        depth += i64::from(rest.as_bytes()[at] == b'{') - i64::from(rest.as_bytes()[at] == b'}');
        rest = lookahead::skip_gap(&rest[at + 1..]);
        let Some((key, after)) = lookahead::key(rest) else { continue };
        let after = after.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
        let len = after.find([',', '\n', '}', ']', '{', '/']).unwrap_or(after.len());
        let value = after[..len].trim();
        let is_keyword = or_schema && is_schema_keyword(key) && (depth > 1 || !view.declares(key));
        if is_placeholder(value.trim_matches(['"', '\'']))
            || is_choice_of_values(value)
            || value == "\"...\""
        {
            seen = true;
        } else if !matches!(value, "" | "null") && !is_keyword && !is_tag(view, key) {
            return false;
        }
        rest = &after[len..];
    }
    seen || text == "[\"string\"]"
}

/// A quick way out for the usual answer, whose first member is `"key": "text",`.
fn starts_with_real_text(text: &str, view: View<'_>) -> bool {
    let mut cursor =
        Cursor::new(text, scan::whitespace_end(text.as_bytes(), 1), &options::DEFAULT, false);
    let Kind::Object(object) = &view.shape.kind else { return false };
    cursor.plain_key().is_some_and(|key| object.find(key).is_some())
        && cursor.plain_string().is_some()
}

/// `"a" or "b"`.
fn is_choice_of_values(value: &str) -> bool {
    value.split_once(" or ").or(value.split_once(" | ")).is_some_and(|(first, _)| {
        first.len() > 1 && first.starts_with('"') && first.trim_end().ends_with('"')
    })
}

/// A variant's tag is the one value that a prompt spells out.
fn is_tag(view: View<'_>, key: &str) -> bool {
    view.any_form(&mut |view| matches!(&view.shape.kind, Kind::Union(union) if union.is_tag(key)))
}
