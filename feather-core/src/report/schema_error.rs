use std::fmt;

use super::Path;

/// Why a schema can't be built, imported or exported. This is the programmer's to fix, not the
/// model's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError {
    path: Path,
    reason: String,
}

impl SchemaError {
    pub(crate) fn new(reason: impl AsRef<str>) -> Self {
        Self { path: Path::default(), reason: super::quote::message(reason.as_ref()) }
    }

    pub(crate) fn under(mut self, key: &str) -> Self {
        self.path.prefix(super::Segment::Key(key.to_owned()));
        self
    }

    /// The field at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.reason)
    }
}

impl std::error::Error for SchemaError {}
