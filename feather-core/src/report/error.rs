use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Cause, Issue, Locale, Path, Place, message, quote};

pub const MAX_ISSUES: usize = 100;

/// The broad reason for a refusal. Displays as `not_found`, `ambiguous`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The reply holds no answer.
    NotFound,
    /// The reply holds two different answers, or two values for one key.
    Ambiguous,
    /// The reply ends before its answer does.
    Truncated,
    /// The answer is damaged in a way that has no single sensible reading.
    Syntax,
    /// The answer was read, and [`Error::issues`] lists its bad fields.
    Invalid,
    /// The reply is longer or more deeply nested than the limits allow.
    Limit,
    /// The type has an `in_source` field, and no source was given. Asking again can't help.
    NoSource,
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a reply was refused.
///
/// `Display` is for the programmer, and [`retry_prompt`](Self::retry_prompt) for the model.
///
/// ```
/// use feather_core::{ErrorKind, StructuredOutput};
///
/// let error = Vec::<u8>::extract("[1, 2.5, 300]").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert_eq!(error.issues()[1].path().to_string(), "[2]");
/// assert!(error.retry_prompt().contains("2.5"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug, PartialEq)]
struct Report {
    locale: Locale,
    reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reason {
    Unreadable(Refusal),
    Invalid { issues: Vec<Issue>, omitted: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Refusal {
    pub cause: Cause,
    pub path: Path,
    pub place: Place,
    /// The text at fault, quoted and clipped.
    pub near: Option<String>,
    /// The limit that was passed.
    pub limit: usize,
    /// The value at fault is also cut off, or has an ellipsis.
    pub is_incomplete: bool,
}

impl Error {
    pub(crate) fn unreadable(cause: Cause, path: Path, reply: &str, offset: usize) -> Self {
        let place = Place::START.advanced(reply, offset);
        let near = (cause.kind() == ErrorKind::Syntax).then(|| quote::around(reply, place.offset));
        Self::new(Reason::Unreadable(Refusal {
            cause,
            path,
            place,
            near,
            limit: 0,
            is_incomplete: false,
        }))
    }

    /// Each issue comes with its offset in `reply`. Lines are counted on from `place`.
    pub(crate) fn invalid(
        found: Vec<(Issue, usize)>,
        omitted: usize,
        reply: &str,
        mut place: Place,
    ) -> Self {
        let placed = found.into_iter().map(|(mut issue, offset)| {
            place = place.advanced(reply, offset);
            issue.place = Some(place);
            issue
        });
        Self::new(Reason::Invalid { issues: placed.collect(), omitted })
    }

    /// The error for issues that you found after reading, so that they get a retry prompt too.
    ///
    /// ```
    /// use feather_core::{Error, Issue};
    ///
    /// let error = Error::from_issues([Issue::new("sku", "is not in the catalogue")]);
    /// assert!(error.retry_prompt().contains("- sku: is not in the catalogue"));
    /// ```
    pub fn from_issues(issues: impl IntoIterator<Item = Issue>) -> Self {
        let mut all = issues.into_iter();
        let issues = all.by_ref().take(MAX_ISSUES).collect();
        Self::new(Reason::Invalid { issues, omitted: all.count() })
    }

    pub(crate) fn declined(reason: &str) -> Self {
        let mut error = Self::unreadable(Cause::Declined, Path::default(), "", 0);
        if let Reason::Unreadable(refusal) = &mut error.0.reason {
            refusal.near = Some(quote::text(reason));
        }
        error
    }

    /// For text that the caller never sees.
    pub(crate) fn without_places(mut self) -> Self {
        if let Reason::Invalid { issues, .. } = &mut self.0.reason {
            issues.iter_mut().for_each(|issue| issue.place = None);
        }
        self
    }

    fn new(reason: Reason) -> Self {
        Self(Box::new(Report { locale: Locale::En, reason }))
    }

    pub(crate) fn in_locale(mut self, locale: Locale) -> Self {
        self.0.locale = locale;
        self
    }

    #[cfg(feature = "tools")]
    pub(crate) fn with_paths(mut self, change: impl Fn(&mut Path)) -> Self {
        match &mut self.0.reason {
            Reason::Unreadable(refusal) => change(&mut refusal.path),
            Reason::Invalid { issues, .. } => {
                issues.iter_mut().for_each(|issue| change(&mut issue.path))
            }
        }
        self
    }

    pub(crate) fn with_limit(mut self, limit: usize) -> Self {
        if let Reason::Unreadable(refusal) = &mut self.0.reason {
            refusal.limit = limit;
        }
        self
    }

    pub(crate) fn incomplete_if(mut self, is_incomplete: bool) -> Self {
        if let Reason::Unreadable(refusal) = &mut self.0.reason {
            refusal.is_incomplete = is_incomplete;
        }
        self
    }

    /// The broad reason for the refusal.
    pub fn kind(&self) -> ErrorKind {
        match &self.0.reason {
            Reason::Unreadable(refusal) => refusal.cause.kind(),
            Reason::Invalid { .. } => ErrorKind::Invalid,
        }
    }

    /// The exact reason. `None` if the kind is [`ErrorKind::Invalid`], which has issues instead.
    pub fn cause(&self) -> Option<Cause> {
        match &self.0.reason {
            Reason::Unreadable(refusal) => Some(refusal.cause),
            Reason::Invalid { .. } => None,
        }
    }

    /// Whether the reply lacks all or part of the answer, so that rewriting it can't help. That
    /// includes a cut or an ellipsis behind an earlier fault, and a value such as `"not stated"`.
    pub fn lacks_content(&self) -> bool {
        use Cause::{ExpectedValue, NotANumber, Omission, Placeholder};
        match &self.0.reason {
            Reason::Unreadable(refusal) => {
                refusal.is_incomplete
                    || matches!(refusal.cause, Omission | Placeholder | NotANumber | ExpectedValue)
                    || matches!(
                        self.kind(),
                        ErrorKind::NotFound | ErrorKind::Truncated | ErrorKind::NoSource
                    )
            }
            Reason::Invalid { issues, .. } => issues.iter().any(Issue::lacks_value),
        }
    }

    /// The bad fields, up to 100. Empty unless the kind is [`ErrorKind::Invalid`].
    pub fn issues(&self) -> &[Issue] {
        match &self.0.reason {
            Reason::Unreadable(_) => &[],
            Reason::Invalid { issues, .. } => issues,
        }
    }

    /// How many more bad fields there were than [`issues`](Self::issues) lists.
    pub fn omitted_issues(&self) -> usize {
        match self.0.reason {
            Reason::Unreadable(_) => 0,
            Reason::Invalid { omitted, .. } => omitted,
        }
    }

    /// Where in the reply the fault, or the first bad field, is.
    pub fn place(&self) -> Place {
        match &self.0.reason {
            Reason::Unreadable(refusal) => refusal.place,
            Reason::Invalid { issues, .. } => {
                issues.first().and_then(Issue::place).unwrap_or(Place::START)
            }
        }
    }

    /// What `Display` prints, in any locale.
    pub fn message_in(&self, locale: Locale) -> String {
        message::for_programmer(&self.0.reason, locale.words())
    }

    /// The message to send back to the model, in the root type's locale.
    pub fn retry_prompt(&self) -> String {
        self.retry_prompt_in(self.0.locale)
    }

    /// The message to send back to the model, in the given locale.
    pub fn retry_prompt_in(&self, locale: Locale) -> String {
        message::for_model(&self.0.reason, locale.words())
    }

    /// What is wrong, one line each, without the request to answer again.
    pub(crate) fn faults_in(&self, locale: Locale) -> String {
        message::faults(&self.0.reason, locale.words())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message_in(Locale::En))
    }
}

impl std::error::Error for Error {}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serializer.serialize_struct("Error", 6)?;
        error.serialize_field("kind", &self.kind())?;
        error.serialize_field("cause", &self.cause())?;
        error.serialize_field("message", &self.to_string())?;
        error.serialize_field("place", &self.place())?;
        error.serialize_field("issues", self.issues())?;
        error.serialize_field("omitted_issues", &self.omitted_issues())?;
        error.end()
    }
}
