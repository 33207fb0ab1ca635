//! Where a damaged string ends.
//!
//! Each quote inside it either opens a pair, closes one, stands alone, or ends the string. What
//! stands before it, and what follows it, decide which.

use std::borrow::Cow;

use super::escapes::Use;
use super::lookahead::{self, Punct};
use super::{Cursor, Step, Within, scan};
use crate::report::{Cause, RepairKind};

pub const TRIPLE_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quote {
    Double,
    Single,
    Backtick,
    Curly,
    CurlySingle,
    Corner,
    FullWidth,
}

impl Quote {
    #[inline]
    pub fn opening(text: &str) -> Option<Self> {
        Some(match text.chars().next()? {
            '"' => Self::Double,
            '\'' => Self::Single,
            '`' => Self::Backtick,
            '“' | '”' | '„' => Self::Curly,
            '‘' | '’' => Self::CurlySingle,
            '「' | '『' => Self::Corner,
            '＂' => Self::FullWidth,
            _ => return None,
        })
    }

    #[inline]
    pub fn len(self) -> usize {
        if self.ascii().is_some() { 1 } else { 3 }
    }

    #[inline]
    fn ascii(self) -> Option<u8> {
        match self {
            Self::Double => Some(b'"'),
            Self::Single => Some(b'\''),
            Self::Backtick => Some(b'`'),
            _ => None,
        }
    }

    /// Whether `c` is a quote of this family. Models mix a family's members freely.
    #[inline]
    pub fn is_closer(self, c: char) -> bool {
        match self {
            Self::Curly => matches!(c, '“' | '”' | '"'),
            Self::CurlySingle => matches!(c, '‘' | '’' | '\''),
            Self::Corner => matches!(c, '「' | '」' | '『' | '』'),
            Self::FullWidth => matches!(c, '＂' | '"'),
            _ => self.ascii().is_some_and(|byte| c == char::from(byte)),
        }
    }

    /// The position of the next quote or backslash, or else the length.
    #[inline]
    pub fn next_or_backslash(self, text: &str, at: usize) -> usize {
        match self.ascii() {
            Some(quote) => scan::find(text.as_bytes(), at, |block| {
                scan::equal(block, quote) | scan::equal(block, b'\\')
            }),
            None => text[at..]
                .find(|c| c == '\\' || self.is_closer(c))
                .map_or(text.len(), |len| at + len),
        }
    }

    /// The position and length of the next quote that is neither escaped nor an apostrophe.
    pub fn next_in(self, text: &str, mut at: usize) -> Option<(usize, usize)> {
        loop {
            at = self.next_or_backslash(text, at);
            let mut chars = text[at..].chars();
            let (found, next) = (chars.next()?, chars.next());
            let is_apostrophe = || {
                matches!(self, Self::Single | Self::CurlySingle)
                    && next.is_some_and(char::is_alphabetic)
                    && text[..at].ends_with(char::is_alphanumeric)
            };
            if found != '\\' && !is_apostrophe() {
                return Some((at, found.len_utf8()));
            }
            at += found.len_utf8() + next?.len_utf8();
        }
    }
}

/// How strongly the text after a quote says that the string is over.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Follow {
    Text,
    /// A delimiter, as in valid JSON, but with nothing after it that fits.
    Delimiter,
    /// Another item.
    Item,
    /// The closer of the container, or the end of the text.
    Closer,
    DeclaredKey,
}

/// The quotes passed so far inside one string.
#[derive(Default)]
struct Inside {
    first: Option<usize>,
    open_pairs: usize,
    unpaired: usize,
    /// Brackets opened in the text and not closed, counted up to `counted_to`.
    brackets: isize,
    counted_to: usize,
}

impl<'a> Cursor<'a> {
    /// Reads a string that the fast paths would not.
    #[cold]
    #[inline(never)]
    pub(super) fn irregular_string(&mut self, quote: Quote, using: Use) -> Step<Cow<'a, str>> {
        let at = self.pos;
        if lookahead::starts_fence(self.rest()) {
            return self.fail(Cause::UnquotedText, at);
        }
        let triple = self.triple_quote();
        let start = at + triple.map_or(quote.len(), str::len);
        if triple.is_some() || quote != Quote::Double {
            self.repaired(RepairKind::Quotes, at);
        }
        let end = match triple {
            Some(triple) => self.end_of_triple(start, triple)?,
            None => self.end_of_string(start, quote)?,
        };
        let raw = &self.text[start..end];
        if triple.is_none() && quote != Quote::Backtick && self.swallows_unquoted_key(raw) {
            return self.fail(Cause::MissingQuote, at);
        }
        self.unescape(raw, start, quote, using)
    }

    fn triple_quote(&self) -> Option<&'static str> {
        TRIPLE_QUOTES
            .into_iter()
            .find(|triple| !self.is_strict() && self.rest().starts_with(triple))
    }

    fn end_of_triple(&mut self, start: usize, triple: &str) -> Step<usize> {
        let Some(found) = self.text[start..].find(triple) else { return self.cut_off() };
        // In `""""`, the first quote belongs to the text.
        let quotes =
            self.bytes()[start + found..].iter().take_while(|b| **b == triple.as_bytes()[0]);
        self.pos = start + found + quotes.count();
        Ok(self.pos - 3)
    }

    /// Finds the closing quote, and moves past it.
    fn end_of_string(&mut self, start: usize, quote: Quote) -> Step<usize> {
        let mut inside = Inside { counted_to: start, ..Inside::default() };
        self.pos = start;
        while let Some((at, len)) = quote.next_in(self.text, self.pos) {
            self.pos = at + len;
            if self.is_strict() || self.closes_string(start, at, &mut inside)? {
                if let Some(first) = inside.first {
                    self.repaired(RepairKind::InnerQuote, first);
                }
                return Ok(at);
            }
            inside.first.get_or_insert(at);
        }
        // If the answer's closer is there, it is the quotes that are wrong and not the length.
        let tail = &self.text[self.pos..];
        let closed = tail.lines().any(|line| line.trim_end().ends_with(['}', ']']));
        self.pos = self.text.len();
        match inside.first {
            Some(first) if closed => self.fail(Cause::UnpairedQuote, first),
            _ => self.cut_off(),
        }
    }

    /// Decides about the quote at `at`. The cursor is just past it.
    fn closes_string(&mut self, start: usize, at: usize, inside: &mut Inside) -> Step<bool> {
        let (before, after) = (&self.text[start..at], self.rest());
        let follow = self.follow(after);
        let after_space = before.ends_with(char::is_whitespace);
        if follow == Follow::Closer && lookahead::skip_spaces(after).is_empty() {
            // With nothing after it, this quote may as well have opened a quotation.
            let doubtful = inside.first.is_some() || may_lead_into_quotation(before);
            return if doubtful && self.within() != Within::Root {
                self.cut_off()
            } else {
                Ok(true)
            };
        }
        if inside.first.is_none() {
            if follow > Follow::Text && !(self.text[at..].starts_with(['「', '『'])) {
                return Ok(true);
            }
            if lookahead::skip_spaces(after).starts_with('+') {
                return self.fail(Cause::Expression, at);
            }
        }
        inside.count_brackets(self.text, at);
        if inside.open_pairs > 0 {
            let structural = follow == Follow::Closer && inside.brackets <= 0;
            if structural || follow == Follow::DeclaredKey {
                return self.fail(Cause::UnpairedQuote, inside.first.unwrap_or(at));
            }
        } else if follow >= Follow::Item {
            let mid_text = (inside.unpaired == 0 || !before.ends_with(['"', '\'']))
                && !self.may_start_in_previous_element(start);
            let clear = follow > Follow::Item
                || match self.within() {
                    // Where no key is declared, any key counts.
                    Within::Object => inside.unpaired == 0 || self.keys.is_none(),
                    _ => inside.unpaired == 0 && !after_space,
                };
            return if clear && mid_text { Ok(true) } else { self.fail(Cause::UnpairedQuote, at) };
        }
        if self.starts_swallowed_item(before, at, inside) {
            return self.fail(Cause::MissingQuote, start - 1);
        }
        inside.pass_quote(before.chars().next_back(), &self.text[at..]);
        Ok(false)
    }

    /// Whether the quote before `start` may as well belong to the list's previous element, as in
    /// `["5" "Big" end"]` or `["say "a",", "b"]`. Its inner quotes then pair up in two ways.
    fn may_start_in_previous_element(&self, start: usize) -> bool {
        let mut earlier = self.text[..start].chars().rev().skip(1);
        let has_no_comma = earlier.find(|c| *c != ' ').is_some_and(|c| c == '"' || c == '\'');
        self.within() == Within::List && (has_no_comma || self.text[start..].starts_with(','))
    }

    fn follow(&self, after: &str) -> Follow {
        let next = lookahead::skip_spaces(after);
        let spaced = next.len() < after.len();
        let on_new_line = after[..after.len() - next.len()].contains(['\n', '\r']);
        let commented = lookahead::starts_comment(next)
            && (spaced || next.starts_with("/*") || next[1..].starts_with("/ "));
        let next = if commented { lookahead::skip_gap(next) } else { next };
        if next.is_empty() || on_new_line && lookahead::closing_fence(next) {
            return Follow::Closer;
        }
        let (item, delimited) = match lookahead::punct(next) {
            Some((Punct::Close(_), _)) => return self.follow_closers(next),
            Some((Punct::Comma, len)) => {
                let item = lookahead::skip_gap(next[len..].trim_start_matches(','));
                if item.is_empty() || lookahead::closer(item).is_some() {
                    return self.follow_closers(item);
                }
                (item, len == 1 || self.within() == Within::List && starts_element(item))
            }
            _ => (next, on_new_line || commented),
        };
        let quoted = Quote::opening(item).is_some();
        let separated = delimited || item.len() < next.len();
        match (self.within(), lookahead::key(item)) {
            (Within::Object, Some((key, _)))
                if self.declares(key) && (separated || spaced || quoted) =>
            {
                Follow::DeclaredKey
            }
            (Within::Object, Some((key, _))) if quoted || separated && !key.contains(' ') => {
                Follow::Item
            }
            (Within::List, _)
                if (quoted || delimited && starts_element(item)) && (separated || spaced) =>
            {
                Follow::Item
            }
            _ if delimited || item.starts_with('<') && self.within() == Within::Root => {
                Follow::Delimiter
            }
            _ => Follow::Text,
        }
    }

    /// A closer is structure if more structure follows it, and text if the line just goes on.
    fn follow_closers(&self, closers: &str) -> Follow {
        let own = lookahead::closer(closers).is_none_or(|kind| kind == self.within());
        let after = closers.trim_start_matches(['}', ']', '｝', '］']);
        let closes_all = closers[..closers.len() - after.len()].chars().count() >= self.depth;
        let next = lookahead::skip_blanks(after);
        let goes_on_as_json = match lookahead::after(next, Punct::Comma).map(lookahead::skip_gap) {
            Some(item) => starts_element(item) || lookahead::key(item).is_some(),
            None => lookahead::at_line_end(next) || lookahead::closer(next).is_some(),
        };
        let goes_on_as_prose = closes_all && !next.starts_with(['"', '\'', ')']);
        if own && (goes_on_as_json || goes_on_as_prose) {
            Follow::Closer
        } else {
            Follow::Delimiter
        }
    }

    /// Whether the quote at `at` opens the next key or element, so that a closing one is missing.
    fn starts_swallowed_item(&self, before: &str, at: usize, inside: &Inside) -> bool {
        let after_comma = before.trim_end().ends_with(',');
        match lookahead::key(&self.text[at..]) {
            Some((key, _)) if self.keys.is_some() => self.declares(key),
            Some(_) => {
                inside.brackets <= 0 && (after_comma || lookahead::opens_line(self.text, at))
            }
            None => {
                self.within() == Within::List && after_comma && lookahead::opens_line(self.text, at)
            }
        }
    }

    /// Whether a line of the string is `key: …`, after a line that ends with a comma.
    fn swallows_unquoted_key(&self, raw: &str) -> bool {
        memchr::memchr_iter(b'\n', raw.as_bytes()).any(|at| {
            raw[..at].trim_end_matches([' ', '\r']).ends_with(',')
                && lookahead::key(lookahead::skip_blanks(&raw[at + 1..]))
                    .is_some_and(|(key, _)| self.declares(key))
        })
    }
}

pub(super) fn may_lead_into_quotation(text: &str) -> bool {
    text.ends_with(|c: char| c.is_whitespace() || "([=".contains(c))
}

fn starts_element(text: &str) -> bool {
    text.is_empty()
        || Quote::opening(text).is_some()
        || matches!(lookahead::punct(text), Some((Punct::Open(_) | Punct::Close(_), _)))
        || super::unquoted::literal_len(text).is_some()
}

impl Inside {
    fn count_brackets(&mut self, text: &str, to: usize) {
        for byte in &text.as_bytes()[self.counted_to..to] {
            match byte {
                b'{' | b'[' => self.brackets += 1,
                b'}' | b']' => self.brackets = (self.brackets - 1).max(0),
                _ => {}
            }
        }
        self.counted_to = to;
    }

    /// Counts the quote that `text` starts with as opening, closing or unpaired.
    fn pass_quote(&mut self, previous: Option<char>, text: &str) {
        let mut chars = text.chars();
        let (quote, next) = (chars.next(), chars.next().unwrap_or(' '));
        let after_opening =
            previous.is_none_or(|c| c.is_whitespace() || "([{=:,<`*_/+-".contains(c));
        let starts_word = next.is_alphanumeric();
        let opens = match quote {
            Some('「' | '『') => true,
            Some('」' | '』') => false,
            _ if self.open_pairs > 0 => previous.is_some_and(char::is_whitespace) && starts_word,
            // `27"` is inches.
            _ => after_opening || starts_word && !previous.is_some_and(|c| c.is_ascii_digit()),
        };
        if opens {
            self.open_pairs += 1;
        } else if self.open_pairs > 0 {
            self.open_pairs -= 1;
        } else {
            self.unpaired += 1;
        }
    }
}
