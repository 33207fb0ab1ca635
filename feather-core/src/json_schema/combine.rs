//! Objects that a JSON Schema puts together from parts: by `allOf`, or by a `$ref`, `oneOf` or
//! `anyOf` beside its own `properties`.

use serde_json::Value;

use super::import::{Importer, Keywords, MAX_FIELDS, Unread};
use super::slots::{any, bare_slot, is_anything, union};
use crate::shape::{Field, Kind, Object, Presence, Slot, Unknown};

/// The fields of some parts together.
#[derive(Clone, Default)]
struct Merged {
    fields: Vec<Field>,
    /// The parts say more than the fields do.
    is_partial: bool,
}

impl Merged {
    /// Gives the definition that lost, if there were two and the other is not `in_source`.
    fn add(&mut self, mut field: Field) -> Option<Slot> {
        let Some(known) = self.fields.iter_mut().find(|known| *known.key == *field.key) else {
            self.fields.push(field);
            return None;
        };
        if is_anything(&known.slot) {
            std::mem::swap(known, &mut field);
        }
        self.is_partial |= !is_anything(&field.slot);
        if field.presence != Presence::Omittable {
            known.presence = if known.takes_null { Presence::Nullable } else { Presence::Required };
        }
        (!known.slot.rules.in_source).then_some(field.slot)
    }

    fn into_slot(self, or_any_other: bool, others: Slot) -> Slot {
        let object = Object::owned(self.fields, Unknown::Keep(others));
        bare_slot(Kind::Object(object.or_any_other(or_any_other)))
    }
}

impl<'s> Importer<'s> {
    /// One object with the fields of every part, or one for each form. The check has the last word.
    pub(super) fn combined(&mut self, unread: &mut Unread<'s>) -> Option<Slot> {
        let schema = unread.schema;
        // A part is spelt out in place, so one inside another might never end.
        if self.is_in_part || schema.get("type").is_some_and(|name| name != "object") {
            return None;
        }
        let parts = self.parts(schema)?;
        let choice = ["oneOf", "anyOf"].into_iter().find_map(|keyword| {
            let forms = schema.get(keyword)?.as_array()?.iter().map(|form| self.form(form));
            Some((keyword, forms.collect::<Option<Vec<_>>>()?))
        });
        if parts.is_empty() && choice.is_none() {
            return None;
        }
        let choices_before = self.choices;
        let mut shared = Merged { fields: self.fields(unread), is_partial: false };
        self.merge(&mut shared, &parts);
        unread.read.extend((!shared.is_partial).then_some("allOf"));
        let or_any_other = unread.take("type", Some).is_none()
            && parts.iter().all(|part| !part.contains_key("type"));
        // Each form repeats the shared fields, so choices among those would multiply.
        let Some((keyword, forms)) = choice.filter(|(_, forms)| {
            self.choices == choices_before
                && self.field_count + forms.len() * shared.fields.len() < MAX_FIELDS / 2
        }) else {
            return Some(shared.into_slot(or_any_other, self.leaf(any())));
        };
        self.choices += 1;
        self.field_count += forms.len() * shared.fields.len();
        let mut merged = vec![Merged { is_partial: false, ..shared }; forms.len()];
        merged.iter_mut().zip(&forms).for_each(|(merged, parts)| self.merge(merged, parts));
        unread.read.extend(merged.iter().all(|form| !form.is_partial).then_some(keyword));
        Some(union(
            merged.into_iter().map(|form| form.into_slot(or_any_other, self.leaf(any()))).collect(),
        ))
    }

    /// The objects that `schema` must also be. `None` if one of them is something else.
    fn parts(&self, schema: &'s Keywords) -> Option<Vec<&'s Keywords>> {
        let listed = schema.get("allOf").and_then(Value::as_array).into_iter().flatten();
        let referred = schema.get("$ref").map(|reference| self.resolve(reference.as_str()?));
        let resolved =
            listed.map(|part| part["$ref"].as_str().map_or(Some(part), |to| self.resolve(to)));
        let has_keys =
            |part: &&Keywords| part.contains_key("properties") || part.contains_key("required");
        referred
            .into_iter()
            .chain(resolved)
            .map(|part| part?.as_object().filter(has_keys))
            .collect()
    }

    /// One of the forms of a `oneOf`, as its parts, if it has fields.
    fn form(&self, form: &'s Value) -> Option<Vec<&'s Keywords>> {
        let mut parts = self.parts(form.as_object()?)?;
        parts.insert(0, form.as_object()?);
        parts.iter().any(|part| part.contains_key("properties")).then_some(parts)
    }

    fn merge(&mut self, merged: &mut Merged, parts: &[&'s Keywords]) {
        self.is_in_part = true;
        for schema in parts {
            let mut part = Unread { schema, read: vec!["type"] };
            for field in self.fields(&mut part) {
                self.has_lost_mark |=
                    merged.add(field).is_some_and(|lost| !self.in_source && lost.rules.in_source);
            }
            merged.is_partial |= part.left().next().is_some();
        }
        self.is_in_part = false;
    }
}
