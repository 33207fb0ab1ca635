//! A shape's value from the cursor: keys, presence, coercion, unions.
//!
//! Derived code and run-time schemas call the same functions. They differ only in where they
//! put what is read.

mod any;
pub mod coerce;
mod dynamic;
mod encoded;
mod foreign;
mod host;
mod items;
mod json_text;
mod list;
mod map;
mod members;
mod missing;
mod object;
mod reader;
mod repeats;
mod scalar;
pub mod survey;
mod tagged;
pub mod typed;
pub mod types;
mod unknown;
mod untagged;
mod validate;

pub use foreign::{answer_through_serde, deserialized, through_serde};
pub use reader::Reader;
pub use typed::Read;
pub use unknown::is_envelope_key;
