//! serde's errors, as issues.

use std::fmt;

use serde::de;

use crate::read::Reader;
use crate::report::{Expected, Issue, IssueCode, Path, Segment, ValueType, quote};
use crate::shape::{Shape, View};
use crate::syntax::{NoteKind, Step, Stop};

#[derive(Debug)]
pub enum Failed {
    /// The reader's notes say why.
    Stopped(Stop),
    /// A `Deserialize` impl refused the value, and that is yet to be noted.
    Raised(Box<Issue>),
}

impl Failed {
    /// Notes the failure of the value at `at`.
    #[cold]
    pub(super) fn note<'a>(self, reader: &mut Reader<'a>, shape: &'a Shape, at: usize) -> Stop {
        if reader.notes.fault().is_some() || reader.pos == at && reader.skip_value().is_err() {
            return Stop::Fatal;
        }
        let issue = match self {
            Self::Stopped(stop) => return stop,
            Self::Raised(issue) => *issue,
        };
        let issue = match (issue.code(), issue.path.segments()) {
            (IssueCode::Missing, [Segment::Key(key)]) => {
                let expected = View::root(shape).field(key).map(View::expected);
                under(key, IssueCode::Missing, expected.unwrap_or(issue.expected().clone()))
            }
            (IssueCode::Custom, _) => {
                issue.with_received(quote::source(&reader.text[at..reader.pos]))
            }
            _ => issue,
        };
        _ = reader.issue::<()>(at, || issue);
        Stop::Invalid
    }

    pub(super) fn is_fatal(&self) -> bool {
        matches!(self, Self::Stopped(Stop::Fatal))
    }
}

/// A `Deserialize` impl may ignore its value, or put a default in place of one that it was refused.
#[inline(never)]
pub(super) fn after_success(reader: &mut Reader<'_>, at: usize, len: usize) -> Step {
    if reader.notes.fault().is_some() {
        return Err(Stop::Fatal);
    }
    if reader.notes.since(len).iter().any(|note| matches!(note.what, NoteKind::Issue(_))) {
        reader.notes.forget_since(len);
    }
    if reader.pos == at { reader.skip_value() } else { Ok(()) }
}

fn under(key: &str, code: IssueCode, expected: Expected) -> Issue {
    let mut issue = Issue::of(code, expected, None);
    issue.path = Path::from_iter([Segment::Key(key.to_owned())]);
    issue
}

impl From<Stop> for Failed {
    #[inline]
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Issue> for Failed {
    #[cold]
    fn from(issue: Issue) -> Self {
        Self::Raised(Box::new(issue))
    }
}

impl de::Error for Failed {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Issue::new("", message.to_string()).into()
    }

    #[cold]
    fn missing_field(key: &'static str) -> Self {
        under(key, IssueCode::Missing, Expected::Type(ValueType::Any)).into()
    }

    #[cold]
    fn unknown_field(key: &str, _: &'static [&'static str]) -> Self {
        under(key, IssueCode::UnknownKey, Expected::Nothing).into()
    }

    #[cold]
    fn unknown_variant(name: &str, names: &'static [&'static str]) -> Self {
        let names = Expected::OneOf(names.iter().map(|name| quote::literal(name)).collect());
        Issue::of(IssueCode::NotAllowed, names, Some(quote::text(name))).into()
    }
}

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(_) => f.write_str("the value is not of this type"),
            Self::Raised(issue) => issue.fmt(f),
        }
    }
}

impl std::error::Error for Failed {}
