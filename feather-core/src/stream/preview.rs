//! What the caller can see.

use std::collections::HashMap;

use serde_json::Value;

use crate::options::{Mode, Options};
use crate::read::{Read, Reader};
use crate::report::{Error, Issue, MAX_ISSUES, Path, Place, Segment};
use crate::shape::ScopedRules;
use crate::syntax::{Notes, Step, Stop, Within, escapes};

#[derive(Default)]
pub struct Preview {
    pub value: Option<Value>,
    pub revision: usize,
    pub issues: Vec<Issue>,
    /// The list at the root, and those that fields lead to.
    pub(super) lists: HashMap<Path, Elements>,
    /// The last place that was worked out. The next is counted from it.
    place: Option<Place>,
}

#[derive(Default)]
pub(super) struct Elements {
    /// Where each closed one starts.
    pub starts: Vec<usize>,
    pub handed_over: usize,
}

impl Preview {
    pub(super) fn clear(&mut self) {
        self.revision += usize::from(self.value.take().is_some());
        self.issues.clear();
        self.lists.clear();
    }

    /// Takes the value that `verdict` gives, if it gives one. Meanwhile the old value is held as text,
    /// since as a `Value` it may be a hundred times that size.
    pub(super) fn settle(
        &mut self,
        options: &Options,
        verdict: impl FnOnce() -> Result<Value, Error>,
    ) -> Result<(), Error> {
        let old = self.value.take().map(|value| escapes::to_json(&value));
        let options =
            Options::new().mode(Mode::Strict).max_depth(options.max_depth.saturating_mul(2));
        let mut old = old.as_deref().map(|json| Reader::at(json, 0, &options, &[]));
        let value = verdict().inspect_err(|_| {
            self.value = old.as_mut().and_then(|old| Value::read(old, ScopedRules::NONE).ok())
        })?;
        if old.is_some_and(|mut old| text_grows_into(&mut old, &value).is_err()) {
            self.revision += 1;
            self.lists.clear();
        }
        self.issues.clear();
        self.value = Some(value);
        Ok(())
    }

    /// The value at the end of `path`. A list's last element is the one that is open.
    pub(super) fn at<'k>(&mut self, path: impl Iterator<Item = &'k str>) -> Option<&mut Value> {
        path.fold(self.value.as_mut(), |value, key| match value? {
            Value::Array(items) => items.last_mut(),
            object => object.get_mut(key),
        })
    }

    /// The error in `notes`, which are about the value at `start`.
    pub(super) fn error(&mut self, notes: Notes, text: &str, start: usize) -> Error {
        let from = self
            .place
            .filter(|place| start > 0 && place.offset <= text.len())
            .unwrap_or(Place::START);
        let error = notes.into_error_from(text, from);
        self.place = (start > 0).then(|| error.place());
        error
    }

    /// Adds the issues of the value at `start`, in place of those that its parts had.
    pub(super) fn add_issues(
        &mut self,
        mut notes: Notes,
        path: &[Segment],
        text: &str,
        start: usize,
    ) {
        while self
            .issues
            .pop_if(|issue| issue.place().is_some_and(|place| place.offset >= start))
            .is_some()
        {}
        if self.issues.len() < MAX_ISSUES {
            path.iter().rev().for_each(|segment| notes.prefix(0, segment));
            let error = self.error(notes, text, start);
            self.issues.extend(error.issues().iter().take(MAX_ISSUES - self.issues.len()).cloned());
        }
    }
}

/// Whether `new` holds all that `old` showed.
pub(super) fn grows_into(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::String(old), Value::String(new)) => new.starts_with(old),
        (Value::Array(old), Value::Array(new)) => {
            old.len() <= new.len() && old.iter().zip(new).all(|(old, new)| grows_into(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| grows_into(old, new)))
        }
        _ => old == new,
    }
}

/// The same for the JSON at `old`, one scalar at a time.
fn text_grows_into(old: &mut Reader<'_>, new: &Value) -> Step {
    let kind = match new {
        Value::Array(_) if old.at_opener(Within::List) => Within::List,
        Value::Object(_) if old.at_opener(Within::Object) => Within::Object,
        _ => {
            return grows_into(&Value::read(old, ScopedRules::NONE)?, new)
                .then_some(())
                .ok_or(Stop::Invalid);
        }
    };
    let (mut frame, mut index) =
        (if kind == Within::List { old.open_list()? } else { old.open_object(None)? }, 0);
    while old.next_item(&mut frame)? {
        let part = if kind == Within::List { new.get(index) } else { new.get(&*old.key()?) };
        text_grows_into(old, part.ok_or(Stop::Invalid)?)?;
        index += 1;
    }
    Ok(())
}
