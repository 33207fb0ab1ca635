//! Finds the calls in a model's raw text, in any family's format.

use super::families;
use super::grammars::holds_arguments;
use super::samples::{self, is_mentioned};
use super::{Call, Calls, Toolset, harmony};
use crate::locate::pieces::{Lexer, Piece};
use crate::locate::{self, lead};
use crate::notation::call::{self, Grammar, split_name};
use crate::notation::span_of;
use crate::options::{Mode, Options};
use crate::read::survey::Members;
use crate::report::{Cause, Error, ErrorKind, Path};
use crate::syntax::{Cursor, Notes, lookahead};

/// A fault that ends the reading of calls. Issues are noted, and reading goes on.
pub(super) type Scanned<T> = Result<T, Error>;

pub(super) struct Scan<'t, T> {
    pub reply: &'t str,
    pub tools: &'t Toolset<T>,
    /// With the token limit set, so that no closer is ever supplied.
    pub options: Options,
    pub calls: Vec<Call<T>>,
    text: String,
    /// The bytes passed over for what turned out to be prose or reasoning. Placing a fault takes a
    /// pass over the whole reply.
    work: usize,
    pub notes: Notes,
    pub is_invalid: bool,
}

/// Half a call is not what the model asked for.
pub fn without_salvage(options: &Options) -> Options {
    options.clone().mode(if options.mode == Mode::Strict { Mode::Strict } else { Mode::Repair })
}

pub fn extract<T>(tools: &Toolset<T>, reply: &str, options: &Options) -> Result<Calls<T>, Error> {
    let (calls, text, notes) = (Vec::new(), String::new(), Notes::new(true));
    let mut scan = Scan {
        reply,
        tools,
        options: without_salvage(options).hit_token_limit(true),
        calls,
        text,
        notes,
        is_invalid: false,
        work: 0,
    };
    locate::refuse_if_too_long(reply, options)?;
    if options.hit_token_limit {
        return Err(scan.fault(Cause::TokenLimit, ""));
    }
    if harmony::is_used_in(reply) { scan.harmony(reply) } else { scan.walk() }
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

    pub fn offset(&self, part: &str) -> usize {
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
            if self.work > Cursor::work_limit(reply) {
                return Err(self.fault(Cause::TooTangled, &reply[lexer.pos()..]));
            }
            let rest = lookahead::skip_spaces(&reply[lexer.pos()..]);
            let is_due = std::mem::take(&mut starts_line) && fence.is_none() && fault.is_none();
            let (start, read) = if is_due
                && let Some(read) = self.at_line_start(rest, &reply[said..lexer.pos()])
            {
                (self.offset(rest), read)
            } else {
                let Some((piece, span)) = lexer.next(reply, &self.options) else { break };
                // What a call's arguments hold says nothing about the text after it.
                let (here, before) =
                    (&reply[span.start..], &reply[said.min(span.start)..span.start]);
                starts_line =
                    matches!(piece, Piece::Reasoning | Piece::ReasoningEnd | Piece::LineBreak)
                        || reply[span.clone()].starts_with('\n');
                match piece {
                    Piece::OpenReasoning => return Err(self.fault(Cause::CutOffInReasoning, here)),
                    Piece::ReasoningEnd => {
                        (self.calls, self.text, self.notes, self.is_invalid) =
                            (Vec::new(), String::new(), Notes::new(true), false);
                        self.work += usize::from(fault.is_some()) * reply.len();
                        (said, fence, fault) = (span.end, None, None);
                        continue;
                    }
                    Piece::Fence
                        if fence.is_none()
                            && !lookahead::opens_line(reply, span.start)
                            && !lookahead::at_line_end(&reply[span.end..]) =>
                    {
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
                    Piece::Tag(tag) if samples::starts_at(&tag, before) => {
                        lexer.skip_to(span.start + samples::len(&tag, before, here));
                        continue;
                    }
                    Piece::Reasoning | Piece::Tag(_)
                        if here.starts_with("<|channel|>") && !is_mentioned(before, "") =>
                    {
                        (span.start, self.harmony(here).map(|()| ""))
                    }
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
                            || (tag.names_parameter() || tag.name == "ARGS")
                                && !self.calls.is_empty() =>
                    {
                        (span.start, Err(self.fault(Cause::UnreadableCall, here)))
                    }
                    Piece::Tag(tag) if tag.is_chat_token() || here.starts_with("<|") => {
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
        if samples::is_indented(&self.reply[..self.offset(text)]) && self.calls.is_empty() {
            let is_call = families::opening(text).is_some()
                || call::grammar_at(text) == Some(Grammar::Parameters);
            return is_call.then(|| Err(self.fault(Cause::OnlyMentioned, text)));
        } else if let Some(marks) =
            families::opening(text).filter(|marks| !is_mentioned("", &text[marks.open.len()..]))
        {
            return Some(self.marked(marks, text, 0));
        }
        let first = text.strip_prefix('[').map_or(text, str::trim_start);
        let is_call = match (first.starts_with('{'), split_name(first)) {
            (true, _) => self.is_envelope(first),
            (_, ("call", after)) if call::grammar_at(first) == Some(Grammar::Braces) => {
                self.tools.has(split_name(&after[1..]).0)
            }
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
        if !is_call {
            // Straight after a call, this can only be what is left of another.
            let is_rest =
                !self.calls.is_empty() && prose.trim().is_empty() && text.starts_with(['{', ',']);
            return is_rest.then(|| {
                Err(self
                    .fault(if text.contains('}') { Cause::Leftover } else { Cause::CutOff }, text))
            });
        }
        let (stands_first, before) = (
            prose.trim().is_empty() && self.text.trim().is_empty(),
            (self.calls.len(), self.notes.mark(), self.is_invalid),
        );
        if !stands_first && !text.starts_with(['{', '[']) {
            return None;
        }
        let read = self.item(text, 0).map(|rest| rest.trim_start_matches([';', ',']));
        let lead_in = lead::sentence(prose.trim_end());
        let ends_sentence =
            prose.trim_end().is_empty() || prose.trim_end().ends_with(['.', '!', '。', '！', ')']);
        let may_be_sample = !ends_sentence || lead::marks_example(lead_in);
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
                    || !may_be_sample && lookahead::at_line_end(lookahead::skip_blanks(rest)) =>
            {
                Some(Err(self.fault(Cause::OnlyMentioned, text)))
            }
            Err(error) if error.kind() == ErrorKind::Truncated => Some(Err(error)),
            dropped => {
                self.work += usize::from(dropped.is_err()) * self.reply.len();
                self.calls.truncate(before.0);
                self.notes.truncate(before.1);
                self.is_invalid = before.2;
                None
            }
        }
    }

    /// Whether an object opens as a call does: with a tool's name, or with any name and arguments.
    fn is_envelope(&mut self, text: &'t str) -> bool {
        let near = &text[..text.floor_char_boundary(4096)];
        let Members { members, fault, end } =
            Cursor::new(near, 0, &self.options, false).members(None);
        self.work += if matches!(fault, Some((Cause::CutOff, _))) { near.len() } else { end };
        let name = members
            .iter()
            .find(|member| member.key == "name")
            .map(|member| near[member.value.clone()].trim_matches(['"', '\'']));
        let has_arguments = members.iter().any(|member| holds_arguments(&member.key));
        let has_other = members.iter().any(|member| {
            !holds_arguments(&member.key) && !matches!(&*member.key, "name" | "id" | "type")
        });
        !has_other
            && (name.is_some_and(|name| has_arguments || fault.is_some() && self.tools.has(name))
                || has_arguments && near.len() < text.len())
    }
}
