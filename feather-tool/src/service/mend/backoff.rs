//! When to try a failed call again. It follows OpenAI's own client.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::{HeaderMap, Response};

pub const RETRIES: u32 = 2;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// The wait after `retries` earlier retries, when the server names none.
pub fn usual(retries: u32) -> Duration {
    (FIRST_WAIT * 2u32.pow(retries)).mul_f64(1.0 - 0.25 * fastrand::f64())
}

/// The wait after an error response, or `None` if trying again is no use.
pub fn after(response: &Response<Value>, retries: u32) -> Option<Duration> {
    let error = &response.body()["error"];
    let is_transient = match header(response.headers(), "x-should-retry") {
        Some("true") => true,
        Some("false") => false,
        _ if error["type"] == "insufficient_quota" => false,
        _ => matches!(response.status().as_u16(), 408 | 409 | 429 | 500..),
    };
    let wait = requested(response.headers()).unwrap_or_else(|| usual(retries));
    (is_transient && wait <= LONGEST_WAIT).then_some(wait)
}

fn requested(headers: &HeaderMap) -> Option<Duration> {
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = httpdate::parse_http_date(header(headers, "retry-after")?).ok()?;
        date.duration_since(SystemTime::now()).ok()
    })
}

fn header<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}
