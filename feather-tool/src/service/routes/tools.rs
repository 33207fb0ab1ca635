use axum::extract::State;
use axum::response::Response;

use super::request::request;
use crate::answer::{Json, Target};
use crate::outcome::Outcome;
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::Problems;

request!(ToolsRequest, "[tides(harbour='Oban')]", {
    /// The tools' definitions, in any API's form.
    #[schema(value_type = Value, example = json!([{"name": "tides", "parameters": {"type": "object"}}]))]
    tools: Json,
});

/// Read the tool calls in a model's raw text
///
/// `data` has `calls`, each with `id`, `name` and `arguments`, and the prose beside them as `text`.
#[utoipa::path(post, path = "/v1/tools", tag = "Replies", request_body = ToolsRequest,
    responses((status = 200, description = "The calls, or a refusal.", body = Outcome), Problems))]
pub async fn tools(State(service): Shared, body: JsonBody) -> Response {
    let reply = service.respond(move |service| {
        let (ToolsRequest { text, tools, .. }, how, locale) = ToolsRequest::decode(&body)?;
        let reply = text.into();
        let result = Target::Calls(service.tools(&tools)?).read(&reply, &how);
        Ok(Outcome::new(result, &reply.text, locale))
    });
    reply.await
}
