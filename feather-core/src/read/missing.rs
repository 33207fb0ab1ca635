//! The ways in which a reply says that it has no value.

use super::{Reader, coerce};
use crate::shape::View;
use crate::syntax::escapes::Use;
use crate::syntax::quotes::Quote;
use crate::syntax::scan::ByteSet;
use crate::syntax::{Step, Token};

impl<'a> Reader<'a> {
    /// Whether what is here is surely a value, and nothing that `missing_marker` would take.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at_sure_value(&self, optional: impl FnOnce() -> bool) -> bool {
        const SURE: ByteSet = ByteSet::of(b"0123456789-{[tf");
        const DOUBTFUL_TEXT: ByteSet = ByteSet::of(b"\"'nN");
        let byte = self.peek();
        SURE.has(byte)
            || (byte == b'"' || byte == b'\'') && {
                let first = self.byte(self.pos + 1);
                !DOUBTFUL_TEXT.has(first) || first.is_ascii_alphabetic() && !optional()
            }
    }

    /// Reads `null`, `""` or, for an optional value that is not text, a word such as `"n/a"`.
    /// Leaves anything else alone. Only in a field is `""` missing text.
    #[inline(never)]
    pub(super) fn missing_marker(
        &mut self,
        view: View<'a>,
        optional: bool,
        in_field: bool,
    ) -> Step<Option<Token<'a>>> {
        if !may_be_marker(self.rest()) {
            return Ok(None);
        }
        let start = self.checkpoint();
        let token = self.token(Use::Skipped)?;
        let is_marker = match &token {
            Token::Null("null") => !view.takes_null(),
            Token::Null(word) => !view.takes_null() && !view.has_choice(word),
            Token::Text(text) if text.is_empty() && in_field => !view.takes_empty(),
            _ => {
                (token.text().is_empty() || coerce::is_word_for_null(token.text()))
                    && optional
                    && !view.takes_free_text()
                    && !view.has_choice(token.text())
                    && self.coerces(start.pos)
            }
        };
        if is_marker { Ok(Some(token)) } else { self.rewind(&start).map(|()| None) }
    }

    /// Reads the `None` of an `Option`, if that is what is here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn none(&mut self, view: impl FnOnce(&Self) -> View<'a>) -> Step<bool> {
        if self.at_sure_value(|| true) {
            return Ok(false);
        }
        Ok(self.literal(b"null") || self.missing_marker(view(self), true, false)?.is_some())
    }
}

fn may_be_marker(text: &str) -> bool {
    let quote = Quote::opening(text);
    let inside = &text[quote.map_or(0, Quote::len)..];
    let starts_with =
        |word: &str| inside.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    quote.is_some_and(|quote| inside.starts_with(|c| quote.is_closer(c)))
        || coerce::WORDS_FOR_NULL.into_iter().chain(["undefined"]).any(starts_with)
}
