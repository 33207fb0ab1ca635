//! What users call.

mod builder;
mod compile;
mod drop_in;
pub(crate) mod extracted;
mod extractor;
mod field;
mod narrow;
mod reply;
mod reply_stream;
mod retry;
mod schema;
mod structured_output;
mod untyped;
mod valid;
mod values;

pub use builder::SchemaBuilder;
pub use drop_in::{from_str, from_str_with};
pub use extracted::Extracted;
pub use extractor::Extractor;
pub use field::Field;
pub use reply::{RawCall, Reply, ResponseError};
pub use reply_stream::ReplyStream;
pub use retry::{Answered, Conversation, Failure, Message, Retry, RetryError, Role, Turn};

pub use schema::Schema;
pub use structured_output::StructuredOutput;
#[cfg(feature = "regex")]
pub use untyped::{capture_fields, capture_fields_with};
pub use untyped::{choose, key_values, repair, repair_with};
pub use valid::Valid;
