//! `key: value` lines, with or without bullets or bold.

use std::borrow::Cow;

use super::{Outcome, Refusal, Rewritten, Text, lines, span_of};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::escapes::to_json;
use crate::syntax::lists::bullet;
use crate::syntax::unquoted::{is_null, is_placeholder};
use crate::vocabulary::{APOLOGY, OFFER};

pub struct Pair<'t> {
    pub key: &'t str,
    pub value: Cow<'t, str>,
    /// From its key to the end of its value.
    pub line: &'t str,
}

fn split(line: &str) -> Option<(&str, &str)> {
    let line = bullet(line).map_or(line, |(_, rest)| rest).trim_start_matches(['#', ' ']);
    let (key, value) = line.split_once([':', '：'])?;
    // `**Key:** value` closes its bold after the colon.
    let value = if key.matches("**").count() == 1 {
        value.strip_prefix("**").or(value.strip_suffix("**"))?
    } else {
        value
    };
    let key = key.trim_matches(['*', '`', '"', ' ']);
    let is_time = key.ends_with(|c: char| c.is_ascii_digit())
        && value.starts_with(|c: char| c.is_ascii_digit());
    // `Age (years)`.
    let name =
        key.strip_suffix(')').and_then(|key| key.split_once(" (")).map_or(key, |(name, _)| name);
    let is_key = (1..=80).contains(&key.len())
        && key.split(' ').count() <= 5
        && !name.contains([',', '{', '[', '(', '!', '。']);
    (is_key && !is_time && !value.starts_with("//")).then_some((key, value.trim()))
}

/// Whether `line` gives a declared field a value. "Note: it is a copy." is prose.
pub fn gives_field(line: &str, view: View<'_>) -> bool {
    split(line).is_some_and(|(key, value)| {
        view.declares(key)
            && !value.is_empty()
            && !(value.contains(' ') && lines::is_sentence(line))
    })
}

/// Every pair. `is_text` says whether a key's value is free text, which may run on over lines,
/// and gives `None` for a key that is not wanted.
pub fn all_pairs<'t>(
    lines: &[&'t str],
    is_text: &dyn Fn(&str) -> Option<bool>,
) -> Result<Vec<Pair<'t>>, Refusal<'t>> {
    let starts: Vec<usize> =
        (0..lines.len()).filter(|index| split(lines[*index]).is_some()).collect();
    let mut pairs = Vec::new();
    for (position, &start) in starts.iter().enumerate() {
        let Some((key, value)) = split(lines[start]) else { continue };
        let next = starts.get(position + 1).copied();
        let below = &lines[start + 1..next.unwrap_or(lines.len())];
        let is_nested = next.is_some_and(|next| {
            lines::indentation(lines[next]) > lines::indentation(lines[start]) + 1
        });
        // After a sentence, `First: price` may be more of the same text.
        let is_open = value.is_empty() || value.ends_with(['.', ':', '。']);
        let may_go_on = is_open
            && (below.is_empty() || value.is_empty() && below.iter().all(|line| line.is_empty()));
        let next_key = next.and_then(|next| split(lines[next])).map(|(key, _)| key);
        let value = match is_text(key) {
            Some(true) if may_go_on && next_key.is_some_and(|key| is_text(key).is_none()) => {
                return Err((Cause::UnclearLines, lines[start]));
            }
            None if is_nested && value.is_empty() && !pairs.is_empty() => {
                return Err((Cause::UnclearLines, lines[start]));
            }
            None if value.is_empty() => continue,
            None => value.into(),
            Some(_) if is_nested => return Err((Cause::UnclearLines, lines[start])),
            Some(is_text) => whole_value(value, below, is_text, next.is_some())?,
        };
        pairs.push(Pair { key, value, line: lines[start] });
    }
    Ok(pairs)
}

/// A value with the lines that it runs on to. After the last pair, prose may follow instead.
fn whole_value<'t>(
    first: &'t str,
    below: &[&'t str],
    is_text: bool,
    is_bounded: bool,
) -> Result<Cow<'t, str>, Refusal<'t>> {
    let (adjacent, later) =
        below.split_at(below.iter().take_while(|line| !line.is_empty()).count());
    let is_remark = |line: &str| {
        // After a sentence, another may be the same text's next paragraph.
        let may_go_on = is_text
            && first.ends_with(['.', '。'])
            && first.contains([' ', '。'])
            && !OFFER.occur_in(line);
        !is_bounded
            && !first.is_empty()
            && !first.ends_with(':')
            && !may_go_on
            && lines::is_sentence(line)
    };
    if let Some(line) = later
        .iter()
        .find(|line| !line.is_empty())
        .filter(|line| (is_text || first.is_empty()) && !is_remark(line))
    {
        return Err((Cause::UnclearLines, line));
    }
    let Some(second) = adjacent.first().filter(|second| is_text || !is_remark(second)) else {
        return Ok(first.into());
    };
    // A capital may start a remark, and uneven indentation may be part of the text.
    let runs_on = |line: &&str| {
        let starts_anew = line.starts_with(|c: char| c.is_uppercase() || c == '#')
            && !first.is_empty()
            || line.contains(": ")
            || line.ends_with(':');
        !starts_anew
            && bullet(line).is_none()
            && lines::indentation(line) == lines::indentation(second)
            && (is_bounded || line.is_ascii() || !is_remark(line))
    };
    if matches!(first, "|" | ">" | "|-" | ">-") || !adjacent.iter().all(runs_on) {
        return Err((Cause::UnclearLines, second));
    }
    let all = std::iter::once(first).chain(adjacent.iter().map(|line| line.trim()));
    Ok(all.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").into())
}

/// The text of `section`, which runs from one declared label to the next, if it is all one value.
/// A short value with another label straight after it is not.
fn paragraphs<'t>(text: &Text<'t>, section: &[&'t str]) -> Option<Pair<'t>> {
    let ((key, first), below) = (split(section[0])?, &section[1..]);
    let second = below.iter().find(|line| !line.is_empty())?;
    let is_label = split(second).is_some_and(|(_, value)| !value.is_empty());
    let is_prose =
        first.ends_with(['.', ':', '。']) && (below[0].is_empty() || lines::is_sentence(second));
    let is_yaml = matches!(first, "|" | ">" | "|-" | ">-")
        || is_label && lines::indentation(second) > lines::indentation(section[0]) + 1;
    let is_sibling = is_label && !first.is_empty() && !is_prose;
    if is_yaml || is_sibling || !text.view.field(key)?.is_free_text() {
        return None;
    }
    // The lines as they were written, with any fence among them.
    let last = below.iter().rposition(|line| !line.is_empty())?;
    let span = span_of(text.reply, [section[0], below[last]]);
    let end = span.end
        + text.reply[span.end..]
            .trim_start()
            .strip_prefix("```")
            .map_or(0, |rest| text.reply.len() - span.end - rest.len());
    let is_whole =
        |part: &&str| text.span(part).contains(&span.start) && text.span(part).end >= end;
    let part = text.parts.partition_point(|part| text.span(part).end <= span.start);
    text.parts.get(part).filter(|part| is_whole(part))?;
    let value = text.reply[text.span(first).start..end].trim().replace("\r\n", "\n");
    Some(Pair { key, value: value.into(), line: &text.reply[span.start..end] })
}

pub fn rewrite<'t>(text: &Text<'t>) -> Outcome<'t> {
    let (lines, view) = (text.lines, text.view);
    let is_text = |key: &str| {
        let field = view.field(key);
        view.declares(key)
            .then(|| field.is_none_or(|field| field.element_or_self().takes_free_text()))
    };
    let labelled = lines.iter().enumerate().filter_map(|(index, line)| Some((index, split(line)?)));
    let (starts, declared): (Vec<_>, Vec<_>) =
        labelled.filter(|(_, (key, _))| view.declares(key)).unzip();
    let (Some(&first), Some(&last)) = (starts.first(), starts.last()) else { return Ok(None) };
    let is_prose = |line: &&str| !line.is_empty() && split(line).is_none();
    let is_stray = declared.len() == 1
        && lines
            .iter()
            .any(|line| is_prose(line) && !line.ends_with([':', '：']) || APOLOGY.occur_in(line));
    let is_json = lines.iter().any(|line| {
        line.trim_start().starts_with(['{', '}']) || line.contains("\", \"") && line.ends_with('}')
    });
    let apologises = lines[last..].iter().any(|line| is_prose(line) && APOLOGY.occur_in(line));
    if is_stray || is_json || apologises || lines::is_turned_by(&lines[..first]) {
        return Ok(None);
    }
    if declared
        .iter()
        .any(|(_, value)| is_placeholder(lines::unwrapped(value)) || is_bracketed_name(value))
    {
        return Err((Cause::OnlyEcho, declared[0].0));
    }
    let holds_key = |value: &str| {
        value.split([',', ';', '|']).skip(1).filter_map(split).any(|(key, _)| view.declares(key))
    };
    if let Some((_, value)) = declared.iter().find(|(_, value)| holds_key(value)) {
        return Err((Cause::UnclearLines, value));
    }
    let (mut pairs, mut from) = (Vec::new(), 0);
    for &[start, end] in starts.array_windows() {
        let is_nested = lines::indentation(lines[end]) > lines::indentation(lines[start]) + 1;
        if let Some(pair) = paragraphs(text, &lines[start..end]).filter(|_| !is_nested) {
            // With the label's own line, which bounds the value before it.
            let mut before = all_pairs(&lines[from..=start], &is_text)?;
            before.pop();
            pairs.extend(before.into_iter().map(|pair| (pair, false)).chain([(pair, true)]));
            from = end;
        }
    }
    pairs.extend(all_pairs(&lines[from..], &is_text)?.into_iter().map(|pair| (pair, false)));
    let mut rewritten = Rewritten::default();
    for (index, (pair, is_paragraphs)) in pairs.iter().enumerate() {
        let value = if *is_paragraphs { to_json(&pair.value) } else { json_value(pair)? };
        rewritten.push(
            &format!("{}{}:{value}", if index == 0 { '{' } else { ',' }, to_json(pair.key)),
            text.span(pair.line),
        );
    }
    rewritten.json.push('}');
    Ok(Some(rewritten))
}

/// `[Company Name]`.
fn is_bracketed_name(value: &str) -> bool {
    let inside = value.strip_circumfix('[', ']').unwrap_or_default();
    inside.contains(' ') && inside.chars().all(|c| c.is_alphabetic() || c == ' ')
}

fn json_value<'t>(pair: &Pair<'t>) -> Result<String, Refusal<'t>> {
    let value = &*pair.value;
    let is_scrap_of_json = value.ends_with(',')
        || value.ends_with('}') && !value.contains('{')
        || ["\":", " // ", " # "].iter().any(|mark| value.contains(mark));
    match value {
        // The reader knows whether it is null or a choice.
        _ if !value.starts_with('"') && is_null(lines::unwrapped(value)) => {
            Ok(lines::unwrapped(value).into())
        }
        _ if is_scrap_of_json => Err((Cause::UnclearLines, pair.line)),
        _ if value.starts_with('"') && serde_json::from_str::<String>(value).is_ok() => {
            Ok(value.into())
        }
        _ => Ok(to_json(lines::unwrapped(value))),
    }
}
