//! Replies with no JSON in them.

use feather_core::StructuredOutput;

use crate::cases::types::*;

#[test]
fn key_value_lines() {
    const ORDER: &str = r#"{"name":"Ash Ltd","quantity":2}"#;
    reads!(Order:
        "\u{feff}1. **Name**: Ash Ltd  \r\n\r\n2. **Quantity**: **2**\r\n" => ORDER,
        "```yaml\nname: \"Ash Ltd\"\nquantity: 2\n```" => ORDER,
        "name：Ash Ltd\nquantity：２" => ORDER,
        "name: Ash Ltd\nquantity: 2\nLet me know if you need more." => ORDER,
        "name: Ash\nand Sons\nquantity: 2" => r#"{"name":"Ash\nand Sons","quantity":2}"#,
        "quantity: 2\nname: Ash\nLtd" => "ambiguous",
        "name: Ash\n\nA second paragraph.\nquantity: 2" => r#"{"name":"Ash\n\nA second paragraph.","quantity":2}"#,
        "name: <company>\nquantity: <number>" => "not_found",
        "name: Ash" => "invalid quantity:missing",
    );
    reads!(Person:
        "Name: Ann\nAge: N/A\nEmail: null" => r#"{"name":"Ann"}"#,
        "Name: Ann\nEmail address: a@b.c" => "invalid email:misnamed_key",
        "name: Ann\nemployer:\n  id: 4" => "invalid id:misnamed_key",
        "Sorry, I need more. Please send:\n- Name: the full name\n- Email: if any" => "not_found",
    );
    reads!(Action: "tool: finish\nanswer: At 10:30, see https://example.com" => r#"{"tool":"finish","answer":"At 10:30, see https://example.com"}"#);
}

#[test]
fn lists_of_text() {
    reads!(Vec<String>:
        "1. a\n2. b c\n\n3) d" => r#"["a","b c","d"]"#,
        "<think>- x</think>\n* **a**\n* b: c" => r#"["a","b: c"]"#,
        "- only" => r#"["only"]"#,
        "alpha\r\nbeta\r\n" => "not_found",
        "1. a\n2. b\n1. c" => "ambiguous",
        "1. a\n3. b" => "ambiguous",
        "- a\n  - b" => "ambiguous",
        "- a long item\n  that runs on\n- b" => "ambiguous",
        "- a\n- ..." => "syntax",
        "# Herbs\nmint" => "not_found",
        "I can't do that, because:\n- it is private\n- it is long" => "not_found",
        "mint" => "not_found",
    );
    reads!(Vec<u32>: "- 1,200\n- 7" => "[1200,7]", "- 1\n- many" => "invalid [1]:wrong_type");
}

#[test]
fn numbers() {
    reads!(i64:
        " 42.\n" => "42", "`42`" => "42", "Let me add them up.\n\nAnswer:\n**1,200**" => "1200", "The total is -7." => "-7",
        "I counted.\n<answer>9</answer>" => "9", "答え：１２" => "12", "42<|im_end|>" => "42", "3.5" => "invalid :wrong_type",
        "Score: 7\nConfidence: 9" => "ambiguous", "Meet at 10:30" => "not_found", "Error: 404" => "not_found",
        "If it rains, the total is 4." => "not_found", "3 plus 4 is 7." => "not_found", "The total is not 4." => "not_found",
        "The total is 4?" => "not_found", "The answer is 4. I think." => "not_found",
    );
    reads!(f64: "Total: $1,234.50" => "1234.5", "1,234" => "invalid :two_readings", "The rate is 5%." => "not_found");
    reads!(Option<u8>: "N/A" => "null", "Answer: none" => "null", "7" => "7");
}

#[test]
fn bools_and_choices() {
    reads!(bool:
        "**No.** It does not." => "false", "No, it is not true." => "false", "Incorrect" => "false", "The statement is correct." => "true",
        "いいえ。" => "false", "答えははいです。" => "true", "Yes!" => "true", "True." => "true",
        "Yes... actually, no." => "ambiguous", "Yes, I looked.\nAnswer: no" => "ambiguous", "No one knows." => "not_found",
        "No. 5 is missing" => "not_found", "The balance is negative." => "not_found", "Yes/No" => "refused",
    );
    reads!(Sentiment:
        "POSITIVE" => r#""positive""#, "感情は neutral です。" => r#""neutral""#, "The sentiment is \"negative\"." => r#""negative""#,
        "Despite a positive start the tone is negative." => "not_found", "I doubt it is positive." => "not_found",
        "Not sure: positive" => "not_found", "mixed" => "invalid :not_allowed",
    );
}

#[test]
fn an_other_variant_does_not_swallow_prose() {
    #[derive(serde::Serialize, StructuredOutput)]
    enum Topic {
        Billing,
        #[serde(other)]
        Other,
    }
    reads!(Topic: "Topic: billing" => r#""Billing""#, "\"sports\"" => r#""Other""#, "I am unable to tell you that." => "not_found");
}

#[test]
fn lines_that_may_hide_part_of_a_value_are_refused() {
    reads!(Person:
        "Name: Ann, Age: 41" => "ambiguous",
        "Name: Ann | Age: 41" => "ambiguous",
        "name: \"Ann\", // the name\nage: 4" => "ambiguous",
        "name: Ann # the name\nage: 4" => "ambiguous",
        "Age (years): 41\nName: Ann" => "invalid age:misnamed_key",
        "Name: Ann\nEmail: `null`" => r#"{"name":"Ann"}"#,
        "Name: [Full Name]\nAge: 4" => "not_found",
    );
    reads!(Action:
        "tool: finish\nanswer: Two things matter.\nFirst: price.\nSecond: speed." => "ambiguous",
        "tool: finish\nanswer: It is Paris.\n\nIt lies on the Seine." => "ambiguous",
        "tool: finish\nanswer: It is Paris.\n\nHope that helps!" => r#"{"tool":"finish","answer":"It is Paris."}"#,
        "tool: finish\nanswer: The options are:\n\n1. Red\n2. Blue" => "ambiguous",
    );
    reads!(Vec<String>:
        "3. apple\n4. pear" => "ambiguous",
        "1. apple\n2. pear\n3." => "syntax",
        "- apple\n- pear\n\nand 20 more..." => "syntax",
        "a) apple\nb) pear" => "not_found",
        "I'm sorry\nI can't help with that" => "not_found",
        "**Fruits**\napple\npear" => "not_found",
        "I can not help with that. Reasons:\n- it is unsafe\n- it is illegal" => "not_found",
        "- <b>bold</b>\n- </div>" => r#"["<b>bold</b>","</div>"]"#,
    );
}

#[test]
fn a_scalar_with_a_rival_is_refused() {
    reads!(i64:
        "The answer is 42.\nConfidence: 90" => "ambiguous",
        "Example:\n```\n7\n```\nThe answer is 42." => "ambiguous",
        "Input: {\"n\": 5}\nAnswer: 120" => "ambiguous",
        "Step 1: 20\nStep 2: 22\nAnswer: 42" => "42",
    );
    reads!(bool:
        "No, wait. Actually it is true." => "ambiguous",
        "The claim holds. Errors found: 0" => "not_found",
        "No, I can't determine that." => "not_found",
        "It is unlikely that this is true." => "not_found",
        "It is a myth that this is true." => "not_found",
        "Nobody thinks it is true." => "not_found",
        "It is clear that this is true." => "true",
    );
}

#[test]
fn prose_around_plain_lines_is_told_from_them() {
    reads!(Vec<String>:
        "- a\n- b\n  The rest of b." => "ambiguous",
        "- a\n- b\nThe rest of b" => "ambiguous",
        "1.抹茶\n2.緑茶" => r#"["抹茶","緑茶"]"#,
        "- <a href=x> b\n- c" => r#"["<a href=x> b","c"]"#,
    );
    reads!(Person:
        "Here it is:\nName: Ann" => r#"{"name":"Ann"}"#,
        "I read the text\nName: Ann" => "not_found",
    );
    reads!(i64:
        "Step: 20\nAnswer:\n42" => "42",
        "Step: 20\nAnswer:\nCount: 42" => "ambiguous",
        "```\n42\n```\nAnswer: 42" => "42",
        "Hm! The answer is 42." => "not_found",
    );
    reads!(bool: "答えはいいえです。" => "false");
}

#[test]
fn a_lone_value_needs_a_label_that_means_the_answer() {
    reads!(Sentiment:
        "Overall sentiment: positive" => r#""positive""#, "The sentiment of the review is positive." => r#""positive""#,
        "Ruled out: positive" => "not_found", "Incorrect label: positive" => "not_found", "Ausgeschlossen: positive" => "not_found",
        "So it is $\\boxed{\\text{neutral}}$." => r#""neutral""#, "It is not \\boxed{neutral}." => "not_found",
    );
    #[derive(serde::Serialize, StructuredOutput)]
    struct Stars(#[feather(le = 10)] u8);
    reads!(Stars:
        "Stars: 7/10" => "7", "Rating: [[6]]" => "6", "Rating: 4/5" => "not_found", "Maximum score: 10" => "not_found",
        "Confidence: 2" => "not_found", "\\boxed{3}, or \\boxed{4}" => "ambiguous",
    );
    reads!(bool:
        "Yes, if it rains." => "not_found", "Yes, I have read it." => "not_found", "Yes, it is not spam." => "not_found",
        "Yes. Please send it." => "not_found", "Yes, it is. Let me know if you need more." => "true",
    );
}

#[test]
fn lines_after_a_negation_or_a_request_are_not_the_answer() {
    reads!(Vec<String>: "None are listed. You could:\n- Ask\n- Look" => "not_found", "- None found" => "not_found", "- a\n- (10 more)" => "syntax");
    reads!(Person: "Could you give me these?\n- Name: your name\n- Email: your address" => "not_found");
}

#[test]
fn text_between_two_labels_is_one_value() {
    let reply = "**Path:**\r\n\r\nNote: a\r\n\r\n```\r\nb\r\n```\r\n\r\n**Content:** c";
    reads!(CodeEdit: reply => r#"{"path":"Note: a\n\n```\nb\n```","content":"c"}"#);
    reads!(Order: "Name: Ash\nCity: Ur\nQuantity: 2" => r#"{"name":"Ash","quantity":2}"#);
    let error = Order::extract("name: Ash\n\nquantity: 0").unwrap_err();
    assert_eq!(error.place().line, 3);
}

#[test]
fn a_string_loses_its_framing() {
    reads!(String:
        "The Road<|im_end|>" => r#""The Road""#, "```text\nThe Road\n```" => r#""The Road""#, "<answer>The Road</answer></s>" => r#""The Road""#,
        "```\na\n```\n```\nb\n```" => r#""```\na\n```\n```\nb\n```""#, "A<|im_end|>\n<|im_start|>user\nB" => "ambiguous",
    );
}
