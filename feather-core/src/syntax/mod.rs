//! The cursor: strings, numbers, separators, and their repairs. It knows no types.
//!
//! Each reader takes valid JSON on its hot path. The commonest repairs have a short path of their
//! own, and the rest are left to a `#[cold]` branch.
//!
//! The larger helpers are inlined only in optimised builds. A debug build does not reuse stack
//! slots, so each level of nesting would pay for every copy.

mod container;
mod cursor;
mod decode;
pub mod escapes;
mod key;
mod latex;
pub mod lists;
pub mod lookahead;
mod misquoted;
mod notes;
pub mod number;
pub mod omission;
pub mod quotes;
pub mod scan;
mod separator;
mod skip;
mod string;
pub mod tags;
mod token;
pub mod unquoted;

pub use container::{Frame, Within};
pub use cursor::{Checkpoint, Cursor, Keys, Step, Stop};
pub use key::KeyLiteral;
pub use notes::{NoteKind, Notes};
pub use token::Token;
