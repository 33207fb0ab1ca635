//! Members and elements outside the answer. They are harmless only if the answer has them too.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use super::attempt::Attempt;
use super::attempts::Examiner;
use super::residue::Objection;
use super::{brackets, lead};
use crate::notation::lines;
use crate::read::coerce;
use crate::report::{Cause, quote};
use crate::shape::{self, Field, Kind, Object, View, usage};
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::quotes::Quote;
use crate::syntax::{Within, escapes, lists, unquoted};
use crate::vocabulary::{NOT_GIVEN, THE_ANSWER};

/// The most of a line that is looked at for a value.
const VALUE_BYTES: usize = 2000;

pub enum Suspect {
    /// A label, and where the text after its colon or tag starts.
    Key { label: Range<usize>, value: usize },
    /// A literal that is a whole line or sentence.
    Literal { span: Range<usize>, has_comma: bool },
}

/// The literal that the sentence at `at` consists of, if it does.
pub fn literal_at(text: &str, at: usize) -> Option<Suspect> {
    let line = lookahead::skip_blanks(&text[at..]);
    let line = if line.starts_with("/*") { lookahead::skip_gap(line) } else { line };
    (!line.starts_with(|c: char| c.is_ascii_uppercase())).then_some(())?;
    let after_comma = lookahead::after(line, Punct::Comma).map(|rest| lookahead::skip_spaces(rest.trim_start_matches(',')));
    let item = after_comma.unwrap_or(line);
    let item = item.strip_prefix("- ").unwrap_or(item);
    let len = quoted_len(item)
        .or_else(|| unquoted::literal_len(item).filter(|len| !item[..*len].ends_with('.')))?;
    let next = lookahead::skip_blanks(&item[len..]);
    let before_comma =
        lookahead::after(next, Punct::Comma).map(lookahead::skip_blanks).is_some_and(|next| {
            lookahead::at_line_end(next)
                || quoted_len(next).or(unquoted::literal_len(next)).is_some()
        });
    let start = text.len() - item.len();
    (before_comma || lookahead::at_line_end(next) || next.starts_with("//")).then(|| {
        Suspect::Literal {
            span: start..start + len,
            has_comma: before_comma || after_comma.is_some(),
        }
    })
}

/// The length of the quotation that `text` starts with, if it ends on its line.
fn quoted_len(text: &str) -> Option<usize> {
    let quote = Quote::opening(text).filter(|quote| *quote != Quote::Backtick)?;
    let (at, len) = quote.next_in(&text[..quote::boundary(text, VALUE_BYTES)], quote.len())?;
    (!text[..at].contains('\n')).then_some(at + len)
}

/// Whether a list or a bullet straight after the list at `span` may hold more of its rows.
pub fn continues_list(text: &str, span: &Range<usize>, end: usize) -> bool {
    let (value, tail) = (&text[span.clone()], &text[end..]);
    let next = lookahead::skip_gap(tail);
    let row = lookahead::after(next, Punct::Comma).map_or(next, lookahead::skip_gap);
    if let Some((_, item)) = lists::bullet(lookahead::first_line(row)) {
        return lines::is_name(item) && !item.contains(':') && !value.contains(item);
    }
    // After a list of text, `[1, 2]` is a citation too.
    let is_rows = lookahead::opener(row) == Some(Within::List)
        && match brackets::by_content(row) {
            brackets::Opens::Json => true,
            brackets::Opens::Literals => !brackets::holds_json(value),
            _ => false,
        };
    // The search passes over an attached list as an index. One as deep as the answer is a rival.
    let is_attached = row.len() == tail.len()
        && lookahead::opener(lookahead::inside(row)) != Some(Within::Object);
    is_rows && (is_attached || brackets::levels(row) < brackets::levels(value))
}

/// A label without the bullet, emphasis, comment marks and quotes around it.
pub fn undecorated(label: &str) -> &str {
    let label = lists::bullet(label).map_or(label, |(_, item)| item);
    label.trim_matches(|c: char| !c.is_alphanumeric() && !"_$@".contains(c))
}

/// Whether a label is only a key in quotes, or ends with one after a comma.
pub fn is_quoted_key(label: &str) -> bool {
    quoted_key(label).is_some_and(|(before, _)| {
        !before.contains(char::is_alphabetic) || before.trim_end().ends_with([',', '，', '、'])
    })
}

/// What stands before the quoted key that `label` ends with, and the key.
fn quoted_key(label: &str) -> Option<(&str, &str)> {
    let label = label.trim_end_matches(['*', '`', ' ']);
    let inside = label.strip_suffix(['"', '\'', '”', '’', '」'])?;
    let (at, open) = inside.rmatch_indices(['"', '\'', '“', '‘', '「']).next()?;
    Some((&inside[..at], inside[at + open.len()..].trim_end_matches('\\')))
}

/// Whether the attempt that `source` starts with is more likely the value of the field `name`. In
/// `Answer: {"answer": 4}` it is not.
pub fn is_value_of_field(name: &str, source: &str, view: View<'_>) -> bool {
    let keyed = view.list_element().unwrap_or(view);
    if !keyed.declares(name) {
        return false;
    }
    let first_key =
        lookahead::key(lookahead::inside(source.trim_start_matches(['[', ' ', '\r', '\n'])));
    let field = objects(keyed)
        .into_iter()
        .find_map(|object| Some(&object.fields[object.find(name)?.index()]));
    let Some(field) = field.map(|field| view.slot(&field.slot)) else { return false };
    let element = field.list_element().unwrap_or(field);
    let gives_it = || {
        let mut cursor = crate::syntax::Cursor::new(source, 0, &crate::options::DEFAULT, false);
        cursor
            .members(Some(&keyed))
            .members
            .iter()
            .any(|member| shape::folds_equal(&member.key, name))
    };
    match first_key {
        Some((key, _)) => {
            element.declares(key)
                || (element.takes_free_text() || element.takes_any_keys()) && !gives_it()
        }
        None => view.list_element().is_some() && field.takes(Within::List),
    }
}

/// The objects in a shape, outermost first, up to as many as are worth asking.
fn objects(root: View<'_>) -> Vec<&Object> {
    const MOST_SHAPES: usize = 512;
    let (mut views, mut objects, mut next) = (vec![root], Vec::<&Object>::new(), 0);
    while let Some(view) = views.get(next).copied().filter(|_| next < MOST_SHAPES) {
        next += 1;
        if let Kind::Object(object) = &view.shape.kind {
            if objects.iter().any(|known| std::ptr::eq(*known, object)) {
                continue;
            }
            objects.push(object);
        }
        let children = usage::children(view).into_iter().map(|(child, _)| child);
        views.extend(
            children.filter(|child| child.takes(Within::Object) || child.takes(Within::List)),
        );
    }
    objects
}

/// What follows a key's colon.
#[derive(Clone, Copy)]
enum Written<'t> {
    /// A quotation, a number, a keyword or brackets, and nothing but a remark after it.
    Literal(&'t str),
    /// One of those, and then more words.
    LiteralAndWords(&'t str),
    Words(&'t str),
}

impl<'t> Written<'t> {
    fn at(text: &'t str, request: &super::Request<'_>) -> Option<Self> {
        let on_line = text.trim_start_matches(['*', '`', '_', ' ', '\t']);
        let (value, is_below) = (lookahead::skip_spaces(on_line), lookahead::at_line_end(on_line));
        let line = lookahead::first_line(&value[..quote::boundary(value, VALUE_BYTES)]);
        let line = line.split("</").next().unwrap_or(line);
        let amount = || {
            let word =
                line.split(' ').next()?.trim_end_matches(['.', ',', ';', '*', '`', ')', '。']);
            (unquoted::keyword(word).is_some() || coerce::is_number(word)).then_some(word.len())
        };
        let brackets = || {
            let opens = lookahead::opener(value)?;
            let is_json = if opens == Within::Object {
                brackets::looks_like_object(value)
            } else {
                brackets::by_content(value) != brackets::Opens::Citation
            };
            let mut reader = request.reader(value, 0);
            (is_json && reader.skip_value().is_ok()).then_some(reader.pos)
        };
        let item = lists::bullet(line).map(|(_, item)| item);
        let Some(len) =
            quoted_len(line).or_else(brackets).or_else(|| amount().filter(|_| item.is_none()))
        else {
            let words = if is_below {
                item.filter(|item| lines::is_name(item) && !item.contains(':'))?
            } else {
                line
            };
            return Some(Self::Words(
                words.split(" (").next()?.trim_end_matches([',', ';', '*', '`', ' ']),
            ))
            .filter(|_| !words.is_empty());
        };
        let next = lookahead::skip_blanks(value[len..].trim_start_matches(['*', '`']));
        match lookahead::at_line_end(next)
            || next.starts_with([',', '.', ';', '(', ')', '}', '#', '<', '。', '、'])
            || next.starts_with("//")
        {
            true => Some(Self::Literal(&value[..len])),
            false => (!is_below).then_some(Self::LiteralAndWords(&value[..len])),
        }
    }
}

/// What the answer gives, to compare the suspects with. Most replies need none of it.
pub struct Answer<'x, 's> {
    attempt: &'x Attempt,
    end: usize,
    is_list: bool,
    examiner: &'x mut Examiner<'s>,
    objects: Option<Vec<&'s Object>>,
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
    let number = coerce::integer(bare).map(|number| number.to_string()).ok();
    let number =
        number.or_else(|| Some(coerce::decimal(bare).ok()?.parse::<f64>().ok()?.to_string()));
    number.unwrap_or_else(|| {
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
        Self { attempt, end, is_list, examiner, objects: None, given: None, written: None }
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
                let start = quote::boundary(reply, label.start.max(label.end.saturating_sub(240)));
                let cause = self.objection_from_key(&reply[start..label.end], *value)?;
                Some((cause, label.end - reply[start..label.end].trim_start().len()))
            }
        }
    }

    fn objection_from_key(&mut self, label: &str, value_at: usize) -> Option<Cause> {
        let request = self.examiner.request;
        let (after, is_later) = (&request.reply[value_at..], value_at >= self.end);
        let is_final = is_later && lines::is_short(label) && lead::marks_final(label);
        let Some(written) = Written::at(after, request) else {
            let is_announced =
                is_final && !super::pieces::past_framing(after.trim_start_matches('*')).is_empty();
            return is_announced.then_some(Cause::SeveralAnswers);
        };
        let quoted = quoted_key(label).map(|(_, key)| key);
        let declared = self.declared(quoted, label);
        let is_answer =
            is_final || is_later && THE_ANSWER.end(lookahead::last_words(undecorated(label), 1));
        let is_key = quoted.is_some() && (is_quoted_key(label) || request.view.takes_any_keys());
        let (key, view) = match declared {
            Some((key, field)) => (key, field.map(|field| request.view.slot(&field.slot))),
            None if is_answer => (String::new(), None),
            None if is_key && !matches!(written, Written::Words(_)) => (shape::fold(quoted?), None),
            None => return None,
        };
        if lead::marks_example(label.trim_end_matches(|c| c != ',' && c != ' ')) {
            return None;
        }
        let is_given = key.is_empty() || self.given().keys.contains(&key);
        let element = view.map(|view| view.list_element().unwrap_or(view));
        let (Written::Literal(text) | Written::LiteralAndWords(text) | Written::Words(text)) = written;
        let fits = element.is_none_or(|view| self.read(view, text).is_some());
        let is_name = fits && lines::is_name(text.trim_end_matches('.'));
        let is_lost = match written {
            _ if self.has(&key, view, text) => false,
            _ if !is_given && (unquoted::is_null(text) || NOT_GIVEN.strip_prefix(text.trim_matches(['"', '('])).is_some()) => false,
            Written::Literal(_) => true,
            // A key that was given, followed by words, is a remark.
            Written::LiteralAndWords(_) => is_answer || !is_given,
            Written::Words(_) if is_given || is_name => is_final || is_name,
            // So is "Note: it is a copy.", whatever the fields are called.
            Written::Words(_) => {
                let is_sentence = undecorated(label).starts_with(char::is_uppercase) && text.ends_with(['.', '!', '。']);
                text.starts_with(char::is_numeric) || fits && !is_sentence && !self.writes(&key)
            }
        };
        let is_superseded = is_given && !is_later && self.attempt.is_final;
        (is_lost && !is_superseded).then_some(if is_answer {
            Cause::SeveralAnswers
        } else {
            Cause::Leftover
        })
    }

    /// The folded key that the label ends with, if it is declared at any depth, and its field.
    fn declared(
        &mut self,
        quoted: Option<&str>,
        label: &str,
    ) -> Option<(String, Option<&'s Field>)> {
        let view = self.examiner.request.view;
        // `Age (years)`.
        let label = undecorated(
            label
                .trim_end_matches(['*', ' '])
                .strip_suffix(')')
                .and_then(|label| label.rsplit_once('('))
                .filter(|(_, unit)| !unit.contains(','))
                .map_or(label, |(name, _)| name),
        );
        let ends = (1..=4).rev().map(|count| undecorated(lookahead::last_words(label, count)));
        let last_clause = label.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
        let objects = self.objects.get_or_insert_with(|| objects(view));
        self.examiner.work += objects.len();
        quoted.into_iter().chain(ends.chain(last_clause).filter(|_| quoted.is_none())).find_map(
            |name| match objects
                .iter()
                .find_map(|object| Some(&object.fields[object.find(name)?.index()]))
            {
                Some(field) => Some((shape::fold(&field.key), Some(field))),
                None => self.examiner.keyed().declares(name).then(|| (shape::fold(name), None)),
            },
        )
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
