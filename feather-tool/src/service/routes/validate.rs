use std::ops::Range;

use axum::extract::State;
use axum::response::Response;
use feather_core::{Error, ErrorKind, Issue, Locale, Mode, Options, Schema};
use serde::Serialize;
use utoipa::ToSchema;

use super::request::request;
use crate::answer::{self, Answer, How, Json};
use crate::outcome::{self, Cited, Reasons};
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::{Problems, json_schema};

request!(ValidateRequest, "Here it is: {\"name\": \"Acme Corp\", \"quantity\": \"12\"}", {
    #[schema(schema_with = json_schema)]
    schema: Json,
});

#[derive(Serialize, ToSchema)]
struct Validation {
    valid: bool,
    /// The same as `valid`.
    success: bool,
    /// The JSON, if it is valid.
    #[schema(value_type = Value)]
    data: Option<Json>,
    errors: Vec<String>,
    /// With a source, where each text, number and date stands in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    citations: Vec<Cited>,
    #[serde(flatten)]
    reasons: Option<Reasons>,
}

/// Check a reply's JSON as it stands
///
/// Finds the JSON, but repairs and coerces nothing.
#[utoipa::path(post, path = "/v1/validate", tag = "Replies", request_body = ValidateRequest,
    responses((status = 200, description = "The verdict.", body = Validation), Problems))]
pub async fn validate(State(service): Shared, body: JsonBody) -> Response {
    let reply = service.respond(move |service| {
        let (ValidateRequest { text, schema, .. }, how, locale) = ValidateRequest::decode(&body)?;
        let result = as_it_stands(&text, &service.schema(&schema)?, &how);
        let error = result.as_ref().err();
        Ok(Validation {
            valid: error.is_none(),
            success: error.is_none(),
            errors: error.map_or_default(|error| messages(error, locale)),
            reasons: error.map(|error| Reasons::new(error, locale)),
            citations: result.as_ref().map_or_default(outcome::citations),
            data: result.ok().map(|answer| answer.value),
        })
    });
    reply.await
}

fn as_it_stands(reply: &str, schema: &Schema, how: &How) -> Result<Answer, Error> {
    let strictly = |text: &str| answer::read(text, Some(schema), &how.in_mode(Mode::Strict));
    match strictly(reply) {
        Err(error) if how.mode != Mode::Strict && error.kind() != ErrorKind::Invalid => {
            let span = locate(reply, schema, &how.in_mode(Mode::Repair).options())?;
            // With the prose blanked and not cut, lines and columns stay those of the reply.
            let blanks = reply[..span.start].chars().map(|c| if c == '\n' { c } else { ' ' });
            strictly(&(blanks.collect::<String>() + &reply[span]))
        }
        verdict => verdict,
    }
}

fn locate(reply: &str, schema: &Schema, options: &Options) -> Result<Range<usize>, Error> {
    let typed = schema.extract_with(reply, options);
    let is_settled = match &typed {
        Ok(answer) => answer.repairs.is_empty(),
        Err(error) => matches!(error.kind(), ErrorKind::Ambiguous | ErrorKind::Truncated),
    };
    // An invalid answer has no span, and a repaired one may be only the inside of a wrapper.
    let untyped = (!is_settled).then(|| feather_core::repair_with(reply, options).ok()).flatten();
    untyped.map_or(typed.map(|answer| answer.span), |json| Ok(json.span))
}

fn messages(error: &Error, locale: Locale) -> Vec<String> {
    let message = |issue: &Issue| match issue.path() {
        path if path.is_root() => issue.message_in(locale),
        path => format!("{path}: {}", issue.message_in(locale)),
    };
    let omitted = error.omitted_issues();
    let rest = (omitted > 0).then(|| format!("… +{omitted}"));
    match error.issues() {
        [] => vec![error.message_in(locale)],
        issues => issues.iter().map(message).chain(rest).collect(),
    }
}
