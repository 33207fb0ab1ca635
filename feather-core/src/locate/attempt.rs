use std::ops::Range;

use crate::notation::Rewritten;
use crate::read::Reader;
use crate::report::{Cause, RepairKind};
use crate::syntax::{NoteKind, Notes, Step, Stop};

/// What came of reading the target at one place.
pub struct Reading {
    pub span: Range<usize>,
    pub step: Step,
    pub notes: Notes,
    pub work: usize,
}

impl Reading {
    #[inline]
    pub fn with_value<T>(reader: Reader<'_>, start: usize, step: Step<T>) -> (Self, Option<T>) {
        let (span, work, notes) = (start..reader.pos, reader.work, reader.cursor.notes);
        (Self { span, step: step.as_ref().map(drop).map_err(|stop| *stop), notes, work }, step.ok())
    }
}

/// A value in the reply that has the target's shape, whether or not it is valid or whole.
pub struct Attempt {
    /// With any wrapper.
    pub span: Range<usize>,
    /// Where the value itself starts: in `text` if there is one, else in the reply.
    pub start: usize,
    /// JSON that was decoded from the reply, or made from another notation.
    pub text: Option<String>,
    pub step: Step,
    pub notes: Notes,
    /// It may be something else, such as a citation, and gives way to any other attempt.
    pub weak: bool,
    /// Why it can't be the answer where it stands. An equal attempt elsewhere can.
    pub objection: Option<Cause>,
    /// The reply marks it as the one that counts.
    pub is_final: bool,
    /// The tool whose call it was taken out of.
    pub tool: Option<String>,
    /// Behind its fault, it is also cut off or has an ellipsis.
    pub is_incomplete: bool,
}

impl Attempt {
    pub fn failed(cause: Cause, span: Range<usize>) -> Self {
        let mut notes = Notes::default();
        notes.push(NoteKind::Fault(cause), span.start);
        Self::new(span, Err(Stop::Fatal), notes)
    }

    pub fn new(span: Range<usize>, step: Step, notes: Notes) -> Self {
        let (start, text, objection, tool) = (span.start, None, None, None);
        Self {
            span,
            start,
            text,
            step,
            notes,
            weak: false,
            is_final: false,
            objection,
            tool,
            is_incomplete: false,
        }
    }

    /// The same attempt, which was read from `rewritten`, with its places in the reply.
    pub fn standing_for(mut self, rewritten: Rewritten) -> Self {
        self.notes.move_all(|at| rewritten.place_of(at));
        Self { span: rewritten.span(), text: self.text.or(Some(rewritten.json)), ..self }
    }

    pub fn note(&mut self, kind: RepairKind, at: usize) {
        if self.step.is_ok() {
            self.notes.repair(kind, at);
        }
    }

    /// The text that the value was read from, from its start on.
    pub fn source<'t>(&'t self, reply: &'t str) -> &'t str {
        &self.text.as_deref().unwrap_or(reply)[self.start..]
    }
}

impl From<Reading> for Attempt {
    fn from(reading: Reading) -> Self {
        Self::new(reading.span, reading.step, reading.notes)
    }
}
