use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::{Extracted, ReplyStream, SchemaBuilder, StructuredOutput, extracted, values};
#[cfg(feature = "json-schema-export")]
use crate::json_schema::{self, Provider};
use crate::options::{self, Mode, Options};
use crate::prompt::{self, PromptOptions};
use crate::read::Reader;
use crate::read::typed::{Verdict, verdict_of};
#[cfg(feature = "json-schema-export")]
use crate::report::SchemaError;
use crate::report::{Error, ErrorKind, IssueCode, Locale};
use crate::shape::{Root, Rules, Slot, View};
use crate::source;
use crate::syntax::{Step, escapes};

/// A type that is described at run time. It reads a reply into normalised JSON.
///
/// Cloning is cheap.
///
/// ```
/// use feather_core::{Field, Schema, serde_json::json};
///
/// let schema = Schema::builder()
///     .field(Field::string().source_label("Company name").output_name("name"))
///     .field(Field::integer().output_name("quantity").gt(0))
///     .build()?;
/// let order = schema.extract("{'Company name': 'Acme Corp', quantity: '12'}")?;
/// assert_eq!(order, json!({"name": "Acme Corp", "quantity": 12}));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Schema(Arc<Described>);

type AnyVerdict = dyn for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step + Send + Sync;

struct Described {
    root: Root,
    /// A Rust type's own reader, which runs its validators.
    verdict: Option<Arc<AnyVerdict>>,
    /// The same for each element, if the type is a list.
    element_verdict: Option<Verdict>,
    /// What `Strict` reads in place of the root.
    strict: Option<Slot>,
    /// The variant of an enum, if this is the schema of a tool's arguments.
    #[cfg(feature = "tools")]
    variant: Option<crate::tools::Chosen>,
}

impl Described {
    fn new(root: Root) -> Self {
        Self {
            root,
            verdict: None,
            element_verdict: None,
            strict: None,
            #[cfg(feature = "tools")]
            variant: None,
        }
    }
}

/// Reads a reply into a `T` under a schema: a type's own, or one that gives JSON.
pub(super) type Extract<T> =
    dyn Fn(&Schema, &str, &Options) -> Result<Extracted<T>, Error> + Send + Sync;

impl Schema {
    /// Starts a schema whose fields are given one by one.
    pub fn builder() -> SchemaBuilder {
        SchemaBuilder::default()
    }

    /// The schema of a Rust type. It gives the same prompts and issues as the type does.
    pub fn of<T: StructuredOutput>() -> Self {
        Self::with_verdict::<T>(root_of::<T>(), verdict_of::<T>)
    }

    pub(super) fn with_verdict<T: StructuredOutput>(
        root: Root,
        verdict: impl for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step + Send + Sync + 'static,
    ) -> Self {
        let (verdict, element_verdict) =
            (Some(Arc::new(verdict) as Arc<AnyVerdict>), T::ELEMENT_VERDICT);
        Self(Arc::new(Described { verdict, element_verdict, ..Described::new(root) }))
    }

    /// Enough for prompts, without the type's reader in the binary.
    pub(super) fn described<T: StructuredOutput>() -> Self {
        Self::new(root_of::<T>())
    }

    pub(super) fn new(root: Root) -> Self {
        Self(Arc::new(Described::new(root)))
    }

    #[cfg(feature = "tools")]
    pub(crate) fn of_variant(root: Root, variant: crate::tools::Chosen) -> Self {
        Self(Arc::new(Described { variant: Some(variant), ..Described::new(root) }))
    }

    #[cfg(feature = "tools")]
    pub(crate) fn variant(&self) -> Option<crate::tools::Chosen> {
        self.0.variant
    }

    /// Imports a JSON Schema, such as pydantic, zod or schemars emit.
    ///
    /// It keeps JSON Schema's meaning: `""` and `null` are values where it allows them, undeclared
    /// keys are kept unless it forbids them, and every keyword is checked.
    ///
    /// ```
    /// use feather_core::{Schema, serde_json::json};
    ///
    /// let schema = Schema::from_json_schema(&json!({"type": "array", "items": {"type": "integer"}}))?;
    /// assert_eq!(schema.extract("[1, '2',]")?, json!([1, 2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When it is not a valid JSON Schema, or has a `$ref` that leads outside it or nowhere.
    #[cfg(feature = "json-schema")]
    pub fn from_json_schema(document: &Value) -> Result<Self, SchemaError> {
        let (root, strict) = json_schema::import(document)?;
        Ok(Self(Arc::new(Described { strict: Some(strict), ..Described::new(root) })))
    }

    /// About how much memory an imported schema may come to hold, for a cache that has a limit.
    #[cfg(feature = "json-schema")]
    pub fn estimated_bytes(&self) -> usize {
        self.0.root.bytes
    }

    /// The schema as JSON Schema draft 2020-12, with keys in their declared order. An imported
    /// schema gives its own document back.
    #[cfg(feature = "json-schema-export")]
    pub fn to_json_schema(&self) -> Value {
        json_schema::standard(&self.0.root)
    }

    /// The schema in the form that a provider's structured output accepts.
    ///
    /// A rule that the provider can't take moves into the description, and
    /// [`extract`](Self::extract) still enforces it.
    ///
    /// ```
    /// use feather_core::{Provider, Schema, StructuredOutput};
    ///
    /// let form = Schema::of::<Vec<u8>>().to_json_schema_for(Provider::OpenAi)?;
    /// assert_eq!(form["properties"]["value"]["type"], "array"); // The root has to be an object.
    /// assert_eq!(Vec::<u8>::extract(r#"{"value": [1, 2]}"#)?, [1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When the provider has no way to express the type, or the schema is over its limits.
    #[cfg(feature = "json-schema-export")]
    pub fn to_json_schema_for(&self, provider: Provider) -> Result<Value, SchemaError> {
        json_schema::for_provider(&self.0.root, provider)
    }

    /// See [`StructuredOutput::dump_prompt`].
    pub fn dump_prompt(&self) -> String {
        prompt::render_default(&self.0.root)
    }

    /// See [`StructuredOutput::dump_prompt_with`].
    pub fn dump_prompt_with(&self, options: &PromptOptions) -> String {
        prompt::render(&self.0.root, options)
    }

    /// See [`StructuredOutput::extract`].
    ///
    /// # Errors
    ///
    /// When there is no answer, more than one, or one that is cut off, unreadable or invalid.
    pub fn extract(&self, reply: &str) -> Result<Value, Error> {
        source::require(&self.0.root, &options::DEFAULT)?;
        extracted::value(reply, &self.0.root.view(), |reader, view| self.read(reader, view))
    }

    /// See [`StructuredOutput::extract_with`].
    ///
    /// # Errors
    ///
    /// As for [`extract`](Self::extract).
    pub fn extract_with(&self, reply: &str, options: &Options) -> Result<Extracted<Value>, Error> {
        source::require(&self.0.root, options)?;
        let read = |view| {
            extracted::reported(reply, view, options, |reader, view| self.read(reader, view))
        };
        let Some(strict) = self.0.strict.as_ref().filter(|_| options.mode == Mode::Strict) else {
            return read(self.0.root.view());
        };
        // The check gives the verdict. Only the guide knows the types, and so what to say and to cite.
        let guided = || read(self.0.root.view());
        let is_invalid = |error: &Error| error.kind() == ErrorKind::Invalid;
        let is_made_up = |error: &Error| {
            error.issues().iter().any(|issue| issue.code() == IssueCode::NotInSource)
        };
        match read(View::of(strict, &[])) {
            Err(error) if is_invalid(&error) => {
                Err(guided().err().filter(is_invalid).unwrap_or(error))
            }
            Ok(found) if options.source.is_some() => match guided() {
                Ok(Extracted { citations, .. }) => Ok(Extracted { citations, ..found }),
                Err(error) if is_made_up(&error) => Err(error),
                Err(_) => Ok(found),
            },
            verdict => verdict,
        }
    }

    /// See [`StructuredOutput::from_value`].
    ///
    /// # Errors
    ///
    /// When it is invalid.
    pub fn from_value(&self, value: &Value) -> Result<Value, Error> {
        source::require(&self.0.root, &options::DEFAULT)?;
        values::parsed(&escapes::to_json(value), self.0.root.view(), |reader, view| {
            self.read(reader, view)
        })
    }

    /// See [`StructuredOutput::stream`].
    pub fn stream(&self) -> ReplyStream<Value> {
        self.stream_with(&Options::new())
    }

    /// See [`StructuredOutput::stream_with`].
    pub fn stream_with(&self, options: &Options) -> ReplyStream<Value> {
        ReplyStream::new(self.clone(), options, Self::extract_with)
    }

    /// A prompt that asks a model, which may be a cheaper one, to mend a refused reply. It holds
    /// the format, the whole reply and what is wrong with it.
    ///
    /// That model does not see the source, so this is a last resort. Don't use it for a reply that
    /// is [truncated](crate::ErrorKind::Truncated) or has [no answer](crate::ErrorKind::NotFound):
    /// the model could only invent the rest. Read what comes back with `extract`.
    pub fn repair_prompt(&self, reply: &str, error: &Error) -> String {
        self.repair_prompt_in(self.locale(), reply, error)
    }

    /// Like [`repair_prompt`](Self::repair_prompt), in the given locale.
    pub fn repair_prompt_in(&self, locale: Locale, reply: &str, error: &Error) -> String {
        prompt::mend(self.0.root.view(), reply, error, locale)
    }

    pub(super) fn locale(&self) -> Locale {
        self.0.root.view().locale()
    }

    pub(crate) fn root(&self) -> &Root {
        &self.0.root
    }

    /// Reads one element of the list at the root, with the validators of a Rust type.
    pub(super) fn read_element<'a>(&self, reader: &mut Reader<'a>, view: View<'a>) -> Step<Value> {
        match self.0.element_verdict {
            Some(verdict) => reader.value_after(verdict, view),
            None => reader.value(view),
        }
    }

    #[inline]
    fn read<'a>(&self, reader: &mut Reader<'a>, view: View<'a>) -> Step<Value> {
        match &self.0.verdict {
            Some(verdict) => reader.value_after(&**verdict, view),
            None => reader.value(view),
        }
    }
}

fn root_of<T: StructuredOutput>() -> Root {
    Root::new(Slot::new(T::shape_fn, Rules::NONE))
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Schema").field(&self.dump_prompt()).finish()
    }
}
