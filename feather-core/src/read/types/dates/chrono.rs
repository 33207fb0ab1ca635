use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Utc};

use super::temporal;
use crate::read::types::formatted::{Formatted, format_of, formatted};
use crate::report::ValueType;
use crate::shape::Misread;

temporal!(NaiveDate, Date, |date| date.to_string());
temporal!(NaiveTime, Time, |time| time.to_string());
temporal!(NaiveDateTime, DateTime, |local| format!("{}T{}", local.date(), local.time()));
temporal!(DateTime<Utc>, Instant, |instant| instant.to_rfc3339_opts(SecondsFormat::AutoSi, true));
temporal!(DateTime<FixedOffset>, Instant, |instant| instant
    .to_rfc3339_opts(SecondsFormat::AutoSi, true));
