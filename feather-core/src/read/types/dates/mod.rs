//! Dates and times. `read::dates` decides what text means, and each library checks the calendar.

#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "jiff")]
pub(crate) mod jiff;

use crate::report::ValueType;

/// Implements `Formatted` and `Read` for a type whose `FromStr` takes ISO 8601.
macro_rules! temporal {
    ($temporal:ty, $of:ident, |$value:ident| $written:expr) => {
        impl Formatted for $temporal {
            const TYPE: ValueType = ValueType::$of;

            fn parse(text: &str) -> Result<(Self, bool), Misread> {
                let iso = crate::read::dates::to_iso(text, Self::TYPE)?;
                Ok((iso.parse().map_err(|_| Misread::WrongType)?, iso != text))
            }

            fn sample(n: usize) -> String {
                super::sample(Self::TYPE, n)
            }
        }

        formatted!($temporal, |$value| $written, bounded);
    };
}
use temporal;

fn sample(of: ValueType, n: usize) -> String {
    match of {
        ValueType::Date => format!("{}-01-31", 2000 + n),
        ValueType::Time => format!("{:02}:30:00", (9 + n) % 24),
        _ => format!(
            "{}-01-31T09:30:00{}",
            2000 + n,
            if of == ValueType::Instant { "Z" } else { "" }
        ),
    }
}
