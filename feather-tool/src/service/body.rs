//! Receives a request's body within its limit, and decodes it.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use serde::Deserialize;

use super::Service;
use super::problem::Problem;
use crate::input;

/// A body that is not yet parsed, since parsing belongs off the async threads.
pub struct JsonBody(Vec<u8>);

impl JsonBody {
    pub fn decode<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Problem> {
        let bad_body = |reason| Problem::bad_request(format!("the request body is {reason}"));
        let text = input::decode(&self.0).map_err(bad_body)?;
        // serde would also fill a struct from an array, by position.
        if !text.trim_start().starts_with('{') {
            return Err(bad_body("not a JSON object".into()));
        }
        serde_json::from_str(text).map_err(|error| match error.is_data() {
            true => bad_body(format!("wrong for this route: {error}")),
            false => bad_body(format!("not valid JSON: {error}")),
        })
    }
}

impl FromRequest<Arc<Service>> for JsonBody {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Arc<Service>) -> Result<Self, Problem> {
        let (mut body, mut bytes) = (request.into_body(), Vec::new());
        let limit = service.settings.max_body_bytes.get();
        while body.size_hint().lower().saturating_add(bytes.len() as u64) <= limit as u64 {
            match next_chunk(&mut body).await? {
                Some(chunk) => bytes.extend_from_slice(&chunk),
                None => return Ok(Self(bytes)),
            }
        }
        // Most clients finish sending before they read, and would see only a broken connection.
        let discard = async move { while let Ok(Some(_)) = next_chunk(&mut body).await {} };
        tokio::spawn(tokio::time::timeout(service.settings.timeout, discard));
        Err(Problem::too_large("the request body", limit, "bytes"))
    }
}

async fn next_chunk(body: &mut Body) -> Result<Option<Bytes>, Problem> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await.transpose();
    let frame = frame
        .map_err(|error| Problem::bad_request(format!("the request body broke off: {error}")))?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
