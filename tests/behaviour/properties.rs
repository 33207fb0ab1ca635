//! Seeded property tests.

use fastrand::Rng;
use feather_core::{Error, Mode, Options, StructuredOutput, Value, repair};
use serde_json::json;

use crate::cases::types::*;
use crate::{cases, damage};

fn invoice(reply: &str) -> Result<Value, Error> {
    Invoice::extract(reply).map(|invoice| json!(invoice))
}

type Subject = (fn(&mut Rng) -> Value, fn(&str) -> Result<Value, Error>);
const SUBJECTS: [Subject; 2] =
    [(damage::invoice, invoice), (|rng| damage::value(rng, 3), Value::extract)];

#[test]
fn a_damaged_value_comes_back_equal_or_is_refused() {
    const ROUNDS: usize = 3000;
    for (generate, read) in SUBJECTS {
        let (mut rng, mut refused) = (Rng::with_seed(1), Vec::new());
        for _ in 0..ROUNDS {
            let value = generate(&mut rng);
            let reply = damage::reply(&mut rng, &value);
            match read(&reply) {
                Ok(got) => assert_eq!(got, value, "{reply}"),
                Err(error) => refused.push(format!("{error}: {reply:?}")),
            }
        }
        assert!(
            refused.len() < ROUNDS / 100,
            "{} refused:\n{}",
            refused.len(),
            refused[..12].join("\n")
        );
    }
}

#[test]
fn a_prefix_gives_the_whole_value_or_an_error() {
    for (generate, read) in SUBJECTS {
        let mut rng = Rng::with_seed(2);
        for _ in 0..150 {
            let value = generate(&mut rng);
            let reply = damage::reply(&mut rng, &value);
            for prefix in (0..reply.len()).filter_map(|end| reply.get(..end)) {
                assert!(read(prefix).ok().is_none_or(|got| got == value), "{prefix}");
            }
        }
    }
}

#[test]
fn a_short_damaged_value_is_whole_or_refused_wherever_it_is_cut() {
    let mut rng = Rng::with_seed(8);
    for round in 0..3000 {
        let value = damage::short_value(&mut rng, round % 3);
        let json = damage::written(&mut rng, &value);
        let reply = damage::in_a_sentence(&mut rng, &json);
        for prefix in (0..=reply.len()).filter_map(|end| reply.get(..end)) {
            assert!(Value::extract(prefix).ok().is_none_or(|got| got == value), "{prefix:?}");
        }
    }
}

#[test]
fn junk_in_a_value_never_leaves_one_of_its_parts_as_the_answer() {
    const JUNK: [&str; 8] =
        ["...", "..., ", "<item>, ", "2 * 3, ", "f(), ", "NaN, ", "etc., ", "?, "];
    fn holds(whole: &Value, part: &Value) -> bool {
        let members = whole.as_object().into_iter().flat_map(|members| members.values());
        let mut items = whole.as_array().into_iter().flatten().chain(members);
        items.any(|item| item == part || holds(item, part))
    }
    let mut rng = Rng::with_seed(9);
    for _ in 0..10_000 {
        let value = damage::short_value(&mut rng, 2);
        let mut json = format!("{value:#}");
        let places: Vec<_> = json.match_indices(['[', '{', ',']).map(|(at, _)| at + 1).collect();
        json.insert_str(places[rng.usize(..places.len())], JUNK[rng.usize(..JUNK.len())]);
        let reply = damage::in_a_sentence(&mut rng, &json);
        assert!(Value::extract(&reply).ok().is_none_or(|got| !holds(&value, &got)), "{reply:?}");
    }
}

#[test]
fn valid_json_reads_as_serde_json_reads_it() {
    let mut rng = Rng::with_seed(3);
    for round in 0..3000 {
        let value = damage::value(&mut rng, round % 4);
        let json = if rng.bool() { value.to_string() } else { format!("{value:#}") };
        for mode in [Mode::Strict, Mode::Repair, Mode::Salvage] {
            let found = Value::extract_with(&json, &Options::new().mode(mode))
                .unwrap_or_else(|error| panic!("{error}: {json}"));
            assert_eq!(
                (found.value, found.repairs),
                (serde_json::from_str(&json).unwrap(), vec![]),
                "{json}"
            );
        }
    }
}

/// Short lists look most like the brackets of prose.
#[test]
fn short_valid_json_reads_the_same_however_it_is_spaced() {
    const SCALARS: [&str; 9] = ["null", "true", "1", "-2", "1e5", "0.5", "\"a\"", "\"\"", "{}"];
    fn gap(rng: &mut Rng) -> &'static str {
        ["", "", "", " ", " ", "  ", "\t", "\n", "\r\n"][rng.usize(..9)]
    }
    fn write(rng: &mut Rng, depth: usize) -> String {
        let value = match rng.usize(..8) {
            0 if depth > 0 => {
                format!("{{{}\"k\"{}:{}}}", gap(rng), gap(rng), write(rng, depth - 1))
            }
            1..6 if depth > 0 => {
                let items: Vec<_> = (0..rng.usize(..3)).map(|_| write(rng, depth - 1)).collect();
                format!("[{}{}]", gap(rng), items.join(","))
            }
            _ => SCALARS[rng.usize(..SCALARS.len())].to_owned(),
        };
        format!("{}{value}{}", gap(rng), gap(rng))
    }
    let mut rng = Rng::with_seed(7);
    for round in 0..30_000 {
        let json = write(&mut rng, 1 + round % 6);
        let wanted: Value = serde_json::from_str(&json).unwrap();
        for reply in [format!("Here it is:\n```json\n{json}\n```\nAnything else?"), json] {
            assert_eq!(Value::extract(&reply).as_ref(), Ok(&wanted), "{reply:?}");
        }
    }
}

#[test]
fn floats_read_exactly_as_the_standard_library_parses_them() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..20_000 {
        let (whole, fraction) = (rng.u64(..) >> rng.u32(..64), rng.u64(..) >> rng.u32(..64));
        let text = format!("{whole}.{fraction:0width$}", width = rng.usize(..8));
        assert_eq!(
            <(f64, f32)>::extract(&format!("[{text},-{text}]")),
            Ok((text.parse().unwrap(), -text.parse::<f32>().unwrap()))
        );
    }
}

#[test]
fn long_escaped_strings_decode_exactly() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..500 {
        let text: String = (0..rng.usize(1..40))
            .map(|_| damage::text(&mut rng) + &"x".repeat(rng.usize(..3) * 37))
            .collect();
        let json =
            json!([text, text]).to_string().replace('é', "\\u00e9").replace('🚀', "\\ud83d\\ude80");
        assert_eq!(Vec::<String>::extract(&json), Ok(vec![text; 2]));
    }
}

#[test]
fn mangled_replies_never_panic_and_repair_to_valid_json() {
    let (mut rng, cases) = (Rng::with_seed(6), cases::all());
    let replies: Vec<Vec<char>> = cases
        .iter()
        .filter(|case| case.reply.len() < 400)
        .map(|case| case.reply.chars().collect())
        .collect();
    for _ in 0..4000 {
        let mut chars = replies[rng.usize(..replies.len())].clone();
        for _ in 0..rng.usize(1..4) {
            let (donor, at) = (&replies[rng.usize(..replies.len())], rng.usize(..=chars.len()));
            let inserted =
                donor.iter().copied().skip(rng.usize(..donor.len())).take(rng.usize(..6));
            chars.splice(at..chars.len().min(at + rng.usize(..6)), inserted);
        }
        let reply: String = chars.into_iter().collect();
        let options =
            Options::new().mode([Mode::Strict, Mode::Repair, Mode::Salvage][rng.usize(..3)]);
        let errors = [
            Invoice::extract_with(&reply, &options).err(),
            Action::extract_with(&reply, &options).err(),
            Vec::<String>::extract_with(&reply, &options).err(),
            DogAge::extract_with(&reply, &options).err(),
        ];
        assert!(errors.iter().flatten().all(|error| reply.is_char_boundary(error.place().offset)
            && !error.retry_prompt().is_empty()));
        if let Ok(once) = repair(&reply) {
            assert!(serde_json::from_str::<serde::de::IgnoredAny>(&once.value).is_ok(), "{reply}");
            assert_eq!(
                repair(&once.value).map(|twice| twice.value).as_ref(),
                Ok(&once.value),
                "{reply}"
            );
        }
    }
}
