//! Shows where in a reply a refusal points.

use feather_core::{Error, Locale, Place};
use unicode_width::UnicodeWidthStr;

use crate::terminal::printable;

/// A reply is often one long line, so only this many characters each side are shown.
const CONTEXT: usize = 36;
const MAX_PLACES: usize = 10;

/// The refusal's message, and under it each place that it names.
pub fn refusal(reply: &str, error: &Error, locale: Locale) -> String {
    let mut places: Vec<_> = error.issues().iter().filter_map(|issue| issue.place()).collect();
    places.push(error.place());
    places.sort_by_key(|place| place.offset);
    places.dedup();
    places.truncate(MAX_PLACES);
    let gutter = places.last().map_or(0, |place| place.line.to_string().len());

    let mut text = format!("refused ({}): {}", error.kind(), error.message_in(locale));
    if !reply.trim().is_empty() {
        text.extend(places.into_iter().filter_map(|place| excerpt(reply, place, gutter)));
    }
    text
}

fn excerpt(reply: &str, place: Place, gutter: usize) -> Option<String> {
    let (before, after) = reply.split_at_checked(place.offset)?;
    let before = before.rsplit('\n').next()?;
    let after = after.lines().next().unwrap_or_default();
    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((at, c)) => format!("…{}", shown(&before[at + c.len_utf8()..])),
        None => shown(before),
    };
    let after = match after.char_indices().nth(CONTEXT) {
        Some((at, _)) => format!("{}…", shown(&after[..at])),
        None => shown(after),
    };
    let (indent, marks) = (" ".repeat(before.width()), "^".repeat(token(&after).width().max(1)));
    Some(format!("\n {:gutter$} | {before}{after}\n {:gutter$} | {indent}{marks}", place.line, ""))
}

fn shown(text: &str) -> String {
    printable(&text.replace('\t', " ")).into_owned()
}

/// The quoted string or the word that `text` starts with.
fn token(text: &str) -> &str {
    let end = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let mut escaped = false;
            let closes = |c| {
                let closes = c == quote && !escaped;
                escaped = c == '\\' && !escaped;
                closes
            };
            text[1..].find(closes).map(|inner| inner + 2)
        }
        _ => text.find(|c: char| c.is_whitespace() || ",:[]{}".contains(c)),
    };
    &text[..end.unwrap_or(text.len())]
}
