//! Keeps the model from making an answer up. It never sees the source, so whatever it adds is false.

use feather_core::{Error, ErrorKind, Issue, IssueCode, Value};

const CUT_OFF: &str = "the reply is cut off";
const ABSENT: &str = "the reply lacks all or part of the answer";

/// Why the reply can't be mended without inventing something, if so.
pub fn needed_for(reply: &str, error: &Error) -> Option<&'static str> {
    match error.kind() {
        ErrorKind::Truncated => Some(CUT_OFF),
        ErrorKind::NotFound => Some(ABSENT),
        ErrorKind::Ambiguous => Some("the reply has more than one reading"),
        ErrorKind::Syntax if leaves_something_out(error) => Some(ABSENT),
        // Reading stops at the first fault, which may come before the cut.
        ErrorKind::Syntax => is_left_open(reply).then_some("the reply may be cut off"),
        ErrorKind::Invalid if error.omitted_issues() == 0 => error.issues().iter().find_map(lack),
        _ => Some("the reply is over a limit"),
    }
}

fn leaves_something_out(error: &Error) -> bool {
    let cause = serde_json::to_value(error).unwrap_or_default()["cause"].take();
    ["omission", "placeholder", "not_a_number", "expected_value"].iter().any(|name| cause == *name)
}

fn is_left_open(reply: &str) -> bool {
    reply.matches(['{', '[']).count() > reply.matches(['}', ']']).count()
}

fn lack(issue: &Issue) -> Option<&'static str> {
    use IssueCode::{MisnamedKey, Missing, NotAllowed, Pattern, UnknownKey, WrongType};
    match issue.code() {
        Missing => Some(ABSENT),
        _ if matches!(issue.received(), Some("null" | "\"\"")) => Some(ABSENT),
        WrongType | Pattern | NotAllowed | UnknownKey | MisnamedKey => None,
        // Told "at most 150", a model writes 150.
        _ => Some("only the source can put one of the values right"),
    }
}

/// Whether the model's JSON has a field of which the reply holds neither the key nor the value.
///
/// A syntax fault can hide a missing field until the model has filled it in.
pub fn found_in(mended: &str, reply: &str) -> bool {
    feather_core::from_str(mended).is_ok_and(|value| has_new_field(&value, &folded(reply)))
}

fn has_new_field(value: &Value, reply: &str) -> bool {
    let lacks = |text: &str| !reply.contains(&folded(text));
    match value {
        Value::Array(items) => items.iter().any(|item| has_new_field(item, reply)),
        Value::Object(members) => members.iter().any(|(key, value)| match value {
            Value::Null => false,
            Value::Array(_) | Value::Object(_) => has_new_field(value, reply),
            Value::String(text) => lacks(key) && lacks(text),
            scalar => lacks(key) && lacks(&scalar.to_string()),
        }),
        _ => false,
    }
}

fn folded(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
