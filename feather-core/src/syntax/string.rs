//! Well-formed strings, at speed.

use super::decode::decode;
use super::{Cursor, escapes, latex, scan};

impl<'a> Cursor<'a> {
    /// A well-formed string with no escapes. Leaves the cursor alone for anything else.
    #[cfg_attr(not(debug_assertions), inline(always))]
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
    pub(super) fn surely_ends_string(&self, after: usize) -> bool {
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
        if self.byte(scan::find(bytes, start, scan::string_specials)) != b'\\' {
            return None;
        }
        let (text, end) = decode(bytes, start)?;
        let raw = &bytes[start..end];
        let is_in_doubt = latex::may_hold_formula(&text) && latex::has_doubtful_escape(raw);
        (self.byte(end) == b'"' && self.surely_ends_string(end + 1) && !is_in_doubt).then(|| {
            self.pos = end + 1;
            text
        })
    }
}
