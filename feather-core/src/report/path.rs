use std::fmt;

use super::quote;

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// A key of an object.
    Key(String),
    /// A position in a list, from 0.
    Index(usize),
}

/// The way from the root of an answer to one of its values. Displays as `items[1].quantity`.
///
/// ```
/// use feather_core::{Path, Segment};
///
/// let path = Path::from("items[1].quantity");
/// assert_eq!(path.segments()[1], Segment::Index(1));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub(crate) Vec<Segment>);

impl Path {
    /// The steps, outermost first.
    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    /// Whether this is the answer as a whole.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn prefix(&mut self, segment: Segment) {
        self.0.insert(0, segment);
    }
}

impl From<&str> for Path {
    fn from(text: &str) -> Self {
        let steps = text.split_inclusive(']').flat_map(|part| part.split(['.', '[']));
        let segment = |step: &str| match step.strip_suffix(']') {
            Some(inner) => inner
                .parse()
                .map_or_else(|_| Segment::Key(inner.trim_matches('"').into()), Segment::Index),
            None => Segment::Key(step.into()),
        };
        steps.filter(|step| !step.is_empty()).map(segment).collect()
    }
}

impl From<String> for Path {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl From<&String> for Path {
    fn from(text: &String) -> Self {
        Self::from(text.as_str())
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                // A key may come from the reply, so an odd one is quoted.
                Segment::Key(key) if !is_plain(key) => write!(f, "[{}]", quote::text(key))?,
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => write!(f, ".{key}")?,
            }
        }
        Ok(())
    }
}

fn is_plain(key: &str) -> bool {
    (1..=80).contains(&key.len())
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '$' | '@' | ' '))
}

impl serde::Serialize for Path {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
