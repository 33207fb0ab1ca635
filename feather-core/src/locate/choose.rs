//! Settles on one of a reply's attempts: they are equal, one gives way, or they are rivals.

use std::collections::HashSet;

use serde_json::Value;

use super::attempt::Attempt;
use super::attempts::Examiner;
use crate::notation::Rewritten;
use crate::report::{Cause, ErrorKind, RepairKind};
use crate::shape::sample;
use crate::syntax::{Within, escapes, lookahead};
use crate::vocabulary::CORRECTION;

#[derive(Default)]
pub struct Choice {
    best: Option<Candidate>,
    /// Where an attempt that differs from the best one starts.
    rival: Option<usize>,
    /// The value of the prompt's example, once it is needed.
    example: Option<Option<Value>>,
}

struct Candidate {
    attempt: Attempt,
    /// Where the last attempt that is equal to it ends.
    end: usize,
    /// Its value by shape, once that is needed.
    value: Option<Option<Value>>,
    /// In `Salvage`, the elements of a list in pieces, if it is one.
    elements: HashSet<Value>,
}

impl Candidate {
    fn value(&mut self, examiner: &mut Examiner<'_>) -> Option<&mut Value> {
        self.value.get_or_insert_with(|| examiner.value(&self.attempt)).as_mut()
    }

    /// Whether it is rows with no brackets around them.
    fn is_run(&self, examiner: &Examiner<'_>) -> bool {
        let request = examiner.request;
        request.view.list_element().is_some()
            && lookahead::opener(self.attempt.source(request.reply)) == Some(Within::Object)
    }
}

impl Choice {
    pub fn is_empty(&self) -> bool {
        self.best.is_none()
    }

    /// Weighs an attempt that ends at `end` against those before it.
    pub fn add(&mut self, attempt: Attempt, end: usize, examiner: &mut Examiner<'_>) {
        let mut new = Candidate { attempt, end, value: None, elements: HashSet::new() };
        let Some(mut old) = self.best.take() else { return self.best = Some(new) };
        let is_equal = self.are_equal(&mut old, &mut new, examiner);
        let is_limit = matches!(new.attempt.notes.fault(), Some((cause, _)) if cause.kind() == ErrorKind::Limit);
        let supersedes = (!is_equal || self.rival.is_some())
            && new.attempt.is_final
            && can_replace(&old, &new, examiner);
        self.best = Some(if supersedes {
            new.attempt.note(RepairKind::Superseded, old.attempt.span.start);
            self.rival = None;
            new
        } else if is_equal {
            old.attempt.objection = old.attempt.objection.and(new.attempt.objection);
            old.attempt.weak &= new.attempt.weak;
            Candidate { end, ..old }
        } else {
            match (self.gives_way(&mut old, examiner), self.gives_way(&mut new, examiner)) {
                (false, true) => old,
                (true, false) => new,
                _ if is_limit => new,
                _ if examiner.request.salvages() => salvage(old, new, examiner),
                _ => {
                    self.rival.get_or_insert(new.attempt.span.start);
                    old
                }
            }
        });
    }

    fn are_equal(
        &self,
        old: &mut Candidate,
        new: &mut Candidate,
        examiner: &mut Examiner<'_>,
    ) -> bool {
        let reply = examiner.request.reply;
        // One object given twice may be one row or two.
        if old.is_run(examiner)
            && new.is_run(examiner)
            && new.value(examiner).is_some_and(|rows| rows.get(1).is_none())
        {
            return false;
        }
        !old.attempt.span.is_empty()
            && reply[old.attempt.span.clone()] == reply[new.attempt.span.clone()]
            || self.rival.is_none()
                && old.value(examiner).is_some_and(|old| Some(old) == new.value(examiner))
    }

    /// A weak attempt, or an echo of the prompt's example.
    fn gives_way(&mut self, candidate: &mut Candidate, examiner: &mut Examiner<'_>) -> bool {
        let request = examiner.request;
        let example = || {
            let json =
                sample::of(request.view).filter(sample::Sample::is_recognisable)?.to_string();
            request.reader(&json, 0).value(request.view).ok()
        };
        candidate.attempt.weak
            || self.rival.is_none()
                && candidate.value(examiner).is_some_and(|value| {
                    Some(value) == self.example.get_or_insert_with(example).as_mut()
                })
    }

    /// The one attempt, and where its last repeat ends.
    pub fn conclude(self, examiner: &mut Examiner<'_>) -> Option<(Attempt, usize)> {
        let Candidate { attempt, end, value, elements } = self.best?;
        let attempt = match (self.rival, attempt.objection, value) {
            (Some(rival), ..) => Attempt::failed(Cause::SeveralAnswers, rival..rival),
            (_, Some(cause), _) if attempt.notes.fault().is_none() => {
                Attempt::failed(cause, attempt.span)
            }
            (_, _, Some(Some(joined))) if !elements.is_empty() => {
                let whole = examiner
                    .read_rewritten(Rewritten::whole(escapes::to_json(&joined), attempt.span));
                if whole.step.is_ok() { Attempt { notes: attempt.notes, ..whole } } else { whole }
            }
            _ => attempt,
        };
        Some((attempt, end))
    }
}

/// Whether `new` is a whole answer, and not only the row or the fields that were wrong in `old`.
fn can_replace(old: &Candidate, new: &Candidate, examiner: &mut Examiner<'_>) -> bool {
    let (before, after) = (examiner.keys(&old.attempt), examiner.keys(&new.attempt));
    let is_part = after.len() < before.len() && after.is_subset(&before);
    !(is_part && new.attempt.step.is_ok()
        || new.is_run(examiner)
        || new.attempt.weak
        || new.attempt.objection.is_some())
}

/// Joins two pieces of a list, or else keeps the later attempt.
fn salvage(mut old: Candidate, mut new: Candidate, examiner: &mut Examiner<'_>) -> Candidate {
    let (request, at, is_run) = (examiner.request, new.attempt.span.start, new.is_run(examiner));
    let between = request.reply.get(old.attempt.span.end..at).unwrap_or_default();
    if request.view.list_element().is_some()
        && !CORRECTION.occur_in(between)
        && old.value(examiner).is_some()
        && let (Some(Some(Value::Array(all))), Some(Value::Array(more))) =
            (&mut old.value, new.value(examiner))
    {
        if old.elements.is_empty() {
            old.elements.extend(all.iter().cloned());
        }
        if is_run || !more.iter().any(|item| old.elements.contains(item)) {
            old.elements.extend(more.iter().cloned());
            all.append(more);
            old.attempt.notes.absorb(new.attempt.notes, None);
            old.attempt.note(RepairKind::JoinedPieces, at);
            (old.attempt.span.end, old.end, old.attempt.objection) =
                (new.attempt.span.end, new.end, None);
            return old;
        }
    }
    new.attempt.note(RepairKind::DroppedAttempts, old.attempt.span.start);
    new
}
