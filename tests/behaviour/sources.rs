//! Citations, and values that must stand in the source.

use std::collections::BTreeMap;

use feather_core::serde_json::json;
use feather_core::{
    DateOrder, DecimalMark, Error, ErrorKind, Extracted, Extractor, Field, Message, Mode, Options,
    Retry, RetryError, Schema, Source, StructuredOutput, Toolset, Valid, Value,
};
use jiff::civil::{Date, DateTime, Time};
use rust_decimal::Decimal;
use serde::Serialize;

use crate::support::describe;

#[derive(StructuredOutput)]
struct One<T> {
    value: T,
}

/// Each row has a source, a value as JSON, and the text of its spans with `|` between them.
#[track_caller]
fn finds<T: StructuredOutput>(options: Options, table: &[(&str, Value, &str)]) {
    let off = table.iter().filter_map(|(source, value, wanted)| {
        let found = One::<T>::extract_with(
            &json!({"value": value}).to_string(),
            &options.clone().source(*source),
        )
        .unwrap();
        drop(found.value.value);
        let got: Vec<_> =
            found.citations[0].spans.iter().map(|span| &source[span.clone()]).collect();
        (got.join("|") != *wanted).then(|| format!("{value} in {source:?}: {got:?}\n"))
    });
    let off: String = off.collect();
    assert!(off.is_empty(), "\n{off}");
}

macro_rules! finds {
    ($of:ty $(, $options:expr)?; $($source:literal, $value:expr => $wanted:literal,)*) => {
        finds::<$of>([$($options,)? Options::new()][0].clone(), &[$(($source, json!($value), $wanted)),*])
    };
}

#[test]
fn text_is_compared_by_letters_and_digits() {
    finds!(String;
        "ACME, Inc. and Acme\r\n  Inc", "Acme Inc." => "ACME, Inc|Acme\r\n  Inc",
        "Café Müller", "Cafe MULLER" => "Café Müller",
        "Cafe\u{301}", "café" => "Cafe\u{301}",
        "ＡＣＭＥ ﬁle STRASSE", "acme file Straße" => "ＡＣＭＥ ﬁle STRASSE",
        "Acme™ Wid\u{ad}get¹", "Acme Widget" => "Acme™ Wid\u{ad}get",
        "Joanna and Annabel", "Anna" => "",
        "1.5 mg", "15 mg" => "",
        "1.5 mg", "5 mg" => "",
        "1-5 mg", "1.5 mg" => "",
        "Room 12, 34 High St", "Room 12 34 High St" => "Room 12, 34 High St",
        "Room 1234 High St", "Room 12 34 High St" => "",
        "to <ada@example.com>.", "Ada@example.com" => "ada@example.com",
        "a.da@example.com", "ada@example.com" => "",
        "INV–0042", "INV-0042" => "INV–0042",
        "INV-00421", "INV-0042" => "",
        "john.smith@acme.com smith@acme.com.au smith@acme.com.", "smith@acme.com" => "smith@acme.com",
        "INV-1001,2026-03-04", "INV-1001" => "INV-1001",
        "Tel 555-123-4567", "(555) 123 4567" => "555-123-4567",
        "株式会社 山田・商事", "株式会社山田商事" => "株式会社 山田・商事",
        "Łódź", "Lodz" => "Łódź",
        "C or C#", "C++" => "",
        "請求元：ｶﾞｽ株式\n会社です", "ガス株式会社" => "ｶﾞｽ株式\n会社",
        "ガス", "カス" => "",
        "バ", "ハ" => "",
        "서울특별시", "서울" => "서울",
        "한", "하" => "",
        "la la la", "la la" => "la la|la la",
    );
    finds!(url::Url; "see https://example.com.", "https://example.com" => "https://example.com",);
}

#[test]
fn numbers_are_exact_and_whole() {
    finds!(f64;
        "1,234.50 1.234,50 € 1'234.5 １，２３４．５", 1234.5 => "1,234.50|1.234,50|1'234.5|１，２３４．５",
        "1 234,50 or 1\u{a0}234,5", 1234.5 => "1 234,50|1\u{a0}234,5",
        "1\n234,50", 1234.5 => "",
        "11,234.50 1,234.55 1\u{a0}234,5", 234.5 => "",
        "Qty 2 150.00", 150 => "150.00",
        "$1,234", 1.234 => "",
        "12,34,567", 1234567 => "12,34,567",
        "-5 −5 -$5 $-5 (5) 5- ▲5 5", -5 => "-5|−5|-$5|-5|5|5|5",
        "at -5", 5 => "",
        "1-5 and INV-5", -5 => "",
        "RM26.60 26.6kg", 26.6 => "26.60|26.6",
        "A4 7f4 4f3", 4 => "",
        "a .5 or No.5", 0.5 => ".5",
        "10,4.50,3", 4.5 => "4.50",
        "Widget,2,150.00 A4,150 150,2026-03-04", 150 => "150.00|150|150",
        "-USD 500 -US$500 (500,00 €) ▲ 500円 |500-|", -500 => "-USD 500|-US$500|500,00|500|500",
        "-R$ 500,00", 500 => "",
        "Total 12\nMarch 14, 2026", 12 => "12",
        "1.5e-3", 0.0015 => "1.5e-3",
        "$4.2 million, 4.2M, 420万, 4.2 m", 4_200_000 => "4.2 million|4.2M|420万",
        "$4.2 million", 4.2 => "4.2",
        "$(4.2) million", -4_200_000 => "4.2) million",
        "1億2千万円 1億2,000万", 120_000_000 => "1億2千万|1億2,000万",
        "3万5000円", 5000 => "",
        "May 12, 2026, 12/05/26, 2026-05-12T12:12:12+12:00, 12 pm, 2026年5月12日", 12 => "",
        "order 20260105", 20_260_105 => "20260105",
        "3 amendments", 3 => "3",
    );
    finds!(f64, Options::new().decimal_mark(DecimalMark::Comma); "1.234 1,234", 1234 => "1.234",);
    finds!(f32; "0.10", 0.1 => "0.10",);
    finds!(Decimal; "0.1234567890123456789 0.1234567890123456788", "0.1234567890123456789" => "0.1234567890123456789",);
    finds!(u128; "99,999,999,999,999,999,999", "99999999999999999999" => "99,999,999,999,999,999,999",);
}

#[test]
fn dates_have_every_reading() {
    finds!(Date;
        "this 20th day of May, 2014; MAY 20,\r\n2014; 20/05/14; 20-May-14; 2014年5月20日; 20140520", "2014-05-20"
            => "20th day of May, 2014|MAY 20,\r\n2014|20/05/14|20-May-14|2014年5月20日|20140520",
        "03/04/2026 and 04/03/26", "2026-04-03" => "03/04/2026|04/03/26",
        "the 3 r d of April 2026", "2026-04-03" => "3 r d of April 2026",
        "1001,2026-04-03 12\nApril 3, 2026", "2026-04-03" => "2026-04-03|April 3, 2026",
        "13/04/2026 3/4/20261", "2026-04-03" => "",
    );
    finds!(Date, Options::new().date_order(DateOrder::DayFirst); "03/04/2026 04/03/26", "2026-04-03" => "03/04/2026",);
    finds!(Time; "at 15:30. Or 3:30 PM", "15:30:00" => "15:30|3:30 PM",);
    finds!(Time; "午後3時 午後3:00 午前3:00", "15:00:00" => "午後3時|午後3:00",);
    finds!(DateTime;
        "On 3 April 2026 at 3pm", "2026-04-03T15:00:00" => "3 April 2026 at 3pm",
        "On 3 April 2026 we meet at 3pm", "2026-04-03T15:00:00" => "3 April 2026|3pm",
        "On 3 April 2026 at 4pm", "2026-04-03T15:00:00" => "",
    );
    finds!(jiff::Timestamp; "2026-04-03 08:00 JST", "2026-04-03T08:00:00+09:00" => "2026-04-03 08:00",);
}

#[derive(Debug, Serialize, StructuredOutput)]
struct Invoice {
    #[feather(in_source)]
    vendor: String,
    items: Vec<Item>,
    summary: Option<String>,
}

#[derive(Debug, Serialize, StructuredOutput)]
struct Item {
    #[feather(in_source)]
    price: Option<f64>,
    #[feather(in_source)]
    #[serde(default)]
    codes: Vec<u32>,
}

const SOURCE: &str = "Larkfield: oak 4.50 (code 77)";

fn cited<T>(found: Result<Extracted<T>, Error>) -> Vec<String> {
    found
        .unwrap()
        .citations
        .iter()
        .map(|citation| format!("{} {:?}", citation.path, citation.spans))
        .collect()
}

#[test]
fn only_marked_fields_are_refused() {
    let options = Options::new().source(SOURCE);
    let good = "{vendor: 'larkfield', items: [{price: '4.5', codes: [77]}, {price: null}], summary: 'Wood'}";
    let wanted =
        ["vendor [0..9]", "items[0].price [15..19]", "items[0].codes[0] [26..28]", "summary []"];
    assert_eq!(cited(Invoice::extract_with(good, &options)), wanted);
    let imported = Schema::from_json_schema(&Schema::of::<Invoice>().to_json_schema()).unwrap();
    for schema in [Schema::of::<Invoice>(), imported] {
        assert_eq!(cited(schema.extract_with(good, &options)), wanted);
    }

    let bad = r#"{"vendor": "Acme", "items": [{"price": 4.6, "codes": [77, 7]}]}"#;
    assert_eq!(
        describe(Invoice::extract_with(bad, &options)),
        "invalid vendor:not_in_source items[0].price:not_in_source items[0].codes[1]:not_in_source"
    );
    let error = Invoice::extract_with(bad, &options).unwrap_err();
    assert!(
        error.retry_prompt().contains(r#"vendor: "Acme" is not in the source"#)
            && error.lacks_content()
    );
    assert!(Invoice::dump_prompt().contains("As stated in the source."));

    let salvaged =
        Vec::<Item>::extract_with("[{price: 1}, {price: 4.5}]", &options.mode(Mode::Salvage));
    assert_eq!(cited(salvaged), ["[0].price [15..19]"]);
}

#[test]
fn bools_choices_tags_and_nulls_are_not_looked_for() {
    #[derive(StructuredOutput)]
    #[serde(tag = "kind")]
    #[expect(dead_code)]
    enum Entry {
        Word {
            at: String,
            is_new: bool,
        },
        Day {
            at: Date,
            #[feather(allowed_values = ["a"])]
            grade: String,
            #[feather(allowed_values = [1])]
            level: u8,
        },
    }
    let reply = "{x: {kind: Word, at: oak, is_new: true}, y: {kind: Day, at: '2026-04-03', grade: a, level: 1}}";
    let found =
        BTreeMap::<String, Entry>::extract_with(reply, &Options::new().source("oak 3 Apr 2026"));
    assert_eq!(cited(found), ["x.at [0..3]", "y.at [4..14]"]);
    assert_eq!(
        cited(Value::extract_with("[null, 'oak', {a: 77}]", &Options::new().source(SOURCE))),
        ["[1] [11..14]", "[2].a [26..28]"]
    );
    assert!(cited(Vec::<u8>::extract_with("[1]", &Options::new())).is_empty());
}

#[test]
fn a_marked_type_needs_a_source() {
    let mut stream = Vec::<Item>::stream();
    stream.push("[]");
    let errors = [
        Vec::<Item>::extract("[]").unwrap_err(),
        Item::from_value(&json!({})).unwrap_err(),
        Schema::of::<Item>().extract("").unwrap_err(),
        Extractor::<Item>::new().extract("{}").unwrap_err(),
        stream.finish().unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::NoSource);
        assert!(error.to_string().ends_with("no source was given"));
    }
    assert!(serde_json::from_str::<Valid<Item>>("{}").is_err());
    // A value that was built in code has no source.
    assert_eq!(
        Item { price: Some(1.0), codes: vec![] }.to_reply().unwrap(),
        r#"{"price": 1.0, "codes": []}"#
    );
}

#[test]
fn retry_passes_its_source_on() {
    let mut replies = ["{price: 5}", "{price: 4.5}"].into_iter();
    let answered =
        Retry::<Item>::new().run(SOURCE, |_: &[Message]| replies.next().ok_or(())).unwrap();
    assert_eq!((answered.attempts(), answered.citations[0].spans[0].clone()), (2, 15..19));
    let without = Retry::<Item>::new().run("", |_: &[Message]| Ok::<_, ()>("{price: 5}"));
    assert!(matches!(without, Err(RetryError::Exhausted(failures)) if failures.len() == 1));
}

#[test]
fn built_and_imported_schemas_and_tools_have_the_rule() {
    let options = Options::new().source(SOURCE);
    let built = Schema::builder().field(Field::string().output_name("a").repeatable().in_source());
    let of = |a: Value| {
        Schema::from_json_schema(
            &json!({"properties": {"a": a}, "$defs": {"Name": {"type": "string"}}}),
        )
        .unwrap()
    };
    let schemas = [
        built.build().unwrap(),
        of(json!({"x-in-source": true})),
        of(
            json!({"x-in-source": true, "anyOf": [{"type": "array", "items": {"$ref": "#/$defs/Name"}}, {"type": "null"}]}),
        ),
    ];
    for schema in schemas {
        assert_eq!(
            describe(schema.extract_with(r#"{"a": ["oak", "elm"]}"#, &options)),
            "invalid a[1]:not_in_source"
        );
    }
    let marked = json!({"type": "string", "x-in-source": true});
    let object = of(json!({"type": "object", "x-in-source": true}));
    assert_eq!(
        describe(object.extract_with("{a: {b: 'elm'}}", &options)),
        "invalid a.b:not_in_source"
    );
    let either = of(json!({"type": ["number", "string"], "x-in-source": true}));
    assert_eq!(describe(either.extract_with("{a: 5}", &options)), "invalid a:not_in_source");
    for unfollowed in [
        json!({"patternProperties": {"a": marked}}),
        json!({"allOf": [marked, {"minLength": 1}]}),
        json!({"properties": {"a": {"type": "string"}}, "allOf": [{"properties": {"a": marked}}]}),
        json!({"x-in-source": "true"}),
    ] {
        assert!(Schema::from_json_schema(&unfollowed).is_err(), "{unfollowed}");
    }
    assert!(Schema::builder().root(Field::boolean().in_source()).build().is_err());

    #[derive(Debug, Serialize, StructuredOutput)]
    enum Tool {
        Pay {
            #[feather(in_source)]
            amount: f64,
        },
    }
    let tools = Toolset::<Tool>::new().unwrap();
    assert_eq!(
        describe(tools.extract_with("[Pay(amount=45)]", &options)),
        "invalid Pay.amount:not_in_source"
    );
    assert_eq!(
        cited(tools.read_call_with("Pay", r#"{"amount": 4.5}"#, &options)),
        ["amount [15..19]"]
    );
    assert_eq!(describe(tools.read_call("Pay", r#"{"amount": 4.5}"#)), "no_source");
}

#[test]
fn many_values_get_the_spans_that_each_would_alone() {
    let mut random = fastrand::Rng::with_seed(15);
    let parts = [
        "a", "a", "ab", " ", " ", "1", "20", ".", ",", "-", "é", "㈱", "万", "½", "\r\n", "May ",
        ":", "３", "/", "pm",
    ];
    let mut text = |len| (0..len).map(|_| random.choice(parts).unwrap()).collect::<String>();
    let source = Source::new(text(4000));
    let values: Vec<Value> =
        (0..900).map(|n| if n % 9 == 0 { json!(n / 9) } else { json!(text(1 + n % 5)) }).collect();
    let found =
        Value::extract_with(&json!(values).to_string(), &Options::new().source(&source)).unwrap();
    for citation in found.citations.iter().rev().take(40) {
        let value = &found.value
            [citation.path.to_string().trim_matches(['[', ']']).parse::<usize>().unwrap()];
        let alone = Value::extract_with(
            &json!([value]).to_string(),
            &Options::new().source(source.as_str()),
        );
        assert_eq!(alone.unwrap().citations[0].spans, citation.spans);
    }
    for span in found.citations.iter().flat_map(|citation| &citation.spans) {
        assert!(source.as_str().get(span.clone()).is_some_and(|text| !text.is_empty()));
    }
}
