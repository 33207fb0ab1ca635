//! What text means as a number, a bool or a choice.

use std::borrow::Cow;

use crate::options::DecimalMark;
use crate::shape::{self, Kind, Match, Misread, Named, Number, Rules, View};
use crate::syntax::number;
use crate::vocabulary::{CURRENCY_CODES, NO, Words, YES};

/// Currencies that are written before the amount, with `,` for thousands and `.` for decimals.
pub const POINT_CURRENCIES: [char; 8] = ['$', '£', '¥', '￥', '＄', '₹', '₩', '₱'];
const OTHER_CURRENCIES: [char; 6] = ['€', '₽', '₺', '₫', '円', '元'];

/// What a lone separator before exactly three digits can be.
#[derive(Clone, Copy)]
struct Convention {
    comma_groups: bool,
    point_is_decimal: bool,
}

/// Text such as `"1,234"` as an integer.
pub fn integer(text: &str) -> Result<Number, Misread> {
    integer_from_json(&integer_json(text)?)
}

/// The same in JSON's syntax, where it may yet have a fraction.
pub fn integer_json(text: &str) -> Result<String, Misread> {
    json_number(&to_ascii(text), Convention { comma_groups: true, point_is_decimal: false })
}

/// Text such as `"1.234,56 €"` in JSON's syntax, with every digit kept.
pub fn decimal(text: &str) -> Result<String, Misread> {
    let text = to_ascii(text);
    let (sign, amount) = text.split_at(usize::from(text.starts_with(['-', '+'])));

    let coded = || {
        CURRENCY_CODES
            .split_ascii_whitespace()
            .find_map(|code| amount.strip_prefix(code).or(amount.strip_suffix(code)))
    };
    let has_capital = amount.bytes().any(|byte| byte.is_ascii_uppercase());
    let bare = amount
        .strip_prefix(is_currency)
        .or(amount.strip_suffix(is_currency))
        .or_else(|| has_capital.then(coded)?);
    let uses_point = amount.starts_with(POINT_CURRENCIES) || amount.ends_with(['円', '元']);
    let convention = Convention { comma_groups: uses_point, point_is_decimal: bare.is_none() };
    json_number(&[sign, bare.unwrap_or(amount).trim()].concat(), convention)
}

/// `text` spelt so that it has one reading, if it has one separator, before exactly three digits.
pub fn with_decimal_mark(text: &str, mark: DecimalMark) -> Option<String> {
    let text = to_ascii(text);
    let (before, after) = text.split_once(['.', ','])?;
    let lead = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let whole = &before[lead.len()..];
    let is_open = (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && !lead.contains(|c: char| c.is_ascii_digit())
        && after.bytes().take_while(u8::is_ascii_digit).count() == 3
        && !after.contains(['.', ',']);
    let starts_fraction = text[before.len()..].starts_with('.') == (mark == DecimalMark::Point);
    // No group of thousands starts with a zero.
    is_open.then(|| {
        if starts_fraction { format!("{lead}0{whole}.{after}") } else { [before, after].concat() }
    })
}

/// Whether `text` is a number, even if it has two readings.
pub fn is_number(text: &str) -> bool {
    decimal(text) != Err(Misread::WrongType)
}

/// Full-width digits and signs, and every kind of space, in their ASCII forms.
pub fn to_ascii(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.is_ascii() {
        return text.into();
    }
    text.chars().map(ascii_form).collect()
}

pub fn ascii_form(c: char) -> char {
    match c {
        '０'..='９' | '＋' | '，' | '－' | '．' | '／' | '：' => {
            char::from((u32::from(c) - 0xfee0) as u8)
        }
        '−' => '-',
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

pub fn is_currency(c: char) -> bool {
    POINT_CURRENCIES.contains(&c) || OTHER_CURRENCIES.contains(&c)
}

fn json_number(text: &str, convention: Convention) -> Result<String, Misread> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (whole, fraction) = match digits.rfind(['.', ',']) {
        Some(at) if is_decimal_mark(digits, at, convention)? => {
            (&digits[..at], Some(&digits[at + 1..]))
        }
        _ => (digits, None),
    };
    let whole = ungrouped(whole).ok_or(Misread::WrongType)?;
    let significant = whole.trim_start_matches('0');
    let whole = if significant.starts_with(|c: char| c.is_ascii_digit()) || whole.is_empty() {
        significant
    } else {
        whole.get((whole.len() - significant.len()).saturating_sub(1)..).unwrap_or_default()
    };
    let point = if fraction.is_some() { "." } else { "" };
    number::from_loose(&[sign, whole, point, fraction.unwrap_or_default()].concat())
        .ok_or(Misread::WrongType)
}

/// Whether the last `.` or `,`, at `at`, starts the fraction and is not one between groups.
fn is_decimal_mark(digits: &str, at: usize, convention: Convention) -> Result<bool, Misread> {
    let (before, mark, after) = (&digits[..at], digits.as_bytes()[at], &digits[at + 1..]);
    let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let may_group = after.len() == 3 && (1..=3).contains(&before.len()) && !before.starts_with('0');
    if before.contains(char::from(mark)) {
        Ok(false)
    } else if !(may_group && all_digits(before) && all_digits(after)) {
        let is_whole = mark == b'.' || !before.is_empty() && !after.is_empty();
        is_whole.then_some(true).ok_or(Misread::WrongType)
    } else if mark == b',' && convention.comma_groups {
        Ok(false)
    } else if mark == b'.' && convention.point_is_decimal {
        Ok(true)
    } else {
        Err(Misread::TwoReadings)
    }
}

/// The digits without their separators, if those are all alike and part thousands or lakhs.
fn ungrouped(whole: &str) -> Option<Cow<'_, str>> {
    let Some(separator) = whole.chars().find(|c| matches!(c, ',' | '.' | ' ' | '\'' | '_')) else {
        return Some(whole.into());
    };
    let groups: Vec<&str> = whole.split(separator).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let each_has = |len| middle.iter().all(|group| group.len() == len);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (each_has(3) || each_has(2) && separator == ',' && first.len() <= 2)
        && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    is_grouped.then(|| groups.concat().into())
}

/// A JSON number with its exponent applied, such as `0.012` for `1.2e-2`.
pub fn without_exponent(json: &str) -> Result<Cow<'_, str>, Misread> {
    let Some((mantissa, exponent)) = json.split_once(['e', 'E']) else { return Ok(json.into()) };
    let exponent = exponent.parse::<isize>().ok().filter(|exponent| exponent.unsigned_abs() <= 400);
    let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with('-')));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let point = whole.len() as isize + exponent.ok_or(Misread::OutOfRange)?;
    let zeros = |count: isize| "0".repeat(count.max(0) as usize);
    let len = (whole.len() + fraction.len()) as isize;
    let digits = [&zeros(1 - point), whole, fraction, &zeros(point - len)].concat();
    let (whole, fraction) = digits.split_at(point.max(1) as usize);
    Ok([sign, whole, if fraction.is_empty() { "" } else { "." }, fraction].concat().into())
}

/// A JSON number as an integer, by its digits and never through a float.
pub fn integer_from_json(json: &str) -> Result<Number, Misread> {
    let plain = without_exponent(json)?;
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    if fraction.bytes().any(|digit| digit != b'0') {
        return Err(Misread::WrongType);
    }
    let signed = whole.parse().map(Number::Signed);
    signed.or_else(|_| whole.parse().map(Number::Unsigned)).map_err(|_| Misread::OutOfRange)
}

pub fn boolean(text: &str) -> Option<bool> {
    let text = text.trim();
    let is = |words: &Words, literals: [&str; 2]| {
        words.has(text) || literals.iter().any(|literal| literal.eq_ignore_ascii_case(text))
    };
    is(YES, ["true", "1"]).then_some(true).or_else(|| is(NO, ["false", "0"]).then_some(false))
}

/// The `7` of `7/10`, where the rules make 10 the highest score.
pub fn score<'t>(text: &'t str, rules: &Rules) -> Option<&'t str> {
    let (score, scale) = text.split_once('/')?;
    let highest = rules.upper.as_ref().filter(|bound| bound.inclusive)?.limit.number()?;
    (scale.trim().parse::<u32>().ok().map(f64::from) == Some(highest.to_f64()))
        .then(|| score.trim())
}

/// The choices or numbers in text such as `red, blue`, if that is all that it holds. Free text may
/// have commas of its own, and so may `1,200`.
pub fn elements<'t>(text: &'t str, element: View<'_>) -> Option<Vec<&'t str>> {
    let fits = |text: &str| {
        element.any_form(&mut |form| match form.shape.kind {
            Kind::Integer { .. } | Kind::Float(_) => is_number(text) && !text.contains(' '),
            _ => undecorated(text).any(|text| form.has_choice(text)),
        })
    };
    let has_inner_comma = text.split_whitespace().any(|word| {
        let word = word.trim_end_matches(',');
        word.contains(',') && is_number(word)
    });
    let items: Vec<_> = text.split([',', '、', '，']).map(str::trim).collect();
    (!element.takes_free_text() && !has_inner_comma && items.iter().all(|item| fits(item)))
        .then_some(items)
}

/// Emphasis and quotes.
pub const DECORATIONS: [(char, char); 8] = [
    ('*', '*'),
    ('_', '_'),
    ('`', '`'),
    ('"', '"'),
    ('\'', '\''),
    ('“', '”'),
    ('‘', '’'),
    ('「', '」'),
];

/// `text`, and then the same with one more layer of quotes, emphasis or full stop taken off.
pub fn undecorated(text: &str) -> impl Iterator<Item = &str> {
    let peel = |text: &&'_ str| -> Option<(usize, usize)> {
        let inner =
            DECORATIONS.iter().find_map(|(open, close)| text.strip_circumfix(*open, *close));
        let stopless = text.strip_suffix(['.', '。']).filter(|rest| !rest.ends_with('.'));
        match inner {
            Some(inner) => Some((text.chars().next()?.len_utf8(), inner.len())),
            None => Some((0, stopless?.len())),
        }
    };
    std::iter::successors(Some(text.trim()), move |text| {
        peel(text).map(|(at, len)| text[at..at + len].trim())
    })
    .take(8)
}

/// The one of `options` that `text` names.
pub fn choice<T: Named>(options: &[T], text: &str) -> Option<Match> {
    shape::find(options, text).or_else(|| {
        let found = undecorated(text).find_map(|text| shape::find(options, text))?;
        Some(Match::Loose(found.index()))
    })
}
