//! JSON Schema in.

use feather_core::{Mode, Options, PromptOptions, PromptStyle, Provider, Schema};
use serde_json::{Value, json};

use crate::support::{check, describe};

fn reads(schema: Value, table: &[(&str, &str)]) {
    let schema = Schema::from_json_schema(&schema).unwrap();
    check(
        |reply| {
            schema
                .extract(reply)
                .map_or_else(|error| describe::<()>(Err(error)), |value| value.to_string())
        },
        table,
    );
}

fn pydantic() -> Value {
    json!({
        "$defs": {
            "Kind": {"enum": ["cat", "dog"], "title": "Kind", "type": "string"},
            "Pet": {
                "type": "object", "title": "Pet", "required": ["kind"], "additionalProperties": false,
                "properties": {"kind": {"$ref": "#/$defs/Kind"}, "young": {"type": "array", "items": {"$ref": "#/$defs/Pet"}, "default": []}}
            }
        },
        "type": "object", "title": "Owner", "required": ["name"],
        "properties": {
            "name": {"type": "string", "title": "Full name", "description": "As on the card."},
            "age": {"anyOf": [{"type": "integer", "minimum": 0, "multipleOf": 2}, {"type": "null"}], "default": null, "title": "Age"},
            "size": {"type": "number"},
            "pet": {"$ref": "#/$defs/Pet"}
        }
    })
}

#[test]
fn an_imported_schema_keeps_its_own_meaning() {
    reads(
        pydantic(),
        &[
            (
                r#"{"name": "", "age": null, "size": 7, "extra": [null]}"#,
                r#"{"name":"","age":null,"size":7,"extra":[null]}"#,
            ),
            (
                "{'Full name': 'A', age: '4', size: null, pet: {kind: Cat, young: {kind: dog}}}",
                r#"{"name":"A","age":4,"pet":{"kind":"cat","young":[{"kind":"dog"}]}}"#,
            ),
            (r#"{"name": "A", "age": 3}"#, "invalid age:schema"),
            (
                r#"{"name": null, "age": -2, "pet": {"kind": "cat", "x": 1}}"#,
                "invalid name:missing age:out_of_range pet.x:unknown_key",
            ),
        ],
    );
    insta::assert_snapshot!(Schema::from_json_schema(&pydantic()).unwrap().dump_prompt());
}

#[test]
fn no_keyword_is_ignored() {
    reads(
        json!({"type": "array", "uniqueItems": true, "items": {"type": "string", "pattern": "^a"}}),
        &[("['a', 'b']", "invalid [1]:pattern"), ("['a', 'a']", "invalid :schema")],
    );
    reads(
        json!({"properties": {"a": {}}, "dependentRequired": {"a": ["b"]}}),
        &[("{a: 1}", "invalid b:missing")],
    );
    reads(
        json!({"oneOf": [{"type": "integer"}, {"minimum": 2}]}),
        &[("1", "1"), ("3", "invalid :schema")],
    );
    reads(
        json!({"allOf": [{"properties": {"a": {"type": "integer"}}}, {"properties": {"b": {"type": "boolean"}}, "required": ["b"]}]}),
        &[("{a: '1', b: yes}", r#"{"a":1,"b":true}"#)],
    );
    reads(json!(false), &[("{}", "invalid :schema")]);
}

#[test]
fn a_union_does_not_change_what_already_fits() {
    let form =
        |x: Value| json!({"type": "object", "properties": {"k": {"type": "integer"}, "x": x}});
    reads(
        json!({"anyOf": [form(json!({"type": "integer"})), form(json!({"type": ["string", "null"]}))]}),
        &[
            (r#"{"k": 1, "x": null}"#, r#"{"k":1,"x":null}"#),
            (r#"{"k": 1, "x": ""}"#, r#"{"k":1,"x":""}"#),
            (r#"{"k": "1"}"#, r#"{"k":1}"#),
        ],
    );
}

#[test]
fn strict_coerces_nothing() {
    let schema = Schema::from_json_schema(&pydantic()).unwrap();
    let strict = |reply: &str| {
        describe(
            schema.extract_with(reply, &Options::new().mode(Mode::Strict)).map(|found| found.value),
        )
    };
    check(
        strict,
        &[
            (r#"{"name": "A", "age": 2.0}"#, r#"{"name":"A","age":2.0}"#),
            (r#"{"name": 1}"#, "invalid name:wrong_type"),
        ],
    );
}

#[test]
fn a_bad_schema_is_a_clear_error() {
    let faults = [
        (json!({"$ref": "https://example.invalid/a.json"}), "can't be resolved"),
        (json!({"$ref": "file:///no/such/schema.json"}), "can't be resolved"),
        (json!({"$ref": "#/$defs/Nothing"}), "can't be resolved"),
        (json!({"type": "text"}), "not a valid JSON Schema"),
        (json!({"anyOf": [{"$ref": "#"}, {"type": "null"}]}), "leads back to itself"),
        ((0..200).fold(json!({}), |inner, _| json!({"items": inner})), "nested more than 128"),
    ];
    for (schema, wanted) in faults {
        let error = Schema::from_json_schema(&schema).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn every_issue_is_placed_at_its_value() {
    let schema = Schema::from_json_schema(&json!({"type": "object", "properties": {
        "a": {"type": "integer"},
        "id": {"type": "string", "pattern": "^[0-9]+$"},
        "evens": {"type": "array", "items": {"multipleOf": 2}},
    }}))
    .unwrap();
    let places = |reply: &str| {
        let error = schema.extract(reply).unwrap_err();
        let issues = error.issues().iter();
        issues
            .map(|issue| format!("{} at {}", issue.path(), issue.place().unwrap().offset))
            .collect::<Vec<_>>()
    };
    assert_eq!(places(r#"{"a": "x", "id": "zz"}"#), ["a at 6", "id at 17"]);
    assert_eq!(places(r#"{"a": 1, "Evens": [2, 3, 4, 5]}"#), ["evens[1] at 22", "evens[3] at 28"]);
}

#[test]
fn the_parts_of_an_intersection_all_reach_the_prompt() {
    let prompt = |later: Value| {
        let first = json!({"properties": {"a": {"type": "integer"}}});
        Schema::from_json_schema(&json!({"allOf": [first, later]})).unwrap().dump_prompt()
    };
    assert!(prompt(json!({"required": ["a"]})).contains("{\n  \"a\": int\n}"));
    assert!(prompt(json!({"properties": {"a": {"minimum": 7}}})).contains("\"minimum\": 7"));
    assert!(prompt(json!({"properties": {}, "maxProperties": 3})).contains("\"maxProperties\": 3"));
}

/// What schemars writes for a flattened enum, and for a tagged variant that holds a struct.
fn schemars() -> Value {
    json!({
        "type": "object", "required": ["id"],
        "properties": {
            "id": {"type": "integer", "multipleOf": 5},
            "level": {"oneOf": [{"const": "P1", "description": "An outage"}, {"enum": ["P2", "P3"]}]},
        },
        "oneOf": [
            {"type": "object", "$ref": "#/$defs/Count", "properties": {"type": {"const": "a"}}, "required": ["type"]},
            {"type": "object", "properties": {"type": {"const": "b"}}, "required": ["type"]},
        ],
        "$defs": {"Count": {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}},
    })
}

#[test]
fn forms_beside_properties_guide_reading_prompts_and_providers() {
    reads(
        schemars(),
        &[
            (
                "{id: '5', level: 'p1', type: 'A', n: '3'}",
                r#"{"id":5,"level":"P1","type":"a","n":3}"#,
            ),
            ("{id: 5, type: 'b'}", r#"{"id":5,"type":"b"}"#),
            ("{id: 5, type: 'a'}", "invalid n:missing"),
        ],
    );
    let schema = Schema::from_json_schema(&schemars()).unwrap();
    insta::assert_snapshot!(schema.dump_prompt());
    let form = schema.to_json_schema_for(Provider::OpenAi).unwrap();
    let reply = json!({"value": {"id": 5, "level": null, "type": "a", "n": 3}});
    assert!(jsonschema::is_valid(&form, &reply), "{form}");
    assert_eq!(schema.extract(&reply.to_string()), Ok(json!({"id": 5, "type": "a", "n": 3})));
}

#[test]
fn a_part_that_holds_itself_ends() {
    let node = json!({"$ref": "#/$defs/Node", "properties": {"tag": {"type": "integer"}}});
    reads(
        json!({"allOf": [{"$ref": "#/$defs/Node"}, {"required": ["next"]}], "$defs": {"Node": {"properties": {"next": node}}}}),
        &[("{next: {tag: '1'}}", r#"{"next":{"tag":1}}"#)],
    );
}

#[test]
fn an_imported_prompt_names_keys_null_and_valid_samples() {
    let schema = |properties: Value| {
        let required = Vec::from_iter(properties.as_object().unwrap().keys());
        let document = json!({"type": "object", "properties": properties, "required": required, "$defs": {"Colour": {"enum": ["red", "blue"]}}});
        Schema::from_json_schema(&document).unwrap()
    };
    let example = PromptOptions::new().style(PromptStyle::Example);
    let pydantic = schema(json!({
        "stock": {"type": "object", "additionalProperties": {"type": "integer", "multipleOf": 5}, "propertyNames": {"$ref": "#/$defs/Colour"}},
        "age": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        "born": {"type": "string", "format": "date"},
    }));
    insta::assert_snapshot!(
        [
            pydantic.dump_prompt_with(&example),
            pydantic.extract("{stock: {Red: 5}}").unwrap_err().retry_prompt()
        ]
        .join("\n\n")
    );
    let unknown = schema(json!({"code": {"type": "string", "pattern": "^X"}}));
    assert_eq!(unknown.dump_prompt_with(&example), unknown.dump_prompt());
}
