//! Walks the prose of a reply. Reasoning is never the answer.

use std::ops::Range;

use crate::options::Options;
use crate::syntax::{lookahead, scan};

/// The marks around a block of reasoning.
#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub open: &'a str,
    pub close: &'a str,
}

/// Also ends ordinary turns, so on its own it shows no reasoning.
const END_OF_TURN: &str = "<|end|>";

const BUILT_IN: [Marks<'static>; 8] = [
    Marks { open: "<think ", close: "</think>" },
    Marks { open: "<think>", close: "</think>" },
    Marks { open: "<thinking>", close: "</thinking>" },
    Marks { open: "<thought>", close: "</thought>" },
    Marks { open: "<reasoning>", close: "</reasoning>" },
    Marks { open: "[THINK]", close: "[/THINK]" },
    Marks { open: "<|channel|>analysis", close: END_OF_TURN },
    Marks { open: "<|channel>thought", close: "<channel|>" },
];

pub fn all_marks(options: &Options) -> impl Iterator<Item = Marks<'_>> {
    options.reasoning_marks.iter().map(|(open, close)| Marks { open, close }).chain(BUILT_IN)
}

/// The next thing in prose that matters.
pub enum Landmark<'a> {
    Opener(usize),
    ReasoningStarts(usize, Marks<'a>),
    /// The end of a closing tag that nothing opened. All before it was reasoning.
    LoneClose(usize),
    End,
}

#[inline(always)]
fn stands_at(text: &str, at: usize, mark: &str) -> bool {
    // The last byte tells most marks apart, and from other text.
    text.as_bytes().get(at..at + mark.len()).is_some_and(|here| {
        here.last().map(|byte| byte | 0x20) == mark.bytes().last().map(|byte| byte | 0x20)
            && here.eq_ignore_ascii_case(mark.as_bytes())
    })
}

/// The next byte that may start a bracket or a mark.
pub fn next_stop(text: &str, from: usize, options: &Options) -> usize {
    scan::find(text.as_bytes(), from, |block| {
        let usual = scan::equal(block | wide::u8x16::splat(0x20), b'{')
            | scan::equal(block, b'<')
            | scan::equal(block, 0xef);
        let added = options.reasoning_marks.iter().flat_map(|(open, close)| [open, close]);
        added.fold(usual, |stops, mark| stops | scan::equal(block, mark.as_bytes()[0]))
    })
}

pub fn landmark_at<'a>(text: &str, at: usize, options: &'a Options) -> Option<Landmark<'a>> {
    let may_be_mark = text.as_bytes()[at] != b'{' || !options.reasoning_marks.is_empty();
    for marks in all_marks(options).take_while(|_| may_be_mark) {
        if stands_at(text, at, marks.open) && opens_block(text, at, marks) {
            return Some(Landmark::ReasoningStarts(at, marks));
        }
        let end = at + marks.close.len();
        if stands_at(text, at, marks.close)
            && marks.close != END_OF_TURN
            && !is_mentioned(text, at..end)
        {
            return Some(Landmark::LoneClose(end));
        }
    }
    lookahead::opener(&text[at..]).map(|_| Landmark::Opener(at))
}

pub fn next_landmark<'a>(text: &str, from: usize, options: &'a Options) -> Landmark<'a> {
    let stops = std::iter::successors(Some(next_stop(text, from, options)), |at| {
        Some(next_stop(text, at + 1, options))
    });
    stops
        .take_while(|at| *at < text.len())
        .find_map(|at| landmark_at(text, at, options))
        .unwrap_or(Landmark::End)
}

/// A tag in mid-sentence opens nothing.
fn opens_block(text: &str, at: usize, marks: Marks<'_>) -> bool {
    let before = text[..at].trim_end_matches(|c| lookahead::is_space(c) && c != '\n');
    marks.open.starts_with("<|")
        || before.is_empty()
        || before.ends_with(['\n', '>', '}', ']', '.', '!', '?', ':', '。', '！', '？'])
        || lookahead::ends_with_fence(before)
        || before.ends_with(">assistant")
}

fn is_quoted(text: &str, tag: &Range<usize>) -> bool {
    ['`', '"', '\'']
        .iter()
        .any(|quote| text[..tag.start].ends_with(*quote) && text[tag.end..].starts_with(*quote))
}

fn is_mentioned(text: &str, tag: Range<usize>) -> bool {
    let follows_word = text[..tag.start]
        .strip_suffix(' ')
        .is_some_and(|before| before.ends_with(char::is_alphabetic));
    let after = &text[tag.end..];
    let goes_on = after.starts_with(['.', ','])
        || after.strip_prefix(' ').is_some_and(|after| after.starts_with(char::is_lowercase));
    follows_word && goes_on || is_quoted(text, &tag)
}

/// An open block of reasoning, which can be searched in steps as its text arrives.
#[derive(Clone, Copy)]
pub struct Block {
    /// Searched up to here.
    pub at: usize,
    depth: usize,
}

impl Block {
    pub fn new(start: usize, marks: Marks<'_>) -> Self {
        Self { at: start + marks.open.len(), depth: 1 }
    }

    /// The end of the block, if its closing mark starts before `limit`.
    pub fn end(&mut self, text: &str, limit: usize, marks: Marks<'_>) -> Option<usize> {
        let (open, close) = (marks.open.as_bytes()[0], marks.close.as_bytes()[0]);
        let starts_mark = |block| scan::equal(block, open) | scan::equal(block, close);
        for at in scan::find_all(text.as_bytes().get(..limit)?, self.at, starts_mark) {
            if at < self.at {
                continue;
            }
            self.at = at + 1;
            let tag = at..at + marks.close.len();
            if stands_at(text, at, marks.close) && !is_quoted(text, &tag) {
                (self.at, self.depth) = (tag.end, self.depth - 1);
                if self.depth == 0 {
                    return Some(tag.end);
                }
            } else if stands_at(text, at, marks.open) && opens_block(text, at, marks) {
                self.depth += 1;
            }
        }
        self.at = self.at.max(limit);
        None
    }
}

/// The end of the block that starts at `start`, if it has one.
pub fn block_end(text: &str, start: usize, marks: Marks<'_>) -> Option<usize> {
    Block::new(start, marks).end(text, text.len(), marks)
}

/// The pieces of `text` that are not reasoning and not blank, or else where the reasoning starts
/// that it ends in.
pub fn visible<'t>(text: &'t str, options: &Options) -> Result<Vec<&'t str>, usize> {
    let (mut pieces, mut piece_start, mut at) = (Vec::new(), 0, 0);
    loop {
        match next_landmark(text, at, options) {
            Landmark::Opener(opener) => at = opener + 1,
            Landmark::ReasoningStarts(start, marks) => {
                pieces.push(&text[piece_start..start]);
                at = block_end(text, start, marks).ok_or(start)?;
                piece_start = at;
            }
            Landmark::LoneClose(end) => {
                pieces.clear();
                (piece_start, at) = (end, end);
            }
            Landmark::End => break,
        }
    }
    pieces.push(&text[piece_start..]);
    pieces.retain(|piece| !lookahead::skip_spaces(piece).is_empty());
    Ok(pieces)
}
