use std::sync::Arc;

use serde_json::Value;

use super::{Field, Schema, compile};
use crate::report::{Issue, Locale, SchemaError};
use crate::shape::{Check, Child, Kind, Root, Rules, Shape, Slot, TypeInfo};

/// Builds a [`Schema`]. Start with [`Schema::builder`].
#[derive(Clone, Default)]
#[must_use]
pub struct SchemaBuilder {
    fields: Vec<Field>,
    root: Option<Field>,
    instruction: String,
    locale: Option<Locale>,
    validators: Vec<Check>,
}

impl SchemaBuilder {
    /// Adds a field to the object at the root.
    pub fn field(mut self, field: Field) -> Self {
        self.fields.push(field);
        self
    }

    /// Adds several fields.
    pub fn fields(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.fields.extend(fields);
        self
    }

    /// Makes the root a list, a scalar, a choice or a union, in place of an object with fields.
    ///
    /// ```
    /// use feather_core::{Field, Schema};
    ///
    /// let schema = Schema::builder().root(Field::string().allowed_values(["spam", "ham"])).build()?;
    /// assert_eq!(schema.extract("Verdict: **Spam**")?, "spam");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn root(mut self, root: Field) -> Self {
        self.root = Some(root);
        self
    }

    /// Sets the opening line of the prompt.
    pub fn instruction(mut self, instruction: impl Into<String>) -> Self {
        self.instruction = instruction.into();
        self
    }

    /// Sets the language of prompts and retry messages.
    pub fn locale(mut self, locale: Locale) -> Self {
        self.locale = Some(locale);
        self
    }

    /// Adds a check across fields, which runs once they are all valid.
    pub fn validate(
        mut self,
        validator: impl Fn(&Value) -> Vec<Issue> + Send + Sync + 'static,
    ) -> Self {
        self.validators.push(Arc::new(validator));
        self
    }

    /// Checks the schema, and makes it ready to use.
    ///
    /// # Errors
    ///
    /// When a field has no name or shares one, or has rules that contradict each other, its type,
    /// its example or its default.
    pub fn build(self) -> Result<Schema, SchemaError> {
        let root = match self.root {
            Some(_) if !self.fields.is_empty() => {
                return Err(SchemaError::new("give either fields or a root, not both"));
            }
            Some(root) => root,
            None => Field::object(self.fields),
        };
        let info = TypeInfo {
            instruction: self.instruction.as_str().into(),
            locale: self.locale,
            ..TypeInfo::NONE.clone()
        };
        let slot = compile::unnamed(&root)?;
        // The reader is quickest on a root that has nothing around it.
        let slot = match &slot.shape {
            Child::Owned(shape) => {
                let shape =
                    Child::Owned(Arc::new(Shape { kind: shape.kind.clone(), info: info.into() }));
                let mut rules = Rules::clone(&slot.rules);
                rules.checks = rules.checks.iter().cloned().chain(self.validators).collect();
                Slot::owned(shape, rules)
            }
            _ => {
                let mut rules = Rules::new();
                rules.checks = self.validators.into_iter().collect();
                Slot::owned(
                    Child::Owned(Arc::new(Shape { kind: Kind::Newtype(slot), info: info.into() })),
                    rules,
                )
            }
        };
        Ok(Schema::new(Root::new(slot)))
    }
}

impl std::fmt::Debug for SchemaBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SchemaBuilder")
            .field("fields", &self.fields)
            .field("root", &self.root)
            .finish_non_exhaustive()
    }
}
