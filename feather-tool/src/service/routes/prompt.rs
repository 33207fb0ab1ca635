use axum::extract::State;
use axum::response::Response;
use feather_core::{Locale, Mode, PromptOptions, PromptStyle};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::answer::Json;
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::{Problems, json_schema};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PromptRequest {
    #[schema(schema_with = json_schema)]
    schema: Json,
    /// `template` (the default), `example`, `fields` or `json_schema`.
    #[schema(value_type = Option<String>, example = "template")]
    style: Option<PromptStyle>,
    /// The language of the prompt: `en` (the default) or `ja`.
    #[schema(value_type = Option<String>, example = "en")]
    locale: Option<Locale>,
    /// Accepted as on every route, and has no effect.
    #[serde(rename = "mode")]
    #[schema(value_type = Option<String>, example = "repair")]
    _mode: Option<Mode>,
}

#[derive(Serialize, ToSchema)]
struct Prompt {
    /// The format instructions, to send after your document.
    prompt: String,
}

/// Write the format instructions for a schema
#[utoipa::path(post, path = "/v1/prompt", tag = "Prompts", request_body = PromptRequest,
    responses((status = 200, description = "The prompt.", body = Prompt), Problems))]
pub async fn prompt(State(service): Shared, body: JsonBody) -> Response {
    let reply = service.respond(move |service| {
        let PromptRequest { schema, style, locale, .. } = body.decode()?;
        let options = PromptOptions::new()
            .style(style.unwrap_or_default())
            .locale(locale.unwrap_or_default());
        Ok(Prompt { prompt: service.schema(&schema)?.dump_prompt_with(&options) })
    });
    reply.await
}
