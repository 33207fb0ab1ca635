use std::fmt;

use serde::Serialize;

use super::{Locale, Path, Phrase, Place, quote};

/// What a [`Repair`] did. Displays as `comment`, `missing_comma`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RepairKind {
    /// A comment was skipped.
    Comment,
    /// A leading, trailing or doubled comma was skipped.
    ExtraComma,
    /// A missing comma was supplied.
    MissingComma,
    /// `{{ … }}` was read as `{ … }`.
    DoubledBraces,
    /// A surplus `}` or `]` was skipped.
    SurplusCloser,
    /// A `}` was read as `]`, or the reverse.
    MismatchedCloser,
    /// A missing `}` or `]` was supplied, where nothing can have been lost.
    MissingCloser,
    /// The first `{` was supplied, as after a prefill.
    MissingOpener,
    /// A Python tuple was read as a list.
    Tuple,
    /// A string had other quotes than JSON's.
    Quotes,
    /// A key had no quotes.
    UnquotedKey,
    /// Text had no quotes.
    UnquotedText,
    /// A quote inside a string was not escaped.
    InnerQuote,
    /// A string's closing quote was supplied, before the next line's key.
    MissingQuote,
    /// A quote straight after a whole value was skipped.
    StrayQuote,
    /// A string held a raw newline, tab or other control character.
    ControlCharacter,
    /// A string held an escape that JSON does not have.
    Escape,
    /// `True`, `None` or the like was read as JSON's literal.
    Literal,
    /// A number was written as `+1`, `.5`, `5.` or `1_000`.
    NumberSyntax,
    /// Full-width punctuation or a Unicode space was read as its ASCII form.
    Punctuation,
    /// A key matched its field by its label, or with case and separators ignored.
    RenamedKey,
    /// An undeclared key was skipped.
    UnknownKey,
    /// A key was given again with the same value.
    RepeatedKey,
    /// A value was converted to its field's type.
    Coerced,
    /// The answer was taken out of a wrapper or an encoded string.
    Wrapper,
    /// Objects with no brackets around them were read as a list.
    ObjectRun,
    /// The reply held no JSON, and was read as plain text.
    PlainText,
    /// The answer was read from YAML, tags, a table, sections or a call.
    Notation,
    /// An earlier attempt gave way to one that the reply marks as final or corrected.
    Superseded,
    /// Salvage: the reply was cut off, and its unfinished part dropped.
    CutOff,
    /// Salvage: a bad element was dropped from a list.
    DroppedElement,
    /// Salvage: earlier attempts were dropped for the last one.
    DroppedAttempts,
    /// Salvage: separate pieces were joined into one list.
    JoinedPieces,
    /// Salvage: the value was picked out of text that does not clearly state it.
    PickedFromText,
}

impl RepairKind {
    /// Whether the value may be incomplete. Only [`Mode::Salvage`](crate::Mode) makes these.
    pub fn is_loss(self) -> bool {
        self >= Self::CutOff
    }
}

impl fmt::Display for RepairKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that was repaired, coerced or skipped on the way to a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// What was done.
    pub kind: RepairKind,
    /// The value that it was done to, or in.
    pub path: Path,
    /// Where in the reply.
    pub place: Place,
    /// For a wrapper that was a tool call, the tool's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}

impl Repair {
    /// What `Display` prints, in any locale.
    pub fn message_in(&self, locale: Locale) -> String {
        let path = if self.path.is_root() { String::new() } else { format!("{}: ", self.path) };
        let tool = self.tool.as_deref().map(|name| locale.say(Phrase::CallOf(&quote::text(name))));
        path + locale.words().repair(self.kind)
            + &tool.unwrap_or_default()
            + &locale.say(Phrase::At(self.place))
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message_in(Locale::En))
    }
}
