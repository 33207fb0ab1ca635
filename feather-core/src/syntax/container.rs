//! Opens objects and lists, and steps through their items.

use super::lookahead::{self, Punct};
use super::scan::ByteSet;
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

    #[inline(always)]
    pub(super) fn is_in_list(self) -> bool {
        self.0 & Within::List as usize != 0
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
    /// Whether a comma had its element straight after it, and whether one had not.
    commas: (bool, bool),
}

impl Frame<'_> {
    /// Whether the object around it declares `key`.
    pub fn outer_declares(&self, key: &str) -> bool {
        self.outer_keys.is_some_and(|keys| keys.declares(key))
    }

    /// Whether its elements were not all set apart in the same way.
    #[inline(always)]
    pub fn has_uneven_commas(&self) -> bool {
        self.commas.0 & self.commas.1
    }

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

    #[cfg_attr(not(debug_assertions), inline(always))]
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
        let (first, complete, doubled, commas) = (true, false, false, (false, false));
        Ok(Frame { start, kind, outer_depth, outer, outer_keys, first, complete, doubled, commas })
    }

    #[inline(always)]
    pub(crate) fn leave(&mut self, frame: &Frame<'a>) {
        (self.depth, self.scope, self.keys) = (frame.outer_depth, frame.outer, frame.outer_keys);
    }

    /// Moves past the object's closer, if that comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn closes_object(&mut self, frame: &Frame<'a>) -> bool {
        let (at, byte) = scan::after_whitespace(self.bytes(), self.pos);
        let closes = byte == b'}';
        if closes {
            self.pos = at + 1;
            self.leave(frame);
        }
        closes
    }

    /// Moves to the next key or element, or past the closer, which gives `false`.
    #[inline(never)]
    pub(crate) fn next_item(&mut self, frame: &mut Frame<'a>) -> Step<bool> {
        self.next_item_of(frame.kind, frame)
    }

    /// The same, inlined, for the loops that every reply goes through.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_item_of(&mut self, kind: Within, frame: &mut Frame<'a>) -> Step<bool> {
        const ELEMENT_STARTS: ByteSet = ByteSet::of(b"\"'{[0123456789-tfn");
        const KEY_STARTS: ByteSet = ByteSet::of(b"\"'abcdefghijklmnopqrstuvwxyz");
        let is_list = kind == Within::List;
        let (starts, closer) = if is_list { (&ELEMENT_STARTS, b']') } else { (&KEY_STARTS, b'}') };
        let (bytes, after_comma) = (self.bytes(), !frame.first && self.peek() == b',');
        let (at, byte) = match after_comma {
            true => match self.byte(self.pos + 1) {
                byte if starts.has(byte) => {
                    (self.pos, frame.commas.0) = (self.pos + 1, true);
                    return Ok(true);
                }
                _ => scan::after_whitespace(bytes, self.pos + 1),
            },
            false => scan::after_whitespace(bytes, self.pos),
        };
        if (after_comma || frame.first) && starts.has(byte) {
            (self.pos, frame.first, frame.commas.1) = (at, false, frame.commas.1 | after_comma);
            return Ok(true);
        }
        if byte == closer && !frame.doubled && (!after_comma || self.passes_trailing_comma()) {
            self.pos = at + 1;
            self.leave(frame);
            return Ok(false);
        }
        if !is_list && byte == b'/' && (after_comma || frame.first) && self.passes_remark(at) {
            frame.first = false;
            return Ok(true);
        }
        // By value, so that the frame can stay in registers on the hot path.
        let more;
        (more, frame.doubled) = self.next_item_irregular(*frame)?;
        (frame.first, frame.commas) = (false, (true, true));
        Ok(more)
    }

    /// Notes the trailing comma that is here, if one is allowed. No repair is more common.
    #[inline(never)]
    fn passes_trailing_comma(&mut self) -> bool {
        if !self.is_strict() {
            self.repaired(RepairKind::ExtraComma, self.pos);
        }
        !self.is_strict()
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
    const STARTS: ByteSet = ByteSet::of(b"\"{[0123456789-tfn");
    STARTS.has(byte)
}
