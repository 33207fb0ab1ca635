//! Types that bring their own reader: `Deserialize`, or a conversion from another type.

use std::fmt::Display;

use serde::de::DeserializeOwned;

use super::Reader;
use super::wrapper::is_envelope_key;
use crate::report::{Issue, quote};
use crate::shape::{Kind, View};
use crate::syntax::Step;

pub type JsonDeserializer<'de> = serde_json::Deserializer<serde_json::de::StrRead<'de>>;

/// Repairs the value that is here, and hands it to serde_json.
pub fn through_serde<T>(
    reader: &mut Reader<'_>,
    deserialize: impl FnOnce(&mut JsonDeserializer<'_>) -> serde_json::Result<T>,
) -> Step<T> {
    let (at, json) = (reader.pos, reader.json_text(&mut |_| {})?);
    hand_over(reader, at, &json, deserialize)
}

/// Reads a whole answer. serde does not tell which keys it knew, so `view` stands in for it.
pub fn answer_through_serde<'a, T: DeserializeOwned>(
    reader: &mut Reader<'a>,
    view: View<'a>,
) -> Step<T> {
    let (at, mut has_declared, mut has_envelope) = (reader.pos, false, false);
    let json = reader.json_text(&mut |key| {
        has_declared = has_declared || view.declares(key);
        has_envelope |= is_envelope_key(key) && !view.declares(key);
    })?;
    if let (Kind::Object(object), true) = (&view.shape.kind, has_envelope || !has_declared) {
        reader.refuse_other_object(at, object)?;
    }
    hand_over(reader, at, &json, |json| T::deserialize(json))
}

fn hand_over<T>(
    reader: &mut Reader<'_>,
    at: usize,
    json: &str,
    deserialize: impl FnOnce(&mut JsonDeserializer<'_>) -> serde_json::Result<T>,
) -> Step<T> {
    deserialize(&mut serde_json::Deserializer::from_str(json)).or_else(|error| {
        // The line and column are those of the repaired text, not of the reply.
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        reader.converted(at, Err(message))
    })
}

pub fn deserialized<T: DeserializeOwned>(reader: &mut Reader<'_>) -> Step<T> {
    through_serde(reader, |json| T::deserialize(json))
}

impl Reader<'_> {
    /// The result of converting the value that was read from `at`.
    pub fn converted<T>(&mut self, at: usize, result: Result<T, impl Display>) -> Step<T> {
        let source = &self.text[at..self.pos];
        result.or_else(|error| {
            self.issue(at, || {
                Issue::new("", error.to_string()).with_received(quote::source(source))
            })
        })
    }
}
