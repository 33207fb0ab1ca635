//! Gives each text, number and date of an answer its spans.

use serde_json::Value;

use super::{Document, Search};
use crate::locate::{self, ReadTarget, Request};
use crate::options::Options;
use crate::read::Read;
use crate::report::{Citation, Expected, Issue, IssueCode, Path, Segment, Spans, ValueType};
use crate::shape::{Kind, Layout, View};

/// A Rust value can't be walked, so the answer is read again as JSON.
pub(super) fn answer(
    source: &Document,
    request: &Request<'_>,
    check: &ReadTarget<'_, ()>,
) -> Vec<Citation> {
    let options = &Options { keeps_offsets: true, ..request.options.clone() };
    let request = Request { options, keep_repairs: false, ..*request };
    let read = |view: fn(View<'_>) -> View<'_>| {
        locate::answer(
            &request,
            |reader, own| reader.value_after(|reader, _| check(reader, own), view(own)),
            |value, _| value,
        )
    };
    let mut citations = Vec::new();
    // What serde reads may not fit the shape that it is shown as.
    if let Ok(value) = read(|own| own).or_else(|_| read(|_| View::root(Value::SHAPE))) {
        walk(source, &value, request.view, options, &mut |path, _, spans| {
            citations.push(Citation { path, spans })
        });
    }
    citations
}

pub(super) fn issues(
    source: &Document,
    value: &Value,
    view: View<'_>,
    options: &Options,
) -> Vec<Issue> {
    let mut issues = Vec::new();
    walk(source, value, view, options, &mut |path, value, spans| {
        if spans.is_empty() {
            let mut issue = Issue::of(IssueCode::NotInSource, Expected::Type(ValueType::Any), None)
                .actual(value);
            issue.path = path;
            issues.push(issue);
        }
    });
    issues
}

type Visit<'v> = dyn FnMut(Path, &Value, Spans) + 'v;

fn walk(
    source: &Document,
    value: &Value,
    view: View<'_>,
    options: &Options,
    visit: &mut Visit<'_>,
) {
    Walk { source, options, path: Vec::new(), visit }.value(value, &[view]);
}

struct Walk<'w> {
    source: &'w Document,
    options: &'w Options,
    path: Vec<Segment>,
    visit: &'w mut Visit<'w>,
}

impl Walk<'_> {
    /// `views` are all that the value may be, since JSON does not say which untagged variant it is.
    fn value(&mut self, value: &Value, views: &[View<'_>]) {
        let forms = possible_types(views, value);
        let spans = match value {
            Value::Array(items) => {
                return self.inside(
                    &forms,
                    items.iter().enumerate().map(|(index, item)| (Segment::Index(index), item)),
                );
            }
            Value::Object(members) => {
                return self.inside(
                    &forms,
                    members.iter().map(|(key, member)| (Segment::Key(key.clone()), member)),
                );
            }
            Value::String(text) => {
                type_of_text(&forms, text).and_then(|of| self.source.spans(of, text, self.options))
            }
            Value::Number(number) if forms.iter().any(|form| is_free_number(*form)) => {
                self.source.spans(ValueType::Number, &number.to_string(), self.options)
            }
            _ => None,
        };
        if let Some(spans) = spans {
            (self.visit)(Path(self.path.clone()), value, spans);
        }
    }

    fn inside<'v>(
        &mut self,
        forms: &[View<'_>],
        values: impl Iterator<Item = (Segment, &'v Value)>,
    ) {
        for (segment, value) in values {
            let inner = forms.iter().filter_map(|form| match &segment {
                _ if matches!(form.shape.kind, Kind::Any) => Some(*form),
                Segment::Key(key) => form.member(key),
                Segment::Index(index) => form.item(*index),
            });
            let inner: Vec<_> = inner.collect();
            self.path.push(segment);
            self.value(value, &inner);
            self.path.pop();
        }
    }
}

/// The types that `value` may have, with options, newtypes and enums opened, and no type twice.
fn possible_types<'a>(views: &[View<'a>], value: &Value) -> Vec<View<'a>> {
    let mut forms = Vec::<View<'a>>::new();
    for view in views {
        view.any_form(&mut |form| {
            let form = variant_beside_tag(form, value).unwrap_or(form);
            let is_same = |known: &View<'_>| {
                std::ptr::eq(known.shape, form.shape)
                    && std::ptr::eq(known.scoped.rules, form.scoped.rules)
            };
            if !forms.iter().any(is_same) {
                forms.push(form);
            }
            false
        });
    }
    forms
}

fn variant_beside_tag<'a>(view: View<'a>, value: &Value) -> Option<View<'a>> {
    let Kind::Union(union) = &view.shape.kind else { return None };
    let variant = union
        .tagged()
        .find(|variant| union.tag().is_some_and(|tag| value[tag] == *variant.name))?;
    matches!(union.layout(variant), Layout::Object { data_key: None, .. })
        .then_some(view.slot(variant.body.as_ref()?).bare())
}

fn is_free_number(form: View<'_>) -> bool {
    matches!(form.shape.kind, Kind::Any | Kind::Integer { .. } | Kind::Float(_))
        && form.scoped.rules.allowed.is_empty()
}

/// `None` for a choice.
fn type_of_text(forms: &[View<'_>], text: &str) -> Option<ValueType> {
    let formatted = forms.iter().find_map(|form| match form.shape.kind {
        Kind::Formatted(format) if form.scoped.rules.allowed.is_empty() => {
            (format.normalize)(text).ok().map(|_| format.of)
        }
        _ => None,
    });
    let is_text = || {
        forms.iter().any(|form| form.takes_free_text())
            && !forms.iter().any(|form| form.has_choice(text))
    };
    // An integer past 64 bits is held as text.
    let is_integer =
        || crate::syntax::number::is_json(text) && forms.iter().any(|form| is_free_number(*form));
    formatted
        .or_else(|| is_text().then_some(ValueType::Text))
        .or_else(|| is_integer().then_some(ValueType::Integer))
}
