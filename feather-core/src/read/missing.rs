//! The ways in which a reply says that it has no value.

use super::Reader;
use crate::report::IssueCode;
use crate::shape::{Field, View};
use crate::syntax::escapes::Use;
use crate::syntax::quotes::Quote;
use crate::syntax::scan::ByteSet;
use crate::syntax::unquoted::keyword;
use crate::syntax::{Step, Token, Within};
use crate::vocabulary::NULL;

impl<'a> Reader<'a> {
    /// Whether what is here is surely a value, and nothing that `missing_marker` would take.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at_sure_value(&self, optional: impl FnOnce() -> bool) -> bool {
        const SURE: ByteSet = ByteSet::of(b"0123456789-{[tf");
        const DOUBTFUL_TEXT: ByteSet = ByteSet::of(b"\"'nN_<[{");
        let byte = self.peek();
        SURE.has(byte)
            || (byte == b'"' || byte == b'\'') && {
                let first = self.byte(self.pos + 1);
                !DOUBTFUL_TEXT.has(first) || first.is_ascii_alphabetic() && !optional()
            }
    }

    /// Reads `null`, `""` or, for an optional value that is not text, a word such as `"n/a"`.
    /// Leaves anything else alone. Only in a field are `""` and `"null"` missing text.
    #[inline(never)]
    pub(super) fn missing_marker(
        &mut self,
        view: View<'a>,
        optional: bool,
        field: Option<&Field>,
    ) -> Step<Option<Token<'a>>> {
        if !may_be_marker(self.rest()) {
            return Ok(None);
        }
        let start = self.checkpoint();
        let token = self.token(Use::Skipped)?;
        let is_marker = match &token {
            Token::Null("null") => !view.takes_null(),
            // Python's `None`, beside a choice of that name.
            Token::Null(word) if optional && keyword(word).is_some() && view.has_choice(word) => {
                return self.refuse(start.pos, &token, IssueCode::TwoReadings, || view.expected());
            }
            Token::Null(word) => !view.takes_null() && !view.has_choice(word),
            Token::Text(text) if text.is_empty() && field.is_some() => !view.takes_empty(),
            Token::Text(text) if text == "null" && view.is_free_text() => {
                !self.keeps_quoted_null
                    && field
                        .is_some_and(|field| optional && (field.verbatim || !view.takes_empty()))
                    && self.coerces(start.pos)
            }
            _ => {
                (token.text().is_empty() || NULL.has(token.text().trim()))
                    && optional
                    && !view.takes_word(token.text())
                    && self.coerces(start.pos)
            }
        };
        if is_marker { Ok(Some(token)) } else { self.rewind(&start).map(|()| None) }
    }

    /// Refuses a string that is only a blank for `field` to be filled into.
    pub(super) fn refuse_placeholder(&mut self, field: &'a Field) -> Step {
        if !matches!(self.byte(self.pos + 1), b'_' | b'<' | b'[' | b'{') || self.is_strict() {
            return Ok(());
        }
        let (at, view) = (self.pos, View::of(&field.slot, self.defs));
        match self.plain_string().or_else(|| self.single_quoted_string()) {
            Some(text)
                if field.is_placeholder(text)
                    && view.takes(Within::Root)
                    && !view.has_choice(text) =>
            {
                self.refuse(at, &Token::Word(text), IssueCode::Missing, || view.expected())
            }
            _ => {
                self.pos = at;
                Ok(())
            }
        }
    }

    /// Reads the `None` of an `Option`, if that is what is here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn none(&mut self, view: impl FnOnce(&Self) -> View<'a>) -> Step<bool> {
        if self.at_sure_value(|| true) {
            return Ok(false);
        }
        Ok(self.literal(b"null") || self.missing_marker(view(self), true, None)?.is_some())
    }
}

fn may_be_marker(text: &str) -> bool {
    let quote = Quote::opening(text);
    let inside = &text[quote.map_or(0, Quote::len)..];
    quote.is_some_and(|quote| inside.starts_with(|c| quote.is_closer(c)))
        || NULL.strip_prefix(inside).is_some()
        || ["undefined", "nil", "Nil", "~"].iter().any(|word| text.starts_with(word))
}
