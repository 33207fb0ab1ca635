//! Reads what stands between a family's marks: a name and its arguments, in one of a few grammars.

use super::Call;
use super::families::{self, BEFORE_ARGUMENTS, BEFORE_ID, DEEPSEEK_GAP, Marks, NAMESPACE};
use super::text::{Scan, Scanned};
use crate::notation::call::{self, Grammar, split_name};
use crate::notation::tree::{Content, Node};
use crate::read::{Read, Reader};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::escapes::Use;
use crate::syntax::{Cursor, Stop};

impl<'t, T> Scan<'t, T> {
    /// Reads the calls between a pair of marks, and gives the text after them.
    pub(super) fn marked(&mut self, marks: Marks, text: &'t str, depth: usize) -> Scanned<&'t str> {
        if call::grammar_at(text) == Some(Grammar::KeysAndValues) {
            return self.parsed(text, Grammar::KeysAndValues);
        }
        let (mut rest, mut count) = (text[marks.open.len()..].trim_start(), 0);
        loop {
            if count > 0 && marks.close.is_empty() {
                return Ok(rest.trim_start_matches(';'));
            } else if let Some(after) = rest
                .strip_prefix(marks.close)
                .filter(|_| !marks.close.is_empty() && (count > 0 || marks.holds_all))
            {
                return Ok(after);
            } else if count > 0
                && !marks.holds_all
                && (rest.is_empty() || rest.starts_with(marks.open))
            {
                // A server may drop the closing mark as a stop word. The call has its own.
                return Ok(rest);
            }
            (rest, count) = (self.item(rest, depth + 1)?.trim_start(), count + 1);
        }
    }

    /// Reads one call, or one list of them, in whichever grammar it starts in.
    pub(super) fn item(&mut self, text: &'t str, depth: usize) -> Scanned<&'t str> {
        if let Some(marks) = families::opening(text).filter(|_| depth < 3) {
            return self.marked(marks, text, depth);
        } else if text.starts_with('{') {
            return self.envelope(text, None);
        } else if let Some(mut rest) =
            text.strip_prefix('[').map(str::trim_start).filter(|_| depth < 3)
        {
            while !rest.starts_with(']') {
                let after = self.item(rest, 3)?.trim_start();
                rest = after
                    .strip_prefix(',')
                    .or(after.starts_with(']').then_some(after))
                    .ok_or_else(|| self.unexpected(after))?
                    .trim_start();
            }
            return Ok(&rest[1..]);
        } else if let Some(fenced) = text.strip_prefix("```json").map(str::trim_start)
            && depth < 3
            && !fenced.starts_with("```")
        {
            return self.item(fenced, 2).and_then(|rest| self.past_fence(rest));
        }
        // Llama 3.1 also has `<function=f>{…}</function>`.
        if let Some((name, after)) = text.strip_prefix("<function=").map(split_name)
            && let Some(json) =
                after.strip_prefix('>').map(str::trim_start).filter(|json| json.starts_with('{'))
        {
            let rest = self.json_call(name, None, json)?.trim_start();
            return rest.strip_prefix("</function>").ok_or_else(|| self.unexpected(rest));
        }
        match call::grammar_at(text) {
            Some(grammar) if !text.starts_with('[') => self.parsed(text, grammar),
            _ => self.named(text),
        }
    }

    fn parsed(&mut self, text: &'t str, grammar: Grammar) -> Scanned<&'t str> {
        let parsed = call::parse(text, grammar, self.options.max_depth)
            .map_err(|(cause, at)| self.fault(cause, at))?;
        self.tree_call(parsed.tool.unwrap_or_default(), None, &parsed.node)?;
        Ok(&text[parsed.source.len()..])
    }

    fn past_fence(&self, rest: &'t str) -> Scanned<&'t str> {
        rest.trim_start().strip_prefix("```").ok_or_else(|| self.unexpected(rest.trim_start()))
    }

    /// A name, perhaps an id, a mark, and then JSON.
    fn named(&mut self, text: &'t str) -> Scanned<&'t str> {
        let text = text
            .strip_prefix("function")
            .and_then(|rest| rest.strip_prefix(DEEPSEEK_GAP))
            .filter(|rest| !rest.starts_with('{'))
            .unwrap_or(text);
        let text = text.trim_start();
        let ((mut name, mut rest), mut id) = (split_name(text), None);
        if let Some(after) = rest.strip_prefix(':') {
            rest = split_name(after).1;
            (id, name) = (Some(&text[..text.len() - rest.len()]), name.trim_prefix(NAMESPACE));
        } else if let Some(after) = rest.strip_prefix(BEFORE_ID) {
            let own;
            (own, rest) = split_name(after);
            id = Some(own);
        }
        rest = rest.trim_start();
        match BEFORE_ARGUMENTS.iter().find_map(|mark| rest.strip_prefix(mark)) {
            Some(after) => rest = after.trim_start(),
            None if rest.starts_with("```json") => {}
            None => return Err(self.unexpected(rest)),
        }
        match rest.strip_prefix("```json") {
            _ if name.is_empty() => Err(self.unexpected(text)),
            Some(json) => {
                self.json_call(name, id, json.trim_start()).and_then(|rest| self.past_fence(rest))
            }
            None if families::starts_with_closing(rest) => self
                .tree_call(name, id, &Node { source: name, content: Content::Map(Vec::new()) })
                .map(|()| rest),
            None => self.json_call(name, id, rest),
        }
    }

    /// `{"name": …, "arguments": …}`.
    fn envelope(&mut self, text: &'t str, outer_id: Option<&str>) -> Scanned<&'t str> {
        let (reply, options) = (self.reply, self.options.clone());
        let mut cursor = Cursor::new(reply, self.offset(text), &options, false);
        let (mut name, mut id, mut arguments, mut is_read, mut fault) =
            (None, outer_id.map(str::to_owned), None, false, None);
        let step = cursor.each_member(None, |cursor, key, at| {
            let value = &reply[cursor.pos..];
            let read = match &*key {
                "name" if name.is_none() => {
                    return cursor
                        .token(Use::Name)
                        .map(|token| name.replace(token.text().to_owned()).is_none());
                }
                "id" => {
                    return cursor
                        .token(Use::Name)
                        .map(|token| id = Some(token.text().to_owned()))
                        .map(|()| true);
                }
                "type" => return cursor.skip_value().map(|()| true),
                _ if is_read || arguments.is_some() => {
                    Err(self.fault(Cause::UnreadableCall, &reply[at..]))
                }
                "function" if value.starts_with('{') && outer_id.is_none() => {
                    self.envelope(value, Some(id.as_deref().unwrap_or_default()))
                }
                _ if !holds_arguments(&key) => Err(self.fault(Cause::UnreadableCall, &reply[at..])),
                _ if value.starts_with("null") => return cursor.skip_value().map(|()| true),
                _ if name.is_some() => {
                    self.json_call(name.as_deref().unwrap_or_default(), None, value)
                }
                _ => {
                    arguments = Some(value);
                    return cursor.skip_value().map(|()| true);
                }
            };
            is_read = true;
            read.map(|rest| cursor.pos = reply.len() - rest.len()).map(|()| true).map_err(|error| {
                fault = Some(error);
                Stop::Invalid
            })
        });
        if step.is_err() {
            return Err(fault.unwrap_or_else(|| cursor.notes.into_error(reply)));
        }
        match (name, arguments) {
            _ if is_read => {}
            (None, _) => return Err(self.fault(Cause::UnreadableCall, text)),
            (Some(name), Some(arguments)) => self.json_call(&name, None, arguments).map(drop)?,
            (Some(name), None) => self.tree_call(
                &name,
                None,
                &Node { source: &text[..1], content: Content::Map(Vec::new()) },
            )?,
        }
        if let Some(call) = self
            .calls
            .last_mut()
            .filter(|_| !self.is_invalid && id.as_ref().is_some_and(|id| !id.is_empty()))
        {
            call.id = id;
        }
        Ok(&reply[cursor.pos..])
    }

    /// Reads the arguments that `text` starts with, and gives the text after them.
    pub fn json_call(&mut self, name: &str, id: Option<&str>, text: &'t str) -> Scanned<&'t str> {
        if !text.starts_with(['{', '"']) {
            return Err(self.unexpected(text));
        }
        let (reply, start) = (self.reply, self.offset(text));
        self.call(name, id, (reply, start), &|at| at).map(|end| &reply[end..])
    }

    fn tree_call(&mut self, name: &str, id: Option<&str>, arguments: &Node<'t>) -> Scanned<()> {
        let any = View::root(<serde_json::Value as Read>::SHAPE);
        let view = self.tools.find(name).map_or(any, |tool| tool.schema.root().view());
        let rewritten =
            arguments.rewritten(self.reply, view).map_err(|(cause, at)| self.fault(cause, at))?;
        self.call(name, id, (&rewritten.json, 0), &|at| rewritten.place_of(at)).map(drop)
    }

    /// Reads the arguments at `start` in `json`, and gives their end.
    fn call(
        &mut self,
        name: &str,
        id: Option<&str>,
        (json, start): (&str, usize),
        place_of: &dyn Fn(usize) -> usize,
    ) -> Scanned<usize> {
        let tool = self.tools.find(name);
        let mut reader = Reader::new(
            Cursor::new(json, start, &self.options, true),
            tool.map_or(&[], |tool| &tool.schema.root().defs),
        );
        let step = match tool {
            Some(tool) => (self.tools.read)(&mut reader, tool.schema.root().view(), &tool.schema),
            None => reader.skip_value().and(Err(Stop::Invalid)),
        };
        let (end, mut notes) = (reader.pos, reader.cursor.notes);
        notes.under_key(0, name);
        if tool.is_none() && notes.fault().is_none() {
            notes.issue(start, || self.tools.unknown(name));
        }
        notes.move_all(place_of);
        match step {
            Ok(value) => {
                self.calls.push(Call { id: id.map(str::to_owned), name: name.to_owned(), value })
            }
            Err(_) if notes.fault().is_some() => return Err(notes.into_error(self.reply)),
            Err(_) => self.is_invalid = true,
        }
        self.notes.absorb(notes, None);
        Ok(end)
    }
}

pub(super) fn holds_arguments(key: &str) -> bool {
    matches!(key, "arguments" | "parameters" | "args" | "input")
}
