//! Replies built from the marks of the other notations never panic, and every place is in the reply.
#![no_main]

use std::collections::BTreeMap;

use feather_core::{Options, StructuredOutput, Value};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\r\n", " ", "  ", "- ", ": ", ", ", "é", "1", "name", "kids", "{", "}", "[", "]", "(", ")", "\"", "'", "\\", "=",
    "```yaml\n", "```csv\n", "\n```", "|", "|-", "\n|-|-|\n", "&a ", "*a", " #", "~", "<<", "---", "<name>", "</name>", "<kids>", "</kids>",
    "<item>", "</item>", "<r name=\"a\"/>", "<![CDATA[", "]]>", "&amp;", "<!--", "<think>", "</think>", "[[ ## name ## ]]",
    "[[ ## completed ## ]]", "<function=f>", "</function>", "<parameter=name>", "</parameter>", "<tool_call>f", "</tool_call>",
    "<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>", "call:f{", "<|\"|>", "f(name=", "\\u00", "\u{feff}",
];

#[derive(StructuredOutput)]
#[allow(dead_code)]
struct Tree {
    name: String,
    kids: Option<Vec<Tree>>,
}

fn check<T: StructuredOutput>(reply: &str) {
    match T::extract_with(reply, &Options::new()) {
        Ok(found) => assert!(reply.get(found.span).is_some()),
        Err(error) => assert!(
            reply.is_char_boundary(error.place().offset) && !error.retry_prompt().is_empty()
        ),
    }
}

libfuzzer_sys::fuzz_target!(|picks: &[u8]| {
    let reply: String =
        picks.iter().take(80).map(|pick| PIECES[usize::from(*pick) % PIECES.len()]).collect();
    check::<Tree>(&reply);
    check::<Vec<Tree>>(&reply);
    check::<Vec<String>>(&reply);
    check::<BTreeMap<String, Value>>(&reply);
});
