//! Choices, and enums whose variant is named in the reply.

use std::num::NonZero;

use super::misplaced::share_word;
use super::shared_object::Claim;
use super::typed::Fill;
use super::{Reader, coerce};
use crate::report::{Cause, Expected, Issue, IssueCode, RepairKind};
use crate::shape::{self, Kind, Match, Object, ScopedRules, Shape, Tagging, Union, Unknown, View};
use crate::syntax::escapes::Use;
use crate::syntax::{Step, Stop, Token, Within, scan};

/// Reads a variant's data, if it has any, and keeps the variant. It is given the variant's index
/// and the view of its data.
pub type Build<'b> = dyn for<'a> FnMut(&mut Reader<'a>, usize, View<'a>) -> Step + 'b;

pub(super) const NULL: &Shape = &Shape::new(Kind::Null);
const NO_FIELDS: &Shape = &Shape::new(Kind::Object(Object::new(&[], Unknown::Skip)));

impl<'a> Reader<'a> {
    pub fn union(
        &mut self,
        shape: &'a Shape,
        scoped: ScopedRules<'a>,
        build: &mut Build<'_>,
    ) -> Step {
        let view = self.view(shape, scoped);
        #[cfg(feature = "tools")]
        if let (Some(index), Kind::Union(union)) = (self.chosen_variant, &shape.kind) {
            self.chosen_variant = None;
            return build(self, index as usize, self.body(union, index as usize));
        }
        match &shape.kind {
            Kind::Union(union) if union.has_untagged => self.untagged(view, union, build),
            Kind::Union(union) => self.tagged(view, union, build),
            _ => self.wrong_type(view),
        }
    }

    /// The index of the variant that is here, in an enum that has no data and no tag.
    #[inline(always)]
    pub fn choice(&mut self, shape: &'a Shape, scoped: ScopedRules<'a>) -> Step<usize> {
        #[cfg(feature = "tools")]
        if let Some(index) = self.chosen_variant.take() {
            return Ok(index as usize);
        }
        let at = self.pos;
        if let Kind::Union(union) = &shape.kind
            && let Some(index) = self.plain_variant_name(self.view(shape, scoped), union)
        {
            return Ok(index);
        }
        self.pos = at;
        self.irregular_choice(shape, scoped)
    }

    #[inline(never)]
    fn irregular_choice(&mut self, shape: &'a Shape, scoped: ScopedRules<'a>) -> Step<usize> {
        let mut chosen = 0;
        self.union(shape, scoped, &mut |_, index, _| {
            chosen = index;
            Ok(())
        })?;
        Ok(chosen)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn tagged(
        &mut self,
        view: View<'a>,
        union: &'a Union,
        build: &mut Build<'_>,
    ) -> Step {
        match (&union.tagging, self.at_opener(Within::Object)) {
            (Tagging::External, false) => {
                let index = self.variant_name(view, union, true)?;
                build(self, index, View::root(NULL))
            }
            (Tagging::External, true) => self.keyed_by_variant(view, union, build),
            (_, true) => self.beside_tag(view, union, build),
            (_, false) => self.wrong_type(view),
        }
    }

    #[inline]
    pub(super) fn body(&self, union: &'a Union, index: usize) -> View<'a> {
        union.variants[index]
            .body
            .as_ref()
            .map_or(View::root(NULL), |body| View::of(body, self.defs))
    }

    /// Reads a variant's name. With `alone`, no data comes with it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant_name(&mut self, view: View<'a>, union: &'a Union, alone: bool) -> Step<usize> {
        let at = self.pos;
        match self.plain_variant_name(view, union) {
            Some(index) if !alone || union.variants[index].body.is_none() => Ok(index),
            _ => {
                self.pos = at;
                self.loose_variant_name(view, union, alone)
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_variant_name(&mut self, view: View<'a>, union: &'a Union) -> Option<usize> {
        let name = self.plain_string()?;
        for (index, variant) in union.variants.iter().enumerate() {
            if scan::same(&variant.name, name) && !variant.untagged {
                return view.admits_variant(variant).then_some(index);
            }
        }
        None
    }

    /// The variant, and where its tag starts and ends, if the object here opens with it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leading_tag(&mut self, view: View<'a>, union: &'a Union) -> Option<(usize, usize, usize)> {
        let start = self.pos;
        let key_at = scan::whitespace_end(self.bytes(), start + 1);
        self.pos = key_at;
        let is_tag = self.peek() == b'"'
            && self.plain_key().zip(union.tag()).is_some_and(|(key, tag)| scan::same(key, tag));
        let variant = if is_tag { self.plain_variant_name(view, union) } else { None };
        let end = std::mem::replace(&mut self.pos, start);
        variant.map(|variant| (variant, key_at, end))
    }

    #[inline(never)]
    fn loose_variant_name(&mut self, view: View<'a>, union: &'a Union, alone: bool) -> Step<usize> {
        let expected = || if alone { view.expected() } else { names(view, union) };
        if self.at_container() {
            return self.refuse_value(IssueCode::WrongType, expected);
        }
        let (at, token) = (self.pos, self.token(Use::Name)?);
        let index = match coerce::choice(&union.variants, token.text()) {
            _ if matches!(token, Token::Null("null")) => None,
            Some(Match::Exact(index)) if token.is_text() => Some(index),
            Some(found) if self.coerces(at) => Some(found.index()),
            // In a trial, a near name must get its chance to match before it counts as unknown.
            Some(_) if !self.is_strict() => None,
            _ => union
                .variant_of_number(token.text())
                .filter(|_| !token.is_text() || self.coerces(at))
                .or_else(|| {
                    union.variants.iter().position(|variant| variant.other && token.is_text())
                }),
        };
        let fits = |index: &usize| {
            let variant = &union.variants[*index];
            view.admits_variant(variant) && (!alone || variant.body.is_none())
        };
        index
            .filter(fits)
            .map_or_else(|| self.refuse(at, &token, IssueCode::NotAllowed, expected), Ok)
    }

    /// Reads a tag's value, and says whether it names this variant.
    pub(super) fn names_variant(&mut self, union: &Union, variant: usize) -> Step<bool> {
        Ok(!self.at_container() && {
            let named = coerce::choice(&union.variants, self.token(Use::Name)?.text());
            named.map_or(union.variants[variant].other, |found| found.index() == variant)
        })
    }

    /// `{"Variant": data}`.
    #[inline(never)]
    fn keyed_by_variant(
        &mut self,
        view: View<'a>,
        union: &'a Union,
        build: &mut Build<'_>,
    ) -> Step {
        let start = self.checkpoint();
        let variant_of = |reader: &Self, key: &str| {
            let found = shape::find(&union.variants, key)?;
            let is_allowed = view.admits_variant(&union.variants[found.index()]);
            (is_allowed && (!reader.exact || matches!(found, Match::Exact(_)))).then_some(found)
        };
        if self.data_member(union, &variant_of, build)? {
            return Ok(());
        }
        self.rewind(&start)?;
        self.wrong_type(view)
    }

    /// `{"tag": "Variant", …}`, with the data beside the tag or under a key of its own.
    #[inline(never)]
    fn beside_tag(&mut self, view: View<'a>, union: &'a Union, build: &mut Build<'_>) -> Step {
        let start = self.pos;
        let (variant, key_at, end) = match self.leading_tag(view, union) {
            Some(found) => found,
            None => self.find_tag(view, union).map(|(variant, key_at)| (variant, key_at, 0))?,
        };
        let claim = Claim::Tag { union, variant, key_at, leading_end: NonZero::new(end) };
        let (body, has_data) = (self.body(union, variant), union.variants[variant].body.is_some());
        self.read_shared(claim, |reader| match &union.tagging {
            Tagging::Adjacent { content, .. } if has_data => {
                let is_content = |reader: &Self, key: &str| match key == &**content {
                    true => Some(Match::Exact(variant)),
                    false => (!reader.exact && shape::folds_equal(content, key))
                        .then_some(Match::Loose(variant)),
                };
                if reader.data_member(union, &is_content, build)? {
                    return Ok(());
                }
                let len = reader.notes.len();
                let is_misnamed = |key: &str| share_word(content, key) && !union.is_tag(key);
                let step = match body.is_optional() && !reader.has_key(start, is_misnamed) {
                    true => reader.read_part("null", start, |part| build(part, variant, body)),
                    false => {
                        reader.issue(start, || Issue::of(IssueCode::Missing, body.expected(), None))
                    }
                };
                reader.notes.under_key(len, content);
                step
            }
            _ if has_data => build(reader, variant, body),
            _ => reader
                .fields(NO_FIELDS, &mut [] as &mut [&mut dyn Fill])
                .and_then(|()| build(reader, variant, body)),
        })
    }

    /// The variant that the object here names, and where its tag is. Stays here on success.
    #[inline(never)]
    fn find_tag(&mut self, view: View<'a>, union: &'a Union) -> Step<(usize, usize)> {
        let (start, tag, exact) = (self.checkpoint(), union.tag().unwrap_or_default(), self.exact);
        let mut key_at = None;
        let exact = exact || self.has_key(start.pos, |key| key == tag);
        self.each_member(Some(union), |cursor, key, at| {
            if key == tag || !exact && union.is_tag(&key) {
                key_at = Some(at);
                return Ok(false);
            }
            cursor.skip_value().map(|()| true)
        })?;
        self.notes.truncate(start.mark);
        let variant = match key_at {
            Some(_) => self.variant_name(view, union, false),
            None => {
                self.issue(start.pos, || Issue::of(IssueCode::Missing, names(view, union), None))
            }
        };
        self.notes.under_key(start.mark.len, tag);
        if variant == Err(Stop::Fatal) {
            return Err(Stop::Fatal);
        }
        let distance = self.pos - start.pos;
        self.resume(&start);
        self.spend(distance)?;
        if variant.is_err() && !self.quiet {
            self.skip_object(union)?;
        }
        Ok((variant?, key_at.unwrap_or_default()))
    }

    fn skip_object(&mut self, union: &'a Union) -> Step {
        self.each_member(Some(union), |cursor, _, _| cursor.skip_value().map(|()| true))
    }

    /// Reads the one member of the object here whose key `variant_of` knows, as that variant's
    /// data. Says whether there was one.
    fn data_member(
        &mut self,
        union: &'a Union,
        variant_of: &dyn Fn(&Self, &str) -> Option<Match>,
        build: &mut Build<'_>,
    ) -> Step<bool> {
        let mut frame = self.open_object(Some(union))?;
        let (mut chosen, mut compared_to, mut status) = (None, 0, Ok(()));
        while self.next_item(&mut frame)? {
            let (at, len) = (self.pos, self.notes.len());
            let key = self.key()?;
            self.seek_value()?;
            let step = match (variant_of(self, &key), chosen) {
                (None, _) if self.skips_parents_key(frame.start, &key, at)? => Ok(()),
                (None, _) if self.is_flattened_at(frame.start) => self.skip_value(),
                (None, _) => {
                    self.note_unknown(at);
                    self.skip_value()
                }
                (Some(found), None) => {
                    if let Match::Loose(_) = found {
                        self.repaired(RepairKind::RenamedKey, at);
                    }
                    (chosen, frame.complete) = (Some(found.index()), !self.quiet);
                    self.variant_data(union, found.index(), build)
                }
                (Some(found), Some(first)) if found.index() != first => {
                    self.fail(Cause::SeveralAnswers, at)
                }
                (Some(_), Some(first)) => self.skip_value().and_then(|()| {
                    let body = self.body(union, first);
                    let meaning = |reader: &mut Self, key: &str| {
                        variant_of(reader, key).map(|_| (String::new(), body))
                    };
                    self.compare_repeats(frame.start, Some(union), &mut compared_to, at, &meaning)
                }),
            };
            self.notes.under_key(len, &key);
            self.tally(&mut status, step)?;
        }
        status.map(|()| chosen.is_some())
    }

    /// Reads the value that is here as a variant's data. A variant with none is `null`.
    pub(super) fn variant_data(
        &mut self,
        union: &'a Union,
        index: usize,
        build: &mut Build<'_>,
    ) -> Step {
        let body = self.body(union, index);
        if union.variants[index].body.is_none() {
            self.null(body)?;
        }
        build(self, index, body)
    }
}

fn names(view: View<'_>, union: &Union) -> Expected {
    Expected::OneOf(union.names(|variant| view.admits_variant(variant)))
}
