//! The OpenAPI document, and the page that shows it.

use serde_json::json;
use utoipa::openapi::ObjectBuilder;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::{IntoResponses, OpenApi};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::problem::Problem;
use super::routes::{
    choice, fields, health, parse, prompt, repair, robust, schema, tools, validate,
};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Feather",
        description = "Turns a language model's reply into validated JSON, or says what to fix. \
            A reply that can't be read is HTTP 200, with `kind`, `issues` and `retry_prompt`."
    ),
    paths(
        parse::parse,
        robust::parse_robust,
        tools::tools,
        validate::validate,
        repair::repair,
        choice::extract_choice,
        fields::extract_fields,
        prompt::prompt,
        schema::schema,
        health::health
    ),
    components(schemas(Problem))
)]
struct Api;

/// The errors that every route with a body may give.
#[derive(IntoResponses)]
#[expect(dead_code, reason = "it only describes the responses")]
pub enum Problems {
    /// Bad JSON, or a bad field, schema or pattern.
    #[response(status = 400)]
    BadRequest(Problem),
    /// The service has a token, and the request lacks it.
    #[response(status = 401)]
    Unauthorized(Problem),
    /// The request took too long.
    #[response(status = 408)]
    Timeout(Problem),
    /// The body, the schema, the choices or the patterns are over a limit.
    #[response(status = 413)]
    TooLarge(Problem),
}

/// Describes a request's `schema` field.
pub fn json_schema() -> ObjectBuilder {
    let example = json!({
        "type": "object",
        "properties": {"name": {"type": "string"}, "quantity": {"type": "integer", "minimum": 1}},
        "required": ["name", "quantity"]
    });
    ObjectBuilder::new().description(Some("The JSON Schema of the answer.")).examples([example])
}

pub fn pages(needs_token: bool) -> SwaggerUi {
    let mut document = Api::openapi();
    if needs_token {
        let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        document.components.get_or_insert_default().add_security_scheme("token", bearer);
        document.security = Some(vec![SecurityRequirement::new("token", Vec::<String>::new())]);
    }
    // The validator badge would load from another site.
    let config = Config::default().validator_url("none").use_base_layout().try_it_out_enabled(true);
    SwaggerUi::new("/docs").url("/openapi.json", document).config(config)
}
