use super::{Cause, Expected, Issue, Phrase, RepairKind, en, ja};

/// The language of prompts and messages.
///
/// ```
/// use feather_core::{Locale, StructuredOutput};
///
/// assert!(u8::extract("300").unwrap_err().retry_prompt_in(Locale::Ja).contains("整数"));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Locale {
    /// English.
    #[default]
    En,
    /// Japanese.
    Ja,
}

impl Locale {
    pub(crate) fn words(self) -> &'static dyn Words {
        match self {
            Self::En => &en::English,
            Self::Ja => &ja::Japanese,
        }
    }

    pub(crate) fn say(self, phrase: Phrase<'_>) -> String {
        self.words().phrase(phrase)
    }
}

/// Everything that a locale must be able to say. Each method matches without a wildcard, so a
/// missing message is a compile error.
pub(crate) trait Words {
    /// What went wrong, and what the model should do about it.
    fn cause(&self, cause: Cause) -> (&'static str, &'static str);
    fn issue(&self, issue: &Issue) -> String;
    fn expected(&self, expected: &Expected) -> String;
    fn repair(&self, kind: RepairKind) -> &'static str;
    fn phrase(&self, phrase: Phrase<'_>) -> String;
}
