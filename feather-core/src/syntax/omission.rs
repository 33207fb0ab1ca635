//! The ways in which a model says that it has left something out.

use super::lookahead::{first_line, last_words};
use super::scan;
use crate::vocabulary::{AnyOf, COMPARISON, ET_CETERA, MORE, NEGATION, OFFER, OMISSION, PART};

const ELLIPSES: [char; 3] = ['…', '⋯', '⋮'];

pub fn holds_ellipsis(text: &str) -> bool {
    text.contains("...") || text.contains(ELLIPSES)
}

pub fn starts_with_ellipsis(text: &str) -> bool {
    text.starts_with("..") || text.starts_with(ELLIPSES)
}

pub fn after_ellipsis(text: &str) -> Option<&str> {
    starts_with_ellipsis(text)
        .then(|| text.trim_start_matches(|c| c == '.' || ELLIPSES.contains(&c)))
}

/// Whether `text`, where an item should be, stands for others: `...`, `etc.`, `(10 more)`.
pub fn is_stand_in(text: &str) -> bool {
    let inside = text.trim_start_matches(['(', '[']);
    let is_aside = inside.len() < text.len()
        || inside.starts_with(['+', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
            && MORE.end(inside)
        || inside.starts_with("and ");
    starts_with_ellipsis(inside)
        || ET_CETERA.has(inside)
        || is_aside && text.len() < 80 && is_in_comment(inside)
}

/// Whether a comment among a list's items says that the list is not whole.
pub fn is_in_comment(comment: &str) -> bool {
    holds_ellipsis(comment) || OMISSION.occur_in(comment) || MORE.occur_in(comment)
}

/// Whether a sentence after a list says so. Prose has other uses for "more", so this takes more
/// evidence than a comment does.
pub fn is_in_sentence(sentence: &str) -> bool {
    let sentence = sentence.trim_start_matches([' ', '*', '_', '-', '>']);
    if starts_with_ellipsis(sentence.trim_start_matches(['(', '[', '/', '#', ' '])) {
        return true;
    } else if !has_words(sentence) {
        return false;
    }
    let is_aside = sentence.starts_with(['(', '[', '（', '/', '+']) || sentence.starts_with("and ");
    let is_offer = OFFER.occur_in(sentence);
    let is_denied = |at: usize| NEGATION.occur_in(last_words(&sentence[..at], 3));
    let is_about_rows = |found: &std::ops::Range<usize>| {
        let (before, after) = (sentence[..found.start].trim_end(), sentence[found.end..].trim());
        // "3 more than" compares.
        let counted = after.trim_start_matches(|c: char| c.is_numeric() || c == ' ');
        let is_counted = (before.ends_with(char::is_numeric) || counted.len() < after.len())
            && COMPARISON.strip_prefix(counted).is_none();
        let is_exact = before.ends_with("the");
        let names_rows = PART.strip_prefix(after.trim_start_matches("the ")).is_some()
            && !after.starts_with("field");
        is_counted || names_rows && (is_exact || !is_offer) || is_aside && !is_offer
    };
    OMISSION.find_all(sentence).any(|found| !is_denied(found.start))
        || MORE.find_all(sentence).any(|found| is_about_rows(&found) && !is_denied(found.start))
}

/// Whether the first or the last line of the prose after a list says so.
pub fn follows_list(prose: &str) -> bool {
    [first_line(prose), prose.trim_end().rsplit('\n').next().unwrap_or_default()]
        .into_iter()
        .any(is_in_sentence)
}

/// A quick test that any prose passes in which a sentence says so.
#[inline]
pub fn may_be_in_sentence(prose: &str) -> bool {
    let mut stops = scan::find_all(prose.as_bytes(), 0, |block| {
        scan::equal(block, b'.') | scan::equal(block, 0xe2)
    });
    stops.any(|at| starts_with_ellipsis(&prose[at..])) || has_words(prose)
}

#[inline]
fn has_words(prose: &str) -> bool {
    static WORDS: AnyOf = AnyOf::new(&[MORE, OMISSION]);
    WORDS.occur_in(prose)
}
