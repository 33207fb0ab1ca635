//! JSON that was encoded again, as a string.

use super::Reader;
use crate::report::{ErrorKind, RepairKind};
use crate::shape::View;
use crate::syntax::escapes::Use;
use crate::syntax::quotes::Quote;
use crate::syntax::{Checkpoint, Step, Within, lookahead};

/// What the JSON in the string that `text` starts with opens with, inside any fence.
pub fn opener(text: &str) -> Option<Within> {
    fn past_breaks(text: &str) -> &str {
        text.trim_start().trim_start_matches("\\r").trim_start_matches("\\n").trim_start()
    }
    let inside = past_breaks(&text[Quote::opening(text)?.len()..]);
    let unfenced =
        inside.strip_prefix("```").map(|rest| rest.trim_start_matches(char::is_alphabetic));
    lookahead::opener(unfenced.map_or(inside, past_breaks))
}

/// `json` without the fence around it.
fn unfenced(json: &str) -> Option<&str> {
    let inside = json.trim().strip_circumfix("```", "```")?;
    Some(inside.trim_start_matches(char::is_alphabetic))
}

impl<'a> Reader<'a> {
    /// Reads a string that holds an object or a list. Leaves anything else alone.
    pub(crate) fn encoded(&mut self, kind: Within) -> Step<Option<String>> {
        if opener(self.rest()) != Some(kind) {
            return Ok(None);
        }
        let token = self.token(Use::Text)?;
        Ok(Some(unfenced(token.text()).unwrap_or(token.text()).trim().to_owned()))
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
        let step = self.read_part(json, start.pos, read);
        match self.notes.fault() {
            Some((cause, _)) if step.is_err() && cause.kind() != ErrorKind::Limit => {
                self.rewind(start)?;
                self.wrong_type(view)
            }
            _ => step,
        }
    }
}
