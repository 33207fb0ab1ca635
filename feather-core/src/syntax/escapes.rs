//! What backslashes mean.
//!
//! An escape that JSON lacks shows that the model is not doubling its backslashes. That changes
//! how the other escapes in the same string are read.

use std::borrow::Cow;

use super::latex::{self, Formula};
use super::quotes::Quote;
use super::{Cursor, Step, scan};
use crate::report::{Cause, RepairKind};

/// What a string is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Text,
    /// A key or a choice, where Markdown's `\_` can only mean `_`.
    Name,
    /// Nobody asked for it, so only its extent matters.
    Skipped,
}

#[inline(always)]
fn simple(letter: u8) -> Option<char> {
    const TABLE: [u8; 256] = {
        let (mut table, pairs, mut at) = ([0; 256], b"\"\"\\\\//b\x08f\x0cn\nr\rt\t", 0);
        while at < pairs.len() {
            table[pairs[at] as usize] = pairs[at + 1];
            at += 2;
        }
        table
    };
    let byte = TABLE[usize::from(letter)];
    (byte != 0).then_some(char::from(byte & 0x7f))
}

/// The character of the `\u` escape, or surrogate pair, at `at`; and where it ends.
#[inline(always)]
pub(super) fn unicode(bytes: &[u8], at: usize) -> Option<(char, usize)> {
    let first = code_unit(bytes, at)?;
    if let Some(c) = char::from_u32(first) {
        return Some((c, at + 6));
    }
    let second = code_unit(bytes, at + 6).filter(|unit| (0xdc00..0xe000).contains(unit))?;
    let code = 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
    Some((char::from_u32(code)?, at + 12))
}

#[inline(always)]
fn code_unit(bytes: &[u8], at: usize) -> Option<u32> {
    const HEX: [u32; 256] = {
        let (mut table, mut byte) = ([1 << 16; 256], 0);
        while byte < 128 {
            if let Some(digit) = (byte as u8 as char).to_digit(16) {
                table[byte] = digit;
            }
            byte += 1;
        }
        table
    };
    let [b'\\', b'u', digits @ ..] = bytes.get(at..)?.first_chunk::<6>()? else { return None };
    let [a, b, c, d] = digits.map(|digit| HEX[usize::from(digit)]);
    let unit = a << 12 | b << 8 | c << 4 | d;
    (unit < 1 << 16).then_some(unit)
}

/// Whether a valid escape, given from its letter on, more likely starts a word such as `\frac`.
#[inline(always)]
fn looks_unmeant(word: &[u8]) -> bool {
    match word {
        [b'n', b'a', b'b', ..] | [b't', b'a'..=b'z', ..] => latex::is_unmistakable(word),
        [b'b' | b'f' | b'r', b'a'..=b'z', ..] => true,
        _ => false,
    }
}

/// `C:\temp` is valid JSON, but nobody means a tab there.
#[inline]
pub(super) fn starts_like_path(raw: &[u8]) -> bool {
    matches!(raw, [b'C'..=b'H' | b'c' | b'd', b':', b'\\', b'n' | b'r' | b't', b'a'..=b'z', ..])
}

/// What a one-letter escape, given from its letter on, stands for, unless it is in any doubt.
#[inline(always)]
pub(super) fn plain(word: &[u8]) -> Option<u8> {
    let &[letter, next] = word.first_chunk()?;
    simple(letter).filter(|_| !next.is_ascii_lowercase() || !looks_unmeant(word)).map(|c| c as u8)
}

fn push_unicode_run(out: &mut String, bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    while let Some((c, end)) = unicode(bytes, at) {
        out.push(c);
        at = end;
    }
    (at > start).then_some(at)
}

/// A value as JSON that reads back the same. Escapes that would be in doubt are spelt with `\u`.
pub fn to_json(value: &(impl serde::Serialize + ?Sized)) -> String {
    without_doubt(serde_json::to_string(value).unwrap_or_default())
}

/// The same, for valid JSON text.
pub fn without_doubt(json: String) -> String {
    let (bytes, mut out, mut copied, mut next) = (json.as_bytes(), String::new(), 0, 0);
    let may_hold_formula = json.contains('$') || json.contains("\\\\");
    while let Some(found) = memchr::memchr(b'\\', &bytes[next..]) {
        let (at, word) = (next + found, &bytes[next + found + 1..]);
        next = at + 2;
        let is_in_doubt = looks_unmeant(word)
            || starts_like_path(&bytes[at.saturating_sub(2)..])
            || may_hold_formula && in_formula(word, false).is_some();
        if let Some(c) = simple(word[0]).filter(|_| is_in_doubt) {
            out += &json[copied..at];
            out += &format!("\\u{:04x}", u32::from(c));
            copied = next;
        }
    }
    if copied == 0 { json } else { out + &json[copied..] }
}

/// `server\Share`.
fn starts_with_folder(text: &[u8]) -> bool {
    let len = text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    len > 0 && matches!(text[len..], [b'\\', b'A'..=b'Z', ..])
}

/// The character of Python's `\xe9` or `\U0001F600`, given from its letter on, and that length.
/// Python writes no printable ASCII so.
fn python_escape(word: &[u8]) -> Option<(char, usize)> {
    let len = match word.first()? {
        b'x' => 3,
        b'U' => 9,
        _ => return None,
    };
    let mut digits = word.get(1..len)?.iter().map(|digit| char::from(*digit).to_digit(16));
    let code = digits.try_fold(0, |code, digit| Some(code << 4 | digit?))?;
    Some((char::from_u32(code).filter(|c| !matches!(c, ' '..='~'))?, len))
}

/// What the rest of a string says about one of its escapes.
#[derive(Clone, Copy)]
pub struct Context<'f> {
    quote: Quote,
    using: Use,
    /// The string has an escape that JSON lacks.
    undoubled: bool,
    formula: Option<&'f Formula>,
}

impl Context<'_> {
    /// For an escape whose string has not all arrived.
    pub fn unknown(quote: Quote) -> Self {
        Self { quote, using: Use::Text, undoubled: false, formula: None }
    }
}

fn has_unknown_escape(raw: &[u8]) -> bool {
    latex::escapes(raw).any(|word| match word.first().copied().unwrap_or(0) {
        b'u' => latex::is_command(word),
        b'\'' | b'`' | b'_' => false,
        letter => simple(letter).is_none() && python_escape(word).is_none(),
    })
}

/// What a formula makes of a valid escape: a command that keeps its backslash, or two readings.
fn in_formula(word: &[u8], has_lines: bool) -> Option<Result<(), Cause>> {
    let letters = word.iter().take(3).take_while(|byte| byte.is_ascii_alphabetic()).count();
    match word {
        _ if letters < 2 => None,
        [b'n', ..] => (latex::is_command(word) && !(has_lines && letters == 2)).then_some(Ok(())),
        [b'r' | b't', ..] if !latex::is_command(word) => Some(Err(Cause::UnclearBackslash)),
        [b'b' | b'f' | b'r' | b't', ..] => Some(Ok(())),
        _ => None,
    }
}

/// Whether the backslash at `at` is part of the text.
fn keeps_backslash(raw: &[u8], at: usize, context: Context<'_>) -> Result<bool, Cause> {
    let (word, Context { quote, using, undoubled, formula }) = (&raw[at + 1..], context);
    if let Some(verdict) = formula.and_then(|formula| in_formula(word, formula.has_lines)) {
        return verdict.map(|()| true);
    }
    let follows_letter = raw[..at].last().is_some_and(u8::is_ascii_alphanumeric);
    let is_unclear = match word {
        [b'u', ..] => return Ok(latex::is_command(word)),
        [b'x' | b'U', ..] if !undoubled => return Ok(python_escape(word).is_none()),
        [b'_', ..] if formula.is_some() => return Ok(true),
        [b'_', ..] => using == Use::Text,
        // Only an apostrophe and the string's own quote need no backslash in the text.
        [mark @ (b'\'' | b'`'), ..] => {
            !quote.is_closer(char::from(*mark)) && (*mark == b'`' || !follows_letter)
        }
        // A matrix's new row, or the start of a network path, or else one doubled backslash.
        [b'\\', b'0'..=b'9', ..] => undoubled,
        [b'\\', host @ ..] => undoubled && at == 0 && starts_with_folder(host),
        [b'n', ..] if formula.is_some_and(|formula| formula.has_lines) => false,
        [b'b' | b'f', ..] if undoubled => return Ok(true),
        [b'n' | b'r' | b't', ..] if undoubled && latex::is_command_in_text(word) => {
            return Ok(true);
        }
        [b'n' | b'r' | b't', next @ ..] if undoubled => {
            raw.get(1..3) == Some(b":\\") || next.first().is_some_and(u8::is_ascii_lowercase)
        }
        [letter, ..] if simple(*letter).is_some() => looks_unmeant(word),
        _ => return Ok(true),
    };
    if is_unclear { Err(Cause::UnclearBackslash) } else { Ok(false) }
}

/// Appends what the escape at `at` stands for, and gives its end.
pub fn push_escape(
    out: &mut String,
    raw: &[u8],
    at: usize,
    context: Context<'_>,
) -> Result<usize, Cause> {
    let word = &raw[at + 1..];
    if keeps_backslash(raw, at, context)? {
        out.push('\\');
        return Ok(at + 1);
    }
    if let Some((c, len)) = python_escape(word) {
        // `\xc3\xa9` is two characters in a `str`, and one in `bytes`.
        let next = word[len..].strip_prefix(b"\\").and_then(python_escape);
        if matches!((c, next), ('\u{c2}'..='\u{f4}', Some(('\u{80}'..='\u{bf}', _)))) {
            return Err(Cause::UnclearBackslash);
        }
        out.push(c);
        return Ok(at + 1 + len);
    }
    match word {
        [b'\'' | b'`' | b'_', ..] => Ok(at + 1),
        [b'\\', b' ', ..] if context.undoubled => {
            out.push_str("\\\\");
            Ok(at + 2)
        }
        _ => push_strict_escape(out, raw, at),
    }
}

fn push_strict_escape(out: &mut String, raw: &[u8], at: usize) -> Result<usize, Cause> {
    match raw.get(at + 1).copied().and_then(simple) {
        Some(c) => {
            out.push(c);
            Ok(at + 2)
        }
        None => push_unicode_run(out, raw, at).ok_or(Cause::BrokenEscape),
    }
}

impl<'a> Cursor<'a> {
    /// The text that `raw`, found at `start` between its quotes, stands for.
    pub(super) fn unescape(
        &mut self,
        raw: &'a str,
        start: usize,
        quote: Quote,
        using: Use,
    ) -> Step<Cow<'a, str>> {
        let bytes = raw.as_bytes();
        let control = scan::find(bytes, 0, scan::controls);
        if control < bytes.len() {
            if self.is_strict() {
                return self.fail(Cause::ControlCharacter, start + control);
            }
            self.repaired(RepairKind::ControlCharacter, start + control);
        }
        let next_backslash = |from| scan::find(bytes, from, |block| scan::equal(block, b'\\'));
        let mut at = next_backslash(0);
        if at == bytes.len() || (using == Use::Skipped && !self.is_strict()) {
            return Ok(Cow::Borrowed(raw));
        }
        let undoubled = has_unknown_escape(&bytes[at..]);
        if !self.is_strict() && starts_like_path(bytes) && !latex::is_command_in_text(&bytes[3..]) {
            return self.fail(Cause::UnclearBackslash, start + at);
        }
        let mut out = String::with_capacity(raw.len());
        let (mut from, mut noted, formulas) = (0, false, latex::formulas(bytes));
        let mut formulas = formulas.iter().peekable();
        while at < bytes.len() {
            out.push_str(&raw[from..at]);
            while formulas.next_if(|formula| formula.span.end <= at).is_some() {}
            let formula = formulas.peek().copied().filter(|formula| formula.span.contains(&at));
            let end = match self.is_strict() {
                true => push_strict_escape(&mut out, bytes, at),
                false => {
                    push_escape(&mut out, bytes, at, Context { quote, using, undoubled, formula })
                }
            };
            from = end.or_else(|cause| self.fail(cause, start + at))?;
            let is_json = from > at + 1 && !matches!(bytes[at + 1], b'x' | b'U');
            if !is_json && !std::mem::replace(&mut noted, true) {
                self.repaired(RepairKind::Escape, start + at);
            }
            at = next_backslash(from);
        }
        out.push_str(&raw[from..]);
        Ok(Cow::Owned(out))
    }
}

/// The content of a Python string, in which an unknown escape keeps its backslash.
#[cfg(any(feature = "notations", feature = "tools"))]
pub fn of_python(raw: &str) -> Result<String, Cause> {
    if starts_like_path(raw.as_bytes()) {
        return Err(Cause::UnclearBackslash);
    }
    let (mut out, mut rest) = (String::with_capacity(raw.len()), raw);
    while let Some((before, word)) = rest.split_once('\\') {
        out += before;
        let digits = |len: usize| {
            u32::from_str_radix(word.get(1..=len)?, 16).ok().map(|code| (code, len + 1))
        };
        let (code, len) = match word.bytes().next().unwrap_or(0) {
            _ if looks_unmeant(word.as_bytes()) => return Err(Cause::UnclearBackslash),
            b'\'' => (u32::from(b'\''), 1),
            b'0'..=b'7' => {
                let octal = word.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte));
                octal.fold((0, 0), |(code, len), digit| {
                    (code * 8 + u32::from(digit - b'0'), len + 1)
                })
            }
            b'x' => digits(2).ok_or(Cause::BrokenEscape)?,
            b'U' => digits(8).ok_or(Cause::BrokenEscape)?,
            // A model may write a surrogate pair, as JSON does.
            b'u' => match (digits(4).ok_or(Cause::BrokenEscape)?, code_unit(word.as_bytes(), 5)) {
                ((high @ 0xd800..0xdc00, _), Some(low @ 0xdc00..0xe000)) => {
                    (0x10000 + ((high - 0xd800) << 10) + low - 0xdc00, 11)
                }
                (unit, _) => unit,
            },
            letter => simple(letter)
                .filter(|_| letter != b'/')
                .map_or((u32::from(b'\\'), 0), |c| (u32::from(c), 1)),
        };
        out.push(char::from_u32(code).ok_or(Cause::BrokenEscape)?);
        rest = &word[len..];
    }
    Ok(out + rest)
}
