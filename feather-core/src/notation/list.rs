//! One numbered or bulleted list, or choices and numbers with no marks.

use super::{Outcome, Refusal, Rewritten, Text, lines};
use crate::read::{coerce, says_nothing};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::escapes::to_json;
use crate::syntax::lists::{Bullet, bullet};
use crate::syntax::{Within, omission};

pub fn rewrite<'t>(text: &Text<'t>) -> Outcome<'t> {
    let Some(element) = text.view.list_element().filter(|element| element.takes(Within::Root))
    else {
        return Ok(None);
    };
    let lines = text.lines;
    let filled = || lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    let first_item = lines.iter().position(|line| bullet(line).is_some());
    let is_turned = lines::is_turned_by(&lines[..first_item.unwrap_or(0)]);
    let is_apology = lines[..first_item.unwrap_or(lines.len())]
        .iter()
        .any(|line| crate::vocabulary::APOLOGY.occur_in(line));
    let found = first_item.map_or_else(
        || Ok(unmarked(filled(), element)),
        |first| bulleted(&lines[first..]).map(Some),
    );
    let (items, is_guess) = match found {
        _ if is_apology || is_turned && !text.salvages() => return Ok(None),
        Ok(Some(items)) => (items, is_turned),
        Err(_) if text.salvages() => {
            (filled().filter_map(bullet).map(|(_, item)| item).collect(), true)
        }
        Ok(None) if text.salvages() => {
            (filled().filter(|line| !line.ends_with([':', '：'])).collect(), true)
        }
        other => return other.map(|_| None),
    };
    if let Some(item) = items.iter().find(|item| omission::is_stand_in(item)) {
        return Err((Cause::Omission, item));
    }
    if items.is_empty()
        || matches!(*items, [only] if says_nothing(lines::unwrapped(only)) && !element.has_choice(only))
    {
        return Ok(None);
    }
    let mut rewritten = Rewritten::default();
    for (index, item) in items.iter().enumerate() {
        let json = to_json(lines::unwrapped(item));
        rewritten.push(&format!("{}{json}", if index == 0 { '[' } else { ',' }), text.span(item));
    }
    rewritten.json.push(']');
    rewritten.is_guess = is_guess;
    Ok(Some(rewritten))
}

/// Choices or numbers, one to a line or with commas between.
fn unmarked<'t>(lines: impl Iterator<Item = &'t str>, element: View<'_>) -> Option<Vec<&'t str>> {
    let rows = lines.map(|line| coerce::elements(lines::unwrapped(line), element));
    let rows: Vec<_> = rows.collect::<Option<_>>()?;
    // Several of each are a table.
    (rows.len() == 1 || rows.iter().all(|row| row.len() == 1)).then(|| rows.concat())
}

/// The items of the list that `lines` starts with. Only prose may follow it.
fn bulleted<'t>(lines: &[&'t str]) -> Result<Vec<&'t str>, Refusal<'t>> {
    let (mut items, mut previous, mut has_ended) = (Vec::new(), None, false);
    let indentation = lines::indentation(lines[0]);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let is_indented = lines::indentation(line) > indentation + 1;
        match bullet(line) {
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
                || omission::is_in_sentence(line.trim())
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
            // "Keywords: apple, pear" may be the list, and the bullets only the way to it.
            None if line.split_once(": ").is_some_and(|(_, value)| value.contains(", "))
                && !lines::is_sentence(line) =>
            {
                return Err((Cause::SeveralAnswers, line));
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
