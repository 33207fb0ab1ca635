//! An optional field that seems absent, while its value stands somewhere else in its object: under
//! another key, in an inner object, or in a string. To give `None` would lose it.

use super::Reader;
use super::object::Progress;
use super::survey::Member;
use crate::report::{Issue, IssueCode, quote};
use crate::shape::{self, Field, Kind, Named, Object, View};
use crate::syntax::tags::Tag;
use crate::syntax::{Keys, Step, Within, lookahead, unquoted};
use crate::vocabulary::KEY_FILLER;

impl<'a> Reader<'a> {
    /// A cheap first look at an unknown key. Whether a field stays absent is known only at the end.
    #[inline]
    pub(super) fn may_hide_field(&mut self, object: &'a Object, key: &str) -> bool {
        let names_optional = |key: &str| {
            object.optional_words & shape::word_bits(key) != 0
                && optional(object).any(|field| is_named_in(field, key))
        };
        names_optional(key)
            || self.at_opener(Within::Object) && self.has_key(self.pos, names_optional)
    }

    fn is_blank(&self, member: &Member<'_>) -> bool {
        let value = &self.text[member.value.clone()];
        value == "\"\"" || unquoted::is_null(value)
    }

    /// Whether the object at `at` seems to give a value to the flattened field of `parent` that has
    /// this view, under any name.
    pub(super) fn gives_flattened(
        &mut self,
        at: usize,
        parent: &'a Object,
        view: View<'a>,
    ) -> bool {
        let fields = match &view.bare().shape.kind {
            Kind::Object(object) => view.fields(object),
            _ => Vec::new(),
        };
        self.members_at(at, Some(parent)).members.iter().any(|member| {
            let key = &*member.key;
            !self.is_blank(member)
                && (view.declares(key)
                    || !parent.declares(key) && {
                        let inner = self.members_at(member.value.start, None).members;
                        fields
                            .iter()
                            .any(|(field, view)| self.may_be_value_of(field, *view, member))
                            || !inner.is_empty()
                                && inner.iter().all(|inner| view.declares(&inner.key))
                    })
        })
    }

    /// Refuses each absent or null optional field that seems to be there under another key.
    #[cold]
    pub(super) fn misnamed_fields(&mut self, progress: &mut Progress<'a>) -> Step {
        let (object, start) = (progress.object, progress.frame.start);
        let (mut is_given, mut unknown) = (vec![false; object.fields.len()], Vec::new());
        for member in self.members_at(start, Some(object)).members {
            match progress.field_of(&member.key) {
                _ if self.is_blank(&member) || self.parent_claims(start, &member.key) => {}
                Some(index) if progress.seen.has(index) => is_given[index] = true,
                _ if object.flattened().any(|view| view.declares(&member.key)) => {}
                _ => unknown.push(member),
            }
        }
        let gives = |key: &str| object.find(key).is_some_and(|found| is_given[found.index()]);
        let mut missing: Vec<_> = optional(object).filter(|field| !gives(&field.key)).collect();
        for member in unknown {
            let mut inner = self.members_at(member.value.start, None).members;
            // An object that repeats a field is about something else, such as an employer.
            if inner.iter().any(|inner| gives(&inner.key)) {
                inner.clear();
            }
            self.spend(missing.len() * (1 + inner.len()))?;
            let is_here = |field: &mut &'a Field| {
                let view = View::of(&field.slot, self.defs);
                inner
                    .iter()
                    .chain([&member])
                    .any(|member| self.may_be_value_of(field, view, member))
            };
            for field in missing.extract_if(.., is_here).collect::<Vec<_>>() {
                let step = self.misplaced(field, member.at, &member.key);
                self.tally(&mut progress.status, step)?;
            }
        }
        Ok(())
    }

    fn misplaced(&mut self, field: &Field, at: usize, written: &str) -> Step {
        let (view, len) = (View::of(&field.slot, self.defs), self.notes.len());
        let issue =
            || Issue::of(IssueCode::MisnamedKey, view.expected(), Some(quote::text(written)));
        self.issue(at, issue).inspect_err(|_| self.notes.under_key(len, &field.key))
    }

    /// Whether the member shares a word with the field, and holds a value of its type, or several.
    fn may_be_value_of(&mut self, field: &Field, view: View<'a>, member: &Member<'_>) -> bool {
        if !is_named_in(field, &member.key) || self.is_blank(member) {
            return false;
        }
        let (element, mut value) = (view.element_or_self(), &self.text[member.value.clone()]);
        if lookahead::opener(value) == Some(Within::List) && !view.takes(Within::List) {
            value = lookahead::inside(value);
        }
        if let Some(form) = lookahead::opener(value) {
            return view.takes(form) || element.takes(form);
        }
        let is_bool = ["true", "false", "True", "False"].iter().any(|word| value.starts_with(word));
        let text = value.trim_matches(['"', '\'']);
        let has_whole_name =
            field.any_name(|name| shape::words(name).all(|word| share_word(word, &member.key)));
        element.any_form(&mut |form| match form.shape.kind {
            Kind::Any => true,
            Kind::Bool => is_bool || super::coerce::boolean(text).is_some(),
            _ if is_bool || lookahead::closer(value).is_some() => false,
            Kind::Integer { .. } | Kind::Float(_) | Kind::Formatted(_) => {
                text.contains(char::is_numeric)
            }
            Kind::Text | Kind::Union(_) => {
                has_whole_name || form.takes_free_text() || form.has_choice(text)
            }
            _ => false,
        })
    }

    /// Refuses the object from `start` to here if a string in it opens an absent field as a tag. The
    /// model then went on in its tool-call markup, and never closed the string.
    #[inline]
    pub(super) fn refuse_fields_in_strings(&mut self, object: &'a Object, start: usize) -> Step {
        match memchr::memchr(b'<', &self.bytes()[start..self.pos]) {
            Some(_) if !self.is_strict() => self.fields_in_strings(object, start),
            _ => Ok(()),
        }
    }

    #[cold]
    fn fields_in_strings(&mut self, object: &'a Object, start: usize) -> Step {
        let members = self.members_at(start, Some(object)).members;
        self.spend(0)?;
        let mut is_given = vec![false; object.fields.len()];
        let found = members.iter().filter_map(|member| object.find(&member.key));
        found.for_each(|found| is_given[found.index()] = true);
        for member in &members {
            let text = &self.text[member.value.clone()];
            let Some(text) = text.strip_prefix(['"', '\'']) else { continue };
            for (at, _) in text.match_indices('<') {
                let Some((name, len)) = opened_field(text, at) else { continue };
                if let Some(found) = object.find(name).filter(|found| !is_given[found.index()]) {
                    let field = &object.fields[found.index()];
                    return self.misplaced(field, member.value.start + 1 + at, &text[at..at + len]);
                }
            }
        }
        Ok(())
    }

    /// Whether a field that the object at `start` lacks stands in the objects that end it. If its
    /// closer is missing, that closer may as well be theirs.
    #[cold]
    pub(crate) fn ends_with_own_field(&mut self, start: usize, object: &'a Object) -> bool {
        let mut members = self.members_at(start, Some(object)).members;
        let given: std::collections::HashSet<_> =
            members.iter().filter_map(|member| Some(object.find(&member.key)?.index())).collect();
        let is_absent =
            |key: &str| object.find(key).is_some_and(|found| !given.contains(&found.index()));
        let field = members.last().and_then(|last| object.find(&last.key));
        let mut view = field.map(|found| View::of(&object.fields[found.index()].slot, self.defs));
        while let Some(last) = members.pop().filter(|_| self.spend(0).is_ok()) {
            members = self.members_at(last.value.start, None).members;
            let is_foreign = |key: &str| view.is_none_or(|view| !view.declares(key));
            if members.iter().any(|member| is_absent(&member.key) && is_foreign(&member.key)) {
                return true;
            }
            view = view.zip(members.last()).and_then(|(view, last)| view.field(&last.key));
        }
        false
    }
}

/// The field that the tag at `at` of a string would open, and the tag's length.
fn opened_field(text: &str, at: usize) -> Option<(&str, usize)> {
    let tag = Tag::parse(&text[at..]).filter(|tag| !tag.closes)?;
    let after = &text[at + tag.len..];
    let name = match tag.name {
        "arg_key" => &after[..after.bytes().take(80).position(|byte| byte == b'<')?],
        _ if tag.names_parameter() => tag.label(),
        // Markup that is the text itself, and a tag in a sentence, open nothing.
        _ if text.starts_with('<')
            || text[..at].ends_with([' ', '`']) && after.starts_with([' ', '`']) =>
        {
            return None;
        }
        name => tag.attributes.is_empty().then_some(name)?,
    };
    Some((name, tag.len))
}

fn optional(object: &Object) -> impl Iterator<Item = &Field> {
    object.fields.iter().filter(|field| !field.is_required() && !field.flattened)
}

fn is_named_in(field: &Field, key: &str) -> bool {
    field.any_name(|name| share_word(name, key))
}

/// Whether two keys have a word in common, in the singular or the plural, or fold alike.
pub(super) fn share_word(name: &str, key: &str) -> bool {
    const LONGEST_KEY: usize = 200;
    fn singular(word: &str) -> &str {
        word.strip_suffix(['s', 'S']).filter(|stem| stem.len() > 1).unwrap_or(word)
    }
    let is_same = |a: &str, b: &str| shape::folds_equal(singular(a), singular(b));
    key.len() <= LONGEST_KEY
        && (is_same(name, key)
            || shape::words(key).filter(|word| !KEY_FILLER.has(word)).any(|word| {
                is_same(name, word) || shape::words(name).any(|own| is_same(own, word))
            }))
}
