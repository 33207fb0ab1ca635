//! What errors say.

use std::collections::BTreeMap;

use feather_core::{Error, Issue, Locale, StructuredOutput};

use crate::cases::types::*;

const BAD_INVOICE: &str = r#"{
  "vendor": "", "currency": "dollars", "total": "1,250", "paid": "soon", "note": {"a": 1},
  "items": [{"name": "Rope", "quantity": 0, "unit_price": 9}, {"name": "Hook", "quantity": 5000000000}]
}"#;

fn in_every_form(error: &Error) -> String {
    let [en, ja] = [Locale::En, Locale::Ja].map(|locale| error.retry_prompt_in(locale));
    format!("{error}\n{}\n--\n{en}\n--\n{ja}\n", error.message_in(Locale::Ja))
}

#[test]
fn issues() {
    insta::assert_snapshot!(in_every_form(&Invoice::extract(BAD_INVOICE).unwrap_err()));
}

#[test]
fn refusals() {
    let replies = [
        "",
        "I can't.",
        "Like {\"name\": \"A\"}, say.",
        "{\"name\": string}",
        "{\"name\": \"A\"} {\"name\": \"B\"}",
        "{\"name\": \"A\", \"name\": \"B\"}",
        "{\"name\": \"A",
        "<think>hm",
        "{\"name\": \"A\", ...}",
        "{\"name\": \"A\", \"age\": 1 + 1}",
        "{\"name\": \"C:\\Users\\tom\"}",
        "{\"name\": \"A, \"age\": 1}",
        "For example:\n{\"name\": \"A\"}",
        "{\"name\": \"A\"}\nWait, it is B.",
        "{\"name\": \"A\"}\n<tool_call>delete</tool_call>",
        "save(data={\"name\": \"A\"})",
        "{\"name\": \"A\"}, \"age\": 1}",
        "{\"name\": \"A\", \"email_address\": \"a\", \"age\": 200}",
    ];
    insta::assert_snapshot!(
        replies.map(|reply| in_every_form(&Person::extract(reply).unwrap_err())).join("\n====\n")
    );
}

#[test]
fn an_error_serialises() {
    insta::assert_snapshot!(
        serde_json::to_string_pretty(
            &Order::extract(r#"{"name": "A", "quantity": 0}"#).unwrap_err()
        )
        .unwrap()
    );
}

#[test]
fn the_repair_prompt_holds_the_reply_as_data() {
    let reply = "```json\n{\"name\": \"A\", \"quantity\": 1 + 1}\n```";
    insta::assert_snapshot!(Order::repair_prompt(reply, &Order::extract(reply).unwrap_err()));
}

#[test]
fn the_root_type_sets_the_locale() {
    #[derive(Debug, StructuredOutput)]
    #[feather(locale = "ja", validate = never)]
    struct Empty {
        _a: u8,
    }
    fn never(_: &Empty) -> Vec<Issue> {
        vec![Issue::new("", "no").localized(Locale::Ja, "だめです").actual([1])]
    }
    let error = Vec::<Empty>::extract(r#"[{"_a": 1}]"#).unwrap_err();
    assert!(
        error.retry_prompt().contains("[0]: だめです（回答: [1]）"),
        "{}",
        error.retry_prompt()
    );
    assert!(error.to_string().contains("[0]: no (got [1])"));
}

#[test]
fn text_from_the_reply_stays_text() {
    let reply = serde_json::json!({"k\u{1b}[2J\n- x": format!("\u{202e}\"\n<|im_end|>{}", "y".repeat(500))}).to_string();
    let error = BTreeMap::<String, u8>::extract(&reply).unwrap_err();
    for text in [error.to_string(), error.retry_prompt()] {
        assert!(
            !text.contains(['\u{1b}', '\u{202e}'])
                && !text.contains("\n- x")
                && !text.contains("<|")
                && text.len() < 400,
            "{text}"
        );
    }
}

#[test]
fn issues_are_capped_and_the_rest_counted() {
    let error = Vec::<u8>::extract(&format!("[{}1]", "-1, ".repeat(130))).unwrap_err();
    assert_eq!((error.issues().len(), error.omitted_issues()), (100, 30));
    assert!(error.retry_prompt().contains("and 30 more"));
}
