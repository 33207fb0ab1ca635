//! Finds the reply, and its id, in a line of the log.

use std::collections::BTreeMap;
use std::num::NonZero;

use clap::Args;
use serde_json::value::RawValue;

use crate::answer::Json;

#[derive(Args, Clone)]
#[command(next_help_heading = "With --jsonl")]
pub struct Layout {
    /// The field that holds the reply: a key, or a JSON Pointer such as /choices/0/message/content
    #[arg(long, value_name = "NAME", default_value = "reply", requires = "jsonl")]
    field: String,
    /// A field to copy into each result as "id"
    #[arg(long, value_name = "NAME", requires = "jsonl")]
    id: Option<String>,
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
    pub fn reply(&self, record: &Record<'_>) -> Result<String, String> {
        serde_json::from_str(field(record, &self.field, "--field")?.get()).map_err(|error| {
            match error.is_data() {
                true => format!("the field {:?} is not a string", self.field),
                false => format!("the field {:?} is not valid text: {error}", self.field),
            }
        })
    }

    pub fn id(&self, record: &Record<'_>) -> Result<Option<Json>, String> {
        let Some(name) = &self.id else { return Ok(None) };
        // These can only be white space between tokens, and must not reach the output raw.
        let id = field(record, name, "--id")?.get().replace(['\t', '\r'], " ");
        RawValue::from_string(id).map(Some).map_err(|error| error.to_string())
    }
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
