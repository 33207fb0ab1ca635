//! Repairs between items: comments, commas and closers.

use super::container::starts_json_value;
use super::lookahead::{self, Punct};
use super::quotes::{self, Quote};
use super::{Cursor, Frame, Step, Within, scan};
use crate::report::{Cause, RepairKind};
use crate::syntax::omission;

/// A comment between two items.
#[derive(Clone, Copy)]
struct Comment<'a> {
    at: usize,
    text: &'a str,
}

impl<'a> Cursor<'a> {
    /// Whether an item follows, and whether the container opened with doubled braces.
    #[cold]
    #[inline(never)]
    pub(super) fn next_item_irregular(&mut self, mut frame: Frame<'a>) -> Step<(bool, bool)> {
        // Valid JSON may have spaces before a comma.
        let (at, byte) = scan::after_whitespace(self.bytes(), self.pos);
        if byte == b','
            && at > self.pos
            && !frame.first
            && starts_json_value(scan::after_whitespace(self.bytes(), at + 1).1)
        {
            self.pos = at;
            return Ok((self.next_item(&mut frame)?, frame.doubled));
        }
        if self.is_strict() {
            return self.refuse_separator(&frame);
        }
        let from = self.pos;
        let mut comma = None;
        let mut last_comment = None;
        loop {
            while let Some(comment) = self.skip_spaces_and_comment(frame.kind == Within::Object)? {
                self.refuse_omitting_comment(&frame, comment)?;
                last_comment = Some(comment);
            }
            let at = self.pos;
            match lookahead::punct(self.rest()) {
                Some((Punct::Comma, _)) => {
                    if frame.first || comma.is_some() {
                        self.repaired(RepairKind::ExtraComma, at);
                    }
                    comma = Some(at);
                    self.pass_punct();
                }
                Some((Punct::Open(Within::Object), _))
                    if frame.kind == Within::Object && frame.first && !frame.doubled =>
                {
                    frame.doubled = true;
                    self.repaired(RepairKind::DoubledBraces, at);
                    self.pass_punct();
                }
                Some((Punct::Close(kind), len)) if self.is_surplus(&frame, kind, len) => {
                    self.repaired(RepairKind::SurplusCloser, at);
                    self.pass_punct();
                }
                Some((Punct::Close(kind), _)) => break self.close(&frame, kind)?,
                _ if self.at_closing_fence() => break self.close_at_fence()?,
                _ if self.at_end_of_answer(&frame, from) => {
                    break self.close_at_end(&frame, from)?;
                }
                _ => {
                    if !frame.first && comma.is_none() {
                        self.supply_comma(&frame, from)?;
                    }
                    return Ok((true, frame.doubled));
                }
            }
        }
        if let Some(comment) = last_comment {
            self.refuse_closing_comment(&frame, comment)?;
        }
        if let Some(at) = comma.filter(|_| !frame.first) {
            self.repaired(RepairKind::ExtraComma, at);
        }
        self.leave(&frame);
        Ok((false, false))
    }

    /// Moves past one `// remark` at `at` to the key after it. Prompts teach this form.
    #[inline(never)]
    pub(super) fn passes_remark(&mut self, at: usize) -> bool {
        let bytes = self.bytes();
        let Some([b'/', b'/', b' ', b'0'..=b'z', ..]) = bytes.get(at..) else { return false };
        let line_end =
            scan::find(bytes, at, |block| scan::equal(block, b'\n') | scan::equal(block, b'\r'));
        let key = scan::whitespace_end(bytes, line_end);
        let passes = !self.is_strict() && matches!(self.byte(key), b'"' | b'\'' | b'a'..=b'z');
        if passes {
            self.repaired(RepairKind::Comment, at);
            self.pos = key;
        }
        passes
    }

    fn refuse_separator<T>(&mut self, frame: &Frame<'a>) -> Step<T> {
        self.skip_whitespace();
        if !frame.first {
            if self.peek() != b',' {
                return self.unexpected(Cause::ExpectedComma);
            }
            self.pos += 1;
            self.skip_whitespace();
        }
        let in_list = frame.kind == Within::List;
        self.unexpected(if in_list { Cause::ExpectedValue } else { Cause::ExpectedKey })
    }

    /// Skips spaces and comments, and says whether there was a comment.
    pub(crate) fn skip_gap(&mut self) -> Step<bool> {
        let mut commented = false;
        while self.skip_spaces_and_comment(false)?.is_some() {
            commented = true;
        }
        Ok(commented)
    }

    /// Where a key is due, `#word` can't be a value, so it is a comment too.
    fn skip_spaces_and_comment(&mut self, before_key: bool) -> Step<Option<Comment<'a>>> {
        self.skip_whitespace();
        if !self.peek().is_ascii() && self.rest().starts_with(lookahead::is_space) {
            self.repaired(RepairKind::Punctuation, self.pos);
            self.pos = self.text.len() - lookahead::skip_spaces(self.rest()).len();
        }
        let (at, rest) = (self.pos, self.rest());
        let is_comment = lookahead::starts_comment(rest)
            || (before_key && rest.starts_with('#') && lookahead::key(&rest[1..]).is_none());
        if !is_comment {
            return if rest == "/" { self.cut_off() } else { Ok(None) };
        }
        let Some(len) = lookahead::comment_len(rest) else { return self.cut_off() };
        self.repaired(RepairKind::Comment, at);
        self.pos += len;
        Ok(Some(Comment { at, text: rest[..len].trim_matches(['/', '*', '#', ' ']) }))
    }

    fn refuse_omitting_comment(&mut self, frame: &Frame<'a>, comment: Comment<'a>) -> Step {
        let omits = match frame.kind {
            Within::List
                if lookahead::opens_line(self.text, comment.at)
                    || self.text[comment.at..].starts_with("/*") =>
            {
                omission::is_in_comment(comment.text)
            }
            Within::List => omission::holds_ellipsis(comment.text),
            _ => !frame.complete && omission::starts_with_ellipsis(comment.text),
        };
        if omits { self.fail(Cause::Omission, comment.at) } else { Ok(()) }
    }

    fn refuse_closing_comment(&mut self, frame: &Frame<'a>, comment: Comment<'a>) -> Step {
        let stands_alone = lookahead::opens_line(self.text, comment.at);
        let omits = match frame.kind {
            Within::List => {
                stands_alone
                    || frame.first && self.text[comment.at..].starts_with("/*")
                    || omission::is_in_comment(comment.text)
            }
            _ => stands_alone && !frame.complete && omission::is_in_comment(comment.text),
        };
        if omits { self.fail(Cause::Omission, comment.at) } else { Ok(()) }
    }

    fn supply_comma(&mut self, frame: &Frame<'a>, from: usize) -> Step {
        let rest = self.rest();
        if omission::starts_with_ellipsis(rest) {
            return self.fail(Cause::Omission, self.pos);
        }
        // Loose words after an element are a remark or a continuation, not another element.
        let is_item = frame.kind == Within::Object
            || Quote::opening(rest).is_some()
            || lookahead::opener(rest).is_some()
            || super::unquoted::literal_len(rest).is_some()
            || (self.text[from..self.pos].contains('\n') && !self.follows_closed_value(from));
        if !is_item {
            return self.fail(Cause::ExpectedComma, self.pos);
        }
        self.repaired(RepairKind::MissingComma, from);
        Ok(())
    }

    /// Whether the value that ends at `end` has a closing quote or bracket.
    pub(super) fn follows_closed_value(&self, end: usize) -> bool {
        self.text[..end].ends_with(['"', '\'', '`', '”', '’', '」', '}', ']', '｝', '］'])
    }

    /// A closer of the wrong kind is surplus when this container plainly goes on after it.
    fn is_surplus(&self, frame: &Frame<'a>, kind: Within, len: usize) -> bool {
        if kind == frame.kind || !self.follows_closed_value(self.pos) {
            return false;
        }
        let next = lookahead::skip_gap(&self.rest()[len..]);
        let Some(item) = lookahead::after(next, Punct::Comma).map(lookahead::skip_gap) else {
            return frame.outer.within() == Within::Root
                && lookahead::closer(next) == Some(frame.kind);
        };
        match frame.kind {
            Within::List => {
                frame.outer.within() == Within::Root && lookahead::opener(item).is_some()
            }
            _ => lookahead::key(item)
                .is_some_and(|(key, _)| self.declares(key) || frame.outer.within() == Within::Root),
        }
    }

    fn close(&mut self, frame: &Frame<'a>, kind: Within) -> Step {
        if kind != frame.kind {
            if self.options.hit_token_limit && !self.salvages() {
                return self.fail(Cause::TokenLimit, self.pos);
            }
            if kind == frame.outer.within() && !self.parent_goes_on(kind) {
                self.repaired(RepairKind::MissingCloser, self.pos);
                return Ok(());
            }
            self.repaired(RepairKind::MismatchedCloser, self.pos);
        }
        self.pass_punct();
        let next = lookahead::skip_spaces(self.rest());
        if let Some(rest) = lookahead::after(next, Punct::Close(kind)).filter(|_| frame.doubled) {
            self.pos = self.text.len() - rest.len();
        }
        Ok(())
    }

    /// Whether the parent, of kind `parent`, has more after the closer that is here. If not, the
    /// closer is the parent's own.
    fn parent_goes_on(&self, parent: Within) -> bool {
        let next = lookahead::after(self.rest(), Punct::Close(parent)).unwrap_or_default();
        let next = lookahead::skip_gap(next);
        match lookahead::after(next, Punct::Comma).map(lookahead::skip_gap) {
            Some(item) if let Some(closed) = lookahead::closer(item) => closed == parent,
            Some(item) => lookahead::key(item).is_some() == (parent == Within::Object),
            None => lookahead::closer(next) == Some(parent),
        }
    }

    pub(super) fn at_closing_fence(&self) -> bool {
        lookahead::closing_fence(self.rest())
    }

    /// The model closed its fence, so it had finished.
    fn close_at_fence(&mut self) -> Step {
        if self.options.hit_token_limit && !self.salvages() {
            return self.fail(Cause::TokenLimit, self.pos);
        }
        self.repaired(RepairKind::MissingCloser, self.pos);
        Ok(())
    }

    /// The text ends, or goes on as prose or a tag after an object that has all its fields.
    fn at_end_of_answer(&self, frame: &Frame<'a>, from: usize) -> bool {
        let rest = self.rest();
        if rest.is_empty() || starts_json_value(self.peek()) || !frame.complete {
            return rest.is_empty();
        }
        let set_apart =
            rest.starts_with('<') || self.text[from..self.pos].matches('\n').count() > 1;
        set_apart && Quote::opening(rest).is_none() && !rest.contains(['{', '}', ']', ':'])
    }

    fn close_at_end(&mut self, frame: &Frame<'a>, from: usize) -> Step {
        // `3,` may have been `3,500`.
        let in_number =
            self.text[..from].ends_with(|c: char| c.is_ascii_digit()) && &self.text[from..] == ",";
        // In `"a.split(",` the quote may have opened a quotation.
        let in_text =
            self.text[..from].strip_suffix('"').is_some_and(quotes::may_lead_into_quotation)
                && self.text[from..].starts_with(',');
        if frame.complete && !in_number && !in_text && !self.options.hit_token_limit {
            self.repaired(RepairKind::MissingCloser, self.pos);
        } else if self.salvages() && !frame.outer.is_under_list() {
            self.repaired(RepairKind::CutOff, self.pos);
        } else {
            return self.cut_off();
        }
        Ok(())
    }
}
