use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Path;

/// Where one text, number or date of the answer stands in the [`Source`](crate::Source).
///
/// ```
/// use feather_core::{Options, StructuredOutput};
///
/// let found = Vec::<u32>::extract_with("[1200, 7]", &Options::new().source("Send 1,200."))?;
/// assert_eq!(found.citations[0].spans[0], 5..10);
/// assert!(found.citations[1].spans.is_empty());
/// # Ok::<(), feather_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Citation {
    /// The value's place in the answer.
    pub path: Path,
    /// Its byte ranges in the source, in order. There are none if it was not found.
    pub spans: Spans,
}

/// A slice of byte ranges. Equal values share theirs, since each may occur thousands of times.
#[derive(Clone, Default, Eq)]
pub struct Spans(Arc<[Range<usize>]>);

impl Deref for Spans {
    type Target = [Range<usize>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl AsRef<[Range<usize>]> for Spans {
    fn as_ref(&self) -> &[Range<usize>] {
        self
    }
}

impl<T: AsRef<[Range<usize>]>> PartialEq<T> for Spans {
    fn eq(&self, other: &T) -> bool {
        **self == *other.as_ref()
    }
}

impl FromIterator<Range<usize>> for Spans {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(spans: I) -> Self {
        Self(spans.into_iter().collect())
    }
}

impl<'s> IntoIterator for &'s Spans {
    type Item = &'s Range<usize>;
    type IntoIter = std::slice::Iter<'s, Range<usize>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for Spans {
    type Item = Range<usize>;
    type IntoIter = std::vec::IntoIter<Range<usize>>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from(&*self).into_iter()
    }
}

impl fmt::Debug for Spans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Spans {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}
