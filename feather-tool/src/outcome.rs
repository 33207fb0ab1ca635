//! The JSON that reports on one reply, in a log's results and in the service's replies.

use std::cell::LazyCell;

use feather_core::{
    Error, ErrorKind, Extracted, Issue, IssueCode, Locale, Place, Repair, RepairKind, Segment,
    Value,
};
use serde::Serialize;

use crate::answer::{Answer, Json};

const MAX_LISTED: usize = 1000;
const MAX_SPANS: usize = 20;

/// The answer, or why there is none.
#[derive(Serialize)]
#[cfg_attr(feature = "service", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Outcome {
    Accepted(Accepted),
    Refused(Refused),
}

#[derive(Serialize)]
#[cfg_attr(feature = "service", derive(utoipa::ToSchema))]
pub struct Accepted {
    #[cfg_attr(feature = "service", schema(example = true))]
    success: bool,
    /// The answer.
    #[cfg_attr(feature = "service", schema(value_type = Value))]
    data: Json,
    /// What was repaired, coerced or skipped: the first 1,000, and the first 1,000 losses.
    repairs: Vec<String>,
    /// The same, as data.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "service", schema(required = false))]
    repair_details: Vec<RepairDetail>,
    /// What `salvage` dropped or guessed. When it is there, `data` may be incomplete.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "service", schema(required = false))]
    losses: Vec<String>,
    /// With a source, where each text, number and date stands in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "service", schema(required = false))]
    citations: Vec<Cited>,
    /// From `/v1/parse/robust`: whether a model wrote `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mended_by_model: Option<bool>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "service", derive(utoipa::ToSchema))]
pub struct Cited {
    #[cfg_attr(feature = "service", schema(example = "items[1].quantity"))]
    path: String,
    /// The first 20 places, each a start and an end in bytes of UTF-8. Empty if it was not found.
    #[cfg_attr(feature = "service", schema(value_type = Vec<Vec<usize>>, example = json!([[12, 20]])))]
    spans: Vec<[usize; 2]>,
    /// How many places there are.
    count: usize,
}

pub fn citations<T>(answer: &Extracted<T>) -> Vec<Cited> {
    let cited = answer.citations.iter().map(|citation| Cited {
        path: citation.path.to_string(),
        spans: citation.spans.iter().take(MAX_SPANS).map(|span| [span.start, span.end]).collect(),
        count: citation.spans.len(),
    });
    cited.collect()
}

#[derive(Serialize)]
#[cfg_attr(feature = "service", derive(utoipa::ToSchema))]
struct RepairDetail {
    #[cfg_attr(feature = "service", schema(value_type = String, example = "coerced"))]
    kind: RepairKind,
    #[cfg_attr(feature = "service", schema(example = "items[1].quantity"))]
    path: String,
    line: usize,
    column: usize,
    /// The text in the reply. Null where something was supplied.
    written: Option<String>,
    /// The value at `path`, or the key, where the repair changed that and it is short.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "service", schema(value_type = Value, required = false))]
    became: Option<Value>,
}

impl RepairDetail {
    fn new(repair: &Repair, reply: &str, data: &LazyCell<Value, impl FnOnce() -> Value>) -> Self {
        use RepairKind::*;
        let steps = repair.path.segments();
        let became = match (repair.kind, steps.last()) {
            (RenamedKey | UnquotedKey, Some(Segment::Key(key))) => Some(key.as_str().into()),
            (Coerced | Literal | NumberSyntax | UnquotedText, _) => steps
                .iter()
                .try_fold(&**data, |value, step| match step {
                    Segment::Key(key) => value.get(key),
                    Segment::Index(index) => value.get(index),
                })
                .filter(|value| is_short(value))
                .cloned(),
            _ => None,
        };
        let Place { line, column, .. } = repair.place;
        let written = repair.written(reply).map(str::to_owned);
        Self { kind: repair.kind, path: repair.path.to_string(), line, column, written, became }
    }
}

fn is_short(value: &Value) -> bool {
    match value {
        Value::Array(items) => {
            items.len() <= 16 && items.iter().all(|item| !item.is_array() && is_short(item))
        }
        Value::String(text) => text.len() <= 1000,
        _ => !value.is_object(),
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "service", derive(utoipa::ToSchema))]
pub struct Refused {
    #[cfg_attr(feature = "service", schema(example = false))]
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
#[derive(Serialize)]
#[cfg_attr(feature = "service", derive(utoipa::ToSchema))]
pub struct Reasons {
    /// `not_found`, `ambiguous`, `truncated`, `syntax`, `invalid`, `limit` or `no_source`.
    #[cfg_attr(feature = "service", schema(value_type = String, example = "invalid"))]
    kind: ErrorKind,
    /// The first 100 bad fields, when the kind is `invalid`.
    issues: Vec<BadField>,
    /// The message to send back to the model.
    retry_prompt: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "service", derive(utoipa::ToSchema))]
struct BadField {
    #[cfg_attr(feature = "service", schema(example = "items[1].quantity"))]
    path: String,
    #[cfg_attr(feature = "service", schema(value_type = String, example = "wrong_type"))]
    code: IssueCode,
    message: String,
    /// The value that came, quoted and clipped.
    received: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

impl Outcome {
    pub fn new(result: Result<Answer, Error>, reply: &str, locale: Locale) -> Self {
        match result {
            Ok(answer) => Self::Accepted(Accepted::new(answer, reply, locale)),
            Err(error) => Self::Refused(Refused::new(&error, locale)),
        }
    }
}

impl Accepted {
    pub fn new(answer: Answer, reply: &str, locale: Locale) -> Self {
        let mut counts = [0, 0];
        let is_listed = |repair: &&Repair| {
            let count = &mut counts[usize::from(repair.kind.is_loss())];
            *count += 1;
            *count <= MAX_LISTED
        };
        let listed: Vec<_> = answer.repairs.iter().filter(is_listed).collect();
        let data = LazyCell::new(|| serde_json::from_str(answer.value.get()).unwrap_or_default());
        Self {
            success: true,
            repairs: listed.iter().map(|repair| repair.message_in(locale)).collect(),
            repair_details: listed
                .iter()
                .map(|repair| RepairDetail::new(repair, reply, &data))
                .collect(),
            losses: losses(&answer, locale),
            citations: citations(&answer),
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
    lost.take(MAX_LISTED).map(|repair| repair.message_in(locale)).collect()
}
