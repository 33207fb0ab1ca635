//! The dates and times in a source: the reader's spellings, and some that are too loose for a reply.

use std::ops::Range;

use crate::options::DateOrder;
use crate::read::dates::Scanner;
use crate::vocabulary::{HALVES_OF_DAY, ORDINAL_ENDINGS};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Moment {
    /// The year, the month and the day.
    Date(u32, u32, u32),
    /// The hour, the minute, the second and the nanosecond.
    Time(u32, u32, u32, u32),
}

impl Moment {
    pub const MIDNIGHT: Self = Self::Time(0, 0, 0, 0);
}

pub struct Found {
    pub readings: Vec<Moment>,
    pub span: Range<usize>,
    /// As in `20260105`, and `May 5, 20 boxes`.
    pub may_be_numbers: bool,
}

/// The date and the time of a value in ISO 8601.
pub fn parts(iso: &str) -> [Option<Moment>; 2] {
    let mut rest = Scanner(iso);
    let date = rest
        .attempt(|rest| rest.date().ok())
        .map(|(year, month, day)| Moment::Date(year, month, day));
    rest.skip_any(&["T"]);
    [date, time(&mut rest)]
}

/// The date or the time whose first digit is at `at`, or a date and the time that is joined to it.
pub fn around(text: &str, at: usize, order: Option<DateOrder>) -> impl Iterator<Item = Found> {
    let date = date_at(text, at, order).or_else(|| month_first(text, at));
    let time_start = date
        .as_ref()
        .map_or(Some(at), |date| text[date.span.end..].starts_with('t').then(|| date.span.end + 1));
    date.into_iter().chain(time_start.and_then(|start| time_at(text, start)))
}

/// Whether nothing after it makes it the start of a longer number.
fn is_whole(rest: &str) -> bool {
    !matches!(rest.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

fn found(
    readings: impl IntoIterator<Item = (u32, u32, u32)>,
    span: Range<usize>,
    may_be_numbers: bool,
) -> Option<Found> {
    let real = readings
        .into_iter()
        .filter(|(_, month, day)| (1..=12).contains(month) && (1..=31).contains(day));
    let in_each_century = real.flat_map(|(year, month, day)| {
        let centuries: &[u32] = if year < 100 { &[1900, 2000] } else { &[0] };
        centuries.iter().map(move |century| Moment::Date(century + year, month, day))
    });
    let readings: Vec<_> = in_each_century.collect();
    (!readings.is_empty()).then_some(Found { readings, span, may_be_numbers })
}

fn date_at(text: &str, at: usize, order: Option<DateOrder>) -> Option<Found> {
    let start = Scanner(&text[at..]);
    let span = |rest: Scanner<'_>| is_whole(rest.0).then(|| at..text.len() - rest.0.len());
    let mut rest = start;
    if let Some(date) = rest
        .attempt(|rest| rest.date().ok())
        .or_else(|| rest.attempt(day_first))
        .or_else(|| rest.attempt(with_kanji))
    {
        // In `12 March 14, 2026` the 12 is not the day.
        let span = span(rest).filter(|span| {
            date.0 >= 100
                || month_first(text, span.end - 2).is_none_or(|other| other.may_be_numbers)
        })?;
        return found([date], span.clone(), text[span].bytes().all(|byte| byte.is_ascii_digit()));
    }
    let (first, mark) = (rest.number(1..=2)?, rest.skip_any(&["/", "-", "."])?);
    let (second, _, last) = (rest.number(1..=2)?, rest.skip_any(&[mark])?, year(&mut rest)?);
    let readings = [
        (DateOrder::DayFirst, (last, second, first)),
        (DateOrder::MonthFirst, (last, first, second)),
    ];
    // As in a reply, the order settles only a date that has both readings.
    let allowed = readings
        .into_iter()
        .filter(|(own, _)| first.max(second) > 12 || order.is_none_or(|order| order == *own));
    let year_first = (order.is_none() && start.0.as_bytes()[1].is_ascii_digit())
        .then_some((first, second, last));
    found(allowed.map(|(_, date)| date).chain(year_first), span(rest)?, false)
}

fn year(rest: &mut Scanner<'_>) -> Option<u32> {
    let year = rest.attempt(|rest| rest.number(4..=4)).or_else(|| rest.number(2..=2));
    year.filter(|_| !matches!(rest.0.as_bytes(), [b':', b'0'..=b'9', ..]))
}

/// A raised ending often comes out of a PDF with a space before it or in it.
fn day(rest: &mut Scanner<'_>) -> Option<u32> {
    let day = rest.number(1..=2)?;
    let past = |ending: &&str| {
        ending.chars().try_fold(rest.0, |text, letter| text.trim_start().strip_prefix(letter))
    };
    rest.0 = ORDINAL_ENDINGS.iter().find_map(past).unwrap_or(rest.0);
    Some(day)
}

fn skip_joint(rest: &mut Scanner<'_>) {
    rest.skip_any(&[" day of ", " of ", " , ", ", ", ". ", " '", ",", " ", "-", "/", "."]);
}

/// `20th day of May, 2014` and `05/Mar/18`.
fn day_first(rest: &mut Scanner<'_>) -> Option<(u32, u32, u32)> {
    let (day, ()) = (day(rest)?, skip_joint(rest));
    let (month, ()) = (rest.month_name()?, skip_joint(rest));
    Some((year(rest)?, month, day))
}

/// `2016 年 4 月 21 日`.
fn with_kanji(rest: &mut Scanner<'_>) -> Option<(u32, u32, u32)> {
    let (year, _) = (rest.number(4..=4)?, rest.skip_any(&[" 年 ", " 年", "年 ", "年"])?);
    let (month, _) = (rest.number(1..=2)?, rest.skip_any(&[" 月 ", " 月", "月 ", "月"])?);
    let (day, _) = (rest.number(1..=2)?, rest.skip_any(&[" 日", "日"])?);
    Some((year, month, day))
}

/// The date whose day is at `at`, after the name of its month.
fn month_first(text: &str, at: usize) -> Option<Found> {
    let name_end = text[..at].trim_suffix([' ', '-', '/', '.']);
    let start = name_end
        .strip_suffix('.')
        .unwrap_or(name_end)
        .trim_end_matches(|c: char| c.is_ascii_alphabetic())
        .len();
    let (month, mut rest) = (Scanner(&text[start..]).month_name()?, Scanner(&text[at..]));
    let (day, ()) = (day(&mut rest)?, skip_joint(&mut rest));
    let year = year(&mut rest).filter(|_| is_whole(rest.0))?;
    let end = text.len() - rest.0.len();
    found([(year, month, day)], start..end, year < 100 && text[..end - 2].ends_with(' '))
}

fn time(rest: &mut Scanner<'_>) -> Option<Moment> {
    let iso = rest.time()?;
    let part = |at: usize| iso.get(at..at + 2)?.parse().ok();
    let nanosecond = format!("{:0<9}", iso.get(9..).unwrap_or_default()).parse().ok()?;
    let (hour, minute) = (part(0)?, part(3)?);
    (hour < 24 && minute < 60).then_some(Moment::Time(hour, minute, part(6)?, nanosecond))
}

fn time_at(text: &str, at: usize) -> Option<Found> {
    let (lead, mut rest) = (text[..at].trim_end_matches(' '), Scanner(&text[at..]));
    let half = HALVES_OF_DAY
        .iter()
        .zip([0, 12])
        .find_map(|(name, hours)| Some((lead.strip_suffix(name)?.len(), hours)));
    let on_the_hour = |rest: &mut Scanner<'_>| {
        let hour = rest.number(1..=2).filter(|hour| *hour < 24)?;
        rest.skip_any(&["時"])
            .filter(|_| !rest.0.starts_with(['間', '半']))
            .map(|_| Moment::Time(hour, 0, 0, 0))
    };
    let mut time =
        rest.attempt(time).or_else(|| on_the_hour(&mut rest)).filter(|_| is_whole(rest.0))?;
    if let (Moment::Time(hour, ..), Some((_, hours))) = (&mut time, half) {
        *hour = *hour % 12 + hours;
    }
    let has_seconds = text[at..text.len() - rest.0.len()].matches(':').count() == 2;
    if has_seconds && rest.0.starts_with(['+', '-']) && rest.0.as_bytes().get(6) != Some(&b':') {
        rest.attempt(Scanner::offset);
    }
    let span = half.map_or(at, |(start, _)| start)..text.len() - rest.0.len();
    Some(Found { readings: vec![time], span, may_be_numbers: false })
}
