//! `from_str`, for types that have only `Deserialize`.

use std::collections::BTreeMap;

use feather_core::{Mode, Options, RepairKind, Value, from_str, from_str_with};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use crate::support::{check, describe};

fn read<T: DeserializeOwned + Serialize>(reply: &str) -> String {
    describe(from_str::<T>(reply))
}

#[derive(Serialize, Deserialize)]
struct Config {
    port: Option<u16>,
    name: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Row {
    unit_price: f64,
    #[serde(alias = "qty")]
    quantity: u8,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    Late { days: u8 },
    Paid(f64),
}

#[derive(Debug, Serialize, Deserialize)]
struct Bill {
    status: Status,
    rows: Vec<Row>,
}

#[test]
fn the_answer_is_located_and_repaired() {
    check(
        read::<Config>,
        &[
            (r#"{"port": 80}"#, r#"{"port":80}"#),
            ("It said {\"status\": 404}, so:\n```js\n{port: 80, /* web */}\n```", r#"{"port":80}"#),
            (r#"{"config": {"port": 80}}"#, r#"{"port":80}"#),
            (r#"{"name": "set", "arguments": {"port": 80}}"#, r#"{"port":80}"#),
            (r#"{"status": 404}"#, "not_found"),
            (r#"{"port": 8"#, "truncated"),
            ("{\"port\": 1}\n{\"port\": 2}", "ambiguous"),
            ("{\"port\": 1, \"Port\": 1}", r#"{"port":1}"#),
            ("{\"port\": 1, \"port\": 2}", "ambiguous"),
            (r#"{"name": "a"}, "port": 80}"#, "syntax"),
        ],
    );
    assert_eq!(
        from_str::<Vec<u128>>("Ids: [340282366920938463463374607431768211455,]"),
        Ok(vec![u128::MAX])
    );
    assert_eq!(from_str::<Value>("\"a\""), Ok("a".into()));
    assert_eq!(from_str::<Option<u8>>(" null "), Ok(None));
    assert_eq!(from_str::<u32>("The total is 1,200."), Ok(1200));
}

#[test]
fn keys_are_folded_and_values_coerced() {
    check(
        read::<Config>,
        &[
            (r#"{"Port": "80", "NAME": 1.10}"#, r#"{"port":80,"name":"1.10"}"#),
            (r#"{"port": "n/a", "name": "n/a"}"#, r#"{"name":"n/a"}"#),
            (r#"{"name": ""}"#, r#"{"name":""}"#),
            (r#"{"port": 80.5}"#, "invalid port:wrong_type"),
            (r#"{"port": 65536}"#, "invalid port:out_of_range"),
            (r#"{"name": "a", "port_number": 80}"#, "invalid port:misnamed_key"),
        ],
    );
    let open = r#"{"status":"open","rows":[{"unit_price":1.5,"quantity":2}]}"#;
    check(
        read::<Bill>,
        &[
            ("{rows: [{qty: '2', 'Unit Price': '$1.50'}], status: Open}", open),
            ("{status: open, rows: {unit_price: 1.5, quantity: 2}}", open),
            (r#"{"status": "open", "rows": "[{\"unit_price\": 1.5, \"quantity\": 2}]"}"#, open),
            (r#"{"status": "open", "rows": [{"row": {"unit_price": 1.5, "quantity": 2}}]}"#, open),
            (
                "{status: {Late: {days: '3'}}, rows: []}",
                r#"{"status":{"late":{"days":3}},"rows":[]}"#,
            ),
            ("{status: {paid: '12,5'}, rows: []}", r#"{"status":{"paid":12.5},"rows":[]}"#),
        ],
    );
}

#[test]
fn every_issue_has_its_path() {
    check(
        read::<Bill>,
        &[
            (
                "{status: lost, rows: [{unit_price: x, quantity: 300}, {unit_price: 1, quantity: 2.5}]}",
                "invalid status:not_allowed rows[0].unit_price:wrong_type rows[0].quantity:out_of_range rows[1].quantity:wrong_type",
            ),
            ("{status: open, rows: [{unit_price: 1}]}", "invalid rows[0].quantity:missing"),
            ("{status: open, rows: [[1.5, 2]]}", "invalid rows[0]:wrong_type"),
        ],
    );
    check(read::<(u8, u8)>, &[("[1, 2]", "[1,2]"), ("[1, 2, 3]", "refused"), ("[1]", "refused")]);
}

#[test]
fn a_map_loses_no_entry() {
    check(
        read::<BTreeMap<u8, bool>>,
        &[
            ("{1: yes, 2: False}", r#"{"1":true,"2":false}"#),
            ("{1: true, 1: false}", "ambiguous"),
            (r#"{"1": true, "01": false}"#, "refused"),
        ],
    );
}

#[test]
fn serdes_own_attributes_hold() {
    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Closed {
        #[serde(deserialize_with = "length")]
        text: usize,
        #[serde(default)]
        count: u8,
    }
    fn length<'de, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
        <&str>::deserialize(from).map(str::len)
    }
    check(
        read::<Closed>,
        &[
            ("{text: 'abc'}", r#"{"text":3,"count":0}"#),
            ("{text: 'abc', more: 1}", "invalid more:unknown_key"),
        ],
    );

    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Buffered {
        Shop {
            staff: u8,
            #[serde(flatten)]
            rest: BTreeMap<String, u8>,
        },
    }
    check(
        read::<Buffered>,
        &[
            ("{staff: 2, kind: 'Shop', tills: 1,}", r#"{"kind":"Shop","staff":2,"tills":1}"#),
            ("{kind: 'Shop', staff: 2.5}", "refused"),
        ],
    );
}

#[test]
fn a_recursive_type_is_coerced_at_every_level() {
    #[derive(Serialize, Deserialize)]
    struct Tree {
        size: u8,
        kids: Vec<Tree>,
    }
    check(
        read::<Tree>,
        &[
            (
                "{size: 1, kids: [{Size: '2', kids: []}]}",
                r#"{"size":1,"kids":[{"size":2,"kids":[]}]}"#,
            ),
            (&"{size: 1, kids: [".repeat(200), "limit"),
        ],
    );
}

#[test]
fn the_modes_apply() {
    let with = |mode, reply| from_str_with::<Vec<Row>>(reply, &Options::new().mode(mode));
    assert!(with(Mode::Strict, r#"[{"unit_price": "1", "quantity": 1}]"#).is_err());
    let found =
        with(Mode::Salvage, "[{unit_price: 1, quantity: 1}, {unit_price: 2, quantity: 1").unwrap();
    assert_eq!(found.value.len(), 1);
    assert!(found.repairs.iter().any(|repair| repair.kind == RepairKind::CutOff));
}
