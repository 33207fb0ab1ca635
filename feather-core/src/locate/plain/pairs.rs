//! `key: value` lines, with or without bullets or bold.

use std::borrow::Cow;

use super::{Refusal, Rewritten, lines};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::Token;
use crate::syntax::escapes::to_json;
use crate::syntax::unquoted::{is_placeholder, keyword};

pub struct Pair<'t> {
    pub key: &'t str,
    pub value: Cow<'t, str>,
    pub line: &'t str,
}

fn split(line: &str) -> Option<(&str, &str)> {
    let line = lines::bullet(line).map_or(line, |(_, rest)| rest).trim_start_matches(['#', ' ']);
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
        let may_go_on = (value.is_empty() || value.ends_with(['.', ':', '。'])) && below.is_empty();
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
            && !lines::is_sign_off(line);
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
            && lines::bullet(line).is_none()
            && lines::indentation(line) == lines::indentation(second)
            && (is_bounded || line.is_ascii() || !is_remark(line))
    };
    if matches!(first, "|" | ">" | "|-" | ">-") || !adjacent.iter().all(runs_on) {
        return Err((Cause::UnclearLines, second));
    }
    let all = std::iter::once(first).chain(adjacent.iter().map(|line| line.trim()));
    Ok(all.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").into())
}

pub(super) fn rewrite<'t>(
    lines: &[&'t str],
    view: View<'_>,
) -> Result<Option<Rewritten<'t>>, Refusal<'t>> {
    let is_text = |key: &str| {
        let field = view.field(key);
        view.declares(key).then(|| {
            field.is_none_or(|field| field.list_element().unwrap_or(field).takes_free_text())
        })
    };
    let declared: Vec<_> =
        lines.iter().filter_map(|line| split(line)).filter(|(key, _)| view.declares(key)).collect();
    let has_prose = || {
        lines
            .iter()
            .any(|line| !line.is_empty() && split(line).is_none() && !line.ends_with([':', '：']))
    };
    let explains_itself = lines
        .iter()
        .any(|line| lines::is_apology(line) && (declared.len() == 1 || split(line).is_none()));
    let is_json = lines.iter().any(|line| {
        line.trim_start().starts_with(['{', '}']) || line.contains("\", \"") && line.ends_with('}')
    });
    if declared.is_empty() || declared.len() == 1 && has_prose() || explains_itself || is_json {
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
    let pairs = all_pairs(lines, &is_text)?;
    let (Some(first), Some(last)) = (pairs.first(), pairs.last()) else { return Ok(None) };
    let members =
        pairs.iter().map(|pair| Ok(format!("{}:{}", to_json(pair.key), json_value(pair)?)));
    let members: Vec<String> = members.collect::<Result<_, _>>()?;
    Ok(Some(Rewritten {
        json: format!("{{{}}}", members.join(",")),
        from: [first.line, last.line],
        is_guess: false,
    }))
}

/// `[Company Name]`.
fn is_bracketed_name(value: &str) -> bool {
    let inside =
        value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or_default();
    inside.contains(' ') && inside.chars().all(|c| c.is_alphabetic() || c == ' ')
}

fn json_value<'t>(pair: &Pair<'t>) -> Result<String, Refusal<'t>> {
    let value = &*pair.value;
    let is_scrap_of_json = value.ends_with(',')
        || value.ends_with('}') && !value.contains('{')
        || ["\":", " // ", " # "].iter().any(|mark| value.contains(mark));
    match value {
        _ if !value.starts_with('"')
            && matches!(keyword(lines::unwrapped(value)), Some(Token::Null(_))) =>
        {
            Ok("null".into())
        }
        _ if is_scrap_of_json => Err((Cause::UnclearLines, pair.line)),
        _ if value.starts_with('"') && serde_json::from_str::<String>(value).is_ok() => {
            Ok(value.into())
        }
        _ => Ok(to_json(lines::unwrapped(value))),
    }
}
