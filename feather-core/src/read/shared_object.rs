//! Objects that two types share: a variant with its tag, or a flattened field with its parent.
//!
//! The inner type reads the whole object, and passes over the keys that its parent claims.

use std::num::NonZero;

use super::Reader;
use crate::report::Cause;
use crate::shape::{Object, Union};
use crate::syntax::{Keys, Step};

#[derive(Clone, Copy)]
pub(super) struct SharedObject<'a> {
    /// Where the shared object opens.
    at: usize,
    claim: Claim<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Claim<'a> {
    /// The tag, which stands at `key_at` and names this variant.
    /// If it is the object's first member, and plain, `leading_end` is where it ends.
    Tag {
        union: &'a Union,
        variant: usize,
        key_at: usize,
        leading_end: Option<NonZero<usize>>,
    },
    Fields(&'a Object),
}

impl<'a> Reader<'a> {
    /// Reads the object that is here, leaving out the keys that `claim` covers.
    #[inline]
    pub(super) fn read_shared(
        &mut self,
        claim: Claim<'a>,
        read: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let at = self.pos;
        let outer = self.shared.replace(SharedObject { at, claim });
        let stacked =
            outer.filter(|outer| outer.at == at).map(|outer| self.cold().outer_shared.push(outer));
        let keys: &dyn Keys = match claim {
            Claim::Tag { union, .. } => union,
            Claim::Fields(object) => object,
        };
        let outer_keys = self.shared_keys;
        self.shared_keys = outer_keys.filter(|_| stacked.is_some()).or(Some(keys));
        let step = read(self);
        self.shared_keys = outer_keys;
        if stacked.is_some() {
            self.cold().outer_shared.pop();
        }
        self.shared = outer;
        step
    }

    #[inline]
    fn claims_on(&self, at: usize) -> impl Iterator<Item = Claim<'a>> {
        let outer = self.cold.iter().flat_map(|cold| &cold.outer_shared);
        self.shared
            .iter()
            .chain(outer)
            .filter(move |shared| shared.at == at)
            .map(|shared| shared.claim)
    }

    #[inline]
    pub(super) fn is_shared(&self, at: usize) -> bool {
        self.shared.is_some_and(|shared| shared.at == at)
    }

    /// Where the inner type of the object at `at` can start, past a tag that has been read.
    #[inline(always)]
    pub(super) fn leading_tag_end(&self, at: usize) -> Option<usize> {
        match &self.shared {
            Some(SharedObject { at: shared, claim: Claim::Tag { leading_end, .. } })
                if *shared == at =>
            {
                leading_end.map(NonZero::get)
            }
            _ => None,
        }
    }

    pub(super) fn is_flattened_at(&self, at: usize) -> bool {
        self.is_shared(at) && self.claims_on(at).any(|claim| matches!(claim, Claim::Fields(_)))
    }

    pub(super) fn parent_claims(&self, at: usize, key: &str) -> bool {
        self.claims_on(at).any(|claim| claim.covers(key))
    }

    /// Passes over the value that is here if a parent in the object at `at` claims its key.
    #[inline]
    pub(super) fn skips_parents_key(&mut self, at: usize, key: &str, key_at: usize) -> Step<bool> {
        if self.is_shared(at) { self.pass_claimed(at, key, key_at) } else { Ok(false) }
    }

    fn pass_claimed(&mut self, at: usize, key: &str, key_at: usize) -> Step<bool> {
        let claim = self.claims_on(at).find(|claim| claim.covers(key));
        match claim {
            None => return Ok(false),
            // An exact key wins over one that only folds to it.
            Some(Claim::Tag { union, key_at: first, .. })
                if union.tag().is_some_and(|tag| {
                    key != tag
                        && self.text[first..].trim_start_matches(['"', '\'']).starts_with(tag)
                }) && first != key_at =>
            {
                return Ok(false);
            }
            Some(Claim::Tag { union, variant, key_at: first, .. }) if first != key_at => {
                if !self.names_variant(union, variant)? {
                    let len = self.notes.len();
                    return self
                        .fail(Cause::RepeatedKey, key_at)
                        .inspect_err(|_| self.notes.under_key(len, key));
                }
            }
            Some(_) => self.skip_value()?,
        }
        Ok(true)
    }
}

impl Claim<'_> {
    fn covers(self, key: &str) -> bool {
        match self {
            Self::Tag { union, .. } => union.is_tag(key),
            Self::Fields(object) => object.declares(key),
        }
    }
}
