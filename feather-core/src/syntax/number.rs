//! Numbers as JSON writes them.

use super::Cursor;
use super::scan::ByteSet;

/// A number of at most 18 digits and no exponent: `digits / 10^scale`.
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
        const POWERS: [f64; 17] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
            1e16,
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
        let magnitude = (self.scale == 0).then_some(self.digits as i64)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }
}

/// Appends the digits from `at` on to `digits`, and gives their end and the byte there.
#[inline(always)]
fn accumulate(bytes: &[u8], at: usize, digits: &mut u64) -> (usize, u8) {
    #[inline(always)]
    fn until_other(run: &[u8], digits: &mut u64) -> Option<(usize, u8)> {
        for (count, &byte) in run.iter().enumerate() {
            let digit = u64::from(byte).wrapping_sub(u64::from(b'0'));
            if digit > 9 {
                return Some((count, byte));
            }
            *digits = digits.wrapping_mul(10).wrapping_add(digit);
        }
        None
    }
    let rest = bytes.get(at..).unwrap_or_default();
    // A fixed length is unrolled, and needs no bounds check for each digit.
    let (head, tail) =
        rest.split_first_chunk::<12>().map_or((None, rest), |(head, tail)| (Some(head), tail));
    if let Some((count, byte)) = head.and_then(|head| until_other(head, digits)) {
        return (at + count, byte);
    }
    let (count, byte) = until_other(tail, digits).unwrap_or((tail.len(), 0));
    (bytes.len() - tail.len() + count, byte)
}

impl<'a> Cursor<'a> {
    /// The short, well-formed number that is here, and its end. Does not move.
    #[inline(always)]
    pub(crate) fn short_number(&self) -> Option<(Short, usize)> {
        self.short_number_with(true)
    }

    /// The same, if it has no fraction and fits.
    #[inline(always)]
    pub(crate) fn short_integer(&self) -> Option<(i64, usize)> {
        self.short_number_with(false).and_then(|(number, end)| Some((number.to_i64()?, end)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn short_number_with(&self, fraction: bool) -> Option<(Short, usize)> {
        let bytes = self.bytes();
        let (negative, start, first) = match *bytes.get(self.pos)? {
            b'-' => (true, self.pos + 1, *bytes.get(self.pos + 1)?),
            first => (false, self.pos, first),
        };
        let mut digits = u64::from(first.wrapping_sub(b'0'));
        let (point, mut next) = match digits {
            0 => (start + 1, self.byte(start + 1)),
            1..=9 => accumulate(bytes, start + 1, &mut digits),
            _ => return None,
        };
        let (mut end, mut scale) = (point, 0);
        if fraction && next == b'.' {
            (end, next) = accumulate(bytes, point + 1, &mut digits);
            scale = end.checked_sub(point + 2)? + 1;
        }
        (end - start <= 18 && self.ends_literal_with(next, end))
            .then_some((Short { negative, digits, scale }, end))
    }

    /// Any well-formed number that is here. Does not move.
    #[inline]
    pub(crate) fn long_number(&self) -> Option<&'a str> {
        let len = json_len(self.bytes().get(self.pos..)?)?;
        self.surely_ends_literal(self.pos + len).then(|| &self.text[self.pos..self.pos + len])
    }

    #[inline(never)]
    pub(crate) fn long_integer(&self) -> Option<(i64, usize)> {
        self.long_number().and_then(|text| Some((text.parse().ok()?, self.pos + text.len())))
    }

    /// Steps over `word` if it is here and nothing more belongs to it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn literal<const N: usize>(&mut self, word: &[u8; N]) -> bool {
        let here = self.bytes().get(self.pos..).and_then(<[u8]>::first_chunk) == Some(word)
            && self.surely_ends_literal(self.pos + N);
        if here {
            self.pos += N;
        }
        here
    }

    #[inline(always)]
    fn surely_ends_literal(&self, end: usize) -> bool {
        self.ends_literal_with(self.byte(end), end)
    }

    /// `byte` stands at `end`. In an object, a comma and then a digit go on with the number: `2,500`.
    #[inline(always)]
    fn ends_literal_with(&self, byte: u8, end: usize) -> bool {
        const ENDS: ByteSet = ByteSet::of(b"}]\n\r");
        if byte == b',' {
            self.scope.is_in_list() || !self.byte(end + 1).is_ascii_digit()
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
        None => ("", text.trim_prefix('+')),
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
