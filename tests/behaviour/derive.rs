//! The derive's attributes, and the kinds of type that it takes.

use std::collections::{BTreeMap, HashMap};

use feather_core::{Issue, Schema, StructuredOutput};
use serde::Serialize;
use serde_json::json;

use crate::support::{check, describe};

const LIMIT: u64 = u64::MAX - 1;
type MaybeCount = Option<u8>;

#[derive(Default, Serialize, StructuredOutput)]
#[serde(default)]
struct Ruled {
    #[feather(gt = -1, lt = 10)]
    small: Option<i8>,
    #[feather(ge = LIMIT)]
    big: Option<u64>,
    #[feather(gt = 0, le = 0.1)]
    share: Option<f32>,
    #[feather(min_length = 2, max_length = 3)]
    code: Option<Box<str>>,
    #[feather(pattern = "^[A-Z]+$")]
    upper: Option<String>,
    #[feather(allowed_values = [1, 5])]
    step: MaybeCount,
    #[feather(allowed_values = ["Left", "Up"])]
    turn: Option<Turn>,
    #[feather(min_items = 2, max_items = 2, le = 5)]
    grid: Option<Vec<Vec<u8>>>,
    #[feather(max_items = 1, ge = 1)]
    stock: Option<BTreeMap<String, u8>>,
}

#[derive(Serialize, StructuredOutput)]
enum Turn {
    Left,
    Right,
    #[serde(alias = "north")]
    Up,
}

#[test]
fn rules_hold_at_their_edges() {
    reads!(Ruled:
        r#"{"small": 0, "big": 18446744073709551614, "code": "日本語", "upper": "AB", "step": 5}"#
            => r#"{"small":0,"big":18446744073709551614,"code":"日本語","upper":"AB","step":5}"#,
        r#"{"small": 9, "turn": "north", "grid": [[5], [1, 2, 3]]}"# => r#"{"small":9,"turn":"Up","grid":[[5],[1,2,3]]}"#,
        r#"{"small": -1, "big": 18446744073709551613, "share": 0, "code": "a", "upper": "a", "step": 2, "turn": "Right"}"#
            => "invalid small:out_of_range big:out_of_range share:out_of_range code:length upper:pattern step:not_allowed turn:not_allowed",
        r#"{"small": 10, "share": 0.10001, "code": "abcd", "grid": [[6]], "stock": {"a": 0, "b": 1}}"#
            => "invalid small:out_of_range share:out_of_range code:length grid[0][0]:out_of_range grid:item_count stock.a:out_of_range stock:item_count",
    );
    assert_eq!(Ruled::extract(r#"{"share": 0.1}"#).unwrap().share, Some(0.1));
}

#[test]
fn presence_decides_what_missing_means() {
    #[derive(Debug, PartialEq, StructuredOutput)]
    struct Form {
        #[feather(presence = "required")]
        required: MaybeCount,
        nullable: MaybeCount,
        #[feather(presence = "omittable")]
        omittable: Option<String>,
        #[feather(presence = "blankable", min_length = 2)]
        blankable: String,
        #[serde(default = "seven")]
        defaulted: u8,
    }
    fn seven() -> u8 {
        7
    }
    let empty = Form {
        required: Some(1),
        nullable: None,
        omittable: None,
        blankable: String::new(),
        defaulted: 7,
    };
    for missing in ["null", "\"\""] {
        let reply = format!(
            r#"{{"required": 1, "nullable": {missing}, "omittable": {missing}, "blankable": {missing}, "defaulted": {missing}}}"#
        );
        assert_eq!(Form::extract(&reply).as_ref(), Ok(&empty));
        assert_eq!(
            describe(Schema::of::<Form>().extract(&format!("{{\"required\": {missing}}}"))),
            "invalid required:missing"
        );
    }
    assert_eq!(Form::extract(r#"{"required": 1}"#), Ok(empty));
    let normalised = json!({"required": 1, "nullable": null, "blankable": "", "defaulted": 7});
    assert_eq!(Schema::of::<Form>().extract(r#"{"required": 1}"#), Ok(normalised));
}

#[test]
fn keys_follow_serde_and_output_name() {
    #[derive(Debug, PartialEq, StructuredOutput)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Keys {
        first_name: String,
        #[serde(rename = "kind", alias = "sort", skip_serializing_if = "String::is_empty")]
        r#type: String,
        #[feather(output_name = "数量")]
        count: u8,
        #[feather(output_name = "a \"very\" long key, past sixteen bytes")]
        odd: bool,
        #[serde(skip)]
        cache: std::cell::Cell<u8>,
    }
    let reply = json!({"firstName": "a", "sort": "b", "数量": 1, "a \"very\" long key, past sixteen bytes": true});
    let wanted =
        Keys { first_name: "a".into(), r#type: "b".into(), count: 1, odd: true, cache: 0.into() };
    assert_eq!(Keys::extract(&reply.to_string()), Ok(wanted));
    assert_eq!(
        Keys::extract(&reply.to_string().replace("{", "{\"cache\": 1, ")).unwrap_err().issues()[0]
            .to_string(),
        "cache: this key is not allowed"
    );
}

macro_rules! shapes {
    ($name:ident $(, $($serde:tt)*)?) => {
        #[derive(Debug, PartialEq, Serialize, StructuredOutput)]
        $(#[serde($($serde)*)])?
        enum $name {
            Empty,
            Wrapped(Point),
            Named { side_length: u8, label: Option<String> },
        }

        impl $name {
            fn all() -> Vec<Self> {
                vec![Self::Empty, Self::Wrapped(Point { x: 1 }), Self::Named { side_length: 2, label: None }]
            }
        }
    };
}

#[derive(Debug, PartialEq, Serialize, StructuredOutput)]
#[serde(deny_unknown_fields)]
pub struct Point {
    x: i8,
}

shapes!(External, rename_all = "snake_case", rename_all_fields = "kebab-case");
shapes!(Internal, tag = "type");
shapes!(Adjacent, tag = "t", content = "c");
shapes!(Untagged, untagged);

#[track_caller]
fn round_trips<T: StructuredOutput + Serialize + PartialEq + std::fmt::Debug>(value: T) {
    let json = serde_json::to_string(&value).unwrap();
    assert_eq!(Schema::of::<T>().extract(&json), Ok(serde_json::to_value(&value).unwrap()));
    assert!(jsonschema::is_valid(
        &Schema::of::<T>().to_json_schema(),
        &serde_json::to_value(&value).unwrap()
    ));
    assert_eq!(T::extract(&json), Ok(value));
}

#[test]
fn enums_read_what_serde_writes_in_every_tagging() {
    round_trips(External::all());
    round_trips(Internal::all());
    round_trips(Adjacent::all());
    round_trips(Untagged::all());
    reads!(Adjacent:
        r#"{"c": {"x": 1}, "why": 0, "t": "wrapped"}"# => r#"{"t":"Wrapped","c":{"x":1}}"#,
        r#"{"t": "Wrapped"}"# => "invalid c:missing",
        r#"{"t": "Round", "c": 1}"# => "invalid t:not_allowed",
        r#"{"c": {"x": 1}}"# => "invalid t:missing",
        r#"{"t": "Wrapped", "c": {"x": 1}, "c": {"x": 2}}"# => "ambiguous",
    );
    reads!(External:
        r#"{"Wrapped": {"x": 500}}"# => "invalid Wrapped.x:out_of_range",
        r#"{"wrapped": {"x": 1}, "empty": null}"# => "ambiguous",
        "\"wrapped\"" => "invalid :not_allowed",
        "Choice: empty" => "\"empty\"",
    );
}

#[test]
fn other_forms_of_struct() {
    #[derive(Debug, PartialEq, Serialize, StructuredOutput)]
    struct Unit;
    #[derive(Debug, PartialEq, Serialize, StructuredOutput)]
    struct Id(#[feather(gt = 0)] u32);
    #[derive(Debug, PartialEq, Serialize, StructuredOutput)]
    struct Pair(Id, #[serde(skip)] u8, String);
    #[derive(Debug, PartialEq, Serialize, StructuredOutput)]
    #[serde(transparent)]
    struct Note {
        text: Option<String>,
    }
    #[derive(Debug, PartialEq, Serialize, StructuredOutput)]
    #[serde(bound = "T: Serialize, [T; N]: Serialize")]
    struct Page<T, const N: usize>
    where
        T: PartialEq,
    {
        unit: Unit,
        items: [T; N],
        note: Note,
        next: Option<Box<Page<T, N>>>,
        by_name: HashMap<String, T>,
    }
    round_trips(Pair(Id(1), 0, "a".into()));
    reads!(Pair: r#"[0, "a"]"# => "invalid [0]:out_of_range");
    reads!(Page<Id, 1>: r#"{"unit": null, "items": [1], "by_name": {}}"# => r#"{"items":[1],"by_name":{}}"#);
    reads!(Page<bool, 1>: r#"{"unit": null, "items": [true], "by_name": {}, "next": {"unit": null, "items": [7], "by_name": {}}}"# => "invalid next.items[0]:wrong_type");
}

#[test]
fn hundreds_of_fields_in_any_order() {
    macro_rules! wide {
        ($($field:ident)*) => {
            #[derive(Serialize, StructuredOutput)]
            struct Wide { $($field: u8),* }
            const KEYS: &[&str] = &[$(stringify!($field)),*];
        };
    }
    wide!(a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9
          e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 g0 g1 g2 g3 g4 g5 g6 g7 g8 g9);
    let backwards = |keys: &[String]| {
        keys.iter()
            .enumerate()
            .rev()
            .map(|(n, key)| (key.clone(), json!(n % 200)))
            .collect::<serde_json::Value>()
    };
    let keys: Vec<String> = KEYS.iter().map(ToString::to_string).collect();
    assert_eq!(json!(Wide::extract(&backwards(&keys).to_string()).unwrap()), backwards(&keys));
    assert_eq!(describe(Wide::extract(&backwards(&keys[..69]).to_string())), "invalid g9:missing");

    let keys: Vec<String> = (0..400).map(|n| format!("k{n}")).collect();
    let schema = Schema::builder()
        .fields(keys.iter().map(|key| feather_core::Field::integer().output_name(key)))
        .build()
        .unwrap();
    assert_eq!(schema.extract(&backwards(&keys).to_string()), Ok(backwards(&keys)));
    assert_eq!(
        describe(schema.extract(&backwards(&keys[..399]).to_string())),
        "invalid k399:missing"
    );
}

#[derive(Serialize, StructuredOutput)]
#[feather(validate = ordered, validate = short)]
struct Span {
    from: u8,
    to: u8,
    #[feather(validate = has_at)]
    #[serde(rename = "by")]
    author: String,
}

fn ordered(span: &Span) -> Vec<Issue> {
    if span.from <= span.to { vec![] } else { vec![Issue::new("to", "is before from")] }
}

fn short(span: &Span) -> Vec<Issue> {
    if span.from.abs_diff(span.to) < 10 { vec![] } else { vec![Issue::new("", "is too long")] }
}

fn has_at(author: &str) -> Result<(), Issue> {
    if author.contains('@') { Ok(()) } else { Err(Issue::new("author", "needs an @")) }
}

#[test]
fn validators_run_on_valid_fields_and_get_their_paths() {
    let table = [
        (r#"[{"from": 1, "to": 2, "by": "@"}]"#, r#"[{"from":1,"to":2,"by":"@"}]"#),
        (
            r#"[{"from": 1, "to": 2, "by": "@"}, {"from": 50, "to": 2, "by": "@"}]"#,
            "invalid [1].to:custom [1]:custom",
        ),
        (r#"[{"from": 50, "to": -2, "by": "a"}]"#, "invalid [0].to:out_of_range [0].by:custom"),
    ];
    check(crate::support::read::<Vec<Span>>, &table);
    check(|reply| describe(Schema::of::<Vec<Span>>().extract(reply)), &table);
}

#[test]
fn a_schema_follows_the_variant_that_validators_chose() {
    #[derive(Serialize, StructuredOutput)]
    #[serde(untagged)]
    enum Either {
        Valid(Span),
        Raw(serde_json::Value),
    }
    let reply = r#"{"from": 9, "to": 2, "by": "@", "kept": true}"#;
    assert_eq!(Schema::of::<Either>().extract(reply).unwrap()["kept"], true);
}
