//! Tells brackets that may be JSON from those of prose, and finds where broken JSON ends.

use super::lead::{self, Lead};
use super::pieces::{Lexer, Piece};
use crate::options::Options;
use crate::shape::View;
use crate::syntax::lookahead::{self, Punct, inside};
use crate::syntax::quotes::Quote;
use crate::syntax::tags::Tag;
use crate::syntax::{Within, lists, omission, unquoted};

/// How far to look into nested lists.
const LEVELS: usize = 4;

/// What a `[` opens, as far as its place and its first element tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opens {
    /// An index, a checkbox, a link, a label or a token.
    Prose,
    /// `[1]`, which is a citation unless the reply leaves no doubt.
    Citation,
    /// Unquoted text, which may be a list or an aside.
    Words,
    /// Numbers, keywords, lists of them, or nothing.
    Literals,
    /// Strings or objects.
    Json,
}

/// Inside a wrapper, no bracket is one of prose.
pub fn opens(text: &str, at: usize, is_wrapped: bool) -> Opens {
    match by_content(&text[at..]) {
        Opens::Citation if is_wrapped => Opens::Literals,
        content if !is_wrapped && is_prose(text, at, content) => Opens::Prose,
        content => content,
    }
}

/// The same for the list that `text` starts with, wherever it stands.
pub fn by_content(text: &str) -> Opens {
    let (first, digits) =
        (inside(text), text.bytes().skip(1).take(4).take_while(u8::is_ascii_digit).count());
    if holds_json(text) {
        Opens::Json
    } else if (1..=3).contains(&digits) && text.as_bytes().get(1 + digits) == Some(&b']') {
        Opens::Citation
    } else if unquoted::literal_len(first).is_some() || lookahead::punct(first).is_some() {
        Opens::Literals
    } else {
        Opens::Words
    }
}

/// Whether a valid list on a line of its own is an attempt.
pub fn is_surely_list(text: &str, at: usize) -> bool {
    matches!(opens(text, at, false), Opens::Json | Opens::Literals)
        && Tag::parse(&text[at..]).is_none()
}

/// Whether the opener that `text` starts with is followed by JSON.
pub fn is_likely_value(text: &str) -> bool {
    match lookahead::opener(text) {
        Some(Within::Object) => looks_like_object(text),
        _ => matches!(by_content(text), Opens::Json | Opens::Literals),
    }
}

/// Where the string starts that the opener at `at` is in, if that is JSON encoded again.
pub fn encoding_quote(text: &str, at: usize) -> Option<usize> {
    let before = text[..at].trim_end_matches("\\n");
    let before = before
        .trim_end_matches("json")
        .strip_suffix("```")
        .unwrap_or(before)
        .trim_end_matches("\\n");
    let first = text[at..].bytes().take(16).find(|byte| !b"{[ ".contains(byte));
    (before.ends_with('"') && (first == Some(b'\\') || before.len() < at)).then(|| before.len() - 1)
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
            _ => return Quote::opening(first).is_some() || lists::starts_tuple(first),
        }
    }
    true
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
    let is_closed = || inside[..inside.floor_char_boundary(1024)].contains("\\]");
    text[..at].ends_with('\x1b')
        || text[..at].ends_with('\\') && inside.starts_with([' ', '\r', '\n', '\\']) && is_closed()
}

fn is_prose(text: &str, at: usize, content: Opens) -> bool {
    let (rest, lead) = (&text[at..], lead::of(text, at));
    if lead == Lead::Attached && !lookahead::opens_line(text, at) {
        return lookahead::opener(inside(rest)) != Some(Within::Object);
    } else if content == Opens::Json {
        return false;
    } else if content == Opens::Citation && matches!(lead, Lead::Word | Lead::Punctuation) {
        return true;
    }
    let near = &rest[..rest.floor_char_boundary(200)];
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

/// How far a broken value reaches. No part of it is ever an attempt.
pub struct Extent {
    pub end: usize,
    /// It has an ellipsis outside its strings, or never closes.
    pub is_incomplete: bool,
}

/// The broken value at `start` ends with its matching closer, a fence, or the reasoning that it was
/// a draft in.
pub fn extent(text: &str, start: usize, fault_at: usize, options: &Options) -> Extent {
    let (mut depth, mut in_string, mut escaped, mut has_ellipsis) = (0usize, false, false, false);
    let (mut has_other_quotes, mut spare) = (false, 0isize);
    for (offset, c) in text[start..].char_indices() {
        let (at, was_escaped) = (start + offset, std::mem::take(&mut escaped));
        let punct = lookahead::punct(&text[at..]).map(|(punct, _)| punct);
        spare += isize::from(matches!(punct, Some(Punct::Open(_))))
            - isize::from(matches!(punct, Some(Punct::Close(_))));
        has_other_quotes |= c == '\'' || c == '`';
        match (c, punct) {
            ('\\', _) => escaped = !was_escaped,
            ('"', _) if !was_escaped => in_string = !in_string,
            ('<' | '[' | '◁', _) if offset > 0 && ends_reasoning(text, at, in_string, options) => {
                return Extent { end: at, is_incomplete: true };
            }
            _ if in_string => {}
            (_, Some(Punct::Open(_))) => depth += 1,
            (_, Some(Punct::Close(_))) => {
                depth = depth.saturating_sub(1);
                if depth == 0 && at >= fault_at {
                    return Extent { end: at + c.len_utf8(), is_incomplete: has_ellipsis };
                }
            }
            ('\n', _)
                if lookahead::starts_fence(&text[at + 1..])
                    && (at + 1 >= fault_at || !has_other_quotes) =>
            {
                return Extent { end: at, is_incomplete: has_ellipsis || depth > 0 };
            }
            _ => has_ellipsis |= omission::starts_with_ellipsis(&text[at..]),
        }
    }
    // With an odd quote, it is whole if its brackets pair up and the last one ends its line.
    let after_last = text[start..].rsplit(['}', ']']).next().unwrap_or_default();
    let is_closed = in_string && spare == 0 && lookahead::first_line(after_last).trim().is_empty();
    Extent { end: text.len(), is_incomplete: has_ellipsis || !is_closed }
}

/// In a string, only a closing mark at the edge of a line counts.
fn ends_reasoning(text: &str, at: usize, in_string: bool, options: &Options) -> bool {
    let mut lexer = Lexer::default();
    lexer.skip_to(at);
    let near = &text[..text.floor_char_boundary(at + crate::syntax::tags::MAX_LEN + 2)];
    Tag::parse(&text[at..]).is_some()
        && matches!(lexer.next(near, options), Some((Piece::ReasoningEnd, span))
            if span.start == at && (!in_string || text[..at].ends_with('\n') || text[span.end..].starts_with(['\r', '\n'])))
}

/// Whether a declared key stands anywhere in `text`, which need not be valid JSON.
pub fn mentions_declared_key(text: &str, view: View<'_>) -> bool {
    text.match_indices(['{', '｛', ',', '，', '\n']).any(|(at, mark)| {
        let next = lookahead::skip_blanks(&text[at + mark.len()..]);
        let before_colon = || next.get(1..)?.split(['"', ':']).next();
        let key = lookahead::key(next).map(|(key, _)| key);
        key.is_some_and(|key| view.declares(key))
            || next.starts_with('"')
                && before_colon().is_some_and(|key| key.len() < 80 && view.declares(key))
    })
}
