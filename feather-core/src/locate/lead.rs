//! What the words that lead into a value say about it.

use std::ops::Range;

use crate::syntax::lookahead::{self, last_words};
use crate::syntax::scan::ByteSet;
use crate::syntax::tags::Tag;
use crate::syntax::{lists, scan};
use crate::vocabulary::*;

/// What stands straight before a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// The start of a line, a fence or a tag.
    Line,
    Colon,
    /// "is", "are" or は.
    Copula,
    Word,
    /// Nothing but the end of a name or a call, as in `row["id"]`.
    Attached,
    Punctuation,
}

const DECORATION: [char; 7] = [' ', '\t', '\u{3000}', '\u{feff}', '`', '*', '"'];

/// As much of the text before `at` as can matter.
fn behind(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at.saturating_sub(240))..at]
}

pub fn of(text: &str, at: usize) -> Lead {
    if at == 0 || text.as_bytes()[at - 1] == b'\n' {
        return Lead::Line;
    }
    let written = behind(text, at);
    let before = written.trim_end_matches(DECORATION);
    let before_word = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    let follows_index = written
        .strip_suffix(']')
        .is_some_and(|inner| !inner.ends_with(|c: char| c.is_ascii_uppercase()));
    if lookahead::ends_with_fence(before_word) || written.ends_with("assistantfinal") {
        Lead::Line
    } else if follows_index
        || written.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')' || c == '_')
    {
        Lead::Attached
    } else if before.is_empty() || before.ends_with(['\n', '\r', '>', '▷', ']', '}']) {
        Lead::Line
    } else if before.ends_with([':', '：']) {
        Lead::Colon
    } else if COPULA.end(last_words(before, 1)) {
        Lead::Copula
    } else if before.ends_with(char::is_alphanumeric) {
        Lead::Word
    } else {
        Lead::Punctuation
    }
}

/// What is left of the line after `at`, if that is more than a fence or a tag.
pub fn rest_of_line(text: &str, at: usize) -> &str {
    let near = &text[at..text.floor_char_boundary(at + 120)];
    let rest = lookahead::first_line(near).trim_matches(DECORATION);
    if rest.starts_with('<') || lookahead::starts_fence(rest) { "" } else { rest }
}

pub fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    of(text, span.start) == Lead::Line && rest_of_line(text, span.end).is_empty()
}

/// "It would look like {…}." A word leads straight in, and the sentence goes on.
pub fn is_mentioned(text: &str, span: &Range<usize>) -> bool {
    of(text, span.start) == Lead::Word && !rest_of_line(text, span.end).is_empty()
}

/// Whether the value at `start..end` is inside one of several bulleted items, and so may be part of
/// that item's text.
pub fn is_in_bulleted_item(text: &str, start: usize, end: usize) -> bool {
    let mut earlier = behind(text, start).rsplit('\n');
    let is_item = |line: Option<&str>| line.and_then(lists::bullet).is_some();
    let later = || text[end..text.floor_char_boundary(end + 240)].lines().nth(1);
    is_item(earlier.next()) && (is_item(earlier.next()) || is_item(later()))
}

/// The sentence that `before` ends with, past any fences and tags. For a tag that names what it
/// holds, its name.
pub fn sentence(before: &str) -> &str {
    let mut text = behind(before, before.len());
    loop {
        text = text.trim_ascii_end();
        let language = text.bytes().rev().take(12).take_while(u8::is_ascii_alphanumeric).count();
        let unnamed = text[..text.len() - language].trim_ascii_end();
        text = match Tag::ending(text) {
            Some(tag) if tag.closes => return "",
            Some(tag) if marks_final(&tag.name.replace('_', " ")) => return tag.name,
            Some(tag) => &text[..text.len() - tag.len],
            None if lookahead::ends_with_fence(unnamed) => unnamed.trim_end_matches(['`', '~']),
            None => break,
        };
    }
    let body = text.trim_end_matches(['.', '!', '?', '。', '！', '？']).as_bytes();
    let ends_sentence = |at: &usize| match body[..*at] {
        [.., b'.', b'g', b'.'] => false,
        [.., b'.' | b'!' | b'?'] => body[*at] == b' ',
        [.., b'\n'] => true,
        [.., 0x80..=0xff] => {
            ["。", "！", "？"].iter().any(|stop| body[..*at].ends_with(stop.as_bytes()))
        }
        _ => false,
    };
    const LAST_BYTES: ByteSet = ByteSet::of(b".!?\n\x81\x82\x9f");
    let ends = body.iter().enumerate().rev().skip(1).filter(|(_, byte)| LAST_BYTES.has(**byte));
    text[ends.map(|(at, _)| at + 1).find(ends_sentence).unwrap_or(0)..].trim_ascii_start()
}

/// Whether `prose` has a word for an example.
#[inline(always)]
pub fn may_speak_of_example(prose: &str) -> bool {
    const PAIRS: [[u8; 2]; EXAMPLE.ascii_len()] = EXAMPLE.rare_pairs();
    #[inline(never)]
    fn does(prose: &str) -> bool {
        example_words(prose).next().is_some()
    }
    scan::may_have_pair(prose.as_bytes(), &PAIRS) && does(prose)
}

/// Where each word for an example stands in `text`.
fn example_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    EXAMPLE.find_all(text).filter(|found| !is_in_address(text, found))
}

/// Whether `word` is part of a web or mail address, where it says nothing.
fn is_in_address(text: &str, word: &Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let is_in_url =
        |at: &usize| bytes[*at].is_ascii_alphanumeric() || b":/@.-_?=&#".contains(&bytes[*at]);
    let mut earlier = (0..word.start).rev().take(120).take_while(is_in_url);
    bytes[word.start].is_ascii()
        && (matches!(bytes[word.end..].first_chunk(), Some(b".com" | b".org" | b".net"))
            || earlier.any(|at| matches!(bytes[at..], [b'@', ..] | [b':', b'/', b'/', ..])))
}

/// The sentence at `at`, without the Markdown that it starts with.
#[inline(always)]
pub fn past_markdown(text: &str, at: usize) -> &str {
    const MARKDOWN: ByteSet = ByteSet::of(b" \t*_#>(");
    &text[at
        + text.as_bytes()[at..].iter().take(16).take_while(|byte| MARKDOWN.has(**byte)).count()..]
}

/// Where the sentence at `at` takes back what came before, if it does.
#[inline(always)]
pub fn retraction_at(text: &str, at: usize) -> Option<usize> {
    let words = past_markdown(text, at);
    retracts(words).then(|| text.len() - words.len())
}

/// Whether a sentence calls the value after it an example. "Your template", "the sample text" and
/// "fruit, for example apples, …" speak of something else.
pub fn marks_example(sentence: &str) -> bool {
    let is_statement = sentence.ends_with('.') && !sentence.ends_with("e.g.");
    example_words(sentence).any(|found| {
        let (before, after) = (&sentence[..found.start], sentence[found.end..].trim_start());
        let near = last_words(before, 3);
        let is_phrase = sentence[found].contains([' ', '.'])
            || last_words(before, 1).eq_ignore_ascii_case("for");
        let is_presented = near.contains("is the")
            || near.contains("'s the")
            || near.contains("is a")
            || near.contains("as a");
        let refers_back = match near.is_ascii() {
            true => REFERS_BACK.occur_in(last_words(before, 2)),
            false => REFERS_BACK.end(near),
        };
        if is_phrase {
            return !before.contains(char::is_alphabetic) || !after.contains(char::is_alphabetic);
        }
        let names_input =
            INPUT.strip_prefix(after).is_some() || after.starts_with(char::is_numeric);
        !names_input && (is_presented || !refers_back && !is_statement)
    })
}

/// Whether a sentence says that the value after it is the one that counts.
pub fn marks_final(sentence: &str) -> bool {
    let next_words = |found: Range<usize>| {
        let clause = sentence[found.end..].split([':', '：', ',', '.']).next().unwrap_or_default();
        clause.trim_matches(|c: char| !c.is_alphanumeric())
    };
    let is_final = |next: &str| {
        next.is_empty() || WHOLE_ANSWER.strip_prefix(next).is_some() || WHOLE_ANSWER.end(next)
    };
    (FINAL.find_all(sentence).map(next_words).any(|next| is_final(next) && !PART.occur_in(next))
        || CORRECTED.find_all(sentence).map(next_words).any(|next| !PART.occur_in(next)))
        && ![CONDITION, DOUBT].iter().any(|words| words.occur_in(sentence))
        && !NEGATION.occur_in(sentence.rsplit([',', ';', '、']).next().unwrap_or_default())
}

/// Whether the sentence that `text` starts with takes back what came before.
#[inline(always)]
pub fn retracts(text: &str) -> bool {
    #[inline(never)]
    fn does(text: &str) -> bool {
        let text =
            FILLER.strip_prefix(text).map_or(text, |rest| rest.trim_start_matches([',', ' ']));
        let is_exclaimed = |rest: &str| {
            let rest = rest.trim_start_matches(' ');
            !rest.starts_with(char::is_alphanumeric)
                || SPEAKER.strip_prefix(rest).or(FILLER.strip_prefix(rest)).is_some()
                || rest.starts_with("a ")
        };
        RETRACTION.strip_prefix(text).is_some()
            || EXCLAIMED_RETRACTION.strip_prefix(text).is_some_and(is_exclaimed)
    }
    static OPENERS: AnyOf = AnyOf::new(&[RETRACTION, EXCLAIMED_RETRACTION, FILLER]);
    OPENERS.may_start(text.as_bytes()) && does(text)
}
