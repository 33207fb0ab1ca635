//! An indented list of fields.

use super::names::Names;
use crate::report::{Phrase, quote};
use crate::shape::wording::Wording;
use crate::shape::{Kind, Layout, Union, Variant, View, usage};
use crate::syntax::Within;

struct Outline<'n, 'a> {
    names: &'n Names<'a>,
    wording: Wording,
    text: String,
}

/// The root's fields, and then those of each type that they name.
pub fn render(root: View<'_>, wording: Wording) -> Vec<String> {
    let names = Names::of(root);
    let heading = match root.bare().shape.kind {
        Kind::Object(_) => {
            [wording.rules(root, true), wording.say(Phrase::FieldsHeading)].join("\n")
        }
        Kind::Union(_) => wording.rules(root, true),
        _ => wording
            .join([wording.sentence(&type_name(root, &names, wording)), wording.rules(root, true)]),
    };
    let mut parts = vec![outline(root, heading, &names, wording)];
    parts.extend(names.defined.iter().map(|repeated| {
        match repeated.view.shape.identity() == root.shape.identity() {
            true => wording.say(Phrase::SameForm(&repeated.name)),
            false => outline(
                repeated.view,
                wording.say(Phrase::Definition(&repeated.name)),
                &names,
                wording,
            ),
        }
    }));
    parts
}

/// A sample shows one form of each union, so a type that has one also needs the list.
pub fn unions(root: View<'_>, wording: Wording) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let mut pending = vec![root];
    while let Some(view) = pending.pop() {
        if has_forms(view) {
            return render(root, wording);
        }
        let is_new = view.shape.info.name.is_empty() || seen.insert(view.shape.identity());
        pending
            .extend(usage::children(view).into_iter().map(|(child, _)| child).filter(|_| is_new));
    }
    Vec::new()
}

fn has_forms(view: View<'_>) -> bool {
    matches!(view.shape.kind, Kind::Union(_))
        && (view.takes(Within::Object) || view.takes(Within::List))
}

fn type_name(view: View<'_>, names: &Names<'_>, wording: Wording) -> String {
    wording.type_name(view, &|view| names.get(view).map(str::to_owned))
}

fn outline(view: View<'_>, heading: String, names: &Names<'_>, wording: Wording) -> String {
    let mut outline = Outline { names, wording, text: heading };
    outline.content(view, 0);
    if !outline.text.contains('\n') && names.get(view).is_some() {
        outline.line(0, &type_name(view.content(), names, wording), &wording.rules(view, true));
    }
    outline.text.trim_start().to_owned()
}

impl Outline<'_, '_> {
    fn line(&mut self, depth: usize, head: &str, said: &str) {
        let colon = if said.is_empty() { "" } else { ": " };
        self.text += &format!("\n{}- {head}{colon}{said}", "  ".repeat(depth));
    }

    fn inside(&mut self, view: View<'_>, depth: usize) {
        if self.names.get(view).is_none() {
            self.content(view, depth);
        }
    }

    fn content(&mut self, view: View<'_>, depth: usize) {
        match &view.shape.kind {
            Kind::Object(object) => {
                for field in &*object.fields {
                    let (view, wording) = (view.slot(&field.slot), self.wording);
                    if field.flattened {
                        self.content(view.bare(), depth);
                        continue;
                    }
                    let presence = wording.say(if field.is_required() {
                        Phrase::Required
                    } else {
                        Phrase::Optional
                    });
                    let said = wording.join([
                        wording.sentence(&field.labels.label),
                        wording.description(field, view),
                        wording.rules(view, true),
                        wording.may_be_empty(field, view),
                        wording.when_missing(field),
                    ]);
                    let head = format!(
                        "{} ({}, {})",
                        quote::line(&field.key),
                        type_name(view, self.names, wording),
                        presence.to_lowercase()
                    );
                    self.line(depth, &head, &said);
                    self.inside(view, depth + 1);
                }
            }
            Kind::Union(union) if has_forms(view) => {
                self.text +=
                    &format!("\n{}{}", "  ".repeat(depth), self.wording.say(Phrase::OneOfForms));
                union.variants.iter().for_each(|variant| self.variant(view, union, variant, depth));
            }
            _ => usage::children(view).into_iter().for_each(|(child, _)| self.inside(child, depth)),
        }
    }

    fn variant(&mut self, view: View<'_>, union: &Union, variant: &Variant, depth: usize) {
        let (body, name) =
            (variant.body.as_ref().map(|body| view.slot(body)), quote::literal(&variant.name));
        let data = body.map(|body| type_name(body, self.names, self.wording));
        let head = match (union.layout(variant), data) {
            (Layout::Untagged, data) => data.unwrap_or_else(|| "null".into()),
            (Layout::Object { tag: Some(tag), data_key: Some(key) }, Some(data)) => {
                format!("{} = {name}, {} ({data})", quote::line(tag), quote::line(key))
            }
            (Layout::Object { tag: Some(tag), .. }, _) => format!("{} = {name}", quote::line(tag)),
            (_, Some(data)) => format!("{name} ({data})"),
            (_, None) => name,
        };
        let rules = body.map_or_default(|body| self.wording.rules(body, true));
        self.line(
            depth,
            &head,
            &self.wording.join([self.wording.label_and_description(&variant.labels), rules]),
        );
        match body {
            Some(body)
                if matches!(union.layout(variant), Layout::Object { data_key: None, .. }) =>
            {
                self.content(body.bare(), depth + 1)
            }
            Some(body) => self.inside(body, depth + 1),
            None => {}
        }
    }
}
