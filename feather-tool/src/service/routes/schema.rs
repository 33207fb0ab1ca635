use axum::extract::State;
use axum::response::Response;
use feather_core::{Provider, Value};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::answer::Json;
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::{Problems, json_schema};
use crate::service::problem::Problem;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SchemaRequest {
    #[schema(schema_with = json_schema)]
    schema: Json,
    /// `openai`, `anthropic`, `gemini` or `llama_cpp`, which is also Ollama's.
    #[schema(value_type = String, example = "openai")]
    provider: Provider,
}

#[derive(Serialize, ToSchema)]
struct ProviderForm {
    /// The schema to send to the provider. Read the reply with the original one.
    schema: Value,
}

/// Write a schema in the form that a provider accepts
#[utoipa::path(post, path = "/v1/schema", tag = "Prompts", request_body = SchemaRequest,
    responses((status = 200, description = "The provider's form.", body = ProviderForm), Problems))]
pub async fn schema(State(service): Shared, body: JsonBody) -> Response {
    let reply = service.respond(move |service| {
        let SchemaRequest { schema, provider } = body.decode()?;
        let form = service.schema(&schema)?.to_json_schema_for(provider);
        form.map(|schema| ProviderForm { schema })
            .map_err(|error| Problem::bad_request(error.to_string()))
    });
    reply.await
}
