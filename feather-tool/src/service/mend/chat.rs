//! Calls an OpenAI-compatible chat endpoint.
//!
//! Errors never quote the endpoint, whose messages may hold the key or the reply.

use std::thread;
use std::time::Instant;

use feather_core::Reply;
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Response, Uri};

use super::backoff;
use crate::failure::Failure;
use crate::service::settings::{self, ModelSettings};

const MAX_RESPONSE_BYTES: u64 = 4 << 20;

pub struct Chat {
    agent: Agent,
    url: Uri,
    key: Option<String>,
    settings: ModelSettings,
}

impl Chat {
    pub fn new(base_url: &str, settings: &ModelSettings) -> Result<Self, Failure> {
        let url = completions_url(base_url).ok_or_else(|| {
            Failure::Usage("--model-url must be a URL that starts with http:// or https://".into())
        })?;
        #[expect(deprecated, reason = "it lacks only post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = Agent::config_builder()
            .http_status_as_error(false)
            // A reply goes only where the operator said.
            .max_redirects(0)
            .build();
        let key = settings::secret(settings::KEY_VARIABLE)?;
        Ok(Self { agent: config.into(), url, key, settings: settings.clone() })
    }

    /// The model's whole answer.
    pub fn ask(&self, prompt: &str, deadline: Instant) -> Result<String, String> {
        let (request, mut retries) = (self.request(prompt).to_string(), 0);
        loop {
            let (reason, wait) = match self.post(&request, deadline) {
                Ok(response) if response.status().is_success() => return content(response.body()),
                Ok(response) => (
                    format!("the model's endpoint answered HTTP {}", response.status().as_u16()),
                    backoff::after(&response, retries),
                ),
                Err(ureq::Error::Timeout(_)) => ("the model did not answer in time".into(), None),
                Err(ureq::Error::BodyExceedsLimit(limit)) => {
                    (format!("the model's response is over the limit of {limit} bytes"), None)
                }
                Err(error) => (unreachable(&error), Some(backoff::usual(retries))),
            };
            match wait
                .filter(|wait| retries < backoff::RETRIES && Instant::now() + *wait < deadline)
            {
                Some(wait) => thread::sleep(wait),
                None => return Err(reason),
            }
            retries += 1;
        }
    }

    /// Servers that need no key are given a word such as `none`, which any answer may hold.
    pub fn reveals_key(&self, text: &str) -> bool {
        self.key.as_ref().is_some_and(|key| key.len() >= 8 && text.contains(key))
    }

    fn request(&self, prompt: &str) -> Value {
        let ModelSettings { name, max_tokens, reasoning_model, .. } = &self.settings;
        let mut request = json!({"model": name, "messages": [{"role": "user", "content": prompt}]});
        if *reasoning_model {
            request["max_completion_tokens"] = json!(max_tokens);
        } else {
            // Ollama reads only this name for the cap.
            request["max_tokens"] = json!(max_tokens);
            request["temperature"] = json!(0);
        }
        request
    }

    fn post(&self, body: &str, deadline: Instant) -> Result<Response<Value>, ureq::Error> {
        let time_left = deadline.checked_duration_since(Instant::now());
        let time_left = time_left.ok_or(ureq::Error::Timeout(ureq::Timeout::Global))?;
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let mut response = request.config().timeout_global(Some(time_left)).build().send(body)?;
        let bytes = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES).read_to_vec()?;
        Ok(response.map(|_| serde_json::from_slice(&bytes).unwrap_or_default()))
    }
}

fn completions_url(base: &str) -> Option<Uri> {
    const ROUTE: &str = "/chat/completions";
    let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    let path = path.trim_end_matches('/').trim_end_matches(ROUTE);
    let url: Uri = format!("{path}{ROUTE}{query}").parse().ok()?;
    matches!(url.scheme_str(), Some("http" | "https")).then_some(url)
}

fn unreachable(error: &ureq::Error) -> String {
    let cause = match error {
        ureq::Error::Io(error) => error.to_string(),
        ureq::Error::Rustls(error) => error.to_string(),
        ureq::Error::HostNotFound => "host not found".into(),
        _ => "no valid HTTP response".into(),
    };
    format!("the model's endpoint can't be reached: {cause}")
}

fn content(completion: &Value) -> Result<String, String> {
    let reason = match Reply::from_response(completion) {
        Ok(Reply { refusal: Some(_), .. }) => "the model declined",
        Ok(Reply { hit_token_limit: true, .. }) => "the model hit its token limit, or was stopped",
        Ok(Reply { text, .. }) if !text.is_empty() => return Ok(text),
        _ => "the model's endpoint sent no chat completion with text in it",
    };
    Err(reason.into())
}
