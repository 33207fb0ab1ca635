//! What `Salvage` does with several attempts.

use serde_json::Value;

use super::Request;
use super::attempt::Attempt;
use super::search::{Best, Search};
use crate::report::RepairKind;
use crate::syntax::{Within, escapes, lookahead};

impl Search<'_, '_, '_> {
    /// Joins two pieces of a list, or else keeps the later attempt.
    pub fn salvage(&mut self, mut old: Best, mut new: Best) -> Best {
        const CORRECTIONS: [&str; 10] = [
            "correct", "wait", "sorry", "actually", "instead", "revis", "wrong", "mistake", "訂正",
            "修正",
        ];
        let Request { reply, view, .. } = *self.examiner.request;
        let between = reply
            .get(old.attempt.span.end..new.attempt.span.start)
            .unwrap_or_default()
            .to_lowercase();
        let may_join =
            view.list_element().is_some() && !CORRECTIONS.iter().any(|word| between.contains(word));
        let (at, is_run) = (
            new.attempt.span.start,
            lookahead::opener(&reply[new.attempt.span.clone()]) == Some(Within::Object),
        );
        if may_join
            && self.value(&mut old).is_some()
            && self.value(&mut new).is_some()
            && let (Some(Some(Value::Array(all))), Some(Some(Value::Array(more)))) =
                (&mut old.value, &mut new.value)
        {
            if old.pieces.is_empty() {
                old.pieces.extend(all.iter().cloned());
            }
            if is_run || !more.iter().any(|item| old.pieces.contains(item)) {
                old.pieces.extend(more.iter().cloned());
                all.append(more);
                old.attempt.notes.absorb(new.attempt.notes, None);
                old.attempt.note(RepairKind::JoinedPieces, at);
                (old.attempt.span.end, old.attempt.mentioned) = (new.attempt.span.end, false);
                return old;
            }
        }
        new.attempt.note(RepairKind::DroppedAttempts, old.attempt.span.start);
        new
    }

    /// Reads the target from the pieces of `attempt`, as one list.
    pub fn read_joined(&mut self, attempt: Attempt, joined: &Value) -> Attempt {
        let json = escapes::to_json(joined);
        let whole =
            Attempt::from(self.examiner.read_at(&json, 0)).standing_for(attempt.span.clone(), json);
        if whole.step.is_ok() { attempt } else { whole }
    }
}
