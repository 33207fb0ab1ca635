//! The marks that each family of models puts around its calls. What stands between them is one of
//! a few grammars, which is told by how it starts.

/// An opening mark, and the one that closes it. An empty one does not exist.
#[derive(Clone, Copy)]
pub struct Marks {
    pub open: &'static str,
    pub close: &'static str,
    /// They stand around all of a reply's calls, so without the closing one more may have come.
    pub holds_all: bool,
}

const fn each(open: &'static str, close: &'static str) -> Marks {
    Marks { open, close, holds_all: false }
}

const fn all(open: &'static str, close: &'static str) -> Marks {
    Marks { open, close, holds_all: true }
}

#[rustfmt::skip]
const MARKS: [Marks; 21] = [
    each("<tool_call>", "</tool_call>"),                                 // Hermes, Qwen, GLM
    each("[TOOL_CALLS]", ""),                                            // Mistral
    each("<|python_tag|>", ""),                                          // Llama
    each("<TOOLCALL>", "</TOOLCALL>"),
    each("<|python_start|>", "<|python_end|>"),
    each("<|tool_call_start|>", "<|tool_call_end|>"),                    // LFM2
    each("<|tool_call>", "<tool_call|>"),                                // Gemma 4
    each("<start_function_call>", "<end_function_call>"),                // FunctionGemma
    all("<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"),   // Kimi
    each("<|tool_call_begin|>", "<|tool_call_end|>"),
    all("<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"),                // DeepSeek V3
    each("<｜tool▁call▁begin｜>", "<｜tool▁call▁end｜>"),
    all("<｜DSML｜function_calls>", "</｜DSML｜function_calls>"),         // DeepSeek V3.2 and later
    all("<｜DSML｜tool_calls>", "</｜DSML｜tool_calls>"),
    all("<｜DSML｜ calls>", "</｜DSML｜ calls>"),
    all("<｜DSML｜ tool_calls>", "</｜DSML｜ tool_calls>"),
    all("<｜DSML｜ function_calls>", "</｜DSML｜ function_calls>"),
    all("<|DSML|tool_calls>", "</|DSML|tool_calls>"),
    all("<minimax:tool_call>", "</minimax:tool_call>"),                  // MiniMax
    all("<function_calls>", "</function_calls>"),                        // Anthropic's style
    all("<tool_calls>", "</tool_calls>"),
];

/// Between a tool's name and its JSON arguments.
pub const BEFORE_ARGUMENTS: [&str; 3] = ["[ARGS]", "<|tool_call_argument_begin|>", DEEPSEEK_GAP];
pub const DEEPSEEK_GAP: &str = "<｜tool▁sep｜>";
pub const BEFORE_ID: &str = "[CALL_ID]";
/// Kimi and Harmony put every tool in this namespace.
pub const NAMESPACE: &str = "functions.";

pub fn opening(text: &str) -> Option<Marks> {
    MARKS.iter().find(|marks| text.starts_with(marks.open)).copied()
}

pub fn starts_with_closing(text: &str) -> bool {
    MARKS.iter().any(|marks| !marks.close.is_empty() && text.starts_with(marks.close))
}

/// Whether `text` is only the start of an opening mark.
pub fn is_unfinished(text: &str) -> bool {
    MARKS.iter().any(|marks| marks.open.starts_with(text))
}
