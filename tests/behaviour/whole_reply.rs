//! All that stands outside the answer is accounted for, or the reply is refused.

use feather_core::{Cause, Options, RepairKind, StructuredOutput, Value};
use serde::Serialize;

use crate::cases::types::*;

const ORDER: &str = r#"{"name":"Ash","quantity":2}"#;
const OTHER: &str = r#"{"name":"Ash","quantity":5}"#;

#[derive(Debug, Serialize, StructuredOutput)]
struct Staff {
    name: String,
    age: Option<u32>,
    boss: Option<Box<Staff>>,
}

#[track_caller]
fn refuses<T: StructuredOutput>(cause: Cause, replies: &[&str]) {
    for reply in replies {
        assert_eq!(T::extract(reply).err().and_then(|error| error.cause()), Some(cause), "{reply}");
    }
}

#[test]
fn a_member_outside_is_never_lost() {
    refuses::<Staff>(
        Cause::Leftover,
        &[
            "\"name\": \"Ann\",\n\"boss\":\n{\"name\": \"Bob\"}",
            "name: Ann\nboss:\n{\"name\": \"Bob\"}",
            "{\"name\": \"Ann\"}\n// more\n\"age\": 41",
            "{\"name\": \"Ann\"}\n\nThat is all. Oh, and her age: 41 years.",
            "{\"name\": \"Ann\"}\n**Age (years):** 41",
            "{\"name\": \"Ann\"}\n(age: 41)",
            "{\"name\": \"Ann\"}\n<age>41</age>",
            "{\"name\": \"Ann\"}\nName: Bob Smith",
            "Age: 41\n\n{\"name\": \"Ann\"}",
            "{\"name\": \"Ann\"}\n\"city\": \"Ur\"",
            "{\"name\": \"Ann\"}\n\nSo it is.\n\nDone ]",
        ],
    );
    const ANN: &str = r#"{"name":"Ann","age":41}"#;
    reads!(Staff:
        format!("Name: Ann\nAge: 41\n\n{ANN}") => ANN,
        format!("{ANN}\n- name: taken from the header\n- age: **41**\n- boss: not mentioned") => ANN,
        format!("{ANN}\n```python\nx = {{\"age\": 3}}[\"age\"]\n```") => "ambiguous",
        format!("{ANN}\n```python\nopts = dict(a={{\"strict\": 3}})\n```") => ANN,
        format!("{ANN}\n1) It lies in (0, 50] :) and I dropped the '}}' sign.") => ANN,
    );
}

#[test]
fn a_row_outside_is_never_lost() {
    refuses::<Vec<String>>(
        Cause::Leftover,
        &[
            "[\"a\"]\n// next\n, \"b\"",
            "[\"a\"]\n\nOne that I forgot:\n\"b\"",
            "\"a\",\n[\"b\"]",
            "[\"a\"]\n- b",
        ],
    );
    refuses::<Vec<Order>>(
        Cause::Leftover,
        &[&format!("{{\"error\": 1}}\n{ORDER}"), &format!("[{ORDER}],\n{{\"nme\": \"B\"}}")],
    );
    reads!(Vec<String>: "The text says:\n\"Apples are red.\"\n[\"a\"]\n\"a\"" => r#"["a"]"#);
    reads!(Vec<Person>:
        r#"[{"name": "add", "arguments": {"name": "Ann"}}]"# => "invalid [0]:other_keys",
    );
}

#[test]
fn json_inside_another_notation_is_a_part_of_it() {
    let finish = r#"{"tool": "finish", "answer": "a"}"#;
    let content = format!("First.\n\n```json\n{finish}\n```");
    let call = format!(
        "<function=write_file>\n<parameter=path>\na.md\n</parameter>\n<parameter=content>\n{content}\n</parameter>\n</function>"
    );
    assert_eq!(Action::extract(&call).unwrap(), Action::WriteFile { path: "a.md".into(), content });
    for outer in [
        format!(
            "<write_file>\n<path>a.json</path>\n<content>\n{finish}\n</content>\n</write_file>"
        ),
        format!("[[ ## content ## ]]\n{finish}"),
    ] {
        assert!(Action::extract(&outer).is_err(), "{outer}");
    }
    refuses::<Action>(
        Cause::InsideOtherNotation,
        &[
            &format!("save(data='{finish}')"),
            &format!("payload: |\n  {finish}"),
            &format!("```yaml\npayload: {finish}\n```"),
        ],
    );
    reads!(Order: format!("{ORDER}\n\nLoad it with `json.loads('{ORDER}')`.") => ORDER);
}

#[test]
fn a_call_is_opened_alone_and_refused_beside_an_answer() {
    refuses::<Order>(
        Cause::CallBesideAnswer,
        &[
            &format!("{ORDER}\n{{\"name\": \"delete\", \"arguments\": {{\"id\": 1}}}}"),
            &format!("<tool_call>\n<function=delete>\n</function>\n</tool_call>\n{ORDER}"),
            &format!("[TOOL_CALLS]delete[ARGS]{{\"id\": 1}}[TOOL_CALLS]order[ARGS]{ORDER}"),
        ],
    );
    let call = format!("<tool_call>{{\"name\": \"place\", \"arguments\": {ORDER}}}</tool_call>");
    let found = Order::extract_with(&call, &Options::new()).unwrap();
    assert_eq!(
        found.repairs[0].to_string(),
        "opened a wrapper, a call of \"place\" (line 1, column 12)"
    );
}

#[test]
fn rows_with_only_their_tags_between_them_are_a_list() {
    let both = format!("[{ORDER},{OTHER}]");
    reads!(Vec<Order>:
        format!("<item id=1>{ORDER}</item>\n<item id=2>{OTHER}</item>") => &both,
        format!("<call> {ORDER} <call> {OTHER}") => &both,
        format!("<input>{ORDER}</input><output>{OTHER}</output>") => "ambiguous",
        format!("<item>{ORDER}</item><item>unreadable</item>") => "syntax",
        format!("<item>{ORDER}</item><item>") => "truncated",
    );
}

#[test]
fn any_tag_that_names_reasoning_holds_reasoning() {
    for (open, close) in [
        ("<seed:think>", "</seed:think>"),
        ("◁think▷", "◁/think▷"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|think|>", "<|end|>"),
        ("[thinking]", "[/thinking]"),
        ("<|inner_prefix|>", "<|inner_suffix|>"),
        ("analysisSo", "assistantfinal"),
        ("Thinking...", "...done thinking.\n"),
    ] {
        reads!(Order:
            format!("{open} Draft:\n{OTHER}\nNo.{close}{ORDER}") => ORDER,
            format!("{open} Draft:\n{OTHER}\nHold on, it also") => "truncated",
        );
    }
    reads!(Order:
        format!("Steps:\n{OTHER}\n[BEGIN FINAL RESPONSE]\n{ORDER}\n[END FINAL RESPONSE]") => ORDER,
        format!("Thinking Process:\n{ORDER}\nBut the second line") => "truncated",
        format!("Thinking Process:\nIt is plain.\n{ORDER}") => ORDER,
        format!("{ORDER}\nI chose it <reason>as asked</reason> here.") => ORDER,
    );
}

#[test]
fn an_example_is_no_answer_unless_the_word_is_about_something_else() {
    for lead in [
        "Example output:",
        "A hypothetical order:",
        "Here is a sample:",
        "For instance:",
        "<example>",
        "example.json:",
        "An example for https://acme.io:",
        "https://acme.io/の出力例:",
        "出力例:",
    ] {
        refuses::<Order>(Cause::OnlyExample, &[&format!("{lead}\n```json\n{ORDER}\n```")]);
        reads!(Order: format!("{lead}\n{OTHER}\n</example>\nThe order:\n{ORDER}") => ORDER);
    }
    for lead in [
        "I filled in your template:",
        "From the sample text:",
        "Sample 4:",
        "I fetched https://shop.example.org/kettles and got:",
        "Ordered at example.com:",
        "Sender ann@example.io wants:",
        "See [the page](https://acme.io/sample/4):",
        "It names fruit, for example pears, so here it is:",
    ] {
        reads!(Order: format!("{lead}\n{ORDER}") => ORDER);
    }
}

#[test]
fn a_final_answer_supersedes_and_a_later_word_retracts() {
    let reply = format!("{OTHER}\nI miscounted. The corrected order:\n{ORDER}");
    let found = Order::extract_with(&reply, &Options::new()).unwrap();
    assert_eq!((found.value.quantity, found.repairs[0].kind), (2, RepairKind::Superseded));
    reads!(Order:
        format!("{OTHER}\n<final_answer>{ORDER}</final_answer>") => ORDER,
        format!("{OTHER}\nFinal quarter:\n{ORDER}") => "ambiguous",
        format!("{OTHER}\nIf you meant boxes, the final answer is:\n{ORDER}") => "ambiguous",
        format!("Final answer:\n{OTHER}\nOr:\n{ORDER}") => "ambiguous",
        format!("{ORDER}\nFinal answer:\n{{\"item\": \"Ash\"}}") => "ambiguous",
        format!("{ORDER}\nFinal answer: five of them") => "ambiguous",
        format!("{ORDER}\n\n**Answer:** 5") => "ambiguous",
        format!("{ORDER}\n\n**Answer:** 2") => ORDER,
        format!("{ORDER}\nWait, let me check. Yes:\n{ORDER}") => ORDER,
        format!("{ORDER}\nEdit the file to use it. Wait times vary.") => ORDER,
    );
    reads!(Staff: r#"{"name":"A","age":4} Corrected: {"name":"B"}"# => "ambiguous");
    reads!(Vec<Order>: format!("[{ORDER},{ORDER}]\nCorrected:\n{OTHER}") => "ambiguous");
    for later in [
        "Actually, it is 5.",
        "Hmm, wait, no.",
        "That is it. Oops!",
        "**Edit:** five",
        "訂正:5です。",
    ] {
        refuses::<Order>(Cause::Retracted, &[&format!("{ORDER}\n{later}")]);
    }
    refuses::<Vec<String>>(Cause::Retracted, &["- a\n- b\n\nSorry, b is wrong."]);
}

#[test]
fn a_line_may_say_that_rows_are_left_out() {
    for line in [
        "... and so on",
        "(48 more)",
        "The remaining rows are alike.",
        "Shortened for brevity.",
        "// more",
    ] {
        refuses::<Vec<u8>>(Cause::Omission, &[&format!("[1, 2]\n{line}")]);
        refuses::<Value>(Cause::Omission, &[&format!("{{\"rows\": [1, 2]}}\n{line}")]);
    }
    for line in [
        "Let me know if you need more items.",
        "There are no more rows.",
        "Two is more common than the others.",
        "It is 1 more than one.",
    ] {
        reads!(Vec<u8>: format!("[1, 2]\n{line}") => "[1,2]");
    }
}

#[test]
fn a_missing_first_brace_is_supplied_if_the_rest_balances() {
    let reply = "\"name\": \"Ida\", \"boss\": {\"name\": \"Per\", \"age\": \"9\"}}\nDone.";
    let found = Staff::extract_with(reply, &Options::new()).unwrap();
    let repairs: Vec<_> =
        found.repairs.iter().map(|repair| (repair.kind, repair.place.offset)).collect();
    assert_eq!(
        repairs,
        [(RepairKind::MissingOpener, 0), (RepairKind::Coerced, reply.find("\"9").unwrap())]
    );
    assert_eq!((&*found.value.name, found.span), ("Ida", 0..reply.find('\n').unwrap()));
}
