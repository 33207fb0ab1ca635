//! Types that serde reads, in whole or in part.

use std::collections::BTreeMap;
use std::net::IpAddr;

use feather_core::{Schema, StructuredOutput};
use serde::{Deserialize, Deserializer, Serialize};

use crate::support::{check, describe};

#[test]
fn a_field_can_be_read_through_deserialize() {
    mod hex {
        pub fn deserialize<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
            u32::from_str_radix(&<String as serde::Deserialize>::deserialize(from)?, 16)
                .map_err(serde::de::Error::custom)
        }

        pub fn serialize<S: serde::Serializer>(value: &u32, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_u32(*value)
        }
    }
    fn zero_if_null<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        Option::deserialize(from).map(Option::unwrap_or_default)
    }
    #[derive(Serialize, StructuredOutput)]
    struct Host {
        #[feather(serde)]
        address: IpAddr,
        #[feather(serde)]
        gateway: Option<IpAddr>,
        #[serde(with = "hex")]
        mask: u32,
        #[serde(deserialize_with = "zero_if_null")]
        hops: u8,
    }
    reads!(Host:
        "{address: '192.0.2.1', gateway: '', mask: 'ff', hops: None}" => r#"{"address":"192.0.2.1","mask":255,"hops":0}"#,
        r#"{"address": "x", "mask": "g"}"# => "invalid address:custom mask:custom hops:missing",
    );
}

#[test]
fn a_type_can_be_converted_from_another() {
    #[derive(Serialize, StructuredOutput)]
    #[serde(try_from = "u8")]
    struct Even(u8);
    impl TryFrom<u8> for Even {
        type Error = &'static str;
        fn try_from(value: u8) -> Result<Self, Self::Error> {
            if value.is_multiple_of(2) { Ok(Self(value)) } else { Err("must be even") }
        }
    }
    #[derive(Serialize, StructuredOutput)]
    #[serde(from = "String")]
    struct Length(usize);
    impl From<String> for Length {
        fn from(text: String) -> Self {
            Self(text.len())
        }
    }
    reads!((Even, Length): r#"["4", "abc"]"# => "[4,3]");
    assert_eq!(
        Vec::<Even>::extract("[2, 3]").err().unwrap().issues()[0].to_string(),
        "[1]: must be even (got 3)"
    );
}

#[derive(Serialize, StructuredOutput)]
struct Place {
    city: String,
    zip: Option<u32>,
}

#[derive(Serialize, StructuredOutput)]
#[serde(tag = "kind")]
enum Kind {
    Shop { staff: u8 },
    Home,
}

#[derive(Serialize, StructuredOutput)]
#[serde(deny_unknown_fields)]
pub struct Site {
    id: u8,
    #[serde(flatten)]
    place: Option<Place>,
    #[serde(flatten)]
    kind: Kind,
}

#[test]
fn flattened_fields_share_their_parents_object() {
    #[derive(Serialize, StructuredOutput)]
    struct Open {
        #[serde(flatten)]
        place: Place,
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }
    let table = [
        (
            "{staff: '2', City: Oslo, id: 1, kind: Shop}",
            r#"{"id":1,"city":"Oslo","kind":"Shop","staff":2}"#,
        ),
        (r#"{"id": 1, "kind": "Home"}"#, r#"{"id":1,"kind":"Home"}"#),
        (
            r#"{"id": 1, "zip": 5, "kind": "Shop", "x": 0}"#,
            "invalid x:unknown_key city:missing staff:missing",
        ),
        (r#"{"id": 1, "kind": "Home""#, "truncated"),
    ];
    check(crate::support::read::<Site>, &table);
    check(|reply| describe(Schema::of::<Site>().extract(reply)), &table);
    reads!(Open: r#"{"a": 1, "city": "Oslo", "b": "2"}"# => r#"{"city":"Oslo","a":1,"b":2}"#);
    let repairs = Site::extract_with("{id: 1, 'kind': \"Home\",}", &feather_core::Options::new())
        .unwrap()
        .repairs;
    assert_eq!(repairs.len(), 3, "{repairs:?}");
}
