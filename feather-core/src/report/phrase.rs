use super::{Expected, Place, ValueType};

/// A piece of a prompt or a message, before it is put into a locale's words.
#[derive(Clone, Copy)]
pub(crate) enum Phrase<'a> {
    /// Text made into a sentence of a comment.
    Sentence(&'a str),
    /// What stands between two sentences.
    SentenceGap,

    JsonInstruction,
    ListInstruction,
    JsonOnly,
    ScalarInstruction(&'a Expected),
    ScalarOnly,
    #[cfg_attr(not(feature = "json-schema-export"), expect(dead_code))]
    SchemaIntroduction,
    #[cfg_attr(not(feature = "json-schema-export"), expect(dead_code))]
    SchemaOnly,
    FieldsHeading,
    ExampleHeading,
    /// Before the two halves of a worked example.
    ExampleSource,
    ExampleAnswer,
    /// Introduces the definition of a named type.
    Definition(&'a str),
    OneOfForms,
    /// Says that a named type is the answer's own form.
    SameForm(&'a str),
    /// A flattened union, whose chosen form adds its fields to the object around it.
    MergeOne,
    /// The keys of a map, and what each must be.
    AnyKeys(Option<&'a Expected>),

    TypeName(ValueType),
    UnionName,
    ListOf(&'a str),
    MapOf(&'a str),
    /// How a date or the like is written, where the type's name does not say.
    Format(ValueType),
    /// A format that the user has named.
    NamedFormat(&'a str),
    Rule(&'a Expected),
    EachItem(&'a str),
    NoRepeats,
    InSource,
    MayBeEmpty,
    Example(&'a str),
    Default(&'a str),
    Required,
    Optional,
    NullIfMissing,
    OmitIfMissing,
    BlankIfMissing,

    At(Place),
    Near(&'a str),
    /// The tool that a wrapper called.
    CallOf(&'a str),
    Limit(usize),
    InvalidFields(usize),
    MoreIssues(usize),
    RetryOpening,
    /// Sends the model back to the source, so that it does not invent a value that passes.
    RetryFromSource,
    RetryClosing,
    MendOpening,
    MendFormat,
    MendReply,
    MendFaults,
    MendClosing,
    #[cfg(feature = "tools")]
    ToolsOpening,
    #[cfg(feature = "tools")]
    ToolsClosing,
}
