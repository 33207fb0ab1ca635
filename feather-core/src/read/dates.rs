//! What text means as a date or a time.

use crate::options::DateOrder;
use crate::read::coerce;
use crate::report::ValueType;
use crate::shape::Misread;
use crate::vocabulary::{MONTHS, ORDINAL_ENDINGS, WEEKDAYS};

/// `text` in ISO 8601's extended form, if it has exactly the parts that `of` needs.
pub fn to_iso(text: &str, of: ValueType) -> Result<String, Misread> {
    let text = coerce::to_ascii(text);
    let mut rest = Scanner(&text);
    let mut iso = String::with_capacity(32);
    if of != ValueType::Time {
        let weekday = rest.attempt(Scanner::weekday);
        let (year, month, day) = rest.date()?;
        // Either may be the slip.
        if weekday.is_some_and(|weekday| weekday != weekday_of(year, month, day)) {
            return Err(Misread::TwoReadings);
        }
        // It stands for "unknown", and many languages have no such year.
        if year == 0 {
            return Err(Misread::WrongType);
        }
        iso += &format!("{year:04}-{month:02}-{day:02}");
    }
    if matches!(of, ValueType::DateTime | ValueType::Instant) {
        rest.skip_any(&["T", "t", ", ", " at ", " "]);
        iso.push('T');
    }
    if of != ValueType::Date {
        iso += &rest.time().ok_or(Misread::WrongType)?;
    }
    if of == ValueType::Instant {
        // `09:00-11:00` is more often a range of times.
        let (time, end) =
            (&text[..text.len() - rest.0.len()], rest.0.trim_start().strip_prefix('-'));
        let start = &iso[iso.len().saturating_sub(8)..];
        if time.matches(':').count() == 1
            && end.is_some_and(|end| end.contains(':') && *format!("{end:0>5}") > *start)
        {
            return Err(Misread::TwoReadings);
        }
        iso += &rest.offset().ok_or(Misread::WrongType)?;
    }
    if rest.0.is_empty() { Ok(iso) } else { Err(Misread::WrongType) }
}

/// `text` with its year first, if its day and month could be either way round.
pub fn with_order(text: &str, order: DateOrder) -> Option<String> {
    let text = coerce::to_ascii(text);
    let mut rest = Scanner(&text);
    rest.attempt(Scanner::weekday);
    let weekday = &text[..text.len() - rest.0.len()];
    let (year, first, second) =
        rest.year_last().filter(|(_, first, second)| *first.max(second) <= 12)?;
    let (month, day) = if order == DateOrder::DayFirst { (second, first) } else { (first, second) };
    Some(format!("{weekday}{year:04}-{month}-{day}{}", rest.0))
}

/// From 0 for Sunday. Years are counted from March, so that a leap day comes last.
fn weekday_of(year: u32, month: u32, day: u32) -> u32 {
    let (year, month) = (year + 400 - u32::from(month < 3), (month + 9) % 12);
    (year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day + 2) % 7
}

#[derive(Clone, Copy)]
pub struct Scanner<'t>(pub &'t str);

impl<'t> Scanner<'t> {
    fn run(&mut self, wanted: fn(&u8) -> bool) -> &'t str {
        let run;
        (run, self.0) = self.0.split_at(self.0.bytes().take_while(wanted).count());
        run
    }

    pub fn number(&mut self, digits: std::ops::RangeInclusive<usize>) -> Option<u32> {
        Some(self.run(u8::is_ascii_digit)).filter(|run| digits.contains(&run.len()))?.parse().ok()
    }

    pub fn skip_any(&mut self, marks: &[&'static str]) -> Option<&'static str> {
        let mark = marks.iter().find(|mark| self.0.starts_with(**mark))?;
        self.0 = &self.0[mark.len()..];
        Some(mark)
    }

    /// Moves on only if `read` succeeds.
    pub fn attempt<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    pub fn date(&mut self) -> Result<(u32, u32, u32), Misread> {
        let clear =
            [Self::year_first, Self::compact, Self::day_then_month_name, Self::month_name_then_day];
        if let Some(date) = clear.into_iter().find_map(|form| self.attempt(form)) {
            return Ok(date);
        }
        match self.attempt(Self::year_last).ok_or(Misread::WrongType)? {
            (year, first, second) if first > 12 || first == second => Ok((year, second, first)),
            (year, first, second) if second > 12 => Ok((year, first, second)),
            _ => Err(Misread::TwoReadings),
        }
    }

    fn year_first(&mut self) -> Option<(u32, u32, u32)> {
        let (year, mark) = (self.number(4..=4)?, self.skip_any(&["-", "/", ".", "年"])?);
        let month = self.number(1..=2)?;
        self.skip_any(&[if mark == "年" { "月" } else { mark }])?;
        let day = self.number(1..=2)?;
        (mark != "年" || self.skip_any(&["日"]).is_some()).then_some((year, month, day))
    }

    fn compact(&mut self) -> Option<(u32, u32, u32)> {
        let digits =
            self.number(8..=8).filter(|digits| (1900..2200).contains(&(digits / 10000)))?;
        Some((digits / 10000, digits / 100 % 100, digits % 100))
    }

    fn year_last(&mut self) -> Option<(u32, u32, u32)> {
        let (first, mark) = (self.number(1..=2)?, self.skip_any(&["/", "-", "."])?);
        let (second, _) = (self.number(1..=2)?, self.skip_any(&[mark])?);
        Some((self.number(4..=4)?, first, second))
    }

    fn day_then_month_name(&mut self) -> Option<(u32, u32, u32)> {
        let (day, _) = (self.day()?, self.skip_any(&[" of ", " ", "-"])?);
        let (month, _) = (self.month_name()?, self.skip_any(&[", ", " ", "-"])?);
        Some((self.number(4..=4)?, month, day))
    }

    fn month_name_then_day(&mut self) -> Option<(u32, u32, u32)> {
        let (month, _) = (self.month_name()?, self.skip_any(&[" "])?);
        let (day, _) = (self.day()?, self.skip_any(&[", ", " "])?);
        Some((self.number(4..=4)?, month, day))
    }

    fn day(&mut self) -> Option<u32> {
        self.number(1..=2).inspect(|_| _ = self.skip_any(ORDINAL_ENDINGS))
    }

    pub fn month_name(&mut self) -> Option<u32> {
        self.name_among(MONTHS).map(|index| index + 1)
    }

    fn weekday(&mut self) -> Option<u32> {
        self.name_among(WEEKDAYS).filter(|_| self.skip_any(&[", ", " "]).is_some())
    }

    /// Which of `names` is here, whole or shortened.
    fn name_among(&mut self, names: &[&str]) -> Option<u32> {
        let word = self.run(u8::is_ascii_alphabetic).to_ascii_lowercase();
        self.skip_any(&["."]);
        (0..)
            .zip(names)
            .find(|(_, name)| word.len() >= 3 && name.starts_with(&word))
            .map(|(index, _)| index)
    }

    /// The hour of the day, if "am" or "pm" follows one on the clock's face.
    fn hour_of_day(&mut self, hour: u32) -> Option<u32> {
        let offset = self.attempt(|rest| {
            rest.skip_any(&[" "]);
            let is_after_noon = rest.skip_any(&["a", "A", "p", "P"])?.eq_ignore_ascii_case("p");
            rest.skip_any(&[".m.", ".M.", ".m", "m", "M"])?;
            // Not "3 amendments".
            let is_whole = !rest.0.starts_with(|c: char| c.is_ascii_lowercase());
            is_whole.then_some(12 * u32::from(is_after_noon))
        })?;
        // Past 23, it is no time to any library.
        Some(if (1..=12).contains(&hour) { hour % 12 + offset } else { 99 })
    }

    pub fn time(&mut self) -> Option<String> {
        let hour = self.number(1..=2)?;
        if let Some(hour) = self.hour_of_day(hour) {
            return Some(format!("{hour:02}:00:00"));
        }
        let mark = self.skip_any(&[":", "時"])?;
        let minute = self.number(if mark == ":" { 2..=2 } else { 1..=2 })?;
        let has_second = self.skip_any(&[":", "分"]).is_some()
            && self.0.starts_with(|c: char| c.is_ascii_digit());
        let second =
            if has_second { self.number(1..=2).filter(|second| *second < 60)? } else { 0 };
        let fraction = self.attempt(|rest| {
            rest.skip_any(&["."])?;
            Some(rest.run(u8::is_ascii_digit)).filter(|run| !run.is_empty())
        });
        let fraction = match fraction {
            Some(digits) if has_second && digits.len() <= 9 => format!(".{digits}"),
            Some(_) => return None,
            None => String::new(),
        };
        self.skip_any(&["秒"]);
        let hour = self.hour_of_day(hour).unwrap_or(hour);
        Some(format!("{hour:02}:{minute:02}:{second:02}{fraction}"))
    }

    pub fn offset(&mut self) -> Option<String> {
        self.skip_any(&[" "]);
        let is_utc = self.skip_any(&["Z", "z", "UTC", "GMT"]).is_some();
        let Some(sign) = self.skip_any(&["+", "-"]) else { return is_utc.then(|| "Z".into()) };
        let digits = self.run(u8::is_ascii_digit);
        let (hours, minutes) = match digits.len() {
            4 => digits.split_at(2),
            1 | 2 => (digits, self.skip_any(&[":"]).map_or("00", |_| self.run(u8::is_ascii_digit))),
            _ => return None,
        };
        Some(format!("{sign}{hours:0>2}:{minutes}"))
    }
}
