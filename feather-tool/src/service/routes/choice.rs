use axum::extract::State;
use axum::response::Response;
use feather_core::{Field, Schema};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::request::request;
use super::status::Status;
use crate::outcome;
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::Problems;
use crate::service::problem::Problem;

const MAX_CHOICES: usize = 1000;

request!(ChoiceRequest, "Team: **Tech Support**", {
    #[schema(example = json!(["billing", "tech support"]))]
    choices: Vec<String>,
});

#[derive(Serialize, ToSchema)]
struct Choice {
    #[serde(flatten)]
    status: Status,
    /// The choice, spelt as in the request.
    #[schema(value_type = Option<String>)]
    choice: Option<Value>,
    /// What `salvage` guessed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    losses: Vec<String>,
}

/// Read which of several choices a reply gives
#[utoipa::path(post, path = "/v1/extract/choice", tag = "Replies", request_body = ChoiceRequest,
    responses((status = 200, description = "The choice, or a refusal.", body = Choice), Problems))]
pub async fn extract_choice(State(service): Shared, body: JsonBody) -> Response {
    let reply = service.respond(move |_| {
        let (ChoiceRequest { text, choices, .. }, how, locale) = ChoiceRequest::decode(&body)?;
        let result = schema(choices)?.extract_with(&text, &how.options());

        Ok(Choice {
            status: Status::new(result.as_ref().err(), locale),
            losses: result.iter().flat_map(|answer| outcome::losses(answer, locale)).collect(),
            choice: result.ok().map(|answer| answer.value),
        })
    });
    reply.await
}

fn schema(choices: Vec<String>) -> Result<Schema, Problem> {
    if choices.len() > MAX_CHOICES {
        return Err(Problem::too_large("`choices`", MAX_CHOICES, "items"));
    }
    if choices.is_empty() || choices.iter().any(|choice| choice.trim().is_empty()) {
        return Err(Problem::bad_request("`choices` needs at least one choice, and no blank one"));
    }
    let schema = Schema::builder().root(Field::string().allowed_values(choices)).build();
    schema.map_err(|error| Problem::bad_request(format!("bad choices: {error}")))
}
