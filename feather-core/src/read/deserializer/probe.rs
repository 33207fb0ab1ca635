//! A deserializer with no data. It follows one way into a type, and reports the hint at its end.

use std::any::type_name;
use std::cell::Cell;

use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Visitor};

use crate::read::Read;
use crate::shape::Shape;

pub(super) type Names = &'static [&'static str];

/// One step into a value.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// Into an option or a list.
    Inner,
    Key(&'static str),
    Variant(&'static str),
}

/// What a type asks for. A struct and an enum come with the name of their visitor's type.
#[derive(Clone, Copy)]
pub(super) enum Hint {
    Any,
    Scalar(fn() -> &'static Shape),
    Option,
    List,
    Tuple,
    Map,
    Struct(&'static str, Names),
    Enum(&'static str, Names),
    UnitVariant,
}

pub(super) fn ask<T: DeserializeOwned>(way: &[Turn]) -> Hint {
    let hint = Cell::new(Hint::Any);
    _ = T::deserialize(Probe { way, hint: &hint });
    hint.get()
}

#[derive(Clone, Copy)]
struct Probe<'p> {
    way: &'p [Turn],
    hint: &'p Cell<Hint>,
}

impl<'p> Probe<'p> {
    fn report<T>(self, hint: Hint) -> Result<T, Error> {
        self.hint.set(if self.way.is_empty() { hint } else { Hint::Any });
        Err(Error::custom("a probe holds no data"))
    }

    /// The next turn, or else the report of `hint`.
    fn turn(self, hint: Hint) -> Result<Turned<'p>, Error> {
        let Some((turn, way)) = self.way.split_first() else { return self.report(hint) };
        let name = match turn {
            Turn::Inner => "",
            Turn::Key(name) | Turn::Variant(name) => name,
        };
        Ok(Turned { name, inside: Some(Probe { way, ..self }) })
    }
}

/// A container with one item, under `name`.
struct Turned<'p> {
    name: &'static str,
    inside: Option<Probe<'p>>,
}

impl<'p> Turned<'p> {
    fn take(&mut self) -> Result<Probe<'p>, Error> {
        self.inside.take().ok_or_else(|| Error::custom("a probe has one item"))
    }
}

macro_rules! scalars {
    ($($hint:ident => $of:ty,)*) => {$(
        fn $hint<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            self.report(Hint::Scalar(<$of>::shape_fn))
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Error;

    scalars! {
        deserialize_bool => bool, deserialize_f32 => f32, deserialize_f64 => f64,
        deserialize_i8 => i8, deserialize_i16 => i16, deserialize_i32 => i32,
        deserialize_i64 => i64, deserialize_i128 => i128, deserialize_u8 => u8,
        deserialize_u16 => u16, deserialize_u32 => u32, deserialize_u64 => u64,
        deserialize_u128 => u128, deserialize_char => String, deserialize_str => String,
        deserialize_string => String, deserialize_unit => (),
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.report(Hint::Any)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self.turn(Hint::Option)?.take()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.turn(Hint::List)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value, Error> {
        self.report(Hint::Tuple)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.turn(Hint::Map)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(self.turn(Hint::Struct(type_name::<V>(), keys))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.turn(Hint::Enum(type_name::<V>(), names))?)
    }

    serde::forward_to_deserialize_any! {
        bytes byte_buf unit_struct tuple_struct identifier ignored_any
    }
}

impl<'de> de::SeqAccess<'de> for Turned<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        seed.deserialize(self.take()?).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Turned<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.inside.map(|_| seed.deserialize(StrDeserializer::new(self.name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.take()?)
    }
}

impl<'de, 'p> de::EnumAccess<'de> for Turned<'p> {
    type Error = Error;
    type Variant = Probe<'p>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        mut self,
        seed: S,
    ) -> Result<(S::Value, Probe<'p>), Error> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self.take()?))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.report(Hint::UnitVariant)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value, Error> {
        self.report(Hint::Tuple)
    }

    fn struct_variant<V: Visitor<'de>>(self, keys: Names, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self, "", keys, visitor)
    }
}
