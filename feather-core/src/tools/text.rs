//! Finds the calls in a model's raw text, in any family's format.

use super::families::{self, BEFORE_ARGUMENTS, BEFORE_ID, DEEPSEEK_GAP, Marks, NAMESPACE};
use super::{Call, Calls, Toolset, harmony};
use crate::locate::lead;
use crate::locate::pieces::{Lexer, Piece};
use crate::notation::call::{self, Grammar, split_name};
use crate::notation::span_of;
use crate::notation::tree::{Content, Node};
use crate::options::{Mode, Options};
use crate::read::{Read, Reader};
use crate::report::{Cause, Error, ErrorKind, Path, quote};
use crate::shape::View;
use crate::syntax::escapes::Use;
use crate::syntax::{Cursor, Notes, Stop, lookahead};

/// A fault that ends the reading of calls. Issues are noted, and reading goes on.
pub(super) type Scanned<T> = Result<T, Error>;

pub(super) struct Scan<'t, T> {
    pub reply: &'t str,
    tools: &'t Toolset<T>,
    /// With the token limit set, so that no closer is ever supplied.
    options: Options,
    calls: Vec<Call<T>>,
    text: String,
    notes: Notes,
    is_invalid: bool,
}

pub fn extract<T>(tools: &Toolset<T>, reply: &str, options: &Options) -> Result<Calls<T>, Error> {
    // Nothing is salvaged: half a call is not what the model asked for.
    let mode = if options.mode == Mode::Strict { Mode::Strict } else { Mode::Repair };
    let (calls, text, notes) = (Vec::new(), String::new(), Notes::new(true));
    let mut scan = Scan {
        reply,
        tools,
        options: options.clone().mode(mode).hit_token_limit(true),
        calls,
        text,
        notes,
        is_invalid: false,
    };
    if reply.len() > options.max_bytes {
        return Err(
            Error::unreadable(Cause::TooLong, Path::default(), "", 0).with_limit(options.max_bytes)
        );
    } else if options.hit_token_limit {
        return Err(scan.fault(Cause::TokenLimit, ""));
    }
    if harmony::is_used_in(reply) { scan.harmony() } else { scan.walk() }
        .map_err(|error| error.with_limit(options.max_depth))?;
    if scan.is_invalid {
        return Err(scan.notes.into_error(reply));
    }
    Ok(Calls {
        calls: scan.calls,
        text: scan.text.trim().to_owned(),
        repairs: scan.notes.into_repairs(reply).0,
    })
}

impl<'t, T> Scan<'t, T> {
    /// `at` is a slice of the reply, or empty for its end.
    pub fn fault(&self, cause: Cause, at: &str) -> Error {
        Error::unreadable(cause, Path::default(), self.reply, self.offset(at))
    }

    pub fn unexpected(&self, rest: &str) -> Error {
        let is_cut = rest.len() < 40
            && !rest.contains(['>', '\n'])
            && (rest.is_empty() || rest.starts_with(['<', '[', '`']));
        self.fault(if is_cut { Cause::CutOff } else { Cause::UnreadableCall }, rest)
    }

    fn offset(&self, part: &str) -> usize {
        if part.is_empty() { self.reply.len() } else { span_of(self.reply, [part; 2]).start }
    }

    pub fn say(&mut self, prose: &str) {
        self.text += prose.trim_start_matches('\u{feff}');
    }

    fn walk(&mut self) -> Scanned<()> {
        let (reply, mut lexer) = (self.reply, Lexer::default());
        // A fault may yet turn out to be in reasoning.
        let (mut said, mut fence, mut fault) = (0, None, None);
        let mut starts_line = true;
        loop {
            let rest = lookahead::skip_spaces(&reply[lexer.pos()..]);
            let is_due = std::mem::take(&mut starts_line) && fence.is_none() && fault.is_none();
            let (start, read) = if is_due
                && let Some(read) = self.at_line_start(rest, &reply[said..lexer.pos()])
            {
                (self.offset(rest), read)
            } else {
                let Some((piece, span)) = lexer.next(reply, &self.options) else { break };
                let (here, before) = (&reply[span.start..], &reply[..span.start]);
                starts_line =
                    matches!(piece, Piece::Reasoning | Piece::ReasoningEnd | Piece::LineBreak)
                        || reply[span.clone()].starts_with('\n');
                match piece {
                    Piece::OpenReasoning => return Err(self.fault(Cause::CutOffInReasoning, here)),
                    Piece::ReasoningEnd => {
                        (self.calls, self.text, self.notes, self.is_invalid) =
                            (Vec::new(), String::new(), Notes::new(true), false);
                        (said, fence, fault) = (span.end, None, None);
                        continue;
                    }
                    Piece::Fence => {
                        // A longer fence may hold shorter ones.
                        let len = here.bytes().take_while(|byte| b"`~".contains(byte)).count();
                        fence = if let Some((open, _)) = fence {
                            fence.filter(|_| len < open)
                        } else {
                            Some((len, span.start))
                        };
                        continue;
                    }
                    _ if fence.is_some() || fault.is_some() => continue,
                    Piece::Reasoning => (span.start, Ok(&reply[span.end..])),
                    Piece::Tag(_) if is_mentioned(before, &reply[span.end..]) => continue,
                    Piece::Tag(_)
                        if families::opening(here).is_some()
                            || call::grammar_at(here) == Some(Grammar::Parameters) =>
                    {
                        (span.start, self.item(here, 0))
                    }
                    Piece::Tag(_)
                        if families::starts_with_closing(here)
                            && said == span.start
                            && said > 0
                            && !self.calls.is_empty() =>
                    {
                        (span.start, Ok(&reply[span.end..]))
                    }
                    // A call in a format that is not known must not pass for prose.
                    Piece::Tag(tag)
                        if tag.names_call()
                            || families::starts_with_closing(here)
                            || tag.names_parameter() && !self.calls.is_empty() =>
                    {
                        (span.start, Err(self.fault(Cause::UnreadableCall, here)))
                    }
                    Piece::Tag(tag) if tag.is_chat_token() => {
                        starts_line = true;
                        (span.start, Ok(&reply[span.end..]))
                    }
                    _ => continue,
                }
            };
            match read {
                Ok(rest) => {
                    self.say(&reply[said..start]);
                    (said, starts_line) = (reply.len() - rest.len(), true);
                    lexer.skip_to(said);
                }
                Err(error) if matches!(error.kind(), ErrorKind::Truncated | ErrorKind::Limit) => {
                    return Err(error);
                }
                Err(error) => fault = Some(error),
            }
        }
        let tail = &reply[said..];
        let unfinished = tail
            .rfind(['<', '['])
            .map(|at| tail[at..].trim_end())
            .filter(|mark| mark.len() > 2 || !self.calls.is_empty());
        let hides_call = |(_, at): (usize, usize)| {
            reply[at..]
                .match_indices(['<', '['])
                .any(|(more, _)| families::opening(&reply[at + more..]).is_some())
        };
        if fault.is_none()
            && (unfinished.is_some_and(|mark| {
                families::is_unfinished(mark) || mark.starts_with("<function=")
            }) || fence.is_some_and(hides_call))
        {
            return Err(self.fault(Cause::CutOff, ""));
        }
        self.say(tail);
        fault.map_or(Ok(()), Err)
    }

    /// The calls that open a line, if any do. Those with no mark count only where they stand alone.
    fn at_line_start(&mut self, text: &'t str, prose: &str) -> Option<Scanned<&'t str>> {
        if let Some(marks) =
            families::opening(text).filter(|marks| !is_mentioned("", &text[marks.open.len()..]))
        {
            return Some(self.marked(marks, text, 0));
        }
        let first = text.strip_prefix('[').map_or(text, str::trim_start);
        let is_call = match (first.starts_with('{'), split_name(first)) {
            (true, _) => self.is_envelope(first),
            (_, (name, after)) if after.starts_with('(') => {
                self.tools.has(name)
                    || first.len() < text.len()
                        && !name.is_empty()
                        && (after.starts_with("()") || call::first_keyword(first).is_some())
            }
            (_, (name, after)) => {
                first.len() < text.len()
                    && after.is_empty()
                    && !name.is_empty()
                    && self.tools.has(name)
            }
        };
        is_call.then_some(())?;
        let (stands_first, before) = (
            prose.trim().is_empty() && self.text.trim().is_empty(),
            (self.calls.len(), self.notes.mark(), self.is_invalid),
        );
        if !stands_first && !text.starts_with(['{', '[']) {
            return None;
        }
        let read = self.item(text, 0).map(|rest| rest.trim_start_matches([';', ',']));
        let lead_in = lead::sentence(prose.trim_end());
        let may_be_sample = prose.trim_end().ends_with([':', '：']) || lead::marks_example(lead_in);
        let is_last = |rest: &str| {
            rest.trim().is_empty()
                || rest.trim_start().starts_with(['<', '{', '['])
                || self.tools.has(split_name(rest.trim_start()).0)
        };
        match read {
            Ok(rest) if is_last(rest) && !may_be_sample => Some(Ok(rest)),
            Err(error)
                if stands_first
                    && (text.starts_with(['{', '[']) || error.kind() == ErrorKind::Truncated) =>
            {
                Some(Err(error))
            }
            // Beside prose it may be a call or a sample, and neither can be assumed.
            Ok(rest)
                if is_last(rest)
                    || stands_first && lookahead::at_line_end(lookahead::skip_blanks(rest)) =>
            {
                Some(Err(self.fault(Cause::OnlyMentioned, text)))
            }
            Err(error) if error.kind() == ErrorKind::Truncated => Some(Err(error)),
            _ => {
                self.calls.truncate(before.0);
                self.notes.truncate(before.1);
                self.is_invalid = before.2;
                None
            }
        }
    }

    /// Whether an object opens as a call does: with a tool's name, or with any name and arguments.
    fn is_envelope(&self, text: &'t str) -> bool {
        let near = &text[..quote::boundary(text, 4096)];
        let members = Cursor::new(near, 0, &self.options, false).members(None).members;
        let name = members
            .iter()
            .find(|member| member.key == "name")
            .map(|member| near[member.value.clone()].trim_matches(['"', '\'']));
        let has_arguments = members.iter().any(|member| holds_arguments(&member.key));
        let has_other = members.iter().any(|member| {
            !holds_arguments(&member.key) && !matches!(&*member.key, "name" | "id" | "type")
        });
        !has_other
            && (name.is_some_and(|name| has_arguments || self.tools.has(name))
                || has_arguments && near.len() < text.len())
    }

    /// Reads the calls between a pair of marks, and gives the text after them.
    fn marked(&mut self, marks: Marks, text: &'t str, depth: usize) -> Scanned<&'t str> {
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
    fn item(&mut self, text: &'t str, depth: usize) -> Scanned<&'t str> {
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
        } else if let Some(fenced) = text.strip_prefix("```json").filter(|_| depth < 3) {
            return self.item(fenced.trim_start(), 2).and_then(|rest| self.past_fence(rest));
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
            (id, name) = (
                Some(&text[..text.len() - rest.len()]),
                name.strip_prefix(NAMESPACE).unwrap_or(name),
            );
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

fn holds_arguments(key: &str) -> bool {
    matches!(key, "arguments" | "parameters" | "args" | "input")
}

/// Whether a sentence speaks of the mark between `before` and `after`.
fn is_mentioned(before: &str, after: &str) -> bool {
    let line = &before[quote::boundary(before, before.len().saturating_sub(400))..];
    let in_code = line.rsplit('\n').next().is_some_and(|line| line.matches('`').count() % 2 == 1)
        && lookahead::first_line(&after[..quote::boundary(after, 400)]).contains('`');
    let goes_on = after.starts_with(['.', ','])
        || after.strip_prefix(' ').is_some_and(|words| {
            let (word, rest) = split_name(words);
            !word.is_empty()
                && (word.ends_with('.')
                    || rest.starts_with([' ', ',']) && !rest.trim_start().starts_with(['<', '{']))
        });
    in_code || goes_on
}
