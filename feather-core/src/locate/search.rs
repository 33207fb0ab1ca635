//! Goes through a whole reply, and settles on one attempt or none.

use std::collections::HashSet;

use serde_json::Value;

use super::attempt::{Attempt, Reading};
use super::candidate::{Examiner, Finding};
use super::reasoning::{self, Landmark};
use super::unclosed::Unclosed;
use super::{ReadTarget, Request, brackets, closers, context, plain, wrapper};
use crate::options::Mode;
use crate::report::{Cause, ErrorKind, RepairKind};
use crate::shape::sample;
use crate::syntax::{Cursor, Within, lookahead};

pub struct Search<'a, 'e, 'r> {
    pub examiner: Examiner<'a, 'e, 'r>,
    best: Option<Best>,
    /// Where an attempt that differs from the best one starts.
    rival: Option<usize>,
    /// What the noise so far says about why there is no answer.
    hint: Option<Cause>,
    /// The value of the prompt's example, once it is needed.
    example: Option<Option<Value>>,
    pub unclosed: Unclosed,
}

pub struct Best {
    pub attempt: Attempt,
    /// The examiner's count of readings when this one was made.
    reading: usize,
    /// Its value by shape, once that is needed.
    pub value: Option<Option<Value>>,
    /// In `Salvage`, the elements of a list in pieces, if it is one.
    pub pieces: HashSet<Value>,
}

impl Best {
    fn new(attempt: Attempt, reading: usize) -> Self {
        Self { attempt, reading, value: None, pieces: HashSet::new() }
    }
}

pub fn answer(request: &Request<'_>, read: &mut ReadTarget<'_>, first: Option<Reading>) -> Attempt {
    let mut examiner = Examiner::new(request, read, first);
    if let Some(attempt) = plain::lone_scalar(&mut examiner) {
        return attempt;
    }
    let unclosed = Unclosed::default();
    let mut search =
        Search { examiner, best: None, rival: None, hint: None, example: None, unclosed };
    match search.scan() {
        Ok(()) => search.conclude(),
        Err((cause, at)) => Attempt::failed(cause, at..at),
    }
}

impl Search<'_, '_, '_> {
    pub fn salvages(&self) -> bool {
        self.examiner.request.options.mode == Mode::Salvage
    }

    fn scan(&mut self) -> Result<(), (Cause, usize)> {
        let Request { reply, options, .. } = *self.examiner.request;
        let mut at = 0;
        while self.examiner.work <= Cursor::work_limit(reply) {
            at = match reasoning::next_landmark(reply, at, options) {
                Landmark::Opener(start) => {
                    self.unclosed.pass_prose(reply.get(at..start).unwrap_or_default());
                    self.consider(start).max(start + 1)
                }
                Landmark::ReasoningStarts(start, marks) => {
                    self.unclosed = Unclosed::default();
                    match reasoning::block_end(reply, start, marks) {
                        Some(end) => end,
                        None => return self.end_in_reasoning(start),
                    }
                }
                Landmark::LoneClose(end) => {
                    (self.best, self.rival, self.hint) = (None, None, None);
                    self.unclosed = Unclosed::default();
                    end
                }
                Landmark::End => return Ok(()),
            };
        }
        Err((Cause::TooTangled, at))
    }

    fn end_in_reasoning(&mut self, start: usize) -> Result<(), (Cause, usize)> {
        let salvages = self.salvages();
        let best =
            self.best.as_mut().filter(|_| salvages).ok_or((Cause::CutOffInReasoning, start))?;
        best.attempt.note(RepairKind::CutOff, start);
        Ok(())
    }

    /// Looks at the brackets at `start`, and says where to go on.
    fn consider(&mut self, start: usize) -> usize {
        let Request { reply, view, .. } = *self.examiner.request;
        let is_text = view.is_free_text();
        if is_text && !wrapper::is_providers(reply, start) || brackets::is_markup(reply, start) {
            return start;
        }
        let quoted = reply[..start].ends_with('"')
            && reply[start..].bytes().take(16).find(|byte| !b"{[ ".contains(byte)) == Some(b'\\');
        let encoded =
            (quoted && !view.takes_free_text()).then(|| self.examiner.encoded(reply, start - 1));
        let mut attempt =
            match encoded.flatten().unwrap_or_else(|| self.examiner.examine(reply, start)) {
                Finding::Attempt(attempt) => attempt,
                Finding::Noise(end, hint) => {
                    self.hint = hint.or(self.hint);
                    self.unclosed.count_brackets(&reply[start..end.max(start)]);
                    return end;
                }
            };
        let span = attempt.span.clone();
        let end = closers::surplus_end(reply, span.end);
        if attempt.notes.fault().is_none() {
            attempt = self.refuse_if_part(attempt, end);
        }
        self.unclosed.count_brackets(&reply[span.end..end]);
        attempt.mentioned |= context::is_mentioned(reply, span.start, span.end);
        self.weigh(attempt);
        end
    }

    fn weigh(&mut self, attempt: Attempt) {
        let mut new = Best::new(attempt, self.examiner.readings);
        let Some(mut old) = self.best.take() else { return self.best = Some(new) };
        let is_limit = matches!(new.attempt.notes.fault(), Some((cause, _)) if cause.kind() == ErrorKind::Limit);
        self.best = Some(if self.are_equal(&mut old, &mut new) {
            old.attempt.mentioned &= new.attempt.mentioned;
            old.attempt.weak &= new.attempt.weak;
            old
        } else {
            match (self.gives_way(&mut old), self.gives_way(&mut new)) {
                (false, true) => old,
                (true, false) => new,
                _ if is_limit => new,
                _ if self.salvages() => self.salvage(old, new),
                _ => {
                    self.rival.get_or_insert(new.attempt.span.start);
                    old
                }
            }
        });
    }

    fn are_equal(&mut self, old: &mut Best, new: &mut Best) -> bool {
        let Request { reply, view, .. } = *self.examiner.request;
        // One object given twice may be one row or two.
        let is_row = |best: &Best| {
            best.attempt.text.is_none()
                && lookahead::opener(&reply[best.attempt.start..]) == Some(Within::Object)
        };
        if view.list_element().is_some()
            && is_row(old)
            && is_row(new)
            && self.value(new).as_ref().is_some_and(|rows| rows.get(1).is_none())
        {
            return false;
        }
        !old.attempt.span.is_empty()
            && reply[old.attempt.span.clone()] == reply[new.attempt.span.clone()]
            || self.rival.is_none()
                && self.value(old).is_some()
                && self.value(new).is_some()
                && old.value == new.value
    }

    /// A weak attempt, or an echo of the prompt's example.
    fn gives_way(&mut self, best: &mut Best) -> bool {
        let request = self.examiner.request;
        best.attempt.weak
            || self.rival.is_none() && self.value(best).is_some() && {
                let example = self.example.get_or_insert_with(|| {
                    let json = sample::of(request.view)
                        .filter(sample::Sample::is_recognisable)?
                        .to_string();
                    request.reader(&json, 0).value(request.view).ok()
                });
                best.value.as_ref() == Some(example)
            }
    }

    /// The target's type may lack `PartialEq`, so attempts are compared by shape.
    pub fn value<'b>(&mut self, best: &'b mut Best) -> &'b mut Option<Value> {
        let (request, attempt) = (self.examiner.request, &best.attempt);
        best.value.get_or_insert_with(|| {
            attempt.step.ok()?;
            let mut reader =
                request.reader(attempt.text.as_deref().unwrap_or(request.reply), attempt.start);
            let value = reader.value(request.view).ok();
            self.examiner.work += reader.work;
            value
        })
    }

    fn conclude(mut self) -> Attempt {
        let Request { reply, view, .. } = *self.examiner.request;
        let Some(mut best) = self.best.take() else {
            return plain::answer(&mut self.examiner, self.hint);
        };
        // A scalar in a wrapper may be no more than the input to one that is stated in words.
        if !view.takes(Within::Object)
            && !view.takes(Within::List)
            && !view.takes_free_text()
            && !self.salvages()
        {
            let mut stated = Best::new(plain::answer(&mut self.examiner, None), 0);
            if stated.attempt.step.is_ok() && !self.are_equal(&mut best, &mut stated) {
                self.rival = Some(stated.attempt.span.start);
            }
        }
        let Best { attempt, reading, value, pieces } = best;
        if let Some(rival) = self.rival {
            return Attempt::failed(Cause::SeveralAnswers, rival..rival);
        } else if attempt.mentioned {
            return Attempt::failed(Cause::OnlyMentioned, attempt.span);
        }
        if let (Some(Some(joined)), false) = (value, pieces.is_empty()) {
            return self.read_joined(attempt, &joined);
        }
        if attempt.step.is_ok() && reading != self.examiner.readings {
            let again =
                self.examiner.read_at(attempt.text.as_deref().unwrap_or(reply), attempt.start);
            if again.step.is_err() {
                return again.into();
            }
        }
        attempt
    }
}
