use serde_json::{Value, json};

use crate::support::{Server, assert_has, order_schema};

#[test]
fn parse_reads_each_format() {
    let server = Server::start();
    let cases = [
        ("json", "Sure! {a: True,}", json!({"a": true})),
        ("list", "- tea\n- milk", json!(["tea", "milk"])),
        ("list", "[1, 'x']", json!([1, "x"])),
        ("number", "The answer is 9007199254740993.", json!(9_007_199_254_740_993_u64)),
        ("number", "The answer is 2.5", json!(2.5)),
        ("boolean", "Yes.", json!(true)),
    ];
    for (format, text, data) in cases {
        assert_eq!(server.post("/v1/parse", json!({"text": text, "format": format}))["data"], data);
    }
}

#[test]
fn a_schema_applies_to_any_format() {
    let server = Server::start();
    let list =
        json!({"text": "- 1\n- 2", "format": "list", "schema": {"items": {"type": "integer"}}});
    assert_eq!(server.post("/v1/parse", list)["data"], json!([1, 2]));
    let number = json!({"text": "2", "format": "number", "schema": {"minimum": 3}});
    assert_eq!(server.post("/v1/parse", number)["kind"], "invalid");
}

#[test]
fn a_refusal_is_200_with_its_reasons() {
    let request = json!({"text": "{\"name\": \"a\"}", "schema": order_schema(), "locale": "ja"});
    let reply = Server::start().post("/v1/parse", request);
    assert_eq!((&reply["success"], &reply["kind"]), (&json!(false), &json!("invalid")));
    assert_eq!(reply["issues"][0]["path"], "quantity");
    assert_has(&reply["retry_prompt"], "ください");
}

#[test]
fn only_salvage_closes_a_cut_off_reply() {
    let server = Server::start();
    for route in ["/v1/parse", "/v1/parse/robust", "/v1/repair"] {
        assert_eq!(server.post(route, json!({"text": "[1, 2"}))["kind"], "truncated");
        let salvaged = server.post(route, json!({"text": "[1, 2", "mode": "salvage"}));
        assert_eq!(salvaged["data"], json!([1]));
        assert_has(&salvaged["losses"], "cut-off");
    }
}

#[test]
fn validate_finds_the_json_and_changes_nothing() {
    let server = Server::start();
    let validate =
        |text| server.post("/v1/validate", json!({"text": text, "schema": order_schema()}));
    let valid = validate(r#"Here: {"name": "a", "quantity": 2}"#);
    assert_eq!((&valid["valid"], &valid["errors"]), (&json!(true), &json!([])));
    assert_eq!(valid["data"], json!({"name": "a", "quantity": 2}));

    let uncoerced = validate("Voilà:\n {\"name\": \"a\", \"quantity\": \"2\"}");
    assert_has(&uncoerced["errors"][0], "quantity: expected");
    assert_eq!(uncoerced["issues"][0]["line"], 2);
    for text in [
        r#"Here: {"name": "a", "quantity": 2,}"#,
        r#"Here: {"data": {"name": "a", "quantity": 2}}"#,
        r#"Here: {"name": "a", "quantity": 2"#,
        "name: a\nquantity: 2",
    ] {
        assert_eq!(validate(text)["valid"], false, "{text}");
    }
}

#[test]
fn repair_lists_its_repairs_even_when_it_fails() {
    let server = Server::start();
    let repairs = json!(["a: quoted a key (line 1, column 2)"]);
    let repaired = server.post("/v1/repair", json!({"text": "{a: 1}"}));
    assert_eq!((&repaired["data"], &repaired["repairs"]), (&json!({"a": 1}), &repairs));
    let refused = server.post("/v1/repair", json!({"text": "{a: 1, \"b\": 2 + 3}"}));
    assert_eq!(refused["attempted_repairs"], repairs);
}

#[test]
fn choice_gives_the_callers_spelling() {
    let server = Server::start();
    let choose = |text| {
        server.post("/v1/extract/choice", json!({"text": text, "choices": ["ham", "spam", "spam"]}))
    };
    assert_eq!(
        choose("Verdict: **Spam**"),
        json!({"success": true, "error": null, "choice": "spam"})
    );
    assert_eq!(choose("It is not spam.")["success"], false);
}

#[test]
fn fields_takes_the_text_in_the_query_or_the_body() {
    let server = Server::start();
    let patterns = json!({"score": "^score: (\\d+)$", "word": "pa\\w+", "date": "\\d{4}"});
    let in_body = json!({"text": "PASS\nScore: 8", "patterns": patterns});
    let reply = server.post("/v1/extract/fields", in_body);
    assert_eq!(reply["fields"], json!({"score": "8", "word": "PASS", "date": null}));
    assert_eq!(server.post("/v1/extract/fields?text=PASS%0AScore:+8", patterns.clone()), reply);
    assert_eq!(server.post("/v1/extract/fields?text=no", patterns)["kind"], "not_found");
}

#[test]
fn prompt_follows_the_style() {
    let server = Server::start();
    let prompt =
        |style| server.post("/v1/prompt", json!({"schema": order_schema(), "style": style}));
    assert_has(&prompt(Value::Null)["prompt"], ": int");
    assert_has(&prompt(json!("json_schema"))["prompt"], "properties");
}

#[test]
fn a_bad_request_is_400_with_a_detail() {
    let server = Server::start();
    let cases = [
        ("/v1/parse", r#"{"text": "#, "not valid JSON"),
        ("/v1/parse", r#"["1"]"#, "not a JSON object"),
        ("/v1/parse", "{}", "`text`"),
        ("/v1/parse", r#"{"text": "1", "format": "xml"}"#, "`xml`"),
        ("/v1/parse", r#"{"text": "1", "shema": {}}"#, "`shema`"),
        ("/v1/parse", r#"{"text": "1", "format": "list", "schema": {"type": "null"}}"#, "array"),
        ("/v1/parse/robust", r#"{"text": "1", "model": "mine"}"#, "`model`"),
        ("/v1/validate", r#"{"text": "1", "schema": {"type": 1}}"#, "bad schema"),
        ("/v1/prompt", r##"{"schema": {"$ref": "#/nowhere"}}"##, "bad schema"),
        ("/v1/extract/choice", r#"{"text": "a", "choices": []}"#, "at least one"),
        ("/v1/extract/fields?text=a", r#"{"open": "("}"#, "\"open\""),
        ("/v1/extract/fields?text=a&locale=xx", r#"{"a": "a"}"#, "`xx`"),
    ];
    for (route, body, detail) in cases {
        server.assert_rejects(route, body, 400, detail);
    }
    server.assert_rejects("/v2", "", 404, "route");
    server.assert_rejects("/health", "", 405, "method");
}

#[test]
fn the_docs_cover_every_route_and_need_no_other_site() {
    let server = Server::start();
    let text = server.get("/openapi.json").1;
    let document: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(document["paths"].as_object().unwrap().len(), 10);
    for reference in text.split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
    let page = server.get("/docs").1;
    assert!(page.contains("swagger-ui-bundle.js") && !page.contains("://"));
    assert_eq!(server.get("/docs/swagger-ui-bundle.js").0, 200);
}

#[test]
fn a_request_may_give_the_token_limit_and_reasoning_marks() {
    let server = Server::start();
    let cut = server
        .post("/v1/parse", json!({"text": "- a\n- b", "format": "list", "hit_token_limit": true}));
    assert_eq!(cut["kind"], "truncated");
    let marked = json!({"text": "<plan>[1]</plan>[2]", "reasoning_marks": [["<plan>", "</plan>"]]});
    assert_eq!(server.post("/v1/parse", marked)["data"], json!([2]));
}

#[test]
fn a_repair_says_what_was_written_and_what_it_became() {
    let request =
        json!({"text": r#"{"name": "A", "quantity": "1,200"}"#, "schema": order_schema()});
    let detail = &Server::start().post("/v1/parse", request)["repair_details"][0];
    assert_eq!((&detail["written"], &detail["became"]), (&json!("\"1,200\""), &json!(1200)));
}

#[test]
fn schema_gives_a_providers_form() {
    let form = Server::start()
        .post("/v1/schema", json!({"schema": order_schema(), "provider": "anthropic"}));
    assert_eq!(
        form["schema"]["properties"]["quantity"],
        json!({"type": "integer", "description": "At least 1."})
    );
}

#[test]
fn the_command_and_the_service_read_the_same_calls() {
    let tools = json!([{"name": "order", "parameters": order_schema()}]);
    let text = "Ordering.<tool_call>order<arg_key>name</arg_key><arg_value>007</arg_value><arg_key>quantity</arg_key><arg_value>2</arg_value></tool_call>";
    let wanted = json!({"calls": [{"id": null, "name": "order", "arguments": {"name": "007", "quantity": 2}}], "text": "Ordering."});
    assert_eq!(
        Server::start().post("/v1/tools", json!({"text": text, "tools": tools}))["data"],
        wanted
    );
    let definitions = crate::support::file(&tools);
    assert_eq!(
        crate::support::run(&["extract", "--tools", crate::support::path(&definitions)], text)
            .stdout,
        format!("{wanted}\n")
    );
}
