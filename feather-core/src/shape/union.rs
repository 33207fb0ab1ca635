use serde_json::Value;

use super::{Labels, Named, Shared, Slot, Text, View, find, folds_equal};
use crate::report::quote;
use crate::syntax::Keys;

/// An enum. One with no data is a choice.
#[derive(Clone)]
pub struct Union {
    pub tagging: Tagging,
    pub variants: Shared<[Variant]>,
    pub has_untagged: bool,
    /// The variant that a number stands for, where serde writes the enum so.
    pub by_number: Option<fn(&Value) -> Option<usize>>,
}

/// Where a variant's name is written, as in serde.
#[derive(Clone)]
pub enum Tagging {
    External,
    Internal { tag: Text },
    Adjacent { tag: Text, content: Text },
}

#[derive(Clone)]
pub struct Variant {
    pub name: Text,
    pub labels: Shared<Labels>,
    /// `None` for a variant with no data.
    pub body: Option<Slot>,
    pub untagged: bool,
    /// It stands for any name that no other variant has.
    pub other: bool,
}

/// How one variant is written in JSON.
#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// As its data alone, or `null` if it has none.
    Untagged,
    /// As its name, in a string.
    Name,
    /// As an object, with its name under any `tag`. Its data stands under `data_key`, or else its
    /// fields stand beside the tag.
    Object { tag: Option<&'a str>, data_key: Option<&'a str> },
}

impl Union {
    pub fn layout<'a>(&'a self, variant: &'a Variant) -> Layout<'a> {
        let data_key = match (&self.tagging, &variant.body) {
            _ if variant.untagged => return Layout::Untagged,
            (Tagging::External, None) => return Layout::Name,
            (Tagging::External, Some(_)) => Some(&*variant.name),
            (Tagging::Adjacent { content, .. }, Some(_)) => Some(&**content),
            _ => None,
        };
        Layout::Object { tag: self.tag(), data_key }
    }

    pub const fn new(tagging: Tagging, variants: &'static [Variant]) -> Self {
        let (mut has_untagged, mut index) = (false, 0);
        while index < variants.len() {
            has_untagged |= variants[index].untagged;
            index += 1;
        }
        Self { tagging, variants: Shared::Static(variants), has_untagged, by_number: None }
    }

    pub fn owned(tagging: Tagging, variants: impl IntoIterator<Item = Variant>) -> Self {
        let variants: Shared<[Variant]> = variants.into_iter().collect();
        Self {
            tagging,
            by_number: None,
            has_untagged: variants.iter().any(|variant| variant.untagged),
            variants,
        }
    }

    #[must_use]
    pub const fn numbered(mut self, by_number: fn(&Value) -> Option<usize>) -> Self {
        self.by_number = Some(by_number);
        self
    }

    pub fn variant_of_number(&self, text: &str) -> Option<usize> {
        self.by_number?(&Value::Number(text.parse().ok()?))
    }

    pub fn tag(&self) -> Option<&str> {
        match &self.tagging {
            Tagging::External => None,
            Tagging::Internal { tag } | Tagging::Adjacent { tag, .. } => Some(tag),
        }
    }

    pub fn tagged(&self) -> impl Iterator<Item = &Variant> {
        self.variants.iter().filter(|variant| !variant.untagged)
    }

    /// The names, as JSON, of the tagged variants that `wanted` picks.
    pub fn names(&self, wanted: impl Fn(&Variant) -> bool) -> Vec<String> {
        let variants = self.tagged().filter(|variant| wanted(variant));
        variants.map(|variant| quote::literal(&variant.name)).collect()
    }

    #[inline]
    pub fn is_tag(&self, key: &str) -> bool {
        self.tag().is_some_and(|tag| tag == key || folds_equal(tag, key))
    }

    /// Whether `key` is the tag, the content, or an externally tagged variant.
    pub fn is_own_key(&self, key: &str) -> bool {
        match &self.tagging {
            Tagging::External => find(&self.variants, key).is_some(),
            Tagging::Internal { .. } => self.is_tag(key),
            Tagging::Adjacent { content, .. } => {
                self.is_tag(key) || **content == *key || folds_equal(content, key)
            }
        }
    }
}

impl Keys for Union {
    /// Only built and derived unions are tagged, and they need no definitions.
    fn declares(&self, key: &str) -> bool {
        let mut bodies = self.tagged().filter_map(|variant| variant.body.as_ref());
        self.is_own_key(key)
            || matches!(self.tagging, Tagging::Internal { .. })
                && bodies.any(|body| View::of(body, &[]).declares(key))
    }
}

impl Variant {
    pub const fn new(
        name: &'static str,
        labels: &'static Labels,
        body: Option<Slot>,
        untagged: bool,
        other: bool,
    ) -> Self {
        Self { name: Shared::Static(name), labels: Shared::Static(labels), body, untagged, other }
    }

    pub fn untagged(body: Slot) -> Self {
        Self::new("", Labels::NONE, Some(body), true, false)
    }
}

impl Named for Variant {
    #[inline]
    fn name(&self) -> Option<&str> {
        (!self.untagged).then_some(&*self.name)
    }

    #[inline]
    fn labels(&self) -> &Labels {
        &self.labels
    }
}
