//! Generated code is clean under strict lints, and uses no name that a user can shadow.

#![no_implicit_prelude]
#![deny(clippy::pedantic, unused, unused_qualifications)]

#[allow(dead_code, non_camel_case_types)]
mod shadowed {
    pub struct Result;
    pub struct Option;
    pub struct Some;
    pub struct None;
    pub struct Ok;
    pub struct Err;
    pub struct Vec;
    pub struct Default;
    pub struct usize;
    pub mod core {}
}

use ::feather_core::{self as renamed, Issue, StructuredOutput};
#[allow(unused_imports, clippy::wildcard_imports)]
use shadowed::*;

#[derive(Debug, PartialEq, StructuredOutput)]
#[feather(crate = renamed, validate = check_all)]
struct Everything<T> {
    #[feather(gt = 0, example = 2, allowed_values = [1, 2], validate = check)]
    count: u8,
    #[feather(presence = "blankable", min_length = 1, pattern = "a")]
    name: ::std::string::String,
    #[serde(default)]
    #[feather(min_items = 0)]
    list: ::std::vec::Vec<T>,
    #[feather(serde)]
    foreign: ::std::option::Option<u8>,
    choice: Choice,
}

#[derive(Debug, PartialEq, StructuredOutput)]
enum Choice {
    Unit,
    Newtype(Wrapper),
    Tuple(u8, bool),
    Named { empty: Empty },
}

#[derive(Debug, PartialEq, StructuredOutput)]
struct Wrapper(f32);

#[derive(Debug, PartialEq, StructuredOutput)]
struct Empty {}

#[allow(clippy::trivially_copy_pass_by_ref)]
fn check(count: &u8) -> ::std::result::Result<(), Issue> {
    if *count < 9 {
        ::std::result::Result::Ok(())
    } else {
        ::std::result::Result::Err(Issue::new("", "too many"))
    }
}

fn check_all<T>(_: &Everything<T>) -> ::std::vec::Vec<Issue> {
    ::std::vec::Vec::new()
}

#[test]
fn it_reads() {
    let read = Everything::<bool>::extract(r#"{"count": 1, "choice": {"Tuple": [1, true]}}"#);
    ::std::assert_eq!(read.unwrap().choice, Choice::Tuple(1, true));
}
