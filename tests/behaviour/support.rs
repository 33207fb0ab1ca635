use feather_core::{Error, StructuredOutput, Value};
use serde::Serialize;

/// The value as JSON, or else the kind of refusal with each issue's path and code.
pub fn describe<T: Serialize>(outcome: Result<T, Error>) -> String {
    match outcome {
        Ok(value) => without_nulls(serde_json::to_value(value).unwrap()).to_string(),
        Err(error) => {
            let issues =
                error.issues().iter().map(|issue| format!(" {}:{}", issue.path(), issue.code()));
            format!("{}{}", error.kind(), issues.collect::<String>())
        }
    }
}

fn without_nulls(mut value: Value) -> Value {
    if let Value::Object(members) = &mut value {
        members.retain(|_, member| !member.is_null());
    }
    value
}

pub fn read<T: StructuredOutput + Serialize>(reply: &str) -> String {
    describe(T::extract(reply))
}

/// Checks each reply, and reports all that are off. `refused` stands for any kind of refusal.
#[track_caller]
pub fn check(read: impl Fn(&str) -> String, table: &[(&str, &str)]) {
    let is_refusal = |got: &str| serde_json::from_str::<Value>(got).is_err();
    let off = table.iter().filter_map(|(reply, wanted)| {
        let got = read(reply);
        (got != *wanted && !(*wanted == "refused" && is_refusal(&got)))
            .then(|| format!("{reply:?}\n  wanted {wanted}\n     got {got}\n"))
    });
    let off: String = off.collect();
    assert!(off.is_empty(), "\n{off}");
}

macro_rules! reads {
    ($target:ty: $($reply:expr => $wanted:expr),* $(,)?) => {
        $crate::support::check($crate::support::read::<$target>, &[$((&$reply, $wanted)),*])
    };
}
