use std::ops::Range;

use crate::locate::{self, ReadTarget, Request};
use crate::options::{self, Options};
use crate::read::Reader;
use crate::report::{Cause, Error, Path, Repair};
use crate::shape::View;
use crate::syntax::Step;

/// A value, and how it was got.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Extracted<T> {
    /// The answer.
    pub value: T,
    /// What was repaired, coerced or skipped, in the order of the reply. Holds the first 1,000,
    /// and every loss.
    pub repairs: Vec<Repair>,
    /// How many more repairs there were than are listed.
    pub omitted_repairs: usize,
    /// Where the answer is in the reply, in bytes.
    pub span: Range<usize>,
}

impl<T> Extracted<T> {
    /// The same report, about another value.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Extracted<U> {
        let Self { value, repairs, omitted_repairs, span } = self;
        Extracted { value: change(value), repairs, omitted_repairs, span }
    }
}

/// Reads one value, given the view of the root.
pub(super) trait ReadValue<T>: for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step<T> {}

impl<T, F: for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step<T>> ReadValue<T> for F {}

/// Extracts with the default options, and keeps no report.
#[inline(always)]
pub(super) fn value<T>(reply: &str, view: &View<'_>, read: impl ReadValue<T>) -> Result<T, Error> {
    #[inline(never)]
    fn locate(reply: &str, &view: &View<'_>, read: &mut ReadTarget<'_>) -> Result<(), Error> {
        locate::answer(
            &Request { reply, view, options: &options::DEFAULT, keep_repairs: false },
            read,
            #[inline(always)]
            |_| (),
        )
    }
    let mut value = None;
    locate(reply, view, &mut |reader, view| read(reader, view).map(|read| value = Some(read)))?;
    value.ok_or_else(nothing_kept)
}

#[inline(always)]
pub(super) fn reported<T>(
    reply: &str,
    view: View<'_>,
    options: &Options,
    read: impl ReadValue<T>,
) -> Result<Extracted<T>, Error> {
    #[inline(never)]
    fn locate(request: &Request<'_>, read: &mut ReadTarget<'_>) -> Result<Extracted<()>, Error> {
        locate::answer(request, read, |found| {
            let (repairs, omitted_repairs) = found.notes.into_repairs(request.reply);
            Extracted { value: (), repairs, omitted_repairs, span: found.span }
        })
    }
    let (mut value, request) = (None, Request { reply, view, options, keep_repairs: true });
    let report =
        locate(&request, &mut |reader, view| read(reader, view).map(|read| value = Some(read)))?;
    value.map(|value| report.map(|()| value)).ok_or_else(nothing_kept)
}

/// An answer is found only by reading it, so this stands in for what can't happen.
#[cold]
fn nothing_kept() -> Error {
    Error::unreadable(Cause::NoAnswer, Path::default(), "", 0)
}
