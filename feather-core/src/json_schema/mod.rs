//! A shape as JSON Schema, and the reverse.

#[cfg(feature = "json-schema")]
mod check;
#[cfg(feature = "json-schema")]
mod combine;
mod dialect;
#[cfg(feature = "json-schema")]
mod document;
mod export;
#[cfg(feature = "json-schema")]
mod formats;
#[cfg(feature = "json-schema")]
mod import;
mod keywords;
mod limits;
#[cfg(feature = "json-schema")]
mod meter;
#[cfg(feature = "json-schema")]
mod slots;
#[cfg(feature = "json-schema")]
mod subschemas;

pub use dialect::Provider;
#[cfg(feature = "schemars")]
pub use export::embedded;
#[cfg(feature = "tools")]
pub use export::for_ollama_tool;
pub use export::{for_prompt, for_provider, standard};
#[cfg(feature = "json-schema")]
pub use import::import;
#[cfg(feature = "tools")]
pub use limits::optional_and_union_keys;

/// The keyword for the rule `in_source`.
const IN_SOURCE: &str = "x-in-source";
