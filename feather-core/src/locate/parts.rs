//! Refuses an attempt that the text around it shows to be only a part of the answer.

use super::attempt::Attempt;
use super::search::Search;
use super::{Request, closers, context};
use crate::report::{Cause, RepairKind, Segment};
use crate::shape::{Kind, View};
use crate::syntax::{Within, lookahead};

impl Search<'_, '_, '_> {
    /// `end` is the end of the attempt's surplus closers.
    pub fn refuse_if_part(&self, mut attempt: Attempt, end: usize) -> Attempt {
        let Request { reply, view, .. } = *self.examiner.request;
        let span = attempt.span.clone();
        let (has_surplus, at_fence) = (end > span.end, closers::ends_at_fence(reply, &attempt));
        let is_run = view.list_element().is_some()
            && lookahead::opener(&reply[span.start..]) == Some(Within::Object);
        let goes_on = at_fence && closers::goes_on_after_fence(&reply[span.end..]);
        // With a closer to spare, an unknown key may belong to an object that closed early.
        let closed_early = has_surplus && attempt.skipped_keys
            || goes_on && !self.salvages()
            || closers::disprove_a_mend(reply, &attempt, end)
            || context::has_leftovers(reply, span.start, end, self.examiner.keyed());
        let opened_late = context::is_member_of_lost_object(reply, span.start, view)
            || (has_surplus || is_run) && self.unclosed.follows_lost_row;
        let lacks_closer = self.unclosed.holds(reply, &span)
            || at_fence && attempt.skipped_keys && self.swallows_outer_field(&attempt);
        let failed = if lacks_closer {
            Attempt::failed(Cause::ExpectedComma, span)
        } else if closed_early {
            Attempt::failed(Cause::Leftover, end..end)
        } else if opened_late {
            Attempt::failed(Cause::Leftover, span)
        } else {
            if has_surplus {
                attempt.note(RepairKind::SurplusCloser, end - 1);
            } else if goes_on {
                attempt.note(RepairKind::CutOff, end);
            }
            return attempt;
        };
        Attempt { weak: attempt.weak, ..failed }
    }

    /// Whether an inner object skipped a key that an outer one declares, as it would if the
    /// missing closer were its own.
    fn swallows_outer_field(&self, attempt: &Attempt) -> bool {
        let request = Request { keep_repairs: true, ..*self.examiner.request };
        let text = attempt.text.as_deref().unwrap_or(request.reply);
        let mut reader = request.reader(text, attempt.start);
        drop(reader.value(request.view));
        reader.notes.unknown_keys().any(|path| is_declared_above(request.view, path.segments()))
    }
}

/// Whether an object on the way along `path` may declare its last key.
fn is_declared_above(view: View<'_>, path: &[Segment]) -> bool {
    let [step, rest @ .., Segment::Key(key)] = path else { return false };
    let inner = match (step, &view.bare().shape.kind) {
        (Segment::Index(_), _) => view.list_element(),
        (Segment::Key(_), Kind::Map { value, .. }) => Some(view.bare().element(value)),
        (Segment::Key(name), _) if !view.declares(key) => view.field(name),
        _ => None,
    };
    inner.is_none_or(|inner| !rest.is_empty() && is_declared_above(inner, &path[1..]))
}
