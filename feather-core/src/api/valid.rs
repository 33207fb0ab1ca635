use std::fmt;
use std::ops::Deref;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, Serializer};

use super::{StructuredOutput, values};
use crate::read::typed;
use crate::report::Error;
use crate::shape::View;
use crate::syntax::escapes;
use crate::{options, source, write};

/// A `T` that has passed its rules, for clients that ask for `Deserialize` or `JsonSchema`.
///
/// Its `Deserialize` coerces and validates as Feather does, and its `Serialize` uses the model's
/// keys. With the feature `schemars`, its `JsonSchema` states Feather's rules. `T` needs none of
/// these derives, but for `Serialize`.
///
/// ```
/// use feather_core::{StructuredOutput, Valid};
///
/// #[derive(Debug, StructuredOutput)]
/// struct Rating {
///     #[feather(le = 5)]
///     stars: u8,
/// }
///
/// let rating: Valid<Rating> = serde_json::from_str(r#"{"Stars": "4"}"#)?;
/// assert_eq!(rating.stars, 4);
/// assert!(serde_json::from_str::<Valid<Rating>>(r#"{"stars": 99}"#).is_err());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Valid<T>(T);

impl<T> Valid<T> {
    /// Wraps a value that was built in code.
    ///
    /// # Errors
    ///
    /// As for [`StructuredOutput::check`].
    pub fn new(value: T) -> Result<Self, Error>
    where
        T: StructuredOutput + Serialize,
    {
        value.check().map(|()| Self(value))
    }

    /// The value itself.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Valid<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'de, T: StructuredOutput> Deserialize<'de> for Valid<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        source::require_for_type(T::SHAPE, &options::DEFAULT).map_err(de::Error::custom)?;
        let mut json = String::new();
        Transcript(&mut json).deserialize(from)?;
        values::parsed(&json, View::root(T::SHAPE), typed::read)
            .map(Self)
            .map_err(de::Error::custom)
    }
}

impl<T: StructuredOutput + Serialize> Serialize for Valid<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        write::json(&self.0, View::root(T::SHAPE)).map_err(ser::Error::custom)?.serialize(to)
    }
}

#[cfg(feature = "schemars")]
impl<T: StructuredOutput> schemars::JsonSchema for Valid<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        Some(&*T::SHAPE.info.name).filter(|name| !name.is_empty()).unwrap_or("Value").into()
    }

    fn schema_id() -> std::borrow::Cow<'static, str> {
        std::any::type_name::<Self>().into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        // No other definition has this prefix, since each use of one adds to their number.
        let prefix = format!("Valid{}_", generator.definitions().len());
        let folder =
            generator.settings().definitions_path.trim_start_matches('#').trim_end_matches('/');
        let (schema, definitions) =
            crate::json_schema::embedded(View::root(T::SHAPE), &format!("#{folder}/{prefix}"));
        generator.definitions_mut().extend(
            definitions.into_iter().map(|(name, schema)| (format!("{prefix}{name}"), schema)),
        );
        schema.into()
    }
}

/// Writes any value as JSON text. A `Value` would keep only the last of two equal keys.
struct Transcript<'j>(&'j mut String);

impl Transcript<'_> {
    fn scalar<E>(self, value: impl Serialize) -> Result<(), E> {
        *self.0 += &escapes::to_json(&value);
        Ok(())
    }

    fn close<E>(self, closer: char) -> Result<(), E> {
        self.0.truncate(self.0.trim_end_matches(',').len());
        self.0.push(closer);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Transcript<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($of:ty)),*) => {$(
        fn $visit<E>(self, value: $of) -> Result<(), E> {
            self.scalar(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Transcript<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_str(&str)
    );

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        if value.is_finite() {
            self.scalar(value)
        } else {
            Err(E::invalid_value(de::Unexpected::Float(value), &self))
        }
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.scalar(())
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.scalar(())
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.deserialize(from)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.0.push('[');
        while items.next_element_seed(Transcript(self.0))?.is_some() {
            self.0.push(',');
        }
        self.close(']')
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        self.0.push('{');
        while members.next_key_seed(Transcript(self.0))?.is_some() {
            self.0.push(':');
            members.next_value_seed(Transcript(self.0))?;
            self.0.push(',');
        }
        self.close('}')
    }
}
