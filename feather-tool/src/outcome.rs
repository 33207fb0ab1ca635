//! The JSON that reports on one reply, in a log's results and in the service's replies.

use feather_core::{Error, ErrorKind, Extracted, Issue, IssueCode, Locale};
use serde::Serialize;
use utoipa::ToSchema;

use crate::answer::{Answer, Json};

/// The answer, or why there is none.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Outcome {
    Accepted(Accepted),
    Refused(Refused),
}

#[derive(Serialize, ToSchema)]
pub struct Accepted {
    #[schema(example = true)]
    success: bool,
    /// The answer.
    #[schema(value_type = Value)]
    data: Json,
    /// What was repaired, coerced or skipped: the first 1,000, and every loss.
    repairs: Vec<String>,
    /// What `salvage` dropped or guessed. When it is there, `data` may be incomplete.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    losses: Vec<String>,
    /// From `/v1/parse/robust`: whether a model wrote `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mended_by_model: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct Refused {
    #[schema(example = false)]
    success: bool,
    /// What is wrong, for the programmer.
    error: String,
    #[serde(flatten)]
    reasons: Reasons,
    /// From `/v1/repair`: the repairs made before the fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempted_repairs: Option<Vec<String>>,
    /// From `/v1/parse/robust`: why a model did not mend the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_mended: Option<String>,
}

/// What every refusal carries.
#[derive(Serialize, ToSchema)]
pub struct Reasons {
    /// `not_found`, `ambiguous`, `truncated`, `syntax`, `invalid` or `limit`.
    #[schema(value_type = String, example = "invalid")]
    kind: ErrorKind,
    /// The first 100 bad fields, when the kind is `invalid`.
    issues: Vec<BadField>,
    /// The message to send back to the model.
    retry_prompt: String,
}

#[derive(Serialize, ToSchema)]
struct BadField {
    #[schema(example = "items[1].quantity")]
    path: String,
    #[schema(value_type = String, example = "wrong_type")]
    code: IssueCode,
    message: String,
    /// The value that came, quoted and clipped.
    received: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

impl Outcome {
    pub fn new(result: Result<Answer, Error>, locale: Locale) -> Self {
        match result {
            Ok(answer) => Self::Accepted(Accepted::new(answer, locale)),
            Err(error) => Self::Refused(Refused::new(&error, locale)),
        }
    }
}

impl Accepted {
    pub fn new(answer: Answer, locale: Locale) -> Self {
        Self {
            success: true,
            repairs: answer.repairs.iter().map(|repair| repair.message_in(locale)).collect(),
            losses: losses(&answer, locale),
            data: answer.value,
            mended_by_model: None,
        }
    }
}

impl Refused {
    pub fn new(error: &Error, locale: Locale) -> Self {
        Self {
            success: false,
            error: error.message_in(locale),
            reasons: Reasons::new(error, locale),
            attempted_repairs: None,
            not_mended: None,
        }
    }
}

impl Reasons {
    pub fn new(error: &Error, locale: Locale) -> Self {
        let bad_field = |issue: &Issue| BadField {
            path: issue.path().to_string(),
            code: issue.code(),
            message: issue.message_in(locale),
            received: issue.received().map(str::to_owned),
            line: issue.place().map(|place| place.line),
            column: issue.place().map(|place| place.column),
        };
        Self {
            kind: error.kind(),
            issues: error.issues().iter().map(bad_field).collect(),
            retry_prompt: error.retry_prompt_in(locale),
        }
    }
}

pub fn losses<T>(answer: &Extracted<T>, locale: Locale) -> Vec<String> {
    let lost = answer.repairs.iter().filter(|repair| repair.kind.is_loss());
    lost.map(|repair| repair.message_in(locale)).collect()
}
