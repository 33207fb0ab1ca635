//! A place in a shape that can be kept between chunks, which a borrowed `View` can't.

use crate::shape::{
    self, Child, Field, Kind, Layout, Rules, ScopedRules, Shape, Shared, Slot, UNION_NESTING,
    Unknown, View,
};
use crate::syntax::Within;

#[derive(Clone)]
pub struct OwnedView {
    shape: Child,
    rules: Shared<Rules>,
    lists: usize,
}

/// What a key or an index leads to.
pub struct Member {
    /// The key under which it is shown.
    pub key: String,
    pub owned: OwnedView,
    pub field: Option<Field>,
    /// Several variants could own it, so a broken rule here proves nothing.
    pub is_guess: bool,
}

impl OwnedView {
    pub fn of(slot: &Slot) -> Self {
        Self { shape: slot.shape.clone(), rules: slot.rules.clone(), lists: 0 }
    }

    pub fn view<'a>(&'a self, defs: &'a [Shape]) -> View<'a> {
        View {
            shape: self.shape.get(defs),
            scoped: ScopedRules { rules: &self.rules, lists: self.lists },
            defs,
        }
    }

    fn bare(&self, defs: &[Shape]) -> Self {
        match &self.shape.get(defs).kind {
            Kind::Optional(child) => Self { shape: child.clone(), ..self.clone() }.bare(defs),
            Kind::Newtype(slot) => Self::of(slot).bare(defs),
            _ => self.clone(),
        }
    }

    fn inside(&self, child: &Child) -> Self {
        Self { shape: child.clone(), rules: self.rules.clone(), lists: self.lists + 1 }
    }

    pub fn element(&self, index: usize, defs: &[Shape]) -> Option<Member> {
        let list = self.bare(defs);
        let owned = match &list.shape.get(defs).kind {
            Kind::Any => list,
            Kind::List(inner) => list.inside(&inner.element),
            Kind::Tuple(slots) => Self::of(slots.get(index)?),
            Kind::Union(union) => {
                let bodies = union
                    .variants
                    .iter()
                    .filter(|variant| variant.untagged)
                    .filter_map(|variant| variant.body.as_ref());
                let mut lists =
                    bodies.map(Self::of).filter(|body| body.view(defs).list_element().is_some());
                return Some(Member { is_guess: true, ..lists.next()?.element(index, defs)? });
            }
            _ => return None,
        };
        Some(Member { key: String::new(), owned, field: None, is_guess: false })
    }

    /// `variant` is the one that the object's tag has named, if it has.
    pub fn member(&self, key: &str, variant: Option<usize>, defs: &[Shape]) -> Option<Member> {
        self.member_within(UNION_NESTING, key, variant, defs)
    }

    fn member_within(
        &self,
        levels: usize,
        key: &str,
        variant: Option<usize>,
        defs: &[Shape],
    ) -> Option<Member> {
        let (object, levels) = (self.bare(defs), levels.checked_sub(1)?);
        let under = |key: &str, owned| {
            Some(Member { key: key.to_owned(), owned, field: None, is_guess: false })
        };
        let inside = |slot: &Slot| Self::of(slot).member_within(levels, key, None, defs);
        match &object.shape.get(defs).kind {
            Kind::Any => under(key, object.clone()),
            Kind::Map { value, .. } => under(key, object.inside(value)),
            Kind::Object(inner) => match (inner.find(key), &inner.unknown) {
                (Some(found), _) => {
                    let field = &inner.fields[found.index()];
                    Some(Member {
                        field: Some(field.clone()),
                        ..under(&field.key, Self::of(&field.slot))?
                    })
                }
                (None, Unknown::Keep(slot)) => under(key, Self::of(slot)),
                (None, _) => inner
                    .fields
                    .iter()
                    .filter(|field| field.flattened)
                    .find_map(|field| inside(&field.slot)),
            },
            Kind::Union(union) => {
                let body = |index: usize| union.variants[index].body.as_ref();
                let keyed = || shape::find(&union.variants, key).filter(|_| union.tag().is_none());
                let variant = variant.or_else(|| keyed().map(shape::Match::index));
                let named = match variant
                    .map(|index| (union.layout(&union.variants[index]), body(index)))
                {
                    _ if union.is_tag(key) => {
                        let names = union
                            .tagged()
                            .map(|variant| shape::Allowed::Text(variant.name.clone()));
                        let tag = Self::of(&Slot::owned(
                            Kind::Text.into(),
                            Rules::new().allowed_owned(names),
                        ));
                        let is_guess = union.has_untagged
                            || union
                                .tagged()
                                .any(|variant| variant.other || !variant.labels.aliases.is_empty());
                        return Some(Member { is_guess, ..under(union.tag()?, tag)? });
                    }
                    Some((Layout::Object { data_key: None, .. }, body)) => return inside(body?),
                    Some((Layout::Object { data_key: Some(data_key), .. }, Some(body)))
                        if union.is_own_key(key) =>
                    {
                        under(data_key, Self::of(body))
                    }
                    _ => None,
                };
                let shares_keys = |variant: &&shape::Variant| {
                    matches!(
                        union.layout(variant),
                        Layout::Untagged | Layout::Object { data_key: None, .. }
                    )
                };
                let bodies = union
                    .variants
                    .iter()
                    .filter(shares_keys)
                    .filter_map(|variant| variant.body.as_ref());
                let mut objects = bodies.filter(|body| View::of(body, defs).takes(Within::Object));
                let declaring = objects.clone().find(|body| View::of(body, defs).declares(key));
                named.or_else(|| {
                    Some(Member {
                        is_guess: true,
                        ..inside(declaring.or_else(|| objects.next())?)?
                    })
                })
            }
            _ => None,
        }
    }

    /// The variant that `name` is, if `key` is this union's tag.
    pub fn tagged_variant(&self, key: &str, name: &str, defs: &[Shape]) -> Option<usize> {
        let Kind::Union(union) = &self.view(defs).bare().shape.kind else { return None };
        shape::find(&union.variants, name).filter(|_| union.is_tag(key)).map(shape::Match::index)
    }
}
