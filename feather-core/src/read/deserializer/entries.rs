//! A map, as serde pulls its entries.

use std::borrow::Cow;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use smallvec::SmallVec;

use super::{Deserializer, Failed, check_by_shape, visit_rewritten, visit_text};
use crate::read::any::ANY;
use crate::read::{Read, Reader};
use crate::report::RepairKind;
use crate::shape::{Kind, View};
use crate::syntax::{Frame, Step, Stop, Within};

struct Entries<'r, 'a, 'de> {
    /// With the shape of a value.
    next: Deserializer<'r, 'a, 'de>,
    frame: Frame<'a>,
    /// The key whose value is next.
    key: Option<Cow<'a, str>>,
    /// serde's maps keep the last of two values in silence, so repeats are looked for here.
    hashes: SmallVec<u64, 8>,
    is_open: bool,
}

#[inline]
pub(super) fn visit<'de, V: Visitor<'de>>(
    map: Deserializer<'_, '_, 'de>,
    visitor: V,
) -> Result<V::Value, Failed> {
    if !map.reader.at_opener(Within::Object) {
        let (at, json) = (map.reader.pos, decoded(map.reader)?);
        return visit_rewritten(map, (&json, at), |map| visit(map, visitor));
    }
    let shape = match &map.shape.kind {
        Kind::Map { value, .. } => value.get(&[]),
        _ => ANY,
    };
    let frame = map.reader.open_object(None)?;
    let next = Deserializer { shape, ..map };
    let mut entries = Entries { next, frame, key: None, hashes: SmallVec::new(), is_open: true };
    let result = visitor.visit_map(&mut entries);
    entries.finish()?;
    result
}

/// The object in a string.
#[cold]
fn decoded(reader: &mut Reader<'_>) -> Step<String> {
    let at = reader.pos;
    match if reader.exact { None } else { reader.encoded(Within::Object)? } {
        Some(json) => {
            reader.repaired(RepairKind::Coerced, at);
            Ok(json)
        }
        None => reader.wrong_type(View::root(serde_json::Map::SHAPE)),
    }
}

impl Entries<'_, '_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key(&mut self) -> Step<Option<&str>> {
        let reader = &mut *self.next.reader;
        if !self.is_open || !reader.next_item_of(Within::Object, &mut self.frame)? {
            self.is_open = false;
            return Ok(None);
        }
        let key = reader.key()?;
        reader.seek_value()?;
        self.hashes.push(hash(key.as_bytes()));
        Ok(Some(self.key.insert(key)))
    }

    /// Reads the entries that serde did not ask for, and compares any repeated keys.
    #[inline(never)]
    fn finish(&mut self) -> Step {
        if self.next.reader.notes.fault().is_some() {
            return Err(Stop::Fatal);
        }
        while self.is_open && (self.key.is_some() || self.next_key()?.is_some()) {
            let (len, reader) = (self.next.reader.notes.len(), &mut *self.next.reader);
            let step = check_by_shape(reader, self.next.shape);
            reader.notes.under_key(len, &self.key.take().unwrap_or_default());
            step?;
        }
        self.hashes.sort_unstable();
        if self.hashes.array_windows().any(|[one, next]| one == next) {
            self.next.reader.refuse_conflicts(self.frame.start, View::root(self.next.shape))?;
        }
        Ok(())
    }
}

/// Two keys that collide only cost a second look at the object.
#[inline]
fn hash(key: &[u8]) -> u64 {
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (words, rest) = key.as_chunks();
    let last = rest.iter().fold(key.len() as u64, |word, byte| word << 8 | u64::from(*byte));
    words.iter().map(|word| u64::from_le_bytes(*word)).fold(mix(0, last), mix)
}

impl<'de> MapAccess<'de> for Entries<'_, '_, 'de> {
    type Error = Failed;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failed> {
        let lent = self.next.lent;
        self.next_key()?.map(|text| seed.deserialize(Key { text, lent })).transpose()
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Failed> {
        let Deserializer { ref mut reader, lent, shape } = self.next;
        let len = reader.notes.len();
        let step = Deserializer { reader, lent, shape }.seed(seed);
        reader.notes.under_key(len, &self.key.take().unwrap_or_default());
        Ok(step?)
    }
}

/// A key. It is never coerced, since two spellings of one key would overwrite each other.
pub(super) struct Key<'k, 'de> {
    pub text: &'k str,
    pub lent: &'de str,
}

macro_rules! parsed {
    ($($hint:ident => $visit:ident($of:ty),)*) => {$(
        fn $hint<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
            let is_json = crate::syntax::number::is_json(self.text) && self.text != "-0";
            match self.text.parse::<$of>() {
                Ok(value) if is_json || matches!(self.text, "true" | "false") => visitor.$visit(value),
                _ => visitor.visit_str(self.text),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Key<'_, 'de> {
    type Error = Failed;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        visit_text(self.lent, self.text, visitor)
    }

    parsed! {
        deserialize_bool => visit_bool(bool),
        deserialize_i8 => visit_i8(i8),
        deserialize_i16 => visit_i16(i16),
        deserialize_i32 => visit_i32(i32),
        deserialize_i64 => visit_i64(i64),
        deserialize_i128 => visit_i128(i128),
        deserialize_u8 => visit_u8(u8),
        deserialize_u16 => visit_u16(u16),
        deserialize_u32 => visit_u32(u32),
        deserialize_u64 => visit_u64(u64),
        deserialize_u128 => visit_u128(u128),
        deserialize_f32 => visit_f32(f32),
        deserialize_f64 => visit_f64(f64),
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failed> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failed> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failed> {
        visitor.visit_enum(StrDeserializer::new(self.text))
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
        ignored_any
    }
}
