use std::sync::Arc;

use serde_json::Value;

use super::StructuredOutput;
use crate::options;
use crate::read::Reader;
use crate::report::{Issue, IssueCode};
use crate::shape::{Check, Child, Kind, Precision, Presence, ScopedRules};
use crate::syntax::escapes;

/// One field of a [`Schema`](super::Schema). Its methods match the derive's attributes.
///
/// ```
/// use feather_core::{Field, Presence, Schema};
///
/// let item = Field::object([
///     Field::string().output_name("name"),
///     Field::float().output_name("price").ge(0),
/// ]);
/// let schema = Schema::builder()
///     .field(item.output_name("items").repeatable().min_items(1))
///     .field(Field::string().output_name("note").presence(Presence::Omittable))
///     .build()?;
/// assert!(schema.extract(r#"{"items": []}"#).is_err());
/// # Ok::<(), feather_core::SchemaError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Field {
    pub(super) content: Content,
    pub(super) settings: Box<Settings>,
}

#[derive(Clone)]
pub(super) enum Content {
    /// A shape, and the validators of the Rust type that it is from.
    Ready(Child, Option<Check>),
    Object(Vec<Field>),
    Union(Vec<Field>),
    Map(Box<Field>),
}

/// Everything that the methods have set. It is checked when the schema is built.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub label: Option<String>,
    pub key: Option<String>,
    pub aliases: Vec<String>,
    pub description: String,
    pub example: Option<Value>,
    pub default: Option<Value>,
    pub presence: Option<Presence>,
    pub allowed: Option<Vec<Value>>,
    /// Each with whether it is inclusive.
    pub lower: Vec<(Value, bool)>,
    pub upper: Vec<(Value, bool)>,
    pub length: (Option<usize>, Option<usize>),
    pub items: (Option<usize>, Option<usize>),
    pub pattern: Option<String>,
    pub allow_empty: bool,
    pub in_source: bool,
    pub repeatable: bool,
    pub deny_unknown_fields: bool,
    pub validators: Vec<Check>,
}

impl Field {
    fn new(content: Content) -> Self {
        Self { content, settings: Box::default() }
    }

    fn of_kind(kind: Kind) -> Self {
        Self::new(Content::Ready(kind.into(), None))
    }

    fn with(mut self, set: impl FnOnce(&mut Settings)) -> Self {
        set(&mut self.settings);
        self
    }

    /// Text.
    pub fn string() -> Self {
        Self::of_kind(Kind::Text)
    }

    /// A whole number that fits an `i64` or a `u64`.
    pub fn integer() -> Self {
        Self::of_kind(Kind::Integer { min: i64::MIN.into(), max: u64::MAX.into() })
    }

    /// An `f64`.
    pub fn float() -> Self {
        Self::of_kind(Kind::Float(Precision::Double))
    }

    /// `true` or `false`.
    pub fn boolean() -> Self {
        Self::of_kind(Kind::Bool)
    }

    /// An object with these fields.
    pub fn object(fields: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Content::Object(fields.into_iter().collect()))
    }

    /// Any one of these, which need no names. For a tagged union, give each object a string field
    /// with one allowed value.
    pub fn union(variants: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Content::Union(variants.into_iter().collect()))
    }

    /// An object with any keys, and such a value under each.
    pub fn map(values: Self) -> Self {
        Self::new(Content::Map(Box::new(values)))
    }

    /// A value of a Rust type, such as a date, a decimal or a derived struct.
    pub fn of<T: StructuredOutput>() -> Self {
        let issues = |value: &Value| {
            let json = escapes::to_json(value);
            let mut reader = Reader::at(&json, 0, &options::DEFAULT, &[]);
            let error = T::read(&mut reader, ScopedRules::NONE)
                .err()
                .map(|_| reader.cursor.notes.into_error(&json));
            let issues = error.iter().flat_map(|error| error.issues());
            issues.filter(|issue| issue.code() == IssueCode::Custom).cloned().collect()
        };
        let may_have_validators = !matches!(
            T::SHAPE.kind,
            Kind::Formatted(_) | Kind::Integer { .. } | Kind::Float(_) | Kind::Any
        ) || !T::SHAPE.info.description.is_empty();
        Self::new(Content::Ready(
            Child::Static(T::shape_fn),
            may_have_validators.then(|| Arc::new(issues) as Check),
        ))
    }

    /// What the source document calls it. This is also the key, unless there is an `output_name`.
    pub fn source_label(self, label: impl Into<String>) -> Self {
        self.with(|settings| settings.label = Some(label.into()))
    }

    /// Its key.
    pub fn output_name(self, key: impl Into<String>) -> Self {
        self.with(|settings| settings.key = Some(key.into()))
    }

    /// Another key that is accepted for it.
    pub fn alias(self, key: impl Into<String>) -> Self {
        self.with(|settings| settings.aliases.push(key.into()))
    }

    /// What the model should know about it.
    pub fn description(self, description: impl Into<String>) -> Self {
        self.with(|settings| settings.description = description.into())
    }

    /// A value to show in the prompt.
    pub fn example(self, example: impl Into<Value>) -> Self {
        self.with(|settings| settings.example = Some(example.into()))
    }

    /// Its value when it is missing.
    pub fn default(self, value: impl Into<Value>) -> Self {
        self.with(|settings| settings.default = Some(value.into()))
    }

    /// What happens when it is missing.
    pub fn presence(self, presence: Presence) -> Self {
        self.with(|settings| settings.presence = Some(presence))
    }

    /// The only values that it may have.
    pub fn allowed_values(self, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.with(|settings| settings.allowed = Some(values.into_iter().map(Into::into).collect()))
    }

    /// It must be greater than this. Give a date's or a decimal's bound as a string.
    pub fn gt(self, bound: impl Into<Value>) -> Self {
        self.with(|settings| settings.lower.push((bound.into(), false)))
    }

    /// It must be at least this.
    pub fn ge(self, bound: impl Into<Value>) -> Self {
        self.with(|settings| settings.lower.push((bound.into(), true)))
    }

    /// It must be less than this.
    pub fn lt(self, bound: impl Into<Value>) -> Self {
        self.with(|settings| settings.upper.push((bound.into(), false)))
    }

    /// It must be at most this.
    pub fn le(self, bound: impl Into<Value>) -> Self {
        self.with(|settings| settings.upper.push((bound.into(), true)))
    }

    /// The fewest characters.
    pub fn min_length(self, characters: usize) -> Self {
        self.with(|settings| settings.length.0 = Some(characters))
    }

    /// The most characters.
    pub fn max_length(self, characters: usize) -> Self {
        self.with(|settings| settings.length.1 = Some(characters))
    }

    /// Makes `""` a value, where it would mean that the field is missing.
    pub fn allow_empty(self) -> Self {
        self.with(|settings| settings.allow_empty = true)
    }

    /// It must be found in the [source](crate::Options::source).
    pub fn in_source(self) -> Self {
        self.with(|settings| settings.in_source = true)
    }

    /// A regular expression that must match somewhere in the text.
    #[cfg(feature = "regex")]
    pub fn pattern(self, pattern: impl Into<String>) -> Self {
        self.with(|settings| settings.pattern = Some(pattern.into()))
    }

    /// Makes it a list of such values. The other rules reach its elements.
    pub fn repeatable(self) -> Self {
        self.with(|settings| settings.repeatable = true)
    }

    /// The fewest items.
    pub fn min_items(self, items: usize) -> Self {
        self.with(|settings| settings.items.0 = Some(items))
    }

    /// The most items.
    pub fn max_items(self, items: usize) -> Self {
        self.with(|settings| settings.items.1 = Some(items))
    }

    /// Makes an undeclared key in this object an issue, where it would be skipped.
    pub fn deny_unknown_fields(self) -> Self {
        self.with(|settings| settings.deny_unknown_fields = true)
    }

    /// Checks the whole value, once it has passed its other rules. Not run when it is missing.
    pub fn validate(
        self,
        validator: impl Fn(&Value) -> Result<(), Issue> + Send + Sync + 'static,
    ) -> Self {
        self.with(|settings| {
            settings
                .validators
                .push(Arc::new(move |value| validator(value).err().into_iter().collect()))
        })
    }
}

impl std::fmt::Debug for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Field")
            .field("key", &self.settings.key)
            .field("label", &self.settings.label)
            .finish_non_exhaustive()
    }
}
