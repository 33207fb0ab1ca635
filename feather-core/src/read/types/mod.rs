//! `Read` for the standard types, and for those behind features.

mod collections;
#[cfg(any(feature = "jiff", feature = "chrono"))]
pub(crate) mod dates;
pub mod foreign;
mod formatted;
pub mod markers;
mod scalars;
mod wrappers;
