//! Well-formed strings, at speed.

use super::{Cursor, escapes, scan};

/// Bytes copied at once, however few of them count. A fixed size needs no call to `memcpy`.
const COPY: usize = 32;

impl<'a> Cursor<'a> {
    /// A well-formed string with no escapes. Leaves the cursor alone for anything else.
    #[inline(always)]
    pub(crate) fn plain_string(&mut self) -> Option<&'a str> {
        if self.peek() != b'"' {
            return None;
        }
        let start = self.pos + 1;
        let end = scan::find(self.bytes(), start, scan::string_specials);
        if self.byte(end) != b'"' || !self.surely_ends_string(end + 1) {
            return None;
        }
        self.pos = end + 1;
        self.text.get(start..end)
    }

    /// Whether the byte after a quote shows, without looking further, that it closed its string.
    #[inline(always)]
    fn surely_ends_string(&self, after: usize) -> bool {
        matches!(self.byte(after), b',' | b'}' | b']' | b'\n' | b'\r')
    }

    /// A well-formed string whose escapes all have one reading. Leaves the cursor alone for
    /// anything else.
    #[inline(never)]
    pub(crate) fn escaped_string(&mut self) -> Option<String> {
        let (text, bytes, start) = (self.text, self.bytes(), self.pos + 1);
        if self.peek() != b'"' || escapes::starts_like_path(&bytes[start..]) {
            return None;
        }
        let mut out = String::with_capacity(end_at_most(bytes, start) - start + COPY);
        let mut at = start;
        let end = 'string: loop {
            let base = at;
            let block = bytes.get(base..).and_then(<[u8]>::first_chunk);
            let (mut mask, next) = match block {
                Some(block) => (scan::mask64(block, scan::string_specials), base + 64),
                None => (0, base),
            };
            while mask != 0 {
                let special = base + mask.trailing_zeros() as usize;
                push_run(&mut out, text, at, special)?;
                if bytes[special] != b'\\' {
                    break 'string special;
                }
                at = escapes::push_plain_escape(&mut out, bytes, special)?;
                mask = if at < next { mask & (u64::MAX << (at - base)) } else { 0 };
            }
            if at == base {
                let special = scan::find(bytes, next, scan::string_specials);
                push_run(&mut out, text, at, special)?;
                if self.byte(special) != b'\\' {
                    break special;
                }
                at = escapes::push_plain_escape(&mut out, bytes, special)?;
            }
        };
        if self.byte(end) != b'"' || !self.surely_ends_string(end + 1) {
            return None;
        }
        self.pos = end + 1;
        Some(out)
    }
}

#[inline(always)]
fn push_run(out: &mut String, text: &str, from: usize, to: usize) -> Option<()> {
    match text.get(from..from + COPY) {
        Some(chunk) if to - from <= COPY => {
            let len = out.len() + (to - from);
            out.push_str(chunk);
            out.truncate(len);
        }
        _ => out.push_str(text.get(from..to)?),
    }
    Some(())
}

/// The first quote that follows no backslash. The string ends there at the latest.
fn end_at_most(bytes: &[u8], start: usize) -> usize {
    let mut at = start;
    while let (Some(before), Some(block)) = (scan::load(bytes, at - 1), scan::load(bytes, at)) {
        let mask = (scan::equal(block, b'"') & !scan::equal(before, b'\\')).to_bitmask();
        if mask != 0 {
            return at + mask.trailing_zeros() as usize;
        }
        at += 16;
    }
    bytes.len()
}
