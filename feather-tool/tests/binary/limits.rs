//! The service's limits, token, log and shutdown.

use std::io::{Read, Write, read_to_string};

use serde_json::{Map, json};

use crate::support::{Server, assert_has, feather, order_schema};

const REQUEST: &str = r#"{"text": "[1]"}"#;

fn head(length: usize) -> String {
    format!(
        "POST /v1/parse HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length: {length}\r\n"
    )
}

#[test]
fn an_oversized_request_is_413() {
    let server = Server::with(&["--max-schema-bytes", "50"], &[]);
    server.assert_rejects("/v1/parse", json!({"text": "x".repeat(8 << 20)}), 413, "body");
    server.assert_rejects("/v1/prompt", json!({"schema": order_schema()}), 413, "schema");
    let choices = json!({"text": "a", "choices": vec!["a"; 1001]});
    server.assert_rejects("/v1/extract/choice", choices, 413, "1000");
    let fields = "/v1/extract/fields?text=a";
    server.assert_rejects(fields, json!({"a": "a".repeat(1025)}), 413, "1024 bytes");
    server.assert_rejects(fields, json!({"a": "(a{999}){999}"}), 413, "compiled");
    let many: Map<_, _> = (0..65).map(|n| (n.to_string(), json!("a"))).collect();
    server.assert_rejects(fields, json!(many), 413, "64 patterns");
}

#[test]
fn a_stalled_request_times_out() {
    let server = Server::with(&["--timeout", "0.5"], &[]);
    let in_body = server.connect(&(head(100) + "\r\n{"));
    let in_headers = server.connect(&head(100));
    assert_has(read_to_string(in_body).unwrap(), "408 Request Timeout");
    assert_eq!(read_to_string(in_headers).unwrap(), "");
}

#[test]
fn the_token_guards_the_api_but_not_health() {
    let server = Server::with(&[], &[("FEATHER_TOKEN", "sesame")]);
    let status = |value| server.send("/v1/parse", &[("authorization", value)], REQUEST).0;
    assert_eq!(["Bearer sesame", "Bearer sesam", "Basic sesame"].map(status), [200, 401, 401]);
    server.assert_rejects("/v1/parse", REQUEST, 401, "Bearer");
    assert_eq!(server.get("/health"), (200, r#"{"status":"healthy"}"#.into()));
}

#[test]
fn a_page_of_another_site_is_refused() {
    let server = Server::start();
    let status = |site| server.send("/v1/parse", &[("sec-fetch-site", site)], REQUEST).0;
    assert_eq!(["same-origin", "cross-site"].map(status), [200, 403]);
}

#[test]
fn unsafe_settings_stop_the_service_from_starting() {
    let open = ["serve", "--host", "0.0.0.0", "--model-url", "http://127.0.0.1:1", "--model", "m"];
    for output in [feather(&open).output(), feather(&["serve"]).env("FEATHER_TOKEN", "").output()] {
        let output = output.unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_has(String::from_utf8(output.stderr).unwrap(), "FEATHER_TOKEN");
    }
}

#[test]
fn the_log_holds_no_reply_text() {
    let server = Server::with(&["--log-requests"], &[]);
    server.post("/v1/parse", json!({"text": "private"}));
    server.post("/v1/extract/fields?text=private", json!({"a": "p"}));
    let log = server.stop();
    assert_has(&log, "POST /v1/extract/fields 200");
    assert!(!log.contains("private"));
}

#[cfg(unix)]
#[test]
fn a_request_in_progress_outlives_sigterm() {
    let mut server = Server::start();
    let mut stream = server.connect(&(head(REQUEST.len()) + "Expect: 100-continue\r\n\r\n"));
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    let kill = format!("kill {}", server.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    server.await_log("stopping");
    stream.write_all(REQUEST.as_bytes()).unwrap();
    assert_has(read_to_string(stream).unwrap(), r#""data":[1]"#);
    assert!(server.child.wait().unwrap().success());
}
