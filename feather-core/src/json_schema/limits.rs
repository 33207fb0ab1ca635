//! Measures a finished schema against a provider's limits.

use serde_json::Value;

use super::dialect::Dialect;
use crate::report::SchemaError;

#[derive(Default)]
struct Size {
    properties: usize,
    enum_values: usize,
    characters: usize,
    long_enum_characters: usize,
    union_keys: usize,
    optional_keys: usize,
}

pub(super) fn check(schema: &Value, dialect: &Dialect) -> Result<(), SchemaError> {
    let (mut size, limits) = (Size::default(), &dialect.limits);
    size.add(schema);
    let measures = [
        (size.properties, limits.properties, "properties"),
        (levels(schema, schema, &mut Vec::new()), limits.levels, "levels of nesting"),
        (size.enum_values, limits.enum_values, "allowed values"),
        (size.characters, limits.characters, "characters of keys and allowed values"),
        (
            size.long_enum_characters,
            limits.long_enum_characters,
            "characters in one long list of allowed values",
        ),
        (size.union_keys, limits.union_keys, "keys that are unions or nullable"),
    ];
    match measures.into_iter().find(|(count, limit, _)| count > limit) {
        Some((count, limit, what)) => Err(SchemaError::new(format!(
            "{} takes at most {limit} {what}, and this schema has {count}",
            dialect.name
        ))),
        None => Ok(()),
    }
}

#[cfg(feature = "tools")]
pub fn optional_and_union_keys(schema: &Value) -> [usize; 2] {
    let mut size = Size::default();
    size.add(schema);
    [size.optional_keys, size.union_keys]
}

fn members<'s>(
    schema: &'s Value,
    keyword: &str,
) -> impl Iterator<Item = (&'s String, &'s Value)> + use<'s> {
    schema.get(keyword).and_then(Value::as_object).into_iter().flatten()
}

fn listed<'s>(schema: &'s Value, keyword: &str) -> impl Iterator<Item = &'s Value> + use<'s> {
    schema.get(keyword).and_then(Value::as_array).into_iter().flatten()
}

fn subschemas(schema: &Value) -> impl Iterator<Item = &Value> {
    members(schema, "properties")
        .map(|(_, property)| property)
        .chain(listed(schema, "anyOf"))
        .chain(schema.get("items"))
}

impl Size {
    fn add(&mut self, schema: &Value) {
        for (key, property) in members(schema, "properties") {
            self.properties += 1;
            self.characters += key.chars().count();
            self.union_keys += usize::from(property.get("anyOf").is_some());
        }
        self.optional_keys += members(schema, "properties")
            .count()
            .saturating_sub(listed(schema, "required").count());
        let values = listed(schema, "enum").count();
        let characters: usize =
            listed(schema, "enum").filter_map(Value::as_str).map(|text| text.chars().count()).sum();
        self.enum_values += values;
        self.characters += characters;
        if values > 250 {
            self.long_enum_characters = self.long_enum_characters.max(characters);
        }
        subschemas(schema)
            .chain(members(schema, "$defs").map(|(_, def)| def))
            .for_each(|inner| self.add(inner));
    }
}

/// `known` holds the depth of each definition met so far. One that is still open counts as none.
fn levels<'s>(schema: &'s Value, root: &'s Value, known: &mut Vec<(&'s str, usize)>) -> usize {
    if let Some(reference) = schema.get("$ref").and_then(Value::as_str) {
        let index = known.iter().position(|(name, _)| *name == reference).unwrap_or(known.len());
        if let Some(def) = root.pointer(&reference[1..]).filter(|_| index == known.len()) {
            known.push((reference, 0));
            known[index].1 = levels(def, root, known);
        }
        return known.get(index).map_or(0, |(_, depth)| *depth);
    }
    let inside = subschemas(schema).map(|inner| levels(inner, root, known)).max().unwrap_or(0);
    inside + usize::from(schema.get("properties").is_some())
}
