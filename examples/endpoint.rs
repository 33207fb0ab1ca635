//! Streaming and retries against any OpenAI-compatible endpoint.
//!
//! Set `OPENAI_BASE_URL` (such as `http://localhost:11434/v1`), `OPENAI_MODEL` and, if the endpoint
//! wants one, `OPENAI_API_KEY`. With `--constrain`, the schema is sent in the form that Ollama and
//! llama.cpp take.

#[path = "support/chat.rs"]
mod chat;

use feather_core::{Message, Provider, Retry, Schema, StructuredOutput};
use serde_json::json;

#[derive(Debug, StructuredOutput)]
struct Order {
    /// The company that orders.
    customer: String,
    #[feather(min_items = 1)]
    items: Vec<Item>,
}

#[derive(Debug, StructuredOutput)]
struct Item {
    name: String,
    #[feather(gt = 0)]
    quantity: u32,
}

const DOCUMENT: &str = "Hello, this is Harrow Marine. Please send us 12 ropes and 3 anchors.";

fn main() -> Result<(), chat::Failure> {
    let mut client = chat::Client::from_env()?;
    if std::env::args().any(|argument| argument == "--constrain") {
        let schema = Schema::of::<Order>().to_json_schema_for(Provider::LlamaCpp)?;
        client.settings["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": "order", "schema": schema}});
    }
    let answered = Retry::<Order>::new().run(DOCUMENT, |messages: &[Message]| {
        let (mut stream, mut shown) = (Order::stream(), None);
        client.complete(&messages, |text| {
            stream.push(text);
            if let Some(preview) =
                stream.preview().filter(|preview| shown.as_ref() != Some(*preview))
            {
                println!("{preview}");
                shown = Some(preview.clone());
            }
        })
    });
    let answered = answered.map_err(|error| error.to_string())?;
    println!("\nAfter {} attempt(s), {:?} orders:", answered.attempts(), answered.value.customer);
    answered.value.items.iter().for_each(|item| println!("{} × {:?}", item.quantity, item.name));
    Ok(())
}
