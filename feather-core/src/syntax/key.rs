//! Keys and their colons.

use std::borrow::Cow;
use std::ops::Deref;

use wide::u8x16;

use super::container::starts_json_value;
use super::lookahead::{self, Punct};
use super::quotes::Quote;
use super::{Cursor, Frame, Step, escapes, omission, scan};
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

    #[inline(always)]
    fn stands_at(&self, text: &str, at: usize, key: &impl Deref<Target = str>) -> bool {
        match scan::load(text.as_bytes(), at) {
            Some(block) => {
                let same = block.simd_eq(u8x16::from_array(self.head)).to_bitmask();
                same & self.mask == self.mask && (self.len <= 16 || spells_key(text, at, key))
            }
            None => self.mask >> 16 == 0 && spells_key(text, at, key),
        }
    }
}

impl<'a> Cursor<'a> {
    /// Where the next key starts, if the comma before it is in its usual place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_key_at(&self, frame: &Frame<'a>) -> Option<usize> {
        if frame.first {
            Some(scan::whitespace_end(self.bytes(), self.pos))
        } else {
            (self.peek() == b',').then(|| scan::whitespace_end(self.bytes(), self.pos + 1))
        }
    }

    /// Steps over `"key":` if exactly that stands at `at`, and stops at what follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn passes_key(
        &mut self,
        at: usize,
        literal: &KeyLiteral,
        key: &impl Deref<Target = str>,
    ) -> bool {
        let matched = literal.stands_at(self.text, at, key);
        if matched {
            self.pass_key(at + literal.len as usize);
        }
        matched
    }

    #[inline(always)]
    fn pass_key(&mut self, mut end: usize) {
        while self.byte(end) == b' ' {
            end += 1;
        }
        self.pos = end;
    }

    /// Reads a key and its colon, and stops at what follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn key(&mut self) -> Step<Cow<'a, str>> {
        self.plain_key().map_or_else(|| self.irregular_key(), |key| Ok(key.into()))
    }

    /// A key with no escapes and its colon right after it. Leaves anything else alone.
    #[inline(always)]
    pub(crate) fn plain_key(&mut self) -> Option<&'a str> {
        if self.peek() != b'"' {
            return self.plain_foreign_key();
        }
        let start = self.pos + 1;
        let end = scan::find(self.bytes(), start, scan::string_specials);
        let key =
            self.text.get(start..end).filter(|_| self.bytes().get(end..end + 2) == Some(b"\":"))?;
        self.pass_key(end + 2);
        Some(key)
    }

    /// One ASCII word, bare or in single quotes. Models that write one such key write them all so.
    #[inline]
    fn plain_foreign_key(&mut self) -> Option<&'a str> {
        let (at, quote) = (self.pos, usize::from(self.peek() == b'\''));
        let end = scan::find(self.bytes(), at + quote, scan::outside_words);
        let is_plain = end > at + quote
            && self.byte(end + quote) == b':'
            && (quote == 0 || self.byte(end) == b'\'');
        let key = self.text.get(at + quote..end).filter(|_| is_plain && !self.is_strict())?;
        self.repaired(if quote == 0 { RepairKind::UnquotedKey } else { RepairKind::Quotes }, at);
        self.pass_key(end + quote + 1);
        Some(key)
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
                return self
                    .key_with_colon(&key)
                    .map_or_else(|| self.unexpected(Cause::ExpectedColon), Ok);
            }
        }
        self.pass_punct();
        self.skip_whitespace();
        Ok(key)
    }

    /// `"age:" 41`, where the colon went inside the quotes.
    fn key_with_colon(&mut self, key: &str) -> Option<Cow<'a, str>> {
        let key = key.trim_end().strip_suffix(':')?;
        (!self.is_strict() && starts_json_value(self.peek())).then(|| {
            self.repaired(RepairKind::RenamedKey, self.pos);
            key.to_owned().into()
        })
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
        self.unescape(raw, start, quote, escapes::Use::Name)
    }

    fn unquoted_key(&mut self) -> Step<Cow<'a, str>> {
        let (at, rest) = (self.pos, self.rest());
        if omission::starts_with_ellipsis(rest) {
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

#[inline(never)]
fn spells_key(text: &str, at: usize, key: &str) -> bool {
    let end = at + 1 + key.len();
    text.as_bytes().get(end..end + 2) == Some(b"\":")
        && text.as_bytes()[at] == b'"'
        && text.get(at + 1..end).is_some_and(|written| scan::same(written, key))
}
