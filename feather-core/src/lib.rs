//! Turns a language model's reply into a validated, typed value, or says what to fix.
//!
//! ```
//! use feather_core::StructuredOutput;
//!
//! #[derive(Debug, StructuredOutput)]
//! struct Order {
//!     /// Use the formal company name.
//!     name: String,
//!     #[feather(gt = 0)]
//!     quantity: u32,
//! }
//!
//! // Send this after your document, through any client.
//! let prompt = Order::dump_prompt();
//!
//! let order = Order::extract("Sure!\n```json\n{name: 'Acme Corp', quantity: '1,200',}\n```")?;
//! assert_eq!(order.quantity, 1200);
//!
//! // This may have been 30, so it is refused. Send the retry prompt back to the model.
//! let error = Order::extract(r#"{"name": "Acme Corp", "quantity": 3"#).unwrap_err();
//! assert!(error.retry_prompt().contains("ends before the answer is complete"));
//! # Ok::<(), feather_core::Error>(())
//! ```
//!
//! New here? [The tutorial](manual::tutorial) takes ten minutes. [The manual](manual) has the rest.
//!
//! | To | Use | Recipe |
//! | --- | --- | --- |
//! | read a reply into your type | [`StructuredOutput`], and [its derive](macro@StructuredOutput) | [classify](manual::recipes#classify) |
//! | refuse values that the model made up | [`Options::source`] | [extract from a document](manual::recipes#extract-from-a-document) |
//! | ask again until the answer is valid | [`Retry`] | [retry](manual::recipes#retry-in-my-own-conversation) |
//! | read tool calls | `Toolset` | [call tools](manual::recipes#call-tools) |
//! | show a value while it arrives | [`ReplyStream`] | [stream to a UI](manual::recipes#stream-to-a-ui) |
//! | fit a client that wants serde | [`Valid`], [`Reply`] | [use my client](manual::recipes#use-my-client) |
//! | add rules or whole types at run time | [`Extractor`], [`Schema`] | [labels from a database](manual::recipes#classify-with-labels-from-a-database) |
//! | read a type that only has `Deserialize` | [`from_str`] | [someone else's type](manual::recipes#use-someone-elses-type) |
//! | read with no type | [`repair`], [`choose`], [`key_values`] | |
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `json-schema-export` | `Schema::to_json_schema`, the providers' forms, and `PromptStyle::JsonSchema`. Turns on serde_json's `preserve_order` |
//! | `json-schema` | that, and `Schema::from_json_schema` |
//! | `tools` | `Toolset`, for tool calls |
//! | `notations` | answers in YAML, tags, tables and CSV |
//! | `schemars` | `JsonSchema` for [`Valid`] |
//! | `regex` | the `pattern` rule, and `capture_fields` |
//! | `jiff`, `chrono`, `rust_decimal`, `uuid`, `url`, `indexmap` | those crates' types as fields |
//! | `full` | all of these |

#![warn(missing_docs)]

mod api;
#[cfg(feature = "json-schema-export")]
mod json_schema;
mod locate;
// The root package runs its examples, since they need every feature.
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod notation;
mod options;
mod prompt;
#[allow(missing_docs, reason = "public only for derived code")]
mod read;
mod report;
#[allow(missing_docs, reason = "public only for derived code")]
mod shape;
mod source;
#[allow(missing_docs, reason = "public only for derived code")]
mod stream;
#[allow(missing_docs, reason = "public only for derived code")]
mod syntax;
#[cfg(feature = "tools")]
mod tools;
mod vocabulary;
mod write;

pub use api::*;
#[doc = include_str!("../attributes.md")]
pub use feather_derive::StructuredOutput;
#[cfg(feature = "json-schema-export")]
pub use json_schema::Provider;
pub use options::{DateOrder, DecimalMark, Mode, Options};
pub use prompt::{PromptOptions, PromptStyle};
#[cfg(feature = "regex")]
pub use regex;
pub use report::{
    Cause, Citation, Edge, Error, ErrorKind, Expected, Issue, IssueCode, Locale, Path, Place,
    Repair, RepairKind, SchemaError, Segment, Spans, ValueType,
};
pub use serde_json::{self, Value};
pub use shape::Presence;
pub use source::Source;
pub use stream::partial::HasPartial;
#[cfg(feature = "tools")]
pub use tools::{Api, Call, Calls, Toolset};

/// What derived code uses. Nothing here is public API.
#[doc(hidden)]
pub mod __private {
    pub use core::option::Option::{None, Some};
    pub use core::result::Result::Ok;

    pub use std::string::String;

    pub use serde::{self, Serialize, de::DeserializeOwned};
    pub use serde_json::Value;

    pub use crate::read::deserializer::{deserialized, through_serde};
    pub use crate::read::typed::{Custom, blank, filled};
    pub use crate::read::types::foreign::*;
    pub use crate::read::types::markers::*;
    pub use crate::read::{Read, Reader};
    pub use crate::report::Locale;
    pub use crate::shape::*;
    pub use crate::stream::partial::{HasPartial, Shown};
    pub use crate::syntax::Step;
}
