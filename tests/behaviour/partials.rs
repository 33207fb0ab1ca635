//! Typed previews, and the elements of nested lists.

use std::collections::BTreeMap;

use feather_core::{HasPartial, StructuredOutput, Value};
use serde::Serialize;
use serde_json::json;

#[derive(Clone, Debug, PartialEq, Serialize, StructuredOutput)]
enum Status {
    Open,
    Paid,
}

#[derive(Clone, Debug, PartialEq, Serialize, StructuredOutput)]
struct Address {
    city: String,
    zip: Option<String>,
}

#[derive(Debug, PartialEq, StructuredOutput)]
#[feather(partial)]
struct Item {
    name: String,
    #[feather(output_name = "qty", le = 9)]
    quantity: u8,
}

#[derive(Debug, StructuredOutput)]
#[feather(partial)]
#[expect(dead_code)]
struct Invoice {
    status: Status,
    due: Option<jiff::civil::Date>,
    address: Option<Address>,
    items: Vec<Item>,
}

fn partial<T: StructuredOutput + HasPartial>(text: &str) -> Value {
    let mut stream = T::stream();
    for chunk in text.split_inclusive(|_| true) {
        stream.push(chunk);
        drop(stream.partial());
    }
    json!(stream.partial())
}

#[test]
fn a_partial_has_what_has_arrived() {
    let mut stream = Invoice::stream();
    assert!(stream.partial().is_none());
    stream.push(r#"{"status": "paid", "due": "4 March 2026", "items": [{"name": "Oak", "qty": 2}, {"name": "As"#);
    let PartialInvoice { status, due, address, items } = stream.partial().unwrap();
    assert_eq!(
        (status, due, address),
        (Some(Status::Paid), Some(jiff::civil::date(2026, 3, 4)), None)
    );
    assert_eq!(
        json!(items),
        json!([{"name": "Oak", "quantity": 2}, {"name": "As", "quantity": null}])
    );

    // A number may go on, and a type that has no partial of its own waits for its closer.
    assert_eq!(partial::<Item>(r#"{"qty": 1"#)["quantity"], Value::Null);
    assert_eq!(partial::<Invoice>(r#"{"address": {"city": "Oslo", "#)["address"], Value::Null);
    assert_eq!(partial::<Invoice>(r#"{"address": {"city": "Oslo"}"#)["address"]["city"], "Oslo");
}

#[test]
#[expect(dead_code)]
fn enums_generics_recursion_and_flattening_have_partials() {
    #[derive(StructuredOutput)]
    #[feather(partial)]
    #[serde(tag = "kind", rename_all = "lowercase")]
    enum Step {
        Say { text: String },
        Buy(Item),
        Stop,
    }
    #[derive(StructuredOutput)]
    #[feather(partial)]
    struct Tree<T> {
        label: T,
        kids: Vec<Self>,
        #[serde(flatten)]
        rest: BTreeMap<String, (u8, String)>,
    }
    assert_eq!(
        partial::<Vec<Step>>(
            r#"[{"kind": "stop"}, {"kind": "buy", "name": "Oak", "qty": 1}, {"kind": "say", "text": "He"#
        ),
        json!([{"kind": "stop"}, {"kind": "buy", "name": "Oak", "quantity": 1}, {"kind": "say", "text": "He"}])
    );
    assert_eq!(
        partial::<Tree<String>>(r#"{"label": "a", "x": [1, "y"], "kids": [{"label": "b"#),
        json!({"label": "a", "kids": [{"label": "b", "kids": null}], "x": [1, "y"]})
    );
}

#[test]
fn text_grows_in_every_kind_of_quotes() {
    for (open, close) in [
        ("\"", "\""),
        ("'", "'"),
        ("“", "”"),
        ("‘", "’"),
        ("「", "」"),
        ("`", "`"),
        ("＂", "＂"),
        ("\"\"\"", "\"\"\""),
        ("\'\'\'", "\'\'\'"),
    ] {
        assert_eq!(partial::<Item>(&format!("{{name: {open}Old oa"))["name"], "Old oa", "{open}");
        assert_eq!(
            partial::<Item>(&format!("{{name: {open}Old oak{close}, qty: 1,\n"))["name"],
            "Old oak",
            "{open}"
        );
    }
}

#[test]
fn a_nested_list_hands_over_each_closed_element_once() {
    #[derive(StructuredOutput)]
    #[expect(dead_code)]
    struct Mail {
        invoice: Invoice,
    }
    let reply = r#"{"invoice": {"Items": [{"name": "A", "qty": "1"}, {"name": "B", "qty": 10}, {"name": "C", "qty": 3}], "status": "Open"}}"#;
    let (mut stream, mut seen) = (Mail::stream(), Vec::new());
    for chunk in reply.split_inclusive(|_| true) {
        stream.push(chunk);
        while let Some(item) = stream.next_element_at::<Item>("invoice.items") {
            assert!(stream.text().ends_with('}'));
            seen.push(
                item.map_or_else(|error| error.issues()[0].path().to_string(), |item| item.name),
            );
        }
    }
    assert_eq!(seen, ["A", "invoice.items[1].qty", "C"]);
    assert!(stream.next_element_at::<Item>("invoice.rows").unwrap().is_err());
    assert!(stream.next_element_at::<Item>("invoice.rows").is_none());
}
