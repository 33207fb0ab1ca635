//! Values that come parsed or are built in code, and `Valid`.

use std::collections::{BTreeMap, HashSet};

use feather_core::{Issue, PromptOptions, StructuredOutput, Valid, Value};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::support::describe;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, StructuredOutput)]
enum Size {
    #[feather(output_name = "S")]
    Small,
    Large,
}

#[derive(Clone, Debug, PartialEq, Serialize, StructuredOutput)]
#[serde(tag = "kind")]
enum Delivery {
    #[feather(output_name = "post")]
    Post {
        #[feather(output_name = "zip")]
        postal_code: Option<String>,
    },
    #[serde(untagged)]
    Other {
        #[feather(output_name = "how")]
        means: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, StructuredOutput)]
struct Order {
    #[feather(output_name = "qty", le = 5)]
    quantity: u8,
    #[feather(presence = "omittable", validate = is_polite)]
    note: Option<String>,
    sizes: BTreeMap<Size, Vec<Size>>,
    #[serde(flatten)]
    delivery: Delivery,
    #[serde(skip_deserializing)]
    id: u8,
}

fn is_polite(note: &Option<String>) -> Result<(), Issue> {
    if note.as_deref() == Some("now") { Err(Issue::new("", "say please")) } else { Ok(()) }
}

fn order() -> Order {
    let delivery = Delivery::Post { postal_code: Some("00417".into()) };
    Order {
        quantity: 2,
        note: None,
        sizes: [(Size::Small, vec![Size::Small, Size::Large])].into(),
        delivery,
        id: 0,
    }
}

#[test]
fn a_value_is_written_under_the_models_names_and_reads_back() {
    let reply = order().to_reply().unwrap();
    assert_eq!(
        reply,
        r#"{"qty": 2, "sizes": {"S": ["S", "Large"]}, "kind": "post", "zip": "00417"}"#
    );
    let other =
        Order { delivery: Delivery::Other { means: "C:\temp \"x\"\n<|a|>".into() }, ..order() };
    for order in [order(), other] {
        assert_eq!(Order::extract(&order.to_reply().unwrap()), Ok(order));
    }
    assert_eq!((u128::MAX, 0.1f32).to_reply().unwrap(), format!("[{}, 0.1]", u128::MAX));
    assert!((0..50).collect::<HashSet<u8>>().to_reply().is_ok());

    let prompt = Order::dump_prompt_with(
        &PromptOptions::new().example("Two by post. ```", &reply).closing("No prose."),
    );
    assert!(
        prompt.ends_with(&format!(
            "````\nTwo by post. ```\n````\nthe answer would be:\n{reply}\n\nNo prose."
        )),
        "{prompt}"
    );
    assert!(!prompt.contains("JSON only"));
}

#[test]
fn a_value_that_breaks_a_rule_or_would_change_is_refused() {
    let bad = Order { quantity: 9, note: Some("now".into()), ..order() };
    assert_eq!(describe(bad.check()), "invalid qty:out_of_range note:custom");
    assert_eq!(bad.to_reply().unwrap_err(), bad.check().unwrap_err());
    assert!(!bad.check().unwrap_err().to_string().contains("column"));

    let blank = Order { delivery: Delivery::Post { postal_code: Some(String::new()) }, ..order() };
    assert_eq!((blank.check(), &*describe(blank.to_reply())), (Ok(()), "invalid zip:custom"));
    assert!(vec![Some(f64::INFINITY)].check().is_err());

    #[derive(Serialize, StructuredOutput)]
    struct Port(#[feather(from_str)] u16);
    assert_eq!(Port(80).to_reply().unwrap(), r#""80""#);
}

#[test]
fn parsed_json_is_coerced_and_never_rounded() {
    let arguments =
        json!({"QTY": "2", "sizes": {"s": ["S", "large"]}, "kind": "post", "zip": "00417"});
    assert_eq!(Order::from_value(&arguments), Ok(order()));
    assert_eq!(Order::from_value(&json!({"order": arguments})), Ok(order()));
    assert_eq!(
        describe(Order::from_value(&json!({}))),
        "invalid qty:missing sizes:missing :wrong_type"
    );
    assert_eq!(Vec::<u8>::from_value(&json!({"value": [1.0]})), Ok(vec![1]));
    assert_eq!(String::from_value(&json!({"value": "a"})), Ok("a".into()));
    for no_text in [json!({"a": 1}), json!([1]), json!(1.10), Value::Null] {
        assert!(String::from_value(&no_text).is_err(), "{no_text}");
    }
    assert!(u128::from_value(&"100000000000000000001".parse().unwrap()).is_err());
    assert!(rust_decimal::Decimal::from_value(&"0.12345678901234567891".parse().unwrap()).is_err());
    assert_eq!(describe(rust_decimal::Decimal::from_value(&json!(12.5))), r#""12.5""#);
}

#[test]
fn valid_reads_and_writes_through_serde() {
    let valid = Valid::new(order()).unwrap();
    assert_eq!(serde_json::from_value::<Valid<Order>>(json!(valid)).unwrap(), valid);
    let read = |json| serde_json::from_str::<Valid<Order>>(json).unwrap_err().to_string();
    assert!(
        read(r#"{"qty": 9, "sizes": {}, "how": "x"}"#)
            .contains("qty: expected an integer that is at most 5")
    );
    assert!(read(r#"{"qty": 1, "qty": 2, "sizes": {}, "how": "x"}"#).contains("twice"));
}

#[test]
fn valid_states_its_rules_to_schemars_however_it_is_nested() {
    #[derive(StructuredOutput)]
    #[expect(dead_code)]
    struct Tree {
        #[feather(le = 5)]
        size: u8,
        kids: Vec<Tree>,
    }
    #[derive(Deserialize, schemars::JsonSchema)]
    #[expect(dead_code)]
    struct Request {
        trees: Vec<Valid<Tree>>,
        order: Option<Valid<Order>>,
    }

    assert_eq!(schemars::schema_for!(Valid<Tree>).as_value()["properties"]["size"]["maximum"], 5);
    for settings in [
        schemars::generate::SchemaSettings::draft2020_12(),
        schemars::generate::SchemaSettings::draft07(),
    ] {
        let schema = settings.into_generator().into_root_schema_for::<Request>();
        let validator = jsonschema::validator_for(schema.as_value()).unwrap();
        for (size, qty, is_valid) in [(5, 5, true), (6, 5, false), (5, 6, false)] {
            let order = json!({"qty": qty, "sizes": {}, "how": "x"});
            let request = json!({"trees": [{"size": 1, "kids": [{"size": size, "kids": []}]}], "order": order});
            assert_eq!(
                (validator.is_valid(&request), Request::deserialize(&request).is_ok()),
                (is_valid, is_valid)
            );
        }
    }
}
