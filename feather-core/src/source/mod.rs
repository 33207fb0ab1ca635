//! Finds a value in the document that it was extracted from. Nothing is matched loosely.

mod cite;
mod dates;
mod figures;
mod fold;
mod numbers;
mod required;
mod text;

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

pub(crate) use required::{require, require_for_type};

use crate::locate::{ReadTarget, Request};
use crate::options::Options;
use crate::report::{Citation, Issue, Spans, ValueType};
use crate::shape::View;
use figures::Figures;
use text::TextIndex;

/// The document that a model was asked about, for [`Options::source`].
///
/// It is indexed when it is first searched. Clones share it and its index.
///
/// ```
/// use feather_core::{Options, Source, StructuredOutput};
///
/// #[derive(Debug, StructuredOutput)]
/// struct Invoice {
///     #[feather(in_source)]
///     total: f64,
/// }
///
/// let source = Source::new("Total due: $1,234.50");
/// let options = Options::new().source(&source);
///
/// let found = Invoice::extract_with(r#"{"total": 1234.5}"#, &options)?;
/// assert_eq!(&source.as_str()[found.citations[0].spans[0].clone()], "1,234.50");
///
/// let error = Invoice::extract_with(r#"{"total": 1243.5}"#, &options).unwrap_err();
/// assert!(error.retry_prompt().contains("total: 1243.5 is not in the source"));
/// # Ok::<(), feather_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Source(Arc<dyn Search>);

/// A trait, so that a program which makes no source links none of this.
trait Search: Send + Sync + RefUnwindSafe {
    fn text(&self) -> &str;
    fn spans(&self, of: ValueType, value: &str, options: &Options) -> Option<Spans>;
    fn citations(&self, request: &Request<'_>, check: &ReadTarget<'_, ()>) -> Vec<Citation>;
    fn issues(&self, value: &Value, view: View<'_>, options: &Options) -> Vec<Issue>;
}

struct Document {
    text: String,
    /// Without punctuation, and with it.
    words: [OnceLock<TextIndex>; 2],
    /// For each date order and each decimal mark, or none.
    figures: [[OnceLock<Figures>; 3]; 3],
}

impl Source {
    /// A source with this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self(Arc::new(Document {
            text: text.into(),
            words: Default::default(),
            figures: Default::default(),
        }))
    }

    /// The text that a [`Citation`]'s spans point into.
    pub fn as_str(&self) -> &str {
        self.0.text()
    }

    /// Where `value`, in its normal form, stands. `None` for one that is not looked for.
    pub(crate) fn spans(&self, of: ValueType, value: &str, options: &Options) -> Option<Spans> {
        self.0.spans(of, value, options)
    }

    /// The citations for the answer that `check` accepts.
    pub(crate) fn citations(
        &self,
        request: &Request<'_>,
        check: &ReadTarget<'_, ()>,
    ) -> Vec<Citation> {
        self.0.citations(request, check)
    }

    /// One issue for each part of `value` that is not found.
    pub(crate) fn issues(&self, value: &Value, view: View<'_>, options: &Options) -> Vec<Issue> {
        self.0.issues(value, view, options)
    }
}

impl Document {
    fn figures(&self, options: &Options) -> &Figures {
        let order = options.date_order.map_or(0, |order| order as usize + 1);
        let mark = options.decimal_mark.map_or(0, |mark| mark as usize + 1);
        self.figures[order][mark].get_or_init(|| Figures::new(&self.text, options))
    }
}

impl Search for Document {
    fn text(&self) -> &str {
        &self.text
    }

    fn spans(&self, of: ValueType, value: &str, options: &Options) -> Option<Spans> {
        match of {
            ValueType::Integer | ValueType::Number | ValueType::Decimal => {
                Some(self.figures(options).number(value))
            }
            _ if of.is_temporal() => Some(self.figures(options).date_and_time(value)),
            _ => {
                let (folded, punctuation) = fold::value(value)?;
                let index = self.words[punctuation as usize]
                    .get_or_init(|| TextIndex::new(&self.text, punctuation));
                Some(index.spans(folded))
            }
        }
    }

    fn citations(&self, request: &Request<'_>, check: &ReadTarget<'_, ()>) -> Vec<Citation> {
        cite::answer(self, request, check)
    }

    fn issues(&self, value: &Value, view: View<'_>, options: &Options) -> Vec<Issue> {
        cite::issues(self, value, view, options)
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Source {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Source {}

/// Leaves the text out, which may be long and private.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({} bytes)", self.as_str().len())
    }
}
