//! An object with declared fields.

use std::num::NonZero;

use super::Reader;
use super::shared_object::Claim;
use crate::report::{Cause, Issue, IssueCode, RepairKind};
use crate::shape::{
    Field, Kind, Match, Object, ScopedRules, Shape, Slot, Unknown, View, folds_equal,
};
use crate::syntax::{Frame, NoteKind, Step, Stop, Token, Within, lookahead};

/// Where the values of an object's fields, or a tuple's elements, are put.
pub(super) trait Sink {
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, index: usize, slot: &'a Slot) -> Step;

    /// Takes an undeclared member, and says whether its key is new.
    fn keep<'a>(&mut self, reader: &mut Reader<'a>, _key: &str, _slot: &'a Slot) -> Step<bool> {
        reader.skip_value().map(|()| true)
    }

    /// Gives `null` to a field whose value, at `at`, said so in other words.
    fn fill_null<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        index: usize,
        slot: &'a Slot,
        at: usize,
    ) -> Step {
        reader.read_part("null", at, |part| self.fill(part, index, slot))
    }

    /// Passes over an undeclared member.
    #[inline]
    fn skip(&mut self, reader: &mut Reader<'_>, _key: &str) -> Step {
        reader.skip_value()
    }

    /// Reads the object that is here, in place of what stood around it.
    #[inline(never)]
    fn unwrapped<'a>(&mut self, reader: &mut Reader<'a>, shape: &'a Shape) -> Step {
        reader.object(shape, self)
    }
}

/// How far the reading of one object has come.
pub(super) struct Progress<'a> {
    pub shape: &'a Shape,
    pub object: &'a Object,
    pub frame: Frame<'a>,
    pub status: Step,
    pub seen: Seen,
    /// One past the field of the member that was read last, or 0 if it was no new field.
    next: usize,
    /// An unknown key may be hiding an optional field.
    pub may_be_misnamed: bool,
    /// An unknown key may hold a tool call's arguments.
    pub may_be_call: bool,
    pub has_unknown: bool,
    /// Its only member has been read in its place.
    pub is_wrapper: bool,
    /// For each field, whether a key spells it exactly. Filled when a key only folds to one.
    pub is_spelt: Vec<bool>,
    /// Repeated keys have been compared up to here.
    pub compared_to: usize,
}

impl<'a> Progress<'a> {
    /// After the first `read` fields, but for those that are `absent`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        (shape, object): (&'a Shape, &'a Object),
        frame: Frame<'a>,
        read: usize,
        absent: u64,
    ) -> Self {
        let present = 1u64.checked_shl(read as u32).map_or(u64::MAX, |next| next - 1) & !absent;
        let count = read - if absent == 0 { 0 } else { absent.count_ones() as usize };
        let seen = Seen { count, prefix: read, first: [present, 0, 0, 0], rest: Vec::new() };
        Self {
            shape,
            object,
            frame,
            status: Ok(()),
            seen,
            next: read,
            may_be_misnamed: false,
            may_be_call: false,
            has_unknown: false,
            is_wrapper: false,
            is_spelt: Vec::new(),
            compared_to: 0,
        }
    }

    /// The field that `key` names. An exact key wins over one that only folds to it.
    pub fn field_of(&self, key: &str) -> Option<usize> {
        field_of(self.object, &self.is_spelt, key)
    }
}

pub(super) fn field_of(object: &Object, is_spelt: &[bool], key: &str) -> Option<usize> {
    match object.find(key)? {
        Match::Loose(index)
            if is_spelt.get(index) == Some(&true)
                && folds_equal(&object.fields[index].key, key) =>
        {
            None
        }
        found => Some(found.index()),
    }
}

/// The fields whose keys have been read.
pub(super) struct Seen {
    count: usize,
    /// All fields from the 64th to this one.
    prefix: usize,
    first: [u64; 4],
    rest: Vec<u64>,
}

impl Seen {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        let word = self.first.get(index / 64).or_else(|| self.rest.get(index / 64 - 4));
        (64..self.prefix).contains(&index) || word.is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    #[inline]
    fn has_required(&self, object: &Object) -> bool {
        self.count == object.fields.len()
            || object.fields.len() <= 64 && object.required & !self.first[0] == 0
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
            return self.coerce_to_object(shape, sink);
        };
        let mut frame = self.open_object(Some(object))?;
        if let Some(end) = self.leading_tag_end(frame.start) {
            (self.pos, frame.first) = (end, false);
        }
        let fields = &*object.fields;
        let mut absent = 0u64;
        let (passed, last) = 'in_order: {
            let mut key_at = self.next_key_at(&frame);
            for (index, field) in fields.iter().enumerate() {
                if !key_at.is_some_and(|at| self.passes_key(at, &field.literal, &field.key)) {
                    if index >= 64 || object.required >> index & 1 == 1 {
                        break 'in_order (index, None);
                    }
                    absent |= 1 << index;
                    continue;
                }
                frame.first = false;
                let len = self.notes.len();
                let step = self.field_value(index, field, sink);
                if step.is_err() || self.notes.len() != len {
                    break 'in_order (index + 1, Some((step, len)));
                }
                key_at = self.next_key_at(&frame);
            }
            if !frame.first && self.closes_object(&frame) {
                return if absent == 0 {
                    Ok(())
                } else {
                    self.refuse_fields_in_strings(object, frame.start)
                };
            }
            (fields.len(), None)
        };
        self.other_members(&mut Progress::new((shape, object), frame, passed, absent), last, sink)
    }

    #[inline(always)]
    pub(super) fn field_value<S: Sink + ?Sized>(
        &mut self,
        index: usize,
        field: &'a Field,
        sink: &mut S,
    ) -> Step {
        if self.at_sure_value(|| !field.is_required() || field.takes_null) {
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
        self.refuse_placeholder(field)?;
        if field.takes_null && self.rest().starts_with("null") || field.verbatim && self.exact {
            return sink.fill(self, index, &field.slot);
        }
        let (at, view) = (self.pos, View::of(&field.slot, self.defs));
        let marker =
            self.missing_marker(view, !field.is_required() || field.takes_null, Some(field))?;
        if field.verbatim && matches!(marker.as_ref().map(Token::text), Some("" | "null")) {
            self.coerces(at);
        }
        match marker {
            None => sink.fill(self, index, &field.slot),
            Some(_) if field.takes_null => sink.fill_null(self, index, &field.slot, at),
            Some(token) if field.is_required() => {
                self.refuse(at, &token, IssueCode::Missing, || view.expected())
            }
            Some(_) => Ok(()),
        }
    }

    /// Goes on from wherever the declared order broke off. `last` is the result of the field before,
    /// and the length of the notes before it, if it needs attention.
    #[inline(never)]
    fn other_members<S: Sink + ?Sized>(
        &mut self,
        progress: &mut Progress<'a>,
        last: Option<(Step, usize)>,
        sink: &mut S,
    ) -> Step {
        let (object, read) = (progress.object, progress.next);
        let notes_before = self.notes.len();
        let mut open = match last {
            Some((step, len)) => {
                self.note_under_field(&object.fields[read - 1], len);
                self.settle_member(progress, step, len)?
            }
            None => true,
        };
        let mut quotes_keys = true;
        while open {
            if quotes_keys && let Some((step, len)) = self.plain_members(progress, sink) {
                self.note_under_field(&object.fields[progress.next - 1], len);
                open = self.settle_member(progress, step, len)?;
                continue;
            }
            if !self.next_member(progress)? {
                break;
            }
            let len = self.notes.len();
            quotes_keys = self.peek() == b'"';
            let step = self.member(progress, sink);
            open = step.is_ok() || self.settle_member(progress, step, len)?;
        }
        let status = self.end_object(progress);
        if !object.has_flattened || progress.is_wrapper || status == Err(Stop::Fatal) {
            return status;
        }
        self.tally(&mut progress.status, status)?;
        self.flattened_fields(progress, sink)?;
        self.notes.drop_repeated_repairs(last.map_or(notes_before, |(_, len)| len));
        progress.status
    }

    /// Moves to the next key, or past the end of the object, which gives `false`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next_member(&mut self, progress: &mut Progress<'a>) -> Step<bool> {
        let (object, before) = (progress.object, self.pos);
        // A trial can't know that another variant has no more fields.
        // Nor can one know of an open object that no other key was to come.
        let is_open = object.invites_others
            || progress.has_unknown && matches!(object.unknown, Unknown::Keep(_));
        progress.frame.complete =
            progress.seen.count == object.fields.len() && !self.quiet && !is_open;
        if self.next_item_of(Within::Object, &mut progress.frame)? {
            return Ok(true);
        }
        let lacks_closer = !self.text[before..self.pos].ends_with(['}', '｝']);
        if lacks_closer
            && !self.salvages()
            && self.ends_with_own_field(progress.frame.start, object)
        {
            return self.fail(Cause::ExpectedComma, before);
        }
        Ok(false)
    }

    /// The verdict on an object whose members have all been read.
    #[inline]
    pub(super) fn end_object(&mut self, progress: &mut Progress<'a>) -> Step {
        let is_whole = progress.seen.count == progress.object.fields.len() && !progress.has_unknown;
        if !is_whole && !progress.is_wrapper {
            self.check_incomplete(progress)?;
        }
        progress.status
    }

    /// Reads fields in any order, for as long as their keys are written as declared. If one needs
    /// attention, gives its result and the length of the notes before it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_members<S: Sink + ?Sized>(
        &mut self,
        progress: &mut Progress<'a>,
        sink: &mut S,
    ) -> Option<(Step, usize)> {
        let len = self.notes.len();
        loop {
            let (index, field) = self.plain_member_key(progress)?;
            let step = self.field_value(index, field, sink);
            if step.is_err() || self.notes.len() != len {
                return Some((step, len));
            }
        }
    }

    /// Steps over the next key, if it is written as declared and is new.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_member_key(
        &mut self,
        progress: &mut Progress<'a>,
    ) -> Option<(usize, &'a Field)> {
        let object = progress.object;
        let at = self.next_key_at(&progress.frame).filter(|at| self.byte(*at) == b'"')?;
        let mut candidates =
            object.index.starting_with(self.byte(at + 1)) & !progress.seen.first[0] as u32;
        loop {
            let index = NonZero::new(candidates)?.trailing_zeros() as usize;
            let field = object.fields.get(index)?;
            if self.passes_key(at, &field.literal, &field.key) {
                progress.seen.add(index);
                (progress.frame.first, progress.next) = (false, index + 1);
                return Some((index, field));
            }
            candidates &= candidates - 1;
        }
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn member<S: Sink + ?Sized>(
        &mut self,
        progress: &mut Progress<'a>,
        sink: &mut S,
    ) -> Step {
        let (fields, at, len) = (&*progress.object.fields, self.pos, self.notes.len());
        progress.next = 0;
        let key = self.key()?;
        let index = match progress.object.find(&key) {
            Some(Match::Exact(index)) => index,
            Some(Match::Loose(index)) if !self.exact && self.may_fold(progress, &key) => {
                self.repaired(RepairKind::RenamedKey, at);
                index
            }
            _ => return self.unknown_member(progress, &key, (at, len), sink),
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

    /// Whether `key` names a field that no other key spells exactly.
    #[inline(never)]
    fn may_fold(&mut self, progress: &mut Progress<'a>, key: &str) -> bool {
        let (object, start) = (progress.object, progress.frame.start);
        if progress.is_spelt.is_empty() {
            progress.is_spelt.resize(object.fields.len(), false);
            _ = self.look_ahead(start, |ahead| {
                ahead.each_member(Some(object), |cursor, key, _| {
                    if let Some(Match::Exact(index)) = object.find(&key) {
                        progress.is_spelt[index] = true;
                    }
                    cursor.skip_value().map(|()| true)
                })
            });
        }
        progress.field_of(key).is_some()
    }

    /// Checks an object that lacks some fields, or has other keys.
    #[inline(never)]
    fn check_incomplete(&mut self, progress: &mut Progress<'a>) -> Step {
        let (object, start) = (progress.object, progress.frame.start);
        let is_answer = self.depth == 0 || self.is_lone_element(start);
        let is_row = self.depth == 1 && self.within() == Within::List;
        let has_no_key = progress.has_unknown && progress.seen.is_empty() && !self.is_shared(start);
        let has_required = progress.seen.has_required(object);
        if is_answer && has_no_key && has_required || (is_answer || is_row) && progress.may_be_call
        {
            self.refuse_other_object(start, object)?;
        }
        if !has_required {
            self.absent_fields(progress)?;
        }
        if progress.may_be_misnamed {
            self.misnamed_fields(progress)?;
        }
        if progress.status.is_ok() && progress.seen.count < object.fields.len() {
            self.refuse_fields_in_strings(object, start)?;
        }
        Ok(())
    }

    #[cold]
    fn note_under_field(&mut self, field: &Field, len: usize) {
        for note in self.notes.since(len) {
            if let NoteKind::Issue(issue) = &mut note.what {
                issue.nullable |= note.path.is_root() && (!field.is_required() || field.takes_null);
            }
        }
        self.notes.under_key(len, &field.key);
    }

    fn absent_fields(&mut self, progress: &mut Progress<'a>) -> Step {
        for (index, field) in progress.object.fields.iter().enumerate() {
            if (field.is_required() || field.needs_its_key())
                && !field.flattened
                && !progress.seen.has(index)
            {
                // An object with only other keys is another thing, and not this one left empty.
                let is_other = progress.has_unknown && progress.seen.is_empty();
                if field.needs_its_key() && !is_other && !self.exact {
                    let len = self.notes.len();
                    self.coerces(progress.frame.start);
                    self.notes.under_key(len, &field.key);
                    // The `null` takes memory, and the reply has no text for it.
                    self.spend(64)?;
                    continue;
                }
                let (view, len) = (View::of(&field.slot, self.defs), self.notes.len());
                if self.salvages() && self.rest().is_empty() && self.notes.has_cut_off() {
                    return self.cut_off();
                }
                let step = self.issue(progress.frame.start, || {
                    Issue::of(IssueCode::Missing, view.expected(), None)
                });
                self.note_under_field(field, len);
                self.tally(&mut progress.status, step)?;
            }
        }
        Ok(())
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
                && !self.gives_flattened(start, object, view)
            {
                continue;
            }
            let step = self
                .read_shared(Claim::Fields(object), |reader| sink.fill(reader, index, &field.slot));
            self.tally(&mut progress.status, step)?;
        }
        self.resume(&end);
        Ok(())
    }

    /// An object encoded as a string or alone in a list, or the list that is its only field.
    #[cold]
    #[inline(never)]
    pub(super) fn coerce_to_object<S: Sink + ?Sized>(
        &mut self,
        shape: &'a Shape,
        sink: &mut S,
    ) -> Step {
        let (view, start) = (self.view(shape, ScopedRules::NONE), self.checkpoint());
        if self.exact {
            return self.wrong_type(view);
        }
        if let Some(json) = self.encoded(Within::Object)? {
            return self.read_encoded(&json, &start, view, |part| sink.unwrapped(part, shape));
        }
        if let Some(field) = view.only_list_field().filter(|_| self.at_opener(Within::List)) {
            let first = lookahead::key(lookahead::inside(lookahead::inside(self.rest())));
            if !first.is_some_and(|(key, _)| view.declares(key)) {
                let len = self.notes.len();
                self.repaired(RepairKind::Coerced, start.pos);
                let step = sink.fill(self, 0, &field.slot);
                self.notes.under_key(len, &field.key);
                return step;
            }
        }
        if self.at_opener(Within::List) && self.within() != Within::List {
            let mut frame = self.open_list()?;
            if self.next_item(&mut frame)? && self.at_opener(Within::Object) {
                let step = sink.unwrapped(self, shape);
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
}
