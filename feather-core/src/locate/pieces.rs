//! The lexer of the text outside a value. The search, `Strict` and the stream all walk with it.

use std::ops::Range;

use wide::u8x16;

use super::reasoning::{self, Block, Mark};
use crate::options::Options;
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::tags::Tag;
use crate::syntax::{Within, scan};

/// Anything in prose that is not words. Words are what stands between two pieces.
#[derive(Clone, Copy)]
pub enum Piece<'t> {
    /// A whole block of reasoning, with its marks.
    Reasoning,
    /// A closing mark that nothing opened. All before it was reasoning.
    ReasoningEnd,
    /// Reasoning that the reply ends in.
    OpenReasoning,
    /// The marks of a fence, and its language.
    Fence,
    Tag(Tag<'t>),
    Opener(Within),
    Closer(Within),
    OpenParen,
    CloseParen,
    /// It may follow a key.
    Colon,
    /// The end of a sentence, or a blank line.
    FullStop,
    LineBreak,
}

/// Where the lexer is. It borrows nothing, so a stream can resume it on a longer text.
#[derive(Default)]
pub struct Lexer {
    pos: usize,
    block: Option<Block>,
    reasoning: reasoning::State,
}

impl Lexer {
    /// All before this has been given as pieces, or is words.
    pub fn pos(&self) -> usize {
        self.pos
    }

    pub fn is_in_reasoning(&self) -> bool {
        self.block.is_some()
    }

    /// Goes on after a value that was read by other means.
    pub fn skip_to(&mut self, pos: usize) {
        self.pos = pos;
    }

    /// The next piece of a whole reply.
    pub fn next<'t>(
        &mut self,
        text: &'t str,
        options: &Options,
    ) -> Option<(Piece<'t>, Range<usize>)> {
        if let Some(found) = self.lex(text, options, true) {
            return Some(found);
        }
        let start = match self.block.take() {
            Some(block) => block.start,
            None => self.reasoning.ends_under_heading(text).then_some(0)?,
        };
        self.pos = text.len();
        Some((Piece::OpenReasoning, start..text.len()))
    }

    /// The next piece of a reply that is still arriving. `None` until there is one that more text
    /// can't change.
    pub fn next_so_far<'t>(
        &mut self,
        text: &'t str,
        options: &Options,
    ) -> Option<(Piece<'t>, Range<usize>)> {
        self.lex(text, options, false)
    }

    fn lex<'t>(
        &mut self,
        text: &'t str,
        options: &Options,
        is_whole: bool,
    ) -> Option<(Piece<'t>, Range<usize>)> {
        loop {
            if let Some(block) = &mut self.block {
                let span = block.start..block.end(text, options, is_whole)?;
                (self.pos, self.block) = (span.end, None);
                self.reasoning.has_ended = true;
                return Some((Piece::Reasoning, span));
            }
            if self.pos == 0 {
                let start = text.len() - lookahead::skip_spaces(text).len();
                (is_whole || !reasoning::may_open_reply(&text[start..])).then_some(())?;
                self.block = Block::opening_reply(text, start);
                if self.block.is_some() {
                    continue;
                }
            }
            let at = next_stop(text, self.pos, options);
            self.pos = at;
            let (rest, first) = (&text[at..], text[at..].chars().next()?);
            (is_whole || !reasoning::may_become_mark(text, at, options)).then_some(())?;
            let tag = if matches!(first, '<' | '[' | '◁') { Tag::parse(rest) } else { None };
            let found = match self.reasoning.mark_at(text, at, tag, options) {
                Some(Mark::Opens(block)) => {
                    self.block = Some(block);
                    continue;
                }
                Some(Mark::Closes(len)) => Some((Piece::ReasoningEnd, len)),
                None => {
                    tag.map(|tag| (Piece::Tag(tag), tag.len)).or_else(|| punctuation(rest, first))
                }
            };
            self.pos += found.map_or(first.len_utf8(), |(_, len)| len);
            if let Some((piece, _)) = found {
                return Some((piece, at..self.pos));
            }
        }
    }
}

/// The next byte that may start a piece.
fn next_stop(text: &str, from: usize, options: &Options) -> usize {
    let built_in = |block: u8x16| {
        // Setting a bit makes a square bracket a brace, and one parenthesis the other. The last
        // two stand for the first bytes of `◁`, of `。` and of full-width punctuation.
        let (braces, pairs) = (block | u8x16::splat(0x20), block | u8x16::splat(1));
        let each = [b'<', b':', b'\n', b'.', b'!', b'?', b'`', b'~', 0xef]
            .map(|byte| scan::equal(block, byte));
        let brackets =
            scan::equal(braces, b'{') | scan::equal(braces, b'}') | scan::equal(pairs, b')');
        each.into_iter().fold(brackets | scan::equal(pairs, 0xe3), |all, one| all | one)
    };
    if options.reasoning_marks.is_empty() {
        return scan::find(text.as_bytes(), from, built_in);
    }
    scan::find(text.as_bytes(), from, |block| {
        let added = options.reasoning_marks.iter().flat_map(|(open, close)| [open, close]);
        added.fold(built_in(block), |stops, mark| stops | scan::equal(block, mark.as_bytes()[0]))
    })
}

/// The end of the reasoning that `text` opens with, if it does.
pub fn after_opening_reasoning(text: &str, options: &Options) -> Option<usize> {
    match Lexer::default().next(text, options)? {
        (Piece::Reasoning, span) if span.start == 0 => Some(span.end),
        _ => None,
    }
}

/// The piece that `text` starts with, if it is no tag, and its length.
fn punctuation(text: &str, first: char) -> Option<(Piece<'static>, usize)> {
    let piece = match (lookahead::punct(text), first) {
        (Some((Punct::Open(within), _)), _) => Piece::Opener(within),
        (Some((Punct::Close(within), _)), _) => Piece::Closer(within),
        (Some((Punct::Colon, _)), _) => Piece::Colon,
        (_, '(') => Piece::OpenParen,
        (_, ')') => Piece::CloseParen,
        (_, '\n') => {
            let len = scan::whitespace_end(text.as_bytes(), 1);
            let is_blank = text.as_bytes()[1..len].contains(&b'\n');
            return Some((if is_blank { Piece::FullStop } else { Piece::LineBreak }, len));
        }
        (_, '。' | '！' | '？') => Piece::FullStop,
        (_, '.' | '!' | '?') if text[1..].starts_with(char::is_whitespace) => Piece::FullStop,
        _ => return lookahead::fence_len(text).map(|len| (Piece::Fence, len)),
    };
    Some((piece, first.len_utf8()))
}

/// `text` after any spaces, fences and tags that it starts with.
pub fn past_framing(mut text: &str) -> &str {
    loop {
        text = lookahead::skip_spaces(text);
        let tag = || Tag::parse(text).filter(|tag| tag.closes || !tag.names_reasoning());
        match lookahead::fence_len(text).or_else(|| tag().map(|tag| tag.len)) {
            Some(len) => text = &text[len..],
            None => return text,
        }
    }
}

/// The parts of `text` that are not reasoning and not blank, or else where the reasoning starts
/// that it ends in.
pub fn visible<'t>(text: &'t str, options: &Options) -> Result<Vec<&'t str>, usize> {
    visible_but(text, options, |_| false)
}

/// The same, where a tag that `is_field` picks is no reasoning.
pub fn visible_but<'t>(
    text: &'t str,
    options: &Options,
    is_field: impl Fn(&Tag<'_>) -> bool,
) -> Result<Vec<&'t str>, usize> {
    // Most replies have no mark at all, and then there is nothing to lex.
    let is_unmarked = memchr::memchr3(b'<', b'[', "◁".as_bytes()[0], text.as_bytes()).is_none()
        && options.reasoning_marks.is_empty()
        && text.starts_with("```");
    if is_unmarked && text.trim_end().ends_with("```") {
        return Ok(vec![text]);
    }
    let (mut lexer, mut parts, mut start) = (Lexer::default(), Vec::new(), 0);
    while let Some((piece, span)) = lexer.next(text, options) {
        match piece {
            Piece::Reasoning | Piece::ReasoningEnd
                if Tag::parse(&text[span.start..]).is_some_and(|tag| is_field(&tag)) =>
            {
                continue;
            }
            Piece::Reasoning => parts.push(&text[start..span.start]),
            Piece::ReasoningEnd => parts.clear(),
            Piece::OpenReasoning => return Err(span.start),
            _ => continue,
        }
        start = span.end;
    }
    parts.push(&text[start..]);
    parts.retain(|part| !lookahead::skip_spaces(part).is_empty());
    Ok(parts)
}
