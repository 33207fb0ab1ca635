//! An index of the source's numbers, dates and times.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::dates::{self, Moment};
use super::numbers::{self, Exact};
use crate::options::Options;
use crate::read::coerce;
use crate::report::Spans;

pub struct Figures {
    numbers: HashMap<Exact, Spans>,
    moments: HashMap<Moment, Spans>,
    /// The spans of a date together with those of a time, where both have some.
    joined: Mutex<HashMap<[Moment; 2], Spans>>,
}

impl Figures {
    pub fn new(source: &str, options: &Options) -> Self {
        let plain = Plain::new(source);
        let (text, mut at, mut grouped_to) = (plain.text.as_str(), 0, 0);
        let (mut numbers, mut moments) = (Vec::new(), Vec::new());
        while let Some(gap) = text.as_bytes()[at..].iter().position(u8::is_ascii_digit) {
            at += gap;
            let mut end = at;
            for found in dates::around(text, at, options.date_order) {
                moments.extend(
                    found.readings.into_iter().map(|moment| (moment, plain.span(&found.span))),
                );
                end = end.max(if found.may_be_numbers { at } else { found.span.end });
            }
            let mut keep = |number, span| numbers.push((number, plain.span(&span)));
            let mut scan = numbers::Scan {
                plain: &plain,
                mark: options.decimal_mark,
                keep: &mut keep,
                grouped_to: &mut grouped_to,
            };
            at = if end > at { end } else { scan.number_at(at) };
        }
        Self { numbers: indexed(numbers), moments: indexed(moments), joined: Mutex::default() }
    }

    pub fn number(&self, json: &str) -> Spans {
        Exact::parse(json).and_then(|number| self.numbers.get(&number)).cloned().unwrap_or_default()
    }

    /// A date and its time may stand apart. Midnight needs only its date, and no offset is looked for.
    pub fn date_and_time(&self, iso: &str) -> Spans {
        let spans = |moment: &Moment| self.moments.get(moment).cloned().unwrap_or_default();
        match dates::parts(iso) {
            [Some(only), None] | [None, Some(only)] => spans(&only),
            [Some(date), Some(time)] => match [spans(&date), spans(&time)] {
                [of_date, of_time] if of_date.is_empty() || of_time.is_empty() => {
                    if time == Moment::MIDNIGHT { of_date } else { Spans::default() }
                }
                both => {
                    let mut joined = self.joined.lock().unwrap_or_else(PoisonError::into_inner);
                    if joined.len() > self.moments.len() {
                        joined.clear();
                    }
                    joined.entry([date, time]).or_insert_with(|| side_by_side(both)).clone()
                }
            },
            [None, None] => Spans::default(),
        }
    }
}

/// Where a date and a time stand together, or else the first of each.
fn side_by_side(mut both: [Spans; 2]) -> Spans {
    const GAP: usize = ", at ".len();
    both.sort_by_key(|spans| spans.len());
    let [few, many] = &both;
    let near = few.iter().filter_map(|span| {
        let other = many.get(many.partition_point(|other| other.end + GAP < span.start))?;
        (other.start <= span.end + GAP)
            .then(|| span.start.min(other.start)..span.end.max(other.end))
    });
    let (together, mut apart) = (Spans::from_iter(near), [few[0].clone(), many[0].clone()]);
    apart.sort_by_key(|span| span.start);
    if together.is_empty() { apart.into_iter().collect() } else { together }
}

fn indexed<K: Eq + Hash>(found: Vec<(K, Range<usize>)>) -> HashMap<K, Spans> {
    let mut index = HashMap::<K, Vec<Range<usize>>>::new();
    for (key, span) in found {
        let spans = index.entry(key).or_default();
        if spans.last().is_none_or(|last| last.start < span.start) {
            spans.push(span);
        }
    }
    index.into_iter().map(|(key, spans)| (key, spans.into_iter().collect())).collect()
}

/// The source in small letters, with digits and signs in ASCII, and one space for each run of them.
pub struct Plain<'s> {
    pub text: String,
    source: &'s str,
    /// An offset in `text` and the same in the source, wherever their difference changes.
    shifts: Vec<(usize, usize)>,
}

impl<'s> Plain<'s> {
    fn new(source: &'s str) -> Self {
        let (mut text, mut shifts) = (String::with_capacity(source.len()), vec![(0, 0)]);
        for (at, c) in source.char_indices() {
            let (len, end) = (text.len(), at + c.len_utf8());
            let is_in_number = || {
                text.ends_with(|c: char| c.is_ascii_digit())
                    && source[end..].starts_with(|c: char| c.is_ascii_digit())
            };
            let plain = match c {
                '!'..='~' => c.to_ascii_lowercase(),
                // These spaces are there to hold a number together.
                '\u{a0}' | '\u{2009}' | '\u{202f}' if is_in_number() => '_',
                '‐'..='–' => '-',
                _ => coerce::ascii_form(c),
            };
            if plain != ' ' || !text.ends_with(' ') {
                text.push(plain);
            }
            if text.len() - len != c.len_utf8() {
                shifts.pop_if(|(last, _)| *last == text.len());
                shifts.push((text.len(), end));
            }
        }
        Self { text, source, shifts }
    }

    fn span(&self, span: &Range<usize>) -> Range<usize> {
        let origin = |at: usize| {
            let (plain, source) =
                self.shifts[self.shifts.partition_point(|(plain, _)| *plain <= at) - 1];
            source + (at - plain)
        };
        origin(span.start)..origin(span.end)
    }

    /// Whether the source has exactly one space here, and no line break or wider gap.
    pub fn is_single_space(&self, at: usize) -> bool {
        self.text[at..].starts_with(' ') && &self.source[self.span(&(at..at + 1))] == " "
    }
}
