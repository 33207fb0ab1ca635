use std::ops::Range;

use super::Found;
use crate::read::Reader;
use crate::report::{Cause, Error, RepairKind};
use crate::syntax::{Noted, Notes, Step, Stop};

/// What came of reading the target at one place.
pub struct Reading {
    pub span: Range<usize>,
    pub step: Step,
    pub notes: Notes,
    pub work: usize,
    pub skipped_keys: bool,
    pub saw_envelope_key: bool,
    pub fell_back: bool,
}

impl Reading {
    pub fn of(reader: Reader<'_>, start: usize, step: Step) -> Self {
        Self {
            span: start..reader.pos,
            step,
            work: reader.work,
            skipped_keys: reader.skipped > 0,
            saw_envelope_key: reader.saw_envelope_key,
            fell_back: reader.fell_back,
            notes: reader.cursor.notes,
        }
    }
}

/// A value in the reply that has the target's shape, whether or not it is valid or whole.
pub struct Attempt {
    /// With any wrapper.
    pub span: Range<usize>,
    /// Where the value itself starts: in `text` if there is one, else in the reply.
    pub start: usize,
    /// JSON that was decoded from the reply, or made from its plain text.
    pub text: Option<String>,
    pub step: Step,
    pub notes: Notes,
    pub skipped_keys: bool,
    /// It may be something else, such as a citation, and gives way to any other attempt.
    pub weak: bool,
    pub mentioned: bool,
}

impl Attempt {
    pub fn failed(cause: Cause, span: Range<usize>) -> Self {
        let mut notes = Notes::default();
        notes.push(Noted::Fault(cause), span.start);
        Self::new(span, Err(Stop::Fatal), notes)
    }

    pub fn new(span: Range<usize>, step: Step, notes: Notes) -> Self {
        Self {
            start: span.start,
            span,
            text: None,
            step,
            notes,
            skipped_keys: false,
            weak: false,
            mentioned: false,
        }
    }

    /// The same attempt, read from `text`, which stands for `span` of the reply.
    pub fn standing_for(self, span: Range<usize>, text: String) -> Self {
        let mut notes = self.notes.fresh();
        notes.absorb(self.notes, Some(span.start));
        Self { span, notes, text: self.text.or(Some(text)), ..self }
    }

    pub fn note(&mut self, kind: RepairKind, at: usize) {
        if self.step.is_ok() {
            self.notes.repair(kind, at);
        }
    }

    pub fn into_found(self, reply: &str) -> Result<Found, Error> {
        match self.step {
            Ok(()) => Ok(Found { span: self.span, notes: self.notes }),
            Err(_) => Err(self.notes.into_error(reply)),
        }
    }
}

impl From<Reading> for Attempt {
    fn from(reading: Reading) -> Self {
        Self {
            skipped_keys: reading.skipped_keys,
            ..Self::new(reading.span, reading.step, reading.notes)
        }
    }
}
