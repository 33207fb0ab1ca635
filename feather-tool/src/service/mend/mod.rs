//! The last resort: a model rewrites a reply that could not be read.

mod backoff;
mod chat;
mod content;
mod invention;

use std::sync::Arc;
use std::time::{Duration, Instant};

use feather_core::{Error, Locale, Mode, Schema, Value};

use super::pool::Pool;
use super::problem::Problem;
use super::settings::ModelSettings;
use crate::answer::{self, Answer, How};
use crate::failure::Failure;
use crate::terminal;
use chat::Chat;

const MAX_CALLS_AT_ONCE: usize = 16;

pub struct Mender {
    chat: Chat,
    timeout: Duration,
    /// Apart from the readers, so that a slow model holds up no other route.
    calls: Pool,
}

/// A refused reply.
pub struct Case {
    pub reply: String,
    pub schema: Option<Schema>,
    pub error: Error,
    pub locale: Locale,
    pub how: How,
}

impl Mender {
    pub fn configured(settings: &ModelSettings) -> Result<Option<Self>, Failure> {
        let Some(url) = &settings.url else { return Ok(None) };
        let (chat, calls) = (Chat::new(url, settings)?, Pool::new(MAX_CALLS_AT_ONCE)?);
        Ok(Some(Self { chat, timeout: settings.timeout, calls }))
    }

    /// The mended answer, or why there is none.
    pub async fn mend(self: &Arc<Self>, case: Case) -> Result<Result<Answer, String>, Problem> {
        let (mender, deadline) = (Arc::clone(self), Instant::now() + self.timeout);
        self.calls.run(move || mender.mend_by(deadline, &case)).await
    }

    fn mend_by(&self, deadline: Instant, case: &Case) -> Result<Answer, String> {
        let Case { reply, schema, error, locale, how } = case;
        if let Some(reason) = invention::needed_for(error) {
            return Err(format!("the model was not asked: {reason}"));
        }
        let format = schema.clone().unwrap_or_else(Schema::of::<Value>);
        let prompt = format.repair_prompt_in(*locale, reply, error);
        let text = self.chat.ask(&prompt, deadline).inspect_err(|reason| terminal::note(reason))?;

        // Never salvaged, and never quoted: the caller's reply is the one to report on.
        let mut answer = answer::read(
            &text,
            schema.as_ref(),
            &How { reasoning_marks: Vec::new(), ..how.in_mode(Mode::Repair) },
        )
        .map_err(|error| format!("the model's version was refused too ({})", error.kind()))?;
        if self.chat.reveals_key(answer.value.get()) {
            return Err("the model's version was withheld, since it holds the API key".into());
        }
        // As the model wrote it, since reading may convert a value.
        let written = feather_core::repair(&text).map_or(text, |json| json.value);
        let declared = schema.as_ref().map_or_default(|schema| schema.to_json_schema().to_string());
        if let Some(reason) =
            content::change(reply, &written, |key| declared.contains(&format!("\"{key}\":")))
        {
            return Err(format!("the model's version {reason}"));
        }
        // These point into the model's text, which the caller never sees.
        answer.repairs.clear();
        Ok(answer)
    }
}
