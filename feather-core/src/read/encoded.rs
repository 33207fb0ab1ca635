//! JSON that was encoded again, as a string.

use std::borrow::Cow;

use super::Reader;
use crate::report::{ErrorKind, RepairKind};
use crate::shape::View;
use crate::syntax::escapes::Use;
use crate::syntax::quotes::Quote;
use crate::syntax::{Checkpoint, Step, Token, Within, lookahead};

impl<'a> Reader<'a> {
    /// Reads a string that holds an object or a list. Leaves anything else alone.
    pub(crate) fn encoded(&mut self, kind: Within) -> Step<Option<Cow<'a, str>>> {
        let Some(quote) = Quote::opening(self.rest()) else { return Ok(None) };
        let inside = self.rest()[quote.len()..].trim_start_matches("\\n").trim_start();
        if lookahead::opener(inside) != Some(kind) {
            return Ok(None);
        }
        Ok(match self.token(Use::Text)? {
            Token::Text(json) => Some(json),
            _ => None,
        })
    }

    /// Reads the JSON in the string at `start`. If it is not JSON, the string is what is wrong.
    pub(super) fn read_encoded<'p>(
        &mut self,
        json: &'p str,
        start: &Checkpoint<'a>,
        view: View<'a>,
        read: impl FnOnce(&mut Reader<'p>) -> Step,
    ) -> Step
    where
        'a: 'p,
    {
        self.repaired(RepairKind::Coerced, start.pos);
        let step = self.read_part(json.trim(), start.pos, read);
        match self.notes.fault() {
            Some((cause, _)) if step.is_err() && cause.kind() != ErrorKind::Limit => {
                self.rewind(start)?;
                self.wrong_type(view)
            }
            _ => step,
        }
    }
}
