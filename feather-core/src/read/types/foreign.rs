//! Other people's types, which are read through `Deserialize` or `FromStr`.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::markers::{Cited, TakesStrings, Textual};
use crate::options;
use crate::read::{Read, Reader};
use crate::shape::{Presence, ScopedRules, Shape};
use crate::syntax::{Step, escapes};

/// Stands in for a `T` that is read from text.
pub struct Parsed<T>(T);

impl<T: FromStr<Err: Display> + 'static> Read for Parsed<T> {
    const SHAPE: &'static Shape = String::SHAPE;

    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        let (at, text) = (reader.pos, String::read(reader, scoped)?);
        reader.converted(at, text.parse().map(Self))
    }
}

#[diagnostic::do_not_recommend]
impl<T> Textual for Parsed<T> {}
#[diagnostic::do_not_recommend]
impl<T> Cited for Parsed<T> {}
#[diagnostic::do_not_recommend]
impl<T> TakesStrings for Parsed<T> {}

/// The type of a `from_str` field. `Way` is inferred, and keeps the impls from overlapping.
#[diagnostic::on_unimplemented(
    message = "`from_str` needs a type that is `FromStr`, and `{Self}` is not",
    note = "an `Option` or a `Vec` of such a type also works, and its error must be `Display`"
)]
pub trait FromText<Way>: Sized {
    type StandIn: Read;

    fn unwrap(read: Self::StandIn) -> Self;

    fn parses(word: &str) -> bool;

    fn parse_from<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        Self::StandIn::read(reader, scoped).map(Self::unwrap)
    }

    fn absent() -> Option<Self> {
        Self::StandIn::absent().map(Self::unwrap)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromStr<Err: Display> + 'static> FromText<()> for T {
    type StandIn = Parsed<T>;

    fn unwrap(read: Parsed<T>) -> Self {
        read.0
    }

    fn parses(word: &str) -> bool {
        word.parse::<T>().is_ok()
    }
}

macro_rules! containers {
    ($($container:ident: $unwrap:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: FromText<Way>, Way> FromText<$container<Way>> for $container<T> {
            type StandIn = $container<T::StandIn>;

            fn unwrap(read: Self::StandIn) -> Self {
                $unwrap(read)
            }

            fn parses(word: &str) -> bool {
                T::parses(word)
            }
        }
    )*};
}

containers! {
    Option: |read: Option<_>| read.map(T::unwrap);
    Vec: |read: Vec<_>| read.into_iter().map(T::unwrap).collect();
}

/// Whether `read` takes `word` as a string.
pub fn takes_word<T>(word: &str, read: impl FnOnce(&mut Reader<'_>) -> Step<T>) -> bool {
    read(&mut Reader::at(&escapes::to_json(word), 0, &options::DEFAULT, &[])).is_ok()
}

/// Tells an `Option` from any other type, for a field that is read through serde. The inherent
/// items shadow those of `NotOptional` where they apply.
pub struct Foreign<T>(PhantomData<T>);

impl<T> Foreign<Option<T>> {
    pub const PRESENCE: Presence = Presence::Nullable;

    pub fn shown_as<S: Read>() -> &'static Shape {
        Option::<S>::SHAPE
    }

    pub fn absent() -> Option<Option<T>> {
        Some(None)
    }
}

pub trait NotOptional<T> {
    const PRESENCE: Presence = Presence::Required;

    fn shown_as<S: Read>() -> &'static Shape {
        S::SHAPE
    }

    fn absent() -> Option<T> {
        None
    }
}

impl<T> NotOptional<T> for Foreign<T> {}

/// A default as JSON, if its type is `Serialize`. The inherent method shadows `NotSerialize`'s.
pub struct Serialized<T>(pub T);

impl<T: serde::Serialize> Serialized<T> {
    pub fn json(&self) -> Option<Value> {
        example(&self.0)
    }
}

pub trait NotSerialize {
    fn json(&self) -> Option<Value> {
        None
    }
}

impl<T> NotSerialize for Serialized<T> {}

pub fn example(value: impl serde::Serialize) -> Option<Value> {
    // Through text, so that an `f32` keeps its shortest digits.
    serde_json::from_str(&serde_json::to_string(&value).ok()?).ok()
}

/// Reads a number as serde does, if `T` is `Deserialize`. The inherent function shadows the trait's.
pub struct Deserialized<T>(PhantomData<T>);

impl<T: DeserializeOwned> Deserialized<T> {
    pub fn from_number(number: &Value) -> Option<T> {
        T::deserialize(number).ok()
    }
}

pub trait NotDeserialize<T> {
    fn from_number(_: &Value) -> Option<T> {
        None
    }
}

impl<T> NotDeserialize<T> for Deserialized<T> {}
