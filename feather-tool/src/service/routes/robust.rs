use axum::extract::State;
use axum::response::Response;
use feather_core::Mode;

use super::request::request;
use crate::answer::{self, Json};
use crate::outcome::{Accepted, Outcome, Refused};
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::mend::Case;
use crate::service::openapi::{Problems, json_schema};
use crate::service::problem::Problem;

request!(RobustRequest, "{\"name\": \"Acme Corp\", \"quantity\": 3 * 4}", {
    #[schema(schema_with = json_schema, required = false)]
    schema: Option<Json>,
});

/// Read the answer, and as a last resort have a model mend it
///
/// The model is the operator's choice. It is never asked to finish a cut-off reply or to supply a
/// missing answer. What it writes is validated, and marked `mended_by_model`.
#[utoipa::path(post, path = "/v1/parse/robust", tag = "Replies", request_body = RobustRequest,
    responses((status = 200, description = "The answer, or a refusal.", body = Outcome), Problems))]
pub async fn parse_robust(State(service): Shared, body: JsonBody) -> Result<Response, Problem> {
    let first_reading = service.run(move |service| {
        let (RobustRequest { text, schema, .. }, how, locale) = RobustRequest::decode(&body)?;
        let schema = schema.map(|schema| service.schema(&schema)).transpose()?;

        let result = answer::read(&text, schema.as_ref(), &how);
        Ok((
            result.map_err(|error| Case {
                reply: text.clone(),
                schema,
                error,
                locale,
                how: how.clone(),
            }),
            text,
            how,
            locale,
        ))
    });
    let (result, text, how, locale) = first_reading.await?;
    let needs_model = result.is_err();
    let result = match result {
        Ok(answer) => Ok(answer),
        Err(case) => {
            let error = case.error.clone();
            let mended = match &service.mender {
                None => Err("no model is configured".into()),
                Some(_) if how.hit_token_limit => {
                    Err("the model was not asked: the reply may be cut off".into())
                }
                Some(_) if how.mode == Mode::Strict => Err("strict mode repairs nothing".into()),
                Some(mender) => mender.mend(case).await?,
            };
            mended.map_err(|reason| (error, reason))
        }
    };
    let reply = service.respond(move |_| {
        Ok(match result {
            Ok(answer) => {
                let mut accepted = Accepted::new(answer, &text, locale);
                accepted.mended_by_model = Some(needs_model);
                Outcome::Accepted(accepted)
            }
            Err((error, reason)) => {
                let mut refused = Refused::new(&error, locale);
                refused.not_mended = Some(reason);
                Outcome::Refused(refused)
            }
        })
    });
    Ok(reply.await)
}
