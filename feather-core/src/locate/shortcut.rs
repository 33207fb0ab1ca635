//! Most replies hold one value on lines of its own, and a sentence or two of plain words. No rule
//! of the search applies to those, so it need not run.
//!
//! Nothing here refuses a reply. Whatever any rule might look at sends it to the search.

use super::{Request, brackets, echo, lead, pieces, reasoning};
use crate::options::Mode;
use crate::shape::Kind;
use crate::syntax::{omission, scan};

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

/// Whether the valid value at `start..end` is an attempt, and only plain words follow it.
#[inline(always)]
pub fn is_alone(request: &Request<'_>, start: usize, end: usize) -> bool {
    let bytes = request.reply.as_bytes();
    let is_struct = bytes[start] == b'{' && matches!(request.view.shape.kind, Kind::Object(_));
    (end == bytes.len() || has_plain_tail(request, start, end))
        && !echo::may_be(bytes, start)
        && (is_struct || is_attempt(request, start))
}

/// A struct is not valid with none of its keys, but other types may be.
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
    let (sentence, mut start) = plain_sentences(reply, 0, |_| true);
    if bytes.get(start) == Some(&b':') {
        let label = reply.get(sentence..start)?;
        (bytes[start - 1].is_ascii_alphabetic()
            && sentence < start
            && !request.view.declares(label))
        .then_some(())?;
        start = past_fence(bytes, start + 1);
    }
    let opens_line = start == 0 || bytes[start - 1] == b'\n';
    (opens_line && !lead::may_mark_example(&bytes[..start])).then_some(start)
}

#[inline(never)]
fn has_plain_tail(request: &Request<'_>, start: usize, end: usize) -> bool {
    let (reply, bytes) = (request.reply, request.reply.as_bytes());
    let holds_list = || scan::find(&bytes[..end], start, |block| scan::equal(block, b'[')) < end;
    matches!(bytes[end], b'\n' | b'\r')
        && !request.options.hit_token_limit
        && plain_sentences(reply, end, |sentence| !lead::retracts(sentence)).1 == bytes.len()
        && !reasoning::stops_under_heading(reply)
        && !(holds_list() && omission::may_be_in(&bytes[end..]))
}

/// Passes fences, and sentences that open with a capital, hold only ASCII words, and are `harmless`.
/// Gives the start of the last sentence, and where it stopped.
#[inline(always)]
fn plain_sentences(reply: &str, mut at: usize, harmless: impl Fn(&str) -> bool) -> (usize, usize) {
    let bytes = reply.as_bytes();
    loop {
        let start = past_fence(bytes, at);
        if !(bytes.get(start).is_some_and(u8::is_ascii_uppercase)
            && reply.get(start..).is_some_and(&harmless))
        {
            return (usize::MAX, start);
        }
        at = scan::find(bytes, start, pieces::may_start_piece);
        if !matches!(bytes.get(at), Some(b'.' | b'!' | b'?' | b'\n')) {
            return (start, at);
        }
        at += 1;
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
