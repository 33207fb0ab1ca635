//! `Strict`: JSON that is the whole reply, or the reply's only fenced block, tagged `json`.

use std::ops::Range;

use super::Request;
use super::attempt::Attempt;
use super::attempts::Examiner;
use super::pieces::{self, Lexer, Piece};
use super::residue::Objection;
use crate::report::{Cause, ErrorKind};
use crate::syntax::{Stop, lookahead, scan};

/// The text that is tried first.
pub fn json(request: &Request<'_>) -> Result<Range<usize>, Objection> {
    let reply = request.reply;
    let start =
        scan::whitespace_end(reply.as_bytes(), if reply.starts_with('\u{feff}') { 3 } else { 0 });
    let is_json = reply[start..].starts_with(|c: char| c.is_ascii_digit() || "{[\"-".contains(c))
        || ["true", "false", "null"].contains(&reply[start..].trim_end());
    if is_json {
        return Ok(start..reply.len());
    }
    only_block(request)?
        .ok_or((if start == reply.len() { Cause::Empty } else { Cause::NotJson }, 0))
}

pub fn answer(examiner: &mut Examiner<'_>) -> Attempt {
    let request = examiner.request;
    let refused = |(cause, at): Objection| Attempt::failed(cause, at..at);
    let first = match json(request) {
        Ok(json) => only_value(examiner, json),
        Err(objection) => return refused(objection),
    };
    // Prose may open like JSON too: "1. Here it is".
    let may_be_prose =
        |cause: Cause| !matches!(cause.kind(), ErrorKind::Ambiguous | ErrorKind::Limit);
    if !first.notes.fault().is_some_and(|(cause, _)| may_be_prose(cause)) {
        return first;
    }
    match only_block(request) {
        Ok(Some(block)) => only_value(examiner, block),
        Ok(None) => first,
        Err(objection) => refused(objection),
    }
}

fn only_value(examiner: &mut Examiner<'_>, range: Range<usize>) -> Attempt {
    let Request { reply, options, .. } = *examiner.request;
    let reading = examiner.read_at(reply, range.start);
    let end = scan::whitespace_end(reply.as_bytes(), reading.span.end);
    let may_go_on = || {
        end == reply.len() && reply[..reading.span.end].ends_with(|c: char| c.is_ascii_digit())
            || !pieces::past_framing(&reply[range.end..]).is_empty()
    };
    if reading.step != Err(Stop::Fatal) && end < range.end {
        Attempt::failed(Cause::Leftover, end..end)
    } else if options.hit_token_limit && may_go_on() {
        Attempt::failed(Cause::TokenLimit, reading.span)
    } else {
        reading.into()
    }
}

/// The content of the only fenced block outside reasoning, or `None` if there is no block.
fn only_block(request: &Request<'_>) -> Result<Option<Range<usize>>, Objection> {
    let Request { reply, options, .. } = *request;
    // No line of valid JSON opens with a fence.
    let is_fence = |at: &usize| lookahead::opens_line(reply, *at) || reply[..*at].ends_with('>');
    let (mut lexer, mut count, mut block) = (Lexer::default(), 0, None);
    while let Some((piece, span)) = lexer.next(reply, options) {
        match piece {
            Piece::OpenReasoning => return Err((Cause::CutOffInReasoning, span.start)),
            Piece::ReasoningEnd => count = 0,
            Piece::Fence if is_fence(&span.start) => {
                let line = lookahead::first_line(&reply[span.start..]);
                let start = scan::whitespace_end(reply.as_bytes(), span.start + line.len());
                let end = lookahead::fences(reply, start).find(is_fence).unwrap_or(reply.len());
                let is_json =
                    line.trim_start_matches(['`', '~']).trim().eq_ignore_ascii_case("json");
                (count, block) = (count + 1, is_json.then_some(start..end));
                lexer.skip_to(end + lookahead::fence_len(&reply[end..]).unwrap_or(0));
            }
            _ => {}
        }
    }
    match count {
        0 => Ok(None),
        _ => block.filter(|_| count == 1).map(Some).ok_or((Cause::NotJson, 0)),
    }
}
