//! Decides whether square brackets are an attempt.

use super::attempt::Attempt;
use super::candidate::{Examiner, Finding};
use super::context::{self, Lead};
use super::{brackets, extent};
use crate::read::survey::Member;
use crate::report::{Cause, ErrorKind};
use crate::shape::Kind;
use crate::syntax::{Stop, lookahead};

impl Examiner<'_, '_, '_> {
    /// Brackets where a list is wanted. `None` is prose, which may hold an attempt.
    pub fn wanted_list(&mut self, text: &str, start: usize) -> Option<Finding> {
        let (reading, rest) = (self.read_at(text, start), &text[start..]);
        let (lead, end) = (context::lead(text, start), reading.span.end);
        let fault = reading.notes.fault().map(|(cause, _)| cause);
        let is_unfinished = fault
            .is_some_and(|cause| matches!(cause.kind(), ErrorKind::Truncated | ErrorKind::Limit));
        let stands_apart = self.wrappers > 0 || matches!(lead, Lead::Line | Lead::Colon);
        let fits_as_is = reading.step.is_ok() && reading.notes.repair_count() == 0;
        let ends_line =
            self.wrappers > 0 || matches!(context::rest_of_line(text, end), "" | "." | "。");
        let (is_json, first) = (brackets::holds_json(rest), brackets::inside(rest));
        let is_citation = self.wrappers == 0 && brackets::starts_with_citation(rest);
        let counts = if is_json {
            stands_apart || fits_as_is || is_unfinished || lookahead::opener(first).is_some()
        } else if fault.is_some() {
            let is_prose = first.starts_with(char::is_alphabetic) && !brackets::holds_literal(rest);
            stands_apart && (is_unfinished || fault == Some(Cause::Omission) || !is_prose)
                || is_unfinished && !is_prose
        } else if is_citation {
            let is_offered =
                lead == Lead::Copula || lead == Lead::Colon && self.has_typed_elements();
            ends_line && (lead == Lead::Line || fits_as_is && is_offered)
        } else {
            fits_as_is || stands_apart && ends_line
        };
        if !counts {
            return (is_json || fault.is_none()).then_some(Finding::Noise(end, None));
        }
        let is_in_item = self.wrappers == 0
            && lookahead::opener(first).is_none()
            && context::is_in_bulleted_item(text, start, end);
        let mut finding = self.judge(text, reading);
        if let Finding::Attempt(attempt) = &mut finding {
            attempt.mentioned = is_in_item;
            attempt.weak |= is_in_item
                || is_citation
                || !is_json && attempt.step == Err(Stop::Invalid) && lead != Lead::Line;
        }
        Some(finding)
    }

    fn has_typed_elements(&self) -> bool {
        self.request
            .view
            .list_element()
            .is_some_and(|element| !matches!(element.bare().shape.kind, Kind::Any))
    }

    /// A list where none is wanted. It may wrap one attempt, or hold several.
    pub fn unwanted_list(&mut self, text: &str, start: usize) -> Option<Finding> {
        let (keyed, is_json) = (self.keyed(), brackets::holds_json(&text[start..]));
        if !is_json && !brackets::holds_literal(&text[start..]) {
            return None;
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
        let span = start..cursor.pos;
        self.work += span.len();
        Some(match count {
            // `[0, 1)` is prose.
            _ if step.is_err() && !is_json && !text[span.clone()].contains('{') => return None,
            _ if step.is_err() => self.broken(text, Attempt::new(span, step, cursor.notes)),
            1 if is_json => {
                self.open(text, &Member { key: "".into(), at: last.start, value: last }, span)
            }
            _ if keyed.takes_any_keys() && is_json
                || extent::mentions_declared_key(&text[span.clone()], keyed) =>
            {
                Finding::Attempt(Attempt::failed(Cause::SeveralAnswers, span))
            }
            _ => Finding::Noise(span.end, None),
        })
    }
}
