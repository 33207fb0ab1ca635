//! An object whose members the caller pulls one at a time. Keys are matched, and all that is not a
//! field's value is dealt with, by the same steps as in `object.rs`.

use std::borrow::Cow;
use std::ops::Range;

use super::Reader;
use super::object::{Progress, Sink};
use crate::shape::{Field, Object, Shape, Slot};
use crate::syntax::{Frame, Step, Stop};

/// What stands at the cursor.
#[derive(Clone, Copy)]
pub(super) enum Next<'a> {
    /// The next key, or the closer.
    Key,
    Value(&'a Field),
    /// Nothing, since the field's value was a way of saying `null`.
    Null(&'a Field),
    /// The value under a key that is not declared.
    Unknown,
    /// Whatever follows the object.
    End,
}

pub(super) struct OpenObject<'a> {
    shape: &'a Shape,
    object: &'a Object,
    frame: Frame<'a>,
    /// How many fields have been passed in their declared order, and which of them were absent.
    passed: usize,
    absent: u64,
    /// The rest of the state, once that order has broken off.
    progress: Option<Progress<'a>>,
    /// The wrapper around the object, to go on with once that has closed.
    wrapper: Option<Box<Self>>,
    /// The last key that was not declared.
    pub unknown_key: Cow<'a, str>,
}

/// Stops at a value, and leaves it to the caller.
enum Pause {
    None,
    Value(usize),
    Null(usize),
    /// With the key, or where it stands if it is written as it reads.
    Unknown(Result<Range<usize>, String>),
    Wrapped,
}

impl Sink for Pause {
    fn fill<'a>(&mut self, _: &mut Reader<'a>, index: usize, _: &'a Slot) -> Step {
        *self = Self::Value(index);
        Ok(())
    }

    fn fill_null<'a>(&mut self, _: &mut Reader<'a>, index: usize, _: &'a Slot, _: usize) -> Step {
        *self = Self::Null(index);
        Ok(())
    }

    fn skip(&mut self, reader: &mut Reader<'_>, key: &str) -> Step {
        *self = Self::Unknown(
            reader.text.substr_range(key).map(Into::into).ok_or_else(|| key.to_owned()),
        );
        Ok(())
    }

    fn unwrapped<'a>(&mut self, _: &mut Reader<'a>, _: &'a Shape) -> Step {
        *self = Self::Wrapped;
        Ok(())
    }
}

impl<'a> OpenObject<'a> {
    #[inline(always)]
    pub fn new(reader: &mut Reader<'a>, shape: &'a Shape, object: &'a Object) -> Step<Self> {
        let frame = reader.open_object(Some(object))?;
        Ok(Self {
            shape,
            object,
            frame,
            passed: 0,
            absent: 0,
            progress: None,
            wrapper: None,
            unknown_key: Cow::Borrowed(""),
        })
    }

    /// Moves to the next value, or past the closer. An issue is an error only there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, reader: &mut Reader<'a>, next: &mut Next<'a>) -> Step {
        if self.progress.is_some() {
            return self.next_out_of_order(reader, next, None);
        }
        if let Some(at) = reader.next_key_at(&self.frame) {
            while let Some(field) = self.object.fields.get(self.passed).filter(|_| self.passed < 64)
            {
                self.passed += 1;
                if reader.passes_key(at, &field.literal, &field.key) {
                    self.frame.first = false;
                    if !reader.at_sure_value(|| true) {
                        return self.next_in_doubt(reader, next, field);
                    }
                    *next = Next::Value(field);
                    return Ok(());
                }
                self.absent |= 1 << (self.passed - 1);
            }
        }
        if self.frame.first || self.wrapper.is_some() || !reader.closes_object(&self.frame) {
            return self.next_out_of_order(reader, next, None);
        }
        *next = Next::End;
        if self.absent == 0 && self.passed == self.object.fields.len() {
            return Ok(());
        }
        reader.refuse_fields_in_strings(self.object, self.frame.start)
    }

    #[inline(never)]
    fn next_in_doubt(
        &mut self,
        reader: &mut Reader<'a>,
        next: &mut Next<'a>,
        field: &'a Field,
    ) -> Step {
        if field.takes_null && reader.literal(b"null") {
            *next = Next::Null(field);
            return Ok(());
        }
        self.next_out_of_order(reader, next, Some((self.passed - 1, field)))
    }

    /// `entered` is a field whose key has just been read.
    #[inline(never)]
    fn next_out_of_order(
        &mut self,
        reader: &mut Reader<'a>,
        next: &mut Next<'a>,
        mut entered: Option<(usize, &'a Field)>,
    ) -> Step {
        let (shape, object) = (self.shape, self.object);
        let progress = self.progress.get_or_insert_with(|| {
            Progress::new((shape, object), self.frame, self.passed, self.absent)
        });
        loop {
            let (mut pause, len) = (Pause::None, reader.notes.len());
            let step = match entered.take().or_else(|| reader.plain_member_key(progress)) {
                Some((index, field)) => {
                    let step = reader.field_value(index, field, &mut pause);
                    reader.notes.under_key(len, &field.key);
                    step
                }
                None if reader.next_member(progress)? => reader.member(progress, &mut pause),
                None => break,
            };
            reader.tally(&mut progress.status, step).inspect_err(|stop| {
                // A trial stops at its first issue, and does not care where the cursor is.
                *next = if *stop == Stop::Invalid { Next::End } else { Next::Key };
            })?;
            *next = match pause {
                Pause::None => continue,
                Pause::Value(index) => Next::Value(&object.fields[index]),
                Pause::Null(index) => Next::Null(&object.fields[index]),
                Pause::Unknown(key) => {
                    self.unknown_key = key.map_or_else(Cow::Owned, |span| reader.text[span].into());
                    Next::Unknown
                }
                Pause::Wrapped => {
                    let inner = Self::new(reader, shape, object)?;
                    self.wrapper = Some(Box::new(std::mem::replace(self, inner)));
                    return self.next_out_of_order(reader, next, None);
                }
            };
            return Ok(());
        }
        *next = Next::End;
        let status = reader.end_object(progress);
        let Some(wrapper) = self.wrapper.take().filter(|_| status != Err(Stop::Fatal)) else {
            return status;
        };
        *self = *wrapper;
        self.next_out_of_order(reader, next, None).and(status)
    }
}
