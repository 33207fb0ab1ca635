//! How a reply is read.

use crate::source::Source;

/// How much a reply may differ from plain, valid JSON.
///
/// ```
/// use feather_core::{Mode, Options, StructuredOutput};
///
/// assert!(Vec::<u8>::extract("[1, 2,]").is_ok());
/// assert!(Vec::<u8>::extract_with("[1, 2,]", &Options::new().mode(Mode::Strict)).is_err());
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// RFC 8259 JSON that is the whole reply, or the reply's only fenced block, tagged `json`.
    /// No repair, coercion or key folding.
    Strict,
    /// Whatever has one sensible reading. Nothing is invented, and nothing asked for is dropped.
    #[default]
    Repair,
    /// Also what may be incomplete. Each loss is reported as a [`Repair`](crate::Repair).
    Salvage,
}

/// How the source writes a date such as `03/04/2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DateOrder {
    /// The 3rd of April.
    DayFirst,
    /// The 4th of March.
    MonthFirst,
}

/// What starts the fraction in the source's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DecimalMark {
    /// `"1,234"` is over a thousand.
    Point,
    /// `"1.234"` is over a thousand.
    Comma,
}

/// Settings for [`extract_with`](crate::StructuredOutput::extract_with).
///
/// ```
/// use feather_core::{Mode, Options, StructuredOutput};
///
/// let options = Options::new().mode(Mode::Salvage);
/// let found = Vec::<u32>::extract_with("[1, 2, 3", &options)?;
/// assert_eq!(found.value, [1, 2]); // The 3 may have been 30.
/// assert!(found.repairs[0].kind.is_loss());
/// # Ok::<(), feather_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) mode: Mode,
    pub(crate) hit_token_limit: bool,
    pub(crate) max_bytes: usize,
    pub(crate) max_depth: usize,
    pub(crate) reasoning_marks: Vec<(String, String)>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) decimal_mark: Option<DecimalMark>,
    pub(crate) source: Option<Source>,
    /// An instant is read with the offset that it was written with, as the source would have it.
    pub(crate) keeps_offsets: bool,
    /// The JSON was written from parsed values, so its floats may have lost digits.
    pub(crate) has_parsed_floats: bool,
}

pub(crate) static DEFAULT: Options = Options::new();

impl Options {
    /// The defaults: [`Mode::Repair`], 64 MiB and 128 levels.
    pub const fn new() -> Self {
        Self {
            mode: Mode::Repair,
            hit_token_limit: false,
            max_bytes: 64 << 20,
            max_depth: 128,
            reasoning_marks: Vec::new(),
            date_order: None,
            decimal_mark: None,
            source: None,
            keeps_offsets: false,
            has_parsed_floats: false,
        }
    }

    /// Sets how much is repaired.
    #[must_use]
    pub const fn mode(mut self, mode: Mode) -> Self {
        self.mode = mode;
        self
    }

    /// Says that the model stopped at its token limit. Only a value with all its own closers is
    /// then accepted.
    #[must_use]
    pub const fn hit_token_limit(mut self, hit: bool) -> Self {
        self.hit_token_limit = hit;
        self
    }

    /// Sets the longest reply, in bytes.
    #[must_use]
    pub const fn max_bytes(mut self, bytes: usize) -> Self {
        self.max_bytes = bytes;
        self
    }

    /// Sets the deepest nesting. Each level uses stack: the default fits 2 MiB in a debug build,
    /// and a higher limit needs a stack that is larger in proportion.
    #[must_use]
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = levels;
        self
    }

    /// Settles a date that has two readings, such as `03/04/2026`, which is otherwise refused.
    #[must_use]
    pub const fn date_order(mut self, order: DateOrder) -> Self {
        self.date_order = Some(order);
        self
    }

    /// Settles text such as `"1,234"` or `"1.234"`, with one separator before three digits. In a
    /// bare JSON number the point stays a decimal point, unless an integer is wanted.
    #[must_use]
    pub const fn decimal_mark(mut self, mark: DecimalMark) -> Self {
        self.decimal_mark = Some(mark);
        self
    }

    /// Sets the document that the model was asked about: a `&str`, or a [`Source`] that several
    /// replies share. Each value then gets a [`Citation`](crate::Citation), and an `in_source`
    /// field is refused unless it is found.
    #[must_use]
    pub fn source(mut self, document: impl Into<Source>) -> Self {
        self.source = Some(document.into());
        self
    }

    /// Adds a pair of marks around reasoning, beside the built-in `<think>` and its kin.
    /// A pair with an empty mark is ignored.
    #[must_use]
    pub fn reasoning_marks(mut self, open: impl Into<String>, close: impl Into<String>) -> Self {
        let (open, close) = (open.into(), close.into());
        if !open.is_empty() && !close.is_empty() {
            self.reasoning_marks.push((open, close));
        }
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
