//! What the text before and after a value says about it.

use crate::report::quote;
use crate::shape::{Kind, View};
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
    if before_word.ends_with("```") || before_word.ends_with("~~~") {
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
    if rest.starts_with('<') || rest.starts_with("~~~") { "" } else { rest }
}

/// "It would look like {…}." A word leads straight in, and the sentence goes on.
pub fn is_mentioned(text: &str, start: usize, end: usize) -> bool {
    lead(text, start) == Lead::Word && !rest_of_line(text, end).is_empty()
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
    let Kind::Object(object) = &view.bare().shape.kind else { return false };
    let Some(found) = object.find(label.trim_matches(['"', '*', '-', ' '])) else {
        return false;
    };
    let field = view.slot(&object.fields[found.index()].slot);
    let inside = lookahead::skip_gap(text[at..].trim_start_matches(['[', '{', ' ', '\r', '\n']));
    lookahead::key(inside)
        .is_some_and(|(key, _)| field.list_element().unwrap_or(field).declares(key))
}

/// The end of the surplus closers that follow `end`.
pub fn surplus_end(text: &str, mut end: usize) -> usize {
    while let next = lookahead::skip_spaces(&text[end..])
        && let Some((Punct::Close(_), len)) = lookahead::punct(next)
    {
        end = text.len() - next.len() + len;
    }
    end
}

/// Whether members or elements follow the value at `start..end`, which then closed too early.
pub fn has_leftovers(text: &str, start: usize, end: usize, view: View<'_>) -> bool {
    let tail = &text[end..];
    let next = lookahead::skip_gap(tail);
    let is_key = |text: &str| {
        lookahead::key(text)
            .is_some_and(|(key, _)| Quote::opening(text).is_some() || view.declares(key))
    };
    if let Some(item) = lookahead::after(next, Punct::Comma).map(lookahead::skip_gap) {
        let is_element =
            Quote::opening(item).is_some() || item.starts_with(|c: char| c.is_ascii_digit());
        if is_key(item) || is_element && lookahead::opener(&text[start..]) == Some(Within::List) {
            return true;
        }
    }
    let in_same_paragraph = tail[..tail.len() - next.len()].matches('\n').count() < 2;
    let closes_quotation = text[..start].ends_with(['"', '\'']);
    if next.starts_with(['"', '\''])
        && (in_same_paragraph && is_key(next) || next.len() == tail.len() && !closes_quotation)
    {
        return true;
    }
    let stop = scan::find(next.as_bytes(), 0, |block| {
        let braces = block | wide::u8x16::splat(0x20);
        scan::equal(braces, b'{')
            | scan::equal(braces, b'}')
            | scan::equal(block, b'`')
            | scan::equal(block, b'<')
    });
    let (between, rest) = next.split_at(stop);
    lookahead::closer(rest).is_some()
        && (between.contains(['"', '\'', ':']) || between.starts_with(','))
}
