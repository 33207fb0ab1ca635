//! An object whose keys are data.

use std::borrow::Cow;

use serde_json::Value;

use super::Reader;
use super::repeats::Meaning;
use crate::shape::{Kind, ScopedRules, Shape, View};
use crate::syntax::{Step, Stop, Within, escapes, number};

/// A key, and where it stands.
pub struct Key<'k> {
    pub text: &'k str,
    pub at: usize,
}

/// Reads one value and keeps it under its key. It is given the map's own shape, and says whether
/// the key is new.
pub(super) trait Entry:
    for<'a> FnMut(&mut Reader<'a>, &'a Shape, ScopedRules<'a>, &Key<'_>) -> Step<bool>
{
}

impl<F: for<'a> FnMut(&mut Reader<'a>, &'a Shape, ScopedRules<'a>, &Key<'_>) -> Step<bool>> Entry
    for F
{
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn map(
        &mut self,
        shape: &'a Shape,
        scoped: ScopedRules<'a>,
        mut entry: impl Entry,
    ) -> Step {
        if !self.at_opener(Within::Object) {
            return self.coerce_to_map(self.view(shape, scoped), &mut entry);
        }
        let mut frame = self.open_object(None)?;
        let (mut count, mut compared_to, mut status) = (0, 0, Ok(()));
        while self.next_item_of(Within::Object, &mut frame)? {
            let (at, len) = (self.pos, self.notes.len());
            let step = self.key().and_then(|text| {
                self.seek_value()?;
                if self.skips_parents_key(frame.start, &text, at)? {
                    return Ok(());
                }
                count += 1;
                let step = match entry(self, shape, scoped.for_elements(), &Key { text: &text, at })
                {
                    Ok(false) => {
                        count -= 1;
                        self.repeated_entry(
                            self.view(shape, scoped),
                            frame.start,
                            &mut compared_to,
                            at,
                        )
                    }
                    step => step.map(drop),
                };
                self.notes.under_key(len, &text);
                step
            });
            if step == Err(Stop::Fatal) {
                self.salvage_cut(frame, len)?;
                break;
            }
            self.tally(&mut status, step)?;
        }
        self.count_items(scoped.items(), count, frame.start).and(status)
    }

    #[cold]
    fn repeated_entry(
        &mut self,
        view: View<'a>,
        start: usize,
        compared_to: &mut usize,
        at: usize,
    ) -> Step {
        let meaning = |reader: &mut Self, text: &str| -> Meaning<'a> {
            let Kind::Map { key, value } = &view.shape.kind else {
                return Some((text.to_owned(), view));
            };
            let name =
                reader.look_ahead(at, |ahead| ahead.key_text(&Key { text, at }, view.map_key(key)));
            Some((name.ok()?, view.element(value)))
        };
        self.compare_repeats(start, None, compared_to, at, &meaning)
    }

    #[cold]
    #[inline(never)]
    fn coerce_to_map(&mut self, view: View<'a>, entry: &mut dyn Entry) -> Step {
        let start = self.checkpoint();
        match if self.exact { None } else { self.encoded(Within::Object)? } {
            Some(json) => self
                .read_encoded(&json, &start, view, |part| part.map(view.shape, view.scoped, entry)),
            None => self.wrong_type(view),
        }
    }

    /// Reads a key as a value of its own type: a number, say, or a choice.
    pub(super) fn typed_key<T>(
        &mut self,
        key: &Key<'_>,
        view: View<'a>,
        read: impl for<'p> FnOnce(&mut Reader<'p>, View<'p>) -> Step<T>,
    ) -> Step<T> {
        let is_literal = number::is_json(key.text) || matches!(key.text, "true" | "false");
        let written = self.text.get(key.at..key.at + key.text.len() + 2);
        let json = match written.and_then(|written| written.strip_circumfix('"', '"')) {
            _ if is_literal
                && matches!(
                    view.bare().shape.kind,
                    Kind::Integer { .. } | Kind::Float(_) | Kind::Bool
                ) =>
            {
                key.text.into()
            }
            Some(inside) if inside == key.text => Cow::Borrowed(written.unwrap_or_default()),
            _ => escapes::to_json(key.text).into(),
        };
        match self.read_part(&json, key.at, |part| read(part, view)) {
            Err(Stop::Invalid) if !self.quiet => self.skip_value().and(Err(Stop::Invalid)),
            step => step,
        }
    }

    /// A key in its normalised spelling.
    pub(super) fn key_text(&mut self, key: &Key<'_>, view: View<'a>) -> Step<String> {
        if matches!(view.shape.kind, Kind::Text) {
            return Ok(key.text.to_owned());
        }
        Ok(match self.typed_key(key, view, |reader, view| reader.value(view))? {
            Value::String(text) => text,
            other => other.to_string(),
        })
    }
}
