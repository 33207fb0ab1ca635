//! A value that obeys a shape's rules, for the prompts that show one.

use std::fmt;

use serde_json::Value;

use super::{
    Field, Identity, Kind, Labels, Layout, Number, Object, Presence, Rules, Union, Variant, View,
};
use crate::report::quote;
use crate::syntax::Within;

/// A sample with more values than this would drown its prompt.
const MAX_VALUES: usize = 400;
const MAX_DEPTH: usize = 24;

pub enum Sample<'a> {
    /// JSON text.
    Leaf(String),
    List(Vec<Sample<'a>>),
    Object(Vec<Member<'a>>),
}

pub struct Member<'a> {
    pub key: String,
    pub field: Option<(&'a Field, View<'a>)>,
    pub value: Sample<'a>,
}

/// `None` if the type has no sample of a sensible size.
pub fn of(view: View<'_>) -> Option<Sample<'_>> {
    // The second try leaves out whatever is optional.
    [false, true].into_iter().find_map(|minimal| {
        Sampler { values_left: MAX_VALUES, open: Vec::new(), minimal }.value(view, 0)
    })
}

struct Sampler {
    values_left: usize,
    open: Vec<Identity>,
    minimal: bool,
}

impl Sampler {
    /// `nth` picks among distinct values, for sets and the keys of maps.
    fn value<'a>(&mut self, view: View<'a>, nth: usize) -> Option<Sample<'a>> {
        self.values_left = self.values_left.checked_sub(1)?;
        let identity = view.shape.identity();
        // A recursive type shows once more inside itself.
        let is_named = !view.shape.info.name.is_empty();
        let repeats = self.open.iter().filter(|open| **open == identity).count();
        if is_named && repeats > 1 || self.open.len() > MAX_DEPTH {
            return None;
        }
        self.open.push(identity);
        let sample = self.content(view, nth);
        self.open.pop();
        sample
    }

    fn content<'a>(&mut self, view: View<'a>, nth: usize) -> Option<Sample<'a>> {
        if let Some(example) = example(&view.scoped.rules.labels, view)
            .filter(|_| view.scoped.is_outermost() && nth == 0)
        {
            return Some(leaf(&example));
        }
        match &view.shape.kind {
            Kind::Optional(_) => {
                let shown = if self.minimal { None } else { self.value(view.inner()?, nth) };
                Some(shown.unwrap_or_else(|| leaf(&Value::Null)))
            }
            Kind::Newtype(_) => self.value(view.inner()?, nth),
            Kind::List(list) => {
                let step = usize::from(list.unique);
                let element = view.element(&list.element);
                if !list.prefix.is_empty() {
                    let elements = list.prefix.iter().map(|slot| self.value(view.slot(slot), nth));
                    return elements.collect::<Option<_>>().map(Sample::List);
                }
                self.several(view, |this, index| this.value(element, nth + index * step))
                    .map(Sample::List)
            }
            Kind::Tuple(slots) => {
                let elements = slots.iter().map(|slot| self.value(view.slot(slot), nth));
                elements.collect::<Option<_>>().map(Sample::List)
            }
            Kind::Map { key, value } => {
                let entry = |this: &mut Self, index| {
                    let key = match this.value(view.map_key(key), index)?.to_string() {
                        text if text.starts_with("\"text") => format!("key{}", index + 1),
                        text => serde_json::from_str(&text).unwrap_or(text),
                    };
                    Some(Member { key, field: None, value: this.value(view.element(value), nth)? })
                };
                self.several(view, entry).map(Sample::Object)
            }
            Kind::Object(object) => self.members(view, object, nth).map(Sample::Object),
            Kind::Union(union) => {
                let variants: Vec<_> =
                    union.variants.iter().filter(|v| view.admits_variant(v)).collect();
                let mut rotated = variants.iter().cycle().skip(nth).take(variants.len());
                rotated.find_map(|variant| self.variant(view, union, variant, nth))
            }
            _ => scalar(view, nth).as_ref().map(leaf),
        }
    }

    /// As many items as the rules ask for, and one where they allow it.
    fn several<T>(
        &mut self,
        view: View<'_>,
        mut item: impl FnMut(&mut Self, usize) -> Option<T>,
    ) -> Option<Vec<T>> {
        let count = view.item_count();
        let mut items: Vec<T> =
            (0..count.min).map(|index| item(self, index)).collect::<Option<_>>()?;
        if count.min == 0 && count.max > 0 && !self.minimal {
            items.extend(item(self, 0));
        }
        Some(items)
    }

    fn members<'a>(
        &mut self,
        view: View<'a>,
        object: &'a Object,
        nth: usize,
    ) -> Option<Vec<Member<'a>>> {
        let mut members = Vec::new();
        for (field, view) in view.fields(object) {
            match example(&field.labels, view).as_ref().map(leaf).or_else(|| self.value(view, nth))
            {
                Some(Sample::Object(inner)) if field.flattened => members.extend(inner),
                Some(_) if field.flattened => {}
                Some(value) => members.push(Member {
                    key: field.key.to_string(),
                    field: Some((field, view)),
                    value,
                }),
                None if field.presence == Presence::Required => return None,
                None => {}
            }
        }
        Some(members)
    }

    fn variant<'a>(
        &mut self,
        view: View<'a>,
        union: &Union,
        variant: &'a Variant,
        nth: usize,
    ) -> Option<Sample<'a>> {
        let body = match &variant.body {
            Some(body) => Some(self.value(view.slot(body), nth)?),
            None => None,
        };
        let name = || Sample::Leaf(quote::literal(&variant.name));
        let member = |key: &str, value| Member { key: key.to_owned(), field: None, value };
        let (tag, data_key) = match union.layout(variant) {
            Layout::Untagged => return Some(body.unwrap_or_else(|| leaf(&Value::Null))),
            Layout::Name => return Some(name()),
            Layout::Object { tag, data_key } => (tag.map(|tag| member(tag, name())), data_key),
        };
        let data = match (data_key, body) {
            (Some(key), Some(body)) => vec![member(key, body)],
            (None, Some(Sample::Object(members))) => members,
            _ => Vec::new(),
        };
        Some(Sample::Object(tag.into_iter().chain(data).collect()))
    }
}

fn leaf<'a>(value: &Value) -> Sample<'a> {
    Sample::Leaf(quote::json(value))
}

/// The user's example, in the field's own form.
pub fn example(labels: &Labels, view: View<'_>) -> Option<Value> {
    let mut example = labels.example.as_ref()?.value()?;
    let element = view.list_element();
    let is_textual = matches!(
        element.unwrap_or(view).bare().shape.kind,
        Kind::Text | Kind::Formatted(_) | Kind::Any
    );
    match example.as_str().map(serde_json::from_str::<Value>) {
        Some(Ok(parsed)) if !is_textual || parsed.is_array() && element.is_some() => {
            example = parsed
        }
        None if is_textual && example.is_number() && !view.takes(Within::Object) => {
            example = example.to_string().into()
        }
        _ => {}
    }
    if element.is_some() && !example.is_array() {
        example = vec![example; view.bare().item_count().min.clamp(1, MAX_VALUES)].into();
    }
    Some(example)
}

fn scalar(view: View<'_>, nth: usize) -> Option<Value> {
    let rules = view.scoped.rules;
    if !rules.allowed.is_empty() {
        return rules.allowed.get(nth).map(super::Allowed::to_json);
    }
    match &view.shape.kind {
        Kind::Null => Some(Value::Null),
        Kind::Bool => Some(nth.is_multiple_of(2).into()),
        Kind::Integer { min, max } => {
            let in_type =
                |value: &i128| *value >= *min && (*value < 0 || value.unsigned_abs() <= *max);
            let near = landmarks(rules).flat_map(|at| neighbours(at as i128, nth as i128));
            let multiple = keyword(rules, "multipleOf").and_then(Value::as_i64).map(i128::from);
            multiple
                .into_iter()
                .chain(near)
                .filter(in_type)
                .map(Number::Signed)
                .find(|n| rules.broken_by_number(*n).is_none())
                .map(Number::to_json)
        }
        Kind::Float(_) => {
            let mut near = floats(rules, nth).map(Number::Double);
            near.find(|n| rules.broken_by_number(*n).is_none()).map(Number::to_json)
        }
        Kind::Formatted(format) => {
            let limits =
                [&rules.lower, &rules.upper].into_iter().flatten().map(|bound| bound.limit.text());
            let mut near = [nth, nth + 500]
                .into_iter()
                .map(format.sample)
                .chain(limits)
                .chain(floats(rules, nth).map(|n| n.to_string()));
            let admitted = |text: &String| {
                rules.broken_by(|limit| (format.compare)(text, &limit.text())).is_none()
            };
            near.find(admitted).map(Value::from)
        }
        _ => in_format(rules).map(str::to_owned).or_else(|| text(rules, nth)).map(Value::from),
    }
}

fn keyword<'r>(rules: &'r Rules, name: &str) -> Option<&'r Value> {
    rules.keywords.iter().find(|(keyword, _)| keyword == name).map(|(_, value)| value)
}

/// Text in a well-known `format`.
fn in_format(rules: &Rules) -> Option<&'static str> {
    Some(match rules.format.or_else(|| keyword(rules, "format")?.as_str())? {
        "duration" => "PT1H",
        "email" => "name@example.com",
        "hostname" => "example.com",
        "ipv4" => "192.0.2.1",
        "uri" => "https://example.com/",
        "uuid" => "00000000-0000-4000-8000-000000000000",
        _ => return None,
    })
}

/// 1, and the bounds.
fn landmarks(rules: &Rules) -> impl Iterator<Item = f64> {
    let bounds = [&rules.lower, &rules.upper].into_iter().flatten();
    std::iter::once(1.0).chain(bounds.filter_map(|bound| bound.limit.text().parse().ok()))
}

fn neighbours(at: i128, nth: i128) -> [i128; 4] {
    [nth, nth + 1, -nth, -nth - 1].map(|step| at.saturating_add(step))
}

fn floats(rules: &Rules, nth: usize) -> impl Iterator<Item = f64> {
    let (marks, step): (Vec<f64>, _) = (landmarks(rules).collect(), nth as f64);
    let between = (marks.len() == 3).then(|| marks[1] + (marks[2] - marks[1]) / (step + 2.0));
    let beside =
        marks.into_iter().flat_map(move |at| [at + step + 0.5, at - step - 0.5, at * 2.0, at]);
    between.into_iter().chain(beside)
}

fn text(rules: &Rules, nth: usize) -> Option<String> {
    let wanted = rules.length.min.max(1);
    if let Some(pattern) = &rules.pattern {
        let mut tries =
            (nth..nth + wanted.min(MAX_VALUES) + 2).filter_map(|extra| pattern.sample(extra));
        return tries.find(|text| !text.is_empty() && rules.admits_text(text));
    }
    let suffix = if nth == 0 { String::new() } else { (nth + 1).to_string() };
    let len = (4 + suffix.len()).max(wanted).min(rules.length.max).checked_sub(suffix.len())?;
    (len <= MAX_VALUES).then(|| "text".chars().cycle().take(len).chain(suffix.chars()).collect())
}

impl Sample<'_> {
    /// Whether it holds text that no real answer would. `{"count": 1}` may be anyone's answer.
    pub fn is_recognisable(&self) -> bool {
        match self {
            Self::Leaf(json) => json.starts_with("\"text"),
            Self::List(items) => items.iter().any(Self::is_recognisable),
            Self::Object(members) => members.iter().any(|Member { field, value, .. }| {
                let is_given_text = |(field, view): (&Field, View<'_>)| {
                    field.labels.example.is_some() && view.takes_free_text()
                };
                value.is_recognisable() || field.is_some_and(is_given_text)
            }),
        }
    }
}

impl fmt::Display for Sample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf(json) => f.write_str(json),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Object(members) => {
                let member = |member: &Member<'_>| {
                    format!("{}: {}", quote::literal(&member.key), member.value)
                };
                write!(f, "{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
