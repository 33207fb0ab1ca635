//! JSON Schema out.

use std::collections::BTreeMap;

use feather_core::{Field, Presence, Provider, Schema, StructuredOutput, Value};
use serde_json::json;

use crate::cases::types::*;

const PROVIDERS: [Provider; 4] =
    [Provider::OpenAi, Provider::Anthropic, Provider::Gemini, Provider::LlamaCpp];

#[derive(StructuredOutput)]
#[allow(dead_code)]
struct Ticket {
    /// What went wrong.
    #[feather(source_label = "Subject", max_length = 80, pattern = r"^\w.*$")]
    title: String,
    #[feather(gt = 0, lt = 1)]
    score: f64,
    #[feather(presence = "omittable", gt = 0)]
    copies: Option<u8>,
    #[feather(min_items = 2, max_items = 4)]
    moods: Vec<Sentiment>,
    mood: Option<Sentiment>,
    link: url::Url,
    at: (u8, bool),
}

#[test]
fn snapshots() {
    let schema = Schema::of::<Ticket>();
    insta::assert_snapshot!("standard", format!("{:#}", schema.to_json_schema()));
    let forms = PROVIDERS
        .map(|provider| format!("{provider:?}: {}", schema.to_json_schema_for(provider).unwrap()));
    insta::assert_snapshot!("providers", forms.join("\n\n"));
}

#[test]
fn the_standard_form_accepts_every_labelled_value() {
    fn check<T: StructuredOutput>(value: &Value) {
        let document = Schema::of::<T>().to_json_schema();
        assert!(
            jsonschema::meta::is_valid(&document) && jsonschema::is_valid(&document, value),
            "{document} {value}"
        );
    }
    for case in crate::cases::all() {
        case.value.iter().for_each(|value| crate::cases::with_type!(case.schema, check(value)));
    }
}

#[test]
fn extract_reads_whatever_a_provider_may_generate() {
    fn check<T: StructuredOutput + serde::Serialize>(value: Value) {
        for provider in PROVIDERS {
            let form = Schema::of::<T>().to_json_schema_for(provider).unwrap();
            let generated = [value.clone(), json!({"value": value})]
                .into_iter()
                .find(|value| jsonschema::is_valid(&form, value));
            let generated = generated.unwrap_or_else(|| panic!("{provider:?} {form}"));
            assert_eq!(
                T::extract(&generated.to_string()).map(|read| json!(read)),
                Ok(value.clone()),
                "{provider:?}"
            );
        }
    }
    check::<Action>(json!({"tool": "search", "query": "a", "limit": 1}));
    check::<Vec<Order>>(json!([{"name": "a", "quantity": 1}]));
    check::<Vec<u8>>(json!([1]));
    check::<Option<Order>>(Value::Null);
    check::<Sentiment>(json!("neutral"));
    check::<String>(json!("Use {a}."));
    check::<bool>(json!(false));
    check::<DogAge>(json!(3));
}

#[test]
fn what_a_provider_cannot_express_is_an_error() {
    #[derive(StructuredOutput)]
    #[allow(dead_code)]
    struct Chain {
        counts: BTreeMap<String, u8>,
        next: Option<Box<Chain>>,
    }
    let error = |schema: &Schema, provider| {
        schema.to_json_schema_for(provider).err().map_or_default(|error| error.to_string())
    };
    assert!(
        error(&Schema::of::<Chain>(), Provider::OpenAi)
            .starts_with("counts: OpenAI can't express a map")
    );
    assert_eq!(error(&Schema::of::<Chain>(), Provider::Gemini), "");
    assert!(
        error(&Schema::of::<Node>(), Provider::Gemini).contains("except through an optional field")
    );
    assert!(error(&Schema::of::<Node>(), Provider::Anthropic).contains("Node holds itself"));
    assert_eq!(error(&Schema::of::<Node>(), Provider::OpenAi), "");
    assert!(error(&Schema::of::<Value>(), Provider::Anthropic).contains("a value of any type"));

    let optional = |count| {
        (0..count)
            .map(|n| Field::boolean().output_name(format!("k{n}")).presence(Presence::Nullable))
    };
    assert_eq!(
        error(&Schema::builder().fields(optional(40)).build().unwrap(), Provider::Anthropic),
        ""
    );
    assert!(
        error(&Schema::builder().fields(optional(41)).build().unwrap(), Provider::Anthropic)
            .contains("at most 16")
    );
    let nested = (0..10).fold(Field::boolean(), |inner, _| Field::object([inner.output_name("a")]));
    assert!(
        error(&Schema::builder().field(nested.output_name("a")).build().unwrap(), Provider::OpenAi)
            .contains("10 levels")
    );
}

#[test]
fn a_wrapper_takes_no_key_of_the_rows() {
    #[derive(Debug, PartialEq, StructuredOutput)]
    struct Reading {
        value: Option<Vec<u8>>,
    }
    let form = Schema::of::<Vec<Reading>>().to_json_schema_for(Provider::OpenAi).unwrap();
    assert_eq!(form["required"], json!(["root_value"]));
    assert_eq!(Vec::<Reading>::extract(r#"{"root_value": []}"#), Ok(vec![]));
    assert_eq!(
        Vec::<Reading>::extract(r#"{"root_value": [{"value": [1]}]}"#),
        Ok(vec![Reading { value: Some(vec![1]) }])
    );
    let error = Schema::of::<Value>().to_json_schema_for(Provider::Gemini).unwrap_err();
    assert!(error.to_string().contains("field of a struct"), "{error}");
}

#[test]
fn a_key_that_a_closed_object_would_lack_is_an_error() {
    let document = json!({"type": "object", "properties": {"a": {"type": "integer"}}, "if": {"required": ["a"]}, "then": {"required": ["b"]}});
    let error = Schema::from_json_schema(&document)
        .unwrap()
        .to_json_schema_for(Provider::OpenAi)
        .unwrap_err();
    assert!(error.to_string().contains("\"then\""), "{error}");
}
