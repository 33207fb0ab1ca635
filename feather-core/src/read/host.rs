//! Objects that two types share: a variant with its tag, or a flattened field with its parent.
//!
//! The guest reads the whole object, and passes over the keys that a host claims.

use std::num::NonZero;

use super::Reader;
use crate::report::Cause;
use crate::shape::{Object, Union};
use crate::syntax::{Keys, Step};

#[derive(Clone, Copy)]
pub(super) struct Host<'a> {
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
    /// Reads the object that is here on behalf of a host.
    #[inline]
    pub(super) fn as_guest(
        &mut self,
        claim: Claim<'a>,
        read: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let at = self.pos;
        let outer = self.host.replace(Host { at, claim });
        let stacked =
            outer.filter(|outer| outer.at == at).map(|outer| self.rare().outer_hosts.push(outer));
        let keys: &dyn Keys = match claim {
            Claim::Tag { union, .. } => union,
            Claim::Fields(object) => object,
        };
        let outer_keys = self.shared_keys;
        self.shared_keys = outer_keys.filter(|_| stacked.is_some()).or(Some(keys));
        let step = read(self);
        self.shared_keys = outer_keys;
        if stacked.is_some() {
            self.rare().outer_hosts.pop();
        }
        self.host = outer;
        step
    }

    #[inline]
    fn claims_on(&self, at: usize) -> impl Iterator<Item = Claim<'a>> {
        let outer = self.rare.iter().flat_map(|rare| &rare.outer_hosts);
        self.host.iter().chain(outer).filter(move |host| host.at == at).map(|host| host.claim)
    }

    #[inline]
    pub(super) fn has_host(&self, at: usize) -> bool {
        self.host.is_some_and(|host| host.at == at)
    }

    /// Where the guest of the object at `at` can start, past a tag that has been read.
    #[inline(always)]
    pub(super) fn leading_tag_end(&self, at: usize) -> Option<usize> {
        match &self.host {
            Some(Host { at: shared, claim: Claim::Tag { leading_end, .. } }) if *shared == at => {
                leading_end.map(NonZero::get)
            }
            _ => None,
        }
    }

    pub(super) fn is_flattened_at(&self, at: usize) -> bool {
        self.has_host(at) && self.claims_on(at).any(|claim| matches!(claim, Claim::Fields(_)))
    }

    pub(super) fn host_claims(&self, at: usize, key: &str) -> bool {
        self.claims_on(at).any(|claim| claim.covers(key))
    }

    /// Passes over the value that is here if a host of the object at `at` claims its key.
    #[inline]
    pub(super) fn passes_hosts_key(&mut self, at: usize, key: &str, key_at: usize) -> Step<bool> {
        if self.has_host(at) { self.pass_claimed(at, key, key_at) } else { Ok(false) }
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
