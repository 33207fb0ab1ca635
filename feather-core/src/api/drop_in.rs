//! Reading for types that have only `Deserialize`.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use serde::de::{self, DeserializeOwned, Visitor};
use serde_json::Value;

use super::{Extracted, extracted};
use crate::options::Options;
use crate::read::{Read, answer_through_serde};
use crate::report::Error;
use crate::shape::{
    Field, Kind, Labels, Object, Presence, Rules, Shape, Shared, Slot, Unknown, View,
};

/// A drop-in for `serde_json::from_str` that finds the JSON in a reply and repairs its syntax.
///
/// serde then reads it as strictly as ever: no key is folded and no value is coerced.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Host {
///     address: std::net::IpAddr,
/// }
///
/// let host: Host = feather_core::from_str("Here it is: {address: '192.0.2.1',}")?;
/// assert!(host.address.is_ipv4());
/// # Ok::<(), feather_core::Error>(())
/// ```
///
/// # Errors
///
/// When there is no JSON, it is ambiguous, cut off or unreadable, or serde refuses it.
pub fn from_str<T: DeserializeOwned>(reply: &str) -> Result<T, Error> {
    extracted::value(reply, &View::root(&outline::<T>()), answer_through_serde)
}

/// Like [`from_str`], with options, and with a report of each repair.
///
/// # Errors
///
/// As for [`from_str`].
pub fn from_str_with<T: DeserializeOwned>(
    reply: &str,
    options: &Options,
) -> Result<Extracted<T>, Error> {
    extracted::reported(reply, View::root(&outline::<T>()), options, answer_through_serde)
}

/// As much of `T`'s shape as it takes to tell its answer from other JSON.
fn outline<T: DeserializeOwned>() -> Shared<Shape> {
    match T::deserialize(Probe) {
        Err(Asked::Struct(keys)) if !keys.is_empty() => object_with(keys),
        Err(Asked::List) => Shared::Static(Vec::<Value>::SHAPE),
        _ => Shared::Static(Value::SHAPE),
    }
}

/// Making one takes longer than reading a short reply, so each is kept.
fn object_with(keys: Keys) -> Shared<Shape> {
    static MADE: RwLock<BTreeMap<(usize, usize), Shared<Shape>>> = RwLock::new(BTreeMap::new());
    let id = (keys.as_ptr().addr(), keys.len());
    if let Some(shape) = MADE.read().unwrap_or_else(PoisonError::into_inner).get(&id) {
        return shape.clone();
    }
    let any = || Slot::new(Value::shape_fn, Rules::NONE);
    let fields = keys.iter().map(|key| Field::new(key, any(), Labels::NONE, Presence::Omittable));
    let shape = Shape::new(Kind::Object(Object::owned(fields, Unknown::Skip)));
    MADE.write().unwrap_or_else(PoisonError::into_inner).entry(id).or_insert(shape.into()).clone()
}

type Keys = &'static [&'static str];

/// A deserializer that fails at once, with what it was asked for.
struct Probe;

#[derive(Debug, thiserror::Error)]
#[error("a probe holds no data")]
enum Asked {
    Struct(Keys),
    List,
    Other,
}

impl de::Error for Asked {
    fn custom<T>(_: T) -> Self {
        Self::Other
    }
}

impl<'de> de::Deserializer<'de> for Probe {
    type Error = Asked;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Asked> {
        Err(Asked::Other)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: Keys,
        _: V,
    ) -> Result<V::Value, Asked> {
        Err(Asked::Struct(keys))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Asked> {
        Err(Asked::List)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct tuple tuple_struct map enum identifier ignored_any
    }
}
