//! The lines of a reply, without the fences, tags and marks around their text.

use crate::read::coerce;
use crate::syntax::lookahead;
use crate::syntax::tags::{Style, Tag};
use crate::vocabulary::{APOLOGY, NEGATION, OFFER, REQUEST, WHOLE_ANSWER};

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

fn undressed(line: &str) -> &str {
    let mut line = line.trim_start_matches('\u{feff}').trim_end();
    if is_fence(line) || is_rule(line) {
        return &line[..0];
    }
    let is_framing = |tag: &Tag<'_>| {
        tag.is_chat_token() || tag.style == Style::Element && tag.attributes.is_empty()
    };
    while let Some(tag) = Tag::parse(line.trim_start()).filter(is_framing) {
        line = &line.trim_start()[tag.len..];
    }
    // At the end, `<name>` is a placeholder and `Vec<T>` is text.
    for _ in 0..4 {
        let Some(tag) =
            Tag::ending(line).filter(|tag| is_framing(tag) && (tag.closes || tag.is_chat_token()))
        else {
            break;
        };
        let before = line[..line.len() - tag.len].trim_end();
        if !tag.is_chat_token()
            && (before.contains(&format!("<{}", tag.name)) || matches!(before.trim(), "-" | "*"))
        {
            break;
        }
        line = before;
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

/// The text inside the bold, code marks or quotes that enclose all of it.
pub fn unwrapped(text: &str) -> &str {
    let peel = |text: &'_ str, (open, close): (char, char)| {
        let marks = if text.starts_with("**") { 2 } else { 1 };
        let inside = text.strip_circumfix(open, close)?;
        let inside = if marks == 2 { inside.strip_circumfix(open, close)? } else { inside };
        // `__init__` is a name.
        (open != '_' && !inside.contains(open)).then(|| (open.len_utf8() * marks, inside.len()))
    };
    coerce::DECORATIONS.into_iter().fold(text.trim(), |text, marks| {
        peel(text, marks).map_or(text, |(at, len)| &text[at..at + len])
    })
}

/// Whether `text` has no more words than a name or a title.
pub fn is_short(text: &str) -> bool {
    text.len() <= 80 && text.split(' ').count() <= 6
}

/// Whether unquoted text reads as one value and not as a remark: one word, or words in capitals.
pub fn is_name(text: &str) -> bool {
    is_short(text)
        && !text.ends_with(['.', '!', '?', ':', '。'])
        && (!text.contains(' ')
            && text.chars().count() <= 40
            && (text.is_ascii() || text.chars().count() <= 8)
            || text.contains(' ')
                && !text.split(' ').any(|word| word.starts_with(char::is_lowercase)))
}

/// Whether a line asks for something, other than by offering more help.
pub fn is_request(line: &str) -> bool {
    (REQUEST.occur_in(line) || line.contains(['?', '？'])) && !OFFER.occur_in(line)
}

/// Whether what leads into a list or into labelled lines shows that they are not the answer.
pub fn is_turned_by(lead: &[&str]) -> bool {
    let last = lead.iter().rfind(|line| !line.is_empty());
    lead.iter().any(|line| APOLOGY.occur_in(line))
        || last.is_some_and(|line| {
            NEGATION.occur_in(line) || REQUEST.occur_in(line) || line.contains(['?', '？'])
        })
}

pub fn is_answer_tag(tag: &Tag<'_>) -> bool {
    !tag.closes && tag.name.split('_').next_back().is_some_and(|word| WHOLE_ANSWER.has(word))
}
