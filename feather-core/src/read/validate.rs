//! Notes what the user's validators found.

use std::fmt::Display;

use super::Reader;
use crate::report::{Issue, MAX_ISSUES, Segment, quote};
use crate::shape::View;
use crate::syntax::{Step, Stop};

impl Reader<'_> {
    /// The result of converting the value that was read from `at`.
    pub fn converted<T>(&mut self, at: usize, result: Result<T, impl Display>) -> Step<T> {
        let source = &self.text[at..self.pos];
        result.or_else(|error| {
            self.issue(at, || {
                Issue::new("", error.to_string()).with_received(quote::source(source))
            })
        })
    }

    /// Notes the issues of the value that was read from `at`.
    #[inline]
    pub fn validated(&mut self, at: usize, issues: Vec<Issue>) -> Step {
        if issues.is_empty() { Ok(()) } else { self.note_all(at, issues) }
    }

    #[cold]
    fn note_all(&mut self, at: usize, issues: Vec<Issue>) -> Step {
        self.broke_rule = true;
        let mut places = vec![at; issues.len()];
        let wanted = issues.iter().zip(&mut places).take(if self.quiet { 0 } else { MAX_ISSUES });
        let mut wanted: Vec<_> =
            wanted.map(|(issue, place)| (issue.path.segments(), place)).collect();
        _ = self.look_ahead(at, |ahead| ahead.find_places(&mut wanted));
        for (issue, place) in issues.into_iter().zip(places) {
            _ = self.issue::<()>(place, || issue);
        }
        Err(Stop::Invalid)
    }

    /// Notes a field validator's issue. One that names its own field, by any of `names`, means
    /// the same as one with an empty path.
    #[inline]
    pub fn field_validated(
        &mut self,
        at: usize,
        view: View<'_>,
        names: &[&str],
        verdict: Result<(), Issue>,
    ) -> Step {
        verdict.or_else(|issue| self.issue(at, || issue.within_field(view, names)))
    }
}

impl Issue {
    pub(crate) fn within_field(mut self, view: View<'_>, names: &[&str]) -> Self {
        if let Some(Segment::Key(key)) = self.path.segments().first()
            && names.contains(&key.as_str())
            && !view.declares(key)
        {
            self.path.0.remove(0);
        }
        self
    }
}
