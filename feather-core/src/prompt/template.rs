//! The default style: JSON with types in place of values. A comment says only what the type
//! does not.

use super::layout::{self, Item, Node};
use super::names::Names;
use crate::report::{Phrase, ValueType, quote};
use crate::shape::wording::Wording;
use crate::shape::{Field, Kind, Layout, Object, Presence, Union, Unknown, Variant, View};
use crate::syntax::Within;

struct Template<'a> {
    names: Names<'a>,
    wording: Wording,
}

/// The answer's form, and then the definition of each type that it names.
pub fn render(root: View<'_>, wording: Wording) -> Vec<String> {
    let template = Template { names: Names::of(root), wording };
    let spelt_out = |view| {
        layout::render(&Item {
            key: None,
            node: template.content(view),
            comment: wording.rules(view, false),
        })
    };
    let mut parts = vec![spelt_out(root)];
    for repeated in &template.names.defined {
        let is_root = repeated.view.shape.identity() == root.shape.identity();
        let heading = wording.say(if is_root {
            Phrase::SameForm(&repeated.name)
        } else {
            Phrase::Definition(&repeated.name)
        });
        parts.push(if is_root {
            heading
        } else {
            format!("{heading}\n{}", spelt_out(repeated.view))
        });
    }
    parts
}

impl Template<'_> {
    fn node(&self, view: View<'_>) -> Node {
        self.names
            .get(view)
            .filter(|_| view.scoped.rules.allowed.is_empty())
            .map_or_else(|| self.content(view), Node::leaf)
    }

    fn content(&self, view: View<'_>) -> Node {
        let allowed = &view.scoped.rules.allowed;
        match &view.shape.kind {
            Kind::Optional(_) if view.content().is_optional() => self.node(view.content()),
            Kind::Optional(_) => {
                either([self.node(view.content()).into(), Node::leaf("null").into()])
            }
            Kind::Newtype(_) => self.node(view.content()),
            Kind::List(list) if list.prefix.is_empty() => {
                Node::List(vec![self.node(view.element(&list.element)).into()])
            }
            Kind::List(_) | Kind::Tuple(_) => {
                let (slots, rest) = view.positions().unwrap_or_default();
                let elements = slots.iter().map(|slot| view.slot(slot)).chain(rest);
                Node::List(elements.map(|element| self.positional(element)).collect())
            }
            Kind::Map { key, value } => {
                Node::Object(vec![self.entry(Some(view.map_key(key)), view.element(value))])
            }
            Kind::Object(object) => Node::Object(self.members(view, object)),
            Kind::Union(union) => {
                let variants = union.variants.iter().filter(|variant| view.admits_variant(variant));
                either(variants.map(|variant| self.variant(view, union, variant)))
            }
            _ if !allowed.is_empty() => {
                either(allowed.iter().map(|value| Node::Leaf(value.literal()).into()))
            }
            _ => Node::leaf(match view.value_type() {
                ValueType::Any => "any",
                ValueType::Null => "null",
                ValueType::Bool => "bool",
                ValueType::Integer => "int",
                ValueType::Number | ValueType::Decimal => "float",
                _ => "string",
            }),
        }
    }

    fn positional(&self, view: View<'_>) -> Item {
        Item { key: None, node: self.node(view), comment: self.wording.rules(view, false) }
    }

    fn entry(&self, key: Option<View<'_>>, value: View<'_>) -> Item {
        let expected = key.filter(|key| !key.takes_free_text()).map(View::expected);
        let comment = self.wording.say(Phrase::AnyKeys(expected.as_ref()));
        Item { key: Some("\"<key>\"".into()), node: self.node(value), comment }
    }

    fn members(&self, view: View<'_>, object: &Object) -> Vec<Item> {
        let tag = |(key, name)| Item {
            key: Some(quote::literal(key)),
            ..Node::Leaf(quote::literal(name)).into()
        };
        let mut members = Vec::from_iter(object.tag.map(tag));
        for field in &*object.fields {
            let view = view.slot(&field.slot);
            if field.flattened {
                members.extend(self.spread(view));
            } else {
                members.push(self.field(field, view));
            }
        }
        if let Unknown::Keep(slot) = &object.unknown
            && !matches!(view.slot(slot).shape.kind, Kind::Any)
        {
            members.push(self.entry(None, view.slot(slot)));
        }
        members
    }

    /// The members that a flattened field, or a variant's data, adds to the object around it.
    fn spread(&self, view: View<'_>) -> Vec<Item> {
        let mut members = match self.content(view.bare()) {
            Node::Object(members) => members,
            Node::Leaf(_) | Node::List(_) => Vec::new(),
            node @ Node::Either(_) => {
                vec![Item { key: None, node, comment: self.wording.say(Phrase::MergeOne) }]
            }
        };
        for member in members.iter_mut().filter(|_| view.is_optional()) {
            member.comment = self.wording.join([
                std::mem::take(&mut member.comment),
                self.wording.say(Phrase::OmitIfMissing),
            ]);
        }
        members
    }

    fn field(&self, field: &Field, view: View<'_>) -> Item {
        let wording = self.wording;
        let says_null = field.presence == Presence::Nullable || field.takes_null;
        let shown = if says_null || !matches!(view.shape.kind, Kind::Optional(_)) {
            view
        } else {
            view.content()
        };
        let comment = wording.join([
            wording.sentence(&field.labels.label),
            wording.description(field, view),
            wording.rules(view, false),
            wording.may_be_empty(field, view),
            if says_null && !field.has_default {
                String::new()
            } else {
                wording.when_missing(field)
            },
            wording.example(&field.labels, view),
        ]);
        Item { key: Some(quote::literal(&field.key)), node: self.node(shown), comment }
    }

    fn variant(&self, view: View<'_>, union: &Union, variant: &Variant) -> Item {
        let body = variant.body.as_ref().map(|body| view.slot(body));
        let name = || Node::Leaf(quote::literal(&variant.name));
        let member = |key: &str, item: Item| Item { key: Some(quote::literal(key)), ..item };
        let tag = union.tag().map(|tag| member(tag, name().into())).into_iter();
        // The comment on a field that holds only scalars already says all this.
        let is_explained = !view.takes(Within::Object) && !view.takes(Within::List);
        let mut comment = self.wording.label_and_description(&variant.labels);
        let node = match (union.layout(variant), body) {
            (Layout::Untagged, None) => Node::leaf("null"),
            (Layout::Untagged, Some(body)) => {
                comment = self.wording.join([comment, self.wording.rules(body, false)]);
                self.node(body)
            }
            (Layout::Name, _) => name(),
            (Layout::Object { data_key: Some(key), .. }, Some(body)) => {
                Node::Object(tag.chain([member(key, self.positional(body))]).collect())
            }
            (_, body) => Node::Object(
                tag.chain(body.into_iter().flat_map(|body| self.spread(body))).collect(),
            ),
        };
        if !variant.untagged && matches!(node, Node::Leaf(_)) && !comment.is_empty() {
            comment = format!("{}: {comment}", quote::literal(&variant.name));
        }
        Item { key: None, node, comment: if is_explained { String::new() } else { comment } }
    }
}

fn either(options: impl IntoIterator<Item = Item>) -> Node {
    let mut options: Vec<Item> = options.into_iter().collect();
    match options.pop() {
        Some(only) if options.is_empty() && only.comment.is_empty() => only.node,
        last => Node::Either(options.into_iter().chain(last).collect()),
    }
}
