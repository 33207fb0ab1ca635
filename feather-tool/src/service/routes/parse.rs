use axum::extract::State;
use axum::response::Response;

use super::format::Format;
use super::request::request;
use crate::answer::{self, Json};
use crate::outcome::Outcome;
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::{Problems, json_schema};

request!(ParseRequest, "Sure! {name: 'Acme Corp', quantity: '12',}", {
    format: Option<Format>,
    #[schema(schema_with = json_schema, required = false)]
    schema: Option<Json>,
});

/// Read the answer in a reply
#[utoipa::path(post, path = "/v1/parse", tag = "Replies", request_body = ParseRequest,
    responses((status = 200, description = "The answer, or a refusal.", body = Outcome), Problems))]
pub async fn parse(State(service): Shared, body: JsonBody) -> Response {
    let reply = service.respond(move |service| {
        let (ParseRequest { text, format, schema, .. }, how, locale) = ParseRequest::decode(&body)?;
        let format = format.unwrap_or_default();
        let result = match schema {
            Some(schema) => {
                answer::read(&text, Some(&service.schema(&format.narrow(schema)?)?), &how)
            }
            None => format.read(&text, &how),
        };
        Ok(Outcome::new(result, &text, locale))
    });
    reply.await
}
