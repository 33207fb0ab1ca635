use serde_json::{Value, json};

use crate::support::{Server, assert_has, file, path, run};

const SOURCE: &str = "Acme Corp\r\nTotal:\t$1,234.50 on 03/04/2026 ⟦\u{1b}[2J\r\n";
const REPLY: &str =
    r#"{"name": "ACME corp", "total": 1234.5, "day": "2026-04-03", "note": "paid"}"#;

fn schema() -> Value {
    json!({"type": "object", "properties": {
        "name": {"type": "string"},
        "total": {"type": "number", "x-in-source": true},
        "day": {"type": "string", "format": "date", "x-in-source": true}
    }})
}

#[test]
fn the_command_checks_and_marks_the_source() {
    let (schema, source) = (file(schema()), file(format!("\u{feff}{SOURCE}")));
    let base = ["extract", "--schema", path(&schema), "--source", path(&source)];
    let with = |more: &[&str], reply: &str| run(&[&base[..], more].concat(), reply);

    let marked = with(&["--mark"], REPLY);
    assert_eq!(
        marked.stdout,
        "⟦Acme Corp|name⟧\nTotal:    $⟦1,234.50|total⟧ on ⟦03/04/2026|day⟧ [[\\u001b[2J\n"
    );
    assert_eq!((marked.status, marked.stderr.trim()), (0, "not in the source: note"));

    for mode in ["repair", "strict"] {
        let refused = with(&["--mode", mode], &REPLY.replace("1234", "1243"));
        assert_eq!(refused.status, 1);
        assert_has(refused.stderr, "total: 1243.5 is not in the source");
        assert_has(
            with(&["--mode", mode, "--report"], REPLY).stdout,
            r#"{"path":"day","spans":[[31,41]],"count":1}"#,
        );
    }
    assert_eq!(with(&["--date-order", "month_first"], REPLY).status, 1);

    let without = run(&base[..3], REPLY);
    assert_eq!(without.status, 2);
    assert_has(without.stderr, "--source");
}

#[test]
fn each_line_of_a_log_may_have_its_own_source() {
    let lines = [
        json!({"reply": REPLY, "doc": SOURCE}),
        json!({"reply": REPLY, "doc": "?"}),
        json!({"reply": REPLY}),
    ];
    let log = lines.map(|line| line.to_string()).join("\n");
    let ran = run(
        &["extract", "--jsonl", "--schema", path(&file(schema())), "--source-field", "doc"],
        log,
    );
    assert_has(&ran.stderr, "1 clean, 0 repaired, 1 refused, 1 bad line");
    assert_has(ran.stderr, "total: not_in_source");
}

#[test]
fn the_service_takes_a_source() {
    let server = Server::start();
    for route in ["/v1/parse", "/v1/parse/robust", "/v1/validate"] {
        let post = |source: Value| {
            server.post(route, json!({"text": REPLY, "schema": schema(), "source": source}))
        };
        assert_eq!(
            post(SOURCE.into())["citations"][0],
            json!({"path": "name", "spans": [[0, 9]], "count": 1})
        );
        assert_eq!(post("nothing".into())["issues"][0]["code"], "not_in_source");
        assert_eq!(post(Value::Null)["kind"], "no_source");
    }
}
