//! The cursor: strings, numbers, separators, and their repairs. It knows no types.
//!
//! Each reader takes valid JSON on its hot path, and leaves the rest to a `#[cold]` branch.

mod buffer;
mod container;
mod cursor;
pub mod escapes;
mod key;
pub mod lookahead;
mod notes;
pub mod number;
pub mod quotes;
pub mod scan;
mod separator;
mod string;
mod token;
pub mod unquoted;

pub use container::{Frame, Within};
pub use cursor::{Checkpoint, Cursor, Keys, Step, Stop};
pub use key::KeyLiteral;
pub use notes::{Noted, Notes};
pub use token::Token;
