//! Finds what may be a member or an element outside the answer.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Request, brackets, lead, pieces};
use crate::notation::lines;
use crate::options;
use crate::read::coerce;
use crate::shape::{self, Field, Kind, Object, View, usage};
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::quotes::Quote;
use crate::syntax::{Cursor, Within, lists, unquoted};
use crate::vocabulary::THE_ANSWER;

/// The most of a line that is looked at for a value.
pub const VALUE_BYTES: usize = 2000;

pub enum Suspect {
    /// A label, and where the text after its colon or tag starts.
    Key { label: Range<usize>, value: usize },
    /// A literal that is a whole line or sentence.
    Literal { span: Range<usize>, has_comma: bool },
}

/// The literal that the sentence at `at` consists of, if it does.
#[inline(always)]
pub fn literal_in_sentence(text: &str, at: usize) -> Option<Suspect> {
    let is_prose = matches!(
        lead::past_markdown(text, at).as_bytes(),
        [b'A'..=b'Z' | b'`' | b'\n' | 0xe4..=0xe9, ..] | [0xe3, 0x81..=0xbf, ..] | [b'-', b' ', b'*' | b'`', ..]
    );
    if is_prose { None } else { literal_at(text, at) }
}

#[inline(never)]
fn literal_at(text: &str, at: usize) -> Option<Suspect> {
    let line = lookahead::skip_blanks(&text[at..]);
    let line = if line.starts_with("/*") { lookahead::skip_gap(line) } else { line };
    let after_comma = lookahead::after(line, Punct::Comma)
        .map(|rest| lookahead::skip_spaces(rest.trim_start_matches(',')));
    let item = after_comma.unwrap_or(line);
    let item = item.trim_prefix("- ");
    // No literal has a second word.
    let letters = item.bytes().take(16).take_while(u8::is_ascii_alphabetic).count();
    (letters == 0 || !matches!(item.as_bytes()[letters..], [b' ', b'a'..=b'z', ..]))
        .then_some(())?;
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
    let (at, len) = quote.next_in(&text[..text.floor_char_boundary(VALUE_BYTES)], quote.len())?;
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
    let keyed = view.element_or_self();
    if !keyed.declares(name) {
        return false;
    }
    let source = source.trim_start_matches(['[', ' ', '\r', '\n']);
    let first_key = lookahead::key(lookahead::inside(source));
    let field = objects(keyed)
        .into_iter()
        .find_map(|object| Some(&object.fields[object.find(name)?.index()]));
    let Some(field) = field.map(|field| view.slot(&field.slot)) else { return false };
    let element = field.element_or_self();
    let gives_it = || {
        let mut cursor = Cursor::new(source, 0, &options::DEFAULT, false);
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

type Objects<'t> = SmallVec<&'t Object, 8>;

/// The objects in a shape, outermost first, up to as many as are worth asking.
fn objects(root: View<'_>) -> Objects<'_> {
    const MOST_SHAPES: usize = 512;
    let (mut views, mut objects, mut next): (SmallVec<_, 8>, _, _) =
        (SmallVec::from([root]), Objects::new(), 0);
    let is_container = |view: &View<'_>| view.takes(Within::Object) || view.takes(Within::List);
    while let Some(view) = views.get(next).map(|view| view.bare()).filter(|_| next < MOST_SHAPES) {
        next += 1;
        match &view.shape.kind {
            Kind::Object(object) if objects.iter().any(|known| std::ptr::eq(*known, object)) => {}
            Kind::Object(object) => {
                objects.push(object);
                views.extend(
                    object.fields.iter().map(|field| view.slot(&field.slot)).filter(is_container),
                );
            }
            Kind::List(list) => views.push(view.element(&list.element)),
            Kind::Union(union) => views.extend(
                union.variants.iter().filter_map(|variant| Some(view.slot(variant.body.as_ref()?))),
            ),
            _ => views.extend(
                usage::children(view).into_iter().map(|(child, _)| child).filter(is_container),
            ),
        }
    }
    objects
}

/// What follows a key's colon.
#[derive(Clone, Copy)]
pub enum Written<'t> {
    /// A quotation, a number, a keyword or brackets, and nothing but a remark after it.
    Literal(&'t str),
    /// One of those, and then more words.
    LiteralAndWords(&'t str),
    Words(&'t str),
}

impl<'t> Written<'t> {
    fn at(text: &'t str, request: &Request<'_>) -> Option<Self> {
        let on_line = text.trim_start_matches(['*', '`', '_', ' ', '\t']);
        let (value, is_below) = (lookahead::skip_spaces(on_line), lookahead::at_line_end(on_line));
        let line = lookahead::first_line(&value[..value.floor_char_boundary(VALUE_BYTES)]);
        let line = &line[..before_pair(line, *b"</")];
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
            let bare =
                words[..before_pair(words, *b" (")].trim_end_matches([',', ';', '*', '`', ' ']);
            return (!words.is_empty()).then_some(Self::Words(bare));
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

/// A key outside the answer, with something after it that the answer may lack.
pub struct Member<'t> {
    /// Folded. Empty for a label that means the whole answer.
    pub key: String,
    pub view: Option<View<'t>>,
    /// `None` if a final answer is announced, and does not follow on the line.
    pub value: Option<Written<'t>>,
    pub is_answer: bool,
    pub is_final: bool,
}

/// The keys of the target, at any depth.
pub struct DeclaredKeys<'t> {
    request: &'t Request<'t>,
    objects: Option<Objects<'t>>,
}

impl<'t> DeclaredKeys<'t> {
    pub fn of(request: &'t Request<'t>) -> Self {
        Self { request, objects: None }
    }

    /// The member that `label` and the text at `value_at` make, unless they are prose. With
    /// `is_later`, they follow the answer.
    pub fn member(&mut self, label: &str, value_at: usize, is_later: bool) -> Option<Member<'t>> {
        let request = self.request;
        let (after, quoted, bare) =
            (&request.reply[value_at..], quoted_key(label).map(|(_, key)| key), undecorated(label));
        let is_final = is_later && lead::marks_final(label) && lines::is_short(label);
        let is_answer = is_final || is_later && THE_ANSWER.end(bare);
        let is_key = quoted.is_some() && (is_quoted_key(label) || request.view.takes_any_keys());
        let declared = self.find(quoted, label);
        (declared.is_some() || is_answer || is_key).then_some(())?;
        let value = Written::at(after, request);
        let is_prose = match value {
            None => !is_final || pieces::past_framing(after.trim_start_matches('*')).is_empty(),
            // "Note: it is a copy." is prose, whatever the fields are called.
            Some(Written::Words(text)) => {
                let is_sentence = text.contains(' ')
                    && text.ends_with(['.', '!', '。'])
                    && !text.starts_with(char::is_numeric)
                    && !lines::is_name(text.trim_end_matches('.'));
                !is_final
                    && (is_sentence && bare.starts_with(char::is_uppercase)
                        || declared.is_none() && !is_answer)
            }
            Some(_) => false,
        };
        if is_prose || lead::marks_example(label.trim_end_matches(|c| c != ',' && c != ' ')) {
            return None;
        }
        let undeclared = || (quoted.filter(|_| !is_answer).map_or_default(shape::fold), None);
        let (key, field) = declared.unwrap_or_else(undeclared);
        Some(Member {
            key,
            view: field.map(|field| request.view.slot(&field.slot)),
            value,
            is_answer,
            is_final,
        })
    }

    /// Whether `label` is in quotes, or ends with one of them.
    pub fn may_hold(&mut self, label: &str) -> bool {
        quoted_key(label).is_some() || self.find(None, label).is_some()
    }

    /// The folded key that the label ends with, if it is declared, and its field.
    fn find(&mut self, quoted: Option<&str>, label: &str) -> Option<(String, Option<&'t Field>)> {
        let view = self.request.view;
        let objects = self.objects.get_or_insert_with(|| objects(view));
        let find = |name: &str| match objects
            .iter()
            .find_map(|object| Some(&object.fields[object.find(name)?.index()]))
        {
            Some(field) => Some((shape::fold(&field.key), Some(field))),
            None => {
                let keyed = view.element_or_self();
                (!matches!(keyed.shape.kind, Kind::Object(_)) && keyed.declares(name))
                    .then(|| (shape::fold(name), None))
            }
        };
        if let Some(key) = quoted {
            return find(key);
        }
        // `Age (years)`.
        let unit = label
            .trim_end_matches(['*', ' '])
            .strip_suffix(')')
            .and_then(|label| label.rsplit_once('('));
        let label = undecorated(
            unit.filter(|(_, unit)| !unit.contains(',')).map_or(label, |(name, _)| name),
        );
        let breaks = label.char_indices().rev().filter(|(_, c)| !c.is_alphanumeric() && *c != '_');
        let ends = breaks.map(|(at, c)| &label[at + c.len_utf8()..]).take(4).chain([label]);
        ends.filter(|end| !end.is_empty()).filter_map(find).last()
    }
}

/// Where `pair` first stands in `text`, or else its length.
fn before_pair(text: &str, pair: [u8; 2]) -> usize {
    text.as_bytes().windows(2).position(|here| here == pair).unwrap_or(text.len())
}
