//! A list that is not written in square brackets.

use super::list::{Element, Progress};
use super::{Reader, coerce, wrapper};
use crate::report::{Cause, RepairKind};
use crate::shape::View;
use crate::syntax::escapes::{self, Use};
use crate::syntax::lists::{self, AfterRow};
use crate::syntax::{Step, Token, Within, lookahead, omission};
use crate::vocabulary::{NOT_GIVEN, NOTHING, NULL};

/// Whether the only element of a list says that there are none: "N/A", "No tags found".
pub fn says_nothing(text: &str) -> bool {
    let text = text.trim_matches(['(', ')', '.', '。', ' ']);
    NOTHING
        .strip_prefix(text)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '.', ',']))
        || NULL.has(text)
        || !text.is_ascii() && NOTHING.end(text)
        || text.contains(' ') && NOT_GIVEN.has(text)
}

impl<'a> Reader<'a> {
    /// A tuple, a list in a string or a wrapper, a run of objects, or one element alone.
    #[cold]
    #[inline(never)]
    pub(super) fn coerce_to_list(&mut self, view: View<'a>, element: &mut dyn Element) -> Step {
        let start = self.checkpoint();
        if let Some(json) = self.tuple_as_list()? {
            return self.read_part(&json, start.pos, |part| part.list_again(view, element));
        } else if self.at_list() {
            return self.fail(Cause::UnquotedText, start.pos);
        }
        // In a list of lists, `[1, 2]` could be one row or two.
        if self.exact || self.within() == Within::List {
            return self.wrong_type(view);
        }
        if let Some(json) = self.list_in_string(view)? {
            return self.read_encoded(&json, &start, view, |part| part.list_again(view, element));
        }
        if let Some(step) = self.list_in_wrapper(view, element) {
            return step;
        }
        if !view.item_count().admits(1) && self.within() != Within::Root
            || !self.may_stand_alone(view)?
        {
            return self.wrong_type(view);
        }
        self.bare_elements(view, element)
    }

    #[inline(never)]
    fn list_again(&mut self, view: View<'a>, element: &mut dyn Element) -> Step {
        self.list(view.shape, view.scoped, element)
    }

    /// Reads a string that holds a list, as JSON or with commas. Leaves anything else alone.
    fn list_in_string(&mut self, view: View<'a>) -> Step<Option<String>> {
        let start = self.checkpoint();
        if let json @ Some(_) = self.encoded(Within::List)? {
            return Ok(json);
        }
        let Some(element) = view.list_element().filter(|_| !self.at_container()) else {
            return Ok(None);
        };
        match coerce::elements(self.token(Use::Name)?.text(), element) {
            Some(items) if items.len() > 1 => Ok(Some(escapes::to_json(&items))),
            _ => self.rewind(&start).map(|()| None),
        }
    }

    /// At the root, locating opens wrappers.
    fn list_in_wrapper(&mut self, view: View<'a>, element: &mut dyn Element) -> Option<Step> {
        let start = self.pos;
        let of =
            view.list_element().filter(|_| self.depth > 0 && self.at_opener(Within::Object))?;
        let survey = self.members_at(start, None);
        let Some(content) = wrapper::list_content(self.text, &survey.members, of) else {
            // A map's only entry may be a wrapper around the row.
            let sole = wrapper::sole(&survey.members, &of).filter(|_| of.takes_any_keys())?;
            return lookahead::opener(&self.text[sole.value.clone()])
                .map(|_| self.wrong_type(view));
        };
        survey.fault.is_none().then(|| {
            self.repaired(RepairKind::Wrapper, start);
            let frame = self.enter(Within::Object)?;
            self.pos = content.value.start;
            let step = self.list_again(view, element);
            self.leave(&frame);
            self.pos = survey.end;
            step
        })
    }

    /// One element, or at the root a run of objects.
    fn bare_elements(&mut self, view: View<'a>, element: &mut dyn Element) -> Step {
        let start = self.pos;
        let is_run = self.within() == Within::Root && self.at_opener(Within::Object);
        self.repaired(if is_run { RepairKind::ObjectRun } else { RepairKind::Coerced }, start);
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
                element(reader, view.shape, view.scoped.for_elements(), progress.index)
            });
            if !self.settle_element(view.shape, frame, &mut progress, step, (at, len))? {
                break;
            }
            progress.index += 1;
            if !is_run || !self.next_in_run(start)? {
                break;
            }
        }
        self.leave(&frame);
        self.count_items(view.item_count(), progress.index - progress.dropped, start)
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

    /// Text with a separator in it may be several elements, and some values say that there are none.
    fn may_stand_alone(&mut self, view: View<'a>) -> Step<bool> {
        let (start, element) = (self.checkpoint(), view.list_element());
        if self.is_lone_element(start.pos) {
            return Ok(false);
        }
        if self.at_container() {
            let inside = lookahead::skip_spaces(self.rest().trim_start_matches(['{', '｛']));
            return Ok(lookahead::closer(inside).is_none()
                && element.is_some_and(|element| element.takes(Within::Object)));
        }
        let token = self.token(Use::Name)?;
        let text = token.text().trim();
        let is_spaced_number = text.contains(' ') && coerce::decimal(text).is_ok();
        let is_one = element.is_some_and(|element| element.has_choice(text) && token.is_text())
            || !(matches!(token, Token::Null(_) | Token::Bool(false, _))
                || text.is_empty()
                || text.contains([',', ';', '、', '，', '；', '\n'])
                || text.starts_with(['[', '('])
                || is_spaced_number
                || says_nothing(text));
        self.rewind(&start).map(|()| is_one)
    }

    /// Moves to the next object of the run that starts at `start`. Prose ends a run.
    fn next_in_run(&mut self, start: usize) -> Step<bool> {
        let AfterRow { next, is_row_due } = lists::after_row(self.text, start, self.pos);
        let gap = &self.rest()[..self.rest().len() - next.len()];
        let mut comments = gap
            .lines()
            .filter(|line| lookahead::starts_comment(line.trim_start_matches([',', ' '])));
        if comments.any(omission::is_in_comment)
            || omission::is_stand_in(lookahead::first_line(next))
        {
            return self.cursor.fail(Cause::Omission, self.cursor.pos);
        } else if lookahead::opener(next) == Some(Within::Object) {
            self.pos += gap.len();
            return Ok(true);
        } else if gap.lines().skip(1).any(|line| line.trim_start().starts_with('/')) {
            return self.cursor.fail(Cause::Omission, self.cursor.pos);
        } else if is_row_due && gap.contains('<') && !next.is_empty() {
            return self.cursor.fail(Cause::ExpectedValue, self.cursor.pos + gap.len());
        }
        // A run has no closer, so nothing else shows that it is whole.
        let may_go_on = is_row_due && next.is_empty() || self.options.hit_token_limit;
        if may_go_on && !self.salvages() {
            return self.cut_off();
        } else if may_go_on {
            self.cursor.repaired(RepairKind::CutOff, self.cursor.pos);
        }
        Ok(false)
    }
}
