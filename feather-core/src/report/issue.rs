use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Expected, Locale, Path, Place, quote};
use crate::vocabulary::NOT_GIVEN;

/// Which kind of rule an [`Issue`] breaks. Displays as `missing`, `wrong_type`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IssueCode {
    /// A required field is absent, `null` or `""`, or a field holds a placeholder.
    Missing,
    /// The value is not of the field's type.
    WrongType,
    /// The value can be read in two ways, such as `"1,234"` or `03/04/2026`.
    TwoReadings,
    /// The value is not among the allowed ones.
    NotAllowed,
    /// The value is outside its bounds, or its type's range.
    OutOfRange,
    /// The text is too short or too long.
    Length,
    /// The list has too few or too many items.
    ItemCount,
    /// The text does not match its pattern.
    Pattern,
    /// The field is `in_source`, and its value is not found there.
    NotInSource,
    /// The key is not declared, and the type denies unknown keys.
    UnknownKey,
    /// An optional field is absent, but seems to be there under another key.
    MisnamedKey,
    /// The object is a tool call, or has none of the declared keys.
    OtherKeys,
    /// The value breaks a keyword of an imported JSON Schema.
    Schema,
    /// A validator or a `Deserialize` impl refused the value.
    Custom,
}

impl fmt::Display for IssueCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One bad field: where it is, what was expected and what came.
///
/// Validators build their own:
///
/// ```
/// use feather_core::{Issue, Locale};
///
/// let issue = Issue::new("total", "must equal the sum of the items")
///     .localized(Locale::Ja, "明細の合計と一致させてください")
///     .actual(12.5);
/// assert_eq!(issue.to_string(), "total: must equal the sum of the items (got 12.5)");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Issue {
    pub(crate) path: Path,
    pub(crate) place: Option<Place>,
    /// Whether `null` would do, which a retry must say or the model invents a value.
    pub(crate) nullable: bool,
    detail: Box<Detail>,
}

#[derive(Clone, Debug, PartialEq)]
struct Detail {
    code: IssueCode,
    expected: Expected,
    received: Option<String>,
    translations: Vec<(Locale, String)>,
}

impl Issue {
    /// An issue at `path`, such as `"items[1].quantity"`, relative to the value being validated.
    /// `""` is that value itself.
    pub fn new(path: impl Into<Path>, message: impl Into<String>) -> Self {
        let issue = Self::of(IssueCode::Custom, Expected::Custom(message.into()), None);
        Self { path: path.into(), ..issue }
    }

    pub(crate) fn of(code: IssueCode, expected: Expected, received: Option<String>) -> Self {
        let detail = Box::new(Detail { code, expected, received, translations: Vec::new() });
        Self { path: Path::default(), place: None, nullable: false, detail }
    }

    /// Adds the message's wording in another locale.
    #[must_use]
    pub fn localized(mut self, locale: Locale, message: impl Into<String>) -> Self {
        self.detail.translations.push((locale, message.into()));
        self
    }

    /// Adds the value that was refused.
    #[must_use]
    pub fn actual(mut self, value: impl Serialize) -> Self {
        self.detail.received = serde_json::to_value(value).ok().as_ref().map(quote::value);
        self
    }

    pub(crate) fn with_received(mut self, received: String) -> Self {
        self.detail.received = Some(received);
        self
    }

    /// The field, from the root of the answer.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Which kind of rule is broken.
    pub fn code(&self) -> IssueCode {
        self.detail.code
    }

    /// What the field should have held.
    pub fn expected(&self) -> &Expected {
        &self.detail.expected
    }

    /// What came instead: quoted if it is text, clipped, and safe to print.
    pub fn received(&self) -> Option<&str> {
        self.detail.received.as_deref()
    }

    /// Where in the reply the value is. For a missing field, where its object is.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// What is wrong, without the path.
    pub fn message_in(&self, locale: Locale) -> String {
        locale.words().issue(self)
    }

    /// Whether the field is missing or made up, or holds `[]`, `"?"` or `"not stated"`.
    pub(super) fn lacks_value(&self) -> bool {
        let text = self.received().map(|text| text.trim_matches(|c: char| !c.is_alphanumeric()));
        matches!(self.code(), IssueCode::Missing | IssueCode::NotInSource)
            || text.is_some_and(|text| text.is_empty() || NOT_GIVEN.has(&text.replace('_', " ")))
    }

    /// A validator's own words, on one line.
    pub(super) fn custom_message(&self, locale: Locale) -> Option<String> {
        let Expected::Custom(default) = &self.detail.expected else { return None };
        let translation = self.detail.translations.iter().rfind(|(known, _)| *known == locale);
        Some(quote::message(translation.map_or(default, |(_, message)| message)))
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message_in(Locale::En))
    }
}

impl std::error::Error for Issue {}

impl Serialize for Issue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut issue = serializer.serialize_struct("Issue", 6)?;
        issue.serialize_field("path", &self.path)?;
        issue.serialize_field("code", &self.code())?;
        issue.serialize_field("expected", &self.expected().to_string())?;
        issue.serialize_field("received", &self.received())?;
        issue.serialize_field("message", &self.message_in(Locale::En))?;
        issue.serialize_field("place", &self.place)?;
        issue.end()
    }
}
