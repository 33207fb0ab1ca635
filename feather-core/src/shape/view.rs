//! Questions about a shape where it stands.

use super::{
    Child, Count, Field, Kind, Layout, Named, Object, ScopedRules, Shape, Slot, Tagging, Union,
    Unknown, Variant,
};
use crate::report::{Expected, Locale, ValueType};
use crate::syntax::{Keys, Within};

/// How many unions may stand directly inside one another. An enum can hold itself untagged.
pub(crate) const UNION_NESTING: usize = 12;

/// A shape, the rules that it has here, and the definitions that its children may refer to.
// In this order, `defs` can be loaded at once from a fresh copy.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct View<'a> {
    pub defs: &'a [Shape],
    pub scoped: ScopedRules<'a>,
    pub shape: &'a Shape,
}

impl Child {
    #[inline]
    pub fn get<'a>(&'a self, defs: &'a [Shape]) -> &'a Shape {
        match self {
            Self::Static(shape) => shape(),
            Self::Owned(shape) => shape,
            Self::Defined(index) => &defs[*index],
        }
    }
}

impl<'a> View<'a> {
    #[inline]
    pub const fn root(shape: &'a Shape) -> Self {
        Self { shape, scoped: ScopedRules::NONE, defs: &[] }
    }

    #[inline]
    pub fn of(slot: &'a Slot, defs: &'a [Shape]) -> Self {
        Self { shape: slot.shape.get(defs), scoped: slot.scoped(), defs }
    }

    #[inline]
    pub fn slot(self, slot: &'a Slot) -> Self {
        Self::of(slot, self.defs)
    }

    /// An element of this list, or a value of this map.
    #[inline]
    pub fn element(self, child: &'a Child) -> Self {
        Self { shape: child.get(self.defs), scoped: self.scoped.for_elements(), ..self }
    }

    pub fn map_key(self, child: &'a Child) -> Self {
        Self { shape: child.get(self.defs), scoped: ScopedRules::NONE, ..self }
    }

    /// What an `Option` or a newtype holds.
    #[inline]
    pub fn inner(self) -> Option<Self> {
        match &self.shape.kind {
            Kind::Optional(child) => Some(Self { shape: child.get(self.defs), ..self }),
            Kind::Newtype(slot) => Some(self.slot(slot)),
            _ => None,
        }
    }

    /// What a newtype holds.
    #[inline]
    pub fn content(self) -> Self {
        self.inner().unwrap_or(self)
    }

    /// This view, and each one inside its `Option`s and newtypes.
    #[inline]
    pub fn layers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |view| view.inner())
    }

    #[inline]
    pub fn bare(self) -> Self {
        self.layers().last().unwrap_or(self)
    }

    pub fn list_element(self) -> Option<Self> {
        let list = self.bare();
        match &list.shape.kind {
            Kind::List(inner) => Some(list.element(&inner.element)),
            _ => None,
        }
    }

    /// One element if this is a list, and else this value itself.
    pub fn element_or_self(self) -> Self {
        self.list_element().unwrap_or(self)
    }

    /// The places of a tuple, or of a list whose first elements have shapes of their own. With them
    /// comes the shape of any further elements, unless that is left open.
    pub fn positions(self) -> Option<(&'a [Slot], Option<Self>)> {
        match &self.shape.kind {
            Kind::Tuple(slots) => Some((slots, None)),
            Kind::List(list) if !list.prefix.is_empty() => {
                let rest = self.element(&list.element);
                Some((
                    &list.prefix,
                    Some(rest).filter(|rest| !matches!(rest.shape.kind, Kind::Any)),
                ))
            }
            _ => None,
        }
    }

    /// The field that `key` names, if this is an object.
    pub fn field(self, key: &str) -> Option<Self> {
        let Kind::Object(object) = &self.bare().shape.kind else { return None };
        object.find(key).map(|found| self.slot(&object.fields[found.index()].slot))
    }

    /// What stands under `key`, in the first form of this value that may have it.
    pub fn member(self, key: &str) -> Option<Self> {
        let mut found = None;
        self.any_form(&mut |view| {
            found = match &view.shape.kind {
                Kind::Object(object) => view
                    .field(key)
                    .or_else(|| object.flattened().find_map(|inner| inner.member(key)))
                    .or(match &object.unknown {
                        Unknown::Keep(slot) => Some(view.slot(slot)),
                        _ => None,
                    }),
                Kind::Map { value, .. } => Some(view.element(value)),
                Kind::Union(union) => union.tagged().find_map(|variant| {
                    match (union.layout(variant), view.slot(variant.body.as_ref()?)) {
                        (Layout::Object { data_key: Some(own), .. }, body) => {
                            super::folds_equal(own, key).then_some(body)
                        }
                        (_, body) => body.field(key),
                    }
                }),
                _ => None,
            };
            found.is_some_and(|found| !matches!(found.shape.kind, Kind::Any))
        });
        found
    }

    /// What stands at `index`, in the first form of this value that is a list.
    pub fn item(self, index: usize) -> Option<Self> {
        let mut found = None;
        self.any_form(&mut |view| {
            let positioned = view.positions().and_then(|(slots, _)| slots.get(index));
            found = positioned.map(|slot| view.slot(slot)).or(view.list_element());
            found.is_some()
        });
        found.or_else(|| self.slot(&self.only_list_field()?.slot).list_element())
    }

    /// The only field of this object, if that is a list.
    pub fn only_list_field(self) -> Option<&'a Field> {
        let Kind::Object(object) = &self.bare().shape.kind else { return None };
        let [only] = &*object.fields else { return None };
        self.slot(&only.slot).list_element().map(|_| only)
    }

    pub fn is_optional(self) -> bool {
        self.layers().any(|view| matches!(view.shape.kind, Kind::Optional(_)))
    }

    pub fn item_count(self) -> Count {
        match &self.shape.kind {
            Kind::List(list) => list.len.map_or(self.scoped.items(), Count::exactly),
            Kind::Tuple(slots) => Count::exactly(slots.len()),
            _ => self.scoped.items(),
        }
    }

    /// Whether `test` holds for this bare shape, or that of any untagged variant in it.
    #[inline]
    pub fn any_form(self, test: &mut impl FnMut(Self) -> bool) -> bool {
        match self.shape.kind {
            Kind::Optional(_) | Kind::Newtype(_) | Kind::Union(_) => {
                self.any_form_within(UNION_NESTING, test)
            }
            _ => test(self),
        }
    }

    fn any_form_within(self, levels: usize, test: &mut dyn FnMut(Self) -> bool) -> bool {
        let view = self.bare();
        test(view)
            || match &view.shape.kind {
                Kind::Union(union) if union.has_untagged && levels > 0 => {
                    union.variants.iter().any(|variant| {
                        let body = variant.body.as_ref().filter(|_| variant.untagged);
                        body.is_some_and(|body| view.slot(body).any_form_within(levels - 1, test))
                    })
                }
                _ => false,
            }
    }

    /// Whether a value may be written as an object, as a list, or (`Root`) as a scalar.
    pub fn takes(self, form: Within) -> bool {
        self.any_form(&mut |view| match &view.shape.kind {
            Kind::Any => true,
            Kind::Object(_) | Kind::Map { .. } => form == Within::Object,
            Kind::List(_) | Kind::Tuple(_) => form == Within::List,
            Kind::Union(union) => {
                union.variants.iter().any(|variant| union.form_of(variant) == Some(form))
            }
            _ => form == Within::Root,
        })
    }

    /// Whether an object with any keys at all may be a value.
    pub fn takes_any_keys(self) -> bool {
        self.any_form(&mut |view| match &view.shape.kind {
            Kind::Object(object) => {
                object.fields.iter().all(|field| field.flattened) && object.has_catch_all()
            }
            kind => matches!(kind, Kind::Any | Kind::Map { .. }),
        })
    }

    /// Whether any text at all may be a value.
    pub fn takes_free_text(self) -> bool {
        self.any_form(&mut |view| match view.shape.kind {
            Kind::Text => view.scoped.rules.allowed.is_empty(),
            _ => matches!(view.shape.kind, Kind::Any),
        })
    }

    /// Whether the value is any text, and nothing else.
    pub fn is_free_text(self) -> bool {
        matches!(self.bare().shape.kind, Kind::Text) && self.takes_free_text()
    }

    /// Whether `word` is one of the choices.
    pub fn has_choice(self, word: &str) -> bool {
        self.any_form(&mut |view| match &view.shape.kind {
            Kind::Union(union) => {
                super::find(&union.variants, word).is_some()
                    || union.variant_of_number(word).is_some()
            }
            _ => super::find(&view.scoped.rules.allowed, word).is_some(),
        })
    }

    /// Whether `word` is a value, as text.
    pub fn takes_word(self, word: &str) -> bool {
        match self.layers().find_map(|view| view.scoped.rules.takes_word) {
            Some(parses) => parses(word),
            None => self.takes_free_text() || self.has_choice(word),
        }
    }

    /// Whether `""` is a value, and does not mean that the field is missing.
    pub fn takes_empty(self) -> bool {
        self.any_form(&mut |view| match view.shape.kind {
            Kind::Text if view.scoped.rules.allow_empty => true,
            Kind::Any => view.scoped.rules.allow_empty || !self.is_optional(),
            _ => false,
        }) || self.has_choice("")
    }

    /// Whether `null` is a value in its own right, and does not mean that the field is missing.
    pub fn takes_null(self) -> bool {
        !self.is_optional()
            && self.any_form(&mut |view| match &view.shape.kind {
                Kind::Union(union) => union.variants.iter().any(|variant| {
                    variant.untagged
                        && variant.body.as_ref().is_none_or(|body| view.slot(body).is_optional())
                }),
                kind => matches!(kind, Kind::Any | Kind::Null),
            })
    }

    pub fn declares(self, key: &str) -> bool {
        self.any_form(&mut |view| match &view.shape.kind {
            Kind::Object(object) => object.declares(key),
            Kind::Union(union) => union.declares(key),
            _ => false,
        })
    }

    /// The fields of an object, with those of flattened structs in their place.
    pub fn fields(self, object: &'a Object) -> Vec<(&'a Field, Self)> {
        let mut fields = Vec::with_capacity(object.fields.len());
        for field in &*object.fields {
            let view = self.slot(&field.slot);
            match &view.bare().shape.kind {
                Kind::Object(inner) if field.flattened => fields.extend(view.fields(inner)),
                _ => fields.push((field, view)),
            }
        }
        fields
    }

    /// The first thing that `said` finds in this type or, failing that, in its elements.
    fn inherited<T>(self, said: impl Fn(&'a Shape) -> Option<T>) -> Option<T> {
        let outward_in = std::iter::successors(Some(self), |view| match &view.shape.kind {
            Kind::List(super::List { element, .. }) | Kind::Map { value: element, .. } => {
                Some(view.element(element))
            }
            _ => view.inner(),
        });
        outward_in.take(UNION_NESTING).find_map(|view| said(view.shape))
    }

    pub fn locale(self) -> Locale {
        self.inherited(|shape| shape.info.locale).unwrap_or_default()
    }

    pub fn instruction(self) -> Option<&'a str> {
        self.inherited(|shape| Some(&*shape.info.instruction).filter(|text| !text.is_empty()))
    }

    pub fn value_type(self) -> ValueType {
        match &self.bare().shape.kind {
            Kind::Null => ValueType::Null,
            Kind::Bool => ValueType::Bool,
            Kind::Integer { .. } => ValueType::Integer,
            Kind::Float(_) => ValueType::Number,
            Kind::Text => ValueType::Text,
            Kind::Formatted(format) => format.of,
            Kind::List(_) | Kind::Tuple(_) => ValueType::List,
            Kind::Object(_) | Kind::Map { .. } => ValueType::Object,
            Kind::Union(union) if !union.has_untagged && !self.takes(Within::Object) => {
                ValueType::Text
            }
            Kind::Union(union) if !union.has_untagged && !self.takes(Within::Root) => {
                ValueType::Object
            }
            Kind::Any | Kind::Union(_) | Kind::Optional(_) | Kind::Newtype(_) => ValueType::Any,
        }
    }

    /// The tagged variants of this union that the field's `allowed_values` leave.
    #[inline]
    pub fn admits_variant(self, variant: &Variant) -> bool {
        let allowed = &self.scoped.rules.allowed;
        allowed.is_empty() || allowed.iter().any(|value| value.name() == variant.name())
    }

    /// What a value should be, as an issue says it.
    pub fn expected(self) -> Expected {
        if !matches!(self.bare().shape.kind, Kind::Union(_)) {
            return self.bare().expected_by_rules();
        }
        let mut options = Vec::new();
        self.any_form(&mut |view| {
            for option in view.expected_here() {
                let is_new = !options.contains(&option);
                match (options.last_mut(), option) {
                    (Some(Expected::OneOf(values)), Expected::OneOf(more)) => values.extend(more),
                    (_, option) if is_new => options.push(option),
                    _ => {}
                }
            }
            false
        });
        match options.len() {
            0 | 1 => options.pop().unwrap_or(Expected::Nothing),
            _ => Expected::Either(options),
        }
    }

    fn expected_by_rules(self) -> Expected {
        let (rules, of) = (self.scoped.rules, self.value_type());
        let scoped = rules.one_of().or_else(|| rules.range(of));
        scoped.filter(|_| self.takes(Within::Root)).unwrap_or(Expected::Type(of))
    }

    fn expected_here(self) -> Vec<Expected> {
        let Kind::Union(union) = &self.shape.kind else { return vec![self.expected_by_rules()] };
        let names = |form| {
            union.names(|variant| {
                union.form_of(variant) == Some(form) && self.admits_variant(variant)
            })
        };
        let (words, keys) = (names(Within::Root), names(Within::Object));
        let object = match union.tagging {
            _ if keys.is_empty() => None,
            Tagging::External => Some(Expected::OneKeyOf(keys)),
            _ => Some(Expected::Type(ValueType::Object)),
        };
        let null = union.variants.iter().any(|variant| variant.untagged && variant.body.is_none());
        let words = (!words.is_empty()).then_some(Expected::OneOf(words));
        [words, object, null.then_some(Expected::Type(ValueType::Null))]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Keys for View<'_> {
    fn declares(&self, key: &str) -> bool {
        View::declares(*self, key)
    }
}

impl Union {
    /// How a variant is written, unless that is up to its body.
    pub fn form_of(&self, variant: &Variant) -> Option<Within> {
        match self.layout(variant) {
            Layout::Untagged if variant.body.is_some() => None,
            Layout::Untagged | Layout::Name => Some(Within::Root),
            Layout::Object { .. } => Some(Within::Object),
        }
    }
}
