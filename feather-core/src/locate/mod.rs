//! Finds the answer in a reply: among prose, reasoning and fences, or as plain text.

mod attempt;
pub mod brackets;
mod candidate;
mod closers;
pub mod context;
mod echo;
pub mod extent;
mod lists;
mod parts;
pub mod plain;
pub mod reasoning;
mod salvage;
mod search;
mod strict;
mod unclosed;
mod wrapper;

use std::ops::Range;

use crate::options::{Mode, Options};
use crate::read::Reader;
use crate::report::{Cause, Error, Path};
use crate::shape::{Kind, View};
use crate::syntax::{Cursor, Notes, Step, Stop, scan};
use attempt::Reading;

/// Reads the target at the cursor, and keeps its value in place of any earlier one.
pub type ReadTarget<'r> = dyn for<'a> FnMut(&mut Reader<'a>, View<'a>) -> Step + 'r;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub reply: &'a str,
    pub view: View<'a>,
    pub options: &'a Options,
    pub keep_repairs: bool,
}

/// Where the answer is, and what was done to read it. Its value is the last that was kept.
pub struct Found {
    pub span: Range<usize>,
    pub notes: Notes,
}

/// Most replies hold one value, on lines of its own, and no other bracket or tag. For those this
/// is all that runs. Any doubt goes to the full search, along with what was read.
#[inline(always)]
pub fn answer<T>(
    request: &Request<'_>,
    read: &mut ReadTarget<'_>,
    keep: impl FnOnce(Found) -> T,
) -> Result<T, Error> {
    let Some(start) = request.obvious_start() else { return search(request, read, None).map(keep) };
    let mut reader = request.reader(request.reply, start);
    let step = read(&mut reader, request.view);
    if step.is_ok() && request.is_obviously_alone(&mut reader, start) {
        return Ok(keep(Found { span: start..reader.pos, notes: reader.cursor.notes }));
    }
    go_on(request, read, reader, start, step).map(keep)
}

/// An invalid answer that is plainly the only one needs no search either.
#[inline(never)]
fn go_on<'a>(
    request: &Request<'a>,
    read: &mut ReadTarget<'_>,
    mut reader: Reader<'a>,
    start: usize,
    step: Step,
) -> Result<Found, Error> {
    let reply = request.reply;
    if step == Err(Stop::Invalid)
        && matches!(request.view.shape.kind, Kind::Object(_))
        && request.is_obviously_alone(&mut reader, start)
        && !echo::holds_only_placeholders(&reply[start..reader.pos], request.view, true)
    {
        return Err(reader.cursor.notes.into_error(reply).in_locale(request.view.locale()));
    }
    search(request, read, Some(Reading::of(reader, start, step)))
}

#[inline(never)]
fn search(
    request: &Request<'_>,
    read: &mut ReadTarget<'_>,
    first: Option<Reading>,
) -> Result<Found, Error> {
    let Request { reply, options, view, .. } = *request;
    let found = if reply.len() > options.max_bytes {
        Err(too_long(options))
    } else {
        let attempt = match options.mode {
            Mode::Strict => strict::answer(request, read),
            _ => search::answer(request, read, first),
        };
        attempt.into_found(reply).map_err(|error| error.with_limit(options.max_depth))
    };
    found.map_err(|error| error.in_locale(view.locale()))
}

fn too_long(options: &Options) -> Error {
    Error::unreadable(Cause::TooLong, Path::default(), "", 0).with_limit(options.max_bytes)
}

/// The pieces of a reply that are not reasoning.
pub fn without_reasoning<'t>(reply: &'t str, options: &Options) -> Result<Vec<&'t str>, Error> {
    if reply.len() > options.max_bytes {
        return Err(too_long(options));
    }
    reasoning::visible(reply, options)
        .map_err(|at| Error::unreadable(Cause::CutOffInReasoning, Path::default(), reply, at))
}

impl<'a> Request<'a> {
    #[inline(always)]
    fn reader<'t>(&self, text: &'t str, start: usize) -> Reader<'t>
    where
        'a: 't,
    {
        Reader::new(Cursor::new(text, start, self.options, self.keep_repairs), self.view.defs)
    }

    #[inline(always)]
    fn obvious_start(&self) -> Option<usize> {
        let (bytes, options) = (self.reply.as_bytes(), self.options);
        let start = if bytes.first() == Some(&b'{') { 0 } else { next_sign(bytes, 0) };
        let fits = matches!(
            (bytes.get(start), &self.view.shape.kind),
            (Some(b'{'), Kind::Object(_) | Kind::Union(_) | Kind::Map { .. } | Kind::Any)
                | (Some(b'['), Kind::List(_) | Kind::Any)
        );
        let is_usual = options.mode != Mode::Strict && options.reasoning_marks.is_empty();
        (fits
            && is_usual
            && bytes.len() <= options.max_bytes
            && (start == 0 || bytes[start - 1] == b'\n'))
            .then_some(start)
    }

    #[inline(always)]
    fn is_obviously_alone(&self, reader: &mut Reader<'a>, start: usize) -> bool {
        let (bytes, end) = (self.reply.as_bytes(), reader.pos);
        let ends_alone = end == bytes.len()
            || matches!(bytes[end], b'\n' | b'\r')
                && !matches!(
                    bytes.get(scan::whitespace_end(bytes, end)),
                    Some(b',' | b'"' | b'\'' | b'a'..=b'z')
                )
                && next_sign(bytes, end) == bytes.len();
        let is_plain = bytes[start] == b'{'
            && end - start > 8
            && !reader.saw_no_declared_key
            && !reader.saw_envelope_key;
        ends_alone
            && !echo::may_be(bytes, start)
            && (is_plain || self.is_surely_attempt(reader, start))
    }

    #[inline(never)]
    fn is_surely_attempt(&self, reader: &mut Reader<'a>, start: usize) -> bool {
        if reader.byte(start) == b'[' {
            return reader.pos - start > 10
                && (reader.notes.repair_count() == 0
                    || brackets::holds_json(&self.reply[start..]));
        }
        !reader.saw_envelope_key && reader.has_key(start, |key| self.view.declares(key))
    }
}

/// The next bracket or tag, or what may be a full-width bracket.
#[inline(always)]
fn next_sign(bytes: &[u8], from: usize) -> usize {
    scan::find(bytes, from, |block| {
        // Setting this bit makes a square bracket a brace.
        let braces = block | wide::u8x16::splat(0x20);
        scan::equal(braces, b'{')
            | scan::equal(braces, b'}')
            | scan::equal(block, b'<')
            | scan::equal(block, 0xef)
    })
}
