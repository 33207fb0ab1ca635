//! The sentences that describe one field or value, for prompts and JSON Schema alike.

use super::{Count, Field, Kind, Labels, Presence, Union, View, sample};
use crate::report::{Expected, Locale, Phrase, ValueType, quote};
use crate::syntax::Within;

/// How far down lists of lists are described. A type may hold itself.
const LEVELS: usize = 4;

#[derive(Clone, Copy)]
pub struct Wording(pub Locale);

impl Wording {
    pub fn say(self, phrase: Phrase<'_>) -> String {
        self.0.say(phrase)
    }

    /// The user's text as a sentence on one line, or nothing.
    pub fn sentence(self, text: &str) -> String {
        if text.trim().is_empty() {
            String::new()
        } else {
            self.say(Phrase::Sentence(&quote::line(text)))
        }
    }

    pub fn join(self, sentences: impl IntoIterator<Item = String>) -> String {
        let said: Vec<String> =
            sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect();
        said.join(&self.say(Phrase::SentenceGap))
    }

    pub fn label_and_description(self, labels: &Labels) -> String {
        self.join([self.sentence(&labels.label), self.sentence(&labels.description)])
    }

    /// A field's own description, or else its type's.
    pub fn description(self, field: &Field, view: View<'_>) -> String {
        // An imported type's description is said with its rules.
        let derived = view.layers().filter(|layer| layer.shape.info.id.is_some());
        let of_types = derived.map(|layer| &*layer.shape.info.description);
        let mut all = std::iter::once(&*field.labels.description).chain(of_types);
        self.sentence(all.find(|text| !text.is_empty()).unwrap_or_default())
    }

    /// What a value must obey. `with_choices` also lists the allowed values.
    pub fn rules(self, view: View<'_>, with_choices: bool) -> String {
        self.rules_within(view, with_choices, LEVELS)
    }

    fn rules_within(self, outer: View<'_>, with_choices: bool, levels: usize) -> String {
        let (view, rule) = (outer.bare(), |rule: Expected| self.say(Phrase::Rule(&rule)));
        let (rules, of) = (view.scoped.rules, view.value_type());
        let mut said = Vec::new();
        let mut owners: Vec<_> = outer
            .layers()
            .filter(|layer| layer.scoped.is_outermost())
            .map(|layer| layer.scoped.rules)
            .collect();
        owners.dedup_by(|a, b| std::ptr::eq(*a, *b));
        said.extend(owners.iter().map(|rules| self.label_and_description(&rules.labels)));
        let imported =
            outer.layers().map(|layer| &layer.shape.info).filter(|info| info.id.is_none());
        said.extend(imported.map(|info| self.sentence(&info.description)));
        said.dedup();
        if let Some((slots, _)) = view.positions().filter(|_| with_choices && levels > 0) {
            said.extend(slots.iter().enumerate().filter_map(|(index, slot)| {
                let rules = self.rules_within(view.slot(slot), true, levels - 1);
                (!rules.is_empty()).then(|| format!("[{index}]: {rules}"))
            }));
        }
        match &view.shape.kind {
            Kind::List(super::List { element, .. }) | Kind::Map { value: element, .. } => {
                said.extend(
                    Some(view.item_count())
                        .filter(|count| *count != Count::ANY)
                        .map(|count| rule(count.of_items())),
                );
                said.extend(
                    matches!(&view.shape.kind, Kind::List(list) if list.unique)
                        .then(|| self.say(Phrase::NoRepeats)),
                );
                if let Kind::Map { key, .. } = &view.shape.kind
                    && let Some(key) =
                        Some(view.map_key(key)).filter(|key| with_choices && !key.takes_free_text())
                {
                    said.push(self.say(Phrase::AnyKeys(Some(&key.expected()))));
                }
                let each = levels
                    .checked_sub(1)
                    .map(|levels| self.rules_within(view.element(element), with_choices, levels));
                said.extend(
                    each.filter(|each| !each.is_empty())
                        .map(|each| self.say(Phrase::EachItem(&each))),
                );
            }
            Kind::Union(union) if !view.takes(Within::Object) && !view.takes(Within::List) => {
                said.extend(with_choices.then(|| rule(view.expected())));
                let bodies = union
                    .variants
                    .iter()
                    .filter_map(|variant| variant.body.as_ref())
                    .filter(|_| levels > 0);
                said.extend(bodies.map(|body| match with_choices {
                    true => self.label_and_description(&body.rules.labels),
                    false => self.rules_within(view.slot(body), false, levels - 1),
                }));
                said.extend(self.meanings(view, union));
            }
            Kind::Integer { .. }
            | Kind::Float(_)
            | Kind::Formatted(_)
            | Kind::Text
            | Kind::Bool => {
                let has_format =
                    matches!(view.shape.kind, Kind::Formatted(_)) && of != ValueType::Decimal;
                said.extend(has_format.then(|| self.say(Phrase::Format(of))));
                said.extend(rules.in_source.then(|| self.say(Phrase::InSource)));
                said.extend(rules.format.map(|name| self.say(Phrase::NamedFormat(name))));
                said.extend(
                    rules
                        .one_of()
                        .filter(|_| with_choices)
                        .into_iter()
                        .chain(rules.range(of))
                        .map(rule),
                );
                said.extend(
                    (rules.length != Count::ANY).then(|| rule(rules.length.of_characters())),
                );
                said.extend(
                    rules
                        .pattern
                        .as_ref()
                        .map(|pattern| rule(Expected::Pattern(pattern.source().into()))),
                );
            }
            _ => {}
        }
        let keywords = owners.iter().flat_map(|rules| &*rules.keywords);
        said.extend(
            keywords.map(|(name, value)| rule(Expected::Keyword(quote::member(name, value)))),
        );
        self.join(said)
    }

    /// What each choice means, where the user has said.
    pub fn meanings(self, view: View<'_>, union: &Union) -> Vec<String> {
        let described = union
            .tagged()
            .filter(|variant| view.admits_variant(variant))
            .map(|variant| (variant, self.label_and_description(&variant.labels)));
        described
            .filter(|(_, said)| !said.is_empty())
            .map(|(variant, said)| format!("{}: {said}", quote::literal(&variant.name)))
            .collect()
    }

    /// The type's name, as the `Example` and `Fields` styles give it.
    pub fn type_name(self, view: View<'_>, name_of: &dyn Fn(View<'_>) -> Option<String>) -> String {
        self.type_name_within(view, name_of, LEVELS)
    }

    fn type_name_within(
        self,
        view: View<'_>,
        name_of: &dyn Fn(View<'_>) -> Option<String>,
        levels: usize,
    ) -> String {
        if let Some(name) = view.layers().find_map(name_of) {
            return name;
        }
        let view = view.bare();
        let inner = |inner| self.type_name_within(inner, name_of, levels - 1);
        if let Some((slots, _)) = view.positions().filter(|_| levels > 0) {
            let names: Vec<_> = slots.iter().map(|slot| inner(view.slot(slot))).collect();
            return format!("[{}]", names.join(", "));
        }
        match &view.shape.kind {
            Kind::List(list) if levels > 0 => {
                self.say(Phrase::ListOf(&inner(view.element(&list.element))))
            }
            Kind::Map { value, .. } if levels > 0 => {
                self.say(Phrase::MapOf(&inner(view.element(value))))
            }
            Kind::Union(_) if view.value_type() == ValueType::Any => self.say(Phrase::UnionName),
            _ => self.say(Phrase::TypeName(view.value_type())),
        }
    }

    /// What to do when the source does not say. Nothing for a required field.
    pub fn when_missing(self, field: &Field) -> String {
        let default = field
            .labels
            .default
            .as_ref()
            .and_then(super::Preset::value)
            .filter(|value| !value.is_null());
        let default = default.map(|value| self.say(Phrase::Default(&quote::json(&value))));
        let advice = match field.presence {
            Presence::Required if field.has_default => Some(Phrase::OmitIfMissing),
            Presence::Required if field.takes_null => Some(Phrase::NullIfMissing),
            Presence::Required => None,
            Presence::Nullable => Some(Phrase::NullIfMissing),
            Presence::Omittable => Some(Phrase::OmitIfMissing),
            Presence::Blankable => Some(Phrase::BlankIfMissing),
        };
        self.join(advice.map(|advice| self.say(advice)).into_iter().chain(default))
    }

    pub fn may_be_empty(self, field: &Field, view: View<'_>) -> String {
        let is_worth_saying = !field.verbatim && view.bare().scoped.rules.allow_empty;
        if is_worth_saying { self.say(Phrase::MayBeEmpty) } else { String::new() }
    }

    pub fn example(self, labels: &Labels, view: View<'_>) -> String {
        let of_newtype =
            || view.layers().find_map(|layer| sample::example(&layer.scoped.rules.labels, layer));
        let example = sample::example(labels, view).or_else(of_newtype);
        example.map_or_default(|example| self.say(Phrase::Example(&quote::json(&example))))
    }

    /// The whole request for a number, bool, choice or text.
    pub fn scalar_request(self, view: View<'_>, asks_for_no_more: bool) -> String {
        let (mut expected, bare) = (view.expected(), view.bare());
        if let Expected::Range { of, .. } = expected {
            expected = Expected::Type(of);
        }
        let details = match &bare.shape.kind {
            Kind::Union(union) => self.join(
                [self.label_and_description(&view.scoped.rules.labels)]
                    .into_iter()
                    .chain(self.meanings(bare, union)),
            ),
            Kind::Formatted(_) if bare.scoped.rules.range(ValueType::Any).is_none() => {
                self.label_and_description(&view.scoped.rules.labels)
            }
            _ => self.rules(view, false),
        };
        let optional =
            if view.is_optional() { self.say(Phrase::NullIfMissing) } else { String::new() };
        self.join([
            self.say(Phrase::ScalarInstruction(&expected)),
            details,
            optional,
            if asks_for_no_more { self.say(Phrase::ScalarOnly) } else { String::new() },
        ])
    }
}
