//! A key that is given twice must have the same value both times.
//!
//! A type may lack `PartialEq`, so both values are read again by shape. The first repeat checks
//! the whole object, which keeps an object full of repeats linear.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use serde_json::Value;

use super::Reader;
use super::object::{Progress, field_of};
use crate::report::{Cause, RepairKind};
use crate::shape::{self, Unknown, View};
use crate::syntax::{Keys, Step, Within};

/// What a key stands for, under one name for all its spellings, and how its value is read.
pub(super) type Meaning<'a> = Option<(String, View<'a>)>;

impl<'a> Reader<'a> {
    #[cold]
    pub(super) fn repeated_field(&mut self, progress: &mut Progress<'a>, key_at: usize) -> Step {
        self.seek_value()?;
        self.skip_value()?;
        self.compare_repeats_in_object(progress, key_at)
    }

    pub(super) fn compare_repeats_in_object(
        &mut self,
        progress: &mut Progress<'a>,
        key_at: usize,
    ) -> Step {
        let (object, defs, is_spelt) = (progress.object, self.defs, &progress.is_spelt);
        let is_exact = |key: &str| matches!(object.find(key), Some(shape::Match::Exact(_)));
        let meaning =
            |reader: &mut Self, key: &str| match (field_of(object, is_spelt, key), &object.unknown)
            {
                (Some(index), _) if !reader.exact || is_exact(key) => {
                    let field = &object.fields[index];
                    Some((field.key.to_string(), View::of(&field.slot, defs)))
                }
                (_, Unknown::Keep(slot)) => Some((key.to_owned(), View::of(slot, defs))),
                _ => None,
            };
        self.compare_repeats(
            progress.frame.start,
            Some(object),
            &mut progress.compared_to,
            key_at,
            &meaning,
        )
    }

    /// Fails unless the key at `key_at`, in the object at `start`, repeats an equal value.
    #[cold]
    pub(super) fn compare_repeats(
        &mut self,
        start: usize,
        keys: Option<&'a dyn Keys>,
        compared_to: &mut usize,
        key_at: usize,
        meaning: &dyn Fn(&mut Self, &str) -> Meaning<'a>,
    ) -> Step {
        if *compared_to == 0 {
            *compared_to = self.first_conflict(start, keys, meaning);
        }
        self.spend(0)?;
        if key_at >= *compared_to {
            return self.fail(Cause::RepeatedKey, key_at);
        }
        self.repaired(RepairKind::RepeatedKey, key_at);
        Ok(())
    }

    /// Fails if a key of the map at `start`, which has been read, has two different values.
    #[cold]
    pub(super) fn refuse_conflicts(&mut self, start: usize, value: View<'a>) -> Step {
        let at = self.first_conflict(start, None, &|_, key| Some((key.to_owned(), value)));
        self.spend(0)?;
        if at < self.pos { self.fail(Cause::RepeatedKey, at) } else { Ok(()) }
    }

    /// The position of the first key that contradicts an earlier one, or else the object's end.
    fn first_conflict(
        &mut self,
        start: usize,
        keys: Option<&'a dyn Keys>,
        meaning: &dyn Fn(&mut Self, &str) -> Meaning<'a>,
    ) -> usize {
        let survey = self.members_at(start, keys);
        let mut firsts: HashMap<String, (Range<usize>, Option<Option<Value>>)> = HashMap::new();
        for member in survey.members {
            let Some((name, view)) = meaning(self, &member.key) else { continue };
            let (first, first_value) = match firsts.entry(name) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert((member.value.clone(), None)),
            };
            if self.text[first.clone()] != self.text[member.value.clone()] {
                let first_value =
                    first_value.get_or_insert_with(|| self.value_at(first.start, view));
                if first_value.is_none() || *first_value != self.value_at(member.value.start, view)
                {
                    return member.at;
                }
            }
        }
        survey.end.max(1)
    }

    fn value_at(&mut self, at: usize, view: View<'a>) -> Option<Value> {
        self.look_ahead(at, |ahead| {
            ahead.enter(Within::Object).ok()?;
            ahead.value(view).ok()
        })
    }
}
