//! The types that the fuzz targets read.

#[path = "../../tests/cases/types.rs"]
pub mod types;

use std::collections::BTreeMap;

use feather_core::{Mode, Options, StructuredOutput};
use serde::Serialize;

/// What the types of the labelled cases lack.
#[derive(Serialize, StructuredOutput)]
pub struct Mixed {
    day: Option<jiff::civil::Date>,
    at: Option<jiff::Timestamp>,
    price: Option<rust_decimal::Decimal>,
    pair: Option<(u8, bool)>,
    map: Option<BTreeMap<i8, Tree>>,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Serialize, StructuredOutput)]
#[serde(tag = "t", content = "c")]
pub enum Kind {
    A,
    B(Option<u8>),
    C { name: String },
}

#[derive(Serialize, StructuredOutput)]
pub enum Tree {
    Empty,
    Boxed(Box<Tree>),
    #[serde(untagged)]
    Many(Vec<Tree>),
    #[serde(untagged)]
    Leaf(i8),
}

/// Splits an input into a byte that picks the type and the options, and the reply.
pub fn split(data: &[u8]) -> Option<(u8, Options, &str)> {
    let (selector, reply) = data.split_first()?;
    let mode =
        [Mode::Repair, Mode::Salvage, Mode::Strict, Mode::Repair][usize::from(selector >> 4 & 3)];
    Some((
        selector & 15,
        Options::new().mode(mode).hit_token_limit(selector >> 6 == 3),
        str::from_utf8(reply).ok()?,
    ))
}

/// Calls a generic function with one of sixteen types.
#[macro_export]
macro_rules! with_type {
    ($selector:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::types::*;
        match $selector {
            0 => $function::<Order>($($argument),*),
            1 => $function::<Invoice>($($argument),*),
            2 => $function::<Review>($($argument),*),
            3 => $function::<Person>($($argument),*),
            4 => $function::<String>($($argument),*),
            5 => $function::<Action>($($argument),*),
            6 => $function::<Node>($($argument),*),
            7 => $function::<$crate::Mixed>($($argument),*),
            8 => $function::<Vec<Item>>($($argument),*),
            9 => $function::<Vec<String>>($($argument),*),
            10 => $function::<Option<Sentiment>>($($argument),*),
            11 => $function::<bool>($($argument),*),
            12 => $function::<i64>($($argument),*),
            13 => $function::<f64>($($argument),*),
            14 => $function::<$crate::Tree>($($argument),*),
            _ => $function::<serde_json::Value>($($argument),*),
        }
    }};
}
