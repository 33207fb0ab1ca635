use std::borrow::Cow;
use std::num::NonZero;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::markers::{Bounded, Cited, Limits, TakesStrings, Textual};
use crate::read::map::Key;
use crate::read::scalar::owned;
use crate::read::{Read, Reader};
use crate::report::{Issue, Locale};
use crate::shape::{
    Child, Kind, Limit, Number, Precision, Rules, ScopedRules, Shape, Slot, TypeInfo,
};
use crate::syntax::number::Short;
use crate::syntax::{Step, Stop, Within};

macro_rules! integers {
    ($variant:ident: $($integer:ty)*) => {$(
        impl Read for $integer {
            const SHAPE: &'static Shape =
                &Shape::new(Kind::Integer { min: Self::MIN as i128, max: Self::MAX as u128 });

            #[inline(always)]
            fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
                integer(reader, Self::SHAPE, scoped)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Cited for $integer {}

        #[diagnostic::do_not_recommend]
        impl Bounded for $integer {
            type Limits = Limits<Self>;
            const LIMITS: Self::Limits = Limits(std::marker::PhantomData);
        }

        impl Limits<$integer> {
            pub const fn integer(self, value: $integer) -> Limit {
                Limit::Number(Number::$variant(value as _))
            }

            /// Takes an integer, so that a fraction is a type error.
            pub const fn fraction(self, value: $integer) -> Limit {
                self.integer(value)
            }

            pub const fn constant(self, value: &$integer) -> Limit {
                self.integer(*value)
            }
        }
    )*};
}

integers!(Signed: i8 i16 i32 i64 i128 isize);
integers!(Unsigned: u8 u16 u32 u64 u128 usize);

#[inline(always)]
fn integer<'a, T>(
    reader: &mut Reader<'a>,
    shape: &'static Shape,
    scoped: ScopedRules<'a>,
) -> Step<T>
where
    T: TryFrom<i64> + TryFrom<i128> + TryFrom<u128>,
{
    let is_in_shape =
        |value: &i64| !matches!(shape.kind, Kind::Integer { min: 1, .. }) || *value != 0;
    if let Some(value) = reader
        .plain_integer(scoped.rules, |value| T::try_from(Some(value).filter(is_in_shape)?).ok())
    {
        return Ok(value);
    }
    let value = match reader.number(reader.view(shape, scoped))? {
        Number::Signed(value) => T::try_from(value).ok(),
        Number::Unsigned(value) => T::try_from(value).ok(),
        _ => None,
    };
    value.ok_or(Stop::Invalid)
}

macro_rules! non_zero_integers {
    ($info:expr => $($integer:ty)*) => {$(
        impl Read for NonZero<$integer> {
            const SHAPE: &'static Shape = &Shape::named(
                Kind::Integer { min: NonZero::<$integer>::MIN.get() as i128, max: <$integer>::MAX as u128 },
                $info,
            );

            fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
                let at = reader.pos;
                Self::new(integer(reader, Self::SHAPE, scoped)?).map_or_else(|| reader.issue(at, zero), Ok)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Cited for NonZero<$integer> {}

        #[diagnostic::do_not_recommend]
        impl Bounded for NonZero<$integer> {
            type Limits = Limits<$integer>;
            const LIMITS: Self::Limits = Limits(std::marker::PhantomData);
        }
    )*};
}

/// No range can leave out only 0, so that is said in words.
const NOT_ZERO: &TypeInfo = &TypeInfo::new("", None, "Not 0.", "", None);

non_zero_integers!(TypeInfo::NONE => u8 u16 u32 u64 u128 usize);
non_zero_integers!(NOT_ZERO => i8 i16 i32 i64 i128 isize);

fn zero() -> Issue {
    Issue::new("", "must not be 0").localized(Locale::Ja, "0以外にしてください")
}

macro_rules! floats {
    ($($float:ty: $precision:ident, $exact:path;)*) => {$(
        impl Read for $float {
            const SHAPE: &'static Shape = &Shape::new(Kind::Float(Precision::$precision));

            #[inline(always)]
            fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
                match reader.plain_float(scoped.rules, $exact) {
                    Some(value) => Ok(value),
                    None => Ok(reader.number(reader.view(Self::SHAPE, scoped))?.to_f64() as Self),
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl Cited for $float {}

        #[diagnostic::do_not_recommend]
        impl Bounded for $float {
            type Limits = Limits<Self>;
            const LIMITS: Self::Limits = Limits(std::marker::PhantomData);
        }

        impl Limits<$float> {
            pub const fn integer(self, value: i128) -> Limit {
                self.fraction(value as $float)
            }

            pub const fn fraction(self, value: $float) -> Limit {
                Limit::Number(Number::$precision(value))
            }

            pub const fn constant(self, value: &$float) -> Limit {
                self.fraction(*value)
            }
        }
    )*};
}

floats! {
    f32: Single, Short::to_f32;
    f64: Double, Short::to_f64;
}

impl Read for serde_json::Number {
    const SHAPE: &'static Shape = &Shape::new(Kind::Float(Precision::AsWritten));

    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        reader
            .number(reader.view(Self::SHAPE, scoped))?
            .to_json()
            .as_number()
            .cloned()
            .ok_or(Stop::Invalid)
    }
}

#[diagnostic::do_not_recommend]
impl Cited for serde_json::Number {}

#[diagnostic::do_not_recommend]
impl Bounded for serde_json::Number {
    type Limits = Limits<f64>;
    const LIMITS: Self::Limits = Limits(std::marker::PhantomData);
}

impl Read for bool {
    const SHAPE: &'static Shape = &Shape::new(Kind::Bool);

    #[inline(always)]
    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        reader
            .plain_bool(scoped.rules)
            .map_or_else(|| reader.boolean(reader.view(Self::SHAPE, scoped)), Ok)
    }
}

impl Read for () {
    const SHAPE: &'static Shape = &Shape::new(Kind::Null);

    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        reader.null(reader.view(Self::SHAPE, scoped))
    }
}

impl Read for String {
    const SHAPE: &'static Shape = &Shape::new(Kind::Text);

    #[inline(always)]
    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        match reader.plain_text(scoped.rules) {
            Some(text) => Ok(owned(text)),
            None => reader.text(reader.view(Self::SHAPE, scoped)),
        }
    }

    #[inline]
    fn from_key(_: &mut Reader<'_>, key: &Key<'_>) -> Step<Self> {
        Ok(owned(key.text))
    }
}

macro_rules! from_string {
    ($($text:ty),*) => {$(
        impl Read for $text {
            const SHAPE: &'static Shape = String::SHAPE;

            fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
                String::read(reader, scoped).map(Self::from)
            }
        }
    )*};
}

from_string!(Box<str>, Rc<str>, Arc<str>, Cow<'static, str>, PathBuf);

macro_rules! textual {
    ($($text:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Cited for $text {}

        #[diagnostic::do_not_recommend]
        impl Textual for $text {}
        #[diagnostic::do_not_recommend]
        impl TakesStrings for $text {}
    )*};
}

textual!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>, PathBuf);

const ONE_CHARACTER: &Rules = &Rules::new().length(1, 1);

impl Read for char {
    const SHAPE: &'static Shape =
        &Shape::new(Kind::Newtype(Slot::new(String::shape_fn, ONE_CHARACTER)));

    fn read<'a>(reader: &mut Reader<'a>, _: ScopedRules<'a>) -> Step<Self> {
        String::read(reader, ScopedRules::new(ONE_CHARACTER))?.chars().next().ok_or(Stop::Invalid)
    }
}

impl Read for Value {
    const SHAPE: &'static Shape = crate::read::any::ANY;

    fn read<'a>(reader: &mut Reader<'a>, _: ScopedRules<'a>) -> Step<Self> {
        reader.any()
    }
}

impl Read for Map<String, Value> {
    const SHAPE: &'static Shape = &Shape::new(Kind::Map {
        key: Child::Static(String::shape_fn),
        value: Child::Static(Value::shape_fn),
    });

    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        if reader.at_opener(Within::Object) {
            reader.any_object()
        } else {
            reader.wrong_type(reader.view(Self::SHAPE, scoped))
        }
    }
}
