//! Other people's types, and rules that are given as constants.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZero;
use std::str::FromStr;

use feather_core::{Provider, Schema, StructuredOutput};
use serde::{Deserialize, Serialize};

use crate::support::{check, describe, read};

#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
struct Codec(String);

impl FromStr for Codec {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        ["gzip", "none"].contains(&text).then(|| Self(text.into())).ok_or("no such codec")
    }
}

impl TryFrom<String> for Codec {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[derive(Debug, Serialize, StructuredOutput)]
struct Upload {
    #[feather(from_str, format = "codec", max_length = 5)]
    codec: Codec,
    #[feather(from_str)]
    inner: Option<Codec>,
    #[feather(serde, shown_as = String)]
    outer: Option<Codec>,
    #[feather(shown_as = Vec<String>, format = "ipv4")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hosts: Vec<Ipv4Addr>,
}

#[test]
fn a_field_is_read_through_from_str_or_shown_as_another_type() {
    let table = [
        ("{codec: gzip, inner: 'n/a', outer: 'N/A'}", r#"{"codec":"gzip"}"#),
        (
            "{codec: gzip, inner: 'none', outer: 'none'}",
            r#"{"codec":"gzip","inner":"none","outer":"none"}"#,
        ),
        (
            "{codec: brotli, inner: zip, outer: zip}",
            "invalid codec:length inner:custom outer:custom",
        ),
        ("{hosts: ['192.0.2.1', 'x']}", "invalid hosts[1]:custom codec:missing"),
    ];
    check(read::<Upload>, &table);
    let normalised = Schema::of::<Upload>().extract(table[0].0).unwrap();
    assert!(normalised["inner"].is_null() && normalised["outer"].is_null());

    assert!(
        Upload::dump_prompt().contains(r#""codec": string, // Format: codec. At most 5"#),
        "{}",
        Upload::dump_prompt()
    );
    for provider in [Provider::OpenAi, Provider::Anthropic] {
        let form = Schema::of::<Upload>().to_json_schema_for(provider).unwrap();
        assert!(form["properties"]["hosts"].to_string().contains(r#""format":"ipv4""#), "{form}");
    }
}

#[test]
fn addresses_signed_non_zeros_and_numbers_are_built_in() {
    reads!((IpAddr, SocketAddr, Option<Ipv4Addr>):
        r#"["::1", " 192.0.2.1:80", "n/a"]"# => r#"["::1","192.0.2.1:80",null]"#,
        r#"["192.0.2", "192.0.2.1", "::1"]"# => "invalid [0]:wrong_type [1]:wrong_type [2]:wrong_type",
    );
    reads!(Vec<NonZero<i8>>: "[-128, '3']" => "[-128,3]", "[0, 128]" => "invalid [0]:custom [1]:out_of_range");
    reads!(Vec<serde_json::Number>:
        "[7, '1.5', 18446744073709551615]" => "[7,1.5,18446744073709551615]",
        "[18446744073709551617]" => "invalid [0]:out_of_range",
    );
}

#[test]
fn allowed_values_and_the_instruction_take_constants() {
    const TEAMS: &[&str] = &["billing", "tech"];
    const SIZES: [u8; 2] = [4, 8];
    const TASK: &str = "Route the ticket.";
    #[derive(Serialize, StructuredOutput)]
    #[feather(instruction = TASK)]
    struct Ticket {
        #[feather(allowed_values = TEAMS)]
        team: String,
        #[feather(allowed_values = SIZES)]
        size: Option<u8>,
        #[feather(allowed_values = [SIZES[0], 5])]
        floor: Option<u8>,
    }
    reads!(Ticket:
        "{team: Tech, size: 8, floor: 4}" => r#"{"team":"tech","size":8,"floor":4}"#,
        "{team: sales, size: 5, floor: 8}" => "invalid team:not_allowed size:not_allowed floor:not_allowed",
    );
    assert!(Ticket::dump_prompt().starts_with(TASK));
}

#[test]
fn an_enum_takes_numbers_only_if_serde_numbers_it() {
    #[derive(serde_repr::Serialize_repr, serde_repr::Deserialize_repr, StructuredOutput)]
    #[repr(u8)]
    enum Priority {
        Low = 1,
        High = 5,
    }
    let table = [("[5, '1', low]", "[5,1,1]"), ("[2]", "invalid [0]:not_allowed")];
    check(read::<Vec<Priority>>, &table);
    reads!(Priority: "5" => "5", "Answer: 1" => "1");
    assert_eq!(describe(Schema::of::<Vec<Priority>>().extract("[5]")), r#"["High"]"#);

    #[derive(Serialize, Deserialize, StructuredOutput)]
    #[repr(u8)]
    enum Plain {
        Low,
        High,
    }
    reads!(Vec<Plain>: "[1]" => "invalid [0]:not_allowed");
}
