//! Any one scalar, and skipping any value.

use std::borrow::Cow;

use super::escapes::Use;
use super::quotes::Quote;
use super::{Cursor, Step, Stop, Within};
use crate::report::RepairKind;

/// A scalar, with the text that it was written as.
pub enum Token<'a> {
    Text(Cow<'a, str>),
    /// Text with no quotes.
    Word(&'a str),
    Number(&'a str),
    /// `+1`, `.5`, `5.` or `1_000`.
    LooseNumber(&'a str),
    Bool(bool, &'a str),
    Null(&'a str),
}

impl Token<'_> {
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Word(text)
            | Self::Number(text)
            | Self::LooseNumber(text)
            | Self::Bool(_, text)
            | Self::Null(text) => text,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Word(_))
    }
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn at_container(&self) -> bool {
        self.at_opener(Within::Object) || self.at_opener(Within::List)
    }

    /// Reads the scalar that is here.
    pub(crate) fn token(&mut self, using: Use) -> Step<Token<'a>> {
        if let Some(text) = self.plain_string() {
            return Ok(Token::Text(text.into()));
        }
        if using != Use::Skipped
            && let Some(text) = self.escaped_string()
        {
            return Ok(Token::Text(text.into()));
        }
        if let Some(number) = self.long_number() {
            self.pos += number.len();
            return Ok(Token::Number(number));
        }
        self.irregular_token(using)
    }

    /// Like `token`, for a caller that has tried the fast paths.
    pub(crate) fn irregular_token(&mut self, using: Use) -> Step<Token<'a>> {
        let at = self.pos;
        if let Some(text) = self.single_quoted_string() {
            self.repaired(RepairKind::Quotes, at);
            return Ok(Token::Text(text.into()));
        }
        match Quote::opening(self.rest()) {
            Some(quote)
                if quote == Quote::Double || !self.is_strict() && !self.at_closing_fence() =>
            {
                self.irregular_string(quote, using).map(Token::Text)
            }
            _ => self.unquoted_value(),
        }
    }

    /// Passes over one value of any kind.
    #[inline]
    pub(crate) fn skip_value(&mut self) -> Step {
        if self.plain_string().is_some() {
            return Ok(());
        }
        self.short_number()
            .map(|(_, end)| self.pos = end)
            .map_or_else(|| self.skip_other_value(), Ok)
    }

    #[inline(never)]
    fn skip_other_value(&mut self) -> Step {
        let mut frame = if self.at_opener(Within::Object) {
            self.open_object(self.keys)?
        } else if self.at_opener(Within::List) {
            self.open_list()?
        } else if self.literal(b"true") || self.literal(b"false") || self.literal(b"null") {
            return Ok(());
        } else {
            return self.token(Use::Skipped).map(drop);
        };
        while self.next_item(&mut frame)? {
            let len = self.notes.len();
            let mut item = || {
                if frame.kind == Within::Object {
                    self.key()?;
                    self.seek_value()?;
                }
                self.skip_value()
            };
            if item() == Err(Stop::Fatal) {
                return self.salvage_cut(frame, len);
            }
        }
        Ok(())
    }
}
