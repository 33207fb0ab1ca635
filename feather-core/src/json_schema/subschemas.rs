//! Where schemas stand inside a schema, and whether there are too many to follow.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::report::SchemaError;

/// Of the document as it is written.
const MAX_NESTING: usize = 128;
/// Of schemas inside schemas, through references.
const MAX_DEPTH: usize = 256;
/// How many schemas may apply to one value, through unions and references.
const MAX_AT_ONE_PLACE: usize = 16_384;

/// Of all fields, in the units of `size`.
const MAX_TEXT: usize = 1_000_000;

/// Whether a keyword holds schemas by name. `None` if it holds none.
fn holds_by_name(keyword: &str) -> Option<bool> {
    match keyword {
        "properties" | "patternProperties" | "dependentSchemas" | "dependencies" | "$defs"
        | "definitions" => Some(true),
        "items"
        | "prefixItems"
        | "additionalItems"
        | "unevaluatedItems"
        | "contains"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "propertyNames" => Some(false),
        _ => applies_in_place(keyword).then_some(false),
    }
}

/// Whether a keyword's schemas are about the same value as their parent.
pub fn applies_in_place(keyword: &str) -> bool {
    matches!(
        keyword,
        "allOf"
            | "anyOf"
            | "oneOf"
            | "not"
            | "if"
            | "then"
            | "else"
            | "dependentSchemas"
            | "dependencies"
    )
}

/// Visits a schema, and then all that it holds by then.
pub fn each_mut(schema: &mut Value, visit: &mut dyn FnMut(&mut Map<String, Value>)) {
    let Value::Object(schema) = schema else { return };
    visit(schema);
    for (keyword, value) in schema {
        // OpenAPI keeps its definitions one level further down.
        let value = match (keyword.as_str(), value.get("schemas")) {
            ("components", Some(_)) => &mut value["schemas"],
            _ => value,
        };
        match (holds_by_name(keyword).or((keyword == "components").then_some(true)), value) {
            (Some(true), Value::Object(named)) => {
                named.values_mut().for_each(|inner| each_mut(inner, visit))
            }
            (Some(false), Value::Array(listed)) => {
                listed.iter_mut().for_each(|inner| each_mut(inner, visit))
            }
            (Some(false), inner) => each_mut(inner, visit),
            _ => {}
        }
    }
}

/// The schemas that `schema` applies, and whether each is about the same value.
fn applied<'s>(schema: &'s Value, document: &'s Value) -> Vec<(&'s Value, bool)> {
    let mut all = Vec::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let with_place = |inner| (inner, applies_in_place(keyword));
        match (holds_by_name(keyword), value) {
            (None, Value::String(reference)) if keyword == "$ref" => {
                let target =
                    reference.strip_prefix('#').and_then(|pointer| document.pointer(pointer));
                all.extend(target.map(|target| (target, true)));
            }
            _ if matches!(&keyword[..], "$defs" | "definitions") => {}
            (Some(true), Value::Object(named)) => all.extend(named.values().map(with_place)),
            (Some(false), Value::Array(listed)) => all.extend(listed.iter().map(with_place)),
            (Some(false), inner) => all.push(with_place(inner)),
            _ => {}
        }
    }
    all
}

pub fn refuse_deep_nesting(document: &Value) -> Result<(), SchemaError> {
    fn fits(value: &Value, levels: usize) -> bool {
        let fits = |inner| levels > 0 && fits(inner, levels - 1);
        match value {
            Value::Array(items) => items.iter().all(fits),
            Value::Object(members) => members.values().all(fits),
            _ => true,
        }
    }
    fits(document, MAX_NESTING).then_some(()).ok_or_else(|| too_deep(MAX_NESTING, ""))
}

fn too_deep(levels: usize, how: &str) -> SchemaError {
    SchemaError::new(format!("the schema is nested more than {levels} levels deep{how}"))
}

/// Whether `test` holds for any schema that the root applies, at any depth.
pub fn any_in_use(document: &Value, test: &dyn Fn(&Map<String, Value>) -> bool) -> bool {
    let (mut seen, mut pending) = (std::collections::HashSet::new(), vec![document]);
    while let Some(schema) = pending.pop() {
        if seen.insert(std::ptr::from_ref(schema)) {
            if schema.as_object().is_some_and(test) {
                return true;
            }
            pending.extend(applied(schema, document).into_iter().map(|(inner, _)| inner));
        }
    }
    false
}

pub fn too_many_forms() -> SchemaError {
    SchemaError::new(
        "a reference leads back to itself with no object or array between, or through too many unions",
    )
}

/// Refuses references that make a small document a very deep or wide schema.
pub fn refuse_tangled(document: &Value) -> Result<(), SchemaError> {
    let mut sizes =
        Sizes { document, depths: HashMap::new(), widths: HashMap::new(), fields: Vec::new() };
    sizes.depth(document, 0)?;
    let mut left = MAX_TEXT;
    let mut all = sizes.fields.iter();
    all.try_for_each(|field| spell_out(field, document, MAX_DEPTH, &mut left))
        .ok_or_else(|| SchemaError::new("the schema repeats too much text through its references"))
}

/// Counts down what a prompt says about one field. An object's own fields are counted apart.
fn spell_out(schema: &Value, document: &Value, levels: usize, left: &mut usize) -> Option<()> {
    let own = schema
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(keyword, _)| holds_by_name(keyword).is_none());
    *left = left.checked_sub(own.map(|(_, value)| size(value).0).sum::<usize>() + 1)?;
    if schema.get("properties").is_some() {
        return Some(());
    }
    let inner = applied(schema, document);
    // A list may hold itself, and is described only so far down.
    let mut inner = inner.into_iter().filter_map(|(inner, in_place)| {
        Some((inner, if in_place { levels } else { levels / 4 }.checked_sub(1)?))
    });
    inner.try_for_each(|(inner, levels)| spell_out(inner, document, levels, left))
}

struct Sizes<'s> {
    document: &'s Value,
    depths: HashMap<*const Value, usize>,
    widths: HashMap<*const Value, usize>,
    fields: Vec<&'s Value>,
}

impl<'s> Sizes<'s> {
    /// A schema that is met inside itself adds nothing.
    fn depth(&mut self, schema: &'s Value, above: usize) -> Result<usize, SchemaError> {
        let known = self.depths.get(&std::ptr::from_ref(schema)).copied();
        if above + known.unwrap_or(0) > MAX_DEPTH {
            return Err(too_deep(MAX_DEPTH, " through its references"));
        } else if let Some(known) = known {
            return Ok(known);
        }
        self.depths.insert(schema, 0);
        self.width(schema, 0).ok_or_else(too_many_forms)?;
        self.fields.extend(schema["properties"].as_object().into_iter().flat_map(Map::values));
        let mut depth = 0;
        for (inner, _) in applied(schema, self.document) {
            depth = depth.max(1 + self.depth(inner, above + 1)?);
        }
        self.depths.insert(schema, depth);
        Ok(depth)
    }

    fn width(&mut self, schema: &'s Value, above: usize) -> Option<usize> {
        if let Some(known) = self.widths.get(&std::ptr::from_ref(schema)) {
            return Some(*known).filter(|width| *width > 0);
        }
        self.widths.insert(schema, 0);
        let mut width = 1;
        for (inner, _) in
            applied(schema, self.document).into_iter().filter(|(_, in_place)| *in_place)
        {
            width += (above < MAX_DEPTH).then(|| self.width(inner, above + 1))??;
        }
        self.widths.insert(schema, width);
        (width <= MAX_AT_ONE_PLACE).then_some(width)
    }
}

/// How many values `value` is made of, and the length of the longest path to one.
pub fn size(value: &Value) -> (usize, usize) {
    let add = |(count, longest): (usize, usize), (key_len, inner): (usize, &Value)| {
        let (more, len) = size(inner);
        (count + more, longest.max(key_len + len))
    };
    match value {
        Value::Array(items) => items.iter().map(|item| (4, item)).fold((1, 0), add),
        Value::Object(members) => {
            members.iter().map(|(key, inner)| (key.len() + 1, inner)).fold((1, 0), add)
        }
        Value::String(text) => (1 + text.len() / 16, 0),
        _ => (1, 0),
    }
}

/// The bytes of text in `value`, past the first 200 of each string. Only those can be slow to match.
pub fn long_text_bytes(value: &Value) -> usize {
    let past_start = |text: &String| text.len().saturating_sub(200);
    match value {
        Value::Array(items) => items.iter().map(long_text_bytes).sum(),
        Value::Object(members) => {
            members.iter().map(|(key, inner)| past_start(key) + long_text_bytes(inner)).sum()
        }
        Value::String(text) => past_start(text),
        _ => 0,
    }
}
