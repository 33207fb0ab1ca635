use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{assert_has, feather, file, order_schema, path, run};

fn log(replies: impl IntoIterator<Item = impl Into<Value>>) -> String {
    replies.into_iter().map(|reply| format!("{}\n", json!({"reply": reply.into()}))).collect()
}

fn results(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn results_keep_their_order_across_batches() {
    let ran = run(&["extract", "--jsonl"], log((1..=5000).map(|n| format!("{{n: {n}}}"))));
    let numbers = results(&ran.stdout).into_iter().map(|result| result["data"]["n"].clone());
    assert!(numbers.eq(1..=5000));
    assert_has(ran.stderr, "5000 read: 0 clean, 5000 repaired, 0 refused");
}

#[test]
fn the_summary_counts_by_kind_and_by_field() {
    let schema = file(json!({"type": "array", "items": order_schema()}));
    let replies = [
        r#"[{"name": "a", "quantity": 1}]"#,
        r#"[{"name": "a", "quantity": "1"}]"#,
        r#"[{"name": "a"}, {"name": "b"}]"#,
        r#"[{"name": "a", "quantity": 1}, {"name": "b"}]"#,
        r#"[{"name": "a", "quan"#,
    ];
    let ran = run(&["extract", "--jsonl", "--schema", path(&schema)], log(replies));
    let summary = "5 read: 1 clean, 1 repaired, 3 refused\n\n\
        Refused, by kind\n  2  invalid\n  1  truncated\n\n\
        Refused, by field\n  2  [].quantity: missing\n\n\
        Repaired, by kind\n  1  coerced\n\n\
        Repaired, by field\n  1  [].quantity: coerced\n";
    assert_eq!((ran.status, &*ran.stderr), (0, summary));
}

#[test]
fn a_bad_line_stops_nothing() {
    let mut input = b"nonsense\n[1]\n{\"text\": \"\"}\n{\"reply\": 1}\n\xff\n".to_vec();
    input.extend(log(["x".repeat(300_000), "[1]".into()]).bytes());
    let ran = run(&["extract", "--jsonl", "--max-line-bytes", "100"], input);
    let results = results(&ran.stdout);
    let causes = ["valid JSON", "JSON object", "--field", "not a string", "UTF-8", "100 bytes"];
    for (result, cause) in results.iter().zip(causes) {
        assert_eq!(result["kind"], "bad_line");
        assert_has(&result["error"], cause);
    }
    assert_eq!(results[6..], [json!({"line": 7, "success": true, "data": [1], "repairs": []})]);
    assert_eq!(ran.status, 0);
}

#[test]
fn a_bom_crlf_and_blank_lines_change_only_line_numbers() {
    let clean = run(&["extract", "--jsonl"], log(["[1]", "[2]"]));
    let saved =
        run(&["extract", "--jsonl"], "\u{feff}{\"reply\":\"[1]\"}\r\n\r\n{\"reply\":\"[2]\"}");
    assert_eq!(saved.stdout, clean.stdout.replace("\"line\":2", "\"line\":3"));
    assert_eq!(saved.stderr, clean.stderr);
}

#[test]
fn a_nested_field_is_read_and_an_id_keeps_its_digits() {
    let line = r#"{"n": 123456789012345678901234567890, "choices": [{"text": "[1, 2"}]}"#;
    let options = "extract --jsonl --field /choices/0/text --id n --mode salvage";
    let ran = run(&Vec::from_iter(options.split(' ')), line);
    assert_has(&ran.stdout, r#""id":123456789012345678901234567890,"success":true,"data":[1]"#);
    assert_has(&results(&ran.stdout)[0]["losses"], "cut-off");
    assert_has(ran.stderr, "1 incomplete");
}

#[test]
fn a_line_is_answered_before_the_input_ends() {
    let mut child = feather(&["extract", "--jsonl"]).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(log(["[7]"]).as_bytes()).unwrap();
    let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert_has(first, "[7]");
    assert!(child.wait().unwrap().success());
}

#[test]
fn batch_output_needs_no_field_and_its_finish_reason_counts() {
    let openai = |id, reason| {
        let choice = json!({"message": {"content": "- 1\n- 2"}, "finish_reason": reason});
        json!({"custom_id": id, "response": {"body": {"choices": [choice]}}, "error": null})
    };
    let message = json!({"content": [{"type": "text", "text": "[3]"}], "stop_reason": "end_turn"});
    let lines = [
        openai("a", "stop"),
        openai("b", "length"),
        json!({"custom_id": "c", "result": {"type": "succeeded", "message": message}}),
        json!({"custom_id": "d", "result": {"type": "expired"}}),
    ];
    let schema = file(json!({"type": "array", "items": {"type": "integer"}}));
    let ran = run(
        &["extract", "--jsonl", "--schema", path(&schema)],
        lines.map(|line| format!("{line}\n")).concat(),
    );
    let got: Value = results(&ran.stdout)
        .iter()
        .map(|result| json!([result["id"], result["data"], result["kind"]]))
        .collect();
    assert_eq!(
        got,
        json!([
            ["a", [1, 2], null],
            ["b", null, "truncated"],
            ["c", [3], null],
            ["d", null, "bad_line"]
        ])
    );
}

#[test]
fn a_log_with_no_reply_is_a_usage_error() {
    let ran = run(&["extract", "--jsonl"], "{\"answer\": \"[1]\"}\n");
    assert_eq!(ran.status, 2);
    assert_has(ran.stderr, "no line holds a reply; line 1: the line has no field");
}

#[test]
fn utf16_with_a_byte_order_mark_is_read() {
    let bytes: Vec<u8> =
        format!("\u{feff}{}", log(["['é']"])).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(results(&run(&["extract", "--jsonl"], bytes).stdout)[0]["data"], json!(["é"]));
}
