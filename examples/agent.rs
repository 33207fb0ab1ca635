//! An agent's whole loop. With `OPENAI_BASE_URL` and `OPENAI_MODEL` set it asks that model, and
//! otherwise it plays recorded replies.

#[path = "support/chat.rs"]
#[allow(dead_code)]
mod chat;

use feather_core::{Reply, StructuredOutput, Toolset};
use serde_json::json;

#[derive(Debug, StructuredOutput)]
#[serde(rename_all = "snake_case")]
enum Tool {
    /// The harbours that have a ferry.
    ListHarbours,
    /// The next ferries from a harbour.
    Departures {
        harbour: String,
        #[feather(ge = 1, le = 3)]
        count: Option<usize>,
    },
}

fn run(tool: Tool) -> String {
    match tool {
        Tool::ListHarbours => "Oban, Mallaig".into(),
        Tool::Departures { harbour, count } => {
            format!(
                "From {harbour}: {}",
                ["06:40", "09:15", "13:00"][..count.unwrap_or(1)].join(", ")
            )
        }
    }
}

const RECORDED: [&str; 3] = [
    "<tool_call>\n{\"name\": \"departures\", \"arguments\": {\"harbour\": \"Oban\", \"count\": 9}}\n</tool_call>",
    "<think>Two will do.</think>[departures(harbour='Oban', count=2)]",
    "The next ferries from Oban leave at 06:40 and 09:15.",
];

fn main() -> Result<(), chat::Failure> {
    let tools = Toolset::<Tool>::new()?;
    let client = chat::Client::from_env().ok();
    let mut recorded = RECORDED.into_iter().map(Reply::from);
    // With a model that supports tools, send `tools.definitions(Api::OpenAiChat)?` in its place.
    let mut messages = vec![
        json!({"role": "system", "content": tools.dump_prompt()}),
        json!({"role": "user", "content": "When are the next two ferries from Oban?"}),
    ];
    for _ in 0..5 {
        let reply = match &client {
            Some(client) => client.complete(&messages, |_| {})?,
            None => recorded.next().ok_or("no more recorded replies")?,
        };
        let results = match tools.read_reply(&reply) {
            Ok(found) if found.calls.is_empty() => {
                println!("answer: {:?}", found.text);
                return Ok(());
            }
            Ok(found) => {
                let calls =
                    found.calls.into_iter().inspect(|call| println!("call: {:?}", call.value));
                calls
                    .map(|call| format!("Result of {}: {}\n", call.name, run(call.value)))
                    .collect()
            }
            // No call of this reply has run.
            Err(error) => {
                println!("refused: {error}");
                error.retry_prompt()
            }
        };
        messages.push(json!({"role": "assistant", "content": reply.text}));
        messages.push(json!({"role": "user", "content": results}));
    }
    Err("no answer in five turns".into())
}
