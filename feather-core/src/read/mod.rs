//! A shape's value from the cursor: keys, presence, coercion, unions.
//!
//! Derived code and run-time schemas call the same functions. They differ only in where they
//! put what is read.

mod any;
pub mod coerce;
pub mod dates;
pub mod deserializer;
mod dynamic;
pub mod encoded;
mod items;
mod json_text;
mod list;
mod long_integer;
mod loose_list;
mod map;
mod members;
mod misplaced;
mod missing;
mod object;
mod pull;
mod reader;
mod repeats;
mod scalar;
mod shared_object;
pub mod survey;
mod tagged;
pub mod typed;
pub mod types;
mod unknown;
mod untagged;
mod validate;
pub mod wrapper;

pub use loose_list::says_nothing;
pub use reader::Reader;
pub use typed::Read;
