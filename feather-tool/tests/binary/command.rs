use std::io::Write;

use crate::support::{assert_has, feather, file, order_schema, path, run};

#[test]
fn prompt_describes_the_schema() {
    let ran = run(&["prompt", "--schema", "-"], order_schema().to_string());
    assert_has(ran.stdout, r#""quantity": int"#);
    let ran = run(&["prompt", "--schema", "-", "--locale", "ja"], order_schema().to_string());
    assert_has(ran.stdout, "ください");
}

#[test]
fn extract_reads_files_as_people_save_them() {
    let schema = file(format!("\u{feff}{:#}\n\n", order_schema()).replace('\n', "\r\n"));
    let reply = file("\u{feff}Sure!\r\n```json\r\n{name: 'Acme', quantity: '12',}\r\n```\r\n");
    let ran = run(&["extract", "--schema", path(&schema), path(&reply)], "");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    assert_eq!(ran.stdout, "{\"name\":\"Acme\",\"quantity\":12}\n");
}

#[test]
fn repair_keeps_digits_and_lists_repairs() {
    let ran = run(&["repair"], "{id: 123456789012345678901234567890.10}");
    assert_eq!(ran.stdout, "{\"id\":123456789012345678901234567890.10}\n");
    assert_eq!(ran.stderr, "repaired: id: quoted a key (line 1, column 2)\n");
    assert_eq!(run(&["repair", "--mode", "strict"], "{id: 1}").status, 1);
}

#[test]
fn a_refusal_is_underlined_after_wide_characters() {
    let schema = file(order_schema());
    let ran =
        run(&["extract", "--schema", path(&schema)], r#"{"name": "日本", "quantity": "few"}"#);
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
    assert!(ran.stderr.ends_with(&format!("\n   | {}^^^^^\n", " ".repeat(29))), "{}", ran.stderr);
}

#[test]
fn only_salvage_closes_a_cut_off_reply_and_says_so() {
    assert_has(run(&["extract"], "[1, 2, 3").stderr, "refused (truncated)");
    let ran = run(&["extract", "--mode", "salvage"], "[1, 2, 3");
    assert_eq!((ran.status, &*ran.stdout), (0, "[1,2]\n"));
    assert_has(ran.stderr, "incomplete: dropped the unfinished end");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let text = "\u{1b}[2J\u{9b}2J\u{7f}\u{202e}";
    let accepted = run(&["repair"], serde_json::json!([text]).to_string());
    assert_eq!(accepted.stdout, "[\"\\u001b[2J\\u009b2J\\u007f\\u202e\"]\n");
    let refused = run(&["repair"], format!("[\"{text}\", 1 + 2]"));
    assert_eq!(refused.status, 1);
    assert!(!refused.stderr.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\u{202e}']));
}

#[test]
fn bad_usage_exits_2_and_names_the_cause() {
    let cases: [(&[&str], &[u8], &str); 7] = [
        (&["extract", "--mode", "lax"], b"", "strict, repair, salvage"),
        (&["extract", "--field", "text"], b"", "--jsonl"),
        (&["extract", "no-such-reply.txt"], b"", "no-such-reply.txt"),
        (&["extract", "--schema", "-"], b"{}", "only one"),
        (&["extract"], b"[\"\xff\"]", "not UTF-8"),
        (&["prompt", "--schema", "-"], b"{", "not valid JSON"),
        (&["prompt", "--schema", "-"], br#"{"type": "text"}"#, "not a valid JSON Schema"),
    ];
    for (arguments, input, cause) in cases {
        let ran = run(arguments, input);
        assert_eq!(ran.status, 2, "{arguments:?}");
        assert_has(ran.stderr, cause);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in [&["extract"][..], &["extract", "--jsonl"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = feather(arguments).stdout(writer).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"{\"reply\": \"[1]\"}\n").unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
