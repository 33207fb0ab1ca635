//! Numbers as JSON writes them.

use super::scan::ByteSet;
use super::{Cursor, Within};

/// A number of at most 19 digits and no exponent: `digits / 10^scale`.
#[derive(Clone, Copy)]
pub struct Short {
    pub negative: bool,
    pub digits: u64,
    pub scale: usize,
}

impl Short {
    /// Exact when both the digits and the power of ten are, since the division then rounds once.
    #[inline(always)]
    pub fn to_f64(self) -> Option<f64> {
        const POWERS: [f64; 19] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
            1e16, 1e17, 1e18,
        ];
        let magnitude = self.digits as i64 as f64 / POWERS.get(self.scale)?;
        (self.digits < 1 << 53).then_some(if self.negative { -magnitude } else { magnitude })
    }

    #[inline(always)]
    pub fn to_f32(self) -> Option<f32> {
        const POWERS: [f32; 11] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10];
        let magnitude = self.digits as i64 as f32 / POWERS.get(self.scale)?;
        (self.digits < 1 << 24).then_some(if self.negative { -magnitude } else { magnitude })
    }

    #[inline(always)]
    pub fn to_i64(self) -> Option<i64> {
        let magnitude = i64::try_from(self.digits).ok().filter(|_| self.scale == 0)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }
}

/// Appends the digits from `at` on to `digits`, and gives their end.
#[inline(always)]
fn accumulate(bytes: &[u8], mut at: usize, digits: &mut u64) -> usize {
    const EACH: u64 = u64::MAX / 255;
    if let Some(word) = bytes
        .get(at..)
        .and_then(<[u8]>::first_chunk)
        .map(|word| u64::from_le_bytes(*word) ^ (EACH * 0x30))
        && (word | word.wrapping_add(EACH * 6)) & (EACH * 0xf0) == 0
    {
        // Eight digits at once: join neighbours into pairs, then fours, then the whole.
        let pairs = (word.wrapping_mul(10) + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        *digits = digits
            .wrapping_mul(100_000_000)
            .wrapping_add((fours & 0xffff) * 10_000 + (fours >> 32));
        at += 8;
    }
    while let Some(digit) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|d| *d < 10) {
        *digits = digits.wrapping_mul(10).wrapping_add(u64::from(digit));
        at += 1;
    }
    at
}

impl<'a> Cursor<'a> {
    /// The short, well-formed number that is here, and its end. Does not move.
    #[inline(always)]
    pub(crate) fn short_number(&self) -> Option<(Short, usize)> {
        let bytes = self.bytes();
        let negative = self.peek() == b'-';
        let start = self.pos + usize::from(negative);
        let mut digits = 0;
        let point = accumulate(bytes, start, &mut digits);
        if point == start || (point - start > 1 && self.byte(start) == b'0') {
            return None;
        }
        let (mut end, mut scale) = (point, 0);
        if self.byte(point) == b'.' {
            end = accumulate(bytes, point + 1, &mut digits);
            scale = end.checked_sub(point + 2)? + 1;
        }
        (point - start + scale <= 19 && self.surely_ends_literal(end))
            .then_some((Short { negative, digits, scale }, end))
    }

    /// Any well-formed number that is here. Does not move.
    #[inline]
    pub(crate) fn long_number(&self) -> Option<&'a str> {
        let len = json_len(self.bytes().get(self.pos..)?)?;
        self.surely_ends_literal(self.pos + len).then(|| &self.text[self.pos..self.pos + len])
    }

    /// Steps over `word` if it is here and nothing more belongs to it.
    #[inline(always)]
    pub(crate) fn literal<const N: usize>(&mut self, word: &[u8; N]) -> bool {
        let here = self.bytes().get(self.pos..).and_then(<[u8]>::first_chunk) == Some(word)
            && self.surely_ends_literal(self.pos + N);
        if here {
            self.pos += N;
        }
        here
    }

    /// In an object, a comma and then a digit go on with the number: `2,500`.
    #[inline(always)]
    fn surely_ends_literal(&self, end: usize) -> bool {
        const ENDS: ByteSet = ByteSet::of(b"}]\n\r");
        let byte = self.byte(end);
        if byte == b',' {
            !self.byte(end + 1).is_ascii_digit() || self.within() == Within::List
        } else {
            ENDS.has(byte) || self.ends_after_spaces(end)
        }
    }
}

/// The length of the JSON number that `bytes` starts with.
#[inline]
pub fn json_len(bytes: &[u8]) -> Option<usize> {
    let digits_end = |from: usize| {
        let count = bytes.get(from..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(from + count)
    };
    let start = usize::from(bytes.first() == Some(&b'-'));
    let mut end = if bytes.get(start) == Some(&b'0') { start + 1 } else { digits_end(start)? };
    if bytes.get(end) == Some(&b'.') {
        end = digits_end(end + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(end) {
        end = digits_end(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))))?;
    }
    Some(end)
}

pub fn is_json(text: &str) -> bool {
    json_len(text.as_bytes()) == Some(text.len())
}

/// `+1`, `.5`, `5.` or `1_000` in JSON's syntax, with every digit kept.
pub fn from_loose(text: &str) -> Option<String> {
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(unsigned) => ("-", unsigned),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let digit = |c: char| c.is_ascii_digit();
    let mut groups = unsigned.split('_');
    let grouped = groups.next()?.ends_with(digit)
        && groups.all(|group| group.len() - group.trim_start_matches(digit).len() == 3);
    if !unsigned.trim_start_matches('.').starts_with(digit) || unsigned.contains('_') && !grouped {
        return None;
    }
    let zero = if unsigned.starts_with('.') { "0" } else { "" };
    let unsigned =
        unsigned.strip_suffix('.').filter(|whole| !whole.contains('.')).unwrap_or(unsigned);
    Some(format!("{sign}{zero}{}", unsigned.replace('_', ""))).filter(|json| is_json(json))
}
