//! What a read has to report. Each note starts with an empty path, and parents add their
//! segment on the way out, so that a clean reply pays nothing for paths.

use crate::report::{Cause, Error, Issue, MAX_ISSUES, Path, Place, Repair, RepairKind, Segment};

const MAX_REPAIRS: usize = 1000;
/// Each note has a copy of the keys above it, so there is a limit to both.
const MAX_PATHS: usize = 4096;
const MAX_KEY_BYTES: usize = 256;

#[derive(Clone)]
pub enum NoteKind {
    Issue(Issue),
    Repair(RepairKind),
    Fault(Cause),
}

#[derive(Clone)]
pub struct Note {
    pub what: NoteKind,
    pub path: Path,
    pub at: usize,
}

#[derive(Clone, Default)]
pub struct Notes {
    list: Vec<Note>,
    /// Counts, which go on past what the list keeps.
    issues: usize,
    repairs: usize,
    keep_repairs: bool,
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub len: usize,
    issues: usize,
    repairs: usize,
}

impl Notes {
    #[inline]
    pub fn new(keep_repairs: bool) -> Self {
        Self { list: Vec::new(), issues: 0, repairs: 0, keep_repairs }
    }

    /// Empty notes for a part that is read on its own.
    pub fn fresh(&self) -> Self {
        Self::new(self.keep_repairs)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub fn repair_count(&self) -> usize {
        self.repairs
    }

    pub fn has_room_for_issue(&self) -> bool {
        self.issues < MAX_ISSUES
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { len: self.list.len(), issues: self.issues, repairs: self.repairs }
    }

    #[inline]
    pub fn truncate(&mut self, mark: Mark) {
        if self.list.len() > mark.len {
            self.list.truncate(mark.len);
        }
        (self.issues, self.repairs) = (mark.issues, mark.repairs);
    }

    /// Like `truncate`, for a caller that kept only the length.
    pub fn forget_since(&mut self, len: usize) {
        for note in self.list.drain(len..) {
            match note.what {
                NoteKind::Issue(_) => self.issues -= 1,
                NoteKind::Repair(_) => self.repairs -= 1,
                NoteKind::Fault(_) => {}
            }
        }
    }

    #[cold]
    pub fn push(&mut self, what: NoteKind, at: usize) {
        self.list.push(Note { what, path: Path::default(), at });
    }

    #[inline]
    pub fn repair(&mut self, kind: RepairKind, at: usize) {
        self.repairs += 1;
        // A loss is always listed: it is what the caller has to know.
        if self.keep_repairs && self.repairs <= MAX_REPAIRS || kind.is_loss() {
            self.push(NoteKind::Repair(kind), at);
        }
    }

    #[inline]
    pub fn issue(&mut self, at: usize, build: impl FnOnce() -> Issue) {
        self.issues += 1;
        if self.issues <= MAX_ISSUES {
            self.push_issue(build(), at);
        }
    }

    #[cold]
    fn push_issue(&mut self, mut issue: Issue, at: usize) {
        let path = std::mem::take(&mut issue.path);
        self.list.push(Note { what: NoteKind::Issue(issue), path, at });
    }

    pub fn since(&mut self, len: usize) -> &mut [Note] {
        self.list.get_mut(len..).unwrap_or_default()
    }

    /// Puts what was noted since `len` under `segment`.
    #[cold]
    pub fn prefix(&mut self, len: usize, segment: &Segment) {
        let last = self.list.len().saturating_sub(1);
        let is_fault = self.fault().is_some() && last >= len.max(MAX_PATHS);
        for index in (len..self.list.len().min(MAX_PATHS)).chain(is_fault.then_some(last)) {
            self.list[index].path.prefix(segment.clone());
        }
    }

    #[inline(always)]
    pub fn under_key(&mut self, len: usize, key: &str) {
        if self.list.len() != len {
            self.prefix_key(len, key);
        }
    }

    #[cold]
    fn prefix_key(&mut self, len: usize, key: &str) {
        self.prefix(len, &Segment::Key(key[..key.floor_char_boundary(MAX_KEY_BYTES)].to_owned()));
    }

    /// Takes over the notes of a part that was read on its own, as if made at `at`.
    pub fn absorb(&mut self, part: Self, at: Option<usize>) {
        let total = (self.issues + part.issues, self.repairs + part.repairs);
        for note in part.list {
            let (len, at) = (self.list.len(), at.unwrap_or(note.at));
            match note.what {
                NoteKind::Issue(issue) => self.issue(at, || issue),
                NoteKind::Repair(kind) => self.repair(kind, at),
                fault @ NoteKind::Fault(_) => self.push(fault, at),
            }
            if let Some(added) = self.list.get_mut(len) {
                added.path = note.path;
            }
        }
        (self.issues, self.repairs) = total;
    }

    pub fn has_cut_off(&self) -> bool {
        self.list.iter().rev().any(|note| matches!(note.what, NoteKind::Repair(RepairKind::CutOff)))
    }

    /// Each repair with its place, or `None` if they were not all kept.
    pub fn all_repairs(&self) -> Option<Vec<(RepairKind, usize)>> {
        let repairs = self.list.iter().filter_map(|note| match note.what {
            NoteKind::Repair(kind) => Some((kind, note.at)),
            _ => None,
        });
        Some(repairs.collect::<Vec<_>>()).filter(|listed| listed.len() == self.repairs)
    }

    /// Whether an issue is about the whole value, and not about one of its fields.
    pub fn has_issue_at_root(&self) -> bool {
        self.list.iter().any(|note| matches!(note.what, NoteKind::Issue(_)) && note.path.is_root())
    }

    /// Gives each note a new place, as when the text that was read stands for another.
    pub fn move_all(&mut self, to: impl Fn(usize) -> usize) {
        self.list.iter_mut().for_each(|note| note.at = to(note.at));
    }

    /// Why reading stopped, and where.
    pub fn fault(&self) -> Option<(Cause, usize)> {
        match self.list.last()? {
            Note { what: NoteKind::Fault(cause), at, .. } => Some((*cause, *at)),
            _ => None,
        }
    }

    pub fn into_error(self, reply: &str) -> Error {
        self.into_error_from(reply, Place::START)
    }

    /// `known` is a place near the issues, from which theirs are counted.
    pub fn into_error_from(mut self, reply: &str, known: Place) -> Error {
        if let Some((cause, at)) = self.fault() {
            let path = self.list.pop().map_or_default(|note| note.path);
            return Error::unreadable(cause, path, reply, at);
        }
        let omitted = self.issues.saturating_sub(MAX_ISSUES);
        let issues = self.list.into_iter().filter_map(|note| match note.what {
            NoteKind::Issue(mut issue) => {
                issue.path = note.path;
                Some((issue, note.at))
            }
            _ => None,
        });
        Error::invalid(issues.collect(), omitted, reply, known)
    }

    /// The repairs in the order of the reply, and how many more there were.
    pub fn into_repairs(mut self, reply: &str) -> (Vec<Repair>, usize) {
        let omitted = self.repairs.saturating_sub(self.list.len());
        self.list.sort_by_key(|note| note.at);
        let mut place = Place::START;
        let repairs = self.list.into_iter().filter_map(|note| match note.what {
            NoteKind::Repair(kind) => {
                place = place.advanced(reply, note.at);
                Some(Repair { kind, path: note.path, place, tool: None })
            }
            _ => None,
        });
        (repairs.collect(), omitted)
    }

    /// Forgets the repairs since `len` that a second pass over the same text noted again.
    pub fn drop_repeated_repairs(&mut self, len: usize) {
        let mut seen = std::collections::HashSet::new();
        let mut tail = self.list.split_off(len);
        let before = tail.len();
        // The later pass knew the types, so its paths are the fuller ones.
        tail.reverse();
        tail.retain(|note| match note.what {
            NoteKind::Repair(kind) => seen.insert((kind, note.at)),
            _ => true,
        });
        self.repairs -= before - tail.len();
        self.list.extend(tail.into_iter().rev());
    }
}
