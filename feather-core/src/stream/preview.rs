//! What the caller can see.

use serde_json::Value;

use crate::report::{Error, Issue, Place, Segment};
use crate::syntax::{MAX_ISSUES, Notes};

#[derive(Default)]
pub struct Preview {
    pub value: Option<Value>,
    pub revision: usize,
    pub issues: Vec<Issue>,
    /// Where each closed element of a list at the root starts.
    pub(super) element_starts: Vec<usize>,
    pub(super) handed_over: usize,
    /// The last place that was worked out. The next is counted from it.
    place: Option<Place>,
}

impl Preview {
    pub(super) fn clear(&mut self) {
        self.revision += usize::from(self.value.take().is_some());
        self.issues.clear();
        self.element_starts.clear();
        self.handed_over = 0;
    }

    /// Takes the value that `extract` gives.
    pub(super) fn settle(&mut self, value: Value) {
        if self.value.as_ref().is_some_and(|shown| !grows_into(shown, &value)) {
            self.clear();
        }
        self.issues.clear();
        self.value = Some(value);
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
