//! YAML, from the events of `saphyr-parser`.

use std::borrow::Cow;
use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};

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
        known: (0, 0),
        passed: 0,
        anchors: HashMap::new(),
        size: 0,
        copied: 0,
        has_alias: false,
        max_copied,
    };
    let mut root = None;
    loop {
        match document.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            event => {
                let node = document.node(event, max_depth)?;
                if root.is_some() && !matches!(node.content, Content::Null) {
                    return Err((Cause::SeveralAnswers, node.source));
                }
                root.get_or_insert(node);
            }
        }
    }
    document.pass_to(text.len())?;
    // With no alias, the `&more` of `note: &more to come` was a word and no anchor.
    let anchored = document.anchors.values().next().filter(|_| !document.has_alias);
    anchored.map_or(Ok(()), |(node, ..)| Err((Cause::UnreadableYaml, node.source)))?;
    root.ok_or((Cause::UnreadableYaml, text))
}

struct Document<'t> {
    text: &'t str,
    events: Parser<'t, StrInput<'t>>,
    /// The last place that was looked up, in characters and in bytes.
    known: (usize, usize),
    /// The end of the last scalar.
    passed: usize,
    /// Each with its size and its depth limit.
    anchors: HashMap<usize, (Node<'t>, usize, usize)>,
    /// Of all nodes so far.
    size: usize,
    copied: usize,
    has_alias: bool,
    max_copied: usize,
}

impl<'t> Document<'t> {
    fn next(&mut self) -> Parsed<'t, (Event<'t>, &'t str)> {
        match self.events.next_event() {
            Some(Ok((event, Span { start, end, .. }))) => {
                let (start, end) = (self.offset(start.index()), self.offset(end.index()));
                Ok((event, &self.text[start..end.max(start)]))
            }
            Some(Err(error)) => {
                Err((Cause::UnreadableYaml, &self.text[self.offset(error.marker().index())..]))
            }
            None => Err((Cause::UnreadableYaml, self.text)),
        }
    }

    /// The parser counts characters.
    fn offset(&mut self, index: usize) -> usize {
        let (known, at) = self.known;
        let at = match index.checked_sub(known) {
            Some(more) if self.text.get(at..at + more).is_some_and(str::is_ascii) => at + more,
            Some(more) => {
                at + self.text[at..].chars().take(more).map(char::len_utf8).sum::<usize>()
            }
            None => {
                at - self.text[..at]
                    .chars()
                    .rev()
                    .take(known - index)
                    .map(char::len_utf8)
                    .sum::<usize>()
            }
        };
        self.known = (index, at);
        at
    }

    /// Refuses a comment before `at` that may be the end of a value, or says that rows are left out.
    fn pass_to(&mut self, at: usize) -> Parsed<'t, ()> {
        let gap = self.text.get(self.passed..at).unwrap_or_default();
        for (index, line) in gap.lines().enumerate().filter(|_| gap.len() > 2) {
            let (before, comment) = line.split_once('#').unwrap_or((line, ""));
            let follows_plain = index == 0
                && self.passed > 0
                && before.trim().is_empty()
                && !self.text[..self.passed].ends_with(['"', '\'', '\n']);
            let stands_alone = !follows_plain && before.trim().is_empty() && self.passed > 0;
            if follows_plain && comment.starts_with(|c: char| !c.is_whitespace()) {
                return Err((Cause::UnclearLines, line));
            } else if before.trim() == "..."
                || omission::holds_ellipsis(comment)
                || stands_alone && omission::is_in_comment(comment)
            {
                return Err((Cause::Omission, line));
            }
        }
        Ok(())
    }

    fn copy(&mut self, size: usize, source: &'t str) -> Parsed<'t, ()> {
        self.copied += size;
        if self.copied > self.max_copied { Err((Cause::TooTangled, source)) } else { Ok(()) }
    }

    fn node(&mut self, (event, source): (Event<'t>, &'t str), levels: usize) -> Parsed<'t> {
        let (before, inner) = (self.size, levels.checked_sub(1).ok_or((Cause::TooDeep, source)));
        self.size += 8;
        let (content, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let start = source.as_ptr().addr() - self.text.as_ptr().addr();
                if !source.is_empty() {
                    self.pass_to(start)?;
                    self.passed = start + source.len();
                }
                self.size += text.len();
                let content = match tag.as_ref().map(|tag| &*tag.suffix) {
                    Some("str") => Content::Text(text),
                    // `!important` is more likely text than a tag.
                    Some(name) if !matches!(name, "int" | "float" | "bool" | "null") => {
                        return Err((Cause::UnreadableYaml, source));
                    }
                    _ if style != ScalarStyle::Plain => Content::Text(text),
                    _ if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") => Content::Null,
                    _ => Content::Plain(text),
                };
                (content, anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let mut items = Vec::new();
                while let event = self.next()?
                    && event.0 != Event::SequenceEnd
                {
                    items.push(self.node(event, inner?)?);
                }
                (Content::List(items), anchor)
            }
            Event::MappingStart(anchor, _) => (Content::Map(self.entries(inner?)?), anchor),
            Event::Alias(anchor) => {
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
            && event.0 != Event::MappingEnd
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
