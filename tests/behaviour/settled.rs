//! Numbers and dates that have one reading, by themselves or by the caller's word.

use feather_core::{DateOrder, DecimalMark, Options, StructuredOutput};
use jiff::civil::{Date, DateTime, Time};
use rust_decimal::Decimal;
use serde::Serialize;

use crate::support::{check, describe};

fn under<T: StructuredOutput + Serialize>(options: Options) -> impl Fn(&str) -> String {
    move |reply| describe(T::extract_with(reply, &options).map(|found| found.value))
}

#[test]
fn a_decimal_mark_settles_a_lone_separator() {
    let (point, comma) = (
        Options::new().decimal_mark(DecimalMark::Point),
        Options::new().decimal_mark(DecimalMark::Comma),
    );
    let texts = r#"["1,234", "1.234", "-1.299 €", "12,5", "1.234,5", 1.234]"#;
    check(under::<Vec<f64>>(point.clone()), &[(texts, "[1234.0,1.234,-1.299,12.5,1234.5,1.234]")]);
    check(under::<Vec<f64>>(comma.clone()), &[(texts, "[1.234,1234.0,-1299.0,12.5,1234.5,1.234]")]);
    check(
        under::<Vec<Decimal>>(comma.clone()),
        &[(r#"["1,230", "1.230"]"#, r#"["1.230","1230"]"#)],
    );
    check(
        under::<Vec<u32>>(comma),
        &[
            (r#"["2.500", 2.000]"#, "[2500,2000]"),
            (r#"["1,234"]"#, "refused"),
            ("[2.500]", "refused"),
        ],
    );
    check(
        under::<Vec<u32>>(point),
        &[(r#"["2,500", 2.000]"#, "[2500,2]"), (r#"["2.500"]"#, "refused")],
    );
}

#[test]
fn a_date_order_settles_only_what_is_open() {
    let dates = r#"["03/04/2026", "03/25/2026", "2026/03/04"]"#;
    let order = |order| Options::new().date_order(order);
    check(
        under::<Vec<Date>>(order(DateOrder::DayFirst)),
        &[(dates, r#"["2026-04-03","2026-03-25","2026-03-04"]"#)],
    );
    check(
        under::<Vec<DateTime>>(order(DateOrder::MonthFirst)),
        &[(r#"["Wed, 3.4.2026 3pm"]"#, r#"["2026-03-04T15:00:00"]"#)],
    );
}

#[test]
fn currency_codes_whole_hours_and_weekdays_are_read() {
    reads!(Vec<f64>:
        r#"["12.50 EUR", "USD 1,234.5", "-3CHF"]"# => "[12.5,1234.5,-3.0]",
        r#"["1.299 EUR", "3 BOX", "5 MLN USD"]"# => "invalid [0]:two_readings [1]:wrong_type [2]:wrong_type",
    );
    reads!(Vec<Time>:
        r#"["3pm", "12 AM", "9:05 a.m."]"# => r#"["15:00:00","00:00:00","09:05:00"]"#,
        r#"["3", "13pm", "3-5pm"]"# => "invalid [0]:wrong_type [1]:wrong_type [2]:wrong_type",
    );
    reads!(Vec<Date>:
        r#"["Wed, 04 Mar 2026", "Tuesday 29 February 2000"]"# => r#"["2026-03-04","2000-02-29"]"#,
        r#"["Thu, 04 Mar 2026"]"# => "invalid [0]:two_readings",
    );
    reads!(Vec<jiff::Timestamp>: r#"["Wed, 04 Mar 2026 09:30:00 GMT"]"# => r#"["2026-03-04T09:30:00Z"]"#);
}
