//! Finds folded text among the source's words.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use memchr::memmem::Finder;

use super::fold::{Folded, Punctuation, fold};
use crate::report::Spans;

/// Sorting the words takes about as long as this many passes over them.
const PASSES_BEFORE_SORTING: usize = 128;
/// Suffixes are compared by this many bytes, which bounds the time for repetitive text.
const SORTED_BYTES: usize = 256;

pub struct TextIndex {
    folded: Folded,
    searches: AtomicUsize,
    /// A suffix array, of only the suffixes that start at a word.
    sorted: OnceLock<Vec<usize>>,
    known: Mutex<Known>,
}

/// Earlier results, so that a value which is repeated is searched for once.
#[derive(Default)]
struct Known {
    spans: HashMap<String, Spans>,
    size: usize,
}

impl TextIndex {
    pub fn new(source: &str, punctuation: Punctuation) -> Self {
        Self {
            folded: fold(source, punctuation),
            searches: AtomicUsize::new(0),
            sorted: OnceLock::new(),
            known: Mutex::default(),
        }
    }

    pub fn spans(&self, value: String) -> Spans {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(spans) = known().spans.get(&value) {
            return spans.clone();
        }
        let (spans, mut known) = (self.search(value.as_bytes()), known());
        // A source may serve any number of replies.
        if known.size > 2 * self.folded.text.len() + 4096 {
            *known = Known::default();
        }
        known.size += value.len() + spans.len();
        known.spans.insert(value, spans.clone());
        spans
    }

    fn search(&self, value: &[u8]) -> Spans {
        let text = self.folded.text.as_bytes();
        let is_address = value.contains(&b'@');
        let span = |at: usize| self.whole_words(at..at + value.len(), is_address);
        let is_one_of_many = self.searches.fetch_add(1, Ordering::Relaxed) >= PASSES_BEFORE_SORTING;
        match is_one_of_many.then(|| self.candidates(value)) {
            Some(starts) if starts.len().saturating_mul(value.len()) <= text.len() => {
                let mut starts = starts.to_vec();
                starts.sort_unstable();
                starts
                    .into_iter()
                    .filter(|at| text[*at..].starts_with(value))
                    .filter_map(span)
                    .collect()
            }
            _ => occurrences(text, value).filter_map(span).collect(),
        }
    }

    /// The words from which the text starts as `value` does.
    fn candidates(&self, value: &[u8]) -> &[usize] {
        let text = self.folded.text.as_bytes();
        let from = |at: usize, len: usize| &text[at..text.len().min(at + len)];
        let sorted = self.sorted.get_or_init(|| {
            let mut starts: Vec<_> = self.folded.words.iter().map(|word| word.at).collect();
            starts.sort_unstable_by_key(|at| from(*at, SORTED_BYTES));
            starts
        });
        let start = &value[..value.len().min(SORTED_BYTES)];
        let rest = &sorted[sorted.partition_point(|at| from(*at, start.len()) < start)..];
        &rest[..rest.partition_point(|at| from(*at, start.len()) == start)]
    }

    /// The span in the source, if both ends of `found` fall between words.
    fn whole_words(&self, found: Range<usize>, is_address: bool) -> Option<Range<usize>> {
        let Folded { text, words } = &self.folded;
        let word_at = |at| words.binary_search_by_key(&at, |word| word.at).ok();
        let first = word_at(found.start)?;
        let next = if found.end == text.len() { words.len() } else { word_at(found.end)? };
        // `smith@acme.com` is not in `john.smith@acme.com.au`.
        let joins = |mark: usize| match words.get(mark.wrapping_sub(1)..mark + 2) {
            Some([before, mark, after]) => {
                text[mark.at..].starts_with(['.', '-', '_', '+'])
                    && text[after.at..].starts_with(char::is_alphanumeric)
                    && before.span.end == mark.span.start
                    && mark.span.end == after.span.start
            }
            _ => false,
        };
        let is_part = is_address && (joins(first.saturating_sub(1)) || joins(next));
        (!is_part).then(|| words[first].span.start..words[next - 1].span.end)
    }
}

/// Where each starts, overlapping or not, in linear time.
fn occurrences<'t>(text: &'t [u8], value: &'t [u8]) -> impl Iterator<Item = usize> {
    let (finder, mut step) = (Finder::new(value), usize::MAX);
    std::iter::successors(finder.find(text), move |at| {
        // Two that overlap by half show the value's period, and then only the new end is compared.
        let goes_on = step <= value.len() / 2
            && text[at + value.len()..].starts_with(&value[value.len() - step..]);
        if !goes_on {
            step = finder.find(&text[at + 1..])? + 1;
        }
        Some(at + step)
    })
}
