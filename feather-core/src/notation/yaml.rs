//! YAML, from the events of `granit-parser`.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, StrInput};

use super::Refusal;
use super::tree::{Content, Entry, Node};
use crate::report::Cause;
use crate::syntax::omission;

/// Anchors and aliases may copy this many times the document's size, and a little more.
const COPIES: usize = 4;
const FREE_BYTES: usize = 64 << 10;

type Parsed<'t, T = Node<'t>> = Result<T, Refusal<'t>>;

pub fn parse(text: &str, max_depth: usize) -> Parsed<'_> {
    let (events, max_copied) = (Parser::new_from_str(text), COPIES * text.len() + FREE_BYTES);
    let mut document = Document {
        text,
        events,

        anchors: HashMap::new(),
        size: 0,
        copied: 0,
        has_alias: false,
        max_copied,
    };
    let mut root = None;
    loop {
        match document.next()? {
            (Event::StreamEnd { .. }, _) => break,
            (Event::DocumentEnd { .. }, mark @ "...") => return Err((Cause::Omission, mark)),
            (
                Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. },
                _,
            ) => {}
            event => {
                let node = document.node(event, max_depth)?;
                if root.is_some() && !matches!(node.content, Content::Null) {
                    return Err((Cause::SeveralAnswers, node.source));
                }
                root.get_or_insert(node);
            }
        }
    }

    // With no alias, the `&more` of `note: &more to come` was a word and no anchor.
    let anchored = document.anchors.values().next().filter(|_| !document.has_alias);
    anchored.map_or(Ok(()), |(node, ..)| Err((Cause::UnreadableYaml, node.source)))?;
    root.ok_or((Cause::UnreadableYaml, text))
}

struct Document<'t> {
    text: &'t str,
    events: Parser<'t, StrInput<'t>>,
    /// Each with its size and its depth limit.
    anchors: HashMap<usize, (Node<'t>, usize, usize)>,
    /// Of all nodes so far.
    size: usize,
    copied: usize,
    has_alias: bool,
    max_copied: usize,
}

impl<'t> Document<'t> {
    #[inline]
    fn next(&mut self) -> Parsed<'t, (Event<'t>, &'t str)> {
        loop {
            match self.events.next_event().ok_or((Cause::UnreadableYaml, self.text))? {
                Ok((Event::Comment { value, .. }, span)) => {
                    self.pass_comment(&value, span.start.byte_offset().unwrap_or(0))?
                }
                Ok((event, span)) => {
                    return Ok((event, span.slice(self.text).unwrap_or(self.text)));
                }
                Err(error) => {
                    let near = error.marker().byte_offset().and_then(|at| self.text.get(at..));
                    return Err((Cause::UnreadableYaml, near.unwrap_or(self.text)));
                }
            }
        }
    }

    /// Refuses a comment that may be the end of a value, or says that rows are left out.
    fn pass_comment(&self, comment: &str, at: usize) -> Parsed<'t, ()> {
        let (before, rest) = self.text.split_at_checked(at).unwrap_or(("", self.text));
        let before = before.trim_end_matches([' ', '\t']);
        let stands_alone = before.ends_with('\n');
        let follows_plain = !before.is_empty() && !before.ends_with(['\n', '"', '\'', ']', '}']);
        if follows_plain && comment.starts_with(|c: char| !c.is_whitespace()) {
            Err((Cause::UnclearLines, rest))
        } else if omission::holds_ellipsis(comment)
            || stands_alone && omission::is_in_comment(comment)
        {
            Err((Cause::Omission, rest))
        } else {
            Ok(())
        }
    }

    fn copy(&mut self, size: usize, source: &'t str) -> Parsed<'t, ()> {
        self.copied += size;
        if self.copied > self.max_copied { Err((Cause::TooTangled, source)) } else { Ok(()) }
    }

    fn node(&mut self, (event, source): (Event<'t>, &'t str), levels: usize) -> Parsed<'t> {
        let (before, inner) = (self.size, levels.checked_sub(1).ok_or((Cause::TooDeep, source)));
        self.size += 8;
        let (content, anchor) = match event {
            Event::Scalar { value: text, style, anchor_id: anchor, tag, .. } => {
                self.size += text.len();
                let content = match tag.as_ref().map(|tag| tag.suffix()) {
                    Some("str") => Content::Text(text),
                    // `!important` is more likely text than a tag.
                    Some(name) if !matches!(name, "int" | "float" | "bool" | "null") => {
                        return Err((Cause::UnreadableYaml, source));
                    }
                    _ if !matches!(style, ScalarStyle::Plain { .. }) => Content::Text(text),
                    _ if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") => Content::Null,
                    _ => Content::Plain(text),
                };
                (content, anchor)
            }
            Event::SequenceStart { anchor_id: anchor, .. } => {
                let mut items = Vec::new();
                while let event = self.next()?
                    && !matches!(event.0, Event::SequenceEnd { .. })
                {
                    items.push(self.node(event, inner?)?);
                }
                (Content::List(items), anchor)
            }
            Event::MappingStart { anchor_id: anchor, .. } => {
                (Content::Map(self.entries(inner?)?), anchor)
            }
            Event::Alias { anchor_id: anchor, .. } => {
                let &(_, size, anchor_levels) =
                    self.anchors.get(&anchor).ok_or((Cause::UnreadableYaml, source))?;
                // A copy that stands deeper than its anchor could be anchored in turn, without end.
                self.copy(size * (1 + anchor_levels.saturating_sub(levels)), source)?;
                (self.size, self.has_alias) = (self.size + size, true);
                return Ok(self.anchors[&anchor].0.clone());
            }
            _ => return Err((Cause::UnreadableYaml, source)),
        };
        let node = Node { source, content };
        if anchor != 0 {
            self.copy(self.size - before, source)?;
            self.anchors.insert(anchor, (node.clone(), self.size - before, levels));
        }
        Ok(node)
    }

    fn entries(&mut self, levels: usize) -> Parsed<'t, Vec<Entry<'t>>> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        while let event = self.next()?
            && !matches!(event.0, Event::MappingEnd { .. })
        {
            let Node { source, content } = self.node(event, levels)?;
            let key = match content {
                Content::Plain(key) | Content::Text(key) => key,
                Content::Null => Cow::Borrowed(source),
                _ => return Err((Cause::UnreadableYaml, source)),
            };
            let value = self.next().and_then(|event| self.node(event, levels))?;
            match value.content {
                Content::Map(more) if source == "<<" => merged.extend(more),
                _ if source == "<<" => return Err((Cause::UnreadableYaml, source)),
                _ => entries.push(Entry { key, source, value }),
            }
        }
        if !merged.is_empty() {
            let own: std::collections::HashSet<_> =
                entries.iter().map(|entry| entry.key.clone()).collect();
            entries.extend(merged.into_iter().filter(|entry| !own.contains(&entry.key)));
        }
        Ok(entries)
    }
}
