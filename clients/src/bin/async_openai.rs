//! async-openai sends the messages, and `Retry` asks again until the answer is valid.

use async_openai::{Client, config::OpenAIConfig};
use feather_clients::{Failure, mock_endpoint};
use feather_core::{Reply, Retry, StructuredOutput, Value};
use serde_json::json;

#[derive(Debug, StructuredOutput)]
struct Rating {
    #[feather(le = 5)]
    stars: u8,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Failure> {
    let url =
        mock_endpoint(vec![json!({"content": "{stars: 40}"}), json!({"content": "{stars: 4}"})])?;
    let client = &Client::with_config(OpenAIConfig::new().with_api_base(url));

    let ask = |messages| async move {
        let request = json!({"model": "mock", "messages": messages});
        Ok::<_, Failure>(Reply::from_response(
            &client.chat().create_byot::<_, Value>(request).await?,
        )?)
    };
    let answered = Retry::<Rating>::new()
        .run_async("Four stars: it boils fast.", ask)
        .await
        .map_err(|error| error.to_string())?;

    println!("{:?} after {} attempts", answered.value, answered.attempts());
    assert_eq!((answered.value.stars, answered.attempts()), (4, 2));
    Ok(())
}
