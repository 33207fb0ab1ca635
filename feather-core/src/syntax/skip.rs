//! Passes over a value that nobody asked for.

use super::escapes::Use;
use super::{Cursor, Frame, Step, Within, scan};

impl<'a> Cursor<'a> {
    /// Only the loops here need `skip_item` inlined.
    #[inline(never)]
    pub(crate) fn skip_value(&mut self) -> Step {
        self.skip_item()
    }

    #[inline(always)]
    fn skip_item(&mut self) -> Step {
        let end = match self.peek() {
            b'"' => self.string_end(),
            _ => self.short_number().map(|(_, end)| end),
        };
        end.map(|end| self.pos = end).map_or_else(|| self.skip_other_value(), Ok)
    }

    /// The end of the well-formed string that is here. Only `Strict` cares what its escapes are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string_end(&self) -> Option<usize> {
        let mut at = self.pos + 1;
        loop {
            at = scan::find_wide(self.bytes(), at, scan::string_specials);
            match self.byte(at) {
                b'"' => return self.surely_ends_string(at + 1).then_some(at + 1),
                b'\\' if !self.is_strict() && self.byte(at + 1) >= b' ' => at += 2,
                _ => return None,
            }
        }
    }

    #[inline(never)]
    fn skip_other_value(&mut self) -> Step {
        if self.at_opener(Within::Object) {
            let frame = self.open_object(self.keys)?;
            self.skip_items(frame, Within::Object)
        } else if self.at_opener(Within::List) {
            let frame = self.open_list()?;
            self.skip_items(frame, Within::List)
        } else if self.literal(b"true")
            || self.literal(b"false")
            || self.literal(b"null")
            || self.tuple_as_list()?.is_some()
        {
            Ok(())
        } else {
            self.token(Use::Skipped).map(drop)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_key(&mut self) -> Step {
        self.key()?;
        self.seek_value()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_items(&mut self, mut frame: Frame<'a>, kind: Within) -> Step {
        while self.next_item_of(kind, &mut frame)? {
            let len = self.notes.len();
            let has_key = kind == Within::List || self.skip_key().is_ok();
            if !has_key || self.skip_item().is_err() {
                return self.salvage_cut(frame, len);
            }
        }
        Ok(())
    }
}
