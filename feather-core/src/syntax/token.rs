//! Any one scalar.

use std::borrow::Cow;

use super::escapes::Use;
use super::quotes::Quote;
use super::{Cursor, Step, Within};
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
        if matches!(self.peek(), b'"' | b'\\' | b't' | b'f' | b'n')
            && let Some(token) = self.misquoted_value(using)?
        {
            return Ok(token);
        }
        match Quote::opening(self.rest()) {
            Some(quote)
                if quote == Quote::Double || !self.is_strict() && !self.at_closing_fence() =>
            {
                self.irregular_string(quote, using).map(Token::Text)
            }
            _ => self.unquoted_value(using),
        }
    }
}
