//! Follows the text around values: prose, reasoning, and what is left of a broken value.

use serde_json::Value;

use super::{Context, Follower, Progress, State};
use crate::locate::context::{self, Lead};
use crate::locate::reasoning::{self, Block, Landmark};
use crate::locate::{brackets, extent};
use crate::report::quote;
use crate::syntax::{Within, lookahead};

/// How much of what follows an opener may be needed to tell JSON from prose.
const LOOKAHEAD: usize = 200;

impl Follower {
    pub(super) fn prose(&mut self, context: &Context<'_>) -> Progress {
        let (text, view) = (context.text, context.root.view());
        let is_text = view.is_free_text();
        let at = reasoning::next_stop(text, self.pos, &self.options);
        if is_text {
            self.show_prose(&text[self.pos..at]);
        }
        self.pos = at;
        let Some(first) = text[at..].chars().next().filter(|_| !self.may_become_mark(text, at))
        else {
            return Progress::Waiting;
        };
        match reasoning::landmark_at(text, at, &self.options) {
            Some(Landmark::ReasoningStarts(start, marks)) => {
                let index =
                    reasoning::all_marks(&self.options).position(|known| known.open == marks.open);
                let block = Block::new(start, marks);
                self.go(block.at, State::Reasoning(index.unwrap_or(0), block))
            }
            Some(Landmark::LoneClose(end)) => {
                self.shown.clear();
                (self.is_settled, self.needs_verdict) = (false, false);
                self.go(end, State::Prose)
            }
            Some(Landmark::Opener(_)) if !is_text => {
                match self.may_retry(context).then(|| opens_value(context, at)).flatten() {
                    Some(true) => self.go(at, State::Value),
                    Some(false) => self.go(at + first.len_utf8(), State::Prose),
                    None => Progress::Waiting,
                }
            }
            _ => {
                if is_text {
                    self.show_prose(&text[at..at + first.len_utf8()]);
                }
                self.go(at + first.len_utf8(), State::Prose)
            }
        }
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

    /// Whether more text could make a reasoning mark of what is at `at`, or a mere mention of one.
    fn may_become_mark(&self, text: &str, at: usize) -> bool {
        let rest = &text.as_bytes()[at..];
        let after = if text[..at].ends_with([' ', '`']) { 2 } else { 0 };
        reasoning::all_marks(&self.options)
            .flat_map(|marks| [(marks.open, 0), (marks.close, after)])
            .any(|(mark, after)| {
                let common = rest.len().min(mark.len());
                rest.len() < mark.len() + after
                    && rest[..common].eq_ignore_ascii_case(&mark.as_bytes()[..common])
            })
    }

    pub(super) fn reasoning(&mut self, context: &Context<'_>) -> Progress {
        let State::Reasoning(index, block) = &mut self.state else { return Progress::Waiting };
        let Some(marks) = reasoning::all_marks(&self.options).nth(*index) else {
            return Progress::Waiting;
        };
        // A mark that is still arriving is looked at again next time.
        let (text, longest) = (context.text, marks.open.len().max(marks.close.len()));
        let mut sure = *block;
        let end = sure.end(text, quote::boundary(text, text.len().saturating_sub(longest)), marks);
        let mut unsure = sure;
        match end.or_else(|| unsure.end(text, text.len(), marks).filter(|end| *end < text.len())) {
            Some(end) => self.go(end, State::Prose),
            None => {
                *block = sure;
                Progress::Waiting
            }
        }
    }

    pub(super) fn broken(
        &mut self,
        context: &Context<'_>,
        start: usize,
        fault_at: usize,
    ) -> Progress {
        match extent::broken_end(context.text, start, fault_at, &self.options) {
            end if end < context.text.len() => self.go(end, State::Prose),
            _ => Progress::Waiting,
        }
    }
}

/// Whether the bracket at `at` opens a value that is worth following. `None` if it is too early.
fn opens_value(context: &Context<'_>, at: usize) -> Option<bool> {
    let (text, rest) = (context.text, &context.text[at..]);
    let first = brackets::inside(rest);
    let first = &first[..quote::boundary(first, LOOKAHEAD)];
    let is_late = rest.len() > LOOKAHEAD;
    if lookahead::opener(rest) == Some(Within::Object) {
        return (is_late || first.contains([':', '：', '}']))
            .then(|| brackets::looks_like_object(rest));
    }
    if first.starts_with(['"', '\''])
        || first.starts_with(['{', '[']) && (is_late || first.contains([':', '"', ']', ',']))
    {
        return Some(
            brackets::holds_json(rest) && !brackets::is_list_noise(text, at)
                || first.starts_with('[')
                    && lookahead::opens_line(text, at)
                    && !first.starts_with("[ #"),
        );
    }
    let end = first.find([',', ']', '、']);
    let stands_apart = matches!(context::lead(text, at), Lead::Line | Lead::Colon | Lead::Copula);
    let is_list = end.is_some_and(|end| {
        !first[end..].starts_with(']')
            || end == 0
            || lookahead::opens_line(text, at)
                && first.starts_with(|c: char| c.is_ascii_digit())
                && end > 3
    });
    (is_late || end.is_some())
        .then_some(is_list && stands_apart && context.root.view().takes(Within::List))
}
