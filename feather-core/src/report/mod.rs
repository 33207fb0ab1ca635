//! Errors, issues, paths and repairs as data, and their words in each locale.

mod cause;
mod citation;
mod en;
mod error;
mod expected;
mod issue;
mod ja;
mod locale;
mod message;
mod path;
mod phrase;
mod place;
pub(crate) mod quote;
mod repair;
mod schema_error;

pub use cause::Cause;
pub use citation::{Citation, Spans};
pub(crate) use error::MAX_ISSUES;
pub use error::{Error, ErrorKind};
pub use expected::{Edge, Expected, ValueType};
pub use issue::{Issue, IssueCode};
pub use locale::Locale;
pub use path::{Path, Segment};
pub(crate) use phrase::Phrase;
pub use place::Place;
pub use repair::{Repair, RepairKind};
pub use schema_error::SchemaError;
