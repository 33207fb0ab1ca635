//! `Read` for the standard types, and for those behind features.

mod collections;
#[cfg(any(feature = "jiff", feature = "chrono"))]
pub(crate) mod dates;
#[cfg(any(
    feature = "jiff",
    feature = "chrono",
    feature = "rust_decimal",
    feature = "url",
    feature = "uuid"
))]
mod formatted;
pub mod markers;
mod scalars;
mod wrappers;
