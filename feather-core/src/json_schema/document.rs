//! Makes a standard JSON Schema of what people pass for one.

use serde_json::{Map, Value, json};

use super::{formats, subschemas};

/// zod bounds every integer so, since JavaScript has no larger ones.
pub const JAVASCRIPT_MAX: f64 = 9_007_199_254_740_991.0;

/// The keys under which APIs put a schema, beside its name and description.
const ENVELOPE_KEYS: [&str; 8] = [
    "schema",
    "json_schema",
    "function",
    "parameters",
    "parametersJsonSchema",
    "input_schema",
    "inputSchema",
    "format",
];

pub fn standardised(document: &Value) -> Value {
    let mut document = opened(document);
    let draft = document["$schema"].as_str().unwrap_or_default().to_owned();
    subschemas::each_mut(&mut document, &mut |schema| {
        lower_types(schema);
        if !draft.contains("draft-04") {
            exclusive_flags(schema);
        }
        if !draft.contains("draft-0") && !draft.contains("2019") {
            list_under_items(schema);
        }
        nullable(schema);
    });
    require_discriminators(&mut document);
    document
}

/// The schema in an envelope. It takes the envelope's description if it has none.
fn opened(document: &Value) -> Value {
    let says_something = match document["type"].as_str() {
        Some(name) => !matches!(name, "function" | "json_schema"),
        None => ["type", "properties", "$ref", "items", "anyOf", "oneOf", "allOf", "enum"]
            .iter()
            .any(|keyword| document.get(keyword).is_some()),
    };
    let inner = ENVELOPE_KEYS.iter().map(|key| &document[key]).find(|inner| inner.is_object());
    let Some(mut inner) = inner.filter(|_| !says_something).map(opened) else {
        return document.clone();
    };
    if inner.get("description").is_none() && document["description"].is_string() {
        inner["description"] = document["description"].clone();
    }
    inner
}

/// Gemini writes types in capitals, and counts as strings.
fn lower_types(schema: &mut Map<String, Value>) {
    if let Some(Value::String(name)) = schema.get_mut("type") {
        name.make_ascii_lowercase();
    }
    for (keyword, value) in schema {
        let is_count = matches!(keyword.get(..3), Some("min" | "max"))
            && matches!(&keyword[3..], "Items" | "Length" | "Properties");
        if is_count && let Some(Ok(count)) = value.as_str().map(str::parse::<u64>) {
            *value = count.into();
        }
    }
}

/// OpenAPI 3.0 has the exclusive keyword as a flag beside the bound.
fn exclusive_flags(schema: &mut Map<String, Value>) {
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(is_exclusive) = schema.get(flag).and_then(Value::as_bool) {
            match is_exclusive.then(|| schema.shift_remove(bound)).flatten() {
                Some(limit) => schema.insert(flag.into(), limit),
                None => schema.shift_remove(flag),
            };
        }
    }
}

fn list_under_items(schema: &mut Map<String, Value>) {
    if schema.get("items").is_some_and(Value::is_array) {
        for (old, new) in [("items", "prefixItems"), ("additionalItems", "items")] {
            let value = schema.shift_remove(old);
            schema.extend(value.map(|value| (new.into(), value)));
        }
    }
}

/// OpenAPI 3.0's `nullable`.
fn nullable(schema: &mut Map<String, Value>) {
    if schema.get("nullable").is_none_or(|flag| !flag.is_boolean())
        || schema.shift_remove("nullable") != Some(Value::Bool(true))
    {
        return;
    }
    let is_outer = |keyword: &str| {
        matches!(keyword, "title" | "description" | "default" | "definitions" | "examples")
            || keyword.starts_with('$') && keyword != "$ref"
    };
    let has_parts = ["$ref", "allOf", "anyOf", "oneOf", "const", "enum"];
    match schema.get("type").and_then(Value::as_str) {
        Some(name) if name != "null" && !has_parts.iter().any(|key| schema.contains_key(*key)) => {
            schema.insert("type".into(), json!([name, "null"]));
        }
        _ => {
            let inner: Map<_, _>;
            (*schema, inner) =
                std::mem::take(schema).into_iter().partition(|(key, _)| is_outer(key));
            schema.insert("anyOf".into(), json!([inner, {"type": "null"}]));
        }
    }
}

/// pydantic can't read a member of a tagged union without its tag, even if that has a default.
fn require_discriminators(document: &mut Value) {
    let mut referred = Vec::new();
    let require = |form: &mut Value, key: &Value| {
        if let Some(form) = form.as_object_mut()
            && let Value::Array(required) = form.entry("required").or_insert(json!([]))
            && !required.contains(key)
        {
            required.push(key.clone());
        }
    };
    subschemas::each_mut(document, &mut |schema| {
        let key = schema.get("discriminator").and_then(|tag| tag.get("propertyName"));
        let Some(key) = key.filter(|key| key.is_string()).cloned() else { return };
        let unions =
            schema.iter_mut().filter(|(keyword, _)| matches!(&keyword[..], "oneOf" | "anyOf"));
        for form in unions.filter_map(|(_, forms)| forms.as_array_mut()).flatten() {
            match form["$ref"].as_str().and_then(|reference| reference.strip_prefix('#')) {
                Some(pointer) => referred.push((pointer.to_owned(), key.clone())),
                None => require(form, &key),
            }
        }
    });
    for (pointer, key) in referred {
        document.pointer_mut(&pointer).into_iter().for_each(|form| require(form, &key));
    }
}

/// What the model is shown of a schema.
pub fn without_boilerplate(mut document: Value) -> Value {
    subschemas::each_mut(&mut document, &mut |schema| {
        let implies_pattern = formats::implies_pattern(schema);
        let is_number = schema.get("type").is_some_and(|name| {
            name.to_string().contains("integer") || name.to_string().contains("number")
        });
        if schema.get("items") == Some(&Value::Bool(false)) {
            let len = schema.get("prefixItems").and_then(Value::as_array).map_or(0, Vec::len);
            schema.shift_remove("items");
            schema.entry("maxItems").or_insert(len.into());
        }
        schema.retain(|keyword, value| match &keyword[..] {
            "minimum" | "maximum" => value.as_f64().map(f64::abs) != Some(JAVASCRIPT_MAX),
            "pattern" => !implies_pattern,
            "format" => !is_number,
            _ => true,
        });
    });
    document
}
