use feather_core::{Field, Issue, Locale, Presence, Schema, StructuredOutput};
use serde_json::json;

use crate::cases::{self, types::*};
use crate::support::{check, describe};

fn one(field: Field) -> Result<Schema, String> {
    Schema::builder().field(field.output_name("v")).build().map_err(|error| error.to_string())
}

#[test]
fn a_built_schema_behaves_as_the_derived_one() {
    let item = Field::object([
        Field::string().output_name("name"),
        Field::of::<u32>().output_name("quantity").gt(0),
        Field::float().output_name("unit_price").ge(0),
    ]);
    let schema = Schema::builder()
        .fields(["vendor", "number"].map(|key| Field::string().source_label(key)))
        .field(Field::string().output_name("currency").allowed_values(["USD", "EUR", "JPY"]))
        .field(Field::float().output_name("total").ge(0))
        .field(Field::boolean().output_name("paid"))
        .field(Field::string().output_name("note").presence(Presence::Nullable))
        .field(item.output_name("items").repeatable().min_items(1))
        .build()
        .unwrap();
    assert_eq!(schema.dump_prompt(), Invoice::dump_prompt());
    for case in cases::all().iter().filter(|case| case.schema == "Invoice") {
        assert_eq!(
            schema.extract(&case.reply),
            Invoice::extract(&case.reply).map(|invoice| json!(invoice)),
            "{}",
            case.id
        );
    }
}

#[test]
fn every_kind_of_field() {
    let even = |value: &serde_json::Value| {
        if value.as_i64().unwrap() % 2 == 0 {
            Ok(())
        } else {
            Err(Issue::new("even", "must be even"))
        }
    };
    let schema = Schema::builder()
        .locale(Locale::Ja)
        .field(
            Field::union([Field::integer().gt(0), Field::string().allowed_values(["N/A"])])
                .source_label("年齢"),
        )
        .field(Field::integer().output_name("even").alias("pair").validate(even).default(2))
        .field(Field::string().output_name("memo").presence(Presence::Blankable).pattern("^a"))
        .field(Field::map(Field::boolean()).output_name("flags").presence(Presence::Omittable))
        .field(
            Field::of::<jiff::civil::Date>()
                .output_name("day")
                .ge("2026-01-01")
                .presence(Presence::Omittable),
        )
        .validate(|value| {
            if value["年齢"] == value["even"] {
                vec![Issue::new("年齢", "must differ")]
            } else {
                vec![]
            }
        })
        .build()
        .unwrap();
    check(
        |reply| describe(schema.extract(reply)),
        &[
            (r#"{"年齢": "n/a"}"#, r#"{"年齢":"N/A","even":2,"memo":""}"#),
            (
                r#"{"day": "2026/1/2", "flags": {"a": "yes"}, "pair": 4, "年齢": "7"}"#,
                r#"{"年齢":7,"even":4,"memo":"","flags":{"a":true},"day":"2026-01-02"}"#,
            ),
            (
                r#"{"年齢": 1, "even": 3, "memo": "b", "day": "2025-01-01"}"#,
                "invalid even:custom memo:pattern day:out_of_range",
            ),
            (r#"{"年齢": 2}"#, "invalid 年齢:custom"),
        ],
    );
    assert!(schema.extract("").unwrap_err().retry_prompt().contains("返答が空です"));
}

#[test]
fn the_root_may_be_a_list_or_a_scalar() {
    let root = |field| Schema::builder().instruction("Count.").root(field).build().unwrap();
    assert_eq!(root(Field::integer().repeatable().le(5)).extract("- 1\n- 2"), Ok(json!([1, 2])));
    assert_eq!(
        describe(root(Field::integer().le(5)).extract("The count is 6.")),
        "invalid :out_of_range"
    );
    assert_eq!(
        root(Field::integer().le(5)).dump_prompt(),
        "Count.\n\nAnswer with an integer. At most 5. Write nothing else."
    );
}

#[test]
fn a_contradictory_schema_is_refused() {
    let faults = [
        (Field::string().gt(0), "v: the bound 0 does not fit the field's type"),
        (Field::integer().ge(0.5), "v: the bound 0.5 does not fit the field's type"),
        (Field::integer().gt(1).lt(2), "v: no value lies between the bounds"),
        (Field::float().ge(2).le(1), "v: no value lies between the bounds"),
        (Field::float().ge(2).gt(1), "v: give at most one lower bound and one upper bound"),
        (Field::integer().min_items(1), "v: min_items and max_items need a repeatable field"),
        (
            Field::integer().repeatable().min_items(2).max_items(1),
            "v: min_items is above max_items",
        ),
        (Field::integer().max_length(1), "v: lengths, patterns and allow_empty need a string"),
        (
            Field::integer().presence(Presence::Blankable),
            "v: only a single string can be blankable",
        ),
        (
            Field::integer().allowed_values([0]).gt(0),
            "v: the allowed value 0 does not fit the field's type or rules",
        ),
        (
            Field::integer().gt(0).example(0),
            "v: the example is not valid: expected an integer that is greater than 0, got 0",
        ),
        (Field::union([]), "v: a union needs at least one variant"),
        (Field::object([Field::string()]), "v: field 1 needs an output_name or a source_label"),
        (
            Field::object([Field::string().output_name("a"), Field::float().source_label("a")]),
            "v.a: another field has the same key",
        ),
    ];
    for (field, wanted) in faults {
        assert_eq!(one(field).unwrap_err(), wanted);
    }
    assert!(one(Field::string().pattern("(")).unwrap_err().contains("unclosed group"));
    assert!(Schema::builder().build().is_err());
}

#[test]
fn a_bound_must_leave_a_value_of_the_type() {
    let builds = |field: Field| Schema::builder().root(field).build().is_ok();
    assert!(builds(Field::of::<u8>().ge(255)) && builds(Field::of::<u8>().le(0)));
    assert!(!builds(Field::of::<u8>().gt(255)) && !builds(Field::of::<u8>().lt(0)));
}
