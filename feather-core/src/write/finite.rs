//! Finds a NaN or an infinity in a value. serde_json writes those as `null`, which an `Option` takes.

use serde::ser::{self, Serialize, Serializer};
use serde_json::Error;

pub fn check(value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
    value.serialize(Finite)
}

struct Finite;

/// Methods that have nothing to look at.
macro_rules! pass {
    ($result:ty = $value:expr; $($method:ident($($unused:ty),*))*) => {$(
        fn $method(self, $(_: $unused),*) -> Result<$result, Error> {
            Ok($value)
        }
    )*};
}

/// Methods whose last argument is a part of the value.
macro_rules! look_inside {
    ($own:ty; $($method:ident($($unused:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self: $own, $(_: $unused,)* part: &T) -> Result<(), Error> {
            check(part)
        }
    )*};
}

type Name = &'static str;

impl Serializer for Finite {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, value: f32) -> Result<(), Error> {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        if value.is_finite() {
            Ok(())
        } else {
            Err(ser::Error::custom(format!("{value} is not a JSON number")))
        }
    }

    pass! { () = ();
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_none() serialize_unit() serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
    }

    pass! { Self = Self;
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_map(Option<usize>)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct(Name, usize) serialize_struct_variant(Name, u32, Name, usize)
    }

    look_inside! { Self;
        serialize_some() serialize_newtype_struct(Name) serialize_newtype_variant(Name, u32, Name)
    }
}

macro_rules! containers {
    ($($container:ident { $($methods:tt)* })*) => {$(
        impl ser::$container for Finite {
            type Ok = ();
            type Error = Error;

            look_inside!(&mut Self; $($methods)*);
            pass!(() = (); end());
        }
    )*};
}

containers! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}
