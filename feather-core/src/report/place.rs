use std::fmt;

/// A position in a reply. Displays as `line 3, column 14`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Bytes from the start of the reply.
    pub offset: usize,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

impl Place {
    pub(crate) const START: Self = Self { offset: 0, line: 1, column: 1 };

    /// The place of `offset`, counted from this one so that a run of places takes one pass.
    pub(crate) fn advanced(self, text: &str, offset: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        let between = &text[self.offset.min(offset)..self.offset.max(offset)];
        let newlines = memchr::memchr_iter(b'\n', between.as_bytes()).count();
        let forward = offset >= self.offset;
        let column = match (newlines, forward) {
            (0, true) => self.column + between.chars().count(),
            (0, false) => self.column - between.chars().count(),
            _ => 1 + text[..offset].rsplit('\n').next().unwrap_or_default().chars().count(),
        };
        let line = if forward { self.line + newlines } else { self.line - newlines };
        Self { offset, line, column }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}
