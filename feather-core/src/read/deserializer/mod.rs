//! A `serde::Deserializer` on the reader. serde's hints pick the same functions that derived code
//! calls, so keys are folded and values coerced in the same way.

mod elements;
mod entries;
mod error;
mod outline;
mod probe;
mod structs;
mod variants;

use std::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::any::{ANY, Scalar};
use super::{Read, Reader};
use crate::shape::{Kind, ScopedRules, Shape, View};
use crate::syntax::{Step, Stop, Within};
use error::Failed;
pub use outline::outline;

/// The name under which serde_json's `RawValue` asks for a value's text.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// The value at the cursor.
pub struct Deserializer<'r, 'a, 'de> {
    reader: &'r mut Reader<'a>,
    /// The text that serde may borrow from. A part that was decoded from it is read from a copy.
    lent: &'de str,
    /// What is known of the type, which may be nothing.
    shape: &'a Shape,
}

/// Reads the value that is here with a function such as `deserialize_with` names.
pub fn through_serde<'a, T>(
    reader: &mut Reader<'a>,
    deserialize: impl FnOnce(Deserializer<'_, 'a, 'a>) -> Result<T, Failed>,
) -> Step<T> {
    Deserializer { lent: reader.text, reader, shape: ANY }.read(deserialize)
}

/// Reads the value that is here through its `Deserialize`.
pub fn deserialized<T: DeserializeOwned>(reader: &mut Reader<'_>) -> Step<T> {
    deserialized_as(reader, outline::<T>())
}

#[inline]
pub fn deserialized_as<'a, T: DeserializeOwned>(
    reader: &mut Reader<'a>,
    shape: &'a Shape,
) -> Step<T> {
    #[inline]
    fn read<'a, T: DeserializeOwned>(reader: &mut Reader<'a>, shape: &'a Shape) -> Step<T> {
        Deserializer { lent: reader.text, reader, shape }.seed(PhantomData)
    }
    if !reader.salvages() {
        return read(reader, shape);
    }
    // serde can't give back a member that turns out to be cut off, so the cut is made first.
    let (at, json) = (reader.pos, reader.json_text()?);
    reader.read_part(&json, at, |part| read(part, shape))
}

impl<'a, 'de> Deserializer<'_, 'a, 'de> {
    #[inline(always)]
    fn seed<S: DeserializeSeed<'de>>(self, seed: S) -> Step<S::Value> {
        self.read(|value| seed.deserialize(value))
    }

    /// Leaves the cursor past the value, and any refusal in its notes.
    #[inline(always)]
    fn read<T>(
        self,
        deserialize: impl FnOnce(Deserializer<'_, 'a, 'de>) -> Result<T, Failed>,
    ) -> Step<T> {
        let Self { reader, lent, shape } = self;
        let (at, len) = (reader.pos, reader.notes.len());
        match deserialize(Deserializer { reader, lent, shape }) {
            Ok(value) if reader.pos != at && reader.notes.len() == len => Ok(value),
            Ok(value) => error::after_success(reader, at, len).map(|()| value),
            Err(failed) => Err(failed.note(reader, shape, at)),
        }
    }

    #[inline(always)]
    fn scalar<T: Read>(self) -> Result<T, Failed> {
        Ok(T::read(self.reader, ScopedRules::NONE)?)
    }
}

#[inline(always)]
fn visit_text<'de, V: Visitor<'de>>(
    lent: &'de str,
    text: &str,
    visitor: V,
) -> Result<V::Value, Failed> {
    // `str::substr_range` does the same, but is not inlined.
    match lent.as_bytes().subslice_range(text.as_bytes()).and_then(|span| lent.get(span)) {
        Some(text) => visitor.visit_borrowed_str(text),
        None => visitor.visit_str(text),
    }
}

fn visit_number<'de, V: Visitor<'de>>(
    number: &serde_json::Number,
    visitor: V,
) -> Result<V::Value, Failed> {
    match (number.as_u64(), number.as_i64()) {
        (Some(value), _) => visitor.visit_u64(value),
        (_, Some(value)) => visitor.visit_i64(value),
        _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
    }
}

macro_rules! scalars {
    ($($hint:ident => $visit:ident,)*) => {$(
        #[inline]
        fn $hint<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
            visitor.$visit(self.scalar()?)
        }
    )*};
}

/// Hints that are read as another one is.
macro_rules! same_as {
    ($($hint:ident($($unused:ty),*) => $other:ident,)*) => {$(
        #[inline]
        fn $hint<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Failed> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Deserializer<'_, '_, 'de> {
    type Error = Failed;

    scalars! {
        deserialize_bool => visit_bool,
        deserialize_i8 => visit_i8,
        deserialize_i16 => visit_i16,
        deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64,
        deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8,
        deserialize_u16 => visit_u16,
        deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64,
        deserialize_u128 => visit_u128,
        deserialize_f32 => visit_f32,
        deserialize_f64 => visit_f64,
    }

    same_as! {
        deserialize_char() => deserialize_str,
        deserialize_string() => deserialize_str,
        deserialize_identifier() => deserialize_str,
        deserialize_bytes() => deserialize_any,
        deserialize_byte_buf() => deserialize_any,
        deserialize_unit_struct(&'static str) => deserialize_unit,
        deserialize_tuple(usize) => deserialize_seq,
        deserialize_tuple_struct(&'static str, usize) => deserialize_seq,
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        let at = self.reader.pos;
        if let Some(text) = self.reader.plain_string() {
            visit_text(self.lent, text, visitor)
        } else if let Some(number) = self.reader.plain_json_number(crate::shape::Rules::NONE) {
            visit_number(&number, visitor)
        } else if self.reader.at_opener(Within::Object) {
            self.deserialize_map(visitor)
        } else if self.reader.at_list() {
            self.deserialize_seq(visitor)
        } else {
            match self.reader.untyped_scalar()? {
                Scalar::Text(std::borrow::Cow::Owned(text)) => visitor.visit_string(text),
                Scalar::Text(text) => visit_text(self.lent, &text, visitor),
                Scalar::Number(json) => visit_number(&self.reader.json_number(&json, at)?, visitor),
                Scalar::Bool(value) => visitor.visit_bool(value),
                Scalar::Null => visitor.visit_unit(),
            }
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        if let Some(text) = self.reader.plain_string() {
            return visit_text(self.lent, text, visitor);
        }
        let at = self.reader.pos;
        let text = self.reader.text(View::root(String::SHAPE))?;
        // Some visitors take only borrowed text, and other quotes are no reason to refuse them.
        let written = &self.reader.text[at..self.reader.pos];
        let margin = written.len().saturating_sub(text.len()) / 2;
        match written.get(margin..margin + text.len()).filter(|inside| **inside == text) {
            Some(inside) => visit_text(self.lent, inside, visitor),
            None => visitor.visit_string(text),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        let shape = match &self.shape.kind {
            Kind::Optional(inner) => inner.get(&[]),
            _ => ANY,
        };
        let optional = if std::ptr::eq(shape, ANY) { Option::<String>::SHAPE } else { self.shape };
        if self.reader.none(|_| View::root(optional))? {
            visitor.visit_none()
        } else {
            visitor.visit_some(Deserializer { shape, ..self })
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        self.scalar().and_then(|()| visitor.visit_unit())
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failed> {
        if name != RAW_VALUE {
            return visitor.visit_newtype_struct(self);
        }
        visitor.visit_map(MapDeserializer::new([(name, self.reader.json_text()?)].into_iter()))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        elements::visit(self, visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        entries::visit(self, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failed> {
        let is_known = matches!(self.shape.kind, Kind::Object(_));
        let shape = if is_known { self.shape } else { outline::of_struct(keys) };
        structs::visit(Deserializer { shape, ..self }, visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failed> {
        let is_known = matches!(self.shape.kind, Kind::Union(_));
        let shape = if is_known { self.shape } else { outline::of_enum(names) };
        variants::visit(Deserializer { shape, ..self }, visitor)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        self.reader.skip_value()?;
        visitor.visit_unit()
    }
}

/// Reads JSON that was made of the value at `at`, where that is not written as serde asks for it.
#[cold]
fn visit_rewritten<'de, T>(
    Deserializer { reader, lent, shape }: Deserializer<'_, '_, 'de>,
    (json, at): (&str, usize),
    visit: impl FnOnce(Deserializer<'_, '_, 'de>) -> Result<T, Failed>,
) -> Result<T, Failed> {
    Ok(reader.read_part(json, at, |reader| Deserializer { reader, lent, shape }.read(visit))?)
}

/// Passes over a value that serde no longer wants, and notes its issues, so that one retry message
/// names them all.
#[cold]
fn check_by_shape<'a>(reader: &mut Reader<'a>, shape: &'a Shape) -> Step {
    match shape.kind {
        Kind::Any => reader.skip_value(),
        _ => match reader.value(View::root(shape)) {
            Err(Stop::Fatal) => Err(Stop::Fatal),
            _ => Ok(()),
        },
    }
}
