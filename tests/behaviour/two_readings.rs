//! Damage that has one reading, beside the same damage where it has two.

use feather_core::{StructuredOutput, Value};
use serde::Serialize;

use crate::cases::types::*;
use crate::support::check;
use crate::values::field;

#[test]
fn one_quote_too_few_or_too_many() {
    const ANN: &str = r#"{"name":"Ann","age":4}"#;
    reads!(Person:
        "{\n\"name\": \"Ann\n\"age\": 4\n}" => ANN,
        "{\r\n\"name\": \"Ann,\r\n\"age\": 4\r\n}" => ANN,
        "{\"name\": \"Ann\n\"mood\": 4}" => "refused",
        "{\"name\": \"x = {\n\"age\": 4\n}\"}" => "refused",
        r#"{"name": \"Ann\", "age": 4}"# => ANN,
        r#"{"name": "Ann"", "age": 4, "id": null"}"# => ANN,
        r#"{"name:": "Ann", "age:" 4}"# => ANN,
    );
}

#[test]
fn tuples_and_escapes_from_python() {
    reads!(Vec<(String, u8)>: "[('a)', 1), ('b', 2,)]" => r#"[["a)",1],["b",2]]"#);
    reads!(Vec<String>: "('a', 'b')" => r#"["a","b"]"#);
    reads!(Value: "{'a': (1, (2, 3)), 'b': ()}" => r#"{"a":[1,[2,3]],"b":[]}"#, "{'a': ('x')}" => "syntax");
    check(
        field::<String>,
        &[
            (r"'Caf\xe9 \U0001F600'", r#""Café 😀""#),
            (r"'\xc3\xa9'", "syntax"),
            (r#""[\x20-\x7e]""#, r#""[\\x20-\\x7e]""#),
            (r#""a `\` b""#, "syntax"),
            (r#""src\run""#, "syntax"),
        ],
    );
}

#[test]
fn a_formula_keeps_its_backslashes_and_code_keeps_its_lines() {
    check(
        field::<String>,
        &[
            (r#""$x \to y$\nand $\frac{1}{2}$""#, r#""$x \\to y$\nand $\\frac{1}{2}$""#),
            (r#""$ a \ne b $""#, r#""$ a \\ne b $""#),
            (r#""\\(\tan x\\)""#, r#""\\(\\tan x\\)""#),
            (r#""$$\nu = 1\n$$""#, r#""$$\nu = 1\n$$""#),
            (r#""$\tfoo$""#, "syntax"),
            (r#""$5\tto $10""#, r#""$5\tto $10""#),
            (r#""a=$x\nnot $y\n\ttop $(z)""#, r#""a=$x\nnot $y\n\ttop $(z)""#),
        ],
    );
}

#[test]
fn elements_that_can_be_told_apart_in_two_ways() {
    for list in [
        "[640 480]",
        "[1,200, 2,450]",
        "[1,5, 2,25]",
        "[$1,200, $3,400]",
        "[March 4, 2026]",
        "[\nDoe, Jane\nRoe, Rex\n]",
        "[\n- red\n- oak\n]",
        "[\n1. 10\n2. 20\n]",
    ] {
        check(field::<Vec<String>>, &[(list, "syntax")]);
    }
    check(
        field::<Vec<u32>>,
        &[
            ("[1,200,300]", "[1,200,300]"),
            ("[1,2, 3]", "[1,2,3]"),
            ("[\"1 200\"]", "[1200]"),
            ("\"1, 200\"", "[1,200]"),
            ("\"101 102\"", "invalid v:wrong_type"),
        ],
    );
    reads!(Vec<Sentiment>: "positive, Neutral" => r#"["positive","neutral"]"#, "positive\nneutral" => r#"["positive","neutral"]"#, "Sure, positive" => "not_found");
    check(
        field::<Vec<String>>,
        &[
            ("\"No tags found\"", "invalid v:wrong_type"),
            ("false", "invalid v:wrong_type"),
            ("\"Norway\"", "[\"Norway\"]"),
        ],
    );
    reads!(Vec<u8>: "Start with ids = [] and add." => "not_found", "Ids: []" => "[]");
}

#[derive(Serialize, StructuredOutput)]
struct Bill {
    id: u8,
    tax_amount: Option<f64>,
    email: Option<String>,
    #[serde(default)]
    line_items: Vec<Order>,
}

#[test]
fn an_optional_field_that_stands_elsewhere_is_refused() {
    const BARE: &str = r#"{"id":1,"line_items":[]}"#;
    reads!(Bill:
        r#"{"id": 1, "items": [{"name": "A", "quantity": 1}]}"# => "invalid line_items:misnamed_key",
        r#"{"id": 1, "tax_amount": null, "tax": 2.5}"# => "invalid tax_amount:misnamed_key",
        r#"{"id": 1, "contact": {"phone": "1", "email": "a@b.c"}}"# => "invalid email:misnamed_key",
        r#"{"id": 1, "email": "a</email>\n<parameter name=\"tax_amount\">2"}"# => "invalid tax_amount:misnamed_key",
        r#"{"id": 1, "email_verified": false, "tax_kind": "VAT"}"# => BARE,
        r#"{"_id": "abc", "id": 1}"# => BARE,
    );
}

#[test]
fn null_words_and_placeholders_are_no_text() {
    check(
        field::<Option<String>>,
        &[
            ("nil", "null"),
            ("N/A", "null"),
            ("~", "null"),
            ("\"null\"", "null"),
            ("\"N/A\"", "\"N/A\""),
            ("\"<div>\"", "\"<div>\""),
        ],
    );
    for blank in ["___", "<email>", "{{email}}", "[Your Email]"] {
        reads!(Person: format!(r#"{{"name": "Ann", "email": "{blank}"}}"#) => "invalid email:missing");
    }
    reads!(Value: "{phone: +14155550123}" => "syntax", "{display: none}" => "syntax");
    check(field::<f64>, &[("\"₩15.000\"", "invalid v:two_readings"), ("\"$0.125\"", "0.125")]);
    check(
        field::<jiff::Timestamp>,
        &[
            ("\"2026-03-04 09:00-11:00\"", "invalid v:two_readings"),
            ("\"2026-03-04T09:00:00-11:00\"", "\"2026-03-04T20:00:00Z\""),
        ],
    );
}

#[test]
fn wrappers_open_at_every_level() {
    const ORDER: &str = r#"{"name":"A","quantity":1}"#;
    check(
        field::<Order>,
        &[
            (&format!(r#"{{"v": {ORDER}}}"#), ORDER),
            (&format!("{:?}", format!("```json\n{ORDER}\n```")), ORDER),
            (&format!(r#"{{"example": {ORDER}}}"#), "refused"),
        ],
    );
    check(
        field::<Vec<u8>>,
        &[(r#"{"item": [1, 2]}"#, "[1,2]"), (r#"{"type": "array", "items": [1]}"#, "[1]")],
    );
    #[derive(Serialize, StructuredOutput)]
    struct Sparse {
        note: Option<String>,
    }
    check(
        field::<Vec<Sparse>>,
        &[(r#"{"0": {"note": "a"}, "1": {"note": "b"}}"#, "invalid v[0]:other_keys")],
    );
    #[derive(Serialize, StructuredOutput)]
    struct Tags {
        tags: Vec<String>,
    }
    const TAGS: &str = r#"{"tags":["a"]}"#;
    reads!(Tags: r#"["a"]"# => TAGS, format!("[{TAGS}]") => TAGS, format!("It has [\"a\", \"b\"] in it.\n{TAGS}") => TAGS);
}

#[test]
fn a_broken_rule_is_not_escaped_by_coercion() {
    #[derive(Serialize, StructuredOutput)]
    #[serde(untagged)]
    enum Amount {
        Count(#[feather(ge = 0)] i32),
        Words(String),
    }
    check(
        field::<Amount>,
        &[("-5", "invalid v:out_of_range"), ("\"-5\"", "\"-5\""), ("true", "\"true\"")],
    );
}
