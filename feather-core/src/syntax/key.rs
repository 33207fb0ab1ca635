//! Keys and their colons.

use std::borrow::Cow;
use std::ops::Deref;

use wide::u8x16;

use super::container::starts_json_value;
use super::lookahead::{self, Punct};
use super::quotes::Quote;
use super::{Cursor, Frame, Step, escapes, scan};
use crate::report::{Cause, RepairKind};

/// The first 16 bytes of `"key":`, ready to compare in one step.
#[derive(Clone, Copy, Debug)]
pub struct KeyLiteral {
    head: [u8; 16],
    /// The bytes of `head` that count. More than 16 bits when the key can never match.
    mask: u32,
    len: u32,
}

impl KeyLiteral {
    pub const fn new(key: &str) -> Self {
        let key = key.as_bytes();
        let len = key.len() + 3;
        let (mut head, mut mask) = ([0; 16], 0);
        let mut at = 0;
        while at < len {
            let in_key = at > 0 && at <= key.len();
            let byte = if in_key { key[at - 1] } else { b"\":"[(at == len - 1) as usize] };
            if in_key && matches!(byte, b'"' | b'\\' | ..b' ') {
                mask |= 1 << 16;
            }
            if at < 16 {
                head[at] = byte;
                mask |= 1 << at;
            }
            at += 1;
        }
        Self { head, mask, len: len as u32 }
    }

    /// `block` is the 16 bytes at `at`, if there are that many.
    #[inline(always)]
    fn stands_at(
        &self,
        bytes: &[u8],
        at: usize,
        block: Option<u8x16>,
        key: &impl Deref<Target = str>,
    ) -> bool {
        let same = match block {
            Some(block) => block.simd_eq(u8x16::from_array(self.head)).to_bitmask(),
            None => 0xffff,
        };
        same & self.mask == self.mask
            && (self.len <= 16 && block.is_some() || spells_key(bytes, at, key))
    }
}

impl<'a> Cursor<'a> {
    /// Steps over the comma and `"key":` if exactly they come next, and stops at what follows.
    #[inline(always)]
    pub(crate) fn next_key_is(
        &mut self,
        frame: &mut Frame<'a>,
        literal: &KeyLiteral,
        key: &impl Deref<Target = str>,
    ) -> bool {
        if !frame.first && self.peek() != b',' {
            return false;
        }
        let at = scan::whitespace_end(self.bytes(), self.pos + usize::from(!frame.first));
        let matched = literal.stands_at(self.bytes(), at, scan::load(self.bytes(), at), key);
        if matched {
            self.pass_key(at + literal.len as usize);
            frame.first = false;
        }
        matched
    }

    /// Steps over the first of `keys` that stands here exactly, and gives its index.
    #[inline(always)]
    pub(crate) fn key_among<'k, K: Deref<Target = str> + 'k>(
        &mut self,
        keys: impl Iterator<Item = (&'k KeyLiteral, &'k K)>,
    ) -> Option<usize> {
        let (bytes, at) = (self.bytes(), self.pos);
        let block = scan::load(bytes, at);
        let (index, (literal, _)) = keys
            .enumerate()
            .find(|(_, (literal, key))| literal.stands_at(bytes, at, block, *key))?;
        self.pass_key(at + literal.len as usize);
        Some(index)
    }

    #[inline(always)]
    fn pass_key(&mut self, end: usize) {
        self.pos = end + usize::from(self.byte(end) == b' ');
    }

    /// Reads a key and its colon, and stops at what follows.
    #[inline]
    pub(crate) fn key(&mut self) -> Step<Cow<'a, str>> {
        let start = self.pos + 1;
        let end = scan::find(self.bytes(), start, scan::string_specials);
        if self.peek() == b'"'
            && self.bytes().get(end..end + 2) == Some(b"\":")
            && let Some(key) = self.text.get(start..end)
        {
            self.pass_key(end + 2);
            return Ok(Cow::Borrowed(key));
        }
        self.irregular_key()
    }

    #[cold]
    #[inline(never)]
    fn irregular_key(&mut self) -> Step<Cow<'a, str>> {
        let key = match Quote::opening(self.rest()) {
            Some(quote) if quote == Quote::Double || !self.is_strict() => self.quoted_key(quote)?,
            _ if self.is_strict() => return self.unexpected(Cause::ExpectedKey),
            _ => self.unquoted_key()?,
        };
        self.skip_whitespace();
        if self.peek() != b':' {
            if !self.is_strict() {
                self.skip_gap()?;
            }
            if self.is_strict() || !self.at_punct(Punct::Colon) {
                return self.unexpected(Cause::ExpectedColon);
            }
        }
        self.pass_punct();
        self.skip_whitespace();
        Ok(key)
    }

    fn quoted_key(&mut self, quote: Quote) -> Step<Cow<'a, str>> {
        let at = self.pos;
        let start = at + quote.len();
        let Some((end, len)) = quote.next_in(self.text, start) else { return self.cut_off() };
        let raw = &self.text[start..end];
        self.pos = end + len;
        if quote != Quote::Double {
            self.repaired(RepairKind::Quotes, at);
        }
        if raw.contains('\n') {
            return self.fail(Cause::MissingQuote, at);
        }
        self.unescape(raw, start, escapes::Use::Name)
    }

    fn unquoted_key(&mut self) -> Step<Cow<'a, str>> {
        let (at, rest) = (self.pos, self.rest());
        if lookahead::starts_with_ellipsis(rest) {
            return self.fail(Cause::Omission, at);
        }
        let Some(len) = lookahead::unquoted_key_len(rest) else {
            return self.unexpected(Cause::ExpectedKey);
        };
        self.repaired(RepairKind::UnquotedKey, at);
        self.pos += len;
        let key = rest[..len].trim_end();
        Ok(if key.contains('\\') { key.replace("\\_", "_").into() } else { key.into() })
    }

    /// Moves from after a colon to the first byte of the value.
    #[inline(always)]
    pub(crate) fn seek_value(&mut self) -> Step {
        if starts_json_value(self.peek()) { Ok(()) } else { self.seek_distant_value() }
    }

    #[inline(never)]
    fn seek_distant_value(&mut self) -> Step {
        let from = self.pos;
        self.skip_whitespace();
        if starts_json_value(self.peek()) && self.peek() != b'"' || self.is_strict() {
            return Ok(());
        }
        let commented = self.skip_gap()?;
        let rest = self.rest();
        // In `"url": //example.com` the comment was the value, and what follows is the next key.
        let is_next_key = (commented || self.text[from..self.pos].contains('\n'))
            && lookahead::key(rest).is_some();
        if is_next_key { self.fail(Cause::ExpectedValue, from) } else { Ok(()) }
    }
}

#[inline]
fn spells_key(bytes: &[u8], at: usize, key: &str) -> bool {
    matches!(
        bytes.get(at..at + key.len() + 3),
        Some([b'"', written @ .., b'"', b':']) if written == key.as_bytes()
    )
}
