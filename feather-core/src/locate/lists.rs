//! Decides whether the square brackets at one place start an attempt or noise.

use super::attempt::Attempt;
use super::attempts::{Examiner, Finding, Noise};
use super::brackets::{self, Opens};
use super::lead::{self, Lead};
use crate::read::survey::Member;
use crate::report::{Cause, ErrorKind};
use crate::shape::Kind;
use crate::syntax::{Stop, Within, lookahead};

impl Examiner<'_> {
    pub fn takes_list(&self) -> bool {
        let view = self.request.view;
        view.takes(Within::List) || view.only_list_field().is_some()
    }

    pub fn list(&mut self, text: &str, start: usize) -> Finding {
        let (view, rest) = (self.request.view, &text[start..]);
        let opens = brackets::opens(text, start, self.wrappers > 0);
        let may_wrap = || {
            let first = lookahead::key(lookahead::inside(lookahead::inside(rest)));
            first.is_some_and(|(key, _)| view.declares(key))
        };
        if view.takes(Within::List) {
            return self.wanted_list(text, start, opens);
        } else if view.only_list_field().is_none() || may_wrap() {
            return self.unwanted_list(text, start);
        }
        // Beside the object itself, a list in a sentence is more likely its source.
        match self.wanted_list(text, start, opens) {
            Finding::Attempt(attempt) => {
                let is_sure = attempt.step.is_ok() && lead::of(text, start) == Lead::Line;
                Finding::Attempt(Attempt { weak: attempt.weak || !is_sure, ..attempt })
            }
            other => other,
        }
    }

    fn wanted_list(&mut self, text: &str, start: usize, opens: Opens) -> Finding {
        if opens == Opens::Prose {
            return Finding::Prose;
        }
        let (reading, first) = (self.read_at(text, start), lookahead::inside(&text[start..]));
        let (lead, end) = (lead::of(text, start), reading.span.end);
        let fault = reading.notes.fault().map(|(cause, _)| cause);
        let is_unfinished = fault
            .is_some_and(|cause| matches!(cause.kind(), ErrorKind::Truncated | ErrorKind::Limit));
        let stands_apart = self.wrappers > 0 || matches!(lead, Lead::Line | Lead::Colon);
        let fits_as_is = reading.step.is_ok() && reading.notes.repair_count() == 0;
        let ends_line =
            self.wrappers > 0 || matches!(lead::rest_of_line(text, end), "" | "." | "。");
        let counts = match (opens, fault) {
            (Opens::Json, _) => {
                stands_apart || fits_as_is || is_unfinished || lookahead::opener(first).is_some()
            }
            (Opens::Words, Some(cause)) => {
                stands_apart
                    && (is_unfinished || matches!(cause, Cause::Omission | Cause::UnclearComma))
            }
            (_, Some(_)) => stands_apart || is_unfinished,
            (Opens::Citation, None) => {
                let is_offered =
                    lead == Lead::Copula || lead == Lead::Colon && self.has_typed_elements();
                ends_line && (lead == Lead::Line || fits_as_is && is_offered)
            }
            (_, None) => fits_as_is || stands_apart && ends_line,
        };
        if !counts {
            return if fault.is_none() {
                Finding::Noise(end, Noise::Other)
            } else {
                Finding::Prose
            };
        }
        let is_in_item = self.wrappers == 0
            && lookahead::opener(first).is_none()
            && lead::is_in_bulleted_item(text, start, end);
        let mut finding = self.judge(text, reading);
        if let Finding::Attempt(attempt) = &mut finding {
            attempt.objection = is_in_item.then_some(Cause::OnlyMentioned);
            attempt.weak |= is_in_item
                || opens == Opens::Citation
                || opens != Opens::Json && attempt.step == Err(Stop::Invalid) && lead != Lead::Line;
        }
        finding
    }

    fn has_typed_elements(&self) -> bool {
        let element = self.request.view.list_element();
        element.is_some_and(|element| !matches!(element.bare().shape.kind, Kind::Any))
    }

    /// A list where none is wanted. It may wrap one attempt, or hold several.
    fn unwanted_list(&mut self, text: &str, start: usize) -> Finding {
        let (keyed, opens) = (self.keyed(), brackets::by_content(&text[start..]));
        if !matches!(opens, Opens::Json | Opens::Literals) {
            return Finding::Prose;
        }
        let mut cursor = self.request.reader(text, start).cursor;
        cursor.keys = Some(&keyed);
        let (mut count, mut last) = (0, start..start);
        let step = cursor.open_list().and_then(|mut frame| {
            while cursor.next_item(&mut frame)? {
                let at = cursor.pos;
                cursor.skip_value()?;
                (count, last) = (count + 1, at..cursor.pos);
            }
            Ok(())
        });
        let (span, is_json) = (start..cursor.pos, opens == Opens::Json);
        self.work += span.len() + cursor.work;
        match count {
            // `[0, 1)` is prose.
            _ if step.is_err() && !is_json && !text[span.clone()].contains('{') => Finding::Prose,
            _ if step.is_err() => self.broken(text, Attempt::new(span, step, cursor.notes)),
            1 if is_json => {
                self.open(text, &Member { key: "".into(), at: last.start, value: last }, span)
            }
            _ if keyed.takes_any_keys() && is_json
                || brackets::mentions_declared_key(&text[span.clone()], keyed) =>
            {
                Finding::Attempt(Attempt::failed(Cause::SeveralAnswers, span))
            }
            _ => Finding::Noise(span.end, Noise::Other),
        }
    }
}
