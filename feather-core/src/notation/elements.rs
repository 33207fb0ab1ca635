//! `<name>Ada</name>`. Models don't escape text, so this is no XML parser: the shape says whether
//! an element holds others, and text runs to its own closing tag.

use std::borrow::Cow;
use std::collections::HashMap;

use super::tree::{self, Content, Entry, Node};
use super::{Parsed, Refusal, pairs};
use crate::report::Cause;
use crate::shape::{Kind, View};
use crate::syntax::tags::{Style, Tag};
use crate::syntax::{Within, omission};

const CDATA: [&str; 2] = ["<![CDATA[", "]]>"];

type Read<'t, T> = Result<T, Refusal<'t>>;

#[derive(Clone, Copy)]
struct Element<'t> {
    tag: Tag<'t>,
    content: &'t str,
}

pub fn parse<'t>(text: &'t str, view: View<'_>, levels: usize) -> Read<'t, Parsed<'t>> {
    let keyed = view.element_or_self();
    let (mut elements, mut rest) = (Vec::<Element<'t>>::new(), text);
    loop {
        // Words may stand between two fields, as long as they hold no other.
        let gap = &rest[..rest.find('<').unwrap_or(rest.len())];
        let Some(tag) = opening(&rest[gap.len()..]) else { break };
        let is_next = keyed.declares(tag.name)
            && !elements.is_empty()
            && gap.len() < 400
            && !gap.lines().any(|line| pairs::gives_field(line, keyed));
        if !gap.trim().is_empty() && !is_next {
            break;
        }
        let element;
        (element, rest) = element_at(&rest[gap.len()..])?;
        elements.push(element);
    }
    let source = &text[..text.len() - rest.len()];
    let is_wrapper = |elements: &[Element<'t>]| matches!(elements, [only] if !keyed.declares(key_of(only, keyed)) && opening(only.content.trim_start()).is_some());
    let is_closed = is_wrapper(&elements);
    let node = if view.list_element().is_some()
        && !elements
            .iter()
            .any(|element| keyed.declares(element.tag.name) && !is_item(element, keyed))
    {
        list(&elements, keyed, source, levels)?
    } else {
        let mut attributes = Vec::new();
        while is_wrapper(&elements)
            || matches!(&elements[..], [only] if !keyed.declares(key_of(only, keyed)) && only.content.is_empty())
        {
            attributes.extend(attributes_of(&elements[0], keyed));
            elements = children(elements[0].content)?;
        }
        object(&elements, attributes, Some(keyed), source, levels)?
    };
    Ok(Parsed { node, source, is_closed, tool: None })
}

fn opening(text: &str) -> Option<Tag<'_>> {
    Tag::parse(text).filter(|tag| tag.style == Style::Element && !text.starts_with("</"))
}

/// The element that `text` starts with, and what follows it.
fn element_at(text: &str) -> Read<'_, (Element<'_>, &str)> {
    let tag = opening(text).ok_or((
        if omission::is_stand_in(text.trim()) { Cause::Omission } else { Cause::UnreadableTags },
        text,
    ))?;
    let (inside, mut depth, mut at) = (&text[tag.len..], 1, 0);
    if tag.attributes.ends_with('/') {
        return Ok((Element { tag, content: &inside[..0] }, inside));
    }
    while let Some(found) = inside[at..].find('<') {
        let here = &inside[at + found..];
        let len = match Tag::parse(here)
            .filter(|other| other.name == tag.name && !other.attributes.ends_with('/'))
        {
            Some(other) if here.starts_with("</") && depth == 1 => {
                return Ok((Element { tag, content: &inside[..at + found] }, &here[other.len..]));
            }
            Some(other) => {
                depth += if here.starts_with("</") { -1 } else { 1 };
                other.len
            }
            None if here.starts_with(CDATA[0]) => here.find(CDATA[1]).unwrap_or(here.len()),
            None => 1,
        };
        at += found + len;
    }
    Err((Cause::CutOff, text))
}

fn children(content: &str) -> Read<'_, Vec<Element<'_>>> {
    let (mut elements, mut rest) = (Vec::new(), content.trim_start());
    while !rest.is_empty() {
        rest = match rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
            Some((comment, _)) if omission::is_in_comment(comment) => {
                return Err((Cause::Omission, comment));
            }
            Some((_, after)) => after,
            None => element_at(rest)
                .map(|(element, after)| {
                    elements.push(element);
                    after
                })
                .map_err(|(cause, at)| {
                    (if cause == Cause::CutOff { Cause::UnreadableTags } else { cause }, at)
                })?,
        }
        .trim_start();
    }
    Ok(elements)
}

/// `<name>`, or `<field name="name">`.
fn key_of<'t>(element: &Element<'t>, view: View<'_>) -> &'t str {
    Some(element.tag.label())
        .filter(|label| !view.declares(element.tag.name) && view.declares(label))
        .unwrap_or(element.tag.name)
}

fn attributes_of<'t>(element: &Element<'t>, view: View<'_>) -> Vec<Entry<'t>> {
    let (mut entries, mut rest) = (Vec::new(), element.tag.attributes);
    while let Some((name, after)) = rest.split_once('=')
        && let Some(quote) = after.chars().next().filter(|c| matches!(c, '"' | '\''))
        && let Some((source, after)) = after[1..].split_once(quote)
    {
        let value = Node { source, content: Content::Plain(decoded(source)) };
        entries.extend(view.declares(name.trim()).then(|| value.under(name.trim())));
        rest = after;
    }
    entries
}

fn value<'t>(element: &Element<'t>, view: Option<View<'_>>, levels: usize) -> Read<'t, Node<'t>> {
    let source = element.content.trim();
    let levels = levels.checked_sub(1).ok_or((Cause::TooDeep, source))?;
    let view = view.filter(|view| !matches!(view.bare().shape.kind, Kind::Any));
    let attributes = view.map_or_default(|view| attributes_of(element, view));
    let has_children = opening(source).is_some()
        || source.starts_with("<!--")
        || source.is_empty() && !attributes.is_empty();
    if view.is_none()
        && has_children
        && let Ok(inner) = children(source)
    {
        return object(&inner, attributes, None, source, levels);
    }
    match view {
        Some(view) if view.list_element().is_some() => {
            list(&[*element], view.element_or_self(), source, levels)
        }
        Some(view) if has_children && view.takes(Within::Object) => {
            object(&children(source)?, attributes, Some(view), source, levels)
        }
        Some(view) if has_children && view.takes(Within::List) => {
            let items = children(source)?
                .into_iter()
                .enumerate()
                .map(|(index, item)| value(&item, view.item(index), levels));
            Ok(Node { source, content: Content::List(items.collect::<Read<'t, _>>()?) })
        }
        _ if source.starts_with(CDATA[0]) => {
            Ok(Node { source, content: Content::Text(decoded(source)) })
        }
        _ if element.tag.attributes.ends_with('/') => Ok(Node { source, content: Content::Null }),
        _ if source.contains('\n') => Ok(Node {
            source,
            content: Content::Plain(decoded(&dedented(element.content)).into_owned().into()),
        }),
        _ => Ok(Node { source, content: Content::Plain(decoded(source)) }),
    }
}

/// Whether an element is one of a list's items, and not the list around them.
fn is_item(element: &Element<'_>, item: View<'_>) -> bool {
    match opening(element.content.trim_start()) {
        Some(first) => {
            item.declares(first.name) && first.name != "item"
                || item.list_element().is_some() && element.tag.name == "item"
        }
        None => {
            !element.content.trim().is_empty() && !element.content.trim_start().starts_with("<!--")
                || !element.tag.attributes.trim_matches([' ', '/']).is_empty()
        }
    }
}

/// The list that elements of one name make: each is an item, or holds items.
fn list<'t>(
    elements: &[Element<'t>],
    item: View<'_>,
    source: &'t str,
    levels: usize,
) -> Read<'t, Node<'t>> {
    let (mut items, mut elements) = (Vec::new(), Cow::Borrowed(elements));
    // Lone text may be JSON, bullets or one item, as the reader sees fit.
    if let [only] = &*elements
        && is_item(only, item)
        && opening(only.content.trim_start()).is_none()
        && only.tag.attributes.is_empty()
        && only.tag.name != "item"
    {
        let source = only.content.trim();
        return Ok(Node { source, content: Content::Plain(decoded(source)) });
    }
    for _ in 0..2 {
        if let [only] = &*elements
            && !is_item(only, item)
        {
            elements = children(only.content)?.into();
        }
    }
    for element in &*elements {
        let holds_items = !item.takes(Within::List)
            && !item.takes(Within::Object)
            && opening(element.content.trim_start()).is_some_and(|first| first.name == "item");
        if element.tag.name != elements[0].tag.name || holds_items {
            return Err((Cause::UnreadableTags, element.tag.name));
        }
        items.push(value(element, Some(item), levels)?);
    }
    Ok(Node { source, content: Content::List(items) })
}

fn object<'t>(
    elements: &[Element<'t>],
    mut entries: Vec<Entry<'t>>,
    view: Option<View<'_>>,
    source: &'t str,
    levels: usize,
) -> Read<'t, Node<'t>> {
    let (mut groups, mut places) = (Vec::<(&str, Vec<Element<'t>>)>::new(), HashMap::new());
    for element in elements {
        let key = view.map_or(element.tag.name, |view| key_of(element, view));
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), || (key, Vec::new()));
        groups[place].1.push(*element);
    }
    for (name, group) in groups {
        // `<tag>` may be one of `tags`.
        let plural = Some(format!("{name}s")).filter(|plural| {
            view.is_some_and(|view| {
                !view.declares(name) && view.field(plural).and_then(View::list_element).is_some()
            })
        });
        let key = plural.map_or(Cow::Borrowed(name), Cow::Owned);
        let member = view.and_then(|view| view.member(&key));
        let mut values = match member.and_then(View::list_element) {
            Some(item) => vec![list(
                &group,
                item,
                name,
                levels.checked_sub(1).ok_or((Cause::TooDeep, name))?,
            )?],
            None => group
                .iter()
                .map(|element| value(element, member, levels))
                .collect::<Read<'t, _>>()?,
        };
        if values.len() > 1 && member.is_none_or(|member| member.takes(Within::List)) {
            values = vec![Node { source: name, content: Content::List(values) }];
        }
        entries.extend(values.into_iter().zip(&group).map(|(value, element)| Entry {
            key: key.clone(),
            source: element.tag.name,
            value,
        }));
    }
    Ok(Node { source, content: Content::Map(entries) })
}

/// Text on lines of its own, without the indentation that they all share.
fn dedented(content: &str) -> String {
    let Some((_, below)) = content.split_once('\n').filter(|(first, _)| first.trim().is_empty())
    else {
        return content.trim().into();
    };
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared =
        below.lines().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let lines: Vec<_> =
        below.trim_end().lines().map(|line| &line[shared.min(indentation(line))..]).collect();
    lines.join("\n").trim_start_matches('\n').into()
}

/// Text with its entities and CDATA opened. Any other `&` or `<` is itself.
fn decoded(text: &str) -> Cow<'_, str> {
    if !text.contains('&') && !text.contains(CDATA[0]) {
        return tree::with_line_feeds(text);
    }
    let (mut out, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['&', '<']) {
        out += &rest[..at];
        rest = &rest[at..];
        if let Some(data) = rest.strip_prefix(CDATA[0]) {
            let (data, after) = data.split_once(CDATA[1]).unwrap_or((data, ""));
            (out, rest) = (out + data, after);
        } else {
            let (c, len) = entity(rest).unwrap_or((char::from(rest.as_bytes()[0]), 1));
            out.push(c);
            rest = &rest[len..];
        }
    }
    (out + rest).replace("\r\n", "\n").into()
}

fn entity(text: &str) -> Option<(char, usize)> {
    let name = text.strip_prefix('&')?;
    let name = &name[..name.bytes().take(10).position(|byte| byte == b';')?];
    let c = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => '\u{a0}',
        _ => match name.strip_prefix("#x") {
            Some(hex) => char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
            None => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
        },
    };
    Some((c, name.len() + 2))
}
