//! Follows the text around values: prose, reasoning, and what is left of a broken value.

use serde_json::Value;

use super::{Context, Previewer, Progress, State};
use crate::locate::brackets::{self, Opens};
use crate::locate::lead::{self, Lead};
use crate::locate::pieces::Piece;
use crate::syntax::{Within, lookahead};

/// How much of what follows an opener may be needed to tell JSON from prose.
const LOOKAHEAD: usize = 200;

impl Previewer {
    pub(super) fn prose(&mut self, context: &Context<'_>) -> Progress {
        let (text, is_text) = (context.text, context.root.view().is_free_text());
        let was_in_reasoning = self.lexer.is_in_reasoning();
        if !was_in_reasoning {
            self.lexer.skip_to(self.pos);
        }
        let piece = self.lexer.next_so_far(text, &self.options);
        let (words_end, end) = piece
            .as_ref()
            .map_or((self.lexer.pos(), self.lexer.pos()), |(_, span)| (span.start, span.end));
        if is_text && !was_in_reasoning {
            self.show_prose(&text[self.pos..words_end]);
        }
        self.pos = words_end;
        match piece.map(|(piece, _)| piece) {
            None => return Progress::Waiting,
            Some(Piece::Reasoning) => {}
            Some(Piece::ReasoningEnd) => {
                self.shown.clear();
                (self.is_settled, self.needs_verdict) = (false, false);
            }
            Some(Piece::Tag(tag)) if tag.is_chat_token() => {}
            Some(_) if is_text => self.show_prose(&text[words_end..end]),
            Some(Piece::Opener(_)) => {
                match self.may_retry(context).then(|| opens_value(context, words_end)).flatten() {
                    Some(true) => return self.go(words_end, State::Value),
                    Some(false) => {}
                    None => return Progress::Waiting,
                }
            }
            // What follows an answer may take it back.
            Some(Piece::LineBreak | Piece::FullStop) => self.needs_verdict |= self.is_settled,
            Some(_) => {}
        }
        self.go(end, State::Prose)
    }

    /// A `String` at the root is the prose itself.
    fn show_prose(&mut self, prose: &str) {
        match &mut self.shown.value {
            Some(Value::String(shown)) => *shown += prose,
            unset => {
                *unset = Some(lookahead::skip_spaces(prose))
                    .filter(|start| !start.is_empty())
                    .map(Value::from)
            }
        }
    }

    pub(super) fn broken(
        &mut self,
        context: &Context<'_>,
        start: usize,
        fault_at: usize,
    ) -> Progress {
        match brackets::extent(context.text, start, fault_at, &self.options).end {
            end if end < context.text.len() => self.go(end, State::Prose),
            _ => Progress::Waiting,
        }
    }
}

/// Whether the bracket at `at` opens a value that is worth following. `None` if it is too early.
fn opens_value(context: &Context<'_>, at: usize) -> Option<bool> {
    let (text, rest) = (context.text, &context.text[at..]);
    let first = lookahead::inside(rest);
    let first = &first[..first.floor_char_boundary(LOOKAHEAD)];
    let is_object = lookahead::opener(rest) == Some(Within::Object);
    let is_told = first.contains([':', '：', '}'])
        || !is_object && first.contains(['"', '\'', ',', '、', ']']);
    (is_told || rest.len() > LOOKAHEAD).then_some(())?;
    let is_offered = || {
        context.root.view().takes(Within::List)
            && matches!(lead::of(text, at), Lead::Line | Lead::Colon | Lead::Copula)
    };
    let is_value = match brackets::opens(text, at, false) {
        _ if is_object => brackets::looks_like_object(rest),
        Opens::Json => true,
        Opens::Literals | Opens::Words => is_offered(),
        Opens::Prose | Opens::Citation => false,
    };
    Some(is_value && !lead::marks_example(lead::sentence(&text[..at])))
}
