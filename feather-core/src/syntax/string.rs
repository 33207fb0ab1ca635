//! Well-formed strings, at speed.

use super::buffer::{Buffer, Bytes, COPY};
use super::{Cursor, escapes, scan};

impl<'a> Cursor<'a> {
    /// A well-formed string with no escapes. Leaves the cursor alone for anything else.
    #[inline(always)]
    pub(crate) fn plain_string(&mut self) -> Option<&'a str> {
        if self.peek() != b'"' {
            return None;
        }
        let start = self.pos + 1;
        let end = scan::find_wide(self.bytes(), start, scan::string_specials);
        if self.byte(end) != b'"' || !self.surely_ends_string(end + 1) {
            return None;
        }
        self.pos = end + 1;
        self.text.get(start..end)
    }

    /// The same in single quotes, with no apostrophe inside.
    #[inline]
    pub(crate) fn single_quoted_string(&mut self) -> Option<&'a str> {
        if self.peek() != b'\'' || self.is_strict() {
            return None;
        }
        let (at, stops) =
            (self.pos, |block| scan::string_specials(block) | scan::equal(block, b'\''));
        let end = scan::find(self.bytes(), at + 1, stops);
        let text = self
            .text
            .get(at + 1..end)
            .filter(|_| self.byte(end) == b'\'' && self.surely_ends_string(end + 1))?;
        self.pos = end + 1;
        Some(text)
    }

    /// Whether the byte after a quote shows, without looking further, that it closed its string.
    #[inline(always)]
    fn surely_ends_string(&self, after: usize) -> bool {
        const ENDS: scan::ByteSet = scan::ByteSet::of(b",}]\n\r");
        ENDS.has(self.byte(after)) || self.ends_after_spaces(after)
    }

    /// A well-formed string whose escapes all have one reading. Leaves the cursor alone for
    /// anything else.
    #[inline(never)]
    pub(crate) fn escaped_string(&mut self) -> Option<String> {
        let (bytes, start) = (self.bytes(), self.pos + 1);
        if self.peek() != b'"' || escapes::starts_like_path(&bytes[start..]) {
            return None;
        }
        let first = Some(scan::find(bytes, start, scan::string_specials))
            .filter(|at| self.byte(*at) == b'\\')?;
        let (end_at_most, is_ascii) = measure(bytes, start);
        let capacity = end_at_most - start + COPY;
        // `\u` escapes decode to text that is not ASCII.
        let (text, end) = match is_ascii && self.byte(first + 1) != b'u' {
            true => decode::<Bytes>(self.text, start, capacity)?,
            false => decode::<String>(self.text, start, capacity)?,
        };
        (self.byte(end) == b'"' && self.surely_ends_string(end + 1)).then(|| {
            self.pos = end + 1;
            text
        })
    }
}

/// The text from `at` up to the first quote or control character, and where that is.
#[inline(never)]
fn decode<B: Buffer>(text: &str, mut at: usize, capacity: usize) -> Option<(String, usize)> {
    let (bytes, mut out) = (text.as_bytes(), B::with_capacity(capacity));
    loop {
        let base = at;
        let block = bytes.get(base..).and_then(<[u8]>::first_chunk);
        let mut mask = block.map_or(0, |block| scan::mask64(block, scan::string_specials));
        let mut special = match mask {
            0 => scan::find(
                bytes,
                base + block.map_or(0, |block| block.len()),
                scan::string_specials,
            ),
            _ => base + mask.trailing_zeros() as usize,
        };
        loop {
            out.push_run(text, at, special)?;
            if bytes.get(special) != Some(&b'\\') {
                return Some((out.finish()?, special));
            }
            at = escapes::push_plain_escape(&mut out, bytes, special)?;
            // Clears the backslash and its letter, which may be a quote or another backslash.
            mask &= !(mask & mask.wrapping_neg()).wrapping_mul(3);
            if mask == 0 || at > special + 2 {
                break;
            }
            special = base + mask.trailing_zeros() as usize;
        }
    }
}

/// Where the string ends at the latest, which is at a quote that follows no backslash; and whether
/// it is surely ASCII up to there.
fn measure(bytes: &[u8], start: usize) -> (usize, bool) {
    let (mut at, mut seen) = (start, wide::u8x16::splat(0));
    while let Some(window) = bytes.get(at - 1..).and_then(<[u8]>::first_chunk::<33>)
        && let [Some(a), Some(b), Some(c), Some(d)] =
            [0, 1, 16, 17].map(|from| scan::load(window, from))
    {
        let ends = |before, block| scan::equal(block, b'"') & !scan::equal(before, b'\\');
        seen |= b | d;
        at += 32;
        if (ends(a, b) | ends(c, d)).to_bitmask() != 0 {
            return (at, seen.to_bitmask() == 0);
        }
    }
    (bytes.len(), seen.to_bitmask() == 0 && bytes[at..].is_ascii())
}
