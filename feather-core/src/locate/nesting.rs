//! The brackets, calls and tags of prose that are open at some place in a reply.

use smallvec::SmallVec;

use super::lead::{self, Lead};
use crate::report::Cause;
use crate::syntax::Within;
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::tags::{Style, Tag};
use crate::vocabulary::WHOLE_ANSWER;

/// The outermost are forgotten beyond this, which keeps memory small.
const MAX_OPEN: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Json(Within),
    Paren,
    /// The parenthesis before a call's arguments.
    Call,
}

struct Open {
    bracket: Bracket,
    at: usize,
    /// What the caller gave when it opened.
    mark: usize,
    /// It holds a key or another bracket, as JSON would.
    has_items: bool,
}

#[derive(Default)]
pub struct Nesting<'t> {
    brackets: SmallVec<Open, 4>,
    /// This many of them have had a sentence end inside them, and so are only prose.
    prose: usize,
    /// Each with whether another element of its parent came before it.
    tags: SmallVec<(Tag<'t>, bool), 2>,
}

/// What a closer did.
pub enum Closed {
    /// It matched the opener that was given this mark.
    Pair(usize),
    /// It ended an interval, or is a smiley, LaTeX or in quotes.
    Prose,
    Nothing,
}

impl<'t> Nesting<'t> {
    pub fn is_in_brackets(&self) -> bool {
        self.brackets[self.prose..].iter().any(|open| matches!(open.bracket, Bracket::Json(_)))
    }

    pub fn open(&mut self, bracket: Bracket, at: usize, mark: usize) {
        if self.brackets.len() == MAX_OPEN {
            self.brackets.drain(..MAX_OPEN / 2);
            self.prose = self.prose.saturating_sub(MAX_OPEN / 2);
        }
        if bracket != Bracket::Paren {
            self.note_item(Bracket::Json(Within::List));
        }
        self.brackets.push(Open { bracket, at, mark, has_items: false });
    }

    /// A bracket in a list, or a key in an object.
    pub fn note_item(&mut self, of: Bracket) {
        if let Some(open) = self.brackets.last_mut().filter(|open| open.bracket == of) {
            open.has_items = true;
        }
    }

    pub fn is_directly_in(&self, within: Within) -> bool {
        self.brackets[self.prose..].last().is_some_and(|open| open.bracket == Bracket::Json(within))
    }

    pub fn end_sentence(&mut self) {
        while self.brackets.last().is_some_and(|open| open.bracket == Bracket::Paren) {
            self.brackets.pop();
        }
        self.prose = self.brackets.len();
    }

    /// `within` is `None` for a parenthesis.
    pub fn close(&mut self, within: Option<Within>, text: &str, at: usize) -> Closed {
        let is_pair = |open: &Open| match open.bracket {
            Bracket::Json(kind) => within == Some(kind),
            _ => within.is_none(),
        };
        // `[0, 1)` and `(0, 1]` are intervals.
        let is_interval = within != Some(Within::Object)
            && self.brackets.last().is_some_and(|open| {
                !is_pair(open) && open.bracket != Bracket::Json(Within::Object)
            })
            && ends_interval(&text[..at], within.is_none());
        let index = if is_interval {
            Some(self.brackets.len() - 1)
        } else {
            self.brackets.iter().rposition(is_pair)
        };
        let Some(index) = index else {
            return if within.is_none() || is_only_a_sign(text, at) {
                Closed::Prose
            } else {
                Closed::Nothing
            };
        };
        let Open { bracket, mark, .. } = self.brackets[index];
        self.brackets.truncate(index);
        self.prose = self.prose.min(index);
        // An aside such as `(age: 41)` still says what it says.
        if bracket == Bracket::Paren { Closed::Prose } else { Closed::Pair(mark) }
    }

    pub fn pass_tag(&mut self, tag: Tag<'t>, follows_sibling: bool) {
        if tag.closes {
            let index = self.tags.iter().rposition(|(open, _)| open.name == tag.name);
            self.tags.truncate(index.unwrap_or(self.tags.len()));
        } else if !tag.attributes.ends_with('/')
            && (tag.style != Style::Token || tag.names_parameter())
        {
            if tag.style == Style::Section || self.tags.len() == MAX_OPEN {
                self.tags.clear();
            }
            self.tags.push((tag, follows_sibling && !self.tags.is_empty()));
        }
    }

    pub fn innermost_tag(&self) -> Option<&Tag<'t>> {
        self.tags.last().map(|(tag, _)| tag)
    }

    pub fn is_in_example(&self) -> bool {
        self.tags.iter().any(|(tag, _)| tag.names_example())
    }

    /// Why the value at `start..end` is only a part of what is open around it, if it is.
    pub fn objection(&self, text: &str, start: usize, end: usize) -> Option<Cause> {
        let holds_all = |tag: &Tag<'_>| {
            matches!(tag.name, "parameters" | "arguments" | "args" | "input" | "data")
                || tag.names_call()
                || WHOLE_ANSWER.are_part_of(tag.name)
        };
        let is_one_field =
            self.tags.last().is_some_and(|(tag, has_sibling)| *has_sibling && !holds_all(tag));
        if is_one_field
            || self.tags.iter().any(|(tag, _)| tag.names_parameter())
            || self.brackets.iter().any(|open| open.bracket == Bracket::Call)
        {
            return Some(Cause::InsideOtherNotation);
        }
        let is_element = |open: &Open| {
            let next = lookahead::punct(lookahead::skip_gap(&text[end..]));
            (open.has_items
                || text[text.floor_char_boundary(open.at.max(start.saturating_sub(240)))..start]
                    .contains([',', '，', '、'])
                || text[..start].trim_end().ends_with('[')
                || matches!(next, Some((Punct::Comma | Punct::Open(_) | Punct::Close(_), _))))
                && !matches!(lead::of(text, start), Lead::Word | Lead::Copula)
        };
        let is_part = |open: &Open| match open.bracket {
            Bracket::Json(Within::List) => is_element(open),
            _ => open.has_items,
        };
        self.brackets[self.prose..].iter().any(is_part).then_some(Cause::ExpectedComma)
    }
}

/// Whether the parenthesis at `at` follows a name, and starts with an argument that is no prose.
pub fn opens_call(text: &str, at: usize) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text[..at].ends_with(is_in_name) && {
        let first = lookahead::skip_spaces(&text[at + 1..]);
        first.starts_with(['"', '\'', '{', '['])
            || first.trim_start_matches(is_in_name).trim_start_matches(' ').starts_with(['=', ','])
    }
}

/// Whether `before` ends with `[0, 10` or `(0, 1`.
fn ends_interval(before: &str, is_square: bool) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(48))..];
    near.rsplit_once(if is_square { '[' } else { '(' }).is_some_and(|(_, inside)| {
        inside.matches(',').count() == 1 && !inside.contains(['"', '\'', '\n'])
    })
}

/// Whether the closer at `at` is LaTeX's `\]`, a smiley, or a character in quotes.
fn is_only_a_sign(text: &str, at: usize) -> bool {
    let before = &text[text.floor_char_boundary(at.saturating_sub(32))..at];
    let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    let rest = text[at..text.floor_char_boundary(at + 32)]
        .split(char::is_whitespace)
        .next()
        .unwrap_or_default();
    let opens_with = |quote: &char| {
        word.trim_start_matches('(').starts_with(*quote) && word.matches(*quote).count() == 1
    };
    before.ends_with('\\')
        || before.ends_with("\\right")
        || matches!(word, ":" | ":-" | ";" | ";-")
        || ['"', '\'', '`'].iter().any(|quote| opens_with(quote) && rest.contains(*quote))
}
