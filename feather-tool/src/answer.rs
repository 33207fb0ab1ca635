//! Reads a reply into JSON text, for the command and the service alike.

use feather_core::{
    Calls, DateOrder, DecimalMark, Error, ErrorKind, Extracted, Mode, Options, Reply, Schema,
    Source, Toolset, Value,
};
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
    pub source: Option<Source>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

impl How {
    pub fn options(&self) -> Options {
        let options = Options::new().mode(self.mode).hit_token_limit(self.hit_token_limit);
        let options = self.source.iter().fold(options, Options::source);
        let options = self.date_order.into_iter().fold(options, Options::date_order);
        let options = self.decimal_mark.into_iter().fold(options, Options::decimal_mark);
        self.reasoning_marks.iter().fold(options, |options, [open, close]| {
            options.reasoning_marks(open.clone(), close.clone())
        })
    }

    #[cfg(feature = "service")]
    pub fn in_mode(&self, mode: Mode) -> Self {
        Self { mode, ..self.clone() }
    }
}

pub fn read(reply: &str, schema: Option<&Schema>, how: &How) -> Result<Answer, Error> {
    let (options, mode) = (how.options(), how.mode);
    let untyped = || {
        let repaired = feather_core::repair_with(reply, &options)?;
        Ok(repaired
            .map(|text| RawValue::from_string(text).expect("a repaired reply is valid JSON")))
    };
    match schema.map(|schema| schema.extract_with(reply, &options)).transpose()? {
        // `Strict` changes nothing, but its `Value` would round a long integer.
        Some(answer) if mode == Mode::Strict => untyped().map(|exact| answer.map(|_| exact.value)),
        Some(answer) => Ok(answer.map(json)),
        None => untyped(),
    }
}

/// What a reply is read as.
#[derive(Clone)]
pub enum Target {
    Answer(Option<Schema>),
    Calls(Toolset<Value>),
}

impl Target {
    pub fn needs_source(&self) -> bool {
        self.read(&Reply::default(), &How::default())
            .is_err_and(|error| error.kind() == ErrorKind::NoSource)
    }

    pub fn read(&self, reply: &Reply, how: &How) -> Result<Answer, Error> {
        reply.check_not_declined()?;
        let how =
            &How { hit_token_limit: how.hit_token_limit || reply.hit_token_limit, ..how.clone() };
        let Calls { calls, text, repairs, .. } = match self {
            Self::Answer(schema) => return read(reply.answer_text(), schema.as_ref(), how),
            Self::Calls(tools) => tools.read_reply_with(reply, &how.options())?,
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
