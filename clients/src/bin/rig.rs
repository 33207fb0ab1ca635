//! A rig tool whose arguments Feather describes, coerces and validates.

use std::convert::Infallible;

use feather_clients::{Failure, mock_endpoint};
use feather_core::{Schema, StructuredOutput, Valid, Value};
use rig_core::completion::CompletionRequest;
use rig_core::providers::openai::OpenAIConfig;
use rig_core::tool::{Tool, ToolContext, tool_definition};
use serde_json::json;

#[derive(StructuredOutput)]
struct Rating {
    #[feather(le = 5)]
    stars: u8,
}

struct Rate;

impl Tool for Rate {
    const NAME: &'static str = "rate";
    type Args = Valid<Rating>;
    type Output = String;
    type Error = Infallible;

    fn description(&self) -> String {
        "Records a rating.".into()
    }

    fn parameters(&self) -> Value {
        Schema::of::<Rating>().to_json_schema()
    }

    async fn call(&self, _: &mut ToolContext, rating: Valid<Rating>) -> Result<String, Infallible> {
        Ok(format!("{} stars", rating.stars))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Failure> {
    let call = |id, arguments| json!({"id": id, "type": "function", "function": {"name": "rate", "arguments": arguments}});
    let url = mock_endpoint(vec![
        json!({"tool_calls": [call("a", r#"{"Stars": "4"}"#), call("b", r#"{"stars": 99}"#)]}),
    ])?;
    let model = OpenAIConfig::new("no key").with_base_url(url).client().chat("mock");

    let response =
        model.call(CompletionRequest::new("Rate the kettle.").tool(tool_definition(&Rate))).await?;
    let mut results = Vec::new();
    for call in response.tool_calls() {
        results.push(match serde_json::from_value(call.function.arguments.clone().into()) {
            Ok(rating) => Rate.call(&mut ToolContext::default(), rating).await?,
            Err(error) => error.to_string(),
        });
    }

    println!("{results:#?}");
    assert!(results[0] == "4 stars" && results[1].contains("at most 5"));
    Ok(())
}
