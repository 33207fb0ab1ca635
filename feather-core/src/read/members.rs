//! Where an object that is read by shape puts its members.

use serde_json::{Map, Value};

use super::Reader;
use super::any::insert_new;
use super::object::Sink;
use crate::shape::{Blank, Field, Object, Presence, Slot, View};
use crate::syntax::{Step, Stop};

/// The places of an object's fields, or of a tuple's elements. One that is filled is given up.
pub(super) struct Places<'p, 'v> {
    open: &'p mut [Option<&'v mut Value>],
    undeclared: Option<Map<String, Value>>,
}

impl Sink for Places<'_, '_> {
    #[inline(always)]
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, index: usize, slot: &'a Slot) -> Step {
        let place = &mut self.open[index];
        reader.value_into(View::of(slot, reader.defs), place.as_mut().ok_or(Stop::Invalid)?)?;
        *place = None;
        Ok(())
    }

    fn keep<'a>(&mut self, reader: &mut Reader<'a>, key: &str, slot: &'a Slot) -> Step<bool> {
        let value = reader.value(View::of(slot, reader.defs))?;
        Ok(insert_new(self.undeclared.get_or_insert_default(), key.to_owned(), value))
    }
}

impl Places<'_, '_> {
    /// Settles the fields that are missing.
    #[inline]
    fn finish(&mut self, fields: &[Field]) -> Rest {
        let mut absent = Vec::new();
        for (index, (place, field)) in self.open.iter_mut().zip(fields).enumerate() {
            let Some(place) = place else { continue };
            match when_missing(field) {
                Some(value) => **place = value,
                None => absent.push(index),
            }
        }
        Rest { absent, undeclared: self.undeclared.take() }
    }
}

/// What the places of an object's fields could not hold.
struct Rest {
    /// The fields that are missing, and then have no key.
    absent: Vec<usize>,
    undeclared: Option<Map<String, Value>>,
}

impl Rest {
    fn is_absent(&self, index: usize) -> bool {
        self.absent.binary_search(&index).is_ok()
    }

    /// Completes a copy of `blank` whose places were filled.
    #[inline]
    fn settle(self, blank: &Blank, members: &mut Map<String, Value>) {
        if !self.absent.is_empty() {
            let mut order = blank.order.iter();
            members.retain(|_, _| order.next().is_some_and(|index| !self.is_absent(*index)));
        }
        if let Some(undeclared) = self.undeclared {
            members.extend(undeclared);
        }
    }

    /// The object whose fields have these values.
    fn join(self, fields: &[Field], values: Vec<Value>) -> Value {
        let mut members = Map::with_capacity(values.len() - self.absent.len());
        for (index, (field, value)) in fields.iter().zip(values).enumerate() {
            match value {
                _ if self.is_absent(index) => {}
                Value::Object(inner) if field.flattened => members.extend(inner),
                value if !field.flattened => _ = members.insert(field.key.to_string(), value),
                _ => {}
            }
        }
        members.extend(self.undeclared.into_iter().flatten());
        Value::Object(members)
    }
}

impl<'a> Reader<'a> {
    /// Each value is read straight into a copy of the blank object.
    #[inline]
    pub(super) fn fill_blank(
        &mut self,
        view: View<'a>,
        (object, blank): (&'a Object, &Blank),
        members: &mut Map<String, Value>,
    ) -> Step {
        let places = blank.order.iter().copied().zip(members.values_mut());
        self.fill_places(&object.fields, places, |reader, sink| reader.object(view.shape, sink))
            .map(|rest| rest.settle(blank, members))
    }

    #[inline(never)]
    pub(super) fn members_one_by_one(
        &mut self,
        view: View<'a>,
        object: &'a Object,
        place: &mut Value,
    ) -> Step {
        let mut values = nulls(object.fields.len());
        let places = values.iter_mut().enumerate();
        self.fill_places(&object.fields, places, |reader, sink| reader.object(view.shape, sink))
            .map(|rest| *place = rest.join(&object.fields, values))
    }

    pub(super) fn tuple_values(&mut self, view: View<'a>, count: usize) -> Step<Vec<Value>> {
        let mut values = nulls(count);
        let open = &mut values.iter_mut().map(Some).collect::<Vec<_>>();
        self.tuple(view.shape, &mut Places { open, undeclared: None }).map(|()| values)
    }

    /// One field on its own. `None` if it is missing, and has no key in normalised JSON.
    pub(crate) fn field(&mut self, field: &'a Field) -> Step<Option<Value>> {
        let mut value = Value::Null;
        let rest = self.fill_places(
            std::slice::from_ref(field),
            [(0, &mut value)].into_iter(),
            |reader, sink| reader.field_value(0, field, sink),
        )?;
        Ok(rest.absent.is_empty().then_some(value))
    }

    /// `places` come with the index of their field.
    #[inline(always)]
    fn fill_places<'v>(
        &mut self,
        fields: &[Field],
        places: impl Iterator<Item = (usize, &'v mut Value)>,
        read: impl FnOnce(&mut Self, &mut Places<'_, 'v>) -> Step,
    ) -> Step<Rest> {
        let (mut few, mut many) = ([const { None }; 12], Vec::new());
        let open = few.get_mut(..fields.len()).unwrap_or_else(|| {
            many.resize_with(fields.len(), || None);
            &mut many
        });
        places.for_each(|(index, place)| open[index] = Some(place));
        let mut sink = Places { open, undeclared: None };
        read(self, &mut sink).map(|()| sink.finish(fields))
    }
}

fn nulls(count: usize) -> Vec<Value> {
    std::iter::repeat_with(|| Value::Null).take(count).collect()
}

fn when_missing(field: &Field) -> Option<Value> {
    match field.presence {
        _ if field.has_default => field.labels.default.as_ref()?.value(),
        Presence::Nullable => Some(Value::Null),
        Presence::Blankable => Some("".into()),
        Presence::Required | Presence::Omittable => None,
    }
}
