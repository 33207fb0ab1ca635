//! Each number that a token of the source can mean.

use std::ops::Range;

use super::dates;
use super::figures::Plain;
use crate::options::DecimalMark;
use crate::read::coerce::{self, POINT_CURRENCIES, is_currency};
use crate::syntax::number;
use crate::vocabulary::{CURRENCY_CODES, CURRENCY_LETTERS, KANJI_SCALES, SCALES, SHORT_SCALES};

/// A decimal in its one spelling.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Exact {
    is_negative: bool,
    /// With no zero at either end.
    digits: String,
    exponent: i64,
}

impl Exact {
    pub fn parse(json: &str) -> Option<Self> {
        let (mantissa, exponent) = json.split_once(['e', 'E']).unwrap_or((json, "0"));
        let fraction = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let mut digits: String = mantissa
            .chars()
            .filter(char::is_ascii_digit)
            .skip_while(|digit| *digit == '0')
            .collect();
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        digits.truncate(digits.len() - zeros);
        let power = i64::from(exponent.parse::<i32>().ok()?) + zeros as i64 - fraction as i64;
        Some(Self { digits, ..Self::default() }.scaled(power).signed(json.starts_with('-')))
    }

    fn scaled(mut self, power: i64) -> Self {
        self.exponent += if self.digits.is_empty() { 0 } else { power };
        self
    }

    fn signed(self, is_negative: bool) -> Self {
        Self { is_negative: is_negative && !self.digits.is_empty(), ..self }
    }

    fn whole(&self) -> Option<u128> {
        let digits: u128 = if self.digits.is_empty() { 0 } else { self.digits.parse().ok()? };
        digits.checked_mul(10u128.checked_pow(self.exponent.try_into().ok()?)?)
    }
}

pub struct Scan<'s> {
    pub plain: &'s Plain<'s>,
    pub mark: Option<DecimalMark>,
    pub keep: &'s mut dyn FnMut(Exact, Range<usize>),
    /// The end of the last token that was read both as one number and as several.
    pub grouped_to: &'s mut usize,
}

impl<'s> Scan<'s> {
    fn text(&self) -> &'s str {
        &self.plain.text
    }

    /// Keeps the readings of the token whose first digit is at `at`, and gives its end.
    pub fn number_at(&mut self, at: usize) -> usize {
        let (text, is_later_cell) =
            (self.text(), at < *self.grouped_to && self.text()[..at].ends_with(','));
        let end = token_end(text, at, !is_later_cell);
        let has_bare_point = text[..at].strip_suffix('.').is_some_and(|before| {
            !before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | ')'))
        });
        let token = at - usize::from(has_bare_point)..end;
        let comma = text[token.clone()].find(',').map(|len| token.start + len);
        let is_named = is_in_word(text, &token);
        if let Some(whole) = self.with_spaced_groups(&token).filter(|_| !is_named) {
            // `2 150` may be one number or two cells.
            *self.grouped_to = whole.end;
            self.read(whole);
        }
        let read = if is_named { None } else { self.read(token.clone()) };
        // So may `2,150`, between other commas that have no space after them.
        let is_in_row = text[..at].ends_with(',')
            || matches!(text.as_bytes()[end..], [b',', next, ..] if next != b' ');
        let Some(comma) = comma.filter(|_| read.is_none() || is_in_row) else {
            return read.unwrap_or(end);
        };
        *self.grouped_to = end.max(*self.grouped_to);
        if !is_in_word(text, &(token.start..comma)) {
            self.read(token.start..comma);
        }
        comma
    }

    fn with_spaced_groups(&self, first: &Range<usize>) -> Option<Range<usize>> {
        let (text, mut end) = (self.text(), first.end);
        let digits = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
        let mut is_open = first.len() <= 3 && first.start >= *self.grouped_to;
        while is_open
            && text[end..].starts_with(' ')
            && digits(end + 1) == 3
            && self.plain.is_single_space(end)
        {
            let group = end + 1;
            end = token_end(text, group, true);
            is_open = end == group + 3;
        }
        (end > first.end).then_some(first.start..end)
    }

    /// Gives the end of what was read, with any scale. `None` if it is no number.
    fn read(&mut self, token: Range<usize>) -> Option<usize> {
        let text = self.text();
        let (before, after) = (&text[..token.start], &text[token.end..]);
        let uses_point =
            before.trim_end().ends_with(POINT_CURRENCIES) || after.starts_with(['円', '元']);
        let mark = self.mark.or(uses_point.then_some(DecimalMark::Point));
        let mut end = None;
        for bare in readings(&text[token.clone()], mark) {
            let past_bracket =
                token.end + usize::from(before.ends_with('(') && after.starts_with(')'));
            let scaled = with_scale_word(&bare, text, past_bracket)
                .or_else(|| with_kanji(&bare, text, past_bracket));
            let last = scaled.as_ref().map_or(token.end, |(_, end)| *end);
            let (signs, start) =
                signs(before, if past_bracket > token.end { after } else { &text[last..] });
            // A part of `1億2000万` means nothing alone.
            let is_sum = text[token.end..last].contains(|c: char| c.is_ascii_digit());
            for (number, end) in (!is_sum).then_some((bare, token.end)).into_iter().chain(scaled) {
                signs.iter().for_each(|is_negative| {
                    (self.keep)(number.clone().signed(*is_negative), start..end)
                });
            }
            end = end.max(Some(last));
        }
        end
    }
}

/// Past digits, the marks between them, and an exponent.
fn token_end(text: &str, mut at: usize, passes_commas: bool) -> usize {
    loop {
        at += match text.as_bytes()[at..] {
            [b'0'..=b'9', ..] => 1,
            [b',', b'0'..=b'9', ..]
                if passes_commas
                    && dates::around(text, at + 1, None).all(|found| found.may_be_numbers) =>
            {
                2
            }
            [b'.' | b'\'' | b'_' | b'e', b'0'..=b'9', ..] => 2,
            [b'e', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return at,
        };
    }
}

/// Whether it is part of a name such as `A4` or `7f3a`. A currency or a unit may touch a number.
fn is_in_word(text: &str, token: &Range<usize>) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let (before, after) = (&text[..token.start], &text[token.end..]);
    let prefix = &before[before.trim_end_matches(is_letter).len()..];
    let is_amount = || text[token.clone()].contains('.') || is_currency_code(prefix);
    !prefix.is_empty() && !is_amount()
        || after.starts_with(is_letter)
            && after.trim_start_matches(is_letter).starts_with(|c: char| c.is_ascii_digit())
}

fn is_currency_code(letters: &str) -> bool {
    let mut codes = CURRENCY_CODES.split_ascii_whitespace().chain(CURRENCY_LETTERS.split(' '));
    (2..=3).contains(&letters.len()) && codes.any(|code| code.eq_ignore_ascii_case(letters))
}

/// `text` without the `$`, `US$` or `USD ` that it ends with.
fn before_currency(text: &str) -> &str {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let named = text.trim_end();
    let stem = named.trim_end_matches(is_letter);
    match named.strip_suffix(is_currency) {
        Some(rest) => rest.trim_end_matches(is_letter),
        None if is_currency_code(&named[stem.len()..]) => stem,
        None => text,
    }
}

/// With no decimal mark, `1,234` has two.
fn readings(token: &str, mark: Option<DecimalMark>) -> impl Iterator<Item = Exact> {
    let is_integer = token.bytes().all(|byte| byte.is_ascii_digit());
    let marks = [DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .filter(move |own| mark.is_none_or(|mark| mark == *own));
    marks.take(if is_integer { 1 } else { 2 }).filter_map(move |mark| {
        match coerce::with_decimal_mark(token, mark) {
            None if number::is_json(token) => Exact::parse(token),
            settled => Exact::parse(&coerce::decimal(settled.as_deref().unwrap_or(token)).ok()?),
        }
    })
}

/// Whether each reading is negative, and where the number starts with its sign.
fn signs(before: &str, after: &str) -> (&'static [bool], usize) {
    let lead = before_currency(before);
    let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '%' | ')' | '-');
    let tail = after.trim_start().trim_start_matches(|c: char| c == '%' || is_currency(c));
    let tail = tail
        .split_at_checked(3)
        .filter(|(code, _)| is_currency_code(code))
        .map_or(tail, |(_, rest)| rest);
    match lead.strip_suffix('-') {
        // Not the dash in `10-20` or `INV-7`.
        Some(rest) if !rest.ends_with(is_word) => (&[true], rest.len()),
        // Accounts write a loss so, but the same marks have other uses.
        _ if lead.trim_end().ends_with(['(', '（'])
            && tail.trim_start().starts_with([')', '）'])
            || lead.trim_end().ends_with(['▲', '△'])
            || after.strip_prefix('-').is_some_and(|rest| {
                !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-' || is_currency(c))
            }) =>
        {
            (&[false, true], before.len())
        }
        _ => (&[false], before.len()),
    }
}

/// `5 million` and `5k`, with where they end.
fn with_scale_word(number: &Exact, text: &str, at: usize) -> Option<(Exact, usize)> {
    let start = at + usize::from(text[at..].starts_with(' '));
    let end = start + text[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let word = &text[start..end];
    let is_amount = || {
        start == at
            || text[..at]
                .trim_end_matches(|c: char| c.is_ascii_digit() || ".,".contains(c))
                .ends_with(is_currency)
    };
    let power = |scales: &[(&str, i64)], word| {
        scales.iter().find(|(name, _)| *name == word).map(|(_, power)| *power)
    };
    let power = power(SCALES, word.trim_suffix('s'))
        .or_else(|| power(SHORT_SCALES, word).filter(|_| is_amount()))?;
    Some((number.clone().scaled(power), end))
}

/// `48.2万` and `1億2千万`, with where they end. Each of 万, 億 and 兆 scales all that stands since
/// the one before it.
fn with_kanji(first: &Exact, text: &str, mut at: usize) -> Option<(Exact, usize)> {
    const MAX_TERMS: usize = 16;
    let scale = |at: usize| {
        let rest = text[at..].trim_prefix(' ');
        KANJI_SCALES
            .iter()
            .find_map(|(name, power)| Some((*power, text.len() - rest.strip_prefix(*name)?.len())))
    };
    scale(at)?;
    let (mut terms, mut settled) = (vec![first.clone()], 0);
    while let Some((power, end)) = scale(at) {
        let from = if power < 4 { terms.len() - 1 } else { settled.min(terms.len() - 1) };
        terms[from..].iter_mut().for_each(|term| *term = term.clone().scaled(power));
        (settled, at) = (if power < 4 { settled } else { terms.len() }, end);
        if terms.len() < MAX_TERMS && text[at..].starts_with(|c: char| c.is_ascii_digit()) {
            at = token_end(text, end, true);
            terms.push(readings(&text[end..at], Some(DecimalMark::Point)).next()?);
        }
    }
    let sum = || terms.iter().try_fold(0u128, |sum, term| sum.checked_add(term.whole()?));
    Some((
        if let [only] = &terms[..] { only.clone() } else { Exact::parse(&sum()?.to_string())? },
        at,
    ))
}
