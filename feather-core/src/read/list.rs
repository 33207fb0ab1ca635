//! Lists and tuples.

use super::Reader;
use super::object::Sink;
use crate::report::{Issue, IssueCode, RepairKind, Segment};
use crate::shape::{Count, Kind, ScopedRules, Shape, Slot};
use crate::syntax::{Frame, Step, Stop, Within};

/// Reads one element and keeps it. It is given the list's own shape, and the element's index.
pub(super) trait Element:
    for<'a> FnMut(&mut Reader<'a>, &'a Shape, ScopedRules<'a>, usize) -> Step
{
}

impl<F: for<'a> FnMut(&mut Reader<'a>, &'a Shape, ScopedRules<'a>, usize) -> Step> Element for F {}

/// How far the reading of one list has come.
pub(super) struct Progress {
    pub index: usize,
    pub dropped: usize,
    pub status: Step,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        shape: &'a Shape,
        scoped: ScopedRules<'a>,
        mut element: impl Element,
    ) -> Step {
        if !self.at_opener(Within::List) {
            return self.coerce_to_list(self.view(shape, scoped), &mut element);
        }
        let mut frame = self.open_list()?;
        let mut progress = Progress { index: 0, dropped: 0, status: Ok(()) };
        while self.next_item_of(Within::List, &mut frame)? {
            let (at, len) = (self.pos, self.notes.len());
            let step = element(self, shape, scoped.for_elements(), progress.index);
            if (step.is_err() || self.notes.len() != len)
                && !self.settle_element(shape, frame, &mut progress, step, (at, len))?
            {
                break;
            }
            progress.index += 1;
        }
        if frame.has_uneven_commas() {
            self.refuse_unclear_commas(frame.start)?;
        }
        let wanted = self.view(shape, scoped).item_count();
        self.count_items(wanted, progress.index - progress.dropped, frame.start)
            .and(progress.status)
    }

    #[inline(always)]
    pub(super) fn count_items(&mut self, wanted: Count, count: usize, at: usize) -> Step {
        if wanted.admits(count) { Ok(()) } else { self.wrong_count(wanted, count, at) }
    }

    #[cold]
    fn wrong_count(&mut self, wanted: Count, count: usize, at: usize) -> Step {
        self.broke_rule = true;
        self.issue(at, || {
            Issue::of(IssueCode::ItemCount, wanted.of_items(), Some(count.to_string()))
        })
    }

    /// Whether the list is still open after the element at `at`, which left notes from `len` on.
    #[cold]
    pub(super) fn settle_element(
        &mut self,
        shape: &'a Shape,
        frame: Frame<'a>,
        progress: &mut Progress,
        step: Step,
        (at, len): (usize, usize),
    ) -> Step<bool> {
        let drops = step == Err(Stop::Invalid)
            && self.salvages()
            && !self.quiet
            && matches!(shape.kind, Kind::List(_));
        if drops {
            self.notes.forget_since(len);
            self.repaired(RepairKind::DroppedElement, at);
            self.cold.iter_mut().for_each(|cold| _ = cold.dropped_elements.insert(at));
            progress.dropped += 1;
        }
        self.notes.prefix(len, &Segment::Index(progress.index));
        match step {
            Err(Stop::Fatal) => self.salvage_cut(frame, len).map(|()| false),
            _ if drops => Ok(true),
            _ => self.tally(&mut progress.status, step).map(|()| true),
        }
    }

    pub(super) fn tuple<S: Sink + ?Sized>(&mut self, shape: &'a Shape, sink: &mut S) -> Step {
        fn slots(shape: &Shape) -> &[Slot] {
            if let Kind::Tuple(slots) = &shape.kind { slots } else { &[] }
        }
        self.list(shape, ScopedRules::NONE, |reader, shape, _, index| {
            match slots(shape).get(index) {
                Some(slot) => sink.fill(reader, index, slot),
                None => reader.skip_value(),
            }
        })
    }
}
