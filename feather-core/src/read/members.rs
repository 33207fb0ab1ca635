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

/// What the places of an object's fields could not hold.
struct Rest {
    /// The fields that are missing, and then have no key.
    absent: Vec<usize>,
    undeclared: Option<Map<String, Value>>,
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
        let rest = self
            .fill_places(&object.fields, places, |reader, sink| reader.object(view.shape, sink))?;
        if !rest.absent.is_empty() {
            let mut order = blank.order.iter();
            members.retain(|_, _| {
                order.next().is_some_and(|index| rest.absent.binary_search(index).is_err())
            });
        }
        if let Some(undeclared) = rest.undeclared {
            members.extend(undeclared);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn members_one_by_one(
        &mut self,
        view: View<'a>,
        object: &'a Object,
    ) -> Step<Map<String, Value>> {
        let mut values = vec![Value::Null; object.fields.len()];
        let places = values.iter_mut().enumerate();
        let rest = self
            .fill_places(&object.fields, places, |reader, sink| reader.object(view.shape, sink))?;
        let mut members = Map::with_capacity(values.len() - rest.absent.len());
        for (index, (field, value)) in object.fields.iter().zip(values).enumerate() {
            match value {
                _ if rest.absent.binary_search(&index).is_ok() => {}
                Value::Object(inner) if field.flattened => members.extend(inner),
                value if !field.flattened => _ = members.insert(field.key.to_string(), value),
                _ => {}
            }
        }
        members.extend(rest.undeclared.into_iter().flatten());
        Ok(members)
    }

    pub(super) fn tuple_values(&mut self, view: View<'a>, count: usize) -> Step<Vec<Value>> {
        let mut values = vec![Value::Null; count];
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
        read(self, &mut sink)?;
        let mut absent = Vec::new();
        for (index, (place, field)) in sink.open.iter_mut().zip(fields).enumerate() {
            let Some(place) = place else { continue };
            match when_missing(field) {
                Some(value) => **place = value,
                None => absent.push(index),
            }
        }
        Ok(Rest { absent, undeclared: sink.undeclared })
    }
}

fn when_missing(field: &Field) -> Option<Value> {
    match field.presence {
        _ if field.has_default => field.labels.default.as_ref()?.value(),
        Presence::Nullable => Some(Value::Null),
        Presence::Blankable => Some("".into()),
        Presence::Required | Presence::Omittable => None,
    }
}
