//! Seeded inputs.

use fastrand::Rng;
use feather_core::StructuredOutput;
use serde::Serialize;
use serde_json::{Value, json};

use crate::peers::Checked;
use crate::types::*;

pub trait Target: StructuredOutput + Checked + Serialize + PartialEq + std::fmt::Debug {}

impl<T: StructuredOutput + Checked + Serialize + PartialEq + std::fmt::Debug> Target for T {}

/// Does something with each workload, whatever its type.
pub trait Visitor {
    fn visit<T: Target>(&mut self, name: &str, json: &str);
}

const WORDS: [&str; 16] = [
    "oak",
    "shelf",
    "bracket",
    "delivery",
    "steel",
    "quarterly",
    "filter",
    "the",
    "with",
    "replacement",
    "kettle",
    "and",
    "handle",
    "service",
    "blue",
    "warranty",
];

pub fn words(rng: &mut Rng, count: usize) -> String {
    std::iter::repeat_with(|| WORDS[rng.usize(..WORDS.len())])
        .take(count)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data")
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data")
}

pub fn fenced(json: &str) -> String {
    format!(
        "Here is the data that you asked for:\n\n```json\n{json}\n```\n\nLet me know if anything is missing."
    )
}

pub fn invoice(items: usize) -> Invoice {
    let mut rng = Rng::with_seed(1);
    let item = |_| {
        let length = rng.usize(1..4);
        Item {
            name: words(&mut rng, length),
            quantity: rng.u32(1..500),
            unit_price: f64::from(rng.u32(1..99999)) / 100.0,
        }
    };
    let (vendor, number, note) =
        ("Larkfield Joinery".into(), "LJ-2291".into(), Some("Payment due within 30 days.".into()));
    Invoice {
        vendor,
        number,
        total: 18342.75,
        paid: false,
        note,
        items: (0..items).map(item).collect(),
    }
}

pub fn review() -> Review {
    let (summary, tags) = (
        words(&mut Rng::with_seed(2), 29),
        ["speed", "build quality", "price"].map(String::from).into(),
    );
    Review { sentiment: Sentiment::Positive, score: 0.91, summary, tags }
}

pub fn code() -> File {
    let mut rng = Rng::with_seed(3);
    let mut content = String::new();
    while content.len() < 18_500 {
        let (name, text) = (words(&mut rng, 1), words(&mut rng, 3));
        content += &match rng.u8(..5) {
            0 => format!("def {name}(self, rows):\n"),
            1 => format!("    print(\"{text}\\n\", row[\"{name}\"])\n"),
            2 => format!("    if not {name}:\n        return None\n\n"),
            3 => format!("    # {text} {text}\n"),
            _ => format!("    {name} = re.sub(r\"\\s+\", \" \", {name})\n"),
        };
    }
    File { path: "src/report.py".into(), content }
}

fn japanese() -> File {
    let text = "請求書の内容を確認しました。納品は来月の第二週を予定しており、お支払いは月末締めの翌月払いでお願いいたします。";
    File { path: "議事録/一月.txt".into(), content: text.repeat(6) }
}

fn profile() -> Value {
    json!({
        "id": 88120457, "first_name": "Odile", "last_name": "Varga", "email": "odile.varga@example.com", "age": 52,
        "active": true, "city": "Trieste", "country": "Italy", "postal_code": "34121", "latitude": 45.6495,
        "longitude": 13.7768, "employer": "Harrow Marine", "title": "Surveyor", "salary": 61500, "remote": false,
        "years_of_experience": 24, "language": "it", "verified": true, "balance": -1204, "rating": 4.5
    })
}

/// The members of an object, in the order that `arrange` gives them.
fn rearranged(object: &Value, arrange: impl FnOnce(&mut Vec<String>)) -> String {
    let members = object.as_object().into_iter().flatten();
    let mut members = members.map(|(key, value)| format!("{key:?}: {value}")).collect();
    arrange(&mut members);
    format!("{{{}}}", members.join(", "))
}

/// The workloads that the reader was designed on.
pub fn core(visitor: &mut impl Visitor) {
    visitor.visit::<Order>("40 B struct", r#"{"name": "Pellam Dairy", "quantity": 60}"#);
    visitor.visit::<Review>("300 B struct", &compact(&review()));
    visitor.visit::<Invoice>("1 KB invoice", &pretty(&invoice(9)));
    visitor.visit::<Invoice>("10,000 items", &pretty(&invoice(10_000)));
    visitor.visit::<File>("20 KB of code", &compact(&code()));
    visitor.visit::<File>("Japanese", &compact(&japanese()));
    visitor.visit::<Profile>(
        "20 fields",
        &pretty(&serde_json::from_value::<Profile>(profile()).expect("a profile")),
    );
    visitor.visit::<Action>(
        "tagged union",
        r#"{"tool": "search", "query": "ferry timetable for the winter", "limit": 5}"#,
    );
}

/// Other shapes and spellings.
pub fn wide(visitor: &mut impl Visitor) {
    let mut rng = Rng::with_seed(4);
    visitor.visit::<Invoice>("compact invoice", &compact(&invoice(40)));
    visitor
        .visit::<Profile>("shuffled keys", &rearranged(&profile(), |members| rng.shuffle(members)));
    let extras = [
        r#""reasoning": "The second line names the buyer.""#,
        r#""confidence": 0.93"#,
        r#""source": {"page": 2, "lines": [4, 5]}"#,
    ];
    let with_extras = |members: &mut Vec<String>| {
        (0..3).for_each(|index| members.insert(index * 2, extras[index].into()))
    };
    visitor.visit::<Order>(
        "unknown keys",
        &rearranged(&json!({"name": "Minnow Toys", "quantity": 75}), with_extras),
    );
    let listing = Listing {
        title: "Flat by the harbour".into(),
        price: Some(249500.0),
        floor: Some(3),
        pets: Some(false),
        ..Listing::default()
    };
    visitor.visit::<Listing>("optional fields, null", &pretty(&listing));
    visitor.visit::<Listing>(
        "optional fields, absent",
        r#"{"title": "Flat by the harbour", "price": 249500, "floor": 3, "pets": false}"#,
    );
    let counts =
        (0..30).map(|index| (format!("{}{index}", words(&mut rng, 1)), index * 37)).collect();
    let weights = (0..30)
        .map(|index| (format!("{}{index}", words(&mut rng, 1)), f64::from(index) / 8.0))
        .collect();
    visitor.visit::<Tallies>("maps", &pretty(&Tallies { counts, weights }));
    let times = (0..300).map(|index| 1_767_225_600 + index * 61).collect();
    let readings = (0..300).map(|_| f64::from(rng.i32(-99999..99999)) / 1000.0).collect();
    let outline = (0..100).map(|_| (rng.i32(-500..500), rng.i32(0..2000))).collect();
    visitor.visit::<Series>("numbers", &compact(&Series { times, readings, outline }));
    let cell = |index: i64| match index % 4 {
        0 => Cell::Whole(index * 13),
        1 => Cell::Fraction(index as f64 + 0.25),
        2 => Cell::Text(words(&mut rng, 2)),
        _ => Cell::Formula { expression: "SUM(A1:A9)".into(), cached: 41.5 },
    };
    visitor
        .visit::<Sheet>("untagged unions", &compact(&Sheet { cells: (0..60).map(cell).collect() }));
    let escape =
        |c: char| if c.is_ascii() { c.to_string() } else { format!("\\u{:04x}", u32::from(c)) };
    visitor.visit::<File>(
        "\\u escapes",
        &compact(&japanese()).chars().map(escape).collect::<String>(),
    );
    visitor.visit::<Section>("recursive tree", &pretty(&section(&mut rng, 3)));
    let labels = (0..40)
        .map(|index| {
            [Sentiment::Positive, Sentiment::Neutral, Sentiment::Negative][index % 3].clone()
        })
        .collect();
    visitor.visit::<Entities>(
        "short strings",
        &compact(&Entities { names: (0..40).map(|_| words(&mut rng, 2)).collect(), labels }),
    );
}

fn section(rng: &mut Rng, depth: usize) -> Section {
    Section {
        heading: words(rng, 3),
        sections: (0..if depth == 0 { 0 } else { 3 }).map(|_| section(rng, depth - 1)).collect(),
    }
}

pub fn after_reasoning(json: &str) -> String {
    let mut rng = Rng::with_seed(5);
    let thought = |_| {
        format!(
            "Maybe {{\"name\": \"{}\"}} fits, if 3 < 5. But {}.\n",
            words(&mut rng, 2),
            words(&mut rng, 26)
        )
    };
    format!("<think>\n{}</think>\n\n{}", (0..225).map(thought).collect::<String>(), fenced(json))
}

/// One trailing comma.
pub fn lightly_damaged(json: &str) -> String {
    let body = json.trim_end_matches('}').trim_end();
    format!("{body},{}", &json[body.len()..])
}

/// As a careless JavaScript or Python object: bare keys, single quotes, comments, trailing commas.
pub fn heavily_damaged(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    match value {
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(key, value)| format!("{inner}{key}: {},\n", heavily_damaged(value, &inner)));
            format!("{{\n{inner}// from the source\n{}{indent}}}", members.collect::<String>())
        }
        Value::Array(items) => {
            format!(
                "[\n{}{indent}]",
                items
                    .iter()
                    .map(|item| format!("{inner}{},\n", heavily_damaged(item, &inner)))
                    .collect::<String>()
            )
        }
        Value::String(text) => format!("'{text}'"),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        other => other.to_string(),
    }
}
