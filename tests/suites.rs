//! Other people's test data, which is not part of this repository. Set `FEATHER_SUITES` to a
//! folder with the `.jsonl` files, and run `cargo test --test suites -- --ignored`.

use feather_core::{ErrorKind, Mode, Options, Schema, StructuredOutput, Value};

fn suite(name: &str) -> Vec<Value> {
    let folder = std::env::var("FEATHER_SUITES").expect("FEATHER_SUITES names the folder");
    let text = std::fs::read_to_string(format!("{folder}/{name}.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

const STRICT: Options = Options::new().mode(Mode::Strict);

/// JSONTestSuite.
#[test]
#[ignore = "needs FEATHER_SUITES"]
fn strict_is_rfc_8259() {
    for case in suite("json-parsing") {
        let (name, text) = (case["name"].as_str().unwrap(), case["text"].as_str().unwrap());
        let got = Value::extract_with(text, &STRICT)
            .map(|found| found.value)
            .map_err(|error| error.kind());
        if name.trim_end_matches(".json") == "y_object_duplicated_key" {
            assert_eq!(got, Err(ErrorKind::Ambiguous));
        } else if case["valid"] == true {
            assert_eq!(got, Ok(serde_json::from_str(text).unwrap()), "{name}");
            assert_eq!(Value::extract(text).ok(), got.ok(), "{name} in the default mode");
        } else {
            assert!(got.is_err(), "{name}");
        }
    }
}

/// The JSON Schema Test Suite.
#[test]
#[ignore = "needs FEATHER_SUITES"]
fn imported_schemas_give_no_wrong_verdict() {
    let (mut cases, mut refused) = (suite("json-schema"), 0);
    // Feather checks formats, which the standard leaves off by default.
    cases.retain(|case| !case["name"].to_string().contains("only an annotation by default"));
    for case in &cases {
        let Ok(schema) = Schema::from_json_schema(&case["schema"])
            .inspect_err(|error| println!("{}: {error}", case["name"]))
        else {
            refused += 1;
            continue;
        };
        let reply = case["data"].to_string();
        assert_eq!(
            schema.extract_with(&reply, &STRICT).is_ok(),
            case["valid"] == true,
            "{}",
            case["name"]
        );
        if let Ok(value) = schema.extract(&reply) {
            assert!(jsonschema::is_valid(&case["schema"], &value), "{}", case["name"]);
            assert!(
                case["valid"] == false || is_same(&value, &case["data"]),
                "{}: {value}",
                case["name"]
            );
        }
        assert!(!schema.dump_prompt().is_empty());
    }
    println!("{refused} of {} refused at import", cases.len());
    assert!(refused * 100 <= cases.len());
}

fn is_same(a: &Value, b: &Value) -> bool {
    jsonschema::is_valid(&serde_json::json!({"const": a}), b)
}

/// A backspace, a form feed, or a tab or return that took a LaTeX command's first letter.
fn is_damaged(value: &Value) -> bool {
    match value {
        Value::String(text) => ["\u{8}", "\u{c}", "\times", "\text", "\theta", "\right"]
            .iter()
            .any(|sign| text.contains(sign)),
        Value::Array(items) => items.iter().any(is_damaged),
        Value::Object(members) => members.values().any(is_damaged),
        _ => false,
    }
}

#[test]
#[ignore = "needs FEATHER_SUITES"]
fn real_replies_come_back_undamaged() {
    for (name, least) in [("public-replies", 2659), ("more-replies", 570)] {
        let (cases, mut read) = (suite(name), 0);
        for case in &cases {
            let schema = Schema::from_json_schema(&case["schema"]).unwrap();
            if let Ok(value) = schema.extract(case["reply"].as_str().unwrap()) {
                assert!(!is_damaged(&value), "{}", case["id"]);
                read += 1;
            }
        }
        println!("{name}: {read} of {} came back", cases.len());
        assert!(read >= least, "{name}: {read}");
    }
}

#[path = "cases/calls.rs"]
mod calls;
#[path = "cases/mod.rs"]
#[allow(unused_imports, unused_macros)]
mod cases;

/// The parser tests of llama.cpp and Ollama.
#[test]
#[ignore = "needs FEATHER_SUITES"]
fn calls_come_back_and_none_is_wrong() {
    let all = suite("tool-calls");
    let [wrong, refused] = calls::faults(&all, cases::same);
    println!(
        "tool-calls: {} of {} refused needlessly\n{}",
        refused.len(),
        all.len(),
        refused.join("\n")
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(refused.len() * 100 <= all.len() * 3);
}

/// `value` with its `nth` digit, counted round, changed.
fn with_changed_digit(value: &Value, nth: usize) -> Option<Value> {
    let mut json = value.to_string().trim_end_matches(".0").as_bytes().to_vec();
    let digits: Vec<_> = (0..json.len()).filter(|at| json[*at].is_ascii_digit()).collect();
    let at = *digits.get(nth.checked_rem(digits.len())?)?;
    json[at] = b'0' + (json[at] - b'0' + 1 + (nth % 9) as u8) % 10;
    serde_json::from_slice(&json).ok()
}

/// CUAD, TAT-QA, SROIE and Recognizers-Text.
#[test]
#[ignore = "needs FEATHER_SUITES"]
fn true_values_are_found_and_changed_ones_are_not() {
    let (mut true_ones, mut changed) = (Vec::new(), Vec::new());
    for case in suite("sources") {
        let options = Options::new().source(case["source"].as_str().unwrap());
        for (key, value) in case["value"].as_object().unwrap() {
            let schema = &case["schema"]["properties"][key];
            let element = schema.get("items").unwrap_or(schema);
            let schema =
                Schema::from_json_schema(&serde_json::json!({"type": "array", "items": element}))
                    .unwrap();
            let is_found = |value: &Value| {
                Some(
                    !schema.extract_with(&format!("[{value}]"), &options).ok()?.citations[0]
                        .spans
                        .is_empty(),
                )
            };
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                true_ones.push(is_found(value).unwrap());
                changed.extend(
                    with_changed_digit(value, true_ones.len()).and_then(|value| is_found(&value)),
                );
            }
        }
    }
    let [found, wrongly] =
        [&true_ones, &changed].map(|all| all.iter().filter(|is_found| **is_found).count());
    println!(
        "sources: {found} of {} found; {wrongly} of {} with a changed digit",
        true_ones.len(),
        changed.len()
    );
    assert!(found * 100 >= true_ones.len() * 95 && wrongly * 100 <= changed.len() * 2);
}
