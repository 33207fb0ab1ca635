use axum::extract::State;
use axum::response::Response;
use feather_core::{Error, ErrorKind, Locale, Mode, RepairKind};

use super::request::request;
use crate::answer::{self, How};
use crate::outcome::{Accepted, Outcome, Refused};
use crate::service::Shared;
use crate::service::body::JsonBody;
use crate::service::openapi::Problems;

request!(RepairRequest, "{name: 'Acme Corp', paid: True,}", {});

/// Make a reply's JSON valid, and list the repairs
#[utoipa::path(post, path = "/v1/repair", tag = "Replies", request_body = RepairRequest,
    responses((status = 200, description = "The JSON, or a refusal.", body = Outcome), Problems))]
pub async fn repair(State(service): Shared, body: JsonBody) -> Response {
    let reply = service.respond(move |_| {
        let (RepairRequest { text, .. }, how, locale) = RepairRequest::decode(&body)?;
        Ok(match answer::read(&text, None, &how) {
            Ok(answer) => Outcome::Accepted(Accepted::new(answer, &text, locale)),
            Err(error) => {
                let mut refused = Refused::new(&error, locale);
                refused.attempted_repairs = Some(match how.mode {
                    Mode::Strict => Vec::new(),
                    _ => repairs_before(&error, &text, &how, locale),
                });
                Outcome::Refused(refused)
            }
        })
    });
    reply.await
}

/// An error keeps no repairs, so the text up to the fault is read again, as if it were cut off.
fn repairs_before(error: &Error, reply: &str, how: &How, locale: Locale) -> Vec<String> {
    let readable = match error.kind() {
        ErrorKind::Truncated => reply,
        _ => reply.get(..error.place().offset).unwrap_or_default(),
    };
    let repairs = answer::read(readable, None, &how.in_mode(Mode::Salvage))
        .into_iter()
        .flat_map(|read| read.repairs);
    let made =
        repairs.filter(|repair| !repair.kind.is_loss() && repair.kind != RepairKind::MissingCloser);
    made.map(|repair| repair.message_in(locale)).collect()
}
