//! JSON Schema in.

use feather_core::{
    ErrorKind, Mode, Options, PromptOptions, PromptStyle, Provider, Schema, StructuredOutput,
};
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

fn record(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": properties, "required": required})
}

#[test]
fn formats_are_coerced_and_checked_under_every_draft() {
    for draft in
        ["http://json-schema.org/draft-04/schema#", "https://json-schema.org/draft/2020-12/schema"]
    {
        let of = |format| json!({"$schema": draft, "type": "array", "items": {"type": "string", "format": format}});
        let reads = |format, text: &str| {
            Schema::from_json_schema(&of(format))
                .unwrap()
                .extract(&json!([text]).to_string())
                .ok()
                .map(|list| list[0].clone())
        };
        assert_eq!(reads("date", "4 March 2026").unwrap(), "2026-03-04");
        assert_eq!(reads("time", "3:30 pm").unwrap(), "15:30:00");
        assert_eq!(
            reads("date-time", "2026-03-04 10:00+09:00").unwrap(),
            "2026-03-04T10:00:00+09:00"
        );
        for format in ["date", "time", "date-time", "uuid", "uuid4", "duration", "email", "uri"] {
            assert_eq!(reads(format, "banana"), None, "{format}");
        }
    }
}

#[test]
fn a_decimal_keeps_its_digits_and_its_bounds() {
    let text = json!({"type": "string", "pattern": r"^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$"});
    let schema = Schema::from_json_schema(&record(
        json!({"p": {"anyOf": [{"type": "number", "minimum": 0}, text]}}),
    ))
    .unwrap();
    assert_eq!(schema.extract("{p: 12345678901234567.10}").unwrap()["p"], "12345678901234567.10");
    assert_eq!(schema.extract("{p: '$1,234.50'}").unwrap()["p"], "1234.50");
    assert!(schema.extract("{p: '-1'}").is_err());
    let bare = json!({"anyOf": [{"type": "number", "minimum": 0}, {"type": "string"}]});
    let schema = Schema::from_json_schema(&json!({"type": "array", "items": bare})).unwrap();
    assert_eq!(
        schema.extract("[1.50, 0.1234567890123456789]").unwrap(),
        json!([1.5, "0.1234567890123456789"])
    );
    assert!(schema.extract("['-1']").is_err());
}

#[test]
fn an_open_object_with_no_closer_is_cut_off() {
    let mut open = record(json!({"a": {"type": "string"}}));
    let kind = |schema: &Value, reply| {
        Schema::from_json_schema(schema).unwrap().extract(reply).unwrap_err().kind()
    };
    assert_eq!(kind(&open, r#"{"a": "x", "b": "y""#), ErrorKind::Truncated);
    open["additionalProperties"] = json!(true);
    assert_eq!(kind(&open, r#"{"a": "x""#), ErrorKind::Truncated);
}

#[test]
fn every_description_reaches_the_model_and_no_boilerplate_does() {
    let said = |what: &str, name: &str| json!({"type": name, "description": what});
    let mut document = record(json!({
        "list": {"type": "array", "items": said("ITEM", "string")},
        "rows": {"type": "array", "items": {"$ref": "#/$defs/Row"}, "description": "ROWS"},
        "either": {"anyOf": [said("FIRST", "string"), said("SECOND", "integer")]},
        "maybe": {"anyOf": [said("INNER", "string"), {"type": "null"}]},
        "count": {"type": "integer", "format": "uint32", "maximum": 9007199254740991u64},
        "pair": {"type": "array", "prefixItems": [said("LEFT", "string")], "items": false},
    }));
    document["description"] = json!("ROOT");
    document["$defs"] = json!({"Row": {"type": "object", "description": "ONE ROW", "properties": {"n": {"type": "integer"}}}});
    let schema = Schema::from_json_schema(&document).unwrap();
    let styles =
        [PromptStyle::Template, PromptStyle::Example, PromptStyle::Fields, PromptStyle::JsonSchema];
    let prompts = styles.map(|style| schema.dump_prompt_with(&PromptOptions::new().style(style)));
    let forms = [Provider::OpenAi, Provider::Anthropic, Provider::LlamaCpp]
        .map(|provider| schema.to_json_schema_for(provider).unwrap().to_string());
    for text in prompts.iter().chain(&forms) {
        for part in ["ROOT", "ITEM", "ROWS", "ONE ROW", "FIRST", "SECOND", "INNER", "LEFT"] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
        assert!(
            !["uint32", "9007199254740991", "\"items\":false", "\"items\": false"]
                .iter()
                .any(|part| text.contains(part)),
            "{text}"
        );
    }
}

#[test]
fn a_small_schema_that_means_a_vast_one_is_refused() {
    let next = |level: usize| json!({"$ref": format!("#/$defs/{}", level + 1)});
    let links: [fn(Value) -> Value; 2] =
        [|next| json!({"items": next}), |next| json!({"allOf": [next, next]})];
    for link in links {
        let defs: Value = (0..300)
            .map(|level| (level.to_string(), link(next(level))))
            .chain([("300".into(), json!({}))])
            .collect();
        assert!(Schema::from_json_schema(&json!({"$ref": "#/$defs/0", "$defs": defs})).is_err());
    }
}

#[test]
fn a_fault_deep_in_a_recursive_union_is_reported() {
    let group = |op| {
        record(json!({"op": {"const": op}, "args": {"type": "array", "items": {"$ref": "#"}}}))
    };
    let leaf =
        record(json!({"values": {"type": "array", "uniqueItems": true, "contains": {"const": 2}}}));
    let schema = Schema::from_json_schema(
        &json!({"anyOf": [group("and"), group("or"), group("not"), leaf]}),
    )
    .unwrap();
    for values in [json!([2, 2]), json!([1])] {
        let reply = (0..25)
            .fold(json!({"values": values}), |inner, _| json!({"op": "not", "args": [inner]}));
        assert_eq!(schema.extract(&reply.to_string()).unwrap_err().kind(), ErrorKind::Invalid);
    }
}

#[test]
fn llama_cpp_gets_no_pattern_that_can_leave_its_string() {
    let is_sent = |pattern| {
        let form = Schema::from_json_schema(&json!({"type": "string", "pattern": pattern}))
            .unwrap()
            .to_json_schema_for(Provider::LlamaCpp);
        form.unwrap().get("pattern").is_some()
    };
    assert!(is_sent(r"^[A-Z]{2}\.(a|b)$"));
    assert!(
        ![r"^.+$", "^[^@]+$", r"^a\/b$", r"^[\.]$", "^a$|^b$", "^[ -~]$"].into_iter().any(is_sent)
    );
}

#[test]
fn a_structs_tag_is_in_its_schema() {
    #[derive(Debug, StructuredOutput)]
    #[serde(tag = "type", deny_unknown_fields)]
    struct Ping {
        n: u8,
    }
    assert_eq!(Schema::of::<Ping>().to_json_schema()["properties"]["type"]["const"], "Ping");
    assert_eq!(Ping::extract(r#"{"type": "Ping", "n": 1}"#).unwrap().n, 1);
    assert_eq!(
        Ping::extract(r#"{"type": "Pong", "n": 1}"#).unwrap_err().issues()[0].path().to_string(),
        "type"
    );
}
