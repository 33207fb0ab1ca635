//! The text around an answer, built from the pieces that the lexer knows. The shortcut agrees with
//! the search, and a stream's lexer finds the reasoning that the whole reply's does.
#![no_main]

use feather_core::{Cause, Options, Schema, StructuredOutput};

#[rustfmt::skip]
const PIECES: [&str; 64] = [
    "\n", "\n", "\n\n", " ", " ", ". ", ": ", ", ", "{", "}", "[", "]", "(", ")", "\"", "'", "`", "<", ">", "\\",
    "```json\n", "\n```\n", "<think>", "</think>", "◁think▷", "<|END_THINKING|>", "<|end|>", "[THINK]", "analysis",
    "<tool_call>", "</tool_call>", "<parameter=a>", "<item>", "</item>", "[[ ## name ## ]]", "- ", "// ", "。", "：",
    "Here it is", "Example", "Final answer", "Wait", "Actually", "Answer", "48 more", "Thinking process", "also",
    "name", "Name", "age", "\"age\"", "41", "\"b\"", "f(a=", "yes", "\\boxed{",
    r#"{"name": "Ann", "quantity": 2}"#, r#"{"name": "Bob", "quantity": 3}"#, r#"["a", "b"]"#, "[1]", "{}",
    r#"{"x": 1}"#, r#"{"name": "f", "arguments": {"x": 1}}"#,
];

fn check<T: StructuredOutput>(reply: &str, options: &Options) {
    let schema = Schema::of::<T>();
    let found = schema.extract_with(reply, options);
    // The shortcut is for the built-in marks only, and these never occur.
    assert_eq!(
        found,
        schema.extract_with(reply, &options.clone().reasoning_marks("\u{1}", "\u{2}"))
    );

    let reasoning = format!("<think>{}", reply.replace("</think>", ""));
    let mut stream = schema.stream();
    reasoning.chars().for_each(|c| stream.push(&c.to_string()));
    if schema.extract(&reasoning).is_err_and(|error| {
        error.cause() == Some(Cause::CutOffInReasoning) && error.place().offset == 0
    }) {
        assert_eq!(stream.preview(), None);
    }
    let mut stream = schema.stream_with(options);
    reply.chars().for_each(|c| stream.push(&c.to_string()));
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((selector, options, _)) = feather_fuzz::split(data.get(..1).unwrap_or_default()) {
        let reply: String =
            data[1..].iter().map(|byte| PIECES[usize::from(*byte) % PIECES.len()]).collect();
        feather_fuzz::with_type!(selector, check(&reply, &options));
    }
});
