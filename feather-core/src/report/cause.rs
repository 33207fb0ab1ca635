use std::fmt;

use serde::Serialize;

use super::ErrorKind;

/// Why a reply could not be read at all. A bad field is an [`Issue`](crate::Issue) instead.
/// Displays as `no_answer`, `cut_off`, and so on.
///
/// ```
/// use feather_core::{Cause, StructuredOutput};
///
/// let error = Vec::<u32>::extract("[1, 2, ...]").unwrap_err();
/// assert_eq!(error.cause(), Some(Cause::Omission));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The reply is blank.
    Empty,
    /// The model declined, or the API withheld its answer.
    Declined,
    /// Nothing in the reply has the target's shape.
    NoAnswer,
    /// The value stands in the middle of a sentence.
    OnlyMentioned,
    /// The reply calls the value an example.
    OnlyExample,
    /// The reply gives the prompt's format back, with nothing filled in.
    OnlyEcho,
    /// In `Strict`, the reply is neither JSON nor one fenced `json` block.
    NotJson,

    /// The reply holds two different answers.
    SeveralAnswers,
    /// A later sentence takes the answer back.
    Retracted,
    /// The reply also calls a tool.
    CallBesideAnswer,
    /// A key is given twice, with different values.
    RepeatedKey,
    /// In a reply with no JSON, it is unclear which lines belong to which value.
    UnclearLines,

    /// The reply ends inside its answer.
    CutOff,
    /// The reply ends inside its reasoning.
    CutOffInReasoning,
    /// The model hit its token limit, and the answer may be a draft or incomplete.
    TokenLimit,

    /// A value is missing.
    ExpectedValue,
    /// A key is missing.
    ExpectedKey,
    /// A colon is missing after a key.
    ExpectedColon,
    /// A comma or a closing bracket is missing.
    ExpectedComma,
    /// In `Strict`, a string holds a raw control character.
    ControlCharacter,
    /// The reply says that it leaves something out.
    Omission,
    /// A sum or a call stands in place of a value.
    Expression,
    /// `NaN` or `Infinity` stands in place of a number.
    NotANumber,
    /// A type or a name in brackets stands in place of a value.
    Placeholder,
    /// A `\u` escape is incomplete, or half of a surrogate pair.
    BrokenEscape,
    /// A backslash may start an escape or be part of the text.
    UnclearBackslash,
    /// Unquoted text holds an unpaired bracket.
    UnpairedBracket,
    /// It is unclear which quote ends a string.
    UnpairedQuote,
    /// A string runs into the next key or element.
    MissingQuote,
    /// It is unclear where unquoted text ends, or what it is.
    UnquotedText,
    /// A comma in a list may be inside an element or between two.
    UnclearComma,
    /// The JSON is one value inside a call, a tag or a field of another notation.
    InsideOtherNotation,
    /// The answer is YAML that is broken, or that needs the feature `notations`.
    UnreadableYaml,
    /// The answer is CSV that is broken, or that needs the feature `notations`.
    UnreadableCsv,
    /// The answer is a Markdown table that is broken, or that needs the feature `notations`.
    UnreadableTable,
    /// The answer is markup that is broken, or that needs the feature `notations`.
    UnreadableTags,
    /// The answer is a run of labelled sections that is broken, or that needs the feature `notations`.
    UnreadableSections,
    /// The answer is a call that is broken, or that needs the feature `notations`.
    UnreadableCall,
    /// A closer, a member or a row lies outside the answer's brackets.
    Leftover,

    /// The reply has more bytes than the limit.
    TooLong,
    /// The answer has more levels than the limit.
    TooDeep,
    /// The reply would have to be read too many times over.
    TooTangled,
    /// The type has an `in_source` field, and no source was given.
    NoSource,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Cause {
    /// The broad reason that this is a case of.
    pub fn kind(self) -> ErrorKind {
        use Cause::*;
        match self {
            Empty | Declined | NoAnswer | OnlyMentioned | OnlyExample | OnlyEcho | NotJson => {
                ErrorKind::NotFound
            }
            SeveralAnswers | Retracted | CallBesideAnswer | RepeatedKey | UnclearLines => {
                ErrorKind::Ambiguous
            }
            CutOff | CutOffInReasoning | TokenLimit => ErrorKind::Truncated,
            TooLong | TooDeep | TooTangled => ErrorKind::Limit,
            NoSource => ErrorKind::NoSource,
            ExpectedValue | ExpectedKey | ExpectedColon | ExpectedComma | ControlCharacter
            | Omission | Expression | NotANumber | Placeholder | BrokenEscape
            | UnclearBackslash | UnpairedBracket | UnpairedQuote | MissingQuote | UnquotedText
            | UnclearComma | InsideOtherNotation | UnreadableYaml | UnreadableCsv
            | UnreadableTable | UnreadableTags | UnreadableSections | UnreadableCall | Leftover => {
                ErrorKind::Syntax
            }
        }
    }
}
