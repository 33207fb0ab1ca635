//! Writes text that may come from a reply, so that a terminal shows it and never obeys it.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use crate::failure::Failure;

/// Writes a line to standard output.
pub fn print(text: &str) -> Result<(), Failure> {
    writeln!(io::stdout(), "{}", printable(text)).map_err(Failure::writing)
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(text: &str) {
    _ = io::stderr().write_all(format!("{}\n", printable(text)).as_bytes());
}

/// Escapes as JSON does, so compact JSON keeps its meaning.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_invisible) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match is_invisible(c) {
            true => _ = write!(escaped, "\\u{:04x}", u32::from(c)),
            false => escaped.push(c),
        }
    }
    escaped.into()
}

/// Controls other than the line feed, line separators, and the marks that reorder text.
fn is_invisible(c: char) -> bool {
    c.is_control() && c != '\n'
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
