use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::{Extracted, ReplyStream, Schema, StructuredOutput, extracted, narrow, values};
use crate::options::{self, Options};
use crate::prompt::PromptOptions;
use crate::read::Reader;
use crate::read::types::foreign::example;
use crate::report::{Error, Issue, Path, SchemaError};
use crate::shape::{Root, Rules, Slot, View};
use crate::source;
use crate::syntax::{Step, escapes};

type Validator<T> = Arc<dyn Fn(&T) -> Vec<Issue> + Send + Sync>;

/// A derived type, with more rules that are known only at run time. It has the methods of
/// [`StructuredOutput`], and still gives a `T`.
///
/// ```
/// use feather_core::{Extractor, Issue, StructuredOutput};
///
/// #[derive(StructuredOutput)]
/// struct Refund {
///     team: String,
///     amount: u32,
/// }
///
/// let (teams, paid) = (vec!["billing".to_owned(), "returns".to_owned()], 80);
/// let extractor = Extractor::<Refund>::new()
///     .allowed_values("team", teams)?
///     .validate(move |refund| (refund.amount > paid).then(|| Issue::new("amount", "is more than was paid")));
///
/// assert!(extractor.dump_prompt().contains(r#""billing" or "returns""#));
/// assert_eq!(extractor.extract("{team: 'Returns', amount: 20}")?.team, "returns");
/// assert!(extractor.extract("{team: 'returns', amount: 90}").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Extractor<T> {
    root: Arc<Root>,
    validators: Vec<Validator<T>>,
}

impl<T: StructuredOutput> Extractor<T> {
    /// `T` with only its own rules.
    pub fn new() -> Self {
        Self {
            root: Arc::new(Root::new(Slot::new(T::shape_fn, Rules::NONE))),
            validators: Vec::new(),
        }
    }

    /// Allows only `values` in the field at `path`, such as `"team"` or `"items.category"`. The path
    /// passes through options, lists, maps and variants, and `""` is the root. A field
    /// whose default is not among `values` becomes required.
    ///
    /// # Errors
    ///
    /// When there is no such field, no value, or a value that breaks the field's type or rules.
    pub fn allowed_values(
        mut self,
        path: impl Into<Path>,
        values: impl IntoIterator<Item = impl Serialize>,
    ) -> Result<Self, SchemaError> {
        let values: Vec<_> =
            values.into_iter().map(|value| example(value).unwrap_or_default()).collect();
        self.root = Arc::new(Root::new(narrow::allowing(
            &self.root.slot,
            path.into().segments(),
            &values,
        )?));
        Ok(self)
    }

    /// Adds a check of the whole value, which runs once that has passed its other rules. It gives
    /// its issues as a `Vec` or an `Option`, and may run more than once for a reply.
    pub fn validate<I: IntoIterator<Item = Issue>>(
        mut self,
        validator: impl Fn(&T) -> I + Send + Sync + 'static,
    ) -> Self {
        self.validators.push(Arc::new(move |value| validator(value).into_iter().collect()));
        self
    }

    /// The type and all its rules as a [`Schema`], which has the providers' forms.
    pub fn schema(&self) -> Schema {
        let this = self.clone();
        Schema::with_verdict::<T>(Root::clone(&self.root), move |reader, view| {
            this.read(reader, view).map(drop)
        })
    }

    /// See [`Schema::to_json_schema`].
    #[cfg(feature = "json-schema-export")]
    pub fn to_json_schema(&self) -> Value {
        self.described().to_json_schema()
    }

    /// See [`Schema::to_json_schema_for`].
    ///
    /// # Errors
    ///
    /// When the provider has no way to express the type.
    #[cfg(feature = "json-schema-export")]
    pub fn to_json_schema_for(&self, provider: crate::Provider) -> Result<Value, SchemaError> {
        self.described().to_json_schema_for(provider)
    }

    /// See [`StructuredOutput::dump_prompt`].
    pub fn dump_prompt(&self) -> String {
        self.described().dump_prompt()
    }

    /// See [`StructuredOutput::dump_prompt_with`].
    pub fn dump_prompt_with(&self, options: &PromptOptions) -> String {
        self.described().dump_prompt_with(options)
    }

    /// See [`StructuredOutput::repair_prompt`].
    pub fn repair_prompt(&self, reply: &str, error: &Error) -> String {
        self.described().repair_prompt(reply, error)
    }

    /// See [`StructuredOutput::extract`], and its errors.
    pub fn extract(&self, reply: &str) -> Result<T, Error> {
        source::require(&self.root, &options::DEFAULT)?;
        extracted::value(reply, &self.root.view(), self.reader())
    }

    /// See [`StructuredOutput::extract_with`], and its errors.
    pub fn extract_with(&self, reply: &str, options: &Options) -> Result<Extracted<T>, Error> {
        source::require(&self.root, options)?;
        extracted::reported(reply, self.root.view(), options, self.reader())
    }

    /// See [`StructuredOutput::from_value`], and its errors.
    pub fn from_value(&self, value: &Value) -> Result<T, Error> {
        source::require(&self.root, &options::DEFAULT)?;
        values::parsed(&escapes::to_json(value), self.root.view(), self.reader())
    }

    /// See [`StructuredOutput::check`], and its errors.
    pub fn check(&self, value: &T) -> Result<(), Error>
    where
        T: Serialize,
    {
        values::check(value, self.root.view(), self.reader())
    }

    /// See [`StructuredOutput::to_reply`], and its errors.
    pub fn to_reply(&self, value: &T) -> Result<String, Error>
    where
        T: Serialize,
    {
        values::to_reply(value, self.root.view(), self.reader())
    }

    /// See [`StructuredOutput::stream`].
    pub fn stream(&self) -> ReplyStream<T> {
        self.stream_with(&Options::new())
    }

    /// See [`StructuredOutput::stream_with`].
    pub fn stream_with(&self, options: &Options) -> ReplyStream<T> {
        let this = self.clone();
        ReplyStream::new(self.schema(), options, move |_, reply, options| {
            this.extract_with(reply, options)
        })
    }

    pub(super) fn described(&self) -> Schema {
        Schema::new(Root::clone(&self.root))
    }

    fn reader(&self) -> impl for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step<T> {
        |reader, view| self.read(reader, view)
    }

    fn read<'a>(&self, reader: &mut Reader<'a>, view: View<'a>) -> Step<T> {
        let (at, value) = (reader.position(), T::read(reader, view.scoped)?);
        let issues = self.validators.iter().flat_map(|validator| validator(&value)).collect();
        reader.validated(at, issues).map(|()| value)
    }
}

impl<T: StructuredOutput> Default for Extractor<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for Extractor<T> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), validators: self.validators.clone() }
    }
}

impl<T: StructuredOutput> fmt::Debug for Extractor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Extractor").field(&self.dump_prompt()).finish()
    }
}
