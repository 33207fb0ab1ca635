//! Lists that are not written as JSON writes them: tuples, runs of rows, bullets, and commas with two readings.

use super::lookahead::{self, Punct};
use super::quotes::Quote;
use super::tags::Tag;
use super::{Cursor, Step, Within, unquoted};
use crate::report::{Cause, RepairKind};

/// Whether a Python tuple may start here. `(5)` and `(1,234)` are numbers.
pub fn starts_tuple(text: &str) -> bool {
    text.strip_prefix('(').map(lookahead::skip_spaces).is_some_and(|first| {
        let literal = unquoted::literal_len(first).map(|len| &first[len..]);
        first.starts_with(['"', '\'', '(', '[', '{', ')'])
            || literal.is_some_and(|after| after.starts_with(", ") || after.starts_with(",)"))
    })
}

/// The length of the parentheses that `text` starts with, and whether they are a tuple.
fn parentheses(text: &str) -> Option<(usize, bool)> {
    let (mut at, mut depth, mut has_comma) = (0, 0usize, text.starts_with("()"));
    loop {
        at += text[at..].find(['(', ')', '[', ']', '{', '}', ',', '"', '\''])?;
        match text.as_bytes()[at] {
            b'(' | b'[' | b'{' => depth += 1,
            b',' => has_comma |= depth == 1,
            b'"' | b'\'' => at = Quote::opening(&text[at..])?.next_in(text, at + 1)?.0,
            closer if depth == 1 => return Some((at + 1, closer == b')' && has_comma)),
            _ => depth -= 1,
        }
        at += 1;
    }
}

/// What follows a row of a list with no brackets.
pub struct AfterRow<'t> {
    /// The text after any commas, comments, and tags that only part the rows.
    pub next: &'t str,
    /// A comma or a tag has announced another row.
    pub is_row_due: bool,
}

/// Looks past the row that ends at `end`, in a run that starts at `start`. A tag parts two rows
/// only if each row has it: `<input>` and `<output>` hold different things.
pub fn after_row(text: &str, start: usize, end: usize) -> AfterRow<'_> {
    let past_comma = |text| {
        let next = lookahead::skip_gap(text);
        let item = lookahead::after(next, Punct::Comma);
        AfterRow { next: item.map_or(next, lookahead::skip_gap), is_row_due: item.is_some() }
    };
    let untagged = past_comma(&text[end..]);
    let closing = Tag::parse(untagged.next).filter(|tag| tag.closes);
    let rest = closing.map_or(untagged.next, |tag| past_comma(&untagged.next[tag.len..]).next);
    let opening = Tag::parse(rest).filter(|tag| {
        let model = closing.or_else(|| Tag::ending(lookahead::last_words(&text[..start], 4)));
        !(tag.closes || tag.names_reasoning() || tag.names_example())
            && model.is_some_and(|model| model.pairs_with(tag))
    });
    opening.map_or(untagged, |tag| AfterRow {
        next: lookahead::skip_gap(&rest[tag.len..]),
        is_row_due: closing.is_some(),
    })
}

/// What marks a line as an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bullet {
    Plain,
    Numbered(u32),
}

/// The mark that a line opens with, and the text after it.
pub fn bullet(line: &str) -> Option<(Bullet, &str)> {
    let line = line.trim_start();
    let spaced = |rest: &'_ str| rest.starts_with(char::is_whitespace);
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let (mark, rest) = match line[..line.len() - unnumbered.len()].parse() {
        Ok(number) => {
            let rest = unnumbered.strip_prefix(['.', ')']).filter(|rest| {
                spaced(rest) || !rest.is_ascii() && !rest.starts_with(|c: char| c.is_ascii())
            });
            (Bullet::Numbered(number), rest.or(unnumbered.strip_prefix(['．', '、', '）']))?)
        }
        Err(_) => {
            let rest = line.strip_prefix(['-', '*', '+', '–']).filter(|rest| spaced(rest));
            (Bullet::Plain, rest.or(line.strip_prefix(['•', '・', '●', '▪']))?)
        }
    };
    let rest = rest.trim_start();
    let unboxed = ["[ ] ", "[x] ", "[X] "].iter().find_map(|checkbox| rest.strip_prefix(checkbox));
    Some((mark, unboxed.unwrap_or(rest).trim_start()))
}

impl Cursor<'_> {
    /// Whether a list or a tuple starts here.
    #[inline]
    pub(crate) fn at_list(&self) -> bool {
        self.at_opener(Within::List)
            || self.peek() == b'(' && !self.is_strict() && starts_tuple(self.rest())
    }

    /// Reads the tuple that is here, and gives it in square brackets. Leaves anything else alone.
    #[inline]
    pub(crate) fn tuple_as_list(&mut self) -> Step<Option<String>> {
        if self.peek() != b'(' || self.is_strict() || !starts_tuple(self.rest()) {
            return Ok(None);
        }
        let (at, rest) = (self.pos, self.rest());
        let (len, is_tuple) = parentheses(rest).unwrap_or((rest.len(), false));
        self.spend(len)?;
        Ok(is_tuple.then(|| {
            self.repaired(RepairKind::Tuple, at);
            self.pos += len;
            format!("[{}]", &rest[1..len - 1])
        }))
    }

    /// Refuses the list from `start` to here if its unquoted elements can be told apart in two ways.
    #[cold]
    pub(crate) fn refuse_unclear_commas(&mut self, start: usize) -> Step {
        let inside = self.text[start..self.pos].strip_prefix('[').unwrap_or_default().trim();
        let is_flat = inside.find(['"', '\'', '[', '{', '(', '#', '/']).is_none();
        if is_flat && !self.is_strict() && (splits_numbers(inside) || splits_lines(inside)) {
            return self.fail(Cause::UnclearComma, start);
        }
        Ok(())
    }
}

/// `1,200, 2,450` or `1,5, 2,25`: a space sets some commas apart from those inside the numbers.
fn splits_numbers(list: &str) -> bool {
    let items = || list.split_whitespace().map(|item| item.trim_end_matches([',', ']']));
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let is_grouped = |item: &str| {
        item.split_once(',').is_some_and(|(first, rest)| {
            let lead = first.len() - first.trim_end_matches(|c: char| c.is_ascii_digit()).len();
            (1..=3).contains(&lead) && !first.contains('.') && digits(rest) == 3
        })
    };
    let is_decimal = |item: &str| {
        item.split_once(',').is_some_and(|(whole, fraction)| {
            whole.parse::<i64>().is_ok() && digits(fraction) == fraction.len()
        })
    };
    items().filter(|item| !item.is_empty()).count() > 1
        && (items().any(is_grouped) || items().filter(|item| is_decimal(item)).count() > 1)
}

/// `Smith, John⏎Doe, Jane`: line breaks part the elements, so a comma may be inside one. In
/// `1. 10⏎2. 20`, half of the numbers may be bullets.
fn splits_lines(list: &str) -> bool {
    let list = list.trim_end_matches(']').trim_end();
    let lines = || list.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_text = |item: &str| unquoted::literal_len(item.trim()) != Some(item.trim().len());
    let is_numbered = lines().count() > 1
        && lines().all(|line| bullet(line).is_some_and(|(_, item)| !item.contains(' ')));
    is_numbered
        || lines().rev().skip(1).any(|line| !line.ends_with(','))
            && lines().map(|line| line.trim_matches(',')).any(|line| {
                line.contains(',')
                    && line.split(',').filter(|item| !item.trim().is_empty()).any(is_text)
            })
}
