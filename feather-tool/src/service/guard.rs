//! What every request to the API passes through: who may ask, for how long, and the log.

use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::problem::Problem;
use super::{Service, Shared, routes};
use crate::terminal;

pub async fn guard(State(service): Shared, request: Request, next: Next) -> Response {
    // The query is left out, since it may hold a reply.
    let describe = || (format!("{} {}", request.method(), request.uri().path()), Instant::now());
    let logged = service.settings.log_requests.then(describe);
    let response = admit(&service, request, next).await;
    if let Some((request, start)) = logged {
        let status = response.status().as_u16();
        terminal::note(&format!("{request} {status} {:.1?}", start.elapsed()));
    }
    response
}

async fn admit(service: &Service, request: Request, next: Next) -> Response {
    if service.token.as_ref().is_some_and(|token| !carries(request.headers(), token)) {
        let detail = "send the service's token as `Authorization: Bearer TOKEN`";
        let problem = Problem::new(StatusCode::UNAUTHORIZED, detail);
        return ([(header::WWW_AUTHENTICATE, "Bearer")], problem).into_response();
    }
    if is_from_another_site(request.headers()) {
        let detail = "a web page from another origin may not call this service";
        return Problem::new(StatusCode::FORBIDDEN, detail).into_response();
    }
    let limit = match request.uri().path() {
        routes::ROBUST => service.settings.timeout_with_model(),
        _ => service.settings.timeout,
    };
    tokio::time::timeout(limit, next.run(request)).await.unwrap_or_else(|_| {
        let detail = format!("the request took longer than the limit of {limit:?}");
        Problem::new(StatusCode::REQUEST_TIMEOUT, detail).into_response()
    })
}

fn carries(headers: &HeaderMap, token: &str) -> bool {
    let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    given.and_then(|value| value.split_once(' ')).is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer")
            && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
    })
}

/// A browser lets any page post to loopback, where the service may have a model and no token.
fn is_from_another_site(headers: &HeaderMap) -> bool {
    headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site" || site == "same-site")
}
