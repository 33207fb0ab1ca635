//! The marks around reasoning, which is never the answer.

use std::ops::Range;

use crate::options::Options;
use crate::syntax::tags::{Style, Tag};
use crate::syntax::{lookahead, scan};
use crate::vocabulary::REASONING_HEADING;

/// Marks that are no tag with a word for reasoning in its name. An empty one does not exist.
const ODD_MARKS: [(&str, &str); 4] = [
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|channel|>analysis", END_OF_TURN),
    ("<|channel>thought", "<channel|>"),
    ("", "[BEGIN FINAL RESPONSE]"),
];
/// Marks that count only at the very start of a reply. A server has dropped the first one's tokens,
/// so a word is glued to it.
const OPENING_MARKS: [(&str, &str); 2] =
    [("analysis", "assistantfinal"), ("Thinking...", "...done thinking.")];
/// Also ends ordinary turns, so on its own it shows no reasoning.
const END_OF_TURN: &str = "<|end|>";

/// The caller's marks, and then the built-in ones.
fn pairs(options: &Options) -> impl Iterator<Item = (&str, &str)> {
    options.reasoning_marks.iter().map(|(open, close)| (&**open, &**close)).chain(ODD_MARKS)
}

pub enum Mark {
    Opens(Block),
    /// A closing mark of this length that nothing opened.
    Closes(usize),
}

/// What the reply so far says about the marks to come.
#[derive(Default)]
pub struct State {
    pub has_ended: bool,
    /// Where the last tag stands that opened nothing because it is in mid-sentence.
    inline: Option<usize>,
}

impl State {
    /// `tag` is the one that stands at `at`, if any does.
    #[inline]
    pub fn mark_at(
        &mut self,
        text: &str,
        at: usize,
        tag: Option<Tag<'_>>,
        options: &Options,
    ) -> Option<Mark> {
        if tag.is_none() && options.reasoning_marks.is_empty() {
            None
        } else {
            self.mark(text, at, tag, options)
        }
    }

    fn mark(
        &mut self,
        text: &str,
        at: usize,
        tag: Option<Tag<'_>>,
        options: &Options,
    ) -> Option<Mark> {
        let opens =
            |len, closer| Some(Mark::Opens(Block { start: at, at: at + len, depth: 1, closer }));
        for (index, (open, close)) in pairs(options).enumerate() {
            if stands_at(text, at, open) && opens_block(text, at) {
                return opens(open.len(), Closer::Paired(index));
            } else if stands_at(text, at, close) && close != END_OF_TURN {
                return self.closes(text, at..at + close.len());
            }
        }
        let tag = tag.filter(|tag| tag.names_reasoning() && tag.style != Style::Section)?;
        if !tag.closes {
            self.inline = Some(at);
            return opens(tag.len, Closer::Tag).filter(|_| opens_block(text, at));
        }
        // In `spam <reason>it sells</reason>`, the pair hides no draft and is only markup.
        let content = self.inline.take().map(|start| &text[start..at]);
        let is_markup = content.is_some_and(|content| {
            !content.contains(['{', '[', '\n'])
                && Tag::parse(content).is_some_and(|open| open.pairs_with(&tag))
        });
        if is_markup { None } else { self.closes(text, at..at + tag.len) }
    }

    fn closes(&mut self, text: &str, mark: Range<usize>) -> Option<Mark> {
        let closes = !is_mentioned(text, &mark);
        self.has_ended |= closes;
        closes.then_some(Mark::Closes(mark.len()))
    }

    /// Whether the reply is reasoning with no marks, which was cut off. True only once.
    pub fn ends_under_heading(&mut self, text: &str) -> bool {
        !std::mem::replace(&mut self.has_ended, true) && stops_under_heading(text)
    }
}

/// Whether `text` opens with a "thinking process" heading, and stops in mid-sentence.
#[inline]
pub fn stops_under_heading(text: &str) -> bool {
    #[cold]
    fn is_so(text: &str) -> bool {
        let text = text.trim();
        let last_clause = text.rsplit(['\n', ':']).next().unwrap_or_default().trim();
        last_clause.contains(' ')
            && !text.starts_with(['{', '['])
            && REASONING_HEADING
                .occur_in(lookahead::first_line(&text[..text.floor_char_boundary(80)]))
    }
    matches!(text.trim_ascii_end().as_bytes(), [.., b'a'..=b'z' | b',']) && is_so(text)
}

#[derive(Clone, Copy)]
enum Closer {
    /// The counterpart of the tag that opened the block.
    Tag,
    /// An index into `pairs`.
    Paired(usize),
    Word(&'static str),
}

/// An open block of reasoning, which can be searched in steps as its text arrives.
pub struct Block {
    pub start: usize,
    /// Searched up to here.
    at: usize,
    depth: usize,
    closer: Closer,
}

impl Block {
    /// The block that a reply opens with no tag, if it does. `start` is past any spaces.
    pub fn opening_reply(text: &str, start: usize) -> Option<Self> {
        OPENING_MARKS.into_iter().find_map(|(open, close)| {
            let after = text[start..].strip_prefix(open)?;
            let block =
                Self { start, at: start + open.len(), depth: 1, closer: Closer::Word(close) };
            (open.ends_with('.') || after.starts_with(char::is_alphabetic)).then_some(block)
        })
    }

    /// The end of the block, if it is in `text`.
    pub fn end(&mut self, text: &str, options: &Options, is_whole: bool) -> Option<usize> {
        let opening =
            Tag::parse(&text[self.start..]).filter(|_| matches!(self.closer, Closer::Tag));
        let (open, close) = match self.closer {
            Closer::Tag => ("", ""),
            Closer::Paired(index) => pairs(options).nth(index)?,
            Closer::Word(close) => ("", close),
        };
        let first = text.as_bytes()[self.start];
        let starts = [open, close].map(|mark| mark.bytes().next().unwrap_or(first));
        let may_start = |block| scan::equal(block, starts[0]) | scan::equal(block, starts[1]);
        for at in scan::find_all(text.as_bytes(), self.at, may_start) {
            let (closing, opens) = match opening {
                _ if at < self.at
                    || text.as_bytes().get(at + 1) == Some(&b' ') && opening.is_some() =>
                {
                    continue;
                }
                Some(opening) => match Tag::parse(&text[at..]) {
                    // A chat token's block ends with its turn at the latest.
                    Some(tag)
                        if tag.closes
                            && tag.style == Style::Token
                            && opening.style == Style::Token
                            && !tag.names_reasoning()
                            && tag.is_chat_token() =>
                    {
                        (Some(tag.len), false)
                    }
                    Some(tag) if tag.pairs_with(&opening) => {
                        (tag.closes.then_some(tag.len), !tag.closes)
                    }
                    _ => (None, false),
                },
                None => {
                    (stands_at(text, at, close).then_some(close.len()), stands_at(text, at, open))
                }
            };
            // A mark that is still arriving is looked at again next time.
            let rest = &text[at..];
            let may_change = closing == Some(rest.len()) && text[..at].ends_with(QUOTES)
                || opening.is_some() && Tag::may_be_unfinished(rest)
                || [open, close].iter().any(|mark| is_start_of(rest, mark));
            if !is_whole && may_change {
                self.at = at;
                return None;
            }
            self.at = at + 1;
            match closing {
                Some(len) if !is_quoted(text, &(at..at + len)) => {
                    (self.at, self.depth) = (at + len, self.depth - 1);
                    if self.depth == 0 {
                        return Some(self.at);
                    }
                }
                _ => self.depth += usize::from(opens && opens_block(text, at)),
            }
        }
        self.at = text.len();
        None
    }
}

/// Whether more text could make the start of a reply a mark.
pub fn may_open_reply(start: &str) -> bool {
    OPENING_MARKS.iter().any(|(open, _)| open.starts_with(start))
}

/// Whether more text could make a mark or a tag of what is at `at`, or a mere mention of one.
pub fn may_become_mark(text: &str, at: usize, options: &Options) -> bool {
    let rest = &text[at..];
    let may_be_mentioned = text[..at].ends_with([' ', '`']);
    let is_in_sentence =
        !opens_block(text, at) && rest.chars().nth(1).is_some_and(char::is_alphabetic);
    Tag::may_be_unfinished(rest) && !(may_be_mentioned && is_in_sentence)
        || may_be_mentioned
            && Tag::parse(rest)
                .is_some_and(|tag| tag.closes && tag.names_reasoning() && rest.len() < tag.len + 2)
        || pairs(options).any(|(open, close)| {
            is_start_of(rest, open) || is_start_of(rest, close) && !may_be_mentioned
        })
}

fn is_start_of(text: &str, mark: &str) -> bool {
    text.len() < mark.len() && text.as_bytes().eq_ignore_ascii_case(&mark.as_bytes()[..text.len()])
}

fn stands_at(text: &str, at: usize, mark: &str) -> bool {
    let here = text.as_bytes().get(at..at + mark.len());
    !mark.is_empty() && here.is_some_and(|here| here.eq_ignore_ascii_case(mark.as_bytes()))
}

/// A tag in mid-sentence opens nothing.
pub fn opens_block(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(|c| lookahead::is_space(c) && c != '\n');
    text[at..].starts_with("<|") && !before.ends_with(QUOTES)
        || before.is_empty()
        || before.ends_with(['\n', '>', '▷', '}', ']', '.', '!', '?', ':', '。', '！', '？'])
        || lookahead::ends_with_fence(before)
        || before.ends_with(">assistant")
}

const QUOTES: [char; 3] = ['`', '"', '\''];

fn is_quoted(text: &str, mark: &Range<usize>) -> bool {
    QUOTES
        .iter()
        .any(|quote| text[..mark.start].ends_with(*quote) && text[mark.end..].starts_with(*quote))
}

/// Whether a sentence speaks of the mark: "I left out the </think> tag."
pub fn is_mentioned(text: &str, mark: &Range<usize>) -> bool {
    let before = text[..mark.start].strip_suffix(' ');
    let after = &text[mark.end..];
    let goes_on = after.starts_with(['.', ','])
        || after.strip_prefix(' ').is_some_and(|after| after.starts_with(char::is_lowercase));
    before.is_some_and(|before| before.ends_with(char::is_alphabetic)) && goes_on
        || is_quoted(text, mark)
}
