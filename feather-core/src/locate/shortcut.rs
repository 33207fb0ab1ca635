//! Most replies hold one value on lines of its own, any reasoning, and a few plain sentences. No
//! rule of the search applies to those, so it need not run.
//!
//! Nothing here refuses a reply. Whatever any rule might look at sends it to the search.

use std::ops::Range;

use super::attempt::Reading;
use super::members::{self, DeclaredKeys};
use super::{Request, brackets, echo, lead, pieces, reasoning};
use crate::options::Mode;
use crate::shape::Kind;
use crate::syntax::scan::{self, ByteSet};
use crate::syntax::{Stop, Within, omission};

/// Where the value starts, if only plain words lead into it.
#[inline(always)]
pub fn start(request: &Request<'_>) -> Option<usize> {
    let Request { reply, view, options, .. } = request;
    let start =
        if reply.as_bytes().first() == Some(&b'{') { 0 } else { after_plain_lead(request)? };
    let fits = matches!(
        (reply.as_bytes().get(start), &view.shape.kind),
        (Some(b'{'), Kind::Object(_) | Kind::Union(_) | Kind::Map { .. } | Kind::Any)
            | (Some(b'['), Kind::List(_) | Kind::Any)
    );
    let is_usual = options.mode != Mode::Strict && options.reasoning_marks.is_empty();
    (fits && is_usual && reply.len() <= options.max_bytes).then_some(start)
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

/// Whether the valid value at `start..end` is an attempt, and only plain words follow it.
#[inline(always)]
pub fn is_alone(request: &Request<'_>, start: usize, end: usize) -> bool {
    let bytes = request.reply.as_bytes();
    let needs_its_keys = bytes[start] == b'{'
        && match &request.view.shape.kind {
            Kind::Union(union) => !union.has_untagged,
            kind => matches!(kind, Kind::Object(_)),
        };
    (end == bytes.len() || has_plain_tail(request, start, end))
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

#[inline(never)]
fn after_plain_lead(request: &Request<'_>) -> Option<usize> {
    let (reply, bytes) = (request.reply, request.reply.as_bytes());
    let from = if bytes.first() == Some(&b'<') {
        pieces::after_opening_reasoning(reply, request.options)?
    } else {
        0
    };
    let (start, words_end) = plain_prose::<false>(request, from)?;
    let opens_line = start == from || bytes[start - 1] == b'\n';
    (opens_line && !lead::speaks_of_example(reply.get(from..words_end)?)).then_some(start)
}

#[inline(never)]
fn has_plain_tail(request: &Request<'_>, start: usize, end: usize) -> bool {
    let (reply, bytes) = (request.reply, request.reply.as_bytes());
    let holds_list = || scan::find(&bytes[..end], start, |block| scan::equal(block, b'[')) < end;
    let may_omit =
        || omission::may_be_in(&reply[end..]) || bytes[start] == b'[' && reply[end..].contains('-');
    matches!(bytes[end], b'\n' | b'\r')
        && !request.options.hit_token_limit
        && plain_prose::<true>(request, end).is_some_and(|(at, _)| at == bytes.len())
        && !reasoning::stops_under_heading(reply)
        && !(holds_list() && may_omit())
}

/// Passes fences, and ASCII sentences that start with a letter, after any Markdown. Gives where it
/// stopped between two sentences, and where the last one ended.
#[inline(always)]
fn plain_prose<const IS_LATER: bool>(
    request: &Request<'_>,
    mut at: usize,
) -> Option<(usize, usize)> {
    const MARKDOWN: ByteSet = ByteSet::of(b"#*- ");
    let (reply, bytes) = (request.reply, request.reply.as_bytes());
    loop {
        let (words_end, sentence) = (at, past_fence(bytes, at));
        let start = match bytes.get(sentence) {
            Some(b'A'..=b'Z') => sentence,
            Some(b'#' | b'*' | b'-') => {
                sentence + bytes[sentence..].iter().position(|byte| !MARKDOWN.has(*byte))?
            }
            _ => return Some((sentence, words_end)),
        };
        let rest = reply.get(start..).filter(|_| bytes[start].is_ascii_uppercase())?;
        (!(IS_LATER && lead::retracts(rest))).then_some(())?;
        at = find_end_of_words(bytes, start);
        at = match bytes[at..] {
            [] => at,
            [b'.', b'.', ..] => return None,
            [b'.' | b'!' | b'?' | b'\n', ..] if start == sentence => at + 1,
            // The usual "Here it is:", straight before the value.
            [b':', b'\n' | b'\r', ..]
                if !IS_LATER
                    && start == sentence
                    && matches!(bytes.get(past_fence(bytes, at + 1)), Some(b'{' | b'[')) =>
            {
                (!names_field(request, reply.get(start..at)?.trim_ascii_end())).then_some(at + 1)?
            }
            _ => end_of_sentence(request, sentence..at, IS_LATER)?,
        };
    }
}

#[inline(always)]
fn find_end_of_words(bytes: &[u8], from: usize) -> usize {
    scan::find(bytes, from, |block| {
        !(scan::alphanumerics(block) | scan::equal(block, b' ') | scan::equal(block, b','))
    })
}

/// Goes on through a sentence that has more than words, as long as none of it can matter.
#[inline(never)]
fn end_of_sentence(request: &Request<'_>, passed: Range<usize>, is_later: bool) -> Option<usize> {
    let (reply, bytes, mut at, mut clause) =
        (request.reply, request.reply.as_bytes(), passed.end, passed.start);
    let leads_into_value =
        |at: usize| !is_later && matches!(bytes.get(past_fence(bytes, at)), Some(b'{' | b'['));
    loop {
        at += match bytes[at..] {
            [] => return Some(at),
            [b'.', b'.', ..] | [b'`', b'`', ..] | [b'~', b'~', ..] => return None,
            [b'.' | b'!' | b'?', b' ' | b'\r' | b'\n', ..] | [b'\n', ..] => {
                // A heading or a label may name the field whose value follows.
                let name = members::undecorated(&reply[passed.start..at]);
                let is_label = leads_into_value(at + 1)
                    && (names_field(request, name)
                        || name.contains(':')
                        || reply[clause..at].contains('|'));
                return (!is_label && !matches!(bytes[passed.start], b'-' if !is_later))
                    .then_some(at + 1);
            }
            [b':', ..] => {
                let label = &reply[clause.max(at.saturating_sub(240))..at];
                let is_prose = !label.ends_with(['"', '\'', '*', '`'])
                    && DeclaredKeys::of(request).member(label, at + 1, is_later).is_none();
                clause = is_prose.then_some(at + 1)?;
                1
            }
            // A citation, where no list is wanted.
            [b'[', b'0'..=b'9', b']', ..]
                if !request.view.takes(Within::List)
                    && request.view.only_list_field().is_none() =>
            {
                3
            }
            [b'<', b' ' | b'=' | b'0'..=b'9', ..] => 1,
            [b'(', ..] if bytes[at - 1] == b' ' => 1,
            [b'{' | b'}' | b'[' | b']' | b'<' | b'(' | b'>' | 0x80..=0xff, ..] => return None,
            _ => 1,
        };
        at = find_end_of_words(bytes, at);
    }
}

#[inline(always)]
fn past_fence(bytes: &[u8], at: usize) -> usize {
    let at = scan::whitespace_end(bytes, at);
    match bytes[at..] {
        [b'`', b'`', b'`', b'j', b's', b'o', b'n', b'\n' | b'\r', ..] => {
            scan::whitespace_end(bytes, at + 8)
        }
        [b'`', b'`', b'`'] | [b'`', b'`', b'`', b'\n' | b'\r', ..] => {
            scan::whitespace_end(bytes, at + 3)
        }
        _ => at,
    }
}

fn names_field(request: &Request<'_>, name: &str) -> bool {
    request.view.element_or_self().declares(name)
}
