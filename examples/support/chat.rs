//! A small client for any OpenAI-compatible chat endpoint.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use feather_core::Reply;
use serde_json::{Value, json};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

pub struct Client {
    agent: ureq::Agent,
    url: String,
    model: String,
    key: Option<String>,
    /// Extra members of each request, such as `temperature` or `response_format`.
    pub settings: Value,
}

impl Client {
    /// Reads `OPENAI_BASE_URL`, `OPENAI_MODEL` and, if it is set, `OPENAI_API_KEY`.
    pub fn from_env() -> Result<Self, Failure> {
        let variable = |name: &str| std::env::var(name).map_err(|_| format!("set {name}"));
        let url =
            format!("{}/chat/completions", variable("OPENAI_BASE_URL")?.trim_end_matches('/'));
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(600)));
        // OpenAI's newer models refuse `max_tokens`, and Ollama reads nothing else.
        let cap =
            if url.contains("api.openai.com") { "max_completion_tokens" } else { "max_tokens" };
        let (model, key) = (variable("OPENAI_MODEL")?, variable("OPENAI_API_KEY").ok());
        Ok(Self { agent: config.build().into(), url, model, key, settings: json!({cap: 2000}) })
    }

    /// Streams a reply, and gives each piece of its text to `on_text`.
    pub fn complete(
        &self,
        messages: &impl serde::Serialize,
        mut on_text: impl FnMut(&str),
    ) -> Result<Reply, Failure> {
        let mut request = self.settings.clone();
        (request["model"], request["messages"], request["stream"]) =
            (json!(self.model), json!(messages), json!(true));
        let mut text = String::new();
        for line in BufReader::new(self.send(&request)?.into_reader()).lines() {
            let line = line?;
            let Some(data) = line.strip_prefix("data:").filter(|data| data.trim() != "[DONE]")
            else {
                continue;
            };
            let event: Value = serde_json::from_str(data)?;
            let choice = &event["choices"][0];
            if let Some(problem) = [&event["error"], &choice["delta"]["refusal"]]
                .into_iter()
                .find(|problem| !problem.is_null() && **problem != "")
            {
                return Err(format!("the endpoint gave no answer: {problem}").into());
            }
            let piece = choice["delta"]["content"].as_str().unwrap_or_default();
            on_text(piece);
            text += piece;
            if let Some(reason) = choice["finish_reason"].as_str() {
                let whole = json!({"message": {"content": text}, "finish_reason": reason});
                return Ok(Reply::from_response(&json!({"choices": [whole]}))?);
            }
        }
        // Nothing said that the model had finished, so only a closed value may be trusted.
        Ok(Reply::new(text, true))
    }

    /// Tries again twice when the endpoint is busy.
    fn send(&self, body: &Value) -> Result<ureq::Body, Failure> {
        let mut pauses = [1, 4].into_iter();
        loop {
            let mut request = self.agent.post(&self.url);
            if let Some(key) = &self.key {
                request = request.header("Authorization", format!("Bearer {key}"));
            }
            let mut response = request.send_json(body)?;
            let status = response.status();
            if status.is_success() {
                return Ok(response.into_body());
            }
            let asked = response
                .headers()
                .get("retry-after")
                .and_then(|value| value.to_str().ok()?.parse().ok());
            let detail = response.body_mut().read_to_string()?;
            let is_busy = (matches!(status.as_u16(), 408 | 409 | 429) || status.is_server_error())
                && !detail.contains("insufficient_quota");
            match pauses
                .next()
                .map(|pause| asked.unwrap_or(pause))
                .filter(|pause| is_busy && *pause <= 120)
            {
                Some(seconds) => std::thread::sleep(Duration::from_secs(seconds)),
                None => return Err(format!("HTTP {status}: {detail:?}").into()),
            }
        }
    }
}
