use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::index::KeyIndex;
use super::{
    Kind, Labels, Match, Named, Shared, Slot, Text, View, find, fold, names_in, word_bits,
};
use crate::syntax::scan::same;
use crate::syntax::{KeyLiteral, Keys, unquoted};

/// What happens when a field is missing: absent, `null` or `""`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// It is an issue.
    #[default]
    Required,
    /// The field is `None`, and `null` in normalised JSON.
    Nullable,
    /// The field is `None`, and has no key in normalised JSON.
    Omittable,
    /// The field is `""`.
    Blankable,
}

#[derive(Clone)]
pub struct Object {
    pub fields: Shared<[Field]>,
    pub unknown: Unknown,
    pub has_flattened: bool,
    /// The `word_bits` of its optional fields' names.
    pub optional_words: u64,
    /// JSON Schema's `properties` with no `type`, which lets any other value pass.
    pub or_any_other: bool,
    /// Its JSON Schema says in so many words that there may be other keys.
    pub invites_others: bool,
    pub blank: Option<Arc<Blank>>,
    pub index: KeyIndex,
    /// In a large object, the fields that each folded name may stand for.
    by_folded_name: Option<Arc<HashMap<String, Vec<usize>>>>,
    /// The key and the value that `#[serde(tag)]` adds to a struct.
    pub tag: Option<(&'static str, &'static str)>,
    /// The keys that serde may write, and that are never read.
    pub skipped: &'static [&'static str],
    /// One bit for each of the first 64 fields that is required or flattened.
    pub required: u64,
}

/// A JSON object with every declared key. Cloning it is much faster than inserting them.
pub struct Blank {
    pub members: Map<String, Value>,
    /// The index of each member's field.
    pub order: Vec<usize>,
}

impl Blank {
    fn of(fields: &[Field]) -> Self {
        let indexed =
            fields.iter().enumerate().map(|(index, field)| (field.key.to_string(), index.into()));
        let mut members: Map<String, Value> = indexed.collect();
        let order = members
            .values_mut()
            .filter_map(|index| Some(index.take().as_u64()? as usize))
            .collect();
        Self { members, order }
    }
}

/// What becomes of a key that is not declared.
#[derive(Clone)]
pub enum Unknown {
    Skip,
    Deny,
    Keep(Slot),
}

#[derive(Clone)]
pub struct Field {
    pub literal: KeyLiteral,
    pub key: Text,
    pub slot: Slot,
    pub labels: Shared<Labels>,
    pub presence: Presence,
    /// Whether `null` is a value here, which a default does not replace.
    pub takes_null: bool,
    pub has_default: bool,
    /// As in JSON Schema, only an absent key is missing. To take more for that is a coercion.
    pub verbatim: bool,
    /// Its own fields stand among those of its parent.
    pub flattened: bool,
}

impl Object {
    pub const fn new(fields: &'static [Field], unknown: Unknown) -> Self {
        let (has_flattened, or_any_other, index) = (false, false, KeyIndex::EMPTY);
        let mut object = Self {
            fields: Shared::Static(fields),
            unknown,
            has_flattened,
            optional_words: 0,
            or_any_other,
            blank: None,
            invites_others: false,
            by_folded_name: None,
            tag: None,
            skipped: &[],
            index,
            required: 0,
        };
        let mut at = 0;
        while at < fields.len() {
            let field = &fields[at];
            if let (Some(key), Some(labels)) = (field.key.constant(), field.labels.constant())
                && let (Some(label), Some(aliases)) =
                    (labels.label.constant(), labels.aliases.constant())
            {
                object.note_field(field, at, key, label);
                let mut rest = aliases;
                while let [alias, others @ ..] = rest
                    && let Some(alias) = alias.constant()
                {
                    object.note_name(field, at, alias);
                    rest = others;
                }
            }
            at += 1;
        }
        object
    }

    const fn note_field(&mut self, field: &Field, at: usize, key: &str, label: &str) {
        self.has_flattened |= field.flattened;
        if at < 64 && (field.is_required() || field.flattened || field.needs_its_key()) {
            self.required |= 1 << at;
        }
        self.index.add_initial(key, at);
        self.note_name(field, at, key);
        if !label.is_empty() {
            self.note_name(field, at, label);
        }
    }

    const fn note_name(&mut self, field: &Field, at: usize, name: &str) {
        self.index.add(name, at);
        if !field.is_required() {
            self.optional_words |= word_bits(name);
        }
    }

    /// The field that `key` names.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(&self, key: &str) -> Option<Match> {
        let (fields, mut candidates) = (&*self.fields, self.index.candidates(key));
        if candidates == 0 {
            return None;
        }
        while let Some(field) =
            fields.get(candidates.trailing_zeros() as usize).filter(|_| candidates != 0)
        {
            if same(&field.key, key) && !field.flattened {
                return Some(Match::Exact(candidates.trailing_zeros() as usize));
            }
            candidates &= candidates - 1;
        }
        match &self.by_folded_name {
            Some(index) => self.find_among_many(index, key),
            None => find(fields, key),
        }
    }

    #[inline(never)]
    fn find_among_many(&self, index: &HashMap<String, Vec<usize>>, key: &str) -> Option<Match> {
        let places = index
            .get(&fold(key))
            .or_else(|| index.get(&fold(key.trim_end().strip_suffix(':')?)))?;
        let fields: Vec<&Field> = places.iter().map(|at| &self.fields[*at]).collect();
        Some(match find(&fields, key)? {
            Match::Exact(at) => Match::Exact(places[at]),
            Match::Loose(at) => Match::Loose(places[at]),
        })
    }

    #[inline]
    pub fn is_large(&self) -> bool {
        self.fields.len() > 64
    }

    #[must_use]
    pub const fn tagged(mut self, key: &'static str, name: &'static str) -> Self {
        self.tag = Some((key, name));
        self
    }

    #[must_use]
    pub const fn skipping(mut self, keys: &'static [&'static str]) -> Self {
        self.skipped = keys;
        self
    }

    pub fn owned(fields: impl IntoIterator<Item = Field>, unknown: Unknown) -> Self {
        let fields: Shared<[Field]> = fields.into_iter().collect();
        let may_be_absent = fields.iter().filter(|field| field.presence == Presence::Omittable);
        // Taking many keys out again would cost more than the blank saves.
        let blank =
            (2 * may_be_absent.count() <= fields.len()).then(|| Arc::new(Blank::of(&fields)));
        let mut object = Self { fields: fields.clone(), blank, ..Self::new(&[], unknown) };
        for (at, field) in fields.iter().enumerate() {
            object.note_field(field, at, &field.key, &field.labels.label);
            field.labels.aliases.iter().for_each(|alias| object.note_name(field, at, alias));
        }
        if object.is_large() {
            let mut index = HashMap::<_, Vec<_>>::new();
            for (at, field) in fields.iter().enumerate() {
                let names =
                    [&field.key, &field.labels.label].into_iter().chain(&*field.labels.aliases);
                for name in names.enumerate().filter(|(nth, name)| *nth == 0 || !name.is_empty()) {
                    let places = index.entry(fold(name.1)).or_default();
                    places.extend((places.last() != Some(&at)).then_some(at));
                }
            }
            object.by_folded_name = Some(Arc::new(index));
        }
        object
    }

    #[must_use]
    pub fn or_any_other(self, or_any_other: bool) -> Self {
        Self { or_any_other, ..self }
    }

    /// Only derived types flatten, and they need no definitions.
    pub fn flattened(&self) -> impl Iterator<Item = View<'_>> {
        let fields = self.fields.iter().filter(|field| field.flattened);
        fields.map(|field| View::of(&field.slot, &[]))
    }

    /// Whether a flattened map takes whatever keys are left.
    pub fn has_catch_all(&self) -> bool {
        self.flattened().any(|view| match &view.bare().shape.kind {
            Kind::Object(inner) => inner.has_catch_all(),
            kind => matches!(kind, Kind::Map { .. } | Kind::Any),
        })
    }
}

impl Keys for Object {
    fn declares(&self, key: &str) -> bool {
        self.find(key).is_some()
            || self.has_flattened && self.flattened().any(|view| view.declares(key))
    }
}

impl Field {
    pub const fn new(
        key: &'static str,
        slot: Slot,
        labels: &'static Labels,
        presence: Presence,
    ) -> Self {
        Self {
            literal: KeyLiteral::new(key),
            key: Shared::Static(key),
            slot,
            labels: Shared::Static(labels),
            presence,
            takes_null: false,
            has_default: false,
            verbatim: false,
            flattened: false,
        }
    }

    pub fn owned(key: &str, slot: Slot, labels: Labels, presence: Presence) -> Self {
        let unnamed = Self::new("", slot, Labels::NONE, presence);
        Self { literal: KeyLiteral::new(key), key: key.into(), labels: labels.into(), ..unnamed }
    }

    #[must_use]
    pub const fn with_default(mut self) -> Self {
        self.has_default = true;
        self.takes_null = matches!(self.presence, Presence::Nullable | Presence::Omittable);
        self
    }

    #[must_use]
    pub const fn flatten(mut self) -> Self {
        // No literal matches a key that holds a quote.
        (self.flattened, self.literal) = (true, KeyLiteral::new("\""));
        self
    }

    /// Whether `text` is `___`, or this field's own name in brackets.
    pub fn is_placeholder(&self, text: &str) -> bool {
        unquoted::is_blank_to_fill(text, |inside| self.any_name(|name| names_in(inside, name)))
    }

    /// Whether `null` plainly means that the field is missing, and that is fine.
    #[inline]
    pub fn is_none_when_null(&self) -> bool {
        self.presence != Presence::Required && !self.takes_null && !self.verbatim
    }

    /// Whether it takes a coercion to read an absent key as `null`.
    #[inline]
    pub const fn needs_its_key(&self) -> bool {
        self.verbatim && matches!(self.presence, Presence::Nullable)
    }

    #[inline]
    pub const fn is_required(&self) -> bool {
        matches!(self.presence, Presence::Required) && !self.has_default
    }
}

impl Named for Field {
    #[inline]
    fn name(&self) -> Option<&str> {
        (!self.flattened).then_some(&*self.key)
    }

    #[inline]
    fn labels(&self) -> &Labels {
        &self.labels
    }
}
