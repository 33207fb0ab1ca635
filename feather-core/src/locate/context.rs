//! What the text before and after a value says about it.

use super::brackets;
use super::plain::lines;
use crate::report::quote;
use crate::shape::View;
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::quotes::Quote;
use crate::syntax::{Within, scan};

/// What leads into a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// The start of a line, a fence or a tag.
    Line,
    Colon,
    /// "is", "are" or は.
    Copula,
    Word,
    /// Nothing but the end of a name or a call, as in `row["id"]`.
    Attached,
    Punctuation,
}

const DECORATION: [char; 7] = [' ', '\t', '\u{3000}', '\u{feff}', '`', '*', '"'];

/// As much of the text before `at` as can matter.
fn behind(text: &str, at: usize) -> &str {
    &text[quote::boundary(text, at.saturating_sub(120))..at]
}

pub fn lead(text: &str, at: usize) -> Lead {
    let written = behind(text, at);
    let before = written.trim_end_matches(DECORATION);
    let before_word = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    let word = &before[before_word.len()..];
    if lookahead::ends_with_fence(before_word) {
        Lead::Line
    } else if written.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')' || c == '_')
        || written
            .strip_suffix(']')
            .is_some_and(|inner| !inner.ends_with(|c: char| c.is_ascii_uppercase()))
    {
        Lead::Attached
    } else if before.is_empty() || before.ends_with(['\n', '\r', '>', ']', '}']) {
        Lead::Line
    } else if before.ends_with([':', '：']) {
        Lead::Colon
    } else if matches!(word, "is" | "are") || before.ends_with('は') {
        Lead::Copula
    } else if before.ends_with(char::is_alphanumeric) {
        Lead::Word
    } else {
        Lead::Punctuation
    }
}

/// What is left of the line after `at`, if that is more than a fence or a tag.
pub fn rest_of_line(text: &str, at: usize) -> &str {
    let near = &text[at..quote::boundary(text, at + 120)];
    let rest = lookahead::first_line(near).trim_matches(DECORATION);
    if rest.starts_with('<') || lookahead::starts_fence(rest) { "" } else { rest }
}

/// "It would look like {…}." A word leads straight in, and the sentence goes on.
pub fn is_mentioned(text: &str, start: usize, end: usize) -> bool {
    let before = behind(text, start).trim_end_matches([' ', ',', '`', '、']);
    let is_example =
        ["example", "instance", "e.g.", "例えば"].iter().any(|words| before.ends_with(words));
    (is_example || lead(text, start) == Lead::Word) && !rest_of_line(text, end).is_empty()
}

/// Whether the value at `start..end` is inside one of several bulleted items, and so may be part of
/// that item's text.
pub fn is_in_bulleted_item(text: &str, start: usize, end: usize) -> bool {
    let mut earlier = behind(text, start).rsplit('\n');
    let is_item = |line: Option<&str>| line.and_then(lines::bullet).is_some();
    let later = || text[end..quote::boundary(text, end + 240)].lines().nth(1);
    is_item(earlier.next()) && (is_item(earlier.next()) || is_item(later()))
}

/// Whether the value at `at` belongs to a key of an object whose opener is missing.
pub fn is_member_of_lost_object(text: &str, at: usize, view: View<'_>) -> bool {
    let Some(before) = behind(text, at).trim_end().strip_suffix(':') else { return false };
    let (earlier, label) = before.rsplit_once([',', '\n']).unwrap_or(("", before));
    let label = label.trim();
    let after_comma = before[earlier.len()..].starts_with(',') || earlier.trim_end().ends_with(',');
    if after_comma && label.len() > 2 && label.starts_with('"') && label.ends_with('"') {
        return true;
    }
    let Some(field) = view.field(label.trim_matches(['"', '*', '-', ' '])) else { return false };
    let inside = lookahead::skip_gap(text[at..].trim_start_matches(['[', '{', ' ', '\r', '\n']));
    lookahead::key(inside)
        .is_some_and(|(key, _)| field.list_element().unwrap_or(field).declares(key))
}

/// Whether members or elements follow the value at `start..end`, which then closed too early.
pub fn has_leftovers(text: &str, start: usize, end: usize, view: View<'_>) -> bool {
    let tail = &text[end..];
    let next = lookahead::skip_gap(tail);
    let is_key = |text: &str| {
        lookahead::key(text)
            .is_some_and(|(key, _)| Quote::opening(text).is_some() || view.declares(key))
    };
    let is_list = |text: &str| {
        lookahead::opener(text) == Some(Within::List)
            && (brackets::holds_json(text) || brackets::holds_literal(text))
    };
    let value = &text[start..end];
    let after_comma = lookahead::after(next, Punct::Comma).map(lookahead::skip_gap);
    let row = after_comma.unwrap_or(next);
    // After a list of text, `[1, 2]` is a citation too.
    let is_citation = || {
        brackets::starts_with_citation(row)
            || brackets::holds_json(value) && !brackets::holds_json(row)
    };
    if is_list(row) && value.ends_with(']') && !is_citation() {
        // The search would pass over an attached list as an index.
        let is_attached = row.len() == tail.len()
            && lookahead::opener(brackets::inside(row)) != Some(Within::Object);
        // One that is nested as deeply as the value is another attempt.
        if is_attached || brackets::levels(row) < brackets::levels(value) {
            return true;
        }
    }
    if let Some(item) = after_comma {
        let is_element =
            Quote::opening(item).is_some() || item.starts_with(|c: char| c.is_ascii_digit());
        if is_key(item) || is_element && lookahead::opener(&text[start..]) == Some(Within::List) {
            return true;
        }
    }
    let closes_quotation = text[..start].ends_with(['"', '\'']);
    if next.starts_with(['"', '\'']) && next.len() == tail.len() && !closes_quotation {
        return true;
    }
    if let Some((key, value)) = lookahead::key(next).filter(|_| is_key(next)) {
        let in_same_paragraph = tail[..tail.len() - next.len()].matches('\n').count() < 2;
        let (is_new, is_json) = (!text[start..end].contains(key), is_json_line(value));
        // A key that was given, and then words, is a remark on it.
        let is_member = match Quote::opening(next) {
            Some(_) if in_same_paragraph => is_new || is_json,
            Some(_) => is_new && is_json,
            None => is_new && is_json && next.starts_with(|c: char| c.is_ascii_lowercase()),
        };
        if is_member {
            return true;
        }
    }
    let stop = next_bracket_or_mark(next);
    let (between, rest) = next.split_at(stop);
    let passed = &tail[..tail.len() - rest.len()];
    let is_near = || {
        !passed.contains("\n\n") && !passed.contains("\n\r\n")
            || between.starts_with(['"', '\'', ','])
    };
    lookahead::closer(rest).is_some()
        && is_near()
        && (between.contains(['"', '\'', ':']) || between.starts_with(','))
}

/// The position of the first bracket, backtick or tag.
fn next_bracket_or_mark(text: &str) -> usize {
    let mut at = 0;
    loop {
        at = scan::find(text.as_bytes(), at, |block| {
            let braces = block | wide::u8x16::splat(0x20);
            scan::equal(braces, b'{')
                | scan::equal(braces, b'}')
                | scan::equal(block, b'`')
                | scan::equal(block, b'<')
                | scan::equal(block, 0xef)
        });
        // Full-width brackets share their first byte with other punctuation.
        if text.as_bytes().get(at) != Some(&0xef) || lookahead::opener(&text[at..]).is_some() {
            return at;
        }
        at += 1;
    }
}

/// Whether the line that `text` starts with reads as a value, and not as a sentence.
fn is_json_line(text: &str) -> bool {
    let line = lookahead::first_line(&text[..quote::boundary(text, 240)]).trim();
    lookahead::opener(line).is_some()
        || Quote::opening(line).is_some()
        || line.starts_with(|c: char| c.is_ascii_digit())
        || !line.trim_end_matches([',', '}', ' ']).contains(' ')
}
