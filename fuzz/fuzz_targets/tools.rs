//! Text built from every family's marks never panics, and a call's name is in the text.
#![no_main]

use feather_core::{StructuredOutput, Toolset};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", " ", ",", ":", "é", "1", "go", "to", "{", "}", "[", "]", "(", ")", "\"", "'", "\\", "=", "`", "```", "```json", "<", "{}",
    "{\"name\": \"go\"", ", \"arguments\": ", "\"function\": ", "{\"to\": \"a\"}", "<think>", "</think>", "<tool_call>", "</tool_call>",
    "<function=go>", "</function>", "<parameter=to>", "</parameter>", "<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>",
    "[TOOL_CALLS]", "[ARGS]", "[CALL_ID]", "<|tool_call>", "<tool_call|>", "call:go{", "<|\"|>", "<｜tool▁calls▁begin｜>",
    "<｜tool▁call▁begin｜>", "<｜tool▁sep｜>", "<｜tool▁call▁end｜>", "<｜tool▁calls▁end｜>", "<|channel|>", "analysis",
    " to=functions.go", "<|message|>", "<|call|>", "<|end|>", "<invoke name=\"go\">", "</invoke>", "\u{feff}",
];

#[derive(StructuredOutput)]
#[serde(rename_all = "snake_case")]
#[allow(dead_code)]
enum Tool {
    Go { to: Option<String> },
}

libfuzzer_sys::fuzz_target!(|picks: &[u8]| {
    let reply: String =
        picks.iter().take(80).map(|pick| PIECES[usize::from(*pick) % PIECES.len()]).collect();
    match Toolset::<Tool>::new().unwrap().extract(&reply) {
        Ok(found) => assert!(found.calls.len() <= reply.matches("go").count()),
        Err(error) => assert!(!error.retry_prompt().is_empty()),
    }
});
