//! `/v1/parse/robust`, against a mock model on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

use crate::support::{Server, assert_has, order_schema};

const KEY: &str = "sk-test-0123456789";
const BROKEN: &str = r#"{"name" "Acme", "quantity": 12}"#;
const MENDED: &str = r#"{"name": "Acme", "quantity": 12}"#;

struct Setup {
    server: Server,
    requests: Receiver<String>,
}

impl Setup {
    /// The model gives `responses` in turn, and then keeps connections waiting.
    fn new(options: &[&str], responses: Vec<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1/", listener.local_addr().unwrap());
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            let (mut responses, mut open) = (responses.into_iter(), Vec::new());
            for mut stream in listener.incoming().flatten() {
                _ = sender.send(read_request(&stream));
                _ = stream.write_all(responses.next().unwrap_or_default().as_bytes());
                open.push(stream);
            }
        });
        let options = [&["--model-url", &url, "--model", "mock"], options].concat();
        Self { server: Server::with(&options, &[("FEATHER_MODEL_KEY", KEY)]), requests }
    }

    fn parse(&self, text: &str) -> Value {
        self.server.post("/v1/parse/robust", json!({"text": text, "schema": order_schema()}))
    }

    fn calls(&self) -> usize {
        self.requests.try_iter().count()
    }
}

fn read_request(stream: &TcpStream) -> String {
    let (mut reader, mut request) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut request).unwrap() > 2 {}
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    reader.take(length.parse().unwrap()).read_to_string(&mut request).unwrap();
    request
}

fn response(status: u16, header: &str, body: Value) -> String {
    let length = body.to_string().len();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\n{header}content-length: {length}\r\n\r\n{body}"
    )
}

fn completion(content: &str, finish_reason: &str) -> String {
    let choice = json!({"message": {"content": content}, "finish_reason": finish_reason});
    response(200, "", json!({"choices": [choice]}))
}

fn failure(status: u16, header: &str, kind: &str) -> String {
    response(status, header, json!({"error": {"type": kind, "message": format!("Bad key {KEY}")}}))
}

#[test]
fn a_mended_reply_is_marked() {
    let setup = Setup::new(&[], vec![completion(MENDED, "stop")]);
    let reply = setup.parse(BROKEN);
    assert_eq!(reply["data"], json!({"name": "Acme", "quantity": 12}));
    assert_eq!(reply["mended_by_model"], true);
    let request = setup.requests.try_recv().unwrap();
    for part in ["POST /v1/chat/completions ", KEY, r#""model":"mock""#, r#""max_tokens""#, "Acme"]
    {
        assert_has(&request, part);
    }
    assert_eq!(setup.parse("{name: 'Acme', quantity: 12}")["mended_by_model"], false);
    assert_eq!(setup.calls(), 0);
}

#[test]
fn the_model_is_never_asked_to_invent() {
    let setup = Setup::new(&[], Vec::new());
    for text in [
        r#"{"name": "Acme", "quantity": 1"#,
        r#"{"name" "Acme", "quantity": 1"#,
        r#"{"name": "Acme"}"#,
        r#"{"name": "Acme", "quantity": null}"#,
        r#"{"name": "Acme", "quantity": "Not stated"}"#,
        r#"{"name": "Acme", "quantity": "?"}"#,
        r#"{"name": "Acme", "quantity": []}"#,
        r#"{"name": "Acme", "quantity": <count>}"#,
        r#"{"name": "Acme", "quantity": NaN}"#,
        r#"{"name": "Acme", "quantity": }"#,
        r#"{"quantity": 3 * 4, "name": "Acme", "tags": [1, 2, ...]}"#,
        r#"{"quantity": 3 * 4, "name": "x} and then"#,
        r#"{"name": "Acme", "quantity": ...}"#,
        r#"{"name": "Acme", "quantity": 0}"#,
        "I can't help with that.",
    ] {
        assert_has(&setup.parse(text)["not_mended"], "not asked");
    }
    assert_eq!(setup.calls(), 0);
}

#[test]
fn what_the_model_writes_is_checked() {
    let declined = json!({"choices": [{"message": {"content": null, "refusal": "No."}}]});
    let cases = [
        (BROKEN, completion(r#"{"name": "Acme", "quantity": 0}"#, "stop"), "refused too"),
        (BROKEN, completion(MENDED, "length"), "token limit"),
        (BROKEN, completion(&MENDED.replace("Acme", KEY), "stop"), "withheld"),
        (BROKEN, response(200, "", declined), "declined"),
        (BROKEN, response(200, "", json!("hello")), "no chat completion"),
        (r#"{"name" "Acme"}"#, completion(MENDED, "stop"), "does not give"),
    ];
    let setup = Setup::new(&[], cases.iter().map(|case| case.1.clone()).collect());
    for (text, _, reason) in cases {
        let reply = setup.parse(text);
        assert_eq!(reply["kind"], "syntax");
        assert_has(&reply["not_mended"], reason);
    }
}

#[test]
fn retries_are_bounded_and_leak_nothing() {
    let busy = failure(503, "retry-after-ms: 1\r\n", "overloaded");
    let cases = [
        (vec![busy.clone(), busy.clone(), completion(MENDED, "stop")], true),
        (vec![busy; 3], false),
        (vec![failure(401, "", "auth")], false),
        (vec![failure(429, "", "insufficient_quota")], false),
        (vec![failure(429, "retry-after: 3600\r\n", "rate")], false),
        (vec![failure(500, "x-should-retry: false\r\n", "server")], false),
        (vec![failure(307, "location: /elsewhere\r\n", "moved")], false),
    ];
    for (responses, success) in cases {
        let setup = Setup::new(&[], responses.clone());
        let reply = setup.parse(BROKEN);
        assert_eq!((&reply["success"], setup.calls()), (&json!(success), responses.len()));
        let log = setup.server.stop();
        assert!(!reply.to_string().contains(KEY) && !log.contains(KEY) && !log.contains("Acme"));
    }
}

#[test]
fn a_silent_model_times_out() {
    let setup = Setup::new(&["--model-timeout", "0.3"], Vec::new());
    assert_has(&setup.parse(BROKEN)["not_mended"], "in time");
}

#[test]
fn the_model_may_change_no_value() {
    let rows = r#"[{"n" 1}, {"n" 2}, {"n" 3}]"#;
    let versions = [
        (rows, r#"[{"n": 1}]"#, "leaves out"),
        (rows, r#"[{"n": 1}, {"n": 3}, {"n": 2}]"#, "does not give"),
        (r#"{"name" "David"}"#, r#"{"name": "David", "id": "id"}"#, "does not give"),
        (r#"{"n" "not sure"}"#, r#"{"n": 0}"#, "leaves out"),
        (r#"{"n" -3.5}"#, r#"{"n": 3.5}"#, "leaves out"),
        (r#"{"a" 1, "b": 2}"#, r#"{"b": 1, "a": 2}"#, "does not give"),
        (r#"{"a": 3 * 4}"#, r#"{"a": 12}"#, "leaves out"),
    ];
    let good = completion(r#"[{"n": 1}, {"n": 2}, {"n": 3}]"#, "stop");
    let responses = versions.iter().map(|(_, version, _)| completion(version, "stop"));
    let setup = Setup::new(&[], responses.chain([good]).collect());
    let parse = |text| setup.server.post("/v1/parse/robust", json!({"text": text}));
    for (text, _, reason) in versions {
        assert_has(&parse(text)["not_mended"], reason);
    }
    assert_eq!(parse(rows)["data"], json!([{"n": 1}, {"n": 2}, {"n": 3}]));
}
