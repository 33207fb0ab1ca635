use serde::Serialize;

use super::ErrorKind;

/// Why a reply could not be read at all. A bad field is an `Issue` instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Empty,
    NoAnswer,
    OnlyMentioned,
    OnlyEcho,
    NotJson,

    SeveralAnswers,
    RepeatedKey,
    UnclearLines,

    CutOff,
    CutOffInReasoning,
    TokenLimit,

    ExpectedValue,
    ExpectedKey,
    ExpectedColon,
    ExpectedComma,
    ControlCharacter,
    Omission,
    Expression,
    NotANumber,
    Placeholder,
    BrokenEscape,
    UnclearBackslash,
    UnpairedBracket,
    UnpairedQuote,
    MissingQuote,
    UnquotedText,
    Leftover,

    TooLong,
    TooDeep,
    TooTangled,
}

impl Cause {
    pub fn kind(self) -> ErrorKind {
        use Cause::*;
        match self {
            Empty | NoAnswer | OnlyMentioned | OnlyEcho | NotJson => ErrorKind::NotFound,
            SeveralAnswers | RepeatedKey | UnclearLines => ErrorKind::Ambiguous,
            CutOff | CutOffInReasoning | TokenLimit => ErrorKind::Truncated,
            TooLong | TooDeep | TooTangled => ErrorKind::Limit,
            ExpectedValue | ExpectedKey | ExpectedColon | ExpectedComma | ControlCharacter
            | Omission | Expression | NotANumber | Placeholder | BrokenEscape
            | UnclearBackslash | UnpairedBracket | UnpairedQuote | MissingQuote | UnquotedText
            | Leftover => ErrorKind::Syntax,
        }
    }
}
