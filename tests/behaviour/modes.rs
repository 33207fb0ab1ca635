//! `Strict`, `Salvage`, the token limit, and the report of repairs.

use feather_core::{Mode, Options, RepairKind, StructuredOutput, Value};
use serde::Serialize;

use crate::cases::types::*;
use crate::support::{check, describe};

fn with<T: StructuredOutput + Serialize>(options: Options) -> impl Fn(&str) -> String {
    move |reply| describe(T::extract_with(reply, &options).map(|found| found.value))
}

/// The value, and then its losses.
fn salvaged<T: StructuredOutput + Serialize>(reply: &str) -> String {
    let outcome = T::extract_with(reply, &Options::new().mode(Mode::Salvage));
    let losses =
        outcome.iter().flat_map(|found| &found.repairs).filter(|repair| repair.kind.is_loss());
    let mut losses: Vec<_> = losses.map(|repair| format!(" {}", repair.kind)).collect();
    losses.dedup();
    describe(outcome.map(|found| found.value)) + &losses.concat()
}

const ORDER: &str = r#"{"name":"A","quantity":3}"#;

#[test]
fn strict_takes_only_json() {
    check(
        with::<Order>(Options::new().mode(Mode::Strict)),
        &[
            (&format!("\u{feff} {ORDER}\r\n"), ORDER),
            (r#"{"quantity" : 3 , "x": [], "name" : "A" }"#, ORDER),
            (&format!("Here:\r\n```json\r\n{ORDER}\r\n```\r\nBye."), ORDER),
            (&format!("<think>\n```json\n{{}}\n```\n</think>\n```json\n{ORDER}\n```"), ORDER),
            (&format!("```json\n{ORDER}\n```\n```json\n{ORDER}\n```"), "not_found"),
            (&format!("```\n{ORDER}\n```"), "not_found"),
            (&format!("Here: {ORDER}"), "not_found"),
            (&format!("{ORDER} ok"), "syntax"),
            (r#"{"name": "A", "quantity": 3,}"#, "syntax"),
            (r#"{'name': "A", "quantity": 3}"#, "syntax"),
            (r#"{"name": "A", "quantity": "3"}"#, "invalid quantity:wrong_type"),
            (r#"{"name": "A", "quantity": 3.0}"#, "invalid quantity:wrong_type"),
            (r#"{"Name": "A", "quantity": 3}"#, "invalid name:missing"),
            (r#"{"quantity": 3, "name": "A""#, "truncated"),
            (r#"{"name": "\frac", "quantity": 3}"#, r#"{"name":"\frac","quantity":3}"#),
        ],
    );
}

#[test]
fn salvage_reports_each_loss() {
    check(
        salvaged::<Vec<u8>>,
        &[
            ("[1, 2, 3", "[1,2] cut_off"),
            ("[1, \"x\", 300, 4]", "[1,4] dropped_element"),
            ("First:\n[1, 2]\nAnd then:\n[3, 4]", "[1,2,3,4] joined_pieces"),
            ("First:\n[1, 2]\nSorry, it is:\n[3, 4]", "[3,4] dropped_attempts"),
            ("[1, 2]\n[1, 3]", "[1,3] dropped_attempts"),
        ],
    );
    check(
        salvaged::<Value>,
        &[
            (r#"{"a": [1, {"b": 2}, {"c": 3, "d"#, r#"{"a":[1,{"b":2}]} cut_off"#),
            (r#"{"a": {"b": 1, "c": "x"#, r#"{"a":{"b":1}} cut_off"#),
        ],
    );
    check(
        salvaged::<Person>,
        &[
            (r#"{"name": "A", "age": 3"#, r#"{"name":"A"} cut_off"#),
            (r#"{"age": 3, "name": "An"#, "truncated"),
            (r#"{"age": 3, "na"#, "truncated"),
            ("{\"name\": \"A\"}\nNo:\n{\"name\": \"B\"}", r#"{"name":"B"} dropped_attempts"#),
        ],
    );
    check(
        salvaged::<i64>,
        &[("There are 17 chairs.", "17 picked_from_text"), ("3 or 4 chairs", "not_found")],
    );
    check(salvaged::<Sentiment>, &[("A positive review overall", "\"positive\" picked_from_text")]);
    check(
        salvaged::<Vec<String>>,
        &[("Steps:\nOpen it.\nClose it.", r#"["Open it.","Close it."] picked_from_text"#)],
    );
    let item = r#"{"name":"a","quantity":1,"unit_price":2.0}"#;
    let other = item.replace('1', "2");
    check(
        salvaged::<Vec<Item>>,
        &[(
            &format!("Call 1:\n{item}\nCall 2:\n{other}"),
            &format!("[{item},{other}] joined_pieces"),
        )],
    );
}

#[test]
fn after_the_token_limit_only_a_closed_value_counts() {
    let hit = || Options::new().hit_token_limit(true);
    check(
        with::<Order>(hit()),
        &[
            (&format!("```json\n{ORDER}\n```\n<|im_end|>"), ORDER),
            (&format!("{ORDER}\nThis mea"), "truncated"),
            (r#"{"quantity": 3, "name": "A""#, "truncated"),
            ("```\n{\"quantity\": 3, \"name\": \"A\"\n```", "truncated"),
            ("name: A\nquantity: 3", "truncated"),
        ],
    );
    check(with::<Vec<Order>>(hit()), &[(&format!("{ORDER}\n{ORDER}"), "truncated")]);
    check(with::<Vec<String>>(hit()), &[("- a\n- b", "truncated")]);
    check(with::<i64>(hit()), &[("42", "truncated")]);
    check(with::<i64>(hit().mode(Mode::Strict)), &[("42", "truncated")]);
    check(with::<String>(hit()), &[("Once upon", "truncated"), ("\"Once\"", "\"Once\"")]);
}

#[test]
fn each_repair_has_its_kind_path_and_place() {
    let reply =
        "Sure:\n[{'name': \"é\", Quantity: \"2\", // two\n \"x\": 1 \"unit_price\": .5,}]\nBye";
    let found = Vec::<Item>::extract_with(reply, &Options::new()).unwrap();
    let repairs: Vec<_> = found
        .repairs
        .iter()
        .map(|r| format!("{} {} {}:{}", r.kind, r.path, r.place.line, r.place.column))
        .collect();
    assert_eq!(
        repairs,
        [
            "quotes [0].name 2:3",
            "unquoted_key [0].quantity 2:16",
            "renamed_key [0].quantity 2:16",
            "coerced [0].quantity 2:26",
            "comment [0] 2:31",
            "unknown_key [0].x 3:2",
            "missing_comma [0] 3:8",
            "number_syntax [0].unit_price 3:23",
            "extra_comma [0] 3:25",
        ]
    );
    assert!(reply[found.span.clone()].starts_with("[{") && reply[found.span].ends_with("}]"));
    assert!(
        Order::extract_with(&format!("```json\n{ORDER}\n```"), &Options::new())
            .unwrap()
            .repairs
            .is_empty()
    );
}

#[test]
fn the_report_is_capped_and_counts_the_rest() {
    let found = Vec::<u8>::extract_with(&format!("[{}1]", "\"1\", ".repeat(1500)), &Options::new())
        .unwrap();
    assert_eq!((found.repairs.len(), found.omitted_repairs), (1000, 500));
    assert!(found.repairs.iter().all(|repair| repair.kind == RepairKind::Coerced));
}

#[test]
fn strict_does_not_look_for_reasoning_in_json_with_a_repeated_key() {
    let reply = r#"{"a": 1, "a": "Then. <think>"}"#;
    let error = Value::extract_with(reply, &Options::new().mode(Mode::Strict)).unwrap_err();
    assert_eq!(error.kind(), feather_core::ErrorKind::Ambiguous);
}

#[test]
fn salvage_loses_no_field_to_a_cut_in_an_unknown_one() {
    check(
        salvaged::<Order>,
        &[
            (r#"{"name":"A","quantity":3,"z":"cu"#, &format!("{ORDER} cut_off")),
            (r#"{"quantity":3,"name":"A","z":"cu"#, &format!("{ORDER} cut_off")),
            (r#"{"name":"A","z":"cu"#, "truncated"),
            (r#"{"quantity":3,"z":1,"name":"cu"#, "truncated"),
        ],
    );
}

#[test]
fn each_repair_is_reported_where_it_was_made() {
    let repairs = |reply: &str| {
        let found = Person::extract_with(reply, &Options::new()).unwrap();
        Vec::from_iter(
            found
                .repairs
                .iter()
                .map(|repair| format!("{} {} {}", repair.kind, repair.path, repair.place.offset)),
        )
    };
    assert_eq!(repairs("{\"name\":\"a\tb\"}"), ["control_character name 10"]);
    assert_eq!(repairs(r#"{"name"："a"}"#), ["punctuation name 7"]);
    assert_eq!(repairs(r#"{"name":"a"}}"#), ["surplus_closer  12"]);
    assert_eq!(repairs(r#"{"age":"1","name":"a"}"#), ["coerced age 7"]);
    assert_eq!(repairs(r#"{"name":"a","age":"1"}"#), ["coerced age 18"]);
    assert_eq!(repairs("{\"name\":\"a\", /* x */\n\"age\":1}"), ["comment  13"]);
}

#[test]
fn strict_tells_a_cut_from_a_fault() {
    check(
        with::<Value>(Options::new().mode(Mode::Strict)),
        &[
            ("[1, tru", "truncated"),
            ("[1, tru]", "syntax"),
            ("[True]", "syntax"),
            ("[+1]", "syntax"),
            ("[\"a\tb\"]", "syntax"),
        ],
    );
    let limited =
        |mode| with::<Value>(Options::new().mode(mode).hit_token_limit(true))(r#"{"a": [1}"#);
    assert_eq!([limited(Mode::Repair), limited(Mode::Salvage)], ["truncated", r#"{"a":[1]}"#]);
}

#[test]
fn a_nested_union_reports_the_same_through_its_schema() {
    #[derive(Serialize, StructuredOutput)]
    enum Tree {
        Boxed(Box<Tree>),
        #[serde(untagged)]
        Many(Vec<Tree>),
    }
    #[derive(Serialize, StructuredOutput)]
    struct Forest {
        map: std::collections::BTreeMap<i8, Tree>,
    }
    fn agreed<T: Serialize + StructuredOutput>(
        mode: Mode,
        reply: &str,
    ) -> Result<(), feather_core::Error> {
        let options = Options::new().mode(mode);
        let typed = T::extract_with(reply, &options)
            .map(|found| found.map(|value| serde_json::json!(value)));
        assert_eq!(feather_core::Schema::of::<T>().extract_with(reply, &options), typed);
        typed.map(drop)
    }
    agreed::<Tree>(Mode::Salvage, r#"{"Boxed": [["#).unwrap();
    agreed::<Tree>(Mode::Salvage, r#"{"name": "a"b"} and"#).unwrap_err();
    agreed::<Forest>(Mode::Repair, r#"{"map":{"1":{"Boxed":[""a"]}}]d"#).unwrap_err();
}
