//! Reads by shape alone, into normalised JSON.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::Reader;
use super::any::insert_new;
use super::items::Items;
use super::object::Sink;
use super::scalar::owned;
use crate::shape::{Field, Kind, List, Object, Precision, Presence, Slot, Tagging, Union, View};
use crate::syntax::{Step, Stop, Within, number::Short};

/// The values of an object's fields, or of a tuple's elements.
struct Values {
    declared: Vec<Option<Value>>,
    undeclared: Option<Map<String, Value>>,
}

impl Values {
    fn new(count: usize) -> Self {
        Self { declared: std::iter::repeat_with(|| None).take(count).collect(), undeclared: None }
    }

    #[inline]
    fn into_object(self, object: &Object) -> Value {
        let mut declared = self.declared;
        let mut has_all = true;
        for (value, field) in
            declared.iter_mut().zip(&*object.fields).filter(|(value, _)| value.is_none())
        {
            *value = when_missing(field);
            has_all &= value.is_some();
        }
        let mut members = match object.blank.as_ref().filter(|_| has_all) {
            Some(blank) => {
                let mut members = blank.members.clone();
                for (member, index) in members.values_mut().zip(&blank.order) {
                    *member = declared[*index].take().unwrap_or_default();
                }
                members
            }
            None => members_one_by_one(object, declared),
        };
        members.extend(self.undeclared.into_iter().flatten());
        Value::Object(members)
    }
}

impl Sink for Values {
    #[inline]
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, index: usize, slot: &'a Slot) -> Step {
        self.declared[index] = Some(reader.value(View::of(slot, reader.defs))?);
        Ok(())
    }

    fn keep<'a>(&mut self, reader: &mut Reader<'a>, key: &str, slot: &'a Slot) -> Step<bool> {
        let value = reader.value(View::of(slot, reader.defs))?;
        Ok(insert_new(self.undeclared.get_or_insert_default(), key.to_owned(), value))
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn value(&mut self, view: View<'a>) -> Step<Value> {
        if view.ruled.is_outermost() && !view.ruled.rules.checks.is_empty() {
            return self.checked_value(view);
        }
        self.unchecked_value(view)
    }

    #[inline(never)]
    fn checked_value(&mut self, view: View<'a>) -> Step<Value> {
        let (at, value) = (self.pos, self.unchecked_value(view)?);
        let issues = view.ruled.rules.checks.iter().flat_map(|check| check(&value)).collect();
        self.validated(at, issues).map(|()| value)
    }

    /// Only dispatches, which keeps each level's share of the stack small in a debug build.
    fn unchecked_value(&mut self, view: View<'a>) -> Step<Value> {
        match &view.shape.kind {
            Kind::Text | Kind::Integer { .. } | Kind::Float(_) | Kind::Bool => {
                self.scalar_value(view)
            }
            Kind::Object(object) => self.object_value(view, object),
            Kind::List(list) => self.list_value(view, list),
            Kind::Union(union) => self.union_value(view, union),
            _ => self.other_value(view),
        }
    }

    #[inline]
    fn scalar_value(&mut self, view: View<'a>) -> Step<Value> {
        let rules = view.ruled.rules;
        let plain = match view.shape.kind {
            Kind::Text => {
                return self
                    .plain_text(rules)
                    .map_or_else(|| self.text(view), |text| Ok(owned(text)))
                    .map(Value::String);
            }
            Kind::Bool => {
                return self
                    .plain_bool(rules)
                    .map_or_else(|| self.boolean(view), Ok)
                    .map(Value::Bool);
            }
            Kind::Integer { min, max } => self.plain_integer(rules, |value| {
                (min <= value.into() && (value < 0 || value as u128 <= max)).then(|| value.into())
            }),
            Kind::Float(Precision::Double) => {
                self.plain_float(rules, Short::to_f64).map(Value::from)
            }
            Kind::Float(Precision::AsWritten) => self.plain_json_number(rules),
            _ => None,
        };
        plain.map_or_else(|| self.number(view).map(|number| number.to_json()), Ok)
    }

    #[inline(never)]
    fn other_value(&mut self, view: View<'a>) -> Step<Value> {
        match &view.shape.kind {
            Kind::Optional(_) if self.none(|_| view)? => Ok(Value::Null),
            Kind::Optional(_) => self.unchecked_value(view.content()),
            Kind::Newtype(slot) => self.value(view.slot(slot)),
            Kind::Null => self.null(view).map(|()| Value::Null),
            Kind::Formatted(format) => self.formatted_text(view, format).map(Value::String),
            Kind::Tuple(slots) => {
                let mut values = Values::new(slots.len());
                self.tuple(view.shape, &mut values)?;
                Ok(values.declared.into_iter().flatten().collect())
            }
            Kind::Map { .. } => self.map_value(view),
            _ => self.any(),
        }
    }

    #[inline(never)]
    fn object_value(&mut self, view: View<'a>, object: &'a Object) -> Step<Value> {
        if object.or_any_other && !self.at_opener(Within::Object) {
            return self.any();
        }
        let mut values = Values::new(object.fields.len());
        self.object(view.shape, &mut values)?;
        Ok(values.into_object(object))
    }

    #[inline(never)]
    fn list_value(&mut self, view: View<'a>, list: &'a List) -> Step<Value> {
        let (mut items, at) = (Items::new(self), self.pos);
        self.list(view.shape, view.ruled, |reader, shape, ruled, _| {
            let element = reader.view(shape, ruled).list_element().ok_or(Stop::Invalid)?;
            let at = reader.pos;
            let item = reader.value(element)?;
            if reader.rare.as_ref().is_some_and(|rare| rare.dropped_elements.contains(&at)) {
                return Err(Stop::Invalid);
            }
            items.push(reader, item);
            Ok(())
        })?;
        let mut items = items.finish();
        if list.unique {
            let mut seen = HashSet::new();
            items.retain(|item| seen.insert(item.clone()));
            self.count_items(view.item_count(), items.len(), at)?;
        }
        Ok(Value::Array(items))
    }

    fn map_value(&mut self, view: View<'a>) -> Step<Value> {
        let mut members = Map::new();
        self.map(view.shape, view.ruled, |reader, shape, ruled, key| {
            let Kind::Map { key: key_shape, value } = &shape.kind else {
                return Err(Stop::Invalid);
            };
            let map = reader.view(shape, ruled);
            let key = reader.key_text(key, map.map_key(key_shape))?;
            Ok(insert_new(&mut members, key, reader.value(map.element(value))?))
        })?;
        Ok(Value::Object(members))
    }

    fn union_value(&mut self, view: View<'a>, union: &'a Union) -> Step<Value> {
        let mut value = Value::Null;
        self.union(view.shape, view.ruled, &mut |reader, index, body| {
            let data =
                union.variants[index].body.as_ref().map(|_| reader.value(body)).transpose()?;
            value = with_tag(union, index, data);
            Ok(())
        })?;
        Ok(value)
    }

    /// One field on its own. `None` if it is missing, and has no key in normalised JSON.
    pub(crate) fn field(&mut self, field: &'a Field) -> Step<Option<Value>> {
        let mut values = Values::new(1);
        self.field_value(0, field, &mut values)?;
        Ok(values.declared.pop().flatten().or_else(|| when_missing(field)))
    }

    /// Reads the value twice: by a type's own reader for the verdict, then by shape for the JSON.
    pub(crate) fn value_after(
        &mut self,
        verdict: super::typed::Verdict,
        view: View<'a>,
    ) -> Step<Value> {
        let start = self.checkpoint();
        self.rare().recording = true;
        verdict(self)?;
        self.rewind(&start)?;
        self.value(view)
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

fn members_one_by_one(object: &Object, values: Vec<Option<Value>>) -> Map<String, Value> {
    let mut members = Map::with_capacity(values.iter().flatten().count());
    for (field, value) in object.fields.iter().zip(values) {
        match value {
            Some(Value::Object(inner)) if field.flattened => members.extend(inner),
            Some(value) if !field.flattened => _ = members.insert(field.key.to_string(), value),
            _ => {}
        }
    }
    members
}

/// A variant as serde writes it.
fn with_tag(union: &Union, index: usize, data: Option<Value>) -> Value {
    let variant = &union.variants[index];
    let name = || Value::from(&*variant.name);
    let tag = union.tag().map(|tag| (tag.to_owned(), name()));
    match (&union.tagging, data) {
        (_, data) if variant.untagged => data.unwrap_or_default(),
        (Tagging::External, None) => name(),
        (Tagging::External, Some(data)) => Value::from_iter([(&*variant.name, data)]),
        (Tagging::Internal { .. }, Some(Value::Object(members))) => {
            tag.into_iter().chain(members).collect()
        }
        (Tagging::Adjacent { content, .. }, Some(data)) => {
            tag.into_iter().chain([(content.to_string(), data)]).collect()
        }
        _ => tag.into_iter().collect(),
    }
}
