//! Puts the item that is being read into the preview.

use serde_json::Value;

use super::level::Level;
use super::owned_view::Member;
use super::preview::grows_into;
use super::{Context, Previewer, State};
use crate::report::{Path, Segment};
use crate::syntax::{Notes, Step, Stop, Within};

impl Previewer {
    pub(super) fn end_item(
        &mut self,
        context: &Context<'_>,
        start: usize,
        step: Step<Option<Value>>,
        notes: Notes,
        is_shown: bool,
    ) {
        match step {
            Ok(Some(value)) => self.put(value, is_shown),
            Err(Stop::Invalid) if self.current().is_some() && !self.is_guessing() => {
                let levels = self.levels.iter().skip(self.shown_level.unwrap_or(0));
                let path: Vec<Segment> = levels.map(Level::segment).collect();
                self.shown.add_issues(notes, &path, context.text, start);
            }
            _ => {}
        }
        self.note_element(start);
    }

    pub(super) fn note_element(&mut self, start: usize) {
        if let Some(path) = self.list_path() {
            self.shown.lists.entry(path).or_default().starts.push(start);
        }
    }

    /// The way to the innermost level, if that is a list and only fields lead to it.
    pub(super) fn list_path(&self) -> Option<Path> {
        let (list, outer) = self.levels.get(self.shown_level?..)?.split_last()?;
        let is_field = |level: &Level| level.item.as_ref().is_some_and(|item| item.field.is_some());
        (list.kind == Within::List && outer.iter().all(is_field))
            .then(|| outer.iter().map(Level::segment).collect())
    }

    /// The keys that lead to the innermost value that is still arriving. In a list, that is the last
    /// element.
    pub fn open_path(&self) -> Option<Vec<&str>> {
        let levels = &self.levels[self.shown_level?..];
        let is_in_text = matches!(&self.state, State::Text(open) if open.is_shown());
        let open = levels[..levels.len() - usize::from(!is_in_text)].iter();
        Some(open.map_while(|level| Some(&*level.item.as_ref()?.key)).collect())
    }

    /// The item that is being read, if it is part of the preview.
    pub(super) fn current(&self) -> Option<&Member> {
        self.shown_level?;
        self.levels.last()?.item.as_ref()
    }

    pub(super) fn is_guessing(&self) -> bool {
        self.levels.last().is_some_and(|level| {
            level.is_guess || level.item.as_ref().is_some_and(|item| item.is_guess)
        })
    }

    /// Shows `value` as the current item. With `replaces`, in place of what was shown for it.
    pub(super) fn put(&mut self, value: Value, replaces: bool) {
        let (Some(depth), Some(key)) =
            (self.shown_level, self.current().map(|item| item.key.clone()))
        else {
            return;
        };
        let old =
            match self.shown.at(self.levels[depth..self.levels.len() - 1].iter().map(Level::key)) {
                Some(Value::Array(items)) => {
                    let old = items.pop_if(|_| replaces);
                    items.push(value);
                    old.zip(items.last())
                }
                Some(Value::Object(members)) => {
                    members.insert(key.clone(), value).zip(members.get(&key))
                }
                _ => None,
            };
        let is_revised = old.is_some_and(|(old, new)| !grows_into(&old, new));
        self.shown.revision += usize::from(is_revised);
    }

    /// The text that is being shown as the current item.
    pub(super) fn open_text(&mut self) -> Option<&mut String> {
        match self.shown.at(self.levels[self.shown_level?..].iter().map(Level::key))? {
            Value::String(text) => Some(text),
            _ => None,
        }
    }
}

impl Level {
    fn key(&self) -> &str {
        self.item.as_ref().map_or("", |item| &item.key)
    }

    fn segment(&self) -> Segment {
        if self.kind == Within::List {
            Segment::Index(self.count - 1)
        } else {
            Segment::Key(self.key().to_owned())
        }
    }
}
