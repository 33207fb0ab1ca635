use feather_core::regex::Regex;
use feather_core::{capture_fields, choose, key_values, repair};

use crate::support::{check, describe};

#[test]
fn repair_keeps_order_and_digits() {
    check(
        |reply| repair(reply).map_or_else(|error| error.kind().to_string(), |found| found.value),
        &[
            (
                "Sure: {z: 1.10, a: 123456789012345678901234567890, m: +1_000.0}",
                r#"{"z":1.10,"a":123456789012345678901234567890,"m":1000.0}"#,
            ),
            (
                "{'a': 'x\times', \"a\": 'x\times', b: {a: [None,]}}",
                r#"{"a":"x\u0009imes","b":{"a":[null]}}"#,
            ),
            ("{\"a\": 1, \"a\": 2}", "ambiguous"),
            ("[1, 2", "truncated"),
            ("no JSON here", "not_found"),
        ],
    );
    let many: String = (0..60).map(|n| format!("k{}: 1, ", n % 40)).collect();
    assert_eq!(repair(&format!("{{{many}}}")).unwrap().value.matches(':').count(), 40);
}

#[test]
fn choose_takes_choices_at_run_time() {
    check(
        |reply| describe(choose(reply, &["red", "dark red", "1", "dark red"])),
        &[
            ("Dark-Red", "\"dark red\""),
            ("The answer is red.", "\"red\""),
            ("1", "\"1\""),
            ("It is not red.", "not_found"),
            ("reddish", "invalid :not_allowed"),
        ],
    );
    assert!(choose("anything", &[] as &[&str]).is_err());
}

#[test]
fn key_values_reads_lines_into_a_map() {
    check(
        |reply| describe(key_values(reply)),
        &[
            (
                "<think>a: 0</think>Here is the data:\r\n- **a:** 1\r\n- b: http://x\r\n  and more\r\n\r\nBye now.",
                r#"{"a":"1","b":"http://x\nand more"}"#,
            ),
            ("a: 1\na: 2", "ambiguous"),
            ("Nothing to report.", "not_found"),
        ],
    );
}

#[test]
fn capture_fields_skips_reasoning() {
    let (score, word) = (Regex::new(r"(?m)^score: (.*)$").unwrap(), Regex::new("z+").unwrap());
    check(
        |reply| describe(capture_fields(reply, [("score", &score), ("word", &word)])),
        &[
            ("<think>\nscore: 1\n</think>\r\nscore: 2\r\nzz", r#"{"score":"2","word":"zz"}"#),
            ("nothing", "not_found"),
            ("<think>\nscore: 1", "truncated"),
        ],
    );
}

#[test]
fn repair_finds_a_repeat_among_many_keys() {
    let members: Vec<_> = (0..40).map(|key| format!("\"k{key}\":1")).collect();
    let object = format!("{{{}}}", members.join(","));
    for key in [0, 23, 24, 39] {
        let with =
            |value| feather_core::repair(&object.replace('}', &format!(",\"k{key}\":{value}}}")));
        assert_eq!(with(1).unwrap().value, object);
        assert_eq!(with(2).unwrap_err().kind(), feather_core::ErrorKind::Ambiguous);
    }
}

#[test]
fn what_strict_repair_writes_reads_back_in_any_mode() {
    let strict = feather_core::Options::new().mode(feather_core::Mode::Strict);
    let once = feather_core::repair_with(r#"["C:\temp", "\frac"]"#, &strict).unwrap().value;
    assert_eq!(once, r#"["C:\u0009emp","\u000crac"]"#);
    assert_eq!(feather_core::repair(&once).unwrap().value, once);
}
