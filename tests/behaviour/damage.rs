//! Random values, and random ways of writing them that can be repaired.

use fastrand::Rng;
use serde_json::{Value, json};

pub fn text(rng: &mut Rng) -> String {
    const PIECES: [&str; 24] = [
        "oak", "Shelf", " ", " ", "é", "請求", "🚀", "\n", "\"Big\"", "it's", "\\", ", ", ": ",
        "{", "}", "[1]", "// ", "#", "<think>", "```", "42", "None", ".", "/",
    ];
    (0..rng.usize(1..6)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

pub fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(if depth == 0 {
        0..6
    } else if depth == 3 {
        6..8
    } else {
        0..8
    }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => (rng.i64(..) >> rng.u32(..64)).into(),
        3 => json!(f64::from(rng.i32(..)) * 10f64.powi(rng.i32(-12..12))),
        4 | 5 => text(rng).into(),
        6 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(1..4))
            .map(|index| (format!("key_{index}"), value(rng, depth - 1)))
            .collect(),
    }
}

/// A list or an object with so little in it that it could pass for the brackets of prose.
pub fn short_value(rng: &mut Rng, depth: usize) -> Value {
    let scalars = json!([null, true, 1, -3, 2.5, 1234, "oak", "x", "é", "a b"]);
    let item = |rng: &mut Rng| match depth > 0 && rng.bool() {
        true => short_value(rng, depth - 1),
        false => scalars[rng.usize(..10)].clone(),
    };
    match rng.u8(..5) {
        0 => (0..rng.usize(..3)).map(|index| (format!("k{index}"), item(rng))).collect(),
        _ => (0..rng.usize(..4)).map(|_| item(rng)).collect(),
    }
}

pub fn in_a_sentence(rng: &mut Rng, json: &str) -> String {
    let (before, after) = [
        ("", ""),
        ("Here:\n```json\n", "\n```\nBye."),
        ("Answer: ", ""),
        ("The answer is ", "."),
        ("<answer>", "</answer>"),
        ("I found ", " in it."),
    ][rng.usize(..6)];
    format!("{before}{json}{after}")
}

pub fn invoice(rng: &mut Rng) -> Value {
    let price = |rng: &mut Rng| f64::from(rng.u32(..999_999)) / 100.0;
    let items: Value = (0..rng.usize(1..4))
        .map(|_| json!({"name": text(rng), "quantity": rng.u32(1..9999), "unit_price": price(rng)}))
        .collect();
    let note = rng.bool().then(|| text(rng));
    json!({"vendor": text(rng), "number": text(rng), "currency": "EUR", "total": price(rng), "paid": rng.bool(), "note": note, "items": items})
}

fn one_of<'t>(rng: &mut Rng, usual: &'t str, damaged: &[&'t str]) -> &'t str {
    if rng.u8(..4) == 0 { damaged[rng.usize(..damaged.len())] } else { usual }
}

fn string(rng: &mut Rng, text: &str) -> String {
    let json = json!(text).to_string();
    let inside = &json[1..json.len() - 1];
    match rng.u8(..12) {
        0 => format!("'{}'", inside.replace("\\\"", "\"").replace('\'', "\\'")),
        1 => format!("“{inside}”"),
        2 if !text.contains('\\') => json.replace("\\n", "\n"),
        3 if !text.contains('\\') => {
            format!("\"{}\"", inside.replace(" \\\"Big\\\" ", " \"Big\" "))
        }
        4 if text.chars().all(char::is_alphabetic) && text != "None" => text.into(),
        5 if !text.contains('`') => format!("`{inside}`"),
        _ => json,
    }
}

pub fn written(rng: &mut Rng, value: &Value) -> String {
    let joined = |rng: &mut Rng, items: Vec<String>, [open, close]: [&str; 2]| {
        let mut out = format!("{open}{}", one_of(rng, "", &["\n  ", " ", "\u{3000}"]));
        for (index, item) in items.iter().enumerate() {
            out += item;
            out += match index + 1 == items.len() {
                true => one_of(rng, "", &[",", ",\n", "\n", " "]),
                false => one_of(
                    rng,
                    ", ",
                    &[",", ",,", "\n", ", // note\n", " /* a, b */, ", ", # note\n", "， "],
                ),
            };
        }
        out + close
    };
    match value {
        Value::Null => one_of(rng, "null", &["None", "NULL", "undefined"]).into(),
        Value::Bool(true) => one_of(rng, "true", &["True"]).into(),
        Value::Bool(false) => one_of(rng, "false", &["False"]).into(),
        // With more digits, a plus sign may start a telephone number.
        Value::Number(number) if number.as_f64().is_some_and(|n| n > 0.0 && n < 1e6) => {
            format!("{}{number}", one_of(rng, "", &["+"]))
        }
        Value::Number(number) => number.to_string(),
        Value::String(text) => string(rng, text),
        Value::Array(items) => {
            let items = items.iter().map(|item| written(rng, item)).collect();
            joined(rng, items, ["[", "]"])
        }
        Value::Object(members) => {
            let member = |(key, value)| {
                let quote = one_of(rng, "\"", &["", "'"]);
                format!(
                    "{quote}{key}{quote}{}{}",
                    one_of(rng, ": ", &[":", " : ", "："]),
                    written(rng, value)
                )
            };
            let members = members.iter().map(member).collect();
            let braces = if rng.u8(..20) == 0 { ["{{", "}}"] } else { ["{", "}"] };
            joined(rng, members, braces)
        }
    }
}

pub fn reply(rng: &mut Rng, value: &Value) -> String {
    let (before, after) = [
        ("", ""),
        ("Sure [1]:\n```json\n", "\n```\nBye."),
        ("<think>{\"a\": 1}</think>\r\n", "<|eot_id|>"),
    ][rng.usize(..3)];
    format!("{before}{}{after}", written(rng, value))
}
