//! Keeps the model from making an answer up. It never sees the source, so whatever it adds is false.

use feather_core::{Error, ErrorKind, Issue, IssueCode, Value};

/// Why the reply can't be mended without inventing something, if so.
pub fn needed_for(error: &Error) -> Option<&'static str> {
    match error.kind() {
        ErrorKind::Truncated => Some("the reply is cut off"),
        _ if error.lacks_content() => Some("the reply lacks all or part of the answer"),
        ErrorKind::Ambiguous => Some("the reply has more than one reading"),
        ErrorKind::Syntax => None,
        ErrorKind::Invalid if error.omitted_issues() == 0 => error.issues().iter().find_map(lack),
        _ => Some("the reply is over a limit"),
    }
}

fn lack(issue: &Issue) -> Option<&'static str> {
    use IssueCode::{MisnamedKey, NotAllowed, Pattern, UnknownKey, WrongType};
    match issue.code() {
        WrongType | Pattern | NotAllowed | UnknownKey | MisnamedKey => None,
        // Told "at most 150", a model writes 150.
        _ => Some("only the source can put one of the values right"),
    }
}

/// What the model's JSON has made up or left out, if anything.
///
/// A syntax fault can hide a missing field until the model has filled it in.
pub fn found_in(mended: &str, reply: &str, error: &Error) -> Option<&'static str> {
    let value = feather_core::from_str(mended).ok()?;
    // Each issue may be about a key that had to go.
    let may_drop = error.issues().len();
    if is_new(&value, false, &folded(reply)) {
        Some("has a field that the reply does not give")
    } else if count_keys(&value) + may_drop < reply.matches("\":").count() {
        Some("leaves out part of the reply")
    } else {
        None
    }
}

/// Whether `value` holds a scalar that the reply has neither itself nor by its key.
fn is_new(value: &Value, has_key: bool, reply: &str) -> bool {
    let has = |text: &str| reply.contains(&folded(text));
    match value {
        Value::Null => false,
        Value::Array(items) => items.iter().any(|item| is_new(item, has_key, reply)),
        Value::Object(members) => members.iter().any(|(key, value)| is_new(value, has(key), reply)),
        Value::String(text) => !has_key && !has(text),
        scalar => !has_key && !has(&scalar.to_string()),
    }
}

fn count_keys(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(count_keys).sum(),
        Value::Object(members) => members.values().map(|value| 1 + count_keys(value)).sum(),
        _ => 0,
    }
}

fn folded(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
