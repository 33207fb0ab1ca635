//! Most replies hold one value on lines of its own, any reasoning, and some prose. If no rule of the
//! search applies to that prose, the search need not run.
//!
//! Nothing here refuses a reply. It stops at each byte that a rule might look at, and sends the
//! reply to the search unless that rule's own test clears it.

use std::ops::Range;

use wide::u8x16;

use super::attempt::Reading;
use super::brackets::{self, Opens};
use super::members::{self, DeclaredKeys};
use super::{Request, echo, endings, lead, nesting, notations, pieces, reasoning};
use crate::options::Mode;
use crate::shape::Kind;
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::scan::{self, between, equal};
use crate::syntax::tags::Tag;
use crate::syntax::{Stop, Within, omission};
use crate::vocabulary::{AnyOf, CORRECTED, FINAL, THE_ANSWER};

/// Where the value starts, if only prose leads into it.
#[inline(always)]
pub fn start(request: &Request<'_>) -> Option<usize> {
    let Request { reply, view, options, .. } = request;
    let is_usual = options.mode != Mode::Strict && options.reasoning_marks.is_empty();
    (is_usual && reply.len() <= options.max_bytes).then_some(())?;
    let start = if reply.as_bytes().first() == Some(&b'{') { 0 } else { after_lead(request)? };
    let fits = matches!(
        (reply.as_bytes().get(start), &view.shape.kind),
        (Some(b'{'), Kind::Object(_) | Kind::Union(_) | Kind::Map { .. } | Kind::Any)
            | (Some(b'['), Kind::List(_) | Kind::Any)
    );
    fits.then_some(start)
}

/// Whether an invalid struct at `start..end` is the only attempt, so that its issues stand.
#[inline(never)]
pub fn is_invalid_and_alone(request: &Request<'_>, reading: &Reading) -> bool {
    let (Request { reply, view, .. }, Range { start, end }) = (*request, reading.span.clone());
    reading.step == Err(Stop::Invalid)
        && matches!(view.shape.kind, Kind::Object(_))
        && !reading.notes.has_issue_at_root()
        && is_alone(request, start, end)
        && is_attempt(request, start)
        && !echo::holds_only_placeholders(&reply[start..end], view, true)
}

/// Whether the valid value at `start..end` is an attempt, and only prose follows it.
#[inline(always)]
pub fn is_alone(request: &Request<'_>, start: usize, end: usize) -> bool {
    let bytes = request.reply.as_bytes();
    let needs_its_keys = bytes[start] == b'{'
        && match &request.view.shape.kind {
            Kind::Union(union) => !union.has_untagged,
            kind => matches!(kind, Kind::Object(_)),
        };
    (end - start == bytes.len() || is_tail_prose(request, start, end))
        && !echo::may_be(bytes, start)
        && (needs_its_keys || is_attempt(request, start))
}

/// A struct or a tagged enum is not valid with none of its keys, but other types may be.
#[inline(never)]
fn is_attempt(request: &Request<'_>, start: usize) -> bool {
    let Request { reply, view, .. } = *request;
    if reply.as_bytes()[start] == b'[' {
        return brackets::is_surely_list(reply, start);
    }
    brackets::looks_like_object(&reply[start..])
        && (view.takes_any_keys()
            || request.reader(reply, start).has_key(start, |key| view.declares(key)))
}

/// Flags brackets, `:`, `<`, `(`, `|`, fences, a few bytes between those, and all but ASCII.
#[inline(always)]
fn marks(block: u8x16) -> u8x16 {
    between(block | u8x16::splat(0x20), b'{', b'~')
        | between(block, b':', b'@')
        | equal(block, b'`')
        | equal(block, b'(')
        | block
}

#[inline(never)]
fn after_lead(request: &Request<'_>) -> Option<usize> {
    let (reply, bytes) = (request.reply, request.reply.as_bytes());
    let from = match *bytes.first()? {
        b'<' => pieces::after_opening_reasoning(reply, request.options)?,
        b'A'..=b'S' | b'U'..=b'Z' | b'#' | b'*' | b'`' | b'[' => 0,
        _ if may_be_scalar_or_reasoning(reply) => return None,
        _ => 0,
    };
    let mut at = from;
    // Where the words end, and where the value starts.
    let (words_end, start) = loop {
        if bytes.get(at) != Some(&b'`') {
            at = scan::find(bytes, at, marks);
        }
        at = match *bytes.get(at)? {
            b':' => {
                is_earlier_label_prose(request, from..at).then_some(())?;
                let next = scan::whitespace_end(bytes, at + 1);
                match past_fence(bytes, next).unwrap_or(next) {
                    start
                        if matches!(
                            bytes[start - 1..],
                            [b'\n', b'{' | b'[', ..] | [b' ', b'{', ..]
                        ) =>
                    {
                        break (at + 1, start);
                    }
                    _ => next,
                }
            }
            b'{' | b'[' if at == from || bytes[at - 1] == b'\n' => break (at, at),
            b'`' if bytes[at..].starts_with(b"```") => match past_fence(bytes, at)? {
                start if matches!(bytes[start - 1..], [b'\n', b'{' | b'[', ..]) => {
                    break (at, start);
                }
                _ => return None,
            },
            _ => past_mark(request, at)?,
        };
    };
    let words = reply.get(from..words_end)?.trim_ascii_end();
    // A heading may name the field that the value is of, and rows may stand before a list.
    let may_be_label =
        || words.ends_with(['|', '>', '-', '+']) || endings::may_be_key(request.view, words);
    let is_plain = (matches!(words.as_bytes(), [] | [.., b':']) || !may_be_label())
        && (bytes[start] == b'{' || !words.contains([',', '，', '、']))
        && !lead::may_speak_of_example(words);
    (is_plain || is_lead_prose(request, from..start)).then_some(start)
}

/// Whether the reply may be one scalar, or reasoning with no tag.
#[inline(never)]
fn may_be_scalar_or_reasoning(reply: &str) -> bool {
    let start = reply.len() - lookahead::skip_spaces(reply).len();
    reply[start..].starts_with(['"', '('])
        || reasoning::Block::opening_reply(reply, start).is_some()
}

/// The search's own tests of what leads into a value.
#[inline(never)]
fn is_lead_prose(request: &Request<'_>, lead: Range<usize>) -> bool {
    let (reply, words) = (request.reply, &request.reply[lead.clone()]);
    let sentence = lead::sentence(words);
    let has_rows = || {
        let breaks = words.match_indices(['\n', '.', '!', '?', '。', '！', '？', '`']);
        let mut starts = breaks.map(|(at, mark)| at + mark.len()).chain([0]);
        starts.any(|at| members::literal_in_sentence(reply, lead.start + at).is_some())
    };
    !(lead::marks_example(sentence)
        || sentence.ends_with(['|', '>', '-', '+'])
        || names_field(request, members::undecorated(sentence))
        || reply[lead.end..].starts_with('[') && has_rows())
}

/// Whether a colon before the value follows prose, and not one of the target's keys.
#[inline(always)]
fn is_earlier_label_prose(request: &Request<'_>, before: Range<usize>) -> bool {
    #[inline(never)]
    fn is_undeclared(request: &Request<'_>, before: Range<usize>) -> bool {
        let label = label(request.reply, before);
        !DeclaredKeys::of(request).may_hold(label)
            && !names_field(request, members::undecorated(label))
    }
    let words = &request.reply[before.clone()];
    !words.ends_with("call")
        && (!endings::may_be_key(request.view, words) || is_undeclared(request, before))
}

#[inline(never)]
fn is_tail_prose(request: &Request<'_>, start: usize, end: usize) -> bool {
    let (reply, bytes) = (request.reply, request.reply.as_bytes());
    let is_list = bytes[start] == b'[';
    let may_lack_rows = || {
        let holds_list = || scan::find(&bytes[..end], start, |block| equal(block, b'[')) < end;
        // The shorter text is searched first.
        let is_short = end - start < 256;
        is_list && members::continues_list(reply, &(start..end), end)
            || (!is_short || holds_list())
                && omission::may_be_in_sentence(&reply[end..])
                && (is_short || holds_list())
                && omission::follows_list(pieces::past_framing(&reply[end..]))
    };
    matches!(bytes.get(end), None | Some(b'\n' | b'\r'))
        && !request.options.hit_token_limit
        && pass_tail(request, end).is_some()
        && !reasoning::stops_under_heading(reply)
        && !may_lack_rows()
}

#[inline(always)]
fn pass_tail(request: &Request<'_>, end: usize) -> Option<()> {
    let (reply, bytes) = (request.reply, request.reply.as_bytes());
    let stops =
        |block| marks(block) | equal(block, b'\n') | equal(block, b'.') | equal(block, b'!');
    // Where the sentence or the label starts, and how far it has been read.
    let mut clause = scan::whitespace_end(bytes, end);
    let mut at = clause;
    loop {
        match bytes[at..] {
            [] => return Some(()),
            [b'`', b'`', b'`', ..] => {
                (at, clause) = past_fence(bytes, at).map(|end| (end, end))?;
                continue;
            }
            _ if lead::retraction_at(reply, at).is_some()
                || members::literal_in_sentence(reply, at).is_some() =>
            {
                return None;
            }
            _ => {}
        }
        at = loop {
            at = scan::find(bytes, at, stops);
            at = match bytes[at..] {
                [] | [b'`', b'`', b'`', ..] => break at,
                [b'.' | b'!' | b'?'] => return Some(()),
                [b'\n', ..] | [b'.' | b'!' | b'?', b' ' | b'\n' | b'\r' | b'\t', ..] => {
                    break at + 1;
                }
                [0xe3, 0x80, 0x82, ..] => break at + 3,
                [0xef, 0xbc, 0x81 | 0x9f, ..] => break at + 3,
                [b'.' | b'!' | b'?', next, ..] => matches!(next, b'!'..=b'~').then_some(at + 1)?,
                [b':', ..] | [0xef, 0xbc, 0x9a, ..] => {
                    is_later_label_prose(request, clause..at).then_some(())?;
                    clause = at + if bytes[at] == b':' { 1 } else { 3 };
                    clause
                }
                _ => past_mark(request, at)?,
            };
        };
        (at, clause) = (scan::whitespace_end(bytes, at), at);
    }
}

#[inline(always)]
fn is_later_label_prose(request: &Request<'_>, span: Range<usize>) -> bool {
    #[inline(never)]
    fn is_no_member(request: &Request<'_>, span: Range<usize>) -> bool {
        let value =
            span.end + lookahead::punct(&request.reply[span.end..]).map_or(0, |(_, len)| len);
        let start = request.reply.floor_char_boundary(span.start.max(span.end.saturating_sub(240)));
        DeclaredKeys::of(request).member(&request.reply[start..span.end], value, true).is_none()
    }
    static ANSWER_WORDS: AnyOf = AnyOf::new(&[FINAL, CORRECTED, THE_ANSWER]);
    let label = &request.reply[span.clone()];
    let may_be_member = endings::may_be_key(request.view, &request.reply[..span.end])
        || ANSWER_WORDS.occur_in(label);
    !label.ends_with("call") && (!may_be_member || is_no_member(request, span))
}

/// Passes the mark at `at`, unless it may be more than prose.
#[inline(always)]
fn past_mark(request: &Request<'_>, at: usize) -> Option<usize> {
    match request.reply.as_bytes()[at..] {
        [b'`' | b';' | b'='..=b'@' | b'^' | b'\\', ..] | [b'<', b' ' | b'=' | b'0'..=b'9', ..] => {
            Some(at + 1)
        }
        [b'(', ..] if request.reply.as_bytes()[..at].ends_with(b" ") => Some(at + 1),
        // Dashes and quotes, and kana and kanji.
        [0xe2, 0x80, ..] => Some(at + 3),
        [0xe3, 0x81..=0xbf, ..] | [0xe4..=0xe9, ..] => {
            Some(past_wide_letters(request.reply.as_bytes(), at))
        }
        [b'[', b'0'..=b'9', b']', ..] if matches!(&request.view.shape.kind, Kind::Object(object) if object.fields.len() > 1) => {
            Some(at + 3)
        }
        _ => past_rare_mark(request, at),
    }
}

#[inline(never)]
fn past_rare_mark(request: &Request<'_>, at: usize) -> Option<usize> {
    let (reply, rest) = (request.reply, &request.reply[at..]);
    let first = rest.chars().next()?;
    let is_prose = match first {
        '[' => return past_bracketed_words(request, at),
        '<' | '◁' => Tag::parse(rest).is_none(),
        '(' => !nesting::opens_call(reply, at),
        '|' => !notations::starts_table_rule(rest),
        '~' => !lookahead::starts_fence(rest),

        '：' => is_earlier_label_prose(request, 0..at),
        _ => !matches!(lookahead::punct(rest), Some((Punct::Open(_) | Punct::Close(_), _))),
    };
    is_prose.then_some(at + first.len_utf8())
}

#[inline(never)]
fn past_wide_letters(bytes: &[u8], mut at: usize) -> usize {
    while let Some([0xe3, 0x81..=0xbf, ..] | [0xe4..=0xe9, ..]) = bytes.get(at..) {
        at += 3;
    }
    at
}

/// A citation or the text of a link.
fn past_bracketed_words(request: &Request<'_>, at: usize) -> Option<usize> {
    let (reply, view) = (request.reply, request.view);
    let len = reply[at + 1..]
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b" ^-".contains(byte))
        .count();
    let is_prose = match view.takes(Within::List) || view.only_list_field().is_some() {
        true => brackets::opens(reply, at, false) == Opens::Prose,
        false => matches!(brackets::by_content(&reply[at..]), Opens::Citation | Opens::Words),
    };
    let is_closed = reply[at + 1 + len..].starts_with(']') && !brackets::is_markup(reply, at);
    (is_closed && is_prose && Tag::parse(&reply[at..]).is_none()).then_some(at + len + 2)
}

/// Passes a fence that is for JSON or names no language, and the spaces after it.
#[inline(always)]
fn past_fence(bytes: &[u8], at: usize) -> Option<usize> {
    match *bytes[at..].strip_prefix(b"```")? {
        [b'j', b's', b'o', b'n', b'\n' | b'\r', ..]
        | [b'J', b'S', b'O', b'N', b'\n' | b'\r', ..] => Some(scan::whitespace_end(bytes, at + 8)),
        [] | [b'\n' | b'\r', ..] => Some(scan::whitespace_end(bytes, at + 3)),
        _ => None,
    }
}

/// The last clause of the text at `before`.
fn label(reply: &str, before: Range<usize>) -> &str {
    let near = &reply
        [reply.floor_char_boundary(before.start.max(before.end.saturating_sub(240)))..before.end];
    let ends = near
        .rmatch_indices(['\n', ':', '：', '。', '！', '？', '.', '!', '?'])
        .map(|(at, mark)| (mark, &near[at + mark.len()..]));
    let mut clauses = ends.filter(|(mark, after)| {
        !matches!(*mark, "." | "!" | "?") || after.starts_with(char::is_whitespace)
    });
    clauses.next().map_or(near, |(_, after)| after)
}

fn names_field(request: &Request<'_>, name: &str) -> bool {
    request.view.element_or_self().declares(name)
}
