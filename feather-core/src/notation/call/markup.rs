//! Calls whose values stand between tags, with nothing escaped.

use super::{Call, markup_name, split_name};
use crate::notation::Refusal;
use crate::notation::tree::{Content, Node};
use crate::report::Cause;
use crate::syntax::omission;
use crate::syntax::tags::Tag;

fn fault(text: &str) -> Refusal<'_> {
    (if text.contains('>') { Cause::UnreadableCall } else { Cause::CutOff }, text)
}

/// The tag that `text` starts with, whether it closes, and the text after it.
fn tag_at(text: &str) -> Result<(Tag<'_>, bool, &str), Refusal<'_>> {
    let text = text.trim_start();
    let tag = Tag::parse(text).ok_or_else(|| fault(text))?;
    Ok((tag, text.starts_with("</"), &text[tag.len..]))
}

/// The text up to the tag that closes `name`, and the text after that.
fn value_until<'t>(
    text: &'t str,
    name: &str,
    opener: &str,
    is_dsml: bool,
) -> Result<(&'t str, &'t str), Refusal<'t>> {
    // Another family's tags are text.
    let is_own = |tag: &Tag<'_>| tag.name.contains("DSML") == is_dsml;
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        match Tag::parse(&text[at..])
            .map(|tag| (markup_name(&tag), text[at..].starts_with("</"), tag))
        {
            Some((own, true, tag)) if own == name && is_own(&tag) => {
                return Ok((&text[..at], &text[at + tag.len..]));
            }
            // Either a closing tag is missing, or the next one is part of the text.
            Some((own, false, tag))
                if own == opener && is_own(&tag) && (opener != name || tag.label() != tag.name) =>
            {
                return Err((Cause::UnreadableCall, &text[at..]));
            }
            _ => {}
        }
    }
    Err((Cause::CutOff, text))
}

pub fn parameters(text: &str) -> Call<'_> {
    let (call, _, mut rest) = tag_at(text)?;
    let mut entries = Vec::new();
    while !call.attributes.ends_with('/') {
        let (tag, closes, after) = tag_at(rest)?;
        if closes && markup_name(&tag) == markup_name(&call) {
            rest = after;
            break;
        } else if closes || markup_name(&tag) != "parameter" || tag.label() == tag.name {
            return Err((Cause::UnreadableCall, rest));
        }
        let mut source;
        (source, rest) = value_until(after, "parameter", "parameter", tag.name.contains("DSML"))?;
        // Qwen puts each value on lines of its own.
        if tag.attributes.starts_with('=') {
            source = source.strip_prefix("\r\n").or(source.strip_prefix('\n')).unwrap_or(source);
            source = source
                .strip_suffix("\r\n")
                .filter(|_| after.starts_with('\r'))
                .or(source.strip_suffix('\n'))
                .unwrap_or(source);
        }
        let is_text = tag.attributes.contains("string=\"true\"");
        entries.push(value_of(source, is_text).under(tag.label()));
    }
    Ok((call.label(), Node { source: &text[..call.len], content: Content::Map(entries) }, rest))
}

pub fn keys_and_values(text: &str) -> Call<'_> {
    let (name, mut rest) = split_name(tag_at(text)?.2.trim_start());
    let mut entries = Vec::new();
    loop {
        let key = match tag_at(rest)? {
            (tag, true, after) if tag.name == "tool_call" => {
                return Ok((name, Node { source: name, content: Content::Map(entries) }, after));
            }
            (tag, false, after) if tag.name == "arg_key" => {
                value_until(after, "arg_key", "arg_value", false)?
            }
            _ => return Err((Cause::UnreadableCall, rest)),
        };
        let value;
        (value, rest) = match tag_at(key.1)? {
            (tag, false, after) if tag.name == "arg_value" => {
                value_until(after, "arg_value", "arg_key", false)?
            }
            _ => return Err((Cause::UnreadableCall, key.1)),
        };
        entries.push(value_of(value, false).under(key.0.trim()));
    }
}

/// An argument is copied as it is, so an ellipsis there is text and no omission.
fn value_of(source: &str, is_text: bool) -> Node<'_> {
    if is_text || omission::after_ellipsis(source) == Some("") {
        Node { source, content: Content::Text(source.into()) }
    } else {
        Node::plain(source)
    }
}
