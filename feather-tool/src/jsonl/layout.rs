//! Finds the reply, and its id, in a line of the log.

use std::collections::BTreeMap;
use std::num::NonZero;

use clap::Args;
use feather_core::{Reply, ResponseError, Source};
use serde_json::value::RawValue;

use crate::answer::Json;

#[derive(Args, Clone)]
#[command(next_help_heading = "With --jsonl")]
pub struct Layout {
    /// The field that holds the reply: a key, or a JSON Pointer [default: reply, or an API's response]
    #[arg(long, value_name = "NAME", requires = "jsonl")]
    field: Option<String>,
    /// A field to copy into each result as "id" [default: custom_id, if a line has one]
    #[arg(long, value_name = "NAME", requires = "jsonl")]
    id: Option<String>,
    /// The field that holds each reply's own source
    #[arg(long, value_name = "NAME", requires = "jsonl", conflicts_with = "source")]
    pub source_field: Option<String>,
    /// A longer line becomes an error line
    #[arg(long, value_name = "BYTES", default_value = "4194304", requires = "jsonl")]
    pub max_line_bytes: NonZero<u64>,
}

/// The fields of a line, unparsed, so that an id keeps its digits.
pub type Record<'a> = BTreeMap<String, &'a RawValue>;

pub fn record(line: &str) -> Result<Record<'_>, String> {
    serde_json::from_str(line.trim_end()).map_err(|error| match error.is_data() {
        true => "the line is not a JSON object".into(),
        false => format!("the line is not valid JSON: {error}").replace(" line 1 ", " "),
    })
}

impl Layout {
    pub fn reply(&self, line: &str, record: &Record<'_>) -> Result<Reply, String> {
        let name = self.field.as_deref().unwrap_or("reply");
        let response = |json| Reply::from_response(&serde_json::from_str(json).unwrap_or_default());
        let field = match field(record, name, "--field") {
            Ok(field) => field.get(),
            Err(missing) if self.field.is_some() => return Err(missing),
            Err(missing) => return whole(response(line), missing),
        };
        let text = match serde_json::from_str::<String>(field) {
            Ok(text) => text,
            Err(error) if error.is_data() => {
                return whole(response(field), format!("the field {name:?} is not a string"));
            }
            Err(error) => return Err(format!("the field {name:?} is not valid text: {error}")),
        };
        // The field may be inside a response, which says why the model stopped.
        let may_be_inside = name.starts_with('/') || record.contains_key("done");
        Ok(Reply::new(
            text,
            may_be_inside && response(line).is_ok_and(|reply| reply.hit_token_limit),
        ))
    }

    pub fn source(&self, record: &Record<'_>) -> Result<Option<Source>, String> {
        let Some(name) = &self.source_field else { return Ok(None) };
        let text = serde_json::from_str::<String>(field(record, name, "--source-field")?.get());
        text.map(|text| Some(text.into()))
            .map_err(|_| format!("the field {name:?} is not a string"))
    }

    pub fn id(&self, record: &Record<'_>) -> Result<Option<Json>, String> {
        let of_batch = || Some("custom_id").filter(|key| record.contains_key(*key));
        let Some(name) = self.id.as_deref().or_else(of_batch) else { return Ok(None) };
        // These can only be white space between tokens, and must not reach the output raw.
        let id = field(record, name, "--id")?.get().replace(['\t', '\r'], " ");
        RawValue::from_string(id).map(Some).map_err(|error| error.to_string())
    }
}

/// `otherwise` is the fault if it is no response at all.
fn whole(response: Result<Reply, ResponseError>, otherwise: String) -> Result<Reply, String> {
    response.map_err(
        |error| if error == ResponseError::Unknown { otherwise } else { error.to_string() },
    )
}

fn field<'a>(record: &Record<'a>, name: &str, option: &str) -> Result<&'a RawValue, String> {
    record.get(name).copied().or_else(|| pointed_at(record, name)).ok_or_else(|| {
        let keys: Vec<_> = record.keys().take(10).map(|key| format!("{key:.40}")).collect();
        format!("the line has no field {name:?} (set by {option}); its keys are {keys:?}")
    })
}

fn pointed_at<'a>(record: &Record<'a>, pointer: &str) -> Option<&'a RawValue> {
    let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
    let mut steps = pointer.strip_prefix('/')?.split('/').map(unescape);
    let first = *record.get(&steps.next()?)?;
    steps.try_fold(first, |value, step| match serde_json::from_str::<Vec<_>>(value.get()) {
        Ok(items) => items.get(step.parse::<usize>().ok()?).copied(),
        Err(_) => self::record(value.get()).ok()?.remove(&step),
    })
}
