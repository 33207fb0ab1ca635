//! What backslashes mean.
//!
//! An escape that JSON lacks shows that the model is not doubling its backslashes. That changes
//! how the other escapes in the same string are read.

use std::borrow::Cow;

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

/// LaTeX commands that begin like one of JSON's escapes.
const LATEX: &str = "nabla ne nearrow neg neq newline newcommand nexists ngeq nleq nmid noindent \
    nolimits nonumber not notin nparallel nsubseteq rangle rbrace rceil rfloor rho right \
    rightarrow rightleftharpoons rm rvert tag tan tanh tau tbinom text textbf textcolor textit \
    textnormal textrm textsf textstyle texttt tfrac therefore theta tilde times to top triangle \
    triangleq underbrace underline underset uparrow upsilon usepackage";

/// LaTeX commands whose other letters no real tab, line feed or carriage return is followed by.
const SURELY_LATEX: &[&str] = &[
    "times",
    "theta",
    "text{",
    "textbf{",
    "textit{",
    "tfrac{",
    "triangle",
    "nabla",
    "rightarrow",
    "rangle",
    "rceil",
    "rfloor",
];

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
    #[cold]
    fn is_surely_latex(word: &[u8]) -> bool {
        SURELY_LATEX.iter().any(|command| {
            let after = word.strip_prefix(command.as_bytes());
            after.is_some_and(|after| {
                command.ends_with('{') || !after.first().is_some_and(u8::is_ascii_lowercase)
            })
        })
    }
    match word {
        [b'n', b'a', b'b', ..] | [b't' | b'r', b'a'..=b'z', ..] => is_surely_latex(word),
        [b'b' | b'f', b'a'..=b'z', ..] => true,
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

/// Decodes the escape at `at`, or the whole run if it is `\u`, unless it is in any doubt.
pub fn push_plain_escape(out: &mut String, bytes: &[u8], at: usize) -> Option<usize> {
    let Some(byte) = plain(&bytes[at + 1..]) else { return push_unicode_run(out, bytes, at) };
    out.push(char::from(byte));
    Some(at + 2)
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
    let json = serde_json::to_string(value).unwrap_or_default();
    let (bytes, mut out, mut copied, mut next) = (json.as_bytes(), String::new(), 0, 0);
    while let Some(found) = memchr::memchr(b'\\', &bytes[next..]) {
        let at = next + found;
        next = at + 2;
        let is_in_doubt =
            looks_unmeant(&bytes[at + 1..]) || starts_like_path(&bytes[at.saturating_sub(2)..]);
        if let Some(c) = simple(bytes[at + 1]).filter(|_| is_in_doubt) {
            out += &json[copied..at];
            out += &format!("\\u{:04x}", u32::from(c));
            copied = next;
        }
    }
    if copied == 0 { json } else { out + &json[copied..] }
}

fn is_latex(word: &[u8]) -> bool {
    let len = word.iter().take(24).take_while(|byte| byte.is_ascii_alphabetic()).count();
    // `\ne = 1` is a new line of code.
    LATEX.split(' ').any(|command| command.as_bytes() == &word[..len])
        && !(len <= 3 && word[len..].starts_with(b" ="))
}

/// `server\Share`.
fn starts_with_folder(text: &[u8]) -> bool {
    let len = text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    len > 0 && matches!(text[len..], [b'\\', b'A'..=b'Z', ..])
}

fn has_unknown_escape(raw: &[u8]) -> bool {
    let mut at = 0;
    while let Some(found) = raw.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found + 1;
        match raw.get(at).copied().unwrap_or(0) {
            b'u' if is_latex(&raw[at..]) => return true,
            b'u' | b'\'' | b'`' | b'_' => {}
            letter if simple(letter).is_none() => return true,
            _ => {}
        }
        at += 1;
    }
    false
}

/// Appends what the escape at `at` stands for, and gives its end.
fn push_escape(
    out: &mut String,
    raw: &[u8],
    at: usize,
    undoubled: bool,
    using: Use,
) -> Result<usize, Cause> {
    let word = &raw[at + 1..];
    let keeps_backslash = match word {
        [b'u', ..] if !is_latex(word) => {
            return push_unicode_run(out, raw, at).ok_or(Cause::BrokenEscape);
        }
        [b'_', ..] if using == Use::Text => return Err(Cause::UnclearBackslash),
        [b'\'' | b'`' | b'_', ..] => return Ok(at + 1),
        [b'\\', b' ', ..] if undoubled => {
            out.push_str("\\\\");
            return Ok(at + 2);
        }
        // A matrix's new row, or the start of a network path, or else one doubled backslash.
        [b'\\', b'0'..=b'9', ..] if undoubled => return Err(Cause::UnclearBackslash),
        [b'\\', host @ ..] if undoubled && at == 0 && starts_with_folder(host) => {
            return Err(Cause::UnclearBackslash);
        }
        [b'b' | b'f', ..] if undoubled => true,
        [b'n' | b'r' | b't', ..]
            if undoubled && raw.get(1..3) == Some(b":\\") && !is_latex(word) =>
        {
            return Err(Cause::UnclearBackslash);
        }
        [b'n' | b'r' | b't', b'a'..=b'z', ..] if undoubled => {
            is_latex(word).then_some(true).ok_or(Cause::UnclearBackslash)?
        }
        _ if looks_unmeant(word) => return Err(Cause::UnclearBackslash),
        _ => false,
    };
    match word.first().copied().and_then(simple).filter(|_| !keeps_backslash) {
        Some(c) => {
            out.push(c);
            Ok(at + 2)
        }
        None => {
            out.push('\\');
            Ok(at + 1)
        }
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
        if !self.is_strict() && starts_like_path(bytes) && !is_latex(&bytes[3..]) {
            return self.fail(Cause::UnclearBackslash, start + at);
        }
        let mut out = String::with_capacity(raw.len());
        let (mut from, mut noted) = (0, false);
        while at < bytes.len() {
            out.push_str(&raw[from..at]);
            let end = match self.is_strict() {
                true => push_strict_escape(&mut out, bytes, at),
                false => push_escape(&mut out, bytes, at, undoubled, using),
            };
            from = end.or_else(|cause| self.fail(cause, start + at))?;
            if from == at + 1 && !std::mem::replace(&mut noted, true) {
                self.repaired(RepairKind::Escape, start + at);
            }
            at = next_backslash(from);
        }
        out.push_str(&raw[from..]);
        Ok(Cow::Owned(out))
    }
}
