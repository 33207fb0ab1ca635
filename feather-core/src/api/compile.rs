//! Turns a builder's fields into shapes, and refuses what the derive would not compile.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::field::{Content, Field, Settings};
use crate::options;
use crate::read::Reader;
use crate::report::SchemaError;
use crate::shape::{
    self, Allowed, Bound, Check, Child, Kind, Labels, Limit, List, Number, Object, Presence,
    Preset, Rules,
};
use crate::shape::{Shared, Slot, Tagging, Union, Unknown, Variant, View, sample};
use crate::syntax::escapes;

type Compiled<T> = Result<T, SchemaError>;

fn ensure(holds: bool, otherwise: &str) -> Compiled<()> {
    if holds { Ok(()) } else { Err(SchemaError::new(otherwise)) }
}

/// A root, a variant or a map's value.
pub(super) fn unnamed(field: &Field) -> Compiled<Slot> {
    let slot = slot(field, "")?;
    let labels = labels(&field.settings, &slot)?;
    let mut rules = Rules::clone(&slot.rules);
    rules.labels = labels.into();
    Ok(Slot::owned(slot.shape, rules))
}

fn named(field: &Field, key: &str) -> Compiled<shape::Field> {
    let (settings, slot) = (&field.settings, slot(field, key)?);
    let view = View::of(&slot, &[]);
    let presence = settings.presence.unwrap_or(if view.is_optional() {
        Presence::Nullable
    } else {
        Presence::Required
    });
    let is_text = matches!(view.shape.kind, Kind::Text);
    ensure(presence != Presence::Blankable || is_text, "only a single string can be blankable")?;
    let mut labels = labels(settings, &slot)?;
    if settings.key.is_none() {
        labels.label = "".into();
    }
    let compiled = shape::Field::owned(key, slot, labels, presence);
    Ok(if settings.default.is_some() { compiled.with_default() } else { compiled })
}

fn object(fields: &[Field], unknown: Unknown) -> Compiled<Kind> {
    ensure(!fields.is_empty(), "an object needs at least one field")?;
    let mut taken = HashSet::new();
    let fields = fields.iter().enumerate().map(|(index, field)| {
        let key = field
            .settings
            .key
            .as_ref()
            .or(field.settings.label.as_ref())
            .filter(|key| !key.is_empty());
        let key = key.ok_or_else(|| {
            SchemaError::new(format!("field {} needs an output_name or a source_label", index + 1))
        })?;
        let is_distinct =
            std::iter::once(key).chain(&field.settings.aliases).all(|name| taken.insert(name));
        ensure(is_distinct, "another field has the same key")
            .and_then(|()| named(field, key))
            .map_err(|error| error.under(key))
    });
    Ok(Kind::Object(Object::owned(fields.collect::<Compiled<Vec<_>>>()?, unknown)))
}

fn slot(field: &Field, key: &str) -> Compiled<Slot> {
    let settings = &field.settings;
    ensure(
        !settings.deny_unknown_fields || matches!(field.content, Content::Object(_)),
        "deny_unknown_fields needs an object",
    )?;
    let (mut shape, own_check): (Child, _) = match &field.content {
        Content::Ready(shape, check) => (shape.clone(), check.clone()),
        Content::Object(fields) => (
            object(
                fields,
                if settings.deny_unknown_fields { Unknown::Deny } else { Unknown::Skip },
            )?
            .into(),
            None,
        ),
        Content::Map(values) => (
            Kind::Map { key: Kind::Text.into(), value: Kind::Newtype(unnamed(values)?).into() }
                .into(),
            None,
        ),
        Content::Union(variants) => {
            ensure(!variants.is_empty(), "a union needs at least one variant")?;
            let variants = variants.iter().map(|variant| unnamed(variant).map(Variant::untagged));
            (
                Kind::Union(Union::owned(
                    Tagging::External,
                    variants.collect::<Compiled<Vec<_>>>()?,
                ))
                .into(),
                None,
            )
        }
    };
    let mut rules = value_rules(settings, View::root(shape.get(&[])))?;
    rules.checks = own_check.into_iter().collect();
    if settings.repeatable {
        if !rules.checks.is_empty() {
            shape = Kind::Newtype(Slot::owned(shape, std::mem::replace(&mut rules, Rules::new())))
                .into();
        }
        shape = Kind::List(List::new(shape, None, false)).into();
    }
    if matches!(settings.presence, Some(Presence::Nullable | Presence::Omittable))
        && !View::root(shape.get(&[])).is_optional()
    {
        shape = Kind::Optional(shape).into();
    }
    if let Some((min, max)) = count(settings.items, "items")? {
        let is_counted = matches!(
            View::root(shape.get(&[])).bare().shape.kind,
            Kind::List(_) | Kind::Map { .. }
        );
        ensure(is_counted, "min_items and max_items need a repeatable field")?;
        rules = rules.items(min, max);
    }
    let within_field = |validator: &Check| -> Check {
        let (validator, key, shape) = (validator.clone(), key.to_owned(), shape.clone());
        Arc::new(move |value| {
            validator(value)
                .into_iter()
                .map(|issue| issue.within_field(View::root(shape.get(&[])), &[&key]))
                .collect()
        })
    };
    rules.checks =
        rules.checks.iter().cloned().chain(settings.validators.iter().map(within_field)).collect();
    Ok(Slot::owned(shape, rules))
}

fn count((min, max): (Option<usize>, Option<usize>), of: &str) -> Compiled<Option<(usize, usize)>> {
    let range = (min.unwrap_or(0), max.unwrap_or(usize::MAX));
    ensure(range.0 <= range.1, &format!("min_{of} is above max_{of}"))?;
    Ok(min.or(max).map(|_| range))
}

/// The rules on one value of `view`'s type.
fn value_rules(settings: &Settings, view: View<'_>) -> Compiled<Rules> {
    let reached = std::iter::successors(Some(view), |view| match &view.shape.kind {
        Kind::Optional(_) => view.inner(),
        Kind::List(list) => Some(view.element(&list.element)),
        _ => None,
    });
    let kind = &reached.last().unwrap_or(view).shape.kind;
    let mut rules = bounds(settings, kind)?;
    let length = count(settings.length, "length")?;
    let has_text_rules = length.is_some() || settings.allow_empty || settings.pattern.is_some();
    ensure(
        !has_text_rules || matches!(kind, Kind::Text),
        "lengths, patterns and allow_empty need a string",
    )?;
    if let Some((min, max)) = length {
        rules = rules.length(min, max);
    }
    rules.allow_empty = settings.allow_empty;
    if settings.in_source {
        let is_cited =
            matches!(kind, Kind::Text | Kind::Integer { .. } | Kind::Float(_) | Kind::Formatted(_));
        ensure(is_cited, "in_source needs a string, a number or a date")?;
        rules = rules.in_source();
    }
    #[cfg(feature = "regex")]
    if let Some(pattern) = &settings.pattern {
        let regex =
            regex::Regex::new(pattern).map_err(|error| SchemaError::new(error.to_string()))?;
        rules = rules.pattern(shape::Pattern::Owned(regex));
    }
    match &settings.allowed {
        Some(values) => allowing(rules, values, kind),
        None => Ok(rules),
    }
}

/// `rules` for a value of `kind`, with only `values` allowed. Each must pass those rules.
pub(super) fn allowing(rules: Rules, values: &[Value], kind: &Kind) -> Compiled<Rules> {
    ensure(!values.is_empty(), "allowed_values is empty")?;
    let allowed = values.iter().map(|value| match (value, kind) {
        (Value::String(text), Kind::Text) if rules.admits_text(text) => {
            Ok(Allowed::Text(text.as_str().into()))
        }
        (Value::String(text), Kind::Union(union))
            if union.tagged().any(|variant| *variant.name == **text) && rules.admits_text(text) =>
        {
            Ok(Allowed::Text(text.as_str().into()))
        }
        (Value::Bool(value), Kind::Bool) if rules.admits_bool(*value) => Ok(Allowed::Bool(*value)),
        _ => limit(value, kind)
            .filter(|allowed| rules.broken_by(|bound| compare(allowed, bound, kind)).is_none())
            .map(Allowed::Limit)
            .ok_or_else(|| {
                SchemaError::new(format!(
                    "the allowed value {value} does not fit the field's type or rules"
                ))
            }),
    });
    let allowed = allowed.collect::<Compiled<Vec<_>>>()?;
    Ok(rules.allowed_owned(allowed))
}

fn bounds(settings: &Settings, kind: &Kind) -> Compiled<Rules> {
    let only = |given: &[(Value, bool)]| {
        ensure(given.len() <= 1, "give at most one lower bound and one upper bound")?;
        let edge = given.first().map(|(value, inclusive)| {
            let wrong =
                || SchemaError::new(format!("the bound {value} does not fit the field's type"));
            limit(value, kind).map(|limit| (limit, *inclusive)).ok_or_else(wrong)
        });
        edge.transpose()
    };
    let (lower, upper) = (only(&settings.lower)?, only(&settings.upper)?);
    if let (Some((least, includes_least)), Some((most, includes_most))) = (&lower, &upper) {
        let whole = |limit: &Limit| {
            limit.number()?.to_i128().filter(|_| matches!(kind, Kind::Integer { .. }))
        };
        let are_neighbours =
            whole(least).zip(whole(most)).is_some_and(|(least, most)| most - least == 1);
        let has_room = match compare(least, most, kind) {
            Some(Ordering::Less) => !are_neighbours || *includes_least || *includes_most,
            order => order == Some(Ordering::Equal) && *includes_least && *includes_most,
        };
        ensure(has_room, "no value lies between the bounds")?;
    }
    let rules = Rules::between(lower, upper);
    if let Kind::Integer { min, max } = *kind {
        let admits = |bound: &Option<Bound>, end: Number, inward| {
            bound.as_ref().is_none_or(|Bound { limit, inclusive }| {
                let order = limit.number().and_then(|limit| end.compare(limit));
                order == Some(inward) || *inclusive && order == Some(Ordering::Equal)
            })
        };
        let has_room = admits(&rules.lower, Number::Unsigned(max), Ordering::Greater)
            && admits(&rules.upper, Number::Signed(min), Ordering::Less);
        ensure(has_room, "no value of the type lies within the bounds")?;
    }
    Ok(rules)
}

fn limit(value: &Value, kind: &Kind) -> Option<Limit> {
    match (value, kind) {
        (Value::Number(number), Kind::Integer { .. }) => {
            number.as_i128().map(|value| Limit::Number(Number::Signed(value)))
        }
        (Value::Number(number), Kind::Float(shape::Precision::Single)) => {
            Some(Limit::Number(Number::Single(number.as_f64()? as f32)))
        }
        (Value::Number(number), Kind::Float(_)) => Some(Limit::Number(Number::from_json(number))),
        (_, Kind::Formatted(format)) => {
            let (text, _) = (format.normalize)(
                &value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            )
            .ok()?;
            Some(Limit::Written(Shared::Owned(Arc::new(text))))
        }
        _ => None,
    }
}

fn compare(a: &Limit, b: &Limit, kind: &Kind) -> Option<Ordering> {
    match kind {
        Kind::Formatted(format) => (format.compare)(&a.text(), &b.text()),
        _ => a.number()?.compare(b.number()?),
    }
}

/// An example or a default must itself be a valid value.
fn labels(settings: &Settings, slot: &Slot) -> Compiled<Labels> {
    let view = View::of(slot, &[]);
    let normalised = |value: Value, what: &str| {
        let json = escapes::to_json(&value);
        let mut reader = Reader::at(&json, 0, &options::DEFAULT, &[]);
        reader.value(view).map(|value| Preset::Given(Arc::new(value))).map_err(|_| {
            let error = reader.cursor.notes.into_error(&json);
            let reason =
                error.issues().first().map_or_else(|| error.to_string(), ToString::to_string);
            SchemaError::new(format!("the {what} is not valid: {reason}"))
        })
    };
    let mut labels = Labels {
        aliases: settings.aliases.iter().map(|alias| alias.as_str().into()).collect(),
        label: settings.label.as_deref().unwrap_or_default().into(),
        description: settings.description.as_str().into(),
        example: settings.example.clone().map(|example| Preset::Given(Arc::new(example))),
        default: settings.default.clone().map(|value| normalised(value, "default")).transpose()?,
        serialized: None,
    };
    labels.example =
        sample::example(&labels, view).map(|value| normalised(value, "example")).transpose()?;
    Ok(labels)
}
