//! An agent's tool calls, as a tagged enum.

use feather_core::StructuredOutput;

#[derive(Debug, StructuredOutput)]
#[feather(instruction = "Choose the next step.")]
#[serde(tag = "tool", rename_all = "snake_case")]
enum Step {
    /// Look something up.
    Search {
        query: String,
        #[feather(ge = 1, le = 20)]
        limit: Option<u8>,
    },
    /// Create or replace a file.
    WriteFile {
        path: String,
        #[feather(allow_empty)]
        content: String,
    },
    /// Give the final answer.
    Finish { answer: String },
}

const RECORDED: [&str; 4] = [
    "<think>Maybe {\"tool\": \"finish\"}? No, look it up.</think>\n{tool: 'search', query: 'winter ferry times', limit: '3'}",
    r##"{"tool": "write_file", "path": "ferry.md", "content": "# Ferries\n\nThe first leaves at 6:"##,
    "<tool_call>\n{\"tool\": \"write_file\", \"path\": \"ferry.md\", \"content\": \"# Ferries\n\nThe first leaves at 6:40.\"}\n</tool_call>",
    r#"{"tool": "finish", "answer": "I saved the times in "ferry.md"."}"#,
];

fn main() {
    println!("{}\n", Step::dump_prompt());
    for reply in RECORDED {
        match Step::extract(reply) {
            Ok(Step::Search { query, limit }) => {
                println!("search {query:?}, at most {}", limit.unwrap_or(10))
            }
            Ok(Step::WriteFile { path, content }) => println!("write {content:?} to {path:?}"),
            Ok(Step::Finish { answer }) => println!("finish: {answer:?}"),
            // Half a file is never written.
            Err(error) => println!("refused: {error}"),
        }
    }
}
