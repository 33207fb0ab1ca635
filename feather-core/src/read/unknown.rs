//! Keys that an object does not declare.

use super::Reader;
use super::object::{Progress, Sink};
use super::survey::Member;
use crate::report::{Expected, Issue, IssueCode, RepairKind, quote};
use crate::shape::{self, Field, Kind, Named, Object, Unknown, View};
use crate::syntax::{Keys, Step, Token, lookahead, unquoted};

/// Whether a tool call or a JSON Schema may hold the real answer under `key`.
#[inline]
pub fn is_envelope_key(key: &str) -> bool {
    matches!(
        key,
        "arguments" | "args" | "parameters" | "input" | "function" | "properties" | "schema"
    )
}

impl<'a> Reader<'a> {
    /// `key` stands at `at`, and the notes had `len` entries before it.
    pub(super) fn unknown_member<S: Sink + ?Sized>(
        &mut self,
        progress: &mut Progress<'a>,
        key: &str,
        (at, len): (usize, usize),
        sink: &mut S,
    ) -> Step {
        let (object, start) = (progress.object, progress.frame.start);
        self.seek_value()?;
        if self.passes_hosts_key(start, key, at)? {
            return Ok(());
        }
        if object.has_flattened
            && (object.has_catch_all() || object.flattened().any(|view| view.declares(key)))
        {
            return self.skip_value();
        }
        self.saw_envelope_key |= is_envelope_key(key);
        progress.may_be_misnamed |= object.has_optional && self.may_hide_field(progress, key);
        let step = match &object.unknown {
            // The host of a flattened struct answers for the keys that nobody wants.
            _ if self.is_flattened_at(start) => self.skip_value(),
            Unknown::Skip => self.skip_unknown(at),
            Unknown::Deny => self.skip_value().and_then(|()| {
                self.issue(at, || Issue::of(IssueCode::UnknownKey, Expected::Nothing, None))
            }),
            Unknown::Keep(slot) => sink.keep(self, key, slot).and_then(|is_new| {
                if is_new { Ok(()) } else { self.compare_repeats_in_object(progress, at) }
            }),
        };
        self.notes.under_key(len, key);
        step
    }

    pub(super) fn skip_unknown(&mut self, key_at: usize) -> Step {
        self.skipped = self.skipped.saturating_add(1);
        self.repaired(RepairKind::UnknownKey, key_at);
        self.skip_value()
    }

    /// A cheap first look. Whether the field stays absent is known only at the end.
    fn may_hide_field(&self, progress: &Progress<'a>, key: &str) -> bool {
        let mut open = absent_optional(progress).peekable();
        open.peek().is_some()
            && (open.any(|field| is_named_in(field, key))
                || lookahead::opener(self.rest()).is_some() && {
                    let inside = lookahead::skip_gap(self.rest().trim_start_matches(['{', '｛']));
                    lookahead::key(inside).is_some_and(|(key, _)| {
                        absent_optional(progress).any(|field| is_named_in(field, key))
                            || self.declares(key)
                    })
                })
    }

    fn is_blank(&self, member: &Member<'_>) -> bool {
        let value = &self.text[member.value.clone()];
        value == "\"\"" || matches!(unquoted::keyword(value), Some(Token::Null(_)))
    }

    /// Whether the object at `at` seems to give a value to the flattened field of `host` that has
    /// this view, under any name.
    pub(super) fn gives_flattened(&mut self, at: usize, host: &'a Object, view: View<'a>) -> bool {
        let fields = match &view.bare().shape.kind {
            Kind::Object(object) => view.fields(object),
            _ => Vec::new(),
        };
        self.survey(at, Some(host)).members.iter().any(|member| {
            let key = &*member.key;
            !self.is_blank(member)
                && (view.declares(key)
                    || !host.declares(key) && {
                        let inner = self.survey(member.value.start, None).members;
                        fields.iter().any(|(field, _)| is_named_in(field, key))
                            || !inner.is_empty()
                                && inner.iter().all(|inner| view.declares(&inner.key))
                    })
        })
    }

    /// Refuses each absent optional field that seems to be there under another name.
    #[cold]
    pub(super) fn misnamed_fields(&mut self, progress: &mut Progress<'a>) -> Step {
        let (object, start) = (progress.object, progress.frame.start);
        let mut suspects: Vec<(&Field, Member<'a>)> = Vec::new();
        for member in self.survey(start, Some(object)).members {
            let is_declared = match object.find(&member.key) {
                Some(found) => progress.seen.has(found.index()),
                None => object.flattened().any(|view| view.declares(&member.key)),
            };
            if is_declared || self.is_blank(&member) || self.host_claims(start, &member.key) {
                continue;
            }
            let inner = self.survey(member.value.start, None).members;
            let is_absent = |inner: &Member<'_>| match object.find(&inner.key) {
                Some(found) => !progress.seen.has(found.index()),
                None => absent_optional(progress).any(|field| is_named_in(field, &inner.key)),
            };
            let only_absent = inner.iter().all(is_absent);
            for field in absent_optional(progress) {
                let is_inside =
                    only_absent && inner.iter().any(|inner| is_named_in(field, &inner.key));
                let is_new = suspects.iter().all(|(known, _)| !std::ptr::eq(*known, field));
                if is_new && (is_inside || is_named_in(field, &member.key)) {
                    suspects.push((field, member.clone()));
                }
            }
        }
        for (field, member) in suspects {
            let (view, len) = (View::of(&field.slot, self.defs), self.notes.len());
            let issue = || {
                Issue::of(IssueCode::MisnamedKey, view.expected(), Some(quote::text(&member.key)))
            };
            let step = self.issue(member.at, issue);
            self.notes.under_key(len, &field.key);
            self.tally(&mut progress.status, step)?;
        }
        self.spend(0)
    }
}

fn absent_optional<'a>(progress: &Progress<'a>) -> impl Iterator<Item = &'a Field> {
    let fields = progress.object.fields.iter().enumerate();
    fields
        .filter(|(index, field)| !field.is_required() && !progress.seen.has(*index))
        .map(|(_, field)| field)
}

fn is_named_in(field: &Field, key: &str) -> bool {
    field.any_name(|name| has_name(key, name))
}

/// Whether `name` is a word, or a run of words, of `key`.
pub(super) fn has_name(key: &str, name: &str) -> bool {
    const LONGEST_KEY: usize = 200;
    let first = name.bytes().next().unwrap_or(0) | 0x20;
    let span = |word: &str| {
        let start = word.as_ptr().addr() - key.as_ptr().addr();
        (start, start + word.len())
    };
    key.len() <= LONGEST_KEY
        && key.bytes().any(|byte| byte | 0x20 == first)
        && shape::words(key).map(span).any(|(start, _)| {
            let mut ends = shape::words(&key[start..]).map(span).take(6);
            ends.any(|(_, end)| {
                let words = &key[start..end];
                shape::folds_equal(name, words)
                    || words.strip_suffix('s').is_some_and(|one| shape::folds_equal(name, one))
            })
        })
}
