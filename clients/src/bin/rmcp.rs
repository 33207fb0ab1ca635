//! An MCP server whose tool advertises and enforces Feather's rules, and a client that calls it.

use feather_clients::Failure;
use feather_core::{StructuredOutput, Valid};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde_json::json;

#[derive(StructuredOutput)]
struct Rating {
    #[feather(le = 5)]
    stars: u8,
}

struct Reviews;

#[tool_router]
impl Reviews {
    /// Records a rating.
    #[tool]
    fn rate(&self, Parameters(rating): Parameters<Valid<Rating>>) -> String {
        format!("{} stars", rating.stars)
    }
}

#[tool_handler]
impl ServerHandler for Reviews {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Failure> {
    let (near, far) = tokio::io::duplex(4096);
    let (server, client) = tokio::join!(Reviews.serve(far), ().serve(near));
    let (_server, client) = (server?, client?);

    let schema = &client.list_all_tools().await?[0].input_schema;
    println!("{}", json!(schema));
    assert_eq!(schema["properties"]["stars"]["maximum"], 5);

    for (stars, wanted) in [(json!("4"), "4 stars"), (json!(99), "at most 5")] {
        let request =
            serde_json::from_value(json!({"name": "rate", "arguments": {"stars": stars}}))?;
        let said = client
            .call_tool(request)
            .await
            .map_or_else(|error| error.to_string(), |result| json!(result).to_string());
        println!("{said}");
        assert!(said.contains(wanted));
    }
    Ok(())
}
