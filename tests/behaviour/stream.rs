use fastrand::Rng;
use feather_core::{Cause, ErrorKind, Options, Schema, StructuredOutput, Value};
use serde_json::json;

use crate::cases::types::*;
use crate::cases::{self, with_type};
use crate::damage;

/// The preview after each chunk, with the revision where that is not 0.
fn previews<T: StructuredOutput>(chunks: &[&str]) -> Vec<String> {
    let mut stream = T::stream();
    let after = |chunk: &&str| {
        stream.push(chunk);
        let revision =
            if stream.revision() == 0 { String::new() } else { format!(" r{}", stream.revision()) };
        stream.preview().map_or("-".into(), Value::to_string) + &revision
    };
    chunks.iter().map(after).collect()
}

#[test]
fn text_grows_and_other_values_appear_whole() {
    let chunks = [
        "Sure {x} a <thi",
        "nk>",
        "\n```json\n{\"Sentiment\": \"posi",
        "tive\", \"score\": 0.",
        "5",
        ", 'summary': 'a\\",
        "nB \\u00",
        "e9",
        "', tags: [x",
        "]}",
    ];
    let wanted = [
        "-",
        "-",
        "{}",
        r#"{"sentiment":"positive"}"#,
        r#"{"sentiment":"positive"}"#,
        r#"{"sentiment":"positive","score":0.5,"summary":"a"}"#,
        r#"{"sentiment":"positive","score":0.5,"summary":"a\nB "}"#,
        r#"{"sentiment":"positive","score":0.5,"summary":"a\nB é"}"#,
        r#"{"sentiment":"positive","score":0.5,"summary":"a\nB é","tags":[]}"#,
        r#"{"sentiment":"positive","score":0.5,"summary":"a\nB é","tags":["x"]}"#,
    ];
    assert_eq!(previews::<Review>(&chunks), wanted);
    assert_eq!(previews::<Order>(&["{\"quantity\": 2,", "500, "]), ["{}", r#"{"quantity":2500}"#]);
    assert_eq!(
        previews::<String>(&["<think>a</think> Hel", "lo <b", "> {"]),
        ["\"Hel\"", "\"Hello <b\"", "\"Hello <b> {\""]
    );
}

#[test]
fn reasoning_never_appears_and_changes_are_told() {
    assert_eq!(
        previews::<Person>(&["<think>{\"name\": \"X\"}</th", "ink>", "{\"name\": \"A"]),
        ["-", "-", r#"{"name":"A"}"#]
    );
    assert_eq!(
        previews::<Person>(&["{\"name\": \"X", "\"}\n</think>\n", "{\"name\": \"A"]),
        [r#"{"name":"X"}"#, "- r1", r#"{"name":"A"} r1"#]
    );
    assert_eq!(
        previews::<Vec<String>>(&["[\"a\"]", "\nNo:\n[\"b\"", "]"]),
        [r#"["a"]"#, r#"["a"]"#, "- r1"]
    );
    assert_eq!(
        previews::<Person>(&["{\"name\": \"f\", ", "\"arguments\": {\"name\": \"A"]),
        [r#"{"name":"f"}"#, r#"{"name":"A"} r1"#]
    );
}

#[test]
fn elements_are_handed_over_as_they_close() {
    let (good, bad) = (
        r#"{"name": "a", "quantity": "1", "unit_price": 2}"#,
        r#"{"name": "b", "quantity": 0, "unit_price": 2}"#,
    );
    for (opening, separator) in [("{\"items\": [", ", "), ("", "\n")] {
        let mut stream = Vec::<Item>::stream();
        stream.push(&format!("{opening}{}", &good[..good.len() - 1]));
        assert_eq!(stream.next_element(), None);
        stream.push("}");
        assert_eq!(
            stream.next_element(),
            Some(Ok(Item { name: "a".into(), quantity: 1, unit_price: 2.0 }))
        );
        stream.push(&format!("{separator}{bad}"));
        assert_eq!(
            stream.next_element().unwrap().unwrap_err().issues()[0].path().to_string(),
            "[1].quantity"
        );
        assert_eq!(stream.next_element(), None);
    }
    let mut stream = Schema::of::<Vec<u8>>().stream();
    stream.push("[1, 2");
    assert_eq!((stream.next_element(), stream.next_element()), (Some(Ok(json!(1))), None));
}

#[test]
fn a_broken_rule_shows_as_soon_as_its_value_is_whole() {
    let mut stream = Invoice::stream();
    let mut paths = |chunk: &str| {
        stream.push(chunk);
        stream.issues().iter().map(|issue| issue.path().to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(paths(r#"{"currency": "CA"#), "");
    assert_eq!(paths(r#"D", "items": [{"quantity": 0"#), "currency");
    assert_eq!(paths(", "), "currency items[0].quantity");
    assert_eq!(paths(r#""name": "a"}"#), "currency items[0].quantity items[0].unit_price");
}

#[test]
fn limits_apply_to_a_stream() {
    let mut stream = Value::stream_with(&Options::new().max_bytes(8));
    (0..100).for_each(|_| stream.push("[\"日本語\"]"));
    assert!(stream.text().len() < 16);
    assert_eq!(stream.finish().unwrap_err().kind(), ErrorKind::Limit);

    let mut stream = i64::stream();
    stream.push("42");
    stream.hit_token_limit(true);
    assert_eq!(stream.finish().unwrap_err().kind(), ErrorKind::Truncated);
}

fn grows_into(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::String(old), Value::String(new)) => new.starts_with(old),
        (Value::Array(old), Value::Array(new)) => {
            old.len() <= new.len() && old.iter().zip(new).all(|(old, new)| grows_into(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| grows_into(old, new)))
        }
        _ => old == new,
    }
}

/// Pushes `reply` in random chunks. All that is shown must last until a revision, and what is shown
/// last must be in the value that `extract` gives.
fn check_what_is_shown<T: StructuredOutput + Send>(reply: &str, rng: &mut Rng, longest: usize) {
    fn sent<S: Send>(stream: S) -> S {
        stream
    }
    let schema = Schema::of::<T>();
    drop(sent(T::stream()));
    let (mut stream, mut chars) = (schema.stream(), reply.chars().peekable());
    let (mut shown, mut elements, mut revision) = (None, Vec::new(), 0);
    while chars.peek().is_some() {
        stream.push(&chars.by_ref().take(rng.usize(1..=longest)).collect::<String>());
        if revision != stream.revision() {
            (shown, elements, revision) = (None, Vec::new(), stream.revision());
        }
        let now = stream.preview().cloned();
        let lasts = shown.is_none_or(|old| now.as_ref().is_some_and(|new| grows_into(&old, new)));
        assert!(lasts, "{reply:?}: no revision before {now:?}");
        shown = now;
        elements.extend(std::iter::from_fn(|| stream.next_element()));
    }
    // More text shows that the last value, run of rows or sentence is over.
    stream.push("\n```\n");
    match schema.extract(stream.text()) {
        _ if revision != stream.revision() => {}
        Ok(value) => {
            assert!(
                stream.preview().is_none_or(|shown| grows_into(shown, &value)),
                "{reply:?}: {shown:?}"
            );
            let handed_over: Value = elements.into_iter().collect::<Result<_, _>>().unwrap();
            assert!(
                handed_over == json!([]) || grows_into(&handed_over, &value),
                "{reply:?}: {handed_over}"
            );
        }
        Err(error)
            if error.kind() == ErrorKind::Ambiguous
                && error.cause() != Some(Cause::RepeatedKey)
                && reply.ends_with(['.', '}']) =>
        {
            assert_eq!(stream.preview(), None, "{reply:?}");
        }
        Err(_) => {}
    }
}

#[test]
fn what_a_stream_shows_is_in_the_answer_or_is_withdrawn() {
    let mut rng = Rng::with_seed(7);
    for case in cases::all().iter().filter(|case| case.reply.len() < 3000) {
        for longest in [1, 5, 60] {
            with_type!(case.schema, check_what_is_shown(&case.reply, &mut rng, longest));
        }
    }
    for _ in 0..400 {
        let invoice = damage::invoice(&mut rng);
        let after = ["", "\nWait, that is wrong.", "\nThat is all."][rng.usize(..3)];
        check_what_is_shown::<Invoice>(&(damage::reply(&mut rng, &invoice) + after), &mut rng, 9);
        check_what_is_shown::<Vec<Item>>(
            &(damage::reply(&mut rng, &invoice["items"]) + after),
            &mut rng,
            9,
        );
    }
}

#[test]
fn a_stream_hides_any_reasoning_however_it_is_split() {
    for case in
        cases::with_schemas(cases::READING).iter().filter(|case| case.id.contains("reasoning_mark"))
    {
        let mut stream = Schema::from_json_schema(&case.schema).unwrap().stream();
        case.reply.chars().for_each(|c| stream.push(&c.to_string()));
        assert_eq!((stream.preview(), stream.revision()), (case.value.as_ref(), 0), "{}", case.id);
    }
}

#[test]
fn an_echo_of_the_template_does_not_hold_up_the_preview() {
    let mut stream = Order::stream();
    "{\"name\": string, \"quantity\": int}\n{\"name\": \"As"
        .chars()
        .for_each(|c| stream.push(&c.to_string()));
    assert_eq!(stream.preview(), Some(&json!({"name": "As"})));
}
