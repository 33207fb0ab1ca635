//! Lists and tuples.

use super::object::Sink;
use super::{Reader, coerce};
use crate::report::{Cause, Issue, IssueCode, RepairKind, Segment};
use crate::shape::{Count, Kind, Ruled, Shape, Slot, View};
use crate::syntax::escapes::Use;
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::omission;
use crate::syntax::{Frame, Step, Stop, Token, Within};

/// Reads one element and keeps it. It is given the list's own shape, and the element's index.
pub(super) trait Element:
    for<'a> FnMut(&mut Reader<'a>, &'a Shape, Ruled<'a>, usize) -> Step
{
}

impl<F: for<'a> FnMut(&mut Reader<'a>, &'a Shape, Ruled<'a>, usize) -> Step> Element for F {}

/// How far the reading of one list has come.
struct Progress {
    index: usize,
    dropped: usize,
    status: Step,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        shape: &'a Shape,
        ruled: Ruled<'a>,
        mut element: impl Element,
    ) -> Step {
        if !self.at_opener(Within::List) {
            return self.list_in_disguise(self.view(shape, ruled), &mut element);
        }
        let mut frame = self.open_list()?;
        let mut progress = Progress { index: 0, dropped: 0, status: Ok(()) };
        while self.next_item(&mut frame)? {
            let (at, len) = (self.pos, self.notes.len());
            let step = element(self, shape, ruled.for_elements(), progress.index);
            if (step.is_err() || self.notes.len() != len)
                && !self.settle_element(shape, frame, &mut progress, step, (at, len))?
            {
                break;
            }
            progress.index += 1;
        }
        let wanted = self.view(shape, ruled).item_count();
        self.count_items(wanted, progress.index - progress.dropped, frame.start)
            .and(progress.status)
    }

    #[inline(always)]
    pub(super) fn count_items(&mut self, wanted: Count, count: usize, at: usize) -> Step {
        if wanted.admits(count) { Ok(()) } else { self.wrong_count(wanted, count, at) }
    }

    #[cold]
    fn wrong_count(&mut self, wanted: Count, count: usize, at: usize) -> Step {
        self.issue(at, || {
            Issue::of(IssueCode::ItemCount, wanted.of_items(), Some(count.to_string()))
        })
    }

    /// Whether the list is still open after the element at `at`, which left notes from `len` on.
    #[cold]
    fn settle_element(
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
            self.rare.iter_mut().for_each(|rare| _ = rare.dropped_elements.insert(at));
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
        self.list(shape, Ruled::NONE, |reader, shape, _, index| match slots(shape).get(index) {
            Some(slot) => sink.fill(reader, index, slot),
            None => reader.skip_value(),
        })
    }

    /// A list encoded as a string, a run of objects, or one element alone.
    #[cold]
    #[inline(never)]
    fn list_in_disguise(&mut self, view: View<'a>, element: &mut dyn Element) -> Step {
        let start = self.checkpoint();
        // In a list of lists, `[1, 2]` could be one row or two.
        if self.exact || self.within() == Within::List {
            return self.wrong_type(view);
        }
        if let Some(json) = self.encoded(Within::List)? {
            return self.read_encoded(&json, &start, view, |part| {
                part.list(view.shape, view.ruled, element)
            });
        }
        if !view.item_count().admits(1) && self.within() != Within::Root
            || !self.may_stand_alone(view)?
        {
            return self.wrong_type(view);
        }
        let is_run = self.within() == Within::Root && self.at_opener(Within::Object);
        self.repaired(if is_run { RepairKind::ObjectRun } else { RepairKind::Coerced }, start.pos);
        let frame = self.enter(Within::List)?;
        self.scope = self.scope.inside(if self.at_container() {
            Within::List
        } else {
            frame.outer_within()
        });
        let mut progress = Progress { index: 0, dropped: 0, status: Ok(()) };
        loop {
            let (at, len) = (self.pos, self.notes.len());
            let step = self.lone_element(|reader| {
                element(reader, view.shape, view.ruled.for_elements(), progress.index)
            });
            if !self.settle_element(view.shape, frame, &mut progress, step, (at, len))? {
                break;
            }
            progress.index += 1;
            if !is_run || !self.next_in_run()? {
                break;
            }
        }
        self.leave(&frame);
        self.count_items(view.item_count(), progress.index - progress.dropped, start.pos)
            .and(progress.status)
    }

    /// Reads an element that stands for its list, and which may not stand for another in turn.
    fn lone_element(&mut self, read: impl FnOnce(&mut Self) -> Step) -> Step {
        let outer = std::mem::replace(&mut self.lone_at, self.cursor.pos + 1);
        let step = read(self);
        self.lone_at = outer;
        step
    }

    #[inline]
    pub(super) fn is_lone_element(&self, at: usize) -> bool {
        self.lone_at == at + 1
    }

    /// Text with a separator in it may be several elements, and a word for null may be none.
    fn may_stand_alone(&mut self, view: View<'a>) -> Step<bool> {
        let start = self.checkpoint();
        if self.is_lone_element(start.pos) {
            return Ok(false);
        }
        if self.at_container() {
            let inside = lookahead::skip_spaces(self.rest().trim_start_matches(['{', '｛']));
            return Ok(lookahead::closer(inside).is_none()
                && view.list_element().is_some_and(|element| element.takes(Within::Object)));
        }
        let token = self.token(Use::Name)?;
        let text = token.text().trim();
        let is_one = !matches!(token, Token::Null(_))
            && !text.is_empty()
            && !text.contains([',', ';', '、', '，', '；', '\n'])
            && !text.starts_with(['[', '('])
            && !coerce::is_word_for_null(text);
        self.rewind(&start).map(|()| is_one)
    }

    /// Moves to the next object of a run. Prose ends a run.
    fn next_in_run(&mut self) -> Step<bool> {
        let next = lookahead::skip_gap(self.rest());
        let after_comma = lookahead::after(next, Punct::Comma).map(lookahead::skip_gap);
        if lookahead::opener(after_comma.unwrap_or(next)) == Some(Within::Object) {
            self.pos = self.text.len() - after_comma.unwrap_or(next).len();
            return Ok(true);
        }
        let after_gap = after_comma.unwrap_or(next);
        let gap = &self.rest()[..self.rest().len() - after_gap.len()];
        let ends_in_comment = gap.lines().skip(1).any(|line| line.trim_start().starts_with('/'));
        if omission::is_stand_in(lookahead::first_line(after_gap))
            || ends_in_comment
            || omission::is_admitted_in(gap)
        {
            return self.cursor.fail(Cause::Omission, self.cursor.pos);
        }
        // A run has no closer, so nothing else shows that it is whole.
        let may_go_on = after_comma == Some("") || self.options.hit_token_limit;
        if may_go_on && !self.salvages() {
            return self.cut_off();
        } else if may_go_on {
            self.cursor.repaired(RepairKind::CutOff, self.cursor.pos);
        }
        Ok(false)
    }
}
