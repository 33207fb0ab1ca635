//! One numbered or bulleted list, or plain lines.

use super::lines::{self, Bullet};
use super::{Refusal, Rewritten};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::escapes::to_json;
use crate::syntax::{Within, omission};

pub(super) fn rewrite<'t>(
    lines: &[&'t str],
    view: View<'_>,
    salvages: bool,
) -> Result<Option<Rewritten<'t>>, Refusal<'t>> {
    if !view.list_element().is_some_and(|element| element.takes(Within::Root)) {
        return Ok(None);
    }
    let filled = || lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    let first_item = lines.iter().position(|line| lines::bullet(line).is_some());
    if lines[..first_item.unwrap_or(lines.len())].iter().any(|line| lines::is_apology(line)) {
        return Ok(None);
    }
    let (items, is_guess) = match first_item.map(|first| bulleted(&lines[first..])) {
        Some(Ok(items)) => (items, false),
        Some(Err(_)) if salvages => {
            (filled().filter_map(lines::bullet).map(|(_, item)| item).collect(), true)
        }
        Some(Err(refusal)) => return Err(refusal),
        None if filled().count() > 1 && filled().all(is_plain_item) && !has_heading(lines) => {
            (filled().collect(), false)
        }
        None if salvages => (filled().filter(|line| !line.ends_with([':', '：'])).collect(), true),
        None => return Ok(None),
    };
    if let Some(item) = items.iter().find(|item| omission::is_stand_in(item)) {
        return Err((Cause::Omission, item));
    }
    let (Some(first), Some(last)) = (items.first(), items.last()) else { return Ok(None) };
    let quoted: Vec<_> = items.iter().map(|item| to_json(lines::unwrapped(item))).collect();
    Ok(Some(Rewritten { json: format!("[{}]", quoted.join(",")), from: [first, last], is_guess }))
}

/// The items of the list that `lines` starts with. Only prose may follow it.
fn bulleted<'t>(lines: &[&'t str]) -> Result<Vec<&'t str>, Refusal<'t>> {
    let (mut items, mut previous, mut has_ended) = (Vec::new(), None, false);
    let indentation = lines::indentation(lines[0]);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let is_indented = lines::indentation(line) > indentation + 1;
        match lines::bullet(line) {
            Some((mark, item)) => {
                let follows_on = match (previous, mark) {
                    (Some(Bullet::Numbered(before)), Bullet::Numbered(number)) => {
                        number.checked_sub(before) == Some(1) || number == 1 && before == 1
                    }
                    (None, Bullet::Numbered(number)) => number <= 1,
                    _ => previous.is_none_or(|before| before == mark),
                };
                if has_ended || !follows_on || is_indented {
                    return Err((
                        if has_ended { Cause::SeveralAnswers } else { Cause::UnclearLines },
                        line,
                    ));
                }
                items.push(item);
                previous = Some(mark);
            }
            None if omission::is_stand_in(line.trim())
                || !has_ended
                    && line.len() < 40
                    && !line.ends_with('?')
                    && !line.trim_start().starts_with(char::is_uppercase)
                    && omission::is_admitted_in(line)
                || is_empty_item(line.trim()) =>
            {
                return Err((Cause::Omission, line));
            }
            // An item that runs on must not be cut short.
            None if !has_ended
                && (is_indented || !lines[index - 1].is_empty() && !lines::is_sentence(line)) =>
            {
                return Err((Cause::UnclearLines, line));
            }
            None => has_ended = true,
        }
    }
    Ok(items)
}

/// `-` or `3.`, with nothing after it.
fn is_empty_item(line: &str) -> bool {
    matches!(line, "-" | "*")
        || line.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok())
}

/// A first line that is set apart from the others.
fn has_heading(lines: &[&str]) -> bool {
    let mut lines = lines.iter().skip_while(|line| line.is_empty());
    let is_bold = |line: &&str| line.starts_with("**");
    match (lines.next(), lines.next()) {
        (Some(first), Some(second)) => second.is_empty() || is_bold(first) && !is_bold(second),
        _ => false,
    }
}

/// `1.a`, `a) b`, `(1) a`, `① a` or `-a`: a mark that may as well be part of the text.
fn has_unclear_mark(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with(|c| ('①'..='⑳').contains(&c))
        || unnumbered
            .strip_prefix(['.', '-', '*'])
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        || matches!(line.as_bytes(), [_, b')' | b'.', b' ', ..] | [b'(', _, b')', ..])
}

/// Not a sentence, a heading, or a scrap of JSON or of a table.
fn is_plain_item(line: &str) -> bool {
    !line
        .trim_end_matches(['*', '"'])
        .ends_with(['.', '!', '?', ':', ',', '。', '！', '？', '：', '{', '[', '}', ']', '|'])
        && !line.starts_with(['{', '[', '|'])
        && !has_unclear_mark(line)
        && !line.trim_start_matches('#').starts_with(' ')
}
