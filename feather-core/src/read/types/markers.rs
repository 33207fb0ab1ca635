//! Which types take which rules. Each trait is there for the compile error that it gives.

use std::marker::PhantomData;

use crate::shape::{Allowed, Shared};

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

#[diagnostic::on_unimplemented(
    message = "`in_source` needs text, a number or a date, and `{Self}` is none of them",
    label = "this rule does not fit the field's type",
    note = "bools and choices are not looked for; for a struct or a newtype, mark its own fields"
)]
pub trait Cited {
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
        #[diagnostic::do_not_recommend]
        impl<T: markers::Cited, $($parameters)*> markers::Cited for $outer {}
    };
}
pub(super) use pass_rules_on;

/// A constant among `allowed_values`. Its type picks the method.
pub struct Constant<C>(pub C);

impl Constant<&'static str> {
    pub const fn allowed<T: TakesStrings>(self) -> Allowed {
        Allowed::Text(Shared::Static(self.0))
    }
}

impl Constant<bool> {
    pub const fn allowed<T: Boolean>(self) -> Allowed {
        Allowed::Bool(self.0)
    }
}

macro_rules! numeric_constants {
    ($($number:ty)*) => {$(
        impl Constant<$number> {
            pub const fn allowed<T: Bounded<Limits = Limits<$number>>>(self) -> Allowed {
                Allowed::Limit(T::LIMITS.constant(&self.0))
            }
        }
    )*};
}

numeric_constants!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);
