//! Reads a reply into JSON text, for the command and the service alike.

use feather_core::{Calls, Error, Extracted, Mode, Options, Reply, Schema, Toolset, Value};
use serde::Serialize;
use serde_json::value::RawValue;

/// Compact JSON. As text it can hold more digits than a `Value` does.
pub type Json = Box<RawValue>;
pub type Answer = Extracted<Json>;

/// How a reply is to be read.
#[derive(Clone, Default)]
pub struct How {
    pub mode: Mode,
    pub hit_token_limit: bool,
    pub reasoning_marks: Vec<[String; 2]>,
}

impl How {
    pub fn options(&self) -> Options {
        let options = Options::new().mode(self.mode).hit_token_limit(self.hit_token_limit);
        self.reasoning_marks.iter().fold(options, |options, [open, close]| {
            options.reasoning_marks(open.clone(), close.clone())
        })
    }

    pub fn in_mode(&self, mode: Mode) -> Self {
        Self { mode, ..self.clone() }
    }
}

pub fn read(reply: &str, schema: Option<&Schema>, how: &How) -> Result<Answer, Error> {
    let (options, mode) = (how.options(), how.mode);
    Ok(match schema.map(|schema| schema.extract_with(reply, &options)).transpose()? {
        // `Strict` changes nothing, but its `Value` would round a long integer.
        Some(answer) if mode != Mode::Strict => answer.map(json),
        _ => feather_core::repair_with(reply, &options)?
            .map(|text| RawValue::from_string(text).expect("a repaired reply is valid JSON")),
    })
}

/// What a reply is read as.
#[derive(Clone)]
pub enum Target {
    Answer(Option<Schema>),
    Calls(Toolset<Value>),
}

impl Target {
    pub fn read(&self, reply: &Reply, how: &How) -> Result<Answer, Error> {
        let how =
            &How { hit_token_limit: how.hit_token_limit || reply.hit_token_limit, ..how.clone() };
        let Calls { calls, text, repairs, .. } = match self {
            Self::Answer(schema) => return read(reply.answer_text(), schema.as_ref(), how),
            Self::Calls(tools)
                if reply.calls.is_empty() && reply.refusal.is_none() || how.hit_token_limit =>
            {
                tools.extract_with(&reply.text, &how.options())?
            }
            Self::Calls(tools) => tools.read_reply(reply)?,
        };
        let calls = calls.into_iter().map(
            |call| serde_json::json!({"id": call.id, "name": call.name, "arguments": call.value}),
        );
        let data = serde_json::json!({"calls": calls.collect::<Value>(), "text": text});
        // The report of a value that needs no repair, to hold those of the calls.
        let mut answer = feather_core::repair("{}")?.map(|_| json(data));
        answer.repairs = repairs;
        Ok(answer)
    }
}

pub fn json(value: impl Serialize) -> Json {
    serde_json::value::to_raw_value(&value).expect("every key is a string")
}
