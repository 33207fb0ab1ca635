//! Behaviour through the public API. One binary, because each takes seconds to link.

#[path = "../cases/mod.rs"]
mod cases;
#[macro_use]
mod support;

mod both_directions;
mod builder;
mod damage;
mod derive;
mod deserializer;
mod extractor;
mod finding;
mod foreign_types;
mod formats;
mod import;
mod labelled;
mod limits;
mod manual;
mod messages;
mod modes;
mod no_json;
mod notations;
mod outside;
mod partials;
mod parts;
mod prompts;
mod properties;
mod providers;
mod retry;
mod serde_interop;
mod settled;
mod sources;
mod stream;
mod syntax;
mod tools;
mod two_readings;
mod untyped;
mod values;
mod whole_reply;
