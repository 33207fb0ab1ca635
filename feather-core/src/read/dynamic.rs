//! Reads by shape alone, into normalised JSON.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Number, Value};

use super::Reader;
use super::any::insert_new;
use super::items::Items;
use super::scalar::owned;
use crate::report::Cause;
use crate::shape::{Kind, Layout, List, Object, Precision, Union, View};
use crate::syntax::{Step, Stop, Within, number::Short};

/// A place is `null` until it is filled, so there is nothing to drop.
#[inline(always)]
fn put(place: &mut Value, value: Value) {
    debug_assert!(place.is_null());
    std::mem::forget(std::mem::replace(place, value));
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn value(&mut self, view: View<'a>) -> Step<Value> {
        let mut value = Value::Null;
        self.value_into(view, &mut value).map(|()| value)
    }

    /// A `Value` is large, so it is built where it will stay. A failure leaves `null` there.
    #[inline(always)]
    pub(super) fn value_into(&mut self, view: View<'a>, place: &mut Value) -> Step {
        if view.scoped.has_checks() {
            return self.checked_into(view, place);
        }
        self.unchecked_into(view, place)
    }

    #[inline(never)]
    fn checked_into(&mut self, view: View<'a>, place: &mut Value) -> Step {
        let at = self.pos;
        self.unchecked_into(view, place)?;
        let rules = view.scoped.rules;
        let mut issues: Vec<_> = rules.checks.iter().flat_map(|check| check(place)).collect();
        if let Some(check) = &rules.keyword_check {
            let Some(more) = check(place, !self.quiet && self.notes.has_room_for_issue()) else {
                *place = Value::Null;
                return self.fail(Cause::TooTangled, at);
            };
            issues.extend(more);
        }
        self.validated(at, issues).inspect_err(|_| *place = Value::Null)
    }

    /// Only dispatches, which keeps each level's share of the stack small in a debug build.
    #[inline]
    fn unchecked_into(&mut self, view: View<'a>, place: &mut Value) -> Step {
        match &view.shape.kind {
            Kind::Text => self.text_into(view, place),
            Kind::Integer { .. } | Kind::Float(_) | Kind::Bool => self.literal_into(view, place),
            Kind::Object(object) => self.object_into(view, object, place),
            Kind::List(list) => self.list_into(view, list, place),
            Kind::Optional(_) => self.optional_into(view, place),
            Kind::Newtype(slot) => self.value_into(view.slot(slot), place),
            Kind::Union(union) => self.union_into(view, union, place),
            _ => self.other_into(view, place),
        }
    }

    #[inline(never)]
    fn text_into(&mut self, view: View<'a>, place: &mut Value) -> Step {
        match self.plain_text(view.scoped.rules) {
            Some(text) => put(place, Value::String(owned(text))),
            None => put(place, Value::String(self.text(view)?)),
        }
        Ok(())
    }

    #[inline(never)]
    fn literal_into(&mut self, view: View<'a>, place: &mut Value) -> Step {
        let rules = view.scoped.rules;
        let plain = match view.shape.kind {
            Kind::Bool => {
                let value = self.plain_bool(rules).map_or_else(|| self.boolean(view), Ok);
                return value.map(|value| put(place, Value::Bool(value)));
            }
            Kind::Integer { min, max } => self.plain_integer(rules, |value| {
                (min <= value.into() && (value < 0 || value as u128 <= max)).then(|| value.into())
            }),
            Kind::Float(Precision::Double) => {
                self.plain_float(rules, Short::to_f64).and_then(Number::from_f64)
            }
            Kind::Float(Precision::AsWritten) => self.plain_json_number(rules),
            _ => None,
        };
        match if plain.is_some() { plain } else { self.unbounded_integer(view)? } {
            Some(number) => put(place, Value::Number(number)),
            None => put(place, self.number(view)?.to_json()),
        }
        Ok(())
    }

    #[inline(never)]
    fn optional_into(&mut self, view: View<'a>, place: &mut Value) -> Step {
        if self.none(|_| view)? { Ok(()) } else { self.unchecked_into(view.content(), place) }
    }

    #[inline(never)]
    fn other_into(&mut self, view: View<'a>, place: &mut Value) -> Step {
        let value = match &view.shape.kind {
            Kind::Null => return self.null(view),
            Kind::Formatted(format) => self.formatted_text(view, format).map(Value::String),
            Kind::Tuple(slots) => self.tuple_values(view, slots.len()).map(Value::Array),
            Kind::Map { .. } => self.map_value(view),
            _ if view.scoped.rules.in_source => self.any_in_source(view),
            _ => self.any(),
        };
        value.map(|value| put(place, value))
    }

    #[inline(never)]
    fn object_into(&mut self, view: View<'a>, object: &'a Object, place: &mut Value) -> Step {
        if object.or_any_other && !self.at_opener(Within::Object) {
            return self.other_into(view, place);
        }
        if object.is_large() {
            // Even `{}` takes a step for each field.
            self.spend(object.fields.len())?;
        }
        let Some(blank) = &object.blank else {
            return self.members_one_by_one(view, object, place);
        };
        put(place, Value::Object(blank.members.clone()));
        let members = place.as_object_mut().ok_or(Stop::Invalid)?;
        self.fill_blank(view, (object, blank), members).inspect_err(|_| *place = Value::Null)
    }

    #[inline(never)]
    fn list_into(&mut self, view: View<'a>, list: &'a List, place: &mut Value) -> Step {
        let (mut items, at) = (Items::new(self), self.pos);
        self.list(view.shape, view.scoped, |reader, shape, scoped, index| {
            let Kind::List(list) = &shape.kind else { return Err(Stop::Invalid) };
            let element = match list.prefix.get(index) {
                Some(slot) => View::of(slot, reader.defs),
                None => reader.view(list.element.get(reader.defs), scoped),
            };
            let at = reader.pos;
            items.push_with(reader, Value::Null, |reader, item| {
                reader.value_into(element, item)?;
                match &reader.cold {
                    Some(cold) if cold.dropped_elements.contains(&at) => Err(Stop::Invalid),
                    _ => Ok(()),
                }
            })
        })?;
        let mut items = items.finish();
        if list.unique {
            let mut seen = HashSet::new();
            items.retain(|item| seen.insert(item.clone()));
            self.count_items(view.item_count(), items.len(), at)?;
        }
        put(place, Value::Array(items));
        Ok(())
    }

    fn any_in_source(&mut self, view: View<'a>) -> Step<Value> {
        let (at, value) = (self.pos, self.any()?);
        let issues =
            self.options.source.as_ref().map(|source| source.issues(&value, view, self.options));
        self.validated(at, issues.unwrap_or_default()).map(|()| value)
    }

    fn map_value(&mut self, view: View<'a>) -> Step<Value> {
        let mut members = Map::new();
        self.map(view.shape, view.scoped, |reader, shape, scoped, key| {
            let Kind::Map { key: key_shape, value } = &shape.kind else {
                return Err(Stop::Invalid);
            };
            let map = reader.view(shape, scoped);
            let key = reader.key_text(key, map.map_key(key_shape))?;
            Ok(insert_new(&mut members, key, reader.value(map.element(value))?))
        })?;
        Ok(Value::Object(members))
    }

    #[inline(never)]
    fn union_into(&mut self, view: View<'a>, union: &'a Union, place: &mut Value) -> Step {
        let mut chosen = 0;
        let step = self.union(view.shape, view.scoped, &mut |reader, index, body| {
            // An earlier trial may have left its value.
            (chosen, *place) = (index, Value::Null);
            if union.variants[index].body.is_some() {
                reader.value_into(body, place)
            } else {
                Ok(())
            }
        });
        settle_variant(union, step.map(|()| chosen), place)
    }

    /// Reads the value twice: by a type's own reader for the verdict, then by shape for the JSON.
    pub(crate) fn value_after(
        &mut self,
        verdict: impl FnOnce(&mut Self, View<'a>) -> Step,
        view: View<'a>,
    ) -> Step<Value> {
        let start = self.checkpoint();
        self.cold().recorded = Some(HashMap::new());
        verdict(self, view)?;
        let cold = self.cold();
        // `verdict` may itself have read twice, and then has moved what it recorded.
        cold.verdicts = cold.recorded.take().unwrap_or_else(|| std::mem::take(&mut cold.verdicts));
        cold.is_second_reading = true;
        self.rewind(&start)?;
        self.value(view)
    }
}

/// `place` holds the data of the variant that was tried last.
#[inline(never)]
fn settle_variant(union: &Union, chosen: Step<usize>, place: &mut Value) -> Step {
    let data = place.take();
    chosen.map(|index| put(place, with_tag(union, index, data)))
}

/// A variant as serde writes it.
fn with_tag(union: &Union, index: usize, data: Value) -> Value {
    let variant = &union.variants[index];
    let name = || Value::from(&*variant.name);
    let (tag, data_key) = match union.layout(variant) {
        Layout::Untagged => return data,
        Layout::Name => return name(),
        Layout::Object { tag, data_key } => (tag.map(|tag| (tag.to_owned(), name())), data_key),
    };
    match (data_key, data) {
        (Some(key), data) => tag.into_iter().chain([(key.to_owned(), data)]).collect(),
        (None, Value::Object(members)) => tag.into_iter().chain(members).collect(),
        (None, _) => tag.into_iter().collect(),
    }
}
