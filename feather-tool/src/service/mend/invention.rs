//! Keeps the model from making an answer up. It never sees the source, so whatever it adds is false.

use feather_core::{Error, ErrorKind, Issue, IssueCode};

/// Why the reply can't be mended without inventing something, if so.
pub fn needed_for(error: &Error) -> Option<&'static str> {
    match error.kind() {
        ErrorKind::Truncated => Some("the reply is cut off"),
        ErrorKind::NoSource => Some("the request has no source"),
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
