//! A shape as JSON Schema, and the reverse.

#[cfg(feature = "json-schema")]
mod check;
#[cfg(feature = "json-schema")]
mod combine;
mod dialect;
mod export;
#[cfg(feature = "json-schema")]
mod import;
mod keywords;
mod limits;
#[cfg(feature = "json-schema")]
mod slots;

pub use dialect::Provider;
pub use export::{for_provider, standard};
#[cfg(feature = "json-schema")]
pub use import::import;
