use crate::report::Locale;

/// How a prompt describes the answer.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PromptStyle {
    /// JSON with types in place of values. It shows no value that a model could copy.
    #[default]
    Template,
    /// A valid sample, with comments. Small models copy its values.
    Example,
    /// A list of the fields, and then a plain sample.
    Fields,
    /// The JSON Schema.
    #[cfg(feature = "json-schema-export")]
    JsonSchema,
}

/// Settings for [`dump_prompt_with`](crate::StructuredOutput::dump_prompt_with).
///
/// ```
/// use feather_core::{PromptOptions, StructuredOutput};
///
/// let options = PromptOptions::new().instruction("Is the review about delivery?");
/// assert_eq!(
///     bool::dump_prompt_with(&options),
///     "Is the review about delivery?\n\nAnswer with true or false. Write nothing else."
/// );
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PromptOptions {
    pub(crate) style: PromptStyle,
    pub(crate) locale: Option<Locale>,
    pub(crate) instruction: Option<String>,
    pub(crate) examples: Vec<(String, String)>,
    pub(crate) closing: Option<String>,
}

impl PromptOptions {
    /// The `Template` style, with the type's own locale and instruction.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how the answer is described.
    #[must_use]
    pub fn style(mut self, style: PromptStyle) -> Self {
        self.style = style;
        self
    }

    /// Sets the language, in place of the type's.
    #[must_use]
    pub fn locale(mut self, locale: Locale) -> Self {
        self.locale = Some(locale);
        self
    }

    /// Sets the opening line, in place of the type's.
    #[must_use]
    pub fn instruction(mut self, instruction: impl Into<String>) -> Self {
        self.instruction = Some(instruction.into());
        self
    }

    /// Adds a worked example: another source, and the reply that it should get. Make that with
    /// [`to_reply`](crate::StructuredOutput::to_reply), so that it stays valid as the type changes.
    #[must_use]
    pub fn example(mut self, source: impl Into<String>, reply: impl Into<String>) -> Self {
        self.examples.push((source.into(), reply.into()));
        self
    }

    /// Sets the last line, in place of the request to write nothing but the answer.
    #[must_use]
    pub fn closing(mut self, line: impl Into<String>) -> Self {
        self.closing = Some(line.into());
        self
    }
}
