//! Finds the answer in a reply, and accounts for all that stands around it.

mod attempt;
mod attempts;
pub mod brackets;
mod choose;
mod echo;
mod endings;
mod given;
pub mod lead;
mod lists;
mod members;
mod nesting;
mod no_json;
mod notations;
pub mod pieces;
mod reasoning;
mod residue;
mod search;
mod shortcut;
mod strict;

use std::ops::Range;

use crate::options::{Mode, Options};
use crate::read::Reader;
use crate::report::{Cause, Error, Path};
use crate::shape::View;
use crate::syntax::{Cursor, Notes, Step};
use attempt::{Attempt, Reading};
use attempts::Examiner;
use search::Search;

/// Reads the target at the cursor, given its view.
pub type ReadTarget<'r, T> = dyn for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step<T> + 'r;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub reply: &'a str,
    pub view: View<'a>,
    pub options: &'a Options,
    pub keep_repairs: bool,
}

/// Where the answer is, and what was done to read it.
pub struct Found {
    pub span: Range<usize>,
    pub notes: Notes,
    /// The tool whose call it was taken out of.
    pub tool: Option<String>,
}

/// The answer, as `keep` makes it of the value and its report.
#[inline(always)]
pub fn answer<T, K>(
    request: &Request<'_>,
    read: impl for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step<T>,
    keep: impl FnOnce(T, Found) -> K,
) -> Result<K, Error> {
    let mut first = None;
    if let Some(start) = shortcut::start(request) {
        let mut reader = request.reader(request.reply, start);
        first = match read(&mut reader, request.view) {
            Ok(value) if shortcut::is_alone(request, start, reader.pos) => {
                let found =
                    Found { span: start..reader.pos, notes: reader.cursor.notes, tool: None };
                return Ok(keep(value, found));
            }
            step => Some(Reading::with_value(reader, start, step)),
        };
    }
    search(request, &read, first).map(|(value, found)| keep(value, found))
}

/// The search is compiled once, so it can't hold a `T`. The likeliest value is read here, and any
/// other that the search settles on is read again.
#[inline(never)]
fn search<T>(
    request: &Request<'_>,
    read: &ReadTarget<'_, T>,
    mut first: Option<(Reading, Option<T>)>,
) -> Result<(T, Found), Error> {
    let read_at = |text: &str, start| {
        let mut reader = request.reader(text, start);
        let step = read(&mut reader, request.view);
        Reading::with_value(reader, start, step)
    };
    let check: &ReadTarget<'_, ()> = &|reader, view| read(reader, view).map(drop);
    if let Some((reading, _)) =
        first.take_if(|(reading, _)| shortcut::is_invalid_and_alone(request, reading))
    {
        return Err(request.refuse(reading.into()));
    }
    refuse_if_too_long(request.reply, request.options)
        .map_err(|error| error.in_locale(request.view.locale()))?;
    let mut search = Search::new(Examiner::new(request, check));
    let first =
        first.or_else(|| search.likeliest_start().map(|start| read_at(request.reply, start)));
    let (reading, value) = first.unzip();
    let first_start = reading.as_ref().map(|reading| reading.span.start);
    let attempt = search.answer(reading);
    if attempt.step.is_err() {
        return Err(request.refuse(attempt));
    }
    let value = match value.flatten() {
        Some(value) if attempt.text.is_none() && Some(attempt.start) == first_start => Some(value),
        _ => read_at(attempt.text.as_deref().unwrap_or(request.reply), attempt.start).1,
    };
    // Only a validator that changes its mind can fail here.
    let value = value.ok_or_else(|| refusal(Cause::NoAnswer, request.reply, attempt.span.start))?;
    Ok((value, Found { span: attempt.span, notes: attempt.notes, tool: attempt.tool }))
}

fn refusal(cause: Cause, reply: &str, at: usize) -> Error {
    Error::unreadable(cause, Path::default(), reply, at)
}

pub fn refuse_if_too_long(reply: &str, options: &Options) -> Result<(), Error> {
    if reply.len() > options.max_bytes {
        return Err(refusal(Cause::TooLong, "", 0).with_limit(options.max_bytes));
    }
    Ok(())
}

/// The parts of a reply that are not reasoning.
pub fn without_reasoning<'t>(reply: &'t str, options: &Options) -> Result<Vec<&'t str>, Error> {
    refuse_if_too_long(reply, options)?;
    pieces::visible(reply, options).map_err(|at| refusal(Cause::CutOffInReasoning, reply, at))
}

impl<'a> Request<'a> {
    #[inline(always)]
    fn reader<'t>(&self, text: &'t str, start: usize) -> Reader<'t>
    where
        'a: 't,
    {
        Reader::new(Cursor::new(text, start, self.options, self.keep_repairs), self.view.defs)
    }

    fn salvages(&self) -> bool {
        self.options.mode == Mode::Salvage
    }

    fn refuse(&self, attempt: Attempt) -> Error {
        let error = attempt.notes.into_error(self.reply).incomplete_if(attempt.is_incomplete);
        error.with_limit(self.options.max_depth).in_locale(self.view.locale())
    }
}
