//! A `String` at the root, which is the reply itself.

use super::{Outcome, Rewritten, Text, lines, span_of};
use crate::report::Cause;
use crate::syntax::escapes::to_json;
use crate::syntax::lookahead;
use crate::syntax::tags::Tag;

pub fn rewrite<'t>(text: &Text<'t>) -> Outcome<'t> {
    let mut parts = text.parts.to_vec();
    parts[0] = lines::without_turn_header(parts[0]);
    let parts: Vec<_> =
        parts.into_iter().map(without_chat_tokens).filter(|part| !part.trim().is_empty()).collect();
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else { return Ok(None) };
    // What follows the end of a turn is the model's idea of the next one.
    for part in &parts {
        let is_token = |(at, _): &(usize, &str)| {
            !part[..*at].ends_with([' ', '`', '"', '\''])
                && Tag::parse(&part[*at..])
                    .is_some_and(|tag| tag.is_chat_token() && tag.name != "s")
        };
        if let Some((at, _)) = part.match_indices('<').find(is_token) {
            return Err((Cause::SeveralAnswers, &part[at..]));
        }
    }
    let whole = parts.concat();
    let span =
        span_of(text.reply, [first.trim_start_matches(lookahead::is_space), last.trim_end()]);
    Ok(Some(Rewritten::whole(to_json(unframed(whole.trim_matches(lookahead::is_space))), span)))
}

fn without_chat_tokens(mut text: &str) -> &str {
    // `<s>` is HTML too, where it has both ends and the text goes on around them.
    let is_html = text.contains("<s>") && !text.trim_start().starts_with("<s>");
    while let Some(tag) = Tag::parse(lookahead::skip_spaces(text)).filter(Tag::is_chat_token) {
        text = &lookahead::skip_spaces(text)[tag.len..];
    }
    while let Some(tag) = Tag::ending(text.trim_end())
        .filter(|tag| tag.is_chat_token() && !(is_html && tag.name == "s"))
    {
        text = &text[..text.trim_end().len() - tag.len];
    }
    text
}

/// `text` without the one fence or answer tag around all of it.
fn unframed(text: &str) -> &str {
    let fenced = || {
        let marks = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        let (_, inside) = text.split_at(lookahead::fence_len(text)?);
        let inside = inside.trim_start_matches([' ', '\r']).strip_circumfix('\n', marks)?;
        (!inside.contains(marks)).then(|| inside.trim_end())
    };
    let tagged = || {
        let (open, close) = (Tag::parse(text)?, Tag::ending(text)?);
        let inside = text.get(open.len..text.len() - close.len)?;
        let is_pair = lines::is_answer_tag(&open) && close.closes && close.name == open.name;
        (is_pair && !inside.contains(&text[text.len() - close.len..])).then(|| inside.trim())
    };
    fenced().or_else(tagged).unwrap_or(text)
}
