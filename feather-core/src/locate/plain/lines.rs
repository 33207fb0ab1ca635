//! The lines of a reply, without the fences, tags and marks around their text.

use crate::syntax::lookahead;

/// Each line without its trailing space, tags and chat tokens. A fence is a blank line.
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
    (line.starts_with("```") || line.starts_with("~~~"))
        && line.trim_start_matches(['`', '~']).chars().all(char::is_alphanumeric)
}

fn is_tag(inside: &str) -> bool {
    (1..40).contains(&inside.len())
        && inside.chars().all(|c| c.is_alphanumeric() || "/|_-｜▁".contains(c))
}

fn undressed(line: &str) -> &str {
    let mut line = line.trim_start_matches('\u{feff}').trim_end();
    if is_fence(line) {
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
    let closes = |(_, tag): &(&str, &str)| {
        is_tag(tag)
            && (tag.starts_with(['/', '|', '｜']) || tag.starts_with("end_of") || *tag == "eos")
    };
    while let Some((rest, _)) =
        line.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).filter(closes)
    {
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
            .map(|block: &'t str| block.split_once('\n').map_or(block, |(_, content)| content))
    };
    only("<answer>", "</answer>").or_else(fenced).map(str::trim)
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
    const PAIRS: [(&str, &str); 4] = [("**", "**"), ("`", "`"), ("\"", "\""), ("“", "”")];
    PAIRS.iter().fold(text.trim(), |text, (open, close)| {
        let inside = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inside.filter(|inside| !inside.contains(open)).unwrap_or(text)
    })
}

/// Whether the model is saying that it can't or won't answer.
pub fn is_apology(line: &str) -> bool {
    const SIGNS: [&str; 16] = [
        "sorry",
        "apolog",
        "unfortunately",
        "i can't",
        "i can’t",
        "i cannot",
        "i couldn't",
        "i could not",
        "i won't",
        "unable to",
        "not able to",
        "i don't have",
        "i need more",
        "申し訳",
        "できません",
        "すみません",
    ];
    let line = line.to_lowercase();
    SIGNS.iter().any(|sign| line.contains(sign))
}
