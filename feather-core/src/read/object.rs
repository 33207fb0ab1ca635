//! An object with declared fields.

use std::borrow::Cow;

use super::Reader;
use super::host::Claim;
use crate::report::{Issue, IssueCode, RepairKind};
use crate::shape::{self, Field, Kind, Match, Object, Ruled, Shape, Slot, View};
use crate::syntax::{Frame, Noted, Step, Stop, Token, Within};

/// Where the values of an object's fields, or a tuple's elements, are put.
pub(super) trait Sink {
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, index: usize, slot: &'a Slot) -> Step;

    /// Takes an undeclared member, and says whether its key is new.
    fn keep<'a>(&mut self, reader: &mut Reader<'a>, _key: &str, _slot: &'a Slot) -> Step<bool> {
        reader.skip_value().map(|()| true)
    }
}

/// How far the reading of one object has come.
pub(super) struct Progress<'a> {
    pub object: &'a Object,
    pub frame: Frame<'a>,
    pub status: Step,
    pub seen: Seen,
    /// The field that most likely comes next.
    next: usize,
    /// An unknown key may be hiding an optional field.
    pub may_be_misnamed: bool,
    /// Repeated keys have been compared up to here.
    pub compared_to: usize,
}

/// The fields whose keys have been read.
pub(super) struct Seen {
    count: usize,
    /// All fields before this one.
    prefix: usize,
    first: [u64; 4],
    rest: Vec<u64>,
}

impl Seen {
    #[inline]
    pub fn has(&self, index: usize) -> bool {
        let word = self.first.get(index / 64).or_else(|| self.rest.get(index / 64 - 4));
        index < self.prefix || word.is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    #[inline]
    fn add(&mut self, index: usize) {
        self.count += 1;
        let word = self.first.get_mut(index / 64).unwrap_or_else(|| {
            self.rest.resize(self.rest.len().max(index / 64 - 3), 0);
            &mut self.rest[index / 64 - 4]
        });
        *word |= 1 << (index % 64);
    }
}

impl<'a> Reader<'a> {
    /// Reads fields for as long as they come in their declared order, which is the usual case.
    #[inline(always)]
    pub(super) fn object<S: Sink + ?Sized>(&mut self, shape: &'a Shape, sink: &mut S) -> Step {
        let (Kind::Object(object), true) = (&shape.kind, self.at_opener(Within::Object)) else {
            return self.object_in_disguise(shape, sink);
        };
        let mut frame = self.open_object(Some(object))?;
        let fields = &*object.fields;
        for (index, field) in fields.iter().enumerate() {
            if !self.next_key_is(&mut frame, &field.literal, &field.key) {
                return self.other_members(object, frame, index, None, sink);
            }
            let len = self.notes.len();
            let step = self.field_value(index, field, sink);
            if step.is_err() || self.notes.len() != len {
                return self.other_members(object, frame, index + 1, Some((step, len)), sink);
            }
        }
        if self.closes_object(&frame) {
            Ok(())
        } else {
            self.other_members(object, frame, fields.len(), None, sink)
        }
    }

    #[inline(always)]
    pub(super) fn field_value<S: Sink + ?Sized>(
        &mut self,
        index: usize,
        field: &'a Field,
        sink: &mut S,
    ) -> Step {
        if self.at_sure_value(!field.is_required()) {
            sink.fill(self, index, &field.slot)
        } else if field.is_none_when_null() && self.literal(b"null") {
            Ok(())
        } else {
            self.doubtful_value(index, field, sink)
        }
    }

    /// A value that may be a way of saying that the field is missing.
    #[inline(never)]
    fn doubtful_value<S: Sink + ?Sized>(
        &mut self,
        index: usize,
        field: &'a Field,
        sink: &mut S,
    ) -> Step {
        self.seek_value()?;
        if field.takes_null && self.rest().starts_with("null") || field.verbatim && self.exact {
            return sink.fill(self, index, &field.slot);
        }
        let (at, view) = (self.pos, View::of(&field.slot, self.defs));
        let marker = self.missing_marker(view, !field.is_required() || field.takes_null, true)?;
        if field.verbatim && matches!(marker.as_ref().map(Token::text), Some("" | "null")) {
            self.coerces(at);
        }
        match marker {
            None => sink.fill(self, index, &field.slot),
            Some(_) if field.takes_null => {
                self.read_part("null", at, |part| sink.fill(part, index, &field.slot))
            }
            Some(token) if field.is_required() => {
                self.refuse(at, &token, IssueCode::Missing, || view.expected())
            }
            Some(_) => Ok(()),
        }
    }

    /// Goes on from wherever the declared order broke off, with `read` fields done. `last` is the
    /// result of the last of those, if it needs attention.
    #[inline(never)]
    fn other_members<S: Sink + ?Sized>(
        &mut self,
        object: &'a Object,
        frame: Frame<'a>,
        read: usize,
        last: Option<(Step, usize)>,
        sink: &mut S,
    ) -> Step {
        let seen = Seen { count: read, prefix: read, first: [0; 4], rest: Vec::new() };
        let mut progress = Progress {
            object,
            frame,
            status: Ok(()),
            seen,
            next: read,
            may_be_misnamed: false,
            compared_to: 0,
        };
        let notes_before = self.notes.len();
        let mut open = match last {
            Some((step, len)) => {
                self.note_under_field(&object.fields[read - 1], len);
                self.settle_member(&mut progress, step, len)?
            }
            None => true,
        };
        while open {
            // A trial can't know that another variant has no more fields.
            progress.frame.complete = progress.seen.count == object.fields.len() && !self.quiet;
            if !self.next_item(&mut progress.frame)? {
                break;
            }
            let len = self.notes.len();
            let step = self.member(&mut progress, sink);
            open = step.is_ok() || self.settle_member(&mut progress, step, len)?;
        }
        if progress.seen.count < object.fields.len() {
            self.absent_fields(&mut progress)?;
        }
        if object.has_flattened {
            self.flattened_fields(&mut progress, sink)?;
            self.notes.drop_repeated_repairs(last.map_or(notes_before, |(_, len)| len));
        }
        progress.status
    }

    /// Whether the object is still open after a member with this result.
    #[cold]
    fn settle_member(&mut self, progress: &mut Progress<'a>, step: Step, len: usize) -> Step<bool> {
        if step != Err(Stop::Fatal) {
            return self.tally(&mut progress.status, step).map(|()| true);
        }
        let was_cut_in_value =
            self.notes.since(len).last().is_some_and(|note| !note.path.is_root());
        let lost = progress.next.checked_sub(1).and_then(|index| progress.object.fields.get(index));
        if was_cut_in_value && lost.is_some_and(Field::is_required) {
            return Err(Stop::Fatal);
        }
        self.salvage_cut(progress.frame, len).map(|()| false)
    }

    #[inline(always)]
    fn member<S: Sink + ?Sized>(&mut self, progress: &mut Progress<'a>, sink: &mut S) -> Step {
        let (fields, at, len) = (&*progress.object.fields, self.pos, self.notes.len());
        let index = match self.declared_key(fields, progress.next) {
            Some(index) => index,
            None => match self.other_key(fields)? {
                Ok(index) => index,
                Err(key) => return self.unknown_member(progress, &key, (at, len), sink),
            },
        };
        let field = &fields[index];
        let step = if progress.seen.has(index) {
            self.repeated_field(progress, at)
        } else {
            progress.seen.add(index);
            progress.next = index + 1;
            self.field_value(index, field, sink)
        };
        if self.notes.len() != len {
            self.note_under_field(field, len);
        }
        step
    }

    /// Steps over a key that is written exactly as declared, trying the likeliest first.
    #[inline(always)]
    fn declared_key(&mut self, fields: &'a [Field], next: usize) -> Option<usize> {
        let (earlier, later) = fields.split_at(next.min(fields.len()));
        let mut find = |fields: &[Field]| {
            self.key_among(fields.iter().map(|field| (&field.literal, &field.key)))
        };
        find(later).map(|index| next + index).or_else(|| find(earlier))
    }

    /// The field that a key names in some other way, or else the key.
    fn other_key(&mut self, fields: &'a [Field]) -> Step<Result<usize, Cow<'a, str>>> {
        let at = self.pos;
        let key = self.key()?;
        Ok(match shape::find(fields, &key) {
            Some(Match::Exact(index)) => Ok(index),
            Some(Match::Loose(index)) if !self.exact => {
                self.repaired(RepairKind::RenamedKey, at);
                Ok(index)
            }
            _ => Err(key),
        })
    }

    #[cold]
    fn note_under_field(&mut self, field: &Field, len: usize) {
        for note in self.notes.since(len) {
            if let Noted::Issue(issue) = &mut note.what {
                issue.nullable |= note.path.is_root() && !field.is_required();
            }
        }
        self.notes.under_key(len, &field.key);
    }

    fn absent_fields(&mut self, progress: &mut Progress<'a>) -> Step {
        for (index, field) in progress.object.fields.iter().enumerate() {
            if field.is_required() && !field.flattened && !progress.seen.has(index) {
                let (view, len) = (View::of(&field.slot, self.defs), self.notes.len());
                if self.salvages() && self.rest().is_empty() && self.notes.has_cut_off() {
                    return self.cut_off();
                }
                let step = self.issue(progress.frame.start, || {
                    Issue::of(IssueCode::Missing, view.expected(), None)
                });
                self.notes.under_key(len, &field.key);
                self.tally(&mut progress.status, step)?;
            }
        }
        if progress.may_be_misnamed { self.misnamed_fields(progress) } else { Ok(()) }
    }

    /// Each flattened field reads the same object again, and takes its own keys from it.
    #[cold]
    fn flattened_fields<S: Sink + ?Sized>(
        &mut self,
        progress: &mut Progress<'a>,
        sink: &mut S,
    ) -> Step {
        let (object, start, end) = (progress.object, progress.frame.start, self.checkpoint());
        for (index, field) in object.fields.iter().enumerate().filter(|(_, field)| field.flattened)
        {
            let view = View::of(&field.slot, self.defs);
            self.pos = start;
            self.spend(end.pos - start)?;
            if !field.is_required()
                && !view.takes_any_keys()
                && !self.has_key(start, |key| view.declares(key))
            {
                continue;
            }
            let step = self
                .as_guest(Claim::Fields(object), |reader| sink.fill(reader, index, &field.slot));
            self.tally(&mut progress.status, step)?;
        }
        self.resume(&end);
        Ok(())
    }

    /// An object encoded as a string, or alone in a list.
    #[cold]
    #[inline(never)]
    fn object_in_disguise<S: Sink + ?Sized>(&mut self, shape: &'a Shape, sink: &mut S) -> Step {
        let (view, start) = (self.view(shape, Ruled::NONE), self.checkpoint());
        if self.exact {
            return self.wrong_type(view);
        }
        if let Some(json) = self.encoded(Within::Object)? {
            return self.read_encoded(&json, &start, view, |part| part.object_again(shape, sink));
        }
        if self.at_opener(Within::List) && self.within() == Within::Object {
            let mut frame = self.open_list()?;
            if self.next_item(&mut frame)? && self.at_opener(Within::Object) {
                let step = self.object_again(shape, sink);
                if step == Err(Stop::Fatal)
                    || step.is_err() && self.quiet
                    || !self.next_item(&mut frame)?
                {
                    return step.inspect(|()| self.repaired(RepairKind::Wrapper, start.pos));
                }
            }
            self.rewind(&start)?;
        }
        self.wrong_type(view)
    }

    #[inline(never)]
    fn object_again<S: Sink + ?Sized>(&mut self, shape: &'a Shape, sink: &mut S) -> Step {
        self.object(shape, sink)
    }
}
