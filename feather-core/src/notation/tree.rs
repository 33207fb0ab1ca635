//! What the nested notations parse into, and how that is written as JSON. Where a notation leaves
//! a value's type open, the shape decides.

use std::borrow::Cow;

use super::{Refusal, Rewritten, span_of};
use crate::report::Cause;
use crate::shape::{Kind, View};
use crate::syntax::{Within, lists, number, omission, unquoted};

#[derive(Clone)]
pub struct Node<'t> {
    /// A slice of the reply.
    pub source: &'t str,
    pub content: Content<'t>,
}

#[derive(Clone)]
pub enum Content<'t> {
    Null,
    /// With no quotes, so it may be of any type.
    Plain(Cow<'t, str>),
    Text(Cow<'t, str>),
    List(Vec<Node<'t>>),
    Map(Vec<Entry<'t>>),
}

#[derive(Clone)]
pub struct Entry<'t> {
    pub key: Cow<'t, str>,
    /// The key as it stands in the reply.
    pub source: &'t str,
    pub value: Node<'t>,
}

impl<'t> Node<'t> {
    pub fn plain(source: &'t str) -> Self {
        Self { source, content: Content::Plain(source.into()) }
    }

    /// The value of `key`, which is a slice of the reply.
    pub fn under(self, key: &'t str) -> Entry<'t> {
        Entry { key: key.into(), source: key, value: self }
    }

    /// A call's arguments as the variant that its tool names. `None` if it names none.
    #[cfg(feature = "notations")]
    pub fn into_variant(self, union: &crate::shape::Union, tool: &'t str) -> Option<Self> {
        let Some(found) = crate::shape::find(&union.variants, tool) else {
            return union.has_untagged.then_some(self);
        };
        let (source, name) =
            (self.source, Self { source: tool, content: Content::Text(tool.into()) });
        let crate::shape::Layout::Object { tag, data_key } =
            union.layout(&union.variants[found.index()])
        else {
            return Some(self);
        };
        let entry = |key: &str, value| Entry { key: key.to_owned().into(), source: tool, value };
        let data = match (data_key, self.content) {
            (None, Content::Map(entries)) => entries,
            (key, content) => vec![entry(key?, Self { source, content })],
        };
        Some(Self {
            source,
            content: Content::Map(
                tag.map(|tag| entry(tag, name)).into_iter().chain(data).collect(),
            ),
        })
    }

    /// The value inside any objects whose only key is undeclared.
    #[cfg(feature = "notations")]
    pub fn unwrapped(mut self, view: View<'_>) -> Self {
        let keyed = view.element_or_self();
        while let Content::Map(entries) = &mut self.content
            && let [
                Entry {
                    key, value: Self { content: Content::Map(_) | Content::List(_), .. }, ..
                },
            ] = &entries[..]
            && !(keyed.declares(key)
                || keyed.takes_any_keys()
                || crate::vocabulary::NOT_AN_ANSWER.has(key)
                || crate::vocabulary::EXAMPLE.has(key))
        {
            self = entries.remove(0).value;
        }
        self
    }

    pub fn rewritten(&self, reply: &'t str, view: View<'_>) -> Result<Rewritten, Refusal<'t>> {
        let mut out = Rewritten::with_room();
        self.write(reply, Some(view), &mut out).map(|()| out)
    }

    fn write(
        &self,
        reply: &'t str,
        view: Option<View<'_>>,
        out: &mut Rewritten,
    ) -> Result<(), Refusal<'t>> {
        let span = span_of(reply, [self.source; 2]);
        match &self.content {
            Content::Null => out.push("null", span),
            Content::Text(text) => out.push_text(text, span),
            Content::Plain(text) => return self.write_plain(text, reply, view, out),
            Content::List(items) => {
                out.push("[", span);
                for (index, item) in items.iter().enumerate() {
                    if matches!(&item.content, Content::Plain(text) if omission::is_stand_in(text.trim()))
                    {
                        return Err((Cause::Omission, item.source));
                    }
                    out.json += if index == 0 { "" } else { "," };
                    item.write(reply, view.map(|view| view.item(index).unwrap_or(view)), out)?;
                }
                out.json.push(']');
            }
            Content::Map(entries) => {
                out.push("{", span);
                let keyed = view.map(View::element_or_self);
                for (index, Entry { key, source, value }) in entries.iter().enumerate() {
                    out.json += if index == 0 { "" } else { "," };
                    out.push_text(key, span_of(reply, [source; 2]));
                    out.json.push(':');
                    // A lone unknown key may be a wrapper around the same value.
                    let wrapped = view.filter(|_| {
                        entries.len() == 1
                            && matches!(value.content, Content::Map(_) | Content::List(_))
                    });
                    let member = keyed
                        .and_then(|keyed| keyed.member(key))
                        .filter(|member| !matches!(member.bare().shape.kind, Kind::Any));
                    value.write(reply, member.or(wrapped), out)?;
                }
                out.json.push('}');
            }
        }
        Ok(())
    }

    fn write_plain(
        &self,
        text: &str,
        reply: &'t str,
        view: Option<View<'_>>,
        out: &mut Rewritten,
    ) -> Result<(), Refusal<'t>> {
        let (span, bare) = (span_of(reply, [self.source; 2]), text.trim());
        let is_text = view.is_some_and(|view| matches!(view.bare().shape.kind, Kind::Text));
        let takes = |form| view.is_none_or(|view| view.takes(form));
        let is_null =
            (bare == "N/A" || unquoted::keyword(bare).is_some()) && unquoted::is_null(bare);
        let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(bare).is_ok();
        let opens = match bare.as_bytes() {
            [b'{', .., b'}'] => takes(Within::Object) || takes(Within::List),
            [b'[', .., b']'] => takes(Within::List),
            _ => false,
        };
        if omission::after_ellipsis(bare) == Some("") && bare != ".." {
            return Err((Cause::Omission, self.source));
        } else if !takes(Within::Root) && bare.starts_with('<') && bare.contains("</") {
            return Err((Cause::UnreadableTags, self.source));
        } else if is_null
            && (!is_text || view.is_some_and(|view| view.is_optional() && !view.has_choice(bare)))
        {
            out.push("null", span);
        } else if is_text {
            out.push_text(text, span);
        } else if number::is_json(bare) || opens && is_json() {
            match *self.source == *text {
                true => out.copy(reply, span_of(reply, [self.source.trim(); 2])),
                false => out.push(bare, span),
            }
        } else if unquoted::keyword(bare).is_some()
            && !view.is_some_and(|view| view.has_choice(bare))
        {
            out.push(&bare.to_ascii_lowercase(), span);
        } else if let Some(items) = self.bullets().filter(|_| !takes(Within::Root)) {
            return Self { source: self.source, content: Content::List(items) }
                .write(reply, view, out);
        } else {
            // Where JSON is wanted, the reader repairs what is in the string.
            out.push_text(if view.is_none_or(View::takes_free_text) { text } else { bare }, span);
        }
        Ok(())
    }

    fn bullets(&self) -> Option<Vec<Self>> {
        let lines = self.source.trim().lines().filter(|line| !line.trim().is_empty());
        let item = |line: &'t str| {
            lists::bullet(line)
                .filter(|_| !line.starts_with(' '))
                .map(|(_, item)| Self::plain(item.trim()))
        };
        lines.map(item).collect::<Option<Vec<_>>>().filter(|items| !items.is_empty())
    }
}

/// Text that runs over lines, as it would be with Unix line ends.
#[cfg(feature = "notations")]
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text.into() }
}
