//! What the operator configures.

use std::env;
use std::net::IpAddr;
use std::num::NonZero;
use std::time::Duration;

use clap::Args;

use crate::failure::Failure;

// Secrets are not options, because any user of the machine can read a command line.
pub const TOKEN_VARIABLE: &str = "FEATHER_TOKEN";
pub const KEY_VARIABLE: &str = "FEATHER_MODEL_KEY";

#[derive(Args)]
#[command(after_help = format!(
    "Environment:\n  {TOKEN_VARIABLE:17}  The bearer token that requests must carry\n  \
     {KEY_VARIABLE}  The mending model's API key"
))]
pub struct Settings {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value = "8000")]
    pub port: u16,
    /// The IP address to listen on
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// The largest request body
    #[arg(long, value_name = "BYTES", default_value = "1048576")]
    pub max_body_bytes: NonZero<usize>,
    /// The largest schema in a request
    #[arg(long, value_name = "BYTES", default_value = "131072")]
    pub max_schema_bytes: NonZero<usize>,
    /// The time for a request's headers, and then for the rest of it
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,
    /// Log each request's method, path, status and time, but never its text
    #[arg(long)]
    pub log_requests: bool,
    #[command(flatten)]
    pub model: ModelSettings,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "The mending model, for /v1/parse/robust")]
pub struct ModelSettings {
    /// The base URL of an OpenAI-compatible API, such as http://127.0.0.1:11434/v1
    #[arg(long = "model-url", value_name = "URL", env = "FEATHER_MODEL_URL", requires = "name")]
    #[arg(hide_env_values = true)]
    pub url: Option<String>,
    /// The model's name at that API
    #[arg(long = "model", env = "FEATHER_MODEL", requires = "url")]
    pub name: Option<String>,
    /// The time for mending one reply, retries included
    #[arg(id = "model-timeout", long, value_name = "SECONDS", default_value = "60")]
    #[arg(value_parser = seconds)]
    pub timeout: Duration,
    /// The most tokens that the model may write
    #[arg(long = "model-max-tokens", value_name = "N", default_value = "4096")]
    pub max_tokens: NonZero<u32>,
    /// Send max_completion_tokens and no temperature, as OpenAI's reasoning models require
    #[arg(long)]
    pub reasoning_model: bool,
}

impl Settings {
    /// The longest that any request may take.
    pub fn timeout_with_model(&self) -> Duration {
        self.timeout + self.model.url.as_ref().map_or(Duration::ZERO, |_| self.model.timeout)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 86400")
}

/// An empty value is an error, since it would silently turn a protection off.
pub fn secret(variable: &str) -> Result<Option<String>, Failure> {
    let Some(value) = env::var_os(variable) else { return Ok(None) };
    let secret = value.to_string_lossy().trim().to_owned();
    match !secret.is_empty() && secret.bytes().all(|byte| byte.is_ascii_graphic()) {
        true => Ok(Some(secret)),
        false => Err(Failure::Usage(format!(
            "{variable} is set, but is empty or holds more than printable ASCII without spaces"
        ))),
    }
}
