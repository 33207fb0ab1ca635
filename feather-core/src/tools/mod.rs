//! Tool calls: their definitions for each API, and calls as an API gives them or as raw text.

mod arguments;
mod definitions;
mod families;
mod grammars;
mod harmony;
mod samples;
mod text;
mod toolset;

pub(crate) use arguments::Chosen;
pub use definitions::Api;
pub use toolset::Toolset;

use crate::report::Repair;

/// A valid call.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Call<T> {
    /// What its result is sent back under, if the model or the API gave it one.
    pub id: Option<String>,
    /// The tool's name.
    pub name: String,
    /// The enum's variant, or for tools that are known only at run time, the arguments.
    pub value: T,
}

/// All that a reply says and calls.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Calls<T> {
    /// In order. There are none if the model only wrote prose.
    pub calls: Vec<Call<T>>,
    /// The prose beside them, without reasoning or markup.
    pub text: String,
    /// What was repaired, coerced or skipped. Each path starts with the tool's name.
    pub repairs: Vec<Repair>,
}
