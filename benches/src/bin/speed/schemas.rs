//! Run-time schemas, against serde_json's `Value` followed by jsonschema.

use feather_benches::timing::{self, job, race, show};
use feather_benches::workloads::{self, Target, Visitor};
use feather_core::{Field, Presence, Schema, Value};

/// A builder's field for a plain JSON Schema, so that both sides check the same rules.
fn built(schema: &Value) -> Field {
    let name = schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or_default();
    let mut field = match name {
        "object" => Field::object(
            schema["properties"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| built(value).output_name(key)),
        ),
        "array" => built(&schema["items"]).repeatable(),
        "integer" => Field::integer(),
        "number" => Field::float(),
        "boolean" => Field::boolean(),
        _ => Field::string(),
    };
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let count = value.as_u64().unwrap_or_default() as usize;
        field = match keyword.as_str() {
            "minimum" => field.ge(value.clone()),
            "maximum" => field.le(value.clone()),
            "exclusiveMinimum" => field.gt(value.clone()),
            "minItems" => field.min_items(count),
            "maxItems" => field.max_items(count),
            "enum" => field.allowed_values(value.as_array().cloned().unwrap_or_default()),
            "type" if value.is_array() => field.presence(Presence::Nullable),
            _ => field,
        };
    }
    field
}

struct Schemas;

impl Visitor for Schemas {
    fn visit<T: Target>(&mut self, name: &str, json: &str) {
        let document = Schema::of::<T>().to_json_schema();
        if document["type"] != "object" {
            return;
        }
        let validator = jsonschema::validator_for(&document).expect("a valid schema");
        let built = Schema::builder().root(built(&document)).build().expect("a sound schema");
        let imported = Schema::from_json_schema(&document).expect("a valid schema");
        let pair = |json| {
            serde_json::from_str::<Value>(json).ok().filter(|value| validator.is_valid(value))
        };
        assert!(
            pair(json).is_some() && built.extract(json).is_ok() && imported.extract(json).is_ok()
        );
        let [pair, built, imported, repair] = race([
            job(json, pair),
            job(json, |json| built.extract(json)),
            job(json, |json| imported.extract(json)),
            job(json, feather_core::repair),
        ]);
        println!(
            "| {name} | {} | {:.2}× | {:.2}× | {} |",
            show(pair),
            pair / built,
            pair / imported,
            show(repair)
        );
    }
}

pub fn run() {
    timing::heading(
        "Run-time schemas",
        &["workload", "Value + jsonschema", "built", "imported", "repair"],
    );
    workloads::core(&mut Schemas);
}
