//! Asks again until the answer is valid, through any client.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::schema::Extract;
use super::{Extracted, Extractor, Reply, Schema, StructuredOutput};
use crate::options::Options;
use crate::prompt::PromptOptions;
use crate::report::{Citation, Error, ErrorKind, Repair};

/// Who wrote a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
    /// Where each of its values stands in the source.
    pub citations: Vec<Citation>,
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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RetryError<E> {
    /// The client failed. Its error is untouched, and was not retried.
    Client(E),
    /// Every reply was refused. They are in order.
    Exhausted(Vec<Failure>),
}

impl<E: fmt::Display> fmt::Display for RetryError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Client(error) => error.fmt(f),
            Self::Exhausted(failures) => {
                write!(f, "no valid answer in {} attempts", failures.len())?;
                failures.last().map_or(Ok(()), |last| write!(f, "; the last: {}", last.error))
            }
        }
    }
}

impl<E: std::error::Error> std::error::Error for RetryError<E> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Client(error) => error.source(),
            Self::Exhausted(_) => None,
        }
    }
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
    extract: Arc<Extract<T>>,
    max_attempts: usize,
    prompt: PromptOptions,
    options: Options,
}

impl<T: StructuredOutput> Retry<T> {
    /// Asks for a `T`, at most three times.
    pub fn new() -> Self {
        Self::reading(
            Schema::described::<T>(),
            Arc::new(|_, reply, options| T::extract_with(reply, options)),
        )
    }

    /// Asks for a `T` that passes `extractor`'s rules, at most three times.
    pub fn for_extractor(extractor: &Extractor<T>) -> Self {
        let own = extractor.clone();
        Self::reading(
            extractor.described(),
            Arc::new(move |_, reply, options| own.extract_with(reply, options)),
        )
    }
}

impl Retry<Value> {
    /// Asks for a value that fits `schema`, at most three times.
    pub fn for_schema(schema: &Schema) -> Self {
        Self::reading(schema.clone(), Arc::new(Schema::extract_with))
    }
}

impl<T> Retry<T> {
    fn reading(schema: Schema, extract: Arc<Extract<T>>) -> Self {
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
    /// prompt. Values are looked for in `source`, unless the options have a source of their own.
    ///
    /// # Errors
    ///
    /// When the client fails, or every reply is refused.
    pub fn run<R: Into<Reply>, E>(
        &self,
        source: &str,
        mut client: impl FnMut(&[Message]) -> Result<R, E>,
    ) -> Result<Answered<T>, RetryError<E>> {
        let mut conversation = self.start(source);
        loop {
            let reply = client(conversation.messages()).map_err(RetryError::Client)?;
            if let Some(outcome) = conversation.step(reply).outcome() {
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
        let mut conversation = self.start(source);
        loop {
            let reply =
                client(conversation.messages().to_vec()).await.map_err(RetryError::Client)?;
            if let Some(outcome) = conversation.step(reply).outcome() {
                return outcome;
            }
        }
    }

    /// Starts asking about `source` one step at a time, for a caller who sends the messages.
    pub fn start(&self, source: &str) -> Conversation<T> {
        let prompt = self.schema.dump_prompt_with(&self.prompt);
        let content = if source.is_empty() { prompt } else { format!("{source}\n\n{prompt}") };
        let mut retry = self.clone();
        if retry.options.source.is_none() && !source.is_empty() {
            retry.options = retry.options.source(source);
        }
        Conversation {
            retry,
            messages: vec![Message { role: Role::User, content }],
            failures: Vec::new(),
        }
    }
}

/// The steps of a [`Retry`], for a caller with their own system prompt, history or images.
///
/// ```
/// use feather_core::{Retry, Turn};
///
/// let mut conversation = Retry::<u32>::new().start("How many chairs are in the photograph?");
/// let mut history = vec!["You count furniture.".to_owned(), conversation.prompt().to_owned()];
///
/// for reply in ["About forty.", "42"] {
///     match conversation.step(reply) {
///         Turn::Answered(answered) => assert_eq!(answered.value, 42),
///         Turn::AskAgain(message) => history.extend([reply.to_owned(), message]),
///         Turn::Exhausted(failures) => panic!("{failures:?}"),
///     }
/// }
/// assert_eq!(history.len(), 4);
/// ```
pub struct Conversation<T> {
    retry: Retry<T>,
    messages: Vec<Message>,
    failures: Vec<Failure>,
}

/// What came of one reply.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Turn<T> {
    /// It was valid.
    Answered(Answered<T>),
    /// It was refused. Send this as the user's next message.
    AskAgain(String),
    /// It was refused, and no attempt is left. These are all the replies, in order.
    Exhausted(Vec<Failure>),
}

impl<T> Turn<T> {
    fn outcome<E>(self) -> Option<Result<Answered<T>, RetryError<E>>> {
        match self {
            Self::Answered(answered) => Some(Ok(answered)),
            Self::AskAgain(_) => None,
            Self::Exhausted(failures) => Some(Err(RetryError::Exhausted(failures))),
        }
    }
}

impl<T> Conversation<T> {
    /// The first message: the source, and then the prompt.
    pub fn prompt(&self) -> &str {
        &self.messages[0].content
    }

    /// That message, and each refused reply with its retry message.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Reads the model's next reply.
    pub fn step(&mut self, reply: impl Into<Reply>) -> Turn<T> {
        let (Retry { schema, extract, max_attempts, prompt, options }, reply) =
            (&self.retry, reply.into());
        let options =
            options.clone().hit_token_limit(options.hit_token_limit || reply.hit_token_limit);
        let (verdict, reply) = (reply.check_not_declined(), reply.answer_text().to_owned());
        let error = match verdict.and_then(|()| extract(schema, &reply, &options)) {
            Ok(Extracted { value, repairs, citations, .. }) => {
                return Turn::Answered(Answered {
                    value,
                    reply,
                    repairs,
                    citations,
                    failures: self.failures.clone(),
                });
            }
            Err(error) => error,
        };
        let message = error.retry_prompt_in(prompt.locale.unwrap_or_else(|| schema.locale()));
        // Chat APIs refuse an empty turn.
        let content = if reply.trim().is_empty() { "…".to_owned() } else { reply.clone() };
        self.messages.extend([
            Message { role: Role::Assistant, content },
            Message { role: Role::User, content: message.clone() },
        ]);
        let may_help = error.kind() != ErrorKind::NoSource;
        self.failures.push(Failure { reply, error });
        if may_help && self.failures.len() < *max_attempts {
            Turn::AskAgain(message)
        } else {
            Turn::Exhausted(self.failures.clone())
        }
    }
}

impl<T> fmt::Debug for Conversation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation").field("messages", &self.messages).finish_non_exhaustive()
    }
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
            extract: self.extract.clone(),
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
