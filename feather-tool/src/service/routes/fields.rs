use std::collections::BTreeMap;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::Response;
use feather_core::regex::{self, Regex, RegexBuilder};
use feather_core::{Locale, Mode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::request::request;
use super::status::Status;
use crate::answer::How;
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::Problems;
use crate::service::problem::Problem;

const MAX_PATTERNS: usize = 64;
const MAX_PATTERN_BYTES: usize = 1024;
/// Shared among at least eight patterns.
const MAX_COMPILED_BYTES: usize = 32 << 20;

request!(FieldsRequest, "Score: 8 of 10\nVerdict: pass", {
    /// A regular expression for each field.
    #[schema(example = json!({"score": "score: (\\d+)", "verdict": "^verdict: (.+)$"}))]
    patterns: BTreeMap<String, String>,
});

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FieldsQuery {
    /// The model's reply. If it is given here, the body is only the map of patterns.
    text: Option<String>,
    /// The language of messages: `en` (the default) or `ja`.
    #[param(value_type = Option<String>)]
    locale: Option<Locale>,
    /// Nothing is repaired here, so every mode reads alike.
    #[param(value_type = Option<String>)]
    mode: Option<Mode>,
}

#[derive(Serialize, ToSchema)]
struct Fields {
    #[serde(flatten)]
    status: Status,
    /// Each pattern's first match, or `null`.
    fields: Option<BTreeMap<String, Option<String>>>,
}

/// Pull fields out of a reply with regular expressions
///
/// Patterns ignore case and are multi-line. Each gives its group 1, or else its whole match.
/// The reply is refused if none matches.
#[utoipa::path(post, path = "/v1/extract/fields", tag = "Replies", params(FieldsQuery),
    request_body = FieldsRequest,
    responses((status = 200, description = "The fields, or a refusal.", body = Fields), Problems))]
pub async fn extract_fields(
    State(service): Shared,
    query: Result<Query<FieldsQuery>, QueryRejection>,
    body: JsonBody,
) -> Response {
    let reply = service.respond(move |_| {
        let Query(query) = query.map_err(|error| Problem::bad_request(error.body_text()))?;
        let (text, patterns, how, locale) = match query.text {
            Some(text) => {
                (text, body.decode()?, How::default().in_mode(query.mode.unwrap_or_default()), None)
            }
            None => {
                let (request, how, _) = FieldsRequest::decode(&body)?;
                (request.text, request.patterns, how, request.locale)
            }
        };
        let compiled = compile(&patterns)?;
        let result = feather_core::capture_fields_with(
            &text,
            patterns.keys().zip(&compiled),
            &how.options(),
        );
        let locale = locale.or(query.locale).unwrap_or_default();
        Ok(Fields { status: Status::new(result.as_ref().err(), locale), fields: result.ok() })
    });
    reply.await
}

fn compile(patterns: &BTreeMap<String, String>) -> Result<Vec<Regex>, Problem> {
    match patterns.len() {
        0 => Err(Problem::bad_request("give at least one pattern")),
        1..=MAX_PATTERNS => patterns
            .iter()
            .map(|(name, text)| compile_one(name, text, MAX_COMPILED_BYTES / patterns.len().max(8)))
            .collect(),
        _ => Err(Problem::too_large("the request", MAX_PATTERNS, "patterns")),
    }
}

fn compile_one(name: &str, pattern: &str, max_bytes: usize) -> Result<Regex, Problem> {
    let what = format!("the pattern for {name:?}");
    if pattern.len() > MAX_PATTERN_BYTES {
        return Err(Problem::too_large(&what, MAX_PATTERN_BYTES, "bytes"));
    }
    let mut builder = RegexBuilder::new(pattern);
    builder.case_insensitive(true).multi_line(true).size_limit(max_bytes).dfa_size_limit(max_bytes);
    builder.build().map_err(|error| match error {
        regex::Error::CompiledTooBig(limit) => Problem::too_large(&what, limit, "bytes, compiled"),
        error => Problem::bad_request(format!("{what} is not valid: {error}")),
    })
}
