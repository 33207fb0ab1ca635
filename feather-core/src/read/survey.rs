//! A look at an object's members, without reading their values.

use std::borrow::Cow;
use std::ops::Range;

use super::Reader;
use crate::report::{Cause, Segment};
use crate::shape::folds_equal;
use crate::syntax::{Cursor, Keys, Step, Stop, Within};

type Visit<'v, 'a> = dyn FnMut(&mut Cursor<'a>, Cow<'a, str>, usize) -> Step<bool> + 'v;

#[derive(Clone)]
pub struct Member<'a> {
    pub key: Cow<'a, str>,
    /// Where the key is.
    pub at: usize,
    pub value: Range<usize>,
}

pub struct Members<'a> {
    /// The last one may be broken.
    pub members: Vec<Member<'a>>,
    pub end: usize,
    pub fault: Option<(Cause, usize)>,
}

impl<'a> Cursor<'a> {
    /// Calls `visit` with each key and its position, from the start of its value. `visit` passes
    /// over the value and gives `true`, or gives `false` to stop there.
    pub(crate) fn each_member(
        &mut self,
        keys: Option<&'a dyn Keys>,
        mut visit: impl FnMut(&mut Self, Cow<'a, str>, usize) -> Step<bool>,
    ) -> Step {
        self.visit_members(keys, &mut visit)
    }

    #[inline(never)]
    fn visit_members(&mut self, keys: Option<&'a dyn Keys>, visit: &mut Visit<'_, 'a>) -> Step {
        let mut frame = self.open_object(keys)?;
        while self.next_item(&mut frame)? {
            let (at, len) = (self.pos, self.notes.len());
            let member =
                self.key().and_then(|key| self.seek_value().and_then(|()| visit(self, key, at)));
            match member {
                Ok(true) => {}
                Ok(false) => break,
                Err(Stop::Fatal) => return self.salvage_cut(frame, len),
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }

    /// Passes over the value that is here, and sets the place of each path in it. A path that
    /// leads nowhere gets the last place on its way.
    pub(super) fn find_places(&mut self, paths: &mut [(&[Segment], &mut usize)]) -> Step {
        paths.iter_mut().for_each(|(_, place)| **place = self.pos);
        let goes_deeper = paths.iter().any(|(path, _)| !path.is_empty());
        let mut follow = |cursor: &mut Self, is_next: &dyn Fn(&Segment) -> bool| {
            let inner = paths.iter_mut().filter(|(path, _)| path.first().is_some_and(is_next));
            cursor.find_places(
                &mut inner.map(|(path, place)| (&path[1..], &mut **place)).collect::<Vec<_>>(),
            )
        };
        if goes_deeper && self.at_opener(Within::Object) {
            self.each_member(None, |cursor, key, _| {
                follow(
                    cursor,
                    &|next| matches!(next, Segment::Key(name) if folds_equal(name, &key)),
                )
                .map(|()| true)
            })
        } else if goes_deeper && self.at_opener(Within::List) {
            let (mut frame, mut index) = (self.open_list()?, 0);
            while self.next_item(&mut frame)? {
                follow(self, &|next| *next == Segment::Index(index))?;
                index += 1;
            }
            Ok(())
        } else {
            self.skip_value()
        }
    }

    /// The members of the object that is here, if one is.
    pub(crate) fn members(&mut self, keys: Option<&'a dyn Keys>) -> Members<'a> {
        let mut members = Vec::new();
        if self.at_opener(Within::Object) {
            _ = self.each_member(keys, |cursor, key, at| {
                let (start, step) = (cursor.pos, cursor.skip_value());
                members.push(Member { key, at, value: start..cursor.pos });
                step.map(|()| true)
            });
        }
        Members { members, end: self.pos, fault: self.notes.fault() }
    }
}

impl<'a> Reader<'a> {
    /// Looks at the text from `at` on with a cursor of its own.
    pub(super) fn look_ahead<T>(
        &mut self,
        at: usize,
        look: impl FnOnce(&mut Reader<'a>) -> T,
    ) -> T {
        let mut ahead = Reader::at(self.text, at, self.options, self.defs);
        (ahead.exact, ahead.quiet, ahead.work) = (self.exact, true, self.work);
        (ahead.depth, ahead.keys) = (self.depth.saturating_sub(1), self.keys);
        let found = look(&mut ahead);
        // Text that needs repairs is much slower to pass over.
        self.work = ahead.work + ahead.pos.abs_diff(at) + 16 * ahead.notes.repair_count();
        found
    }

    #[inline(never)]
    pub(super) fn members_at(&mut self, at: usize, keys: Option<&'a dyn Keys>) -> Members<'a> {
        self.look_ahead(at, |ahead| ahead.members(keys))
    }

    /// Whether the object at `at` has a key that `wanted` picks.
    pub(crate) fn has_key(&mut self, at: usize, wanted: impl Fn(&str) -> bool) -> bool {
        let mut found = false;
        _ = self.look_ahead(at, |ahead| {
            ahead.each_member(None, |cursor, key, _| {
                found = wanted(&key);
                if found { Ok(false) } else { cursor.skip_value().map(|()| true) }
            })
        });
        found
    }
}
