//! The formats of an imported string that are read as a derived type's are.

use serde_json::Value;

use super::import::Keywords;
use crate::read::coerce;
use crate::read::types::dates;
use crate::report::ValueType;
use crate::shape::{Format, Misread};
use crate::syntax::number;

/// Every pattern that pydantic gives the string form of a `Decimal` starts so.
const PYDANTIC_DECIMAL: &str = "^(?!^[-+.]*$)";

/// The format that a string's keywords ask for.
pub fn of(schema: &Keywords) -> Option<&'static Format> {
    let text = |keyword| schema.get(keyword).and_then(Value::as_str);
    if text("pattern").is_some_and(|pattern| pattern.starts_with(PYDANTIC_DECIMAL)) {
        return Some(&DECIMAL);
    }
    Some(match text("format")? {
        "date" => &dates::jiff::DATE,
        "time" | "partial-time" => &dates::jiff::TIME,
        // zod's pattern takes no offset but `Z`, unless it is told to.
        "date-time"
            if text("pattern")
                .is_some_and(|pattern| pattern.contains('Z') && !pattern.contains("[+-]")) =>
        {
            &dates::jiff::UTC
        }
        "date-time" => &dates::jiff::WITH_OFFSET,
        "partial-date-time" => &dates::jiff::LOCAL,
        "decimal" => &DECIMAL,
        _ => return None,
    })
}

/// Whether a string's pattern only spells its format out. The check still applies it.
pub fn implies_pattern(schema: &Keywords) -> bool {
    let pattern = schema.get("pattern").and_then(Value::as_str).unwrap_or_default();
    match schema.get("format").and_then(Value::as_str) {
        _ if pattern.starts_with(PYDANTIC_DECIMAL) => !pattern.contains('{'),
        Some("partial-time" | "partial-date-time" | "decimal") => true,
        // One that a person wrote is shorter, and says more than the format.
        Some(_) => pattern.len() > 40,
        None => false,
    }
}

/// A decimal of any length, as text.
static DECIMAL: Format = Format {
    of: ValueType::Decimal,
    normalize: |text| {
        let is_json = number::is_json(text);
        let json = if is_json { text.into() } else { coerce::decimal(text)? };
        Ok::<_, Misread>((coerce::without_exponent(&json)?.into(), !is_json))
    },
    compare: |a, b| a.parse::<f64>().ok()?.partial_cmp(&b.parse().ok()?),
    sample: |n| format!("{}.50", n + 1),
};

/// Whether `""` is no value of a format, and so means that a field is missing.
pub fn needs_text(format: &Value) -> bool {
    ["email", "uri", "uuid", "duration", "hostname", "ipv4", "ipv6"]
        .iter()
        .any(|name| format == name)
}
