use jiff::{Timestamp, civil};

use super::temporal;
use crate::read::types::formatted::{Formatted, format_of, formatted};
use crate::report::ValueType;
use crate::shape::Misread;

temporal!(civil::Date, Date, |date| date.to_string());
temporal!(civil::Time, Time, |time| time.to_string());
temporal!(civil::DateTime, DateTime, |local| local.to_string());
temporal!(Timestamp, Instant, |instant| instant.to_string());
