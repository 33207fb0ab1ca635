//! The routes, one to a file.

pub mod choice;
pub mod fields;
mod format;
pub mod health;
pub mod parse;
pub mod prompt;
pub mod repair;
mod request;
pub mod robust;
pub mod schema;
mod status;
pub mod tools;
pub mod validate;

use std::sync::Arc;

use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Router, middleware};

use super::problem::Problem;
use super::{Service, guard, openapi};

pub const ROBUST: &str = "/v1/parse/robust";

pub fn router(service: &Arc<Service>) -> Router {
    Router::new()
        .route("/v1/parse", post(parse::parse))
        .route(ROBUST, post(robust::parse_robust))
        .route("/v1/validate", post(validate::validate))
        .route("/v1/repair", post(repair::repair))
        .route("/v1/extract/choice", post(choice::extract_choice))
        .route("/v1/extract/fields", post(fields::extract_fields))
        .route("/v1/prompt", post(prompt::prompt))
        .route("/v1/tools", post(tools::tools))
        .route("/v1/schema", post(schema::schema))
        .route_layer(middleware::from_fn_with_state(Arc::clone(service), guard::guard))
        .route("/health", get(health::health))
        .merge(openapi::pages(service.token.is_some()))
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, "no such route: see /docs/"))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method for this route: see /docs/")
        })
        .with_state(Arc::clone(service))
}
