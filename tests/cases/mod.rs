//! The reply cases and their target types. The benchmarks and the fuzz targets use this too.

#![allow(dead_code, reason = "each user needs a part of it")]

pub mod types;

use serde_json::Value;

#[derive(serde::Deserialize)]
pub struct Case {
    pub id: String,
    pub schema: String,
    pub reply: String,
    pub value: Option<Value>,
    #[serde(default)]
    pub error: Vec<String>,
    #[serde(default)]
    pub paths: Vec<String>,
    #[serde(default)]
    pub may_refuse: bool,
}

pub fn all() -> Vec<Case> {
    let lines = include_str!("replies.jsonl").lines().chain(include_str!("models.jsonl").lines());
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A case with a JSON Schema of its own. With no `value`, it must be refused.
#[derive(serde::Deserialize)]
pub struct SchemaCase {
    pub id: String,
    pub schema: Value,
    pub reply: String,
    #[serde(default, deserialize_with = "present")]
    pub value: Option<Value>,
    #[serde(default)]
    pub may_refuse: bool,
}

/// `null` is a value too.
fn present<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Option<Value>, D::Error> {
    serde::Deserialize::deserialize(json).map(Some)
}

pub fn with_schemas(jsonl: &str) -> Vec<SchemaCase> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub const IMPORTS: &str = include_str!("imports.jsonl");
pub const NOTATIONS: &str = include_str!("notations.jsonl");
pub const READING: &str = include_str!("reading.jsonl");

pub fn json_schemas() -> Value {
    serde_json::from_str(include_str!("schemas.json")).unwrap()
}

/// Calls a generic function with the type that a case names.
macro_rules! with_type {
    ($name:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::cases::types::*;
        match &*$name {
            "Order" => $function::<Order>($($argument),*),
            "Invoice" => $function::<Invoice>($($argument),*),
            "Review" => $function::<Review>($($argument),*),
            "Person" => $function::<Person>($($argument),*),
            "CodeEdit" => $function::<CodeEdit>($($argument),*),
            "Action" => $function::<Action>($($argument),*),
            "Node" => $function::<Node>($($argument),*),
            "Pet" => $function::<Pet>($($argument),*),
            "Items" => $function::<Vec<Item>>($($argument),*),
            "Strings" => $function::<Vec<String>>($($argument),*),
            "Sentiment" => $function::<Sentiment>($($argument),*),
            "Bool" => $function::<bool>($($argument),*),
            "Int" => $function::<i64>($($argument),*),
            "Float" => $function::<f64>($($argument),*),
            "Any" => $function::<serde_json::Value>($($argument),*),
            other => panic!("no type is named {other}"),
        }
    }};
}
pub(crate) use with_type;

/// Whether `got` is the labelled value. `7` and `7.0` are the same, an absent key is `null`, and
/// with `extra_keys`, keys that the label lacks don't count.
pub fn same(wanted: &Value, got: &Value, extra_keys: bool) -> bool {
    match (wanted, got) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b, extra_keys))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.iter().all(|(key, value)| same(value, &got[key], extra_keys))
                && (extra_keys || b.keys().all(|key| a.contains_key(key)))
        }
        _ => wanted == got,
    }
}
