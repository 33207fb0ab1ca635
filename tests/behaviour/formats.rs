//! Dates, decimals and the other types behind features.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use feather_core::{Schema, StructuredOutput};
use jiff::{Timestamp, civil};
use rust_decimal::Decimal;

use crate::support::check;
use crate::values::field;

const WRONG: &str = "invalid v:wrong_type";

#[test]
fn dates_need_one_reading() {
    const DAY: &str = "\"2026-03-04\"";
    let table = [
        (DAY, DAY),
        ("2026-03-04", DAY),
        ("\"2026/3/4\"", DAY),
        ("\"4 March 2026\"", DAY),
        ("\"Mar. 4th, 2026\"", DAY),
        ("\"２０２６年3月4日\"", DAY),
        ("20260304", DAY),
        ("\"25/03/2026\"", "\"2026-03-25\""),
        ("\"03/25/2026\"", "\"2026-03-25\""),
        ("\"03/03/2026\"", "\"2026-03-03\""),
        ("\"03/04/2026\"", "invalid v:two_readings"),
        ("\"26-03-04\"", WRONG),
        ("\"4 March 26\"", WRONG),
        ("\"2026-02-30\"", WRONG),
        ("\"2026-03-04T10:00:00\"", WRONG),
        ("\"March 2026\"", WRONG),
    ];
    check(field::<civil::Date>, &table);
    check(field::<NaiveDate>, &table);
}

#[test]
fn times_and_instants() {
    let times = [
        ("\"9:05\"", "\"09:05:00\""),
        ("\"12:30 AM\"", "\"00:30:00\""),
        ("\"15時4分\"", "\"15:04:00\""),
        ("\"1:30 PM\"", "\"13:30:00\""),
        ("\"9:05:01.125\"", "\"09:05:01.125\""),
        ("\"9:05.5\"", WRONG),
        ("\"9:05.\"", WRONG),
        ("\"25:00\"", WRONG),
        ("\"13:00 PM\"", WRONG),
    ];
    check(field::<civil::Time>, &times);
    check(field::<NaiveTime>, &times);
    let local = [
        ("\"2026-03-04 10:00\"", "\"2026-03-04T10:00:00\""),
        ("\"2026-03-04\"", WRONG),
        ("\"2026-03-04T10:00:00Z\"", WRONG),
    ];
    check(field::<civil::DateTime>, &local);
    check(field::<NaiveDateTime>, &local);
    let instants = [
        ("\"2026-03-04T10:00:00+0900\"", "\"2026-03-04T01:00:00Z\""),
        ("\"4 March 2026 10:00 UTC\"", "\"2026-03-04T10:00:00Z\""),
        ("\"2026-03-04T10:00:00\"", WRONG),
    ];
    check(field::<Timestamp>, &instants);
    check(field::<DateTime<Utc>>, &instants);
    check(
        field::<DateTime<FixedOffset>>,
        &[("\"2026-03-04T10:00:00.250-05:00\"", "\"2026-03-04T10:00:00.250-05:00\"")],
    );
}

#[test]
fn a_decimal_never_passes_through_a_float() {
    check(
        field::<Decimal>,
        &[
            ("0.1234567890123456789012345678", "\"0.1234567890123456789012345678\""),
            ("12.50", "\"12.50\""),
            ("\"$1,234.50\"", "\"1234.50\""),
            ("1.5e-3", "\"0.0015\""),
            ("\"1,234\"", "invalid v:two_readings"),
            ("0.12345678901234567890123456789012", "invalid v:out_of_range"),
        ],
    );
}

#[derive(Debug, StructuredOutput)]
#[allow(dead_code)]
pub struct Booking {
    #[feather(ge = civil::date(2026, 1, 1))]
    day: civil::Date,
    #[feather(gt = 0, le = 99.99)]
    price: Decimal,
    at: Timestamp,
    time: civil::Time,
    id: uuid::Uuid,
    link: url::Url,
}

#[test]
fn formats_take_bounds_and_normalise() {
    let reply = r#"{"day": "1 Jan 2026", "price": 99.99, "at": "2026-01-01T00:00Z", "time": "9:00", "id": "67E5504410B1426F9247BB680E5FE0C8", "link": "https://example.com"}"#;
    let value = Schema::of::<Booking>().extract(reply).unwrap();
    assert_eq!(
        [&value["day"], &value["price"], &value["id"]],
        ["2026-01-01", "99.99", "67e55044-10b1-426f-9247-bb680e5fe0c8"]
    );
    let bad = reply
        .replace("1 Jan 2026", "2025-12-31")
        .replace("99.99", "99.991")
        .replace("67E", "")
        .replace("https://example.com", "Note: see below");
    assert_eq!(
        crate::support::describe(Schema::of::<Booking>().extract(&bad)),
        "invalid day:out_of_range price:out_of_range id:wrong_type link:wrong_type"
    );
}

#[test]
fn an_index_map_keeps_its_order() {
    let map = indexmap::IndexMap::<String, indexmap::IndexSet<u8>>::extract("{z: [2, 1], a: []}")
        .unwrap();
    assert_eq!(format!("{map:?}"), r#"{"z": {2, 1}, "a": {}}"#);
}
