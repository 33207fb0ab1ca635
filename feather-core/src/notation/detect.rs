//! Where an answer in a nested notation starts. This needs no feature, so that a program without
//! `notations` refuses such a reply by name and never misreads it.

use super::call::{self, Grammar};
use super::lines;
use crate::report::Cause;
use crate::shape::{Kind, View};
use crate::syntax::tags::{Style, Tag};
use crate::syntax::{Within, lookahead};
use crate::vocabulary::NOT_AN_ANSWER;

/// How many undeclared elements may stand around the fields.
const MAX_WRAPPERS: usize = 3;

/// A longer line is looked at in parts, so that many blocks on one line take linear time.
const MAX_LINE: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Yaml,
    Csv(u8),
    Table,
    Elements,
    Sections,
    Call(Grammar),
}

impl Notation {
    /// The refusal that names it.
    pub fn cause(self) -> Cause {
        match self {
            Self::Yaml => Cause::UnreadableYaml,
            Self::Csv(_) => Cause::UnreadableCsv,
            Self::Table => Cause::UnreadableTable,
            Self::Elements => Cause::UnreadableTags,
            Self::Sections => Cause::UnreadableSections,
            Self::Call(_) => Cause::UnreadableCall,
        }
    }
}

/// Text in a notation.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "notations"), expect(dead_code, reason = "it is only refused"))]
pub struct Block<'t> {
    pub notation: Notation,
    /// All of it, for the notations of whole lines. For others, the text from its start on.
    pub text: &'t str,
    /// A closing fence follows.
    pub is_fenced: bool,
    /// Its fence is never closed.
    pub lacks_fence: bool,
}

impl Block<'_> {
    /// Whether it means the same as `key: value` lines or bullets, where it is no valid YAML.
    pub fn is_plain(&self, view: View<'_>) -> bool {
        let is_flat =
            !self.text.lines().any(|line| line.starts_with([' ', '-']) || line.ends_with('\''));
        let has_open_quote =
            self.text.lines().any(|line| line.contains(": \"") && line.matches('"').count() == 1);
        !has_open_quote
            && !self.text.contains(" #")
            && (is_flat || !has_yaml_syntax(self.text, view))
    }
}

/// As much of `text` as one part of a line may look at.
fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_LINE)]
}

/// The first block in `text` that may hold the target. `text` starts a line or follows a block.
pub fn next<'t>(mut text: &'t str, view: View<'_>) -> Option<Block<'t>> {
    let mut fence = None;
    while !text.is_empty() {
        let part = near(text);
        let line = part.split('\n').next().unwrap_or(part);
        let below = &text[line.len() + usize::from(line.len() < part.len())..];
        let start = line.trim_start_matches(lookahead::is_space);
        let rest = &text[line.len() - start.len()..];
        let block = |notation, text| Block { notation, text, is_fenced: false, lacks_fence: false };
        text = below;
        if let Some(len) = lookahead::fence_len(start) {
            let language = start[..len].trim_start_matches(['`', '~']).to_ascii_lowercase();
            let notation = match &*language {
                "yaml" | "yml" => Notation::Yaml,
                "csv"
                    if lookahead::first_line(below).contains(';')
                        && !lookahead::first_line(below).contains(',') =>
                {
                    Notation::Csv(b';')
                }
                "csv" => Notation::Csv(b','),
                "tsv" => Notation::Csv(b'\t'),
                _ => {
                    fence = fence.xor(Some(line));
                    continue;
                }
            };
            let (content, after) = fenced(line, below);
            let holds_target = if notation == Notation::Yaml {
                lookahead::opener(content.trim_start()).is_none() && yaml_holds(content, view)
            } else {
                // Nothing tells a lone column's header from its first value.
                view.element_or_self().takes(Within::Object)
                    && !view.takes_any_keys()
                    && grid_holds(content, &[',', ';', '\t'], view)
            };
            if holds_target {
                return Some(Block {
                    is_fenced: after.is_some(),
                    lacks_fence: after.is_none(),
                    ..block(notation, content)
                });
            }
            text = after.unwrap_or_default();
        } else if start.contains('|') && is_table_rule(lookahead::first_line(near(below))) {
            let len = rest
                .split_inclusive('\n')
                .take_while(|line| line.contains('|'))
                .map(str::len)
                .sum();
            if grid_holds(&rest[..len], &['|'], view) {
                return Some(block(Notation::Table, rest[..len].trim_end()));
            }
            text = &rest[len..];
        } else if let Some((notation, at)) = markup_in(start, rest, view) {
            return Some(block(notation, &rest[at..]));
        } else if start.len() == line.trim_start_matches('\u{feff}').len()
            && yaml_pair(start).is_some()
        {
            let content = bare_yaml(rest, view);
            if yaml_holds(content, view) && has_yaml_syntax(content, view) {
                let is_fenced =
                    fence.is_some() && lookahead::starts_fence(rest[content.len()..].trim_start());
                return Some(Block { is_fenced, ..block(Notation::Yaml, content) });
            }
            text = if content.is_empty() { below } else { &rest[content.len()..] };
        }
    }
    None
}

/// The content below an opening fence, and the text after the closing one, if there is one.
fn fenced<'t>(opening: &str, below: &'t str) -> (&'t str, Option<&'t str>) {
    let marks = opening.trim_start_matches(lookahead::is_space);
    let marks = &marks[..marks.len() - marks.trim_start_matches(['`', '~']).len()];
    for at in lookahead::fences(below, 0) {
        let len = below[..at].trim_end_matches(' ').len();
        let opens_line = len == 0 || below[..len].ends_with('\n');
        let line = opens_line
            .then(|| below[len..].split_inclusive('\n').next())
            .flatten()
            .unwrap_or_default();
        // One that is indented further is part of a block scalar.
        if line.trim_start().starts_with(marks)
            && lines::indentation(line) <= lines::indentation(opening)
        {
            return (&below[..len], Some(&below[len + line.len()..]));
        }
    }
    (below, None)
}

fn is_table_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.bytes().all(|byte| b"-|: \t\r".contains(&byte))
}

/// One element of the list that the target is, or holds as its only field.
pub fn rows(view: View<'_>) -> Option<View<'_>> {
    view.only_list_field().map_or(view, |field| view.slot(&field.slot)).list_element()
}

/// Whether a table names a field in its first row or column.
fn grid_holds(grid: &str, separators: &[char], view: View<'_>) -> bool {
    let row = rows(view);
    let cells =
        |line| str::trim(line).trim_matches(separators).split(separators).map(lines::unwrapped);
    let mut header = cells(lookahead::first_line(grid));
    match row {
        Some(row) if row.takes(Within::Object) => {
            header.any(|name| row.declares(name) || row.takes_any_keys())
        }
        Some(_) if view.list_element().is_some() => header.count() == 1,
        None if matches!(view.bare().shape.kind, Kind::Map { .. }) => header.count() == 2,
        _ => header
            .chain(grid.lines().filter_map(|line| cells(line).next()))
            .any(|name| view.declares(name)),
    }
}

/// The key and the value of a line of YAML, after any dashes.
fn yaml_pair(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start_matches([' ', '-']).split_once(':')?;
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.len() <= 80
        && key.split(' ').count() <= 3;
    (is_key && (value.is_empty() || value.starts_with([' ', '\t', '\r'])))
        .then_some((key, value.trim()))
}

fn yaml_holds(content: &str, view: View<'_>) -> bool {
    let (keyed, is_list) = (view.element_or_self(), || {
        content.lines().any(|line| line.trim_start().starts_with("- "))
    });
    let row = rows(view);
    let is_declared = |key| {
        keyed.declares(key) || keyed.takes_any_keys() || row.is_some_and(|row| row.declares(key))
    };
    let mut keys = content.lines().filter_map(|line| line.split_once(':'));
    keys.any(|(key, _)| is_declared(key.trim_matches([' ', '-', '"', '\''])))
        || !keyed.takes(Within::Object) && is_list()
}

/// The lines from the first on that can only be the same document.
fn bare_yaml<'t>(text: &'t str, view: View<'_>) -> &'t str {
    let (mut end, mut at, mut follows_blank) = (0, 0, false);
    for line in text.split_inclusive('\n') {
        let (content, is_blank) = (line.trim_end(), line.trim().is_empty());
        // After a gap, "Note: it is a copy." is prose.
        let is_remark = follows_blank
            && content.starts_with(char::is_uppercase)
            && lines::is_sentence(content)
            && !content.ends_with(':');
        if !is_blank && !content.starts_with([' ', '\t']) && !content.starts_with("- ") {
            if content.starts_with('#') {
                at += line.len();
                continue;
            }
            let below = &text[at + line.len()..];
            // "Sure:" leads into what follows, and holds nothing.
            let holds_nothing =
                || !below.starts_with([' ', '-']) || lookahead::starts_fence(below.trim_start());
            let is_lead = |(key, value): (&str, &str)| {
                value.is_empty() && !view.element_or_self().declares(key) && holds_nothing()
            };
            if is_remark || yaml_pair(content).is_none_or(is_lead) {
                break;
            }
        }
        end = if is_blank { end } else { at + line.len() };
        (at, follows_blank) = (at + line.len(), is_blank);
    }
    &text[..end]
}

/// Whether YAML gives the lines a meaning that they don't have as plain `key: value` lines.
fn has_yaml_syntax(content: &str, view: View<'_>) -> bool {
    let (keyed, mut lines) =
        (view.element_or_self(), content.lines().filter(|line| !line.trim().is_empty()).peekable());
    if content.trim_start().starts_with("- ")
        && let Some(row) = rows(view)
    {
        return row.takes(Within::Object) && !row.takes_any_keys();
    }
    while let Some(line) = lines.next() {
        let Some((key, value)) = yaml_pair(line) else { continue };
        let is_nested = |field: View<'_>| !field.takes(Within::Root);
        let field = keyed.member(key).filter(|_| keyed.declares(key));
        let is_yaml = match value.as_bytes() {
            [b'|' | b'>', rest @ ..] => {
                rest.len() <= 2 && rest.iter().all(|byte| b"+-123456789".contains(byte))
            }
            [b'\'', inside @ .., b'\''] => inside.contains(&b'\''),
            [b'&', b'a'..=b'z', ..] => content.contains(" *") || content.contains("[*"),
            [b'[' | b'{', ..] => field.is_some_and(is_nested),
            [] => lines.peek().is_some_and(|next| match field {
                Some(field) => is_nested(field) && next.starts_with([' ', '-']),
                None => {
                    next.starts_with("  ")
                        && yaml_pair(next).is_some()
                        && !key.contains(' ')
                        && key.starts_with(char::is_lowercase)
                }
            }),
            _ => false,
        };
        if is_yaml && !keyed.takes_any_keys() {
            return true;
        }
    }
    false
}

/// Tags, sections or a call in `line`, and where. `rest` is the text from its start on.
fn markup_in(line: &str, rest: &str, view: View<'_>) -> Option<(Notation, usize)> {
    let (keyed, takes_object) =
        (view.element_or_self(), view.element_or_self().takes(Within::Object));
    let (name, after) = call::split_name(line);
    let assigned = after.starts_with(" = ").then_some((name.len() + 3, true));
    let marks = line.bytes().enumerate().filter_map(|(at, byte)| match byte {
        b'>' | b':' => Some((at + 1, true)),
        b'<' | b'[' => Some((at, false)),
        _ => None,
    });
    [(0, true)].into_iter().chain(assigned).chain(marks).find_map(|(at, starts_value)| {
        let ahead = near(&rest[at..]);
        let here = lookahead::skip_blanks(ahead);
        let at_markup = at + ahead.len() - here.len();
        let notation = match (call::grammar_at(here), Tag::parse(here)) {
            (Some(Grammar::Python), _) => {
                let key = call::first_keyword(here).filter(|_| starts_value)?;
                (keyed.declares(key) || keyed.takes_any_keys())
                    .then_some(Notation::Call(Grammar::Python))?
            }
            (Some(grammar), _) => {
                (takes_object && !line[..at].ends_with('`')).then_some(Notation::Call(grammar))?
            }
            (_, Some(tag)) if tag.style == Style::Section => (view.declares(tag.name)
                || view.list_element().is_some() && tag.name != "completed")
                .then_some(Notation::Sections)?,
            (_, Some(_)) if starts_value && opens_fields(&rest[at_markup..], view) => {
                Notation::Elements
            }
            _ => return None,
        };
        Some((notation, at_markup))
    })
}

/// Whether `text` opens with an element that is a field or an item, inside any wrappers.
fn opens_fields(mut text: &str, view: View<'_>) -> bool {
    let keyed = view.element_or_self();
    for depth in 0..=MAX_WRAPPERS {
        let is_element = |tag: &Tag<'_>| {
            tag.style == Style::Element
                && !tag.closes
                && !tag.names_call()
                && !tag.names_parameter()
        };
        let Some(tag) = Tag::parse(text).filter(is_element) else { break };
        text = lookahead::skip_spaces(&text[tag.len..]);
        let mut attributes = tag.attributes.split('=').filter_map(|before| before.rsplit_once(' '));
        let is_item = !keyed.takes(Within::Object)
            && (depth > 0 || tag.name == "item")
            && !text.starts_with(['<', '[', '-', '`']);
        if keyed.declares(tag.name)
            || keyed.declares(tag.label())
            || is_item
            || attributes.any(|(_, name)| keyed.declares(name)) && tag.attributes.ends_with('/')
        {
            return true;
        } else if tag.names_example() || NOT_AN_ANSWER.has(tag.name) {
            break;
        }
    }
    false
}
