//! Which types take which rules. Each trait is there for the compile error that it gives.

use std::marker::PhantomData;

use crate::read::Read;
use crate::shape::Presence;

#[diagnostic::on_unimplemented(
    message = "this rule needs a number, a decimal or a date, and `{Self}` is none of them",
    label = "this rule does not fit the field's type",
    note = "text takes `min_length` and `max_length`; a list takes `min_items` and `max_items`"
)]
pub trait Bounded {
    /// A `Limits<N>`, where `N` is the type that is compared.
    type Limits;
    const LIMITS: Self::Limits;
}

/// Has the `const fn`s `integer`, `fraction` and `constant`, which make a `Limit` for type `N`.
pub struct Limits<N>(pub(super) PhantomData<N>);

#[diagnostic::on_unimplemented(
    message = "this rule needs text, and `{Self}` is not text",
    label = "this rule does not fit the field's type",
    note = "a number takes `gt`, `ge`, `lt` and `le`; a list takes `min_items` and `max_items`"
)]
pub trait Textual {
    const FITS: () = ();
}

#[diagnostic::on_unimplemented(
    message = "strings in `allowed_values` need text or an enum, and `{Self}` is neither",
    label = "these values do not fit the field's type",
    note = "write the values as the field's own type, without quotes"
)]
pub trait TakesStrings {
    const FITS: () = ();
}

#[diagnostic::on_unimplemented(
    message = "`true` and `false` in `allowed_values` need a `bool`, and `{Self}` is not one",
    label = "these values do not fit the field's type"
)]
pub trait Boolean {
    const FITS: () = ();
}

#[diagnostic::on_unimplemented(
    message = "this rule needs a list, a set or a map, and `{Self}` is none of them",
    label = "this rule does not fit the field's type",
    note = "text takes `min_length` and `max_length`; a number takes `gt`, `ge`, `lt` and `le`"
)]
pub trait Counted {
    const FITS: () = ();
}

#[diagnostic::on_unimplemented(
    message = "this presence needs an `Option`, and `{Self}` is not one",
    label = "this presence does not fit the field's type",
    note = "make the field an `Option<{Self}>`, or remove `presence`"
)]
pub trait Optional {
    const FITS: () = ();
}

#[diagnostic::on_unimplemented(
    message = "`presence = \"blankable\"` needs a `String`, and `{Self}` is not one",
    label = "this presence does not fit the field's type",
    note = "make the field a `String`, or use an `Option` and remove `presence`"
)]
pub trait Blankable {
    const FITS: () = ();
}

#[diagnostic::do_not_recommend]
impl<T> Optional for Option<T> {}
#[diagnostic::do_not_recommend]
impl Blankable for String {}
#[diagnostic::do_not_recommend]
impl Boolean for bool {}

/// Lets the rules on values reach through a wrapper or a collection, to the `T` inside it.
macro_rules! pass_rules_on {
    ([$($parameters:tt)*] $outer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<T: markers::Bounded, $($parameters)*> markers::Bounded for $outer {
            type Limits = T::Limits;
            const LIMITS: T::Limits = T::LIMITS;
        }
        #[diagnostic::do_not_recommend]
        impl<T: markers::Textual, $($parameters)*> markers::Textual for $outer {}
        #[diagnostic::do_not_recommend]
        impl<T: markers::TakesStrings, $($parameters)*> markers::TakesStrings for $outer {}
        #[diagnostic::do_not_recommend]
        impl<T: markers::Boolean, $($parameters)*> markers::Boolean for $outer {}
    };
}
pub(super) use pass_rules_on;

/// Tells an `Option` from any other type, for a field that is read through serde. The inherent
/// items shadow those of `NotOptional` where they apply.
pub struct Foreign<T>(PhantomData<T>);

impl<T> Foreign<Option<T>> {
    pub const PRESENCE: Presence = Presence::Nullable;
    pub const SHAPE: fn() -> &'static crate::shape::Shape = <Option<serde_json::Value>>::shape_fn;

    pub fn absent() -> Option<Option<T>> {
        Some(None)
    }
}

pub trait NotOptional<T> {
    const PRESENCE: Presence = Presence::Required;
    const SHAPE: fn() -> &'static crate::shape::Shape = serde_json::Value::shape_fn;

    fn absent() -> Option<T> {
        None
    }
}

impl<T> NotOptional<T> for Foreign<T> {}

/// A default as JSON, if its type is `Serialize`. The inherent method shadows `NotSerialize`'s.
pub struct Serialized<T>(pub T);

impl<T: serde::Serialize> Serialized<T> {
    pub fn json(&self) -> Option<serde_json::Value> {
        example(&self.0)
    }
}

pub trait NotSerialize {
    fn json(&self) -> Option<serde_json::Value> {
        None
    }
}

impl<T> NotSerialize for Serialized<T> {}

pub fn example(value: impl serde::Serialize) -> Option<serde_json::Value> {
    // Through text, so that an `f32` keeps its shortest digits.
    serde_json::from_str(&serde_json::to_string(&value).ok()?).ok()
}
