use std::ops::Range;

use crate::locate::{self, Found, Request};
use crate::options::{self, Options};
use crate::read::Reader;
use crate::report::{Error, Repair, RepairKind};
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
pub(super) fn value<T>(reply: &str, &view: &View<'_>, read: impl ReadValue<T>) -> Result<T, Error> {
    let request = Request { reply, view, options: &options::DEFAULT, keep_repairs: false };
    locate::answer(&request, read, |value, _| value)
}

#[inline(always)]
pub(super) fn reported<T>(
    reply: &str,
    view: View<'_>,
    options: &Options,
    read: impl ReadValue<T>,
) -> Result<Extracted<T>, Error> {
    let request = Request { reply, view, options, keep_repairs: true };
    locate::answer(&request, read, |value, found| report(found, reply).map(|()| value))
}

#[inline(never)]
fn report(found: Found, reply: &str) -> Extracted<()> {
    let (mut repairs, omitted_repairs) = found.notes.into_repairs(reply);
    if let Some(wrapper) = repairs.iter_mut().find(|repair| repair.kind == RepairKind::Wrapper) {
        wrapper.tool = found.tool;
    }
    Extracted { value: (), repairs, omitted_repairs, span: found.span }
}
