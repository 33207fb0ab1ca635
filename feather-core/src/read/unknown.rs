//! Keys that an object does not declare.

use super::Reader;
use super::object::{Progress, Sink};
use super::wrapper::is_envelope_key;
use crate::report::{Expected, Issue, IssueCode, RepairKind, quote};
use crate::shape::{Unknown, folds_equal};
use crate::syntax::escapes::Use;
use crate::syntax::{Step, Within};

impl<'a> Reader<'a> {
    /// `key` stands at `at`, and the notes had `len` entries before it.
    pub(super) fn unknown_member<S: Sink + ?Sized>(
        &mut self,
        progress: &mut Progress<'a>,
        key: &str,
        (at, len): (usize, usize),
        sink: &mut S,
    ) -> Step {
        let (object, start) = (progress.object, progress.frame.start);
        self.seek_value()?;
        // Each level of unknown objects may look through those inside it.
        self.spend(0)?;
        if self.skips_parents_key(start, key, at)? {
            return Ok(());
        }
        if object.has_flattened
            && (object.has_catch_all() || object.flattened().any(|view| view.declares(key)))
        {
            return self.skip_value();
        }
        if let Some((_, name)) = object.tag.filter(|(tag, _)| *tag == key) {
            return self.struct_tag(name).inspect_err(|_| self.notes.under_key(len, key));
        }
        let is_first =
            !std::mem::replace(&mut progress.has_unknown, true) && progress.seen.is_empty();
        if is_first
            && self.depth > 1
            && self.at_opener(Within::Object)
            && !(self.exact || object.has_flattened || self.is_shared(start))
            && let Some(step) = self.open_wrapper(progress, key, sink)
        {
            return step;
        }
        progress.may_be_call |= is_envelope_key(key);
        progress.may_be_misnamed = progress.may_be_misnamed
            || object.optional_words != 0 && self.may_hide_field(object, key);
        let step = match &object.unknown {
            // The parent of a flattened struct answers for the keys that nobody wants.
            _ if self.is_flattened_at(start) => self.skip_value(),
            Unknown::Skip => {
                self.note_unknown(at);
                sink.skip(self, key)
            }
            Unknown::Deny => self.skip_value().and_then(|()| {
                self.issue(at, || Issue::of(IssueCode::UnknownKey, Expected::Nothing, None))
            }),
            Unknown::Keep(slot) => sink.keep(self, key, slot).and_then(|is_new| {
                if is_new { Ok(()) } else { self.compare_repeats_in_object(progress, at) }
            }),
        };
        self.notes.under_key(len, key);
        step
    }

    fn struct_tag(&mut self, name: &str) -> Step {
        let at = self.pos;
        if !self.at_container() && folds_equal(self.token(Use::Name)?.text(), name) {
            return Ok(());
        }
        self.pos = at;
        self.refuse_value(IssueCode::NotAllowed, || Expected::OneOf(vec![quote::literal(name)]))
    }

    pub(super) fn note_unknown(&mut self, key_at: usize) {
        self.skipped = self.skipped.saturating_add(1);
        self.repaired(RepairKind::UnknownKey, key_at);
    }
}
