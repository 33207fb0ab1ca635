//! Seeded properties of what stands outside the answer.

use fastrand::Rng;
use feather_core::{Mode, Options, StructuredOutput, Value};
use serde::Serialize;
use serde_json::json;

use crate::cases::types::*;
use crate::cases::{self, with_type};
use crate::damage;

fn pick<'t>(rng: &mut Rng, options: &[&'t str]) -> &'t str {
    options[rng.usize(..options.len())]
}

fn several(rng: &mut Rng, options: &[&str], most: usize) -> String {
    (0..rng.usize(..=most))
        .map(|_| pick(rng, options).to_owned() + pick(rng, &[" ", "\n", "\n\n", "\r\n"]))
        .collect()
}

const HARMLESS: [&str; 20] = [
    "Here is what I found.",
    "## Result\n",
    "I read the order [1] and `rows[0]`, where x < 3.",
    "The stock lies in [0, 10), and the rate in (0, 1].",
    "1) It was easy :)",
    "Prices are in {brackets} there (twice), so I left them out.",
    "See [the guide](https://example.com/a?b=1).",
    "Note: the \"name\" comes from page 2.",
    "Confidence: high\n",
    "It names several products, for example dowels, but orders one.",
    "Let me know if you need more details!",
    "I couldn't find a date, but you didn't ask for one.",
    "注文は次のとおりです(出典[3])。",
    "\n---\n",
    "\n- first point\n- second point\n\nThat is why.",
    "\n```python\nopts = {\"strict\": True}\nprint(load(text, **opts)[\"x\"][0])\n```\n",
    "\\[ a = \\frac{1}{2} \\]",
    "It is a Vec<T> in <b>bold</b>.",
    "The meeting is at 10:30.",
    "I dropped the '}' sign.",
];

const TELLING: [&str; 32] = [
    "## Name",
    "**Name:**",
    "- Ash",
    "- Wait, no.",
    "It is [1]",
    "Then (quantity: 5)",
    "Its \"id\": 7",
    "Thinking's done. 7",
    "Actually, no.",
    "Wait, no.",
    "Example:",
    "A sample:",
    "For instance",
    "Final answer:",
    "Answer: 5",
    "Name: Bob",
    "Boss:",
    "Age: 41",
    "\"age\": 41",
    "And 48 more rows.",
    "Truncated for brevity.",
    "Thinking process",
    "It also",
    "Save(",
    ")",
    "]",
    "```json",
    "```",
    "<think>",
    "Thinking...",
    "Content: |",
    ", \"b\"",
];

/// What the shortcut stops at, and the words that matter beside it.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\n\n", "\r\n", " ", " ", " ", ". ", ".", "!", "? ", ": ", ":", ":", ", ", ",", "**", "**", "`", "## ", "- ", "* ", "> ", "_",
    "(", ")", "[1]", "[12]", "[see here]", "[x](y)", "[THINK]", "[true]", "[", "]", "}", "<", "< 5", "<b>", "|", "|-", " |", "~", "~~~", "\\", ";",
    "\"", "'", "“", "”", "—", "…", "...", "。", "：", "、", "，", "！", "｝", "◁", "\u{a0}", "\u{feff}", "é", "結果", "訂正", "例えば", "残り", "回答",
    "```\n", "```json\n", "```yaml\n", "Here it is", "Here it is", "the rows", "is", "Wait", "Actually", "example", "Final answer", "Answer",
    "name", "Name", "note", "Note", "Unit price", "items", "age", "tool", "call", "f", "analysis", "Thinking...", "3 more", "truncated",
    "41", "-", "+", "true", "null", "\"b\"", "a=", "//", "/*", "*/", "1.",
];

#[test]
fn the_shortcut_gives_what_the_search_gives() {
    fn compare<T: StructuredOutput + Serialize>(reply: &str, options: Options) {
        // The shortcut is for the built-in marks only, and these never occur.
        let searching = options.clone().reasoning_marks("\u{1}", "\u{2}");
        let [short, full] = [options, searching].map(|options| {
            T::extract_with(reply, &options).map(|found| found.map(|value| json!(value)))
        });
        assert_eq!(short, full, "{reply:?}");
    }
    let (mut rng, cases) = (Rng::with_seed(12), cases::all());
    let cases: Vec<_> = cases
        .iter()
        .filter(|case| case.reply.starts_with(['{', '[']) && case.reply.len() < 400)
        .collect();
    let lines = [&HARMLESS[..], &TELLING].concat();
    for round in 0..20_000 {
        let case = cases[rng.usize(..cases.len())];
        let [open, close] =
            [["", ""], ["\n", "\n"], [": ", "\n"], ["\n```json\n", "\n```\n"]][rng.usize(..4)];
        let mut prose = |most| match round % 4 {
            0 => several(&mut rng, &lines, most),
            _ => (0..rng.usize(..2) * rng.usize(..7))
                .map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())])
                .collect(),
        };
        let (before, after) = (prose(1), prose(2));
        let reply = format!("{}{open}{}{close}{}", before.trim_end(), case.reply, after.trim_end());
        let mode = if rng.u8(..8) == 0 { Mode::Salvage } else { Mode::Repair };
        with_type!(
            case.schema,
            compare(&reply, Options::new().mode(mode).hit_token_limit(rng.u8(..8) == 0))
        );
    }
}

fn framed(rng: &mut Rng, json: &str) -> String {
    let [open, close] =
        [["\n", "\n"], ["\n```json\n", "\n```\n"], ["\n<answer>", "</answer>\n"]][rng.usize(..3)];
    format!("{open}{json}{close}")
}

#[test]
fn harmless_prose_refuses_nothing() {
    let mut rng = Rng::with_seed(13);
    for _ in 0..3000 {
        let around = |rng: &mut Rng, value: &Value| {
            format!(
                "{}\nHere it is:{}{}",
                several(rng, &HARMLESS, 4),
                framed(rng, &format!("{value:#}")),
                several(rng, &HARMLESS, 4)
            )
        };
        let invoice = damage::invoice(&mut rng);
        let reply = around(&mut rng, &invoice);
        assert_eq!(
            Invoice::extract(&reply).map(|read| json!(read)).as_ref(),
            Ok(&invoice),
            "{reply}"
        );
        let reply = around(&mut rng, &invoice["items"]);
        assert_eq!(
            Vec::<Item>::extract(&reply).map(|read| json!(read)).as_ref(),
            Ok(&invoice["items"]),
            "{reply}"
        );
    }
}

fn gap(rng: &mut Rng) -> String {
    const GAPS: [&str; 9] =
        ["", "", ",", "\n,", "// more\n", "# also\n", "/* x */", "```\n```json\n", "<|im_end|>\n"];
    format!("{}\n{}", several(rng, &HARMLESS, 2), pick(rng, &GAPS))
}

#[test]
fn a_member_moved_outside_is_read_or_refused() {
    const MEMBERS: [&str; 12] = [
        "\"K\": V",
        "'K': V",
        "K: V",
        "K：V",
        "- K: V",
        "**K:** V",
        "**K**: V",
        "`K`: V",
        "“K”: V,",
        "1. K: V",
        "\"K\":\n  V",
        "And her K: V.",
    ];
    let whole = json!({"name": "Ann", "age": 41, "email": "ann@example.com", "id": 7});
    let mut rng = Rng::with_seed(14);
    for _ in 0..5000 {
        let (key, mut rest) = (pick(&mut rng, &["age", "email", "id"]), whole.clone());
        let value = rest[key].take().to_string();
        if rng.bool() {
            rest.as_object_mut().unwrap().remove(key);
        }
        let spelling = pick(&mut rng, &MEMBERS);
        let value =
            if rng.bool() && !spelling.contains('\n') { value.trim_matches('"') } else { &value };
        let key = if rng.bool() { key.to_uppercase() } else { key.to_owned() };
        let (member, json) = (
            spelling.replace('V', value).replacen('K', &key, 1),
            framed(&mut rng, &rest.to_string()),
        );
        let reply = match rng.bool() {
            true => format!("{json}{}{member}\n{}", gap(&mut rng), several(&mut rng, &HARMLESS, 1)),
            false => format!("{member}\n{}{json}", gap(&mut rng)),
        };
        assert!(Person::extract(&reply).ok().is_none_or(|read| json!(read) == whole), "{reply}");
    }
}

#[test]
fn a_row_moved_outside_is_read_or_refused() {
    fn check<T: StructuredOutput + Serialize>(rng: &mut Rng, rows: [Value; 3]) {
        let (json, row) = (framed(rng, &json!(rows[..2]).to_string()), rows[2].to_string());
        let row = pick(rng, &["R", "R,", ", R", "R]", "- R"]).replace('R', &row);
        let reply = format!("{json}{}{row}\n{}", gap(rng), several(rng, &HARMLESS, 1));
        assert!(
            Vec::<T>::extract(&reply).ok().is_none_or(|read| json!(read) == json!(rows)),
            "{reply}"
        );
    }
    let mut rng = Rng::with_seed(15);
    for _ in 0..2000 {
        check::<String>(&mut rng, ["oak", "ash", "red elm"].map(Value::from));
        check::<f64>(&mut rng, [1.5, 20.0, 300.25].map(Value::from));
        check::<Order>(
            &mut rng,
            [1, 2, 3].map(|quantity| json!({"name": "A", "quantity": quantity})),
        );
    }
}
