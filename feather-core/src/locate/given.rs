//! Compares a member or an element outside the answer with what the answer gives.

use std::collections::HashSet;

use serde_json::Value;

use super::attempt::Attempt;
use super::attempts::Examiner;
use super::members::{DeclaredKeys, Member, Suspect, VALUE_BYTES, Written};
use super::residue::Objection;
use crate::notation::lines;
use crate::read::coerce;
use crate::report::Cause;
use crate::shape::{self, View};
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::quotes::Quote;
use crate::syntax::{escapes, unquoted};
use crate::vocabulary::NOT_GIVEN;

/// What the answer gives, to compare the suspects with. Most replies need none of it.
pub struct Answer<'x, 's> {
    attempt: &'x Attempt,
    end: usize,
    is_list: bool,
    examiner: &'x mut Examiner<'s>,
    keys: DeclaredKeys<'s>,
    given: Option<Given>,
    /// The folded keys of its outer object as it was written.
    written: Option<HashSet<String>>,
}

/// Each key and value of the answer at any depth, in a form that ignores how it is spelt.
#[derive(Default)]
struct Given {
    keys: HashSet<String>,
    /// A value is here under its key, and again under none.
    values: HashSet<(String, String)>,
    has_text: bool,
    has_other_scalars: bool,
}

impl Given {
    /// Gives the value's own form. A long one is never compared, so it has none.
    fn add(&mut self, key: &str, value: &Value) -> Option<String> {
        let joined = |parts: Vec<Option<String>>| parts.into_iter().collect::<Option<String>>();
        let form = match value {
            Value::Null => return Some(String::new()),
            Value::Array(items) => joined(items.iter().map(|item| self.add(key, item)).collect()),
            Value::Object(members) => joined(
                members
                    .iter()
                    .map(|(key, value)| {
                        let key = shape::fold(key);
                        self.add(&key, value)
                            .map(|form| if value.is_null() { form } else { loose(&key) + &form })
                    })
                    .collect(),
            ),
            Value::String(text) => Some(loose(text)),
            other => Some(loose(&other.to_string())),
        };
        self.has_text |= value.is_string();
        self.has_other_scalars |= value.is_number() || value.is_boolean();
        if value.as_array().is_none_or(|items| !items.is_empty()) {
            self.keys.insert(key.to_owned());
        }
        let form = form.filter(|form| form.len() < VALUE_BYTES)?;
        self.values.extend([(key.to_owned(), form.clone()), (String::new(), form.clone())]);
        Some(form)
    }
}

/// A number by its value, and other text by its letters and digits.
fn loose(text: &str) -> String {
    let bare = coerce::undecorated(text).last().unwrap_or(text);
    let integer = || Some(coerce::integer(bare).ok()?.to_string());
    let float = || Some(coerce::decimal(bare).ok()?.parse::<f64>().ok()?.to_string());
    let may_be_number = bare.len() < 64 && !bare.starts_with(char::is_alphabetic);
    may_be_number.then(|| integer().or_else(float)).flatten().unwrap_or_else(|| {
        bare.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    })
}

impl<'x, 's> Answer<'x, 's> {
    pub fn new(
        attempt: &'x Attempt,
        end: usize,
        is_list: bool,
        examiner: &'x mut Examiner<'s>,
    ) -> Self {
        let keys = DeclaredKeys::of(examiner.request);
        Self { attempt, end, is_list, examiner, keys, given: None, written: None }
    }

    fn given(&mut self) -> &Given {
        self.given.get_or_insert_with(|| {
            let mut given = Given::default();
            given.add("", &self.examiner.value(self.attempt).unwrap_or_default());
            given
        })
    }

    /// Whether the answer has the key, if only with `null`.
    fn writes(&mut self, key: &str) -> bool {
        let (attempt, examiner) = (self.attempt, &mut *self.examiner);
        self.written.get_or_insert_with(|| examiner.keys(attempt)).contains(key)
    }

    pub fn objection_from(&mut self, suspect: &Suspect) -> Option<Objection> {
        let reply = self.examiner.request.reply;
        match suspect {
            Suspect::Literal { span, has_comma } => {
                let (text, is_after) = (&reply[span.clone()], span.start >= self.end);
                let is_text = Quote::opening(text).is_some();
                let is_quotation = is_text
                    && (!lines::is_short(text)
                        || text.trim_end_matches(['"', '”']).ends_with(['.', '!', '?']));
                let follows_on = is_after
                    && lookahead::after(lookahead::skip_gap(&reply[self.end..]), Punct::Comma)
                        .is_some();
                if !(*has_comma && (self.is_list || follows_on)
                    || self.is_list && is_after && !is_quotation)
                {
                    return None;
                }
                let is_alike =
                    if is_text { self.given().has_text } else { self.given().has_other_scalars };
                let is_lost = follows_on || (is_alike || *has_comma) && !self.has("", None, text);
                is_lost.then_some((Cause::Leftover, span.start))
            }
            Suspect::Key { label, value } => {
                let start =
                    reply.floor_char_boundary(label.start.max(label.end.saturating_sub(240)));
                let cause = self.objection_from_key(&reply[start..label.end], *value)?;
                Some((cause, label.end - reply[start..label.end].trim_start().len()))
            }
        }
    }

    fn objection_from_key(&mut self, label: &str, value_at: usize) -> Option<Cause> {
        let is_later = value_at >= self.end;
        let Member { key, view, value, is_answer, is_final } =
            self.keys.member(label, value_at, is_later)?;
        let Some(written) = value else { return Some(Cause::SeveralAnswers) };
        let is_given = key.is_empty() || self.given().keys.contains(&key);
        let element = view.map(View::element_or_self);
        let (Written::Literal(text) | Written::LiteralAndWords(text) | Written::Words(text)) =
            written;
        let fits = element.is_none_or(|view| self.read(view, text).is_some());
        let is_name = fits && lines::is_name(text.trim_end_matches('.'));
        let is_lost = match written {
            _ if self.has(&key, view, text) => false,
            _ if !is_given
                && (unquoted::is_null(text)
                    || NOT_GIVEN.strip_prefix(text.trim_matches(['"', '('])).is_some()) =>
            {
                false
            }
            Written::Literal(_) => true,
            // A key that was given, followed by words, is a remark.
            Written::LiteralAndWords(_) => is_answer || !is_given,
            Written::Words(_) if is_given || is_name => is_final || is_name,
            Written::Words(_) => text.starts_with(char::is_numeric) || fits && !self.writes(&key),
        };
        let is_superseded = is_given && !is_later && self.attempt.is_final;
        (is_lost && !is_superseded).then_some(if is_answer {
            Cause::SeveralAnswers
        } else {
            Cause::Leftover
        })
    }

    fn read(&self, view: View<'_>, text: &str) -> Option<Value> {
        let is_json = lookahead::opener(text).is_some() || text.starts_with(['"', '\'']);
        let json = if is_json { text.to_owned() } else { escapes::to_json(text) };
        self.examiner.request.reader(&json, 0).value(view).ok()
    }

    /// Whether the answer has the value that `text` spells under `key`.
    fn has(&mut self, key: &str, view: Option<View<'_>>, text: &str) -> bool {
        let views = view.into_iter().chain([View::root(<Value as crate::read::Read>::SHAPE)]);
        let read = views.filter_map(|view| Given::default().add("", &self.read(view, text)?));
        let forms: Vec<_> = read.chain([loose(text)]).collect();
        let given = self.given();
        forms.into_iter().any(|form| given.values.contains(&(key.to_owned(), form)))
    }
}
