use jiff::{Timestamp, civil};

use super::temporal;
use crate::read::types::formatted::{Formatted, format_of, formatted};
use crate::report::ValueType;
use crate::shape::Misread;

temporal!(civil::Date, Date, |date| date.to_string());
temporal!(civil::Time, Time, |time| time.to_string());
temporal!(civil::DateTime, DateTime, |local| local.to_string());
temporal!(Timestamp, Instant, |instant| instant.to_string());

#[cfg(feature = "json-schema")]
pub use imported::*;

/// The formats of JSON Schema.
#[cfg(feature = "json-schema")]
mod imported {
    use super::{Formatted, Misread, Timestamp, ValueType, civil, format_of};
    use crate::read::dates::{Scanner, to_iso};
    use crate::shape::Format;

    pub static DATE: Format = format_of::<civil::Date>();
    pub static LOCAL: Format = format_of::<civil::DateTime>();
    pub static UTC: Format = format_of::<Timestamp>();

    /// Text can hold the offset that was written, which a `Timestamp` can't.
    pub static WITH_OFFSET: Format = Format {
        normalize: |text| Ok((to_iso(text, ValueType::Instant)?, Timestamp::parse(text)?.1)),
        ..format_of::<Timestamp>()
    };

    /// The standard asks for an offset, while pydantic and zod mean a local time.
    pub static TIME: Format = Format {
        normalize: |text| {
            let (time, offset) = text.split_at(text.find(['Z', '+', '-']).unwrap_or(text.len()));
            let mut rest = Scanner(offset);
            let is_exact = rest.offset().is_some_and(|exact| exact == offset);
            let (local, coerced) = (to_iso(time, ValueType::Time)?, civil::Time::parse(time)?.1);
            // With no seconds, `09:00-11:00` is a range.
            let is_clear = offset.is_empty() || is_exact && !coerced;
            is_clear.then(|| (local + offset, coerced)).ok_or(Misread::WrongType)
        },
        ..format_of::<civil::Time>()
    };
}
