//! A type with an `in_source` field is never read without a source, whatever the reply holds.

use crate::options::Options;
use crate::report::{Cause, Error, Path};
use crate::shape::cache::Facts;
use crate::shape::{Root, Shape, View, usage};

#[inline]
pub fn require(root: &Root, options: &Options) -> Result<(), Error> {
    let is_needed = || *root.needs_source.get_or_init(|| has_rule(root.view()));
    if options.source.is_none() && is_needed() { Err(no_source(root.view())) } else { Ok(()) }
}

#[inline(always)]
pub fn require_for_type(shape: &'static Shape, options: &Options) -> Result<(), Error> {
    static NEEDS_SOURCE: Facts = Facts::new();
    let is_needed = || NEEDS_SOURCE.get(shape, |shape| has_rule(View::root(shape)));
    if options.source.is_none() && is_needed() { Err(no_source(View::root(shape))) } else { Ok(()) }
}

#[cold]
fn no_source(view: View<'_>) -> Error {
    Error::unreadable(Cause::NoSource, Path::default(), "", 0).in_locale(view.locale())
}

#[cold]
fn has_rule(root: View<'_>) -> bool {
    usage::any_inside(root, &mut |view| view.scoped.rules.in_source)
}
