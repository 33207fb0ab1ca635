//! Keys, presence and coercion.

use std::collections::{BTreeMap, BTreeSet};

use feather_core::{Mode, Options, StructuredOutput, Value};
use serde::Serialize;

use crate::cases::types::*;
use crate::support::{check, describe};

#[derive(Serialize, StructuredOutput)]
struct Holder<T> {
    v: T,
}

/// Reads `source` as the value of a field.
pub fn field<T: StructuredOutput + Serialize>(source: &str) -> String {
    describe(Holder::<T>::extract(&format!("{{\"v\": {source}}}")).map(|holder| holder.v))
}

const WRONG: &str = "invalid v:wrong_type";
const TWO: &str = "invalid v:two_readings";
const RANGE: &str = "invalid v:out_of_range";

#[test]
fn integers_are_exact() {
    check(
        field::<i64>,
        &[
            ("\"3\"", "3"),
            ("3.0", "3"),
            ("1.5e1", "15"),
            ("120e-1", "12"),
            ("\"1,234\"", "1234"),
            ("\"1 234 567\"", "1234567"),
            ("\"1.234.567\"", "1234567"),
            ("\"12,34,567\"", "1234567"),
            ("\"1,234.00\"", "1234"),
            ("\"３\"", "3"),
            ("\"−3\"", "-3"),
            ("007", "7"),
            ("\" 0 \"", "0"),
            ("-9223372036854775808", "-9223372036854775808"),
            ("1,234,567", "1234567"),
            ("9223372036854775808", RANGE),
            ("1e999999", RANGE),
            ("3.7", WRONG),
            ("\"1.000\"", TWO),
            ("2.000", TWO),
            ("\"3-5\"", WRONG),
            ("\"1,23\"", WRONG),
            ("\"3 boxes\"", WRONG),
            ("true", WRONG),
            ("\"$3\"", WRONG),
            ("[3]", WRONG),
            ("\"-\"", WRONG),
            ("\"0,123\"", WRONG),
            ("1e-1", WRONG),
        ],
    );
    check(field::<u8>, &[("255", "255"), ("256", RANGE), ("-1", RANGE), ("-0", "0")]);
    assert_eq!(u128::extract(&u128::MAX.to_string()), Ok(u128::MAX));
    assert_eq!(i128::extract(&i128::MIN.to_string()), Ok(i128::MIN));
    check(field::<std::num::NonZeroU8>, &[("1", "1"), ("0", RANGE)]);
}

#[test]
fn floats_need_one_reading() {
    check(
        field::<f64>,
        &[
            ("\"12.5\"", "12.5"),
            ("\"12,5\"", "12.5"),
            ("\"0,125\"", "0.125"),
            ("\"1,234.56\"", "1234.56"),
            ("\"1.234,56\"", "1234.56"),
            ("\"1 234,56\"", "1234.56"),
            ("\"1'234.5\"", "1234.5"),
            ("\"$12.50\"", "12.5"),
            ("\"-$5\"", "-5.0"),
            ("\"12.50 €\"", "12.5"),
            ("\"$1,234\"", "1234.0"),
            ("\"¥1,234\"", "1234.0"),
            ("\"1,234円\"", "1234.0"),
            ("\"1.299\"", "1.299"),
            ("\"1,234,567\"", "1234567.0"),
            ("$12.50", "12.5"),
            ("\"1e3\"", "1000.0"),
            ("\".5\"", "0.5"),
            ("\"1,234\"", TWO),
            ("1,234", TWO),
            ("\"1.299 €\"", TWO),
            ("\"€1,299\"", TWO),
            ("\"85%\"", WRONG),
            ("\"1/2\"", WRONG),
            ("\"(190.00)\"", WRONG),
            ("\"NaN\"", WRONG),
            ("\"1,2,3\"", WRONG),
            ("\"$\"", WRONG),
            ("1e999", RANGE),
        ],
    );
    check(field::<f32>, &[("1e39", RANGE)]);
    assert_eq!(f32::extract("16777217.5"), Ok(16777218.0));
}

#[test]
fn a_value_does_not_round_an_integer() {
    reads!(Value: "[123456789012345678901234567890]" => "invalid [0]:out_of_range", "[100000000000000000000, -0]" => "[1e+20,-0.0]");
}

#[test]
fn bools_text_and_choices() {
    check(field::<bool>, &[("YES", "true"), ("\"0\"", "false"), ("2", WRONG), ("\"y\"", WRONG)]);
    check(
        field::<String>,
        &[
            ("1.10", "\"1.10\""),
            ("007", "\"007\""),
            ("True", "\"True\""),
            ("None", "invalid v:missing"),
            ("''", "invalid v:missing"),
            ("[\"a\"]", WRONG),
        ],
    );
    check(field::<char>, &[("\"é\"", "\"é\""), ("\"ab\"", "invalid v:length")]);

    #[derive(Serialize, StructuredOutput)]
    enum Grade {
        A,
        #[serde(rename = "A+")]
        APlus,
        #[serde(rename = "1-2")]
        OneToTwo,
        None,
        NeedsWork,
    }
    const NOT: &str = "invalid v:not_allowed";
    check(
        field::<Grade>,
        &[
            ("\"a\"", "\"A\""),
            ("\"**a+**.\"", "\"A+\""),
            ("\"needs-work\"", "\"NeedsWork\""),
            ("None", "\"None\""),
            ("\"A-\"", NOT),
            ("12", NOT),
            ("\"not A\"", NOT),
            ("\"A...\"", NOT),
            ("null", "invalid v:missing"),
        ],
    );
    check(
        field::<Option<Grade>>,
        &[("\"none\"", "\"None\""), ("\"N/A\"", "null"), ("\"\"", "null")],
    );
}

#[test]
fn lists_never_drop_or_split() {
    check(
        field::<Vec<String>>,
        &[
            ("\"one\"", "[\"one\"]"),
            ("one", "[\"one\"]"),
            ("\"[]\"", "[]"),
            ("[\"\"]", "[\"\"]"),
            ("\"a; b\"", WRONG),
            ("\"N/A\"", WRONG),
            ("\"[a, b\"", WRONG),
            ("[\"a\", null]", "invalid v[1]:wrong_type"),
            ("{}", WRONG),
        ],
    );
    check(field::<Vec<u32>>, &[("5", "[5]"), ("\"[1, '2']\"", "[1,2]"), ("1,234", WRONG)]);
    check(field::<Vec<Option<u8>>>, &[("[1, null, \"n/a\", None]", "[1,null,null,null]")]);
    check(field::<[u8; 2]>, &[("[1, 2]", "[1,2]"), ("[1, 2, 3]", "invalid v:item_count")]);
    check(
        field::<(u8, String)>,
        &[
            ("[1, 2]", "[1,\"2\"]"),
            ("[1]", "invalid v:item_count"),
            ("[1, \"a\", 3]", "invalid v:item_count"),
        ],
    );
    check(field::<BTreeSet<u8>>, &[("[2, 1, 2]", "[1,2]")]);
    check(
        field::<Order>,
        &[
            (r#""{\"name\": \"A\", \"quantity\": 1}""#, r#"{"name":"A","quantity":1}"#),
            (r#"[{"name": "A", "quantity": 1}]"#, r#"{"name":"A","quantity":1}"#),
            (r#"[{"name": "A", "quantity": 1}, {"name": "B", "quantity": 1}]"#, WRONG),
        ],
    );
}

#[test]
fn map_keys_are_typed_and_distinct() {
    reads!(BTreeMap<u8, bool>: r#"{"1": true, 2: no}"# => r#"{"1":true,"2":false}"#, r#"{"x": true, "1": 5}"# => "invalid x:wrong_type 1:wrong_type", r#"{"1": true, "01": false}"# => "ambiguous");
    reads!(BTreeMap<String, f64>: r#"{"a": 1, "a": 1.0}"# => r#"{"a":1.0}"#, r#"{"a": 1, "a": 1, "b": 2, "b": 3}"# => "ambiguous");
    reads!(Value: r#"{"a": {"b": 1, "b": 2}}"# => "ambiguous");
}

#[test]
fn a_key_given_twice_must_agree() {
    reads!(Person:
        r#"{"name": "A", "age": 3, "Age": "3"}"# => r#"{"name":"A","age":3}"#,
        r#"{"name": "A", "age": null, "age": 3}"# => "ambiguous",
        r#"{"name": "A", "x": 1, "x": 2}"# => r#"{"name":"A"}"#,
    );
    reads!(Action: r#"{"tool": "finish", "answer": "a", "tool": "search"}"# => "ambiguous", r#"{"tool": "finish", "answer": "a", "Tool": "Finish"}"# => r#"{"tool":"finish","answer":"a"}"#);
}

#[test]
fn an_optional_field_under_another_name_is_refused() {
    reads!(Person:
        r#"{"name":"Ann","email1":"a@b.c"}"# => "invalid email:misnamed_key",
        r#"{"name":"Ann","IDNumber":4}"# => "invalid id:misnamed_key",
        r#"{"name":"Ann","emails":["a@b.c"]}"# => "invalid email:misnamed_key",
        r#"{"name": "A", "emailAddress": "a@b.c"}"# => "invalid email:misnamed_key",
        r#"{"member_id": 4, "name": "A"}"# => "invalid id:misnamed_key",
        r#"{"name": "A", "contact": {"email": "a@b.c"}}"# => "invalid email:misnamed_key",
        r#"{"name": "A", "age_group": "adult", "age": 30}"# => r#"{"name":"A","age":30}"#,
        r#"{"name": "A", "email_address": null, "page": 3, "valid": true}"# => r#"{"name":"A"}"#,
    );
}

#[test]
fn unions_prefer_a_fit_with_no_coercion() {
    #[derive(Serialize, StructuredOutput)]
    #[serde(untagged)]
    enum Loose {
        Whole(u8),
        Flag(bool),
        Point { x: u8 },
        Line { x: u8, y: u8 },
        Nothing,
    }
    check(
        field::<Loose>,
        &[
            ("1", "1"),
            ("\"7\"", "7"),
            ("\"yes\"", "true"),
            ("\"1\"", TWO),
            ("null", "null"),
            (r#"{"x": 1, "z": 2}"#, r#"{"x":1}"#),
            (r#"{"x": 1, "y": 2}"#, r#"{"x":1,"y":2}"#),
            (r#"{"x": "a", "y": 2}"#, "invalid v.x:wrong_type"),
            ("\"a\"", WRONG),
        ],
    );
    reads!(Loose: "{\"x\": 1\n" => "truncated");
    reads!(Pet: r#"{"dog_age": 0}"# => "invalid dog_age:wrong_type");
}

#[test]
fn a_variant_never_drops_a_key_that_another_declares() {
    #[derive(Serialize, StructuredOutput)]
    #[serde(untagged)]
    enum Party {
        Person { name: String },
        Company { name: String, staff: u32 },
    }
    #[derive(Serialize, StructuredOutput)]
    #[serde(untagged)]
    enum Reversed {
        Company { name: String, staff: u32 },
        Person { name: String },
    }
    let table = [
        (r#"{"name":"A","staff":"1,200"}"#, r#"{"name":"A","staff":1200}"#),
        (r#"{"name":"A","Staff":12}"#, r#"{"name":"A","staff":12}"#),
        (r#"{"name":"A","staff":12,"why":1}"#, r#"{"name":"A","staff":12}"#),
        (r#"{"name":"A","staff":-4}"#, "invalid staff:out_of_range"),
        (r#"{"name":"A","why":1}"#, r#"{"name":"A"}"#),
    ];
    check(crate::support::read::<Party>, &table);
    check(crate::support::read::<Reversed>, &table);
}

#[test]
fn optional_data_under_another_name_is_refused() {
    #[derive(Serialize, StructuredOutput)]
    struct Customer {
        id: u8,
        #[serde(flatten)]
        address: Option<Address>,
    }
    #[derive(Serialize, StructuredOutput)]
    struct Address {
        city: String,
    }
    reads!(Customer:
        r#"{"id":1,"city":"X"}"# => r#"{"id":1,"city":"X"}"#,
        r#"{"id":1,"city":null}"# => r#"{"id":1}"#,
        r#"{"id":1,"why":{"a":1}}"# => r#"{"id":1}"#,
        r#"{"id":1,"city_name":"X"}"# => "invalid city:missing",
        r#"{"id":1,"address":{"city":"X"}}"# => "invalid city:missing",
    );
    #[derive(Serialize, StructuredOutput)]
    #[serde(tag = "type", content = "value")]
    enum Note {
        Text(Option<String>),
    }
    reads!(Note:
        r#"{"type":"Text","why":"x"}"# => r#"{"type":"Text"}"#,
        r#"{"type":"Text","value_text":"x"}"# => "invalid value:missing",
    );
}

#[test]
fn tags_and_variant_keys_fold_except_in_strict() {
    #[derive(Serialize, StructuredOutput)]
    #[serde(tag = "kind", content = "data")]
    enum Adjacent {
        Count(u8),
    }
    #[derive(Serialize, StructuredOutput)]
    enum External {
        Count(u8),
    }
    fn both<T: StructuredOutput + Serialize>(reply: &str) -> [String; 2] {
        [Mode::Repair, Mode::Strict].map(|mode| {
            describe(T::extract_with(reply, &Options::new().mode(mode)).map(|found| found.value))
        })
    }
    const COUNT: &str = r#"{"kind":"Count","data":1}"#;
    assert_eq!(both::<Adjacent>(r#"{"data":1,"kind":"Count"}"#), [COUNT, COUNT]);
    assert_eq!(both::<Adjacent>(r#"{"kind":"Count","Data":1}"#), [COUNT, "invalid data:missing"]);
    assert_eq!(both::<Adjacent>(r#"{"Kind":"Count","data":1}"#), [COUNT, "invalid kind:missing"]);
    assert_eq!(both::<External>(r#"{"count":1}"#), [r#"{"Count":1}"#, "invalid :wrong_type"]);
    assert_eq!(both::<Sentiment>(r#""\u006eeutral""#), [r#""neutral""#; 2]);
    assert_eq!(both::<bool>("true"), ["true"; 2]);
    assert_eq!(both::<BTreeMap<u8, bool>>(r#"{"1": true}"#), [r#"{"1":true}"#; 2]);
    assert_eq!(both::<BTreeMap<bool, u8>>(r#"{"true": 1}"#), [r#"{"true":1}"#; 2]);
    let found = Adjacent::extract_with(COUNT, &Options::new()).unwrap();
    assert_eq!(found.repairs, []);
}

#[test]
fn only_what_may_be_an_element_stands_for_a_list() {
    #[derive(Serialize, StructuredOutput)]
    struct Basket {
        items: Vec<Order>,
        #[feather(min_items = 2)]
        counts: Option<BTreeMap<String, u8>>,
    }
    reads!(Basket:
        r#"{"items": {}}"# => "invalid items:wrong_type",
        r#"{"items": {"name":"a","quantity":1}, {"name":"b","quantity":1}}"# => "syntax",
        r#"{"items": [], "counts": {"a": 1, "a": 1}}"# => "invalid counts:item_count",
    );
    assert_eq!(field::<u32>("1.5e3"), "1500");
    assert_eq!(field::<u32>("15e2"), "1500");
    assert_eq!(field::<std::num::NonZero<u8>>("0"), "invalid v:out_of_range");
}

#[test]
fn among_variants_that_drop_keys_the_least_lossy_wins() {
    #[derive(Serialize, StructuredOutput)]
    #[serde(untagged)]
    enum Reading {
        Number { a: u8 },
        Text { a: String },
        Again { a: u8, b: Option<u8> },
    }
    let variant =
        |reply| Reading::extract(reply).map(|reading| serde_json::json!(reading).to_string());
    assert_eq!(variant(r#"{"a": 1, "z": 0}"#).as_deref(), Ok(r#"{"a":1}"#));
    assert_eq!(variant(r#"{"a": "x", "z": 0}"#).as_deref(), Ok(r#"{"a":"x"}"#));
    assert_eq!(variant(r#"{"a": 1, "b": 2, "z": 0}"#).as_deref(), Ok(r#"{"a":1,"b":2}"#));
}
