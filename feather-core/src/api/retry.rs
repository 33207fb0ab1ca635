//! Asks again until the answer is valid, through any client.

use std::fmt;
use std::ops::ControlFlow;

use serde_json::Value;

use super::schema::Extract;
use super::{Reply, Schema, StructuredOutput};
use crate::options::Options;
use crate::prompt::PromptOptions;
use crate::report::{Error, Repair};

/// Who wrote a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The prompt, and each retry message.
    User,
    /// The model's earlier replies.
    Assistant,
}

/// One turn of the conversation. It serialises as chat APIs expect: `{"role": …, "content": …}`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Message {
    /// Who wrote it.
    pub role: Role,
    /// Its text.
    pub content: String,
}

/// A reply that was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// The model's text.
    pub reply: String,
    /// Why it was refused.
    pub error: Error,
}

/// A valid value, and the way to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answered<T> {
    /// The answer.
    pub value: T,
    /// The reply that it is from.
    pub reply: String,
    /// What was repaired in that reply.
    pub repairs: Vec<Repair>,
    /// The replies before it.
    pub failures: Vec<Failure>,
}

impl<T> Answered<T> {
    /// How many times the model was asked.
    pub fn attempts(&self) -> usize {
        self.failures.len() + 1
    }
}

/// Why [`Retry`] got no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RetryError<E> {
    /// The client failed. Its error is untouched, and was not retried.
    #[error(transparent)]
    Client(E),
    /// Every reply was refused. They are in order.
    #[error("no valid answer in {} attempts{}", .0.len(), .0.last().map(|last| format!("; the last: {}", last.error)).unwrap_or_default())]
    Exhausted(Vec<Failure>),
}

/// Sends a prompt through your closure, and on a refusal sends the retry message, up to a limit.
///
/// ```
/// use feather_core::{Message, Retry};
///
/// let mut replies = ["About forty.", "42"].into_iter();
/// let client = |_: &[Message]| replies.next().ok_or("no more replies");
///
/// let answered = Retry::<u32>::new().run("How many chairs? There are 42.", client).unwrap();
/// assert_eq!((answered.value, answered.attempts()), (42, 2));
/// ```
#[must_use]
pub struct Retry<T> {
    schema: Schema,
    extract: Extract<T>,
    max_attempts: usize,
    prompt: PromptOptions,
    options: Options,
}

impl<T: StructuredOutput> Retry<T> {
    /// Asks for a `T`, at most three times.
    pub fn new() -> Self {
        Self::reading(Schema::described::<T>(), |_, reply, options| T::extract_with(reply, options))
    }
}

impl Retry<Value> {
    /// Asks for a value that fits `schema`, at most three times.
    pub fn for_schema(schema: &Schema) -> Self {
        Self::reading(schema.clone(), Schema::extract_with)
    }
}

impl<T> Retry<T> {
    fn reading(schema: Schema, extract: Extract<T>) -> Self {
        Self {
            schema,
            extract,
            max_attempts: 3,
            prompt: PromptOptions::new(),
            options: Options::new(),
        }
    }

    /// Sets how many times the model may be asked, the first included. It is always asked once.
    pub fn max_attempts(mut self, attempts: usize) -> Self {
        self.max_attempts = attempts;
        self
    }

    /// Sets the prompt's style, instruction and locale. Retry messages use that locale too.
    pub fn prompt_options(mut self, options: PromptOptions) -> Self {
        self.prompt = options;
        self
    }

    /// Sets how replies are read.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Asks about `source` through a blocking client. The first message is `source` and then the
    /// prompt.
    ///
    /// # Errors
    ///
    /// When the client fails, or every reply is refused.
    pub fn run<R: Into<Reply>, E>(
        &self,
        source: &str,
        mut client: impl FnMut(&[Message]) -> Result<R, E>,
    ) -> Result<Answered<T>, RetryError<E>> {
        let mut conversation = self.open(source);
        loop {
            let reply = client(&conversation.messages);
            if let ControlFlow::Break(outcome) = self.take(&mut conversation, reply) {
                return outcome;
            }
        }
    }

    /// Like [`run`](Self::run), through an async client, on any runtime. The future is `Send`
    /// when the client is.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub async fn run_async<R: Into<Reply>, E, F: Future<Output = Result<R, E>>>(
        &self,
        source: &str,
        mut client: impl FnMut(Vec<Message>) -> F,
    ) -> Result<Answered<T>, RetryError<E>> {
        let mut conversation = self.open(source);
        loop {
            let reply = client(conversation.messages.clone()).await;
            if let ControlFlow::Break(outcome) = self.take(&mut conversation, reply) {
                return outcome;
            }
        }
    }

    fn open(&self, source: &str) -> Conversation {
        let prompt = self.schema.dump_prompt_with(&self.prompt);
        let content = if source.is_empty() { prompt } else { format!("{source}\n\n{prompt}") };
        Conversation { messages: vec![Message { role: Role::User, content }], failures: Vec::new() }
    }

    /// Ends the conversation with this reply, or adds the turns that ask again.
    fn take<E>(
        &self,
        conversation: &mut Conversation,
        reply: Result<impl Into<Reply>, E>,
    ) -> ControlFlow<Result<Answered<T>, RetryError<E>>> {
        let (reply, hit_token_limit) = match reply.map(Into::into) {
            Ok(reply) => (reply.answer_text().to_owned(), reply.hit_token_limit),
            Err(error) => return ControlFlow::Break(Err(RetryError::Client(error))),
        };
        let mut failures = std::mem::take(&mut conversation.failures);
        let error = match (self.extract)(
            &self.schema,
            &reply,
            &self.options.clone().hit_token_limit(hit_token_limit),
        ) {
            Ok(found) => {
                return ControlFlow::Break(Ok(Answered {
                    value: found.value,
                    reply,
                    repairs: found.repairs,
                    failures,
                }));
            }
            Err(error) => error,
        };
        let retry =
            error.retry_prompt_in(self.prompt.locale.unwrap_or_else(|| self.schema.locale()));
        // Chat APIs refuse an empty turn.
        let content = if reply.trim().is_empty() { "…".to_owned() } else { reply.clone() };
        conversation.messages.extend([
            Message { role: Role::Assistant, content },
            Message { role: Role::User, content: retry },
        ]);
        failures.push(Failure { reply, error });
        if failures.len() >= self.max_attempts {
            return ControlFlow::Break(Err(RetryError::Exhausted(failures)));
        }
        conversation.failures = failures;
        ControlFlow::Continue(())
    }
}

struct Conversation {
    messages: Vec<Message>,
    failures: Vec<Failure>,
}

impl<T: StructuredOutput> Default for Retry<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for Retry<T> {
    fn clone(&self) -> Self {
        Self {
            schema: self.schema.clone(),
            prompt: self.prompt.clone(),
            options: self.options.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Retry<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retry").field("max_attempts", &self.max_attempts).finish_non_exhaustive()
    }
}
