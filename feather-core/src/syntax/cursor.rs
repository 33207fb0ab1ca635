use super::container::Scope;
use super::notes::{Mark, NoteKind, Notes};
use super::{Within, scan};
use crate::options::{Mode, Options};
use crate::report::{Cause, RepairKind};

/// Why a read gave no value. The details stay in the cursor's notes.
// A whole word, because a byte would split the pointer that shares its place in a `Result`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
pub enum Stop {
    /// The value was passed over and its issue noted, so reading can go on.
    Invalid,
    /// Nothing further can be read.
    Fatal,
}

/// The result of reading something.
pub type Step<T = ()> = Result<T, Stop>;

/// The keys that an object declares. They show where a damaged string ends.
pub trait Keys {
    fn declares(&self, key: &str) -> bool;
}

/// How often, on average, each byte may be read again before the reply is refused. This is what
/// keeps time linear, however unions, lookaheads and attempts nest.
const REREADS: usize = 32;
/// Enough for a short reply that nests unions to the greatest depth.
const FREE_WORK: usize = 4 << 20;

pub struct Cursor<'a> {
    pub(crate) text: &'a str,
    pub(crate) pos: usize,
    pub(crate) options: &'a Options,
    pub(crate) depth: usize,
    pub(crate) scope: Scope,
    /// The keys of the innermost object, if it has declared ones.
    pub(crate) keys: Option<&'a dyn Keys>,
    /// Where one object holds the fields of several types, the keys of them all.
    pub(crate) shared_keys: Option<&'a dyn Keys>,
    pub(crate) notes: Notes,
    /// Bytes read more than once.
    pub(crate) work: usize,
}

/// A state to rewind to.
#[derive(Clone, Copy)]
pub struct Checkpoint<'a> {
    pub pos: usize,
    pub mark: Mark,
    depth: usize,
    scope: Scope,
    keys: Option<&'a dyn Keys>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn new(text: &'a str, pos: usize, options: &'a Options, keep_repairs: bool) -> Self {
        let (scope, notes) = (Scope::ROOT, Notes::new(keep_repairs));
        Self { text, pos, options, depth: 0, scope, keys: None, shared_keys: None, notes, work: 0 }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// The byte at `at`, or 0 past the end.
    #[inline(always)]
    pub(crate) fn byte(&self, at: usize) -> u8 {
        self.bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> u8 {
        self.byte(self.pos)
    }

    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.pos..]
    }

    #[inline(always)]
    pub(crate) fn skip_whitespace(&mut self) {
        self.pos = scan::whitespace_end(self.bytes(), self.pos);
    }

    /// Whether spaces and then a comma or a closer stand at `at`, as in `{ "a": 1 }`.
    #[inline(never)]
    pub(super) fn ends_after_spaces(&self, at: usize) -> bool {
        self.byte(at) == b' '
            && matches!(self.byte(scan::whitespace_end(self.bytes(), at)), b',' | b'}' | b']')
    }

    #[inline]
    pub(crate) fn within(&self) -> Within {
        self.scope.within()
    }

    #[inline]
    pub(crate) fn is_strict(&self) -> bool {
        self.options.mode == Mode::Strict
    }

    pub(crate) fn salvages(&self) -> bool {
        self.options.mode == Mode::Salvage
    }

    pub(crate) fn declares(&self, key: &str) -> bool {
        self.keys.is_some_and(|keys| keys.declares(key))
    }

    #[cold]
    pub(crate) fn fail<T>(&mut self, cause: Cause, at: usize) -> Step<T> {
        self.notes.push(NoteKind::Fault(cause), at);
        Err(Stop::Fatal)
    }

    /// Fails here for `cause`, unless it is the end of the text that is at fault.
    #[cold]
    pub(crate) fn unexpected<T>(&mut self, cause: Cause) -> Step<T> {
        let cause = if self.pos >= self.text.len() { Cause::CutOff } else { cause };
        self.fail(cause, self.pos)
    }

    #[cold]
    pub(crate) fn cut_off<T>(&mut self) -> Step<T> {
        self.pos = self.text.len();
        self.fail(Cause::CutOff, self.pos)
    }

    #[inline]
    pub(crate) fn repaired(&mut self, kind: RepairKind, at: usize) {
        self.notes.repair(kind, at);
    }

    #[inline]
    pub(crate) fn checkpoint(&self) -> Checkpoint<'a> {
        let Self { pos, depth, scope, keys, .. } = *self;
        Checkpoint { pos, mark: self.notes.mark(), depth, scope, keys }
    }

    /// Goes back, and forgets what was noted since.
    #[inline]
    pub(crate) fn rewind(&mut self, to: &Checkpoint<'a>) -> Step {
        self.notes.truncate(to.mark);
        let distance = self.pos.abs_diff(to.pos);
        self.resume(to);
        self.spend(distance + 8)
    }

    /// Moves to a checkpoint, and keeps the notes.
    #[inline]
    pub(crate) fn resume(&mut self, at: &Checkpoint<'a>) {
        (self.pos, self.depth, self.scope, self.keys) = (at.pos, at.depth, at.scope, at.keys);
    }

    #[inline]
    pub(crate) fn spend(&mut self, bytes: usize) -> Step {
        self.work += bytes;
        if self.work > Self::work_limit(self.text) {
            return self.fail(Cause::TooTangled, self.pos);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn work_limit(text: &str) -> usize {
        text.len().saturating_mul(REREADS).saturating_add(FREE_WORK)
    }
}
