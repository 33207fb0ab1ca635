//! Values that come parsed, or that were built in code.

use serde::Serialize;

use super::extracted::{self, ReadValue};
use crate::locate::refuse_if_too_long;
use crate::options::{Mode, Options};
use crate::read::Reader;
use crate::report::{Error, ErrorKind};
use crate::shape::{ROOT_KEY, View};
use crate::syntax::lookahead;
use crate::write;

/// Reads `json`, which is one valid value.
fn alone<T>(
    json: &str,
    view: View<'_>,
    options: &Options,
    read: &impl ReadValue<T>,
) -> Result<T, Error> {
    refuse_if_too_long(json, options)?;
    let mut reader = Reader::at(json, 0, options, view.defs);
    read(&mut reader, view).map_err(|_| {
        let error = reader.cursor.notes.into_error(json).with_limit(options.max_depth);
        error.in_locale(view.locale()).without_places()
    })
}

/// Reads JSON that was written from a parsed value.
pub(super) fn parsed<T>(json: &str, view: View<'_>, read: impl ReadValue<T>) -> Result<T, Error> {
    let options = Options { has_parsed_floats: true, ..Options::new() };
    alone(json, view, &options, &read).or_else(|error| {
        // Only the search opens a wrapper, but to text it would give any other JSON as it stands.
        let is_wrapped =
            || lookahead::key(lookahead::inside(json)).is_some_and(|(key, _)| key == ROOT_KEY);
        if lookahead::opener(json).is_none() || view.takes_free_text() && !is_wrapped() {
            return Err(error);
        }
        match extracted::reported(json, view, &options, read) {
            Ok(found) if found.span.len() == json.len() => Ok(found.value),
            Err(inner) if inner.kind() == ErrorKind::Invalid => Err(inner.without_places()),
            _ => Err(error),
        }
    })
}

pub(super) fn check<T: Serialize>(
    value: &T,
    view: View<'_>,
    read: impl ReadValue<T>,
) -> Result<(), Error> {
    let options = Options::new().mode(Mode::Strict).max_bytes(usize::MAX);
    alone(&write::json(value, view)?.to_string(), view, &options, &read).map(drop)
}

pub(super) fn to_reply<T: Serialize>(
    value: &T,
    view: View<'_>,
    read: impl ReadValue<T>,
) -> Result<String, Error> {
    check(value, view, &read)?;
    let json = write::json(value, view)?;
    let reply = json.to_string();
    let read_back = extracted::value(&reply, &view, read).map_err(Error::without_places)?;
    write::difference(&json, &write::json(&read_back, view)?)
        .map_or(Ok(reply), |issue| Err(Error::from_issues([issue])))
}
