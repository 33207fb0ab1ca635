//! The lines of a reply, without the fences, tags and marks around their text.

use crate::read::coerce;
use crate::syntax::lookahead;

/// Each line without its trailing space, tags and chat tokens. A fence or a rule is a blank line.
pub fn of<'t>(pieces: &[&'t str]) -> Vec<&'t str> {
    pieces.iter().flat_map(|piece| without_turn_header(piece).lines()).map(undressed).collect()
}

/// A chat template's `<|start|>assistant<|channel|>final<|message|>`, or the like.
pub fn without_turn_header(text: &str) -> &str {
    let start = text.trim_start();
    let header = start
        .strip_prefix("<|")
        .and_then(|rest| rest.split_once("<|message|>").or(rest.split_once("|>assistant\n")));
    header.map_or(text, |(_, after)| after)
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    lookahead::starts_fence(line)
        && line.trim_start_matches(['`', '~']).chars().all(char::is_alphanumeric)
}

fn is_rule(line: &str) -> bool {
    line.trim().len() > 2 && line.bytes().all(|byte| b"-*_= ".contains(&byte))
}

fn is_tag(inside: &str) -> bool {
    (1..40).contains(&inside.len())
        && inside.chars().all(|c| c.is_alphanumeric() || "/|_-｜▁".contains(c))
}

fn undressed(line: &str) -> &str {
    let mut line = line.trim_start_matches('\u{feff}').trim_end();
    if is_fence(line) || is_rule(line) {
        return &line[..0];
    }
    line = line.strip_prefix("[/INST]").unwrap_or(line);
    while let Some((_, rest)) = line
        .trim_start()
        .strip_prefix('<')
        .and_then(|rest| rest.split_once('>'))
        .filter(|(tag, _)| is_tag(tag))
    {
        line = rest;
    }
    // At the end, `<name>` is a placeholder and `Vec<T>` is text.
    let closes = |(before, tag): &(&str, &str)| {
        let is_text = tag.strip_prefix('/').is_some_and(|name| {
            before.contains(&format!("<{name}")) || matches!(before.trim(), "-" | "*")
        });
        !is_text
            && is_tag(tag)
            && (tag.starts_with(['/', '|', '｜']) || tag.starts_with("end_of") || *tag == "eos")
    };
    for _ in 0..4 {
        let Some((rest, _)) =
            line.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).filter(closes)
        else {
            break;
        };
        line = rest.trim_end();
    }
    if lookahead::skip_spaces(line).is_empty() { &line[..0] } else { line }
}

/// The content of the only fenced block or `<answer>` element.
pub fn enclosed<'t>(pieces: &[&'t str]) -> Option<&'t str> {
    let [piece] = pieces else { return None };
    let only = |open, close| {
        let (content, after) = piece.split_once(open)?.1.split_once(close)?;
        (!after.contains(open)).then_some(content)
    };
    let fenced = || {
        only("```", "```")
            .or_else(|| only("~~~", "~~~"))
            .map(|block: &'t str| block.split_once('\n').map_or(block, |(_, content)| content))
    };
    only("<answer>", "</answer>").or_else(fenced).map(str::trim)
}

/// Whether a line reads as a remark of its own, and not as the rest of a value.
pub fn is_sentence(line: &str) -> bool {
    !line.starts_with(char::is_lowercase)
        && indentation(line) == 0
        && line.ends_with(['.', '!', '?', '。', '！', '？', ':'])
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// What marks a line as an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bullet {
    Plain,
    Numbered(u32),
}

/// The mark that a line opens with, and the text after it.
pub fn bullet(line: &str) -> Option<(Bullet, &str)> {
    let line = line.trim_start();
    let spaced = |rest: &'_ str| rest.starts_with(char::is_whitespace);
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let (mark, rest) = match line[..line.len() - unnumbered.len()].parse() {
        Ok(number) => {
            let rest = unnumbered.strip_prefix(['.', ')']).filter(|rest| {
                spaced(rest) || !rest.is_ascii() && !rest.starts_with(|c: char| c.is_ascii())
            });
            (Bullet::Numbered(number), rest.or(unnumbered.strip_prefix(['．', '、', '）']))?)
        }
        Err(_) => {
            let rest = line.strip_prefix(['-', '*', '+', '–']).filter(|rest| spaced(rest));
            (Bullet::Plain, rest.or(line.strip_prefix(['•', '・', '●', '▪']))?)
        }
    };
    let rest = rest.trim_start();
    let unboxed = ["[ ] ", "[x] ", "[X] "].iter().find_map(|checkbox| rest.strip_prefix(checkbox));
    Some((mark, unboxed.unwrap_or(rest).trim_start()))
}

/// The text inside the bold, code marks or quotes that enclose all of it.
pub fn unwrapped(text: &str) -> &str {
    let peel = |text: &'_ str, (open, close): (char, char)| {
        let marks = if text.starts_with("**") { 2 } else { 1 };
        let inside = text.strip_prefix(open)?.strip_suffix(close)?;
        let inside =
            if marks == 2 { inside.strip_prefix(open)?.strip_suffix(close)? } else { inside };
        // `__init__` is a name.
        (open != '_' && !inside.contains(open)).then(|| (open.len_utf8() * marks, inside.len()))
    };
    coerce::DECORATIONS.into_iter().fold(text.trim(), |text, marks| {
        peel(text, marks).map_or(text, |(at, len)| &text[at..at + len])
    })
}

/// Whether the model is saying that it can't or won't answer.
pub fn is_apology(line: &str) -> bool {
    const SIGNS: &str = "unfortunately|i can't|i cannot|i can not|i couldn't|i could not|i won't|i'm unable|i am unable|i was unable|\
        i'm not able|i am not able|i don't have|i don't see|i do not|i need more|sorry, but|please provide|please send|\
        申し訳|できません|すみません";
    has_any(line, SIGNS)
}

/// Whether the model is closing its turn, and so no longer giving a value.
pub fn is_sign_off(line: &str) -> bool {
    has_any(
        line,
        "let me know|hope th|hope it|feel free|anything else|would you like|if you need|お知らせ|お申し付け",
    )
}

fn has_any(line: &str, signs: &str) -> bool {
    let line = line.to_lowercase().replace('’', "'");
    signs.split('|').any(|sign| line.contains(sign))
}
