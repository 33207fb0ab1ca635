//! What a client got back, and how each API's response says it.

use std::fmt;

use serde_json::Value;

use crate::report::{Error, quote};

/// What a client got back. A `String` converts into one.
///
/// ```
/// use feather_core::{Reply, Retry, Turn};
///
/// // The model hit its token limit, so this may have been 150.
/// let turn = Retry::<u32>::new().start("How many?").step(Reply::new("15", true));
/// std::assert_matches!(turn, Turn::AskAgain(_));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The model's text, without what the API marks as reasoning.
    pub text: String,
    /// Whether the model was stopped before it had finished, as at its token limit.
    pub hit_token_limit: bool,
    /// The tool calls that the API took out of the text, in order.
    pub calls: Vec<RawCall>,
    /// The model's words if it declined, or else the API's reason for withholding the answer.
    pub refusal: Option<String>,
}

/// A tool call as an API gives it. Nothing in it has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RawCall {
    /// What the call's result must be sent back under, if the API has such ids.
    pub id: Option<String>,
    /// The tool's name.
    pub name: String,
    /// JSON text, which may be broken or empty.
    pub arguments: String,
}

/// Why a response holds no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResponseError {
    /// The API reports an error. This is its message, or else its kind.
    Failed(String),
    /// It is no response that Feather knows.
    Unknown,
}

impl fmt::Display for ResponseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(message) => write!(f, "the request failed: {}", quote::text(message)),
            Self::Unknown => {
                f.write_str("not a response of OpenAI's, Anthropic's, Gemini's or Ollama's API")
            }
        }
    }
}

impl std::error::Error for ResponseError {}

/// The reasons for stopping, in any API, after which the reply is whole.
const FINISHED: [&str; 8] = [
    "stop",
    "tool_calls",
    "function_call",
    "end_turn",
    "stop_sequence",
    "tool_use",
    "eos",
    "completed",
];
/// Those that withhold the answer. Any other reason cuts it off.
const WITHHELD: [&str; 9] = [
    "content_filter",
    "refusal",
    "schema_enforcement_failed",
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
    "spii",
    "malformed_function_call",
];

impl Reply {
    /// A reply for which it is known whether the model stopped at its token limit.
    pub fn new(text: impl Into<String>, hit_token_limit: bool) -> Self {
        Self { text: text.into(), hit_token_limit, ..Self::default() }
    }

    /// Reads a response of OpenAI's Chat Completions or Responses, Anthropic's Messages, Gemini's
    /// `generateContent` or Ollama's chat, or a line of their batch output. Of several choices, it
    /// takes the first.
    ///
    /// ```
    /// use feather_core::{Reply, serde_json::json};
    ///
    /// let response = json!({"content": [{"type": "text", "text": "[1, 2"}], "stop_reason": "max_tokens"});
    /// assert_eq!(Reply::from_response(&response)?, Reply::new("[1, 2", true));
    /// # Ok::<(), feather_core::ResponseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When it reports a failed request, or is no such response.
    pub fn from_response(response: &Value) -> Result<Self, ResponseError> {
        let in_batch =
            [&response["response"]["body"], &response["result"]["message"], &response["response"]];
        let body = in_batch.into_iter().find(|body| body.is_object()).unwrap_or(response);
        if let Some(message) = failure(response, body) {
            return Err(ResponseError::Failed(message));
        }
        let (mut reply, choice, candidate) =
            (Self::default(), &body["choices"][0], &body["candidates"][0]);
        let reason = if choice.is_object() {
            reply.add(choice.get("message").unwrap_or(&choice["text"]));
            &choice["finish_reason"]
        } else if body["output"].is_array() {
            reply.add(&body["output"]);
            body["incomplete_details"].get("reason").unwrap_or(&body["status"])
        } else if body["content"].is_array() {
            reply.add(&body["content"]);
            &body["stop_reason"]
        } else if candidate.is_object() {
            reply.add(&candidate["content"]["parts"]);
            candidate.get("finishReason").unwrap_or(&candidate["finish_reason"])
        } else if let Some(reason) = body["promptFeedback"]["blockReason"].as_str() {
            return Ok(Self { refusal: Some(reason.into()), ..reply });
        } else if let Some(is_done) = body["done"].as_bool() {
            reply.add(body.get("message").unwrap_or(&body["response"]));
            reply.hit_token_limit = !is_done;
            &body["done_reason"]
        } else {
            return Err(ResponseError::Unknown);
        };
        if let Some(reason) = reason.as_str().filter(|reason| !reason.is_empty()) {
            let is_among =
                |reasons: &[&str]| reasons.iter().any(|known| known.eq_ignore_ascii_case(reason));
            reply.hit_token_limit |= !is_among(&FINISHED);
            reply.refusal = reply.refusal.or(is_among(&WITHHELD).then(|| reason.into()));
        }
        Ok(reply)
    }

    /// The text to extract an answer from. That is the arguments of a lone call, as when a tool is
    /// forced for its schema, and nothing if the model declined or made several calls.
    pub fn answer_text(&self) -> &str {
        match (&self.refusal, &self.calls[..]) {
            (None, []) => &self.text,
            (None, [call]) => &call.arguments,
            _ => "",
        }
    }

    /// Checks that the model did not decline.
    ///
    /// # Errors
    ///
    /// With the start of its [`refusal`](Self::refusal), if it did.
    pub fn check_not_declined(&self) -> Result<(), Error> {
        self.refusal.as_deref().map_or(Ok(()), |reason| Err(Error::declined(reason)))
    }

    /// Takes a message, a list of parts or one part. The APIs' names for these don't clash.
    fn add(&mut self, part: &Value) {
        let function = ["function", "functionCall", "function_call"]
            .iter()
            .map(|key| &part[key])
            .find(|call| call.is_object());
        match (part, part["type"].as_str()) {
            (Value::String(text), _) => self.text += text,
            (Value::Array(parts), _) => parts.iter().for_each(|part| self.add(part)),
            (_, Some("function_call" | "tool_use")) => self.add_call(part, part),
            _ if part["thought"] == true => {}
            (
                Value::Object(_),
                None | Some("message" | "text" | "output_text" | "refusal" | "function"),
            ) => {
                ["text", "content", "tool_calls"].iter().for_each(|key| self.add(&part[key]));
                function.into_iter().for_each(|call| self.add_call(call, part));
                if let Some(refusal) = part["refusal"].as_str().filter(|words| !words.is_empty()) {
                    self.refusal = Some(refusal.into());
                }
            }
            _ => {}
        }
    }

    fn add_call(&mut self, call: &Value, part: &Value) {
        let id = [&part["call_id"], &call["id"], &part["id"]].into_iter().find_map(Value::as_str);
        let arguments = match ["arguments", "input", "args"].iter().find_map(|key| call.get(key)) {
            Some(Value::String(text)) => text.clone(),
            None | Some(Value::Null) => String::new(),
            Some(json) => json.to_string(),
        };
        let name = call["name"].as_str().unwrap_or_default().into();
        self.calls.push(RawCall { id: id.map(str::to_owned), name, arguments });
    }
}

fn failure(line: &Value, body: &Value) -> Option<String> {
    let batch = &line["result"];
    let error = [&batch["error"]["error"], &batch["error"], &body["error"], &line["error"]]
        .into_iter()
        .find(|error| !error.is_null());
    match error {
        Some(error) => Some(
            [&error["message"], &error["code"], error]
                .into_iter()
                .find_map(Value::as_str)
                .unwrap_or("no message")
                .into(),
        ),
        None => batch["type"]
            .as_str()
            .filter(|kind| matches!(*kind, "errored" | "canceled" | "expired"))
            .map(str::to_owned),
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self::new(text, false)
    }
}

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        Self::new(text, false)
    }
}
