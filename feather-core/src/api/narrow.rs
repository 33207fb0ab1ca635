//! A copy of a derived type's shape, in which one field allows fewer values.

use std::sync::Arc;

use serde_json::Value;

use super::compile;
use crate::options;
use crate::read::Reader;
use crate::report::{SchemaError, Segment};
use crate::shape::{
    Child, Field, Kind, Labels, List, Named, Presence, Preset, Rules, Shape, Slot, UNION_NESTING,
    Union, Variant, View,
};
use crate::syntax::escapes;

/// `None` where the path leads to no field.
type Narrowed<T> = Result<Option<T>, SchemaError>;

#[derive(Clone, Copy)]
struct Target<'t> {
    keys: &'t [&'t str],
    values: &'t [Value],
    /// How many more types may be entered before the next key. A type may hold itself.
    levels: usize,
}

pub(super) fn allowing(
    root: &Slot,
    path: &[Segment],
    values: &[Value],
) -> Result<Slot, SchemaError> {
    let keys = path.iter().map(|segment| match segment {
        Segment::Key(key) => Ok(key.as_str()),
        Segment::Index(_) => {
            Err(SchemaError::new("a rule holds for every element; leave the index out"))
        }
    });
    let mut keys = keys.collect::<Result<Vec<_>, _>>()?;
    keys.retain(|key| !matches!(*key, "" | "*"));
    let narrowed = slot(root, Target { keys: &keys, values, levels: UNION_NESTING });
    let found =
        narrowed.and_then(|slot| slot.ok_or_else(|| SchemaError::new("there is no such field")));
    found.map_err(|error| keys.iter().rev().fold(error, |error, key| error.under(key)))
}

fn slot(old: &Slot, target: Target<'_>) -> Narrowed<Slot> {
    if old.rules.is_opaque {
        return Err(SchemaError::new(
            "serde reads this field, so check it with `validate` instead",
        ));
    }
    let mut rules = Rules::clone(&old.rules);
    Ok(child(&old.shape, &mut rules, target)?.map(|shape| Slot::owned(shape, rules)))
}

/// `rules` are those of the slot that `old` is in. They reach through options, lists and maps.
fn child(old: &Child, rules: &mut Rules, target: Target<'_>) -> Narrowed<Child> {
    let (shape, Some(levels)) = (old.get(&[]), target.levels.checked_sub(1)) else {
        return Ok(None);
    };
    let target = Target { levels, ..target };
    let kind = match &shape.kind {
        Kind::Optional(inner) => {
            return Ok(child(inner, rules, target)?.map(|inner| Kind::Optional(inner).into()));
        }
        Kind::List(list) => {
            let element = child(&list.element, rules, target)?;
            return Ok(element.map(|element| Kind::List(List { element, ..list.clone() }).into()));
        }
        Kind::Map { key, value } => {
            return Ok(child(value, rules, target)?
                .map(|value| Kind::Map { key: key.clone(), value }.into()));
        }
        Kind::Newtype(inner) if shape.info.id.is_some() => slot(inner, target)?.map(Kind::Newtype),
        kind if target.keys.is_empty() => {
            *rules = compile::allowing(rules.clone(), target.values, kind)?;
            rules.labels = without_example(&rules.labels).into();
            return Ok(Some(old.clone()));
        }
        Kind::Object(object) => each(&object.fields, |old| field(old, target))?.map(|fields| {
            let mut object = object.clone();
            let required =
                fields.iter().take(64).enumerate().filter(|(_, field)| field.is_required());
            object.required |= required.map(|(index, _)| 1 << index).sum::<u64>();
            object.fields = fields.into_iter().collect();
            Kind::Object(object)
        }),
        Kind::Union(union) => {
            each(&union.variants, |old| variant(old, union, target))?.map(|variants| {
                Kind::Union(Union { variants: variants.into_iter().collect(), ..union.clone() })
            })
        }
        _ => None,
    };
    let narrowed =
        kind.map(|kind| Arc::new(Shape { kind, info: Clone::clone(&*shape.info).into() }));
    rules.narrowed.clone_from(&narrowed);
    Ok(narrowed.map(Child::Owned))
}

/// All the items, if `narrow` changes any.
fn each<T: Clone>(items: &[T], narrow: impl Fn(&T) -> Narrowed<T>) -> Narrowed<Vec<T>> {
    let changed = items.iter().map(narrow).collect::<Result<Vec<_>, _>>()?;
    let is_found = changed.iter().any(Option::is_some);
    Ok(is_found.then(|| {
        changed
            .into_iter()
            .zip(items)
            .map(|(new, old)| new.unwrap_or_else(|| old.clone()))
            .collect()
    }))
}

fn field(old: &Field, target: Target<'_>) -> Narrowed<Field> {
    let is_open = || old.flattened && !View::of(&old.slot, &[]).takes_any_keys();
    let Some(target) = target.past(old).or(is_open().then_some(target)) else { return Ok(None) };
    let Some(slot) = slot(&old.slot, target)? else { return Ok(None) };
    // A default that is no longer allowed makes the field required.
    let is_allowed = |default: &Preset| {
        default.value().is_some_and(|value| {
            Reader::at(&escapes::to_json(&value), 0, &options::DEFAULT, &[])
                .value(View::of(&slot, &[]))
                .is_ok()
        })
    };
    let default = old.labels.default.clone().filter(is_allowed);
    let has_default = default.is_some();
    let presence = if old.has_default && !has_default { Presence::Required } else { old.presence };
    let labels = Labels { default, ..without_example(&old.labels) }.into();
    Ok(Some(Field { slot, labels, has_default, presence, ..old.clone() }))
}

/// A path may name the variant, and the key of its data. Else it goes on in every variant.
fn variant(old: &Variant, union: &Union, target: Target<'_>) -> Narrowed<Variant> {
    let Some(body) = &old.body else { return Ok(None) };
    let mut target = target
        .past(old)
        .filter(|rest| !View::of(body, &[]).declares(target.keys[0]) || !rest.keys.is_empty())
        .unwrap_or(target);
    if let [key, keys @ ..] = target.keys
        && union.tag().is_some_and(|tag| tag != *key)
        && union.is_own_key(key)
    {
        target.keys = keys;
    }
    Ok(slot(body, target)?.map(|body| Variant { body: Some(body), ..old.clone() }))
}

/// The example may no longer be allowed.
fn without_example(labels: &Labels) -> Labels {
    Labels { example: None, ..labels.clone() }
}

impl Target<'_> {
    /// The rest of the path, if its next key names `item`, as the model or as serde does.
    fn past(self, item: &impl Named) -> Option<Self> {
        let (key, keys) = self.keys.split_first()?;
        [item.name(), item.serialized_name()].contains(&Some(key)).then_some(Self {
            keys,
            levels: UNION_NESTING,
            ..self
        })
    }
}
