//! Recognises the format of the prompt, given back with nothing filled in.

use crate::options;
use crate::read::wrapper::is_schema_keyword;
use crate::shape::{Kind, View};
use crate::syntax::unquoted::{is_blank_to_fill, is_placeholder, may_start_placeholder};
use crate::syntax::{Cursor, lookahead, scan};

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
    let (mut rest, mut count, mut is_sure) = (text, 0, or_schema);
    let inner = text.match_indices('{').nth(1).map_or(text.len(), |(at, _)| at);
    while let Some(at) = rest.find(['{', '}', '[', ',', '\n']) {
        rest = lookahead::skip_gap(&rest[at + 1..]);
        let Some((key, after)) = lookahead::key(rest) else { continue };
        let after = after.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
        let quoted =
            after.strip_prefix('"').and_then(|inside| inside.find('"')).map_or(0, |end| end + 2);
        let len = after[quoted..]
            .find([',', '\n', '}', ']', '{', '/'])
            .map_or(after.len(), |end| quoted + end);
        let (value, is_inner) = (after[..len].trim(), text.len() - rest.len() > inner);
        let (bare, is_keyword) =
            (value.trim_matches(['"', '\'']), or_schema && is_schema_keyword(key));
        if is_placeholder(bare)
            || is_blank_to_fill(bare, |_| or_schema)
            || is_choice_of_values(value)
            || value == "\"...\""
        {
            // `"<div>"` alone may be a value.
            (count, is_sure) = (count + 1, is_sure || !bare.starts_with('<') || bare.contains(' '));
        } else if !(matches!(value, "" | "null")
            || is_keyword && (is_inner || !view.declares(key))
            || is_tag(view, key))
        {
            return false;
        }
        rest = &after[len..];
    }
    count > usize::from(!is_sure) || text == "[\"string\"]"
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
