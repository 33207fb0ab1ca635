use serde::Serialize;
use serde_json::Value;

use super::{Extracted, ReplyStream, Schema, extracted, values};
use crate::options::{self, Options};
use crate::prompt::PromptOptions;
use crate::read::{Read, typed};
use crate::report::Error;
use crate::shape::{ScopedRules, View};
use crate::source;
use crate::syntax::escapes;

/// A type that a model can be asked for, and that can be read from its reply.
///
/// [Derive it](macro@crate::StructuredOutput) on a struct or an enum. It is also implemented for
/// numbers, `bool`, `char`, `String`, `Option`, `Box`, `Vec`, arrays, tuples, sets, maps and
/// `serde_json::Value`.
///
/// ```
/// use feather_core::StructuredOutput;
///
/// assert_eq!(Vec::<String>::extract("Two herbs:\n- mint\n- sage")?, ["mint", "sage"]);
/// assert_eq!(f64::extract("The total is $1,234.50.")?, 1234.5);
/// assert!(bool::extract("Yes, it covers refunds.")?);
/// # Ok::<(), feather_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "Feather can't read `{Self}`",
    note = "put `#[derive(StructuredOutput)]` on it, or read it with `feather_core::from_str`"
)]
pub trait StructuredOutput: Read + Sized + 'static {
    /// The text that tells a model what to answer. Put it after the source document.
    fn dump_prompt() -> String {
        Schema::described::<Self>().dump_prompt()
    }

    /// Like [`dump_prompt`](Self::dump_prompt), in another style or locale.
    fn dump_prompt_with(options: &PromptOptions) -> String {
        Schema::described::<Self>().dump_prompt_with(options)
    }

    /// Finds the answer in a reply, repairs it where it has one sensible reading, and validates it.
    ///
    /// # Errors
    ///
    /// When there is no answer, more than one, or one that is cut off, unreadable or invalid.
    #[inline]
    fn extract(reply: &str) -> Result<Self, Error> {
        source::require_for_type(Self::SHAPE, &options::DEFAULT)?;
        extracted::value(reply, const { &View::root(Self::SHAPE) }, |reader, _| {
            Self::read(reader, ScopedRules::NONE)
        })
    }

    /// Like [`extract`](Self::extract), with options, and with a report of each repair.
    ///
    /// # Errors
    ///
    /// As for [`extract`](Self::extract).
    fn extract_with(reply: &str, options: &Options) -> Result<Extracted<Self>, Error> {
        source::require_for_type(Self::SHAPE, options)?;
        extracted::reported(reply, View::root(Self::SHAPE), options, |reader, _| {
            Self::read(reader, ScopedRules::NONE)
        })
    }

    /// Reads JSON that a client has parsed already, such as a tool's arguments.
    ///
    /// ```
    /// use feather_core::{StructuredOutput, serde_json::json};
    ///
    /// assert_eq!(Vec::<u32>::from_value(&json!([1, "1,200"]))?, [1, 1200]);
    /// # Ok::<(), feather_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When it is invalid, or a float in it may have lost digits that its field would keep.
    fn from_value(value: &Value) -> Result<Self, Error> {
        source::require_for_type(Self::SHAPE, &options::DEFAULT)?;
        values::parsed(&escapes::to_json(value), View::root(Self::SHAPE), typed::read)
    }

    /// Runs the rules and validators on a value that was built in code.
    ///
    /// # Errors
    ///
    /// When it breaks one. The paths use the model's keys.
    fn check(&self) -> Result<(), Error>
    where
        Self: Serialize,
    {
        values::check(self, View::root(Self::SHAPE), typed::read)
    }

    /// The JSON that a model should write for this value, under the model's keys.
    ///
    /// ```
    /// use feather_core::StructuredOutput;
    ///
    /// #[derive(serde::Serialize, StructuredOutput)]
    /// struct Order {
    ///     #[feather(output_name = "qty", gt = 0)]
    ///     quantity: u32,
    /// }
    ///
    /// assert_eq!(Order { quantity: 3 }.to_reply()?, r#"{"qty": 3}"#);
    /// assert!(Order { quantity: 0 }.check().is_err());
    /// # Ok::<(), feather_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When it breaks a rule, or would not read back equal, as `Some("")` would not. Two values
    /// count as equal when serde writes them alike.
    fn to_reply(&self) -> Result<String, Error>
    where
        Self: Serialize,
    {
        values::to_reply(self, View::root(Self::SHAPE), typed::read)
    }

    /// Reads a reply while it arrives.
    fn stream() -> ReplyStream<Self> {
        Self::stream_with(&Options::new())
    }

    /// Like [`stream`](Self::stream), with options.
    fn stream_with(options: &Options) -> ReplyStream<Self> {
        ReplyStream::new(Schema::of::<Self>(), options, |_, reply, options| {
            Self::extract_with(reply, options)
        })
    }

    /// A prompt that asks a model to mend a refused reply, and that needs no source document.
    /// See [`Schema::repair_prompt`].
    fn repair_prompt(reply: &str, error: &Error) -> String {
        Schema::described::<Self>().repair_prompt(reply, error)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Read> StructuredOutput for T {}
