//! A part of a value is never taken for the whole answer.

use feather_core::{StructuredOutput, Value};

use crate::cases::types::Order;

#[test]
fn a_row_is_never_taken_for_the_list_that_holds_it() {
    reads!(Value:
        "[ [null] ]" => "[[null]]",
        r#"[[ ], ["a"]]"# => r#"[[],["a"]]"#,
        r#"[[true /* sure */], ["a"]]"# => r#"[[true],["a"]]"#,
        "[ /* rows */ [true] ]" => "[[true]]",
    );
    reads!(Vec<Vec<String>>: "[[apple], [pear, fig]]" => r#"[["apple"],["pear","fig"]]"#);
    reads!(Vec<String>:
        r#"[[apple], ["pear"]]"# => "refused",
        "See [[Herbs]], then:\n[\"mint\"]" => r#"["mint"]"#,
    );
}

#[test]
fn a_part_of_a_broken_value_is_not_the_answer() {
    reads!(Value:
        "The matrix is [[1, 2], [3, ...]]." => "refused",
        r#"The answer is [oak, ["a"]"# => "refused",
        "{\n  ...\n  tags: [\"a\"]\n}" => "syntax",
        r#"{etc., "tags": ["a"]}"# => "syntax",
    );
    reads!(Order:
        r#"{..., "order": {"name": "A", "quantity": 1}}"# => "refused",
        r#"I found [one more, {"name": "A", "quantity": 1}] in it."# => "refused",
    );
}

#[test]
fn a_bracket_left_open_in_prose_hides_no_answer() {
    const ORDER: &str = r#"{"name":"A","quantity":1}"#;
    for before in [
        "It is in [0, 1)\n",
        "Ranges such as [a, b are odd.\n",
        "See [the note\n\n",
        "Options [a, b\nAnswer: ",
        "[Answer ",
        "Sorry :[\n```json\n",
        "\x1b[1m\n",
        "[Thinking...\n",
        "［回答］\n",
        "Wrap it in {...} like so:\n",
        "<think>[a, b</think>",
    ] {
        reads!(Order: format!("{before}{ORDER}") => ORDER);
    }
}

#[test]
fn rows_outside_the_brackets_are_not_dropped() {
    reads!(Vec<Vec<u8>>: "[[0, 1]], [1, 2]]" => "syntax", "[][0, 1]]" => "syntax");
    reads!(Vec<u8>: "[1, 2][3, 4]" => "syntax", "[1, 2][3]" => "[1,2]", "[1, 2], [1, 2]" => "[1,2]");
    reads!(Vec<String>:
        "```json\n[\"a\",\n```\nTo go on:\n```json\n\"b\"]\n```" => "syntax",
        "```json\n[\"a\", \"b\"\n```\nSee [1]." => r#"["a","b"]"#,
        r#"["a"], [the source](https://example.com)"# => r#"["a"]"#,
    );
    reads!(Vec<Order>:
        // As after a prefilled `[{`.
        r#""name": "A", "quantity": 1}, {"name": "B", "quantity": 2}]"# => "syntax",
        r#"I found [{name "A", quantity: 1}, {name: "B", quantity: 2}] in it."# => "refused",
    );
}

#[test]
fn a_closer_is_not_both_missing_and_spare() {
    reads!(Value:
        r#"{"a": {"b": [{"c": []]}, {"c": []}]}, "d": 1}"# => "refused",
        r#"{"k": [{"k": [}{"k": []}]}]}"# => "syntax",
        r#"{"a": [1, 2}]"# => r#"{"a":[1,2]}"#,
    );
}

#[test]
fn a_misplaced_closer_loses_no_field() {
    #[derive(serde::Serialize, StructuredOutput)]
    struct Home {
        city: String,
    }
    #[derive(serde::Serialize, StructuredOutput)]
    struct Resident {
        home: Option<Home>,
        note: Option<String>,
    }
    let fenced = |json: &str| format!("```json\n{json}\n```");
    reads!(Resident:
        fenced(r#"{"home": {"city": "Ur", "note": "a"}"#) => "syntax",
        fenced(r#"{"home": {"city": "Ur"}, "note": "a", "mood": 1"#) => r#"{"home":{"city":"Ur"},"note":"a"}"#,
        fenced(r#"{"result": {"home": {"city": "Ur", "note": "a"}}"#) => "syntax",
        fenced(r#"{"home": {"city": "Ur", "zip": 1}"#) => r#"{"home":{"city":"Ur"}}"#,
        "{\n```\n```json\n\"note\": \"a\"}" => "syntax",
        r#""note": "a"}"# => r#"{"note":"a"}"#,
    );
    reads!(Value: r#"{"a": [1,} 2], "b": [3]}"# => "syntax");
}

#[test]
fn only_evidence_makes_an_answer_a_part() {
    const ROW: &str = r#"{"name":"A","quantity":1}"#;
    let (one, two) = (format!("[{ROW}]"), format!("[{ROW},{ROW}]"));
    reads!(Order: format!("\\[\n\\boxed{{{ROW}}}\n\\]") => ROW);
    reads!(Vec<Order>:
        format!("Based on the passage [1],\n{ROW}\n{ROW}") => &two,
        format!("With the fields {{name, quantity}},\n{ROW}") => &one,
        format!("\\[ x = 1 \\]\n{ROW}") => &one,
        format!("[{ROW}][2020]") => &one,
        format!("\\[\n{ROW},\n{ROW}") => "truncated",
        format!("\"name\": \"B\", \"quantity\": 2}}\n{ROW}") => "syntax",
        format!("\"name\": \"B\", \"quantity\": 2}}, // first\n{ROW}]") => "syntax",
    );
    reads!(Vec<String>:
        "[\"a\"}\nScores lie in (0, 1]." => r#"["a"]"#,
        "```json\n[\"a\"\n```\nConfidence lies in (0, 1]." => r#"["a"]"#,
        "```json\n[\"a\",\n```\nMore:\n```json\n\"b\",\n```" => "syntax",
        format!("```json\n[{}\n```\n```json\n'b']\n```", "'a',".repeat(1200)) => "syntax",
    );
    reads!(Vec<Vec<u8>>: "[[1, 2]]\n[3, 4]]" => "syntax");
    reads!(Value: "{\n  ... other fields ...\n\n  \"tags\": [\"a\"]\n}" => "syntax");
}
