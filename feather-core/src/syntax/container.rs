//! Opens objects and lists, and steps through their items.

use super::lookahead::{self, Punct};
use super::{Cursor, Keys, Step, Stop, scan};
use crate::report::{Cause, RepairKind};

/// What a value stands directly inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Within {
    Root,
    Object,
    List,
}

/// What a value stands directly inside, and whether any enclosing container is a list. One word,
/// because it is saved and restored at each level.
#[derive(Clone, Copy)]
pub struct Scope(usize);

impl Scope {
    pub const ROOT: Self = Self(Within::Root as usize);
    const UNDER_LIST: usize = 4;

    #[inline(always)]
    pub fn within(self) -> Within {
        match self.0 & !Self::UNDER_LIST {
            0 => Within::Root,
            1 => Within::Object,
            _ => Within::List,
        }
    }

    pub(super) fn is_under_list(self) -> bool {
        self.0 & Self::UNDER_LIST != 0
    }

    /// The scope of what stands directly inside a container in this one.
    #[inline(always)]
    pub fn inside(self, within: Within) -> Self {
        let under_list =
            if within == Within::List { Self::UNDER_LIST } else { self.0 & Self::UNDER_LIST };
        Self(within as usize | under_list)
    }
}

/// An open object or list.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub start: usize,
    pub(super) kind: Within,
    pub(super) outer_depth: usize,
    pub(super) outer: Scope,
    pub(super) outer_keys: Option<&'a dyn Keys>,
    /// No item has been read yet.
    pub first: bool,
    /// Every declared field has been read, so a missing closer hides nothing.
    pub complete: bool,
    /// It opened with `{{`.
    pub doubled: bool,
}

impl Frame<'_> {
    pub fn outer_within(&self) -> Within {
        self.outer.within()
    }
}

impl<'a> Cursor<'a> {
    /// Whether an object or a list starts here.
    #[inline(always)]
    pub(crate) fn at_opener(&self, kind: Within) -> bool {
        let byte = self.peek();
        byte == if kind == Within::Object { b'{' } else { b'[' }
            || (byte == 0xef && self.at_wide_opener(kind))
    }

    #[cold]
    fn at_wide_opener(&self, kind: Within) -> bool {
        !self.is_strict() && lookahead::opener(self.rest()) == Some(kind)
    }

    #[inline(always)]
    pub(crate) fn open_object(&mut self, keys: Option<&'a dyn Keys>) -> Step<Frame<'a>> {
        let frame = self.open(Within::Object)?;
        self.keys = keys;
        Ok(frame)
    }

    #[inline(always)]
    pub(crate) fn open_list(&mut self) -> Step<Frame<'a>> {
        self.open(Within::List)
    }

    #[inline(always)]
    fn open(&mut self, kind: Within) -> Step<Frame<'a>> {
        let frame = self.enter(kind)?;
        if self.peek().is_ascii() {
            self.pos += 1;
        } else {
            self.pass_punct();
        }
        Ok(frame)
    }

    /// Goes a level down without reading an opener.
    #[inline(always)]
    pub(crate) fn enter(&mut self, kind: Within) -> Step<Frame<'a>> {
        if self.depth >= self.options.max_depth {
            return self.fail(Cause::TooDeep, self.pos);
        }
        let Self { pos: start, depth: outer_depth, scope: outer, keys: outer_keys, .. } = *self;
        self.depth += 1;
        self.scope = outer.inside(kind);
        let (first, complete, doubled) = (true, false, false);
        Ok(Frame { start, kind, outer_depth, outer, outer_keys, first, complete, doubled })
    }

    #[inline(always)]
    pub(crate) fn leave(&mut self, frame: &Frame<'a>) {
        (self.depth, self.scope, self.keys) = (frame.outer_depth, frame.outer, frame.outer_keys);
    }

    /// Moves past the object's closer, if that comes next.
    #[inline(always)]
    pub(crate) fn closes_object(&mut self, frame: &Frame<'a>) -> bool {
        let at = scan::whitespace_end(self.bytes(), self.pos);
        let closes = self.byte(at) == b'}';
        if closes {
            self.pos = at + 1;
            self.leave(frame);
        }
        closes
    }

    /// Moves to the next key or element, or past the closer, which gives `false`.
    #[inline(always)]
    pub(crate) fn next_item(&mut self, frame: &mut Frame<'a>) -> Step<bool> {
        let bytes = self.bytes();
        let is_list = frame.kind == Within::List;
        let mut at = scan::whitespace_end(bytes, self.pos);
        let mut byte = self.byte(at);
        if byte == if is_list { b']' } else { b'}' } && !frame.doubled {
            self.pos = at + 1;
            self.leave(frame);
            return Ok(false);
        }
        if frame.first != (byte == b',') {
            if !frame.first {
                at = scan::whitespace_end(bytes, at + 1);
                byte = self.byte(at);
            }
            if byte == b'"'
                || if is_list { starts_json_value(byte) } else { byte.is_ascii_lowercase() }
                || byte == b'\''
            {
                (self.pos, frame.first) = (at, false);
                return Ok(true);
            }
        }
        if !frame.first && !frame.doubled && self.closes_after_comma(at, is_list) {
            self.leave(frame);
            return Ok(false);
        }
        // By value, so that the frame can stay in registers on the hot path.
        let more;
        (more, frame.doubled) = self.next_item_damaged(*frame)?;
        frame.first = false;
        Ok(more)
    }

    /// Moves past a trailing comma that is here, and the closer at `at`. No repair is more common.
    #[inline(never)]
    fn closes_after_comma(&mut self, at: usize, is_list: bool) -> bool {
        let comma = self.pos;
        let closes = self.byte(at) == if is_list { b']' } else { b'}' }
            && self.byte(comma) == b','
            && !self.is_strict();
        if closes {
            self.repaired(RepairKind::ExtraComma, comma);
            self.pos = at + 1;
        }
        closes
    }

    /// Steps over the punctuation that is here.
    pub(super) fn pass_punct(&mut self) {
        let len = lookahead::punct(self.rest()).map_or(0, |(_, len)| len);
        if len > 1 {
            self.repaired(RepairKind::Punctuation, self.pos);
        }
        self.pos += len;
    }

    pub(super) fn at_punct(&self, punct: Punct) -> bool {
        lookahead::after(self.rest(), punct).is_some()
    }

    /// In `Salvage`, closes a container whose last item turned out to be cut off. `len` is the
    /// length of the notes before that item. An element of a list is dropped whole, so nothing
    /// under a list closes this way.
    #[cold]
    pub(crate) fn salvage_cut(&mut self, frame: Frame<'a>, len: usize) -> Step {
        if !self.salvages()
            || frame.outer.is_under_list()
            || !matches!(self.notes.fault(), Some((Cause::CutOff, _)))
        {
            return Err(Stop::Fatal);
        }
        self.notes.forget_since(len);
        self.pos = self.text.len();
        self.repaired(RepairKind::CutOff, self.pos);
        self.leave(&frame);
        Ok(())
    }
}

#[inline(always)]
pub(super) fn starts_json_value(byte: u8) -> bool {
    const STARTS: scan::ByteSet = scan::ByteSet::of(b"\"{[0123456789-tfn");
    STARTS.has(byte)
}
