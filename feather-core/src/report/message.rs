//! Lays a refusal out as text.

use super::error::{Reason, Refusal};
use super::locale::Words;
use super::{Cause, Issue, Path, Phrase};

pub(super) fn for_programmer(reason: &Reason, words: &dyn Words) -> String {
    match reason {
        Reason::Unreadable(Refusal { cause: Cause::Declined, near: Some(reason), .. }) => {
            format!("{}: {reason}", words.cause(Cause::Declined).0)
        }
        Reason::Unreadable(refusal) if refusal.cause == Cause::NoSource => {
            statement(refusal, words)
        }
        Reason::Unreadable(refusal) => {
            statement(refusal, words) + &words.phrase(Phrase::At(refusal.place))
        }
        Reason::Invalid { issues, omitted } => {
            let mut text = words.phrase(Phrase::InvalidFields(issues.len() + omitted));
            let gap = if issues.len() == 1 { " " } else { "\n  " };
            for issue in issues {
                text += gap;
                text += &with_path(&issue.path, words.issue(issue));
                text.extend(issue.place.map(|place| words.phrase(Phrase::At(place))));
            }
            if *omitted > 0 {
                text += gap;
                text += &words.phrase(Phrase::MoreIssues(*omitted));
            }
            text
        }
    }
}

pub(super) fn for_model(reason: &Reason, words: &dyn Words) -> String {
    let advice = match reason {
        Reason::Unreadable(refusal) => words.cause(refusal.cause).1.to_owned(),
        Reason::Invalid { .. } => words.phrase(Phrase::RetryFromSource),
    };
    let [opening, gap, closing] = [Phrase::RetryOpening, Phrase::SentenceGap, Phrase::RetryClosing]
        .map(|phrase| words.phrase(phrase));
    format!("{opening}\n{}\n{advice}{gap}{closing}", faults(reason, words))
}

pub(super) fn faults(reason: &Reason, words: &dyn Words) -> String {
    let bullet = |text: String| format!("- {text}\n");
    match reason {
        Reason::Unreadable(refusal) => bullet(statement(refusal, words)),
        Reason::Invalid { issues, omitted } => {
            let listed = issues.iter().map(|issue| issue_for_model(issue, words));
            let rest = (*omitted > 0).then(|| words.phrase(Phrase::MoreIssues(*omitted)));
            listed.chain(rest).map(bullet).collect()
        }
    }
}

fn issue_for_model(issue: &Issue, words: &dyn Words) -> String {
    let mut text = words.issue(issue);
    if issue.nullable {
        text = words.phrase(Phrase::Sentence(&text))
            + &words.phrase(Phrase::SentenceGap)
            + &words.phrase(Phrase::NullIfMissing);
    }
    with_path(&issue.path, text)
}

fn statement(refusal: &Refusal, words: &dyn Words) -> String {
    let mut text = words.cause(refusal.cause).0.to_owned();
    if matches!(refusal.cause, Cause::TooLong | Cause::TooDeep) {
        return text + &words.phrase(Phrase::Limit(refusal.limit));
    }
    text.extend(
        refusal
            .near
            .as_deref()
            .filter(|_| refusal.cause != Cause::Declined)
            .map(|near| words.phrase(Phrase::Near(near))),
    );
    with_path(&refusal.path, text)
}

fn with_path(path: &Path, text: String) -> String {
    if path.is_root() { text } else { format!("{path}: {text}") }
}
