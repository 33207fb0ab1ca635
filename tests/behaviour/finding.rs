//! Finding the answer.

use std::collections::BTreeMap;

use feather_core::{Options, StructuredOutput, Value};

use crate::cases::types::*;

const ORDER: &str = r#"{"name":"Ash","quantity":2}"#;

#[derive(Debug, serde::Serialize, StructuredOutput)]
struct Book {
    title: Option<String>,
    answer: Option<u32>,
}

#[test]
fn what_surrounds_the_answer_is_skipped() {
    reads!(Order:
        format!("```json {ORDER} ```") => ORDER,
        format!("Here it is `{ORDER}`") => ORDER,
        format!("**Result:** {ORDER}. Done!") => ORDER,
        format!("結果は{ORDER}です。") => ORDER,
        format!("Use the set {{a, b and the range [0, 1) :-{{\n{ORDER}") => ORDER,
        format!("const order = {ORDER};") => ORDER,
        format!("\"{ORDER}\"") => ORDER,
        format!("{ORDER}<|end|>") => ORDER,
        format!("[TOOL_CALLS][{{\"name\": \"order\", \"arguments\": {ORDER}}}]") => ORDER,
        format!("{ORDER}\n\n- \"name\": the company\n- \"quantity\": how many") => ORDER,
        format!("{ORDER}\n```css\nb {{ color: red; }}\n```") => ORDER,
        format!("{ORDER}\nI left out the <think> and </think> tags.") => ORDER,
    );
    reads!(Book: r#"Answer: {"answer": 4}"# => r#"{"answer":4}"#, "{}" => "{}", "```json\n{}\n```" => "{}");
}

#[test]
fn reasoning_is_never_the_answer() {
    reads!(Order:
        format!("<THINK>{{\"name\": \"B\"}}</THINK>{ORDER}") => ORDER,
        format!("<|channel>thought\n{{\"name\": \"B\"}}<channel|>{ORDER}") => ORDER,
        format!("Draft {{\"name\": \"B, unfinished\n</think>\n{ORDER}") => ORDER,
        format!("Draft {{\"name\": [</think>{ORDER}") => ORDER,
        format!("Sure. <think>{ORDER}") => "truncated",
        format!("{ORDER}\n<think>or was it") => "truncated",
        format!("{ORDER}\n</think>\nNo order is given.") => "not_found",
        format!("<think>I end with `</think>` and {ORDER}") => "truncated",
    );
    let options = Options::new().reasoning_marks("◁think▷", "◁/think▷");
    let reply = format!("◁think▷\n{{\"name\": \"B\", \"quantity\": 1}}\n◁/think▷{ORDER}");
    assert_eq!(Order::extract_with(&reply, &options).unwrap().value.name, "Ash");
}

#[test]
fn two_attempts_must_agree() {
    reads!(Order:
        format!("{ORDER}\nOr: {{'Quantity': '2', name: Ash}}") => ORDER,
        format!("{ORDER}\nOr: {{\"name\": \"Ash\", \"quantity\": 0}}") => "ambiguous",
        format!("{ORDER}\nFixed: {{\"order\": {{\"name\": \"B") => "ambiguous",
        format!("{{\"x\": 1 + 2, \"name\": \"B\"}}\n{ORDER}") => "ambiguous",
        format!("{}\n{ORDER}", Order::dump_prompt()) => ORDER,
        format!("{{\"name\": \"Acme Corp\", \"quantity\": 1}}\nSo:\n{ORDER}") => ORDER,
        format!("{ORDER}\nThe example was: {{\"name\": \"Acme Corp\", \"quantity\": 1}}") => ORDER,
        format!("It would look like {ORDER}.") => "not_found",
        format!("例えば{ORDER}のようになります。") => "not_found",
    );
    reads!(Action: format!("{}\n{{\"tool\": \"finish\", \"answer\": \"a\"}}", Action::dump_prompt()) => r#"{"tool":"finish","answer":"a"}"#);
}

#[test]
fn a_sample_that_could_be_an_answer_does_not_give_way() {
    reads!(crate::derive::Point: r#"{"x": 1} {"x": 2}"# => "ambiguous");
    reads!(Vec<bool>: "[true]\n[false]" => "ambiguous");
}

#[test]
fn echoes_and_fragments_are_not_answers() {
    reads!(CodeEdit:
        r#"{"path": "string", "content": "string"}"# => "not_found",
        r#"{"path": "<path>", "content": "<file content>"}"# => "not_found",
        r#"{"path": "string.rs", "content": "string"}"# => r#"{"path":"string.rs","content":"string"}"#,
    );
    reads!(Invoice: Invoice::dump_prompt() => "not_found");
    reads!(Book:
        r#"{"title": "Book", "type": "object", "properties": {"title": {"type": "string"}}}"# => "not_found",
        r#"{"status": 404}"# => "not_found",
        "I can't. {} is all I have." => "not_found",
    );
    reads!(Node:
        r#""label": "a", "children": [{"label": "b", "children": []}]"# => "refused",
        "label: a\nchildren: [{\"label\": \"b\", \"children\": []}]" => r#"{"label":"a","children":[{"label":"b","children":[]}]}"#,
    );
    reads!(Person:
        r#"{"error": {"name": "RateLimit", "code": 429}}"# => "not_found",
        r#"{"name": "get_weather", "arguments": {"city": "Oslo"}}"# => "not_found",
        r#"{"name": "Ann", "age": 3, "input": {"raw": 1}}"# => r#"{"name":"Ann","age":3}"#,
    );
}

#[test]
fn wrappers_that_hide_nothing_are_opened() {
    reads!(Order:
        format!("{{\"result\": {{\"data\": [{ORDER}]}}}}") => ORDER,
        format!("{{\"type\": \"tool_use\", \"id\": \"t1\", \"name\": \"f\", \"input\": {ORDER}}}") => ORDER,
        format!("{{\"type\": \"object\", \"title\": \"Order\", \"properties\": {ORDER}}}") => ORDER,
        format!("Encoded:\n{:?}\nBye.", ORDER) => ORDER,
        format!("{{\"data\": {ORDER:?}}}") => ORDER,
        format!("```json\n{{\"data\": {ORDER}\n```") => ORDER,
        format!("{{\"data\": {ORDER}") => "truncated",
        format!("[null, {ORDER}]") => "ambiguous",
        format!("{{\"data\": {ORDER}, \"note\": \"a guess\"}}") => "not_found",
    );
    reads!(Vec<String>: r#"{"keywords": ["a", "b"]}"# => r#"["a","b"]"#, r#"{"keywords": []}"# => "[]", r#"{"error": []}"# => "not_found");
    reads!(Vec<Value>: r#"{"value": [{"a": 1}]}"# => r#"[{"a":1}]"#);
    reads!(i64: r#"{"answer": 42}"# => "42", r#"{"answer": "1,200"}"# => "1200", r#"{"answer": 42, "sure": 0}"# => "not_found");
    reads!(Option<Order>: r#"{"value": null}"# => "null", "null" => "null", "```json\nnull\n```" => "null", ORDER => ORDER, "No order." => "not_found");
    reads!(BTreeMap<String, u8>: r#"{"scores": {"a": 1}}"# => "invalid scores:wrong_type");
}

#[test]
fn only_some_brackets_are_a_list() {
    reads!(Vec<String>:
        "[No keywords found]" => "not_found",
        "[apple, banana]" => r#"["apple","banana"]"#,
        "[\"a\"]\n\nSources: [1], [2]\n[1] Smith 2020" => r#"["a"]"#,
        "[\"a\"]\nThen read row[\"id\"] as string[]." => r#"["a"]"#,
        "Sources: [1]" => "not_found",
        "The tags are [\"a\", \"b" => "truncated",
        "[\"a\"]\n[\"b\"]" => "ambiguous",
        "[\n  \"a\"\n]\nNote [sic]." => r#"["a"]"#,
    );
    reads!(Vec<i64>:
        "[5]" => "[5]", "Answer: [5]" => "[5]", "The primes are [2, 3]." => "[2,3]", "As in [4]." => "not_found",
        "[1,234]" => "[1,234]", "[1 2 3]" => "[1,2,3]", "[1 234]" => "syntax", "[1, 2], 3]" => "syntax",
    );
    reads!(Vec<Vec<u8>>: "[[1, 2], [3]]" => "[[1,2],[3]]", "[1, 2]" => "invalid [0]:wrong_type [1]:wrong_type");
    let item = r#"{"name":"a","quantity":1,"unit_price":2.0}"#;
    reads!(Vec<Item>: format!("{item},") => "truncated", format!("{item}\n...\n{item}") => "refused", format!("{item}\n{{\"na") => "truncated");
}

#[test]
fn a_string_is_one_json_string_or_the_whole_reply() {
    reads!(String:
        r#""a\nb""# => r#""a\nb""#,
        "<think>hm</think>\nUse {\"a\": [1." => r#""Use {\"a\": [1.""#,
        "\"Hi,\" she said \"twice\"" => r#""\"Hi,\" she said \"twice\"""#,
        "C:\\temp\times" => r#""C:\\temp\times""#,
        "42" => r#""42""#,
        r#"{"value": "a"}"# => r#""a""#,
        "\"cut" => "truncated",
        " \n" => "not_found",
    );
}

#[test]
fn an_example_is_not_an_answer() {
    reads!(Order:
        r#"I see no order. For example, {"name":"Ash","quantity":3} would be valid."# => "not_found",
        r#"None found (e.g. {"name":"Ash","quantity":3})."# => "not_found",
        r#"例えば{"name":"Ash","quantity":3}のようになります。"# => "not_found",
        r#"{"example_output":{"name":"Ash","quantity":3}}"# => "not_found",
        "<think type=\"deep\">\n{\"name\":\"Ash\",\"quantity\":3}" => "truncated",
        "<|im_start|>assistant<think>\n{\"name\":\"Ash\",\"quantity\":3}" => "truncated",
    );
    reads!(Vec<String>:
        "1. Set tags to [\"a\"]\n2. Save" => "not_found",
        "Tips:\n- Default value: []\n- Never null" => "not_found",
        "1. Use the list [1, 2, 3]\n2. Sort it" => r#"["Use the list [1, 2, 3]","Sort it"]"#,
    );
}

#[test]
fn a_tool_calls_name_is_never_taken_for_a_field() {
    reads!(Person:
        r#"{"name":"lookup","args":{"name":"Ann"}}"# => r#"{"name":"Ann"}"#,
        r#"{"name":"lookup","arguments":{"name":"Ann"},"thought":"easy"}"# => r#"{"name":"Ann"}"#,
        r#"{"type":"tool_use","id":"t1","name":"lookup","input":{"name":"Ann"}}"# => r#"{"name":"Ann"}"#,
        r#"{"name":"Person","strict":true,"schema":{"type":"object","properties":{"name":{"type":"string"}}}}"# => "refused",
    );
}

#[test]
fn equal_rows_set_apart_may_be_one_or_two() {
    let row = r#"{"name":"a","quantity":1,"unit_price":2}"#;
    reads!(Vec<Item>:
        format!("1. {row}\n2. {row}") => "ambiguous",
        format!("First: {row}\nSecond: {row}") => "ambiguous",
    );
}

#[test]
fn a_broken_value_reaches_to_its_own_closer() {
    reads!(Order:
        r#"{"x": 1 + 1, "y": "\"}", "z": {"name":"A","quantity":1}}"# => "syntax",
        r#"{"x": 1 + 1, "y": "\\"} {"name":"A","quantity":1}"# => r#"{"name":"A","quantity":1}"#,
        r#"{"x": 1 + 1, "y": "{"} {"name":"A","quantity":1}"# => r#"{"name":"A","quantity":1}"#,
        r#"[{"name":"A","quantity":1}, 1 + 1]"# => "syntax",
        "[1, {\"name\":\"A\",\"quantity\":1}]" => "ambiguous",
        "{\n// a remark\nname: 'A', quantity: 1}" => r#"{"name":"A","quantity":1}"#,
        "Here: {nam" => "truncated",
        "~~~json{\"name\":\"A\",\"quantity\":1}~~~ Done." => r#"{"name":"A","quantity":1}"#,
        "\"x\": 1, \"order\": {\"name\":\"A\",\"quantity\":1}" => "syntax",
        "<|channel>thought\n{\"name\":\"B\"}<channel|>{\"name\":\"A\",\"quantity\":1}" => r#"{"name":"A","quantity":1}"#,
    );
    reads!(Vec<Vec<String>>: r#"Take [["a"], ["b"]] as it is."# => "not_found", r#"Rows: [[ "a" ]]"# => r#"[["a"]]"#);
    reads!(Vec<u8>:
        "[1, 2], 3]" => "syntax",
        "Tasks:\n[ ] one\n[4, 5]" => "[4,5]",
        "Range: [a, b]\n[4, 5]" => "[4,5]",
    );
    reads!(Person: "{\"name\":\"A\",\"email\":\"a\"}\n\"email\": \"b c\"" => "syntax");
    reads!(String: "{\"answer\": \"a\"}" => r#""{\"answer\": \"a\"}""#, "{\"value\": \"a\"}" => r#""a""#);
    reads!(Value: r#"["\beta,a:'number',```2```"]"# => "refused");
    reads!(Option<Order>: r#"{"order": null}"# => "null", r#"{"order": 7}"# => "not_found");
}

#[test]
fn an_empty_object_counts_only_alone_on_its_line() {
    #[derive(serde::Serialize, StructuredOutput)]
    struct Sparse {
        note: Option<String>,
    }
    reads!(Sparse: "{}" => "{}", "{} is all I have" => "not_found", "I got {}" => "not_found");
    reads!(Order: "{}" => "not_found");
}

#[test]
fn marks_may_start_with_different_bytes() {
    let options = Options::new().reasoning_marks("BEGIN", "END");
    let reply = "BEGIN [1, 2] END\n[3, 4]";
    assert_eq!(Vec::<u8>::extract_with(reply, &options).map(|found| found.value), Ok(vec![3, 4]));
}
