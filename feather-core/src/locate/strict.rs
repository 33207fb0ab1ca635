//! `Strict`: JSON that is the whole reply, or the reply's only fenced block, tagged `json`.

use std::ops::Range;

use super::attempt::Attempt;
use super::candidate::Examiner;
use super::reasoning::{self, Landmark};
use super::{ReadTarget, Request};
use crate::report::{Cause, ErrorKind};
use crate::syntax::{Stop, lookahead, scan};

pub fn answer(request: &Request<'_>, read: &mut ReadTarget<'_>) -> Attempt {
    let reply = request.reply;
    let mut examiner = Examiner::new(request, read, None);
    let start =
        scan::whitespace_end(reply.as_bytes(), if reply.starts_with('\u{feff}') { 3 } else { 0 });
    let looks_like_json = reply[start..]
        .starts_with(|c: char| c.is_ascii_digit() || "{[\"-".contains(c))
        || ["true", "false", "null"].contains(&reply[start..].trim_end());
    let whole = match looks_like_json {
        true => only_value(&mut examiner, start..reply.len()),
        false => {
            Attempt::failed(if start == reply.len() { Cause::Empty } else { Cause::NotJson }, 0..0)
        }
    };
    let may_be_prose =
        |cause: Cause| !matches!(cause.kind(), ErrorKind::Ambiguous | ErrorKind::Limit);
    if !whole.notes.fault().is_some_and(|(cause, _)| may_be_prose(cause)) {
        return whole;
    }
    match only_block(request) {
        Ok(Some(block)) => only_value(&mut examiner, block),
        Ok(None) => whole,
        Err((cause, at)) => Attempt::failed(cause, at..at),
    }
}

fn only_value(examiner: &mut Examiner<'_, '_, '_>, range: Range<usize>) -> Attempt {
    let Request { reply, options, .. } = *examiner.request;
    let text = &reply[..range.end];
    let reading = examiner.read_at(text, scan::whitespace_end(text.as_bytes(), range.start));
    let end = scan::whitespace_end(text.as_bytes(), reading.span.end);
    if reading.step != Err(Stop::Fatal) && end < text.len() {
        Attempt::failed(Cause::Leftover, end..end)
    } else if options.hit_token_limit
        && reply[..reading.span.end].ends_with(|c: char| c.is_ascii_digit())
    {
        Attempt::failed(Cause::TokenLimit, reading.span)
    } else {
        reading.into()
    }
}

/// The next line from `from` on that opens with a fence. No line of valid JSON does.
fn next_fence(text: &str, from: usize) -> Option<Range<usize>> {
    let mut fences = lookahead::fences(text, from);
    let start = fences.find(|at| lookahead::opens_line(text, *at) || text[..*at].ends_with('>'))?;
    Some(start..start + lookahead::first_line(&text[start..]).len())
}

/// The content of the only fenced block outside reasoning, or `None` if there is no block.
fn only_block(request: &Request<'_>) -> Result<Option<Range<usize>>, (Cause, usize)> {
    let Request { reply, options, .. } = *request;
    let (mut at, mut count, mut block) = (0, 0, None);
    let mut fence = next_fence(reply, 0);
    loop {
        if fence.as_ref().is_some_and(|fence| fence.start < at) {
            fence = next_fence(reply, at);
        }
        let prose = &reply[..fence.as_ref().map_or(reply.len(), |fence| fence.start)];
        at = match (reasoning::next_landmark(prose, at, options), &fence) {
            (Landmark::Opener(start), _) => start + 1,
            (Landmark::ReasoningStarts(start, marks), _) => {
                reasoning::block_end(reply, start, marks)
                    .ok_or((Cause::CutOffInReasoning, start))?
            }
            (Landmark::LoneClose(end), _) => {
                count = 0;
                end
            }
            (Landmark::End, Some(open)) => {
                let close = next_fence(reply, open.end);
                let is_json = reply[open.clone()]
                    .trim_start_matches(['`', '~'])
                    .trim()
                    .eq_ignore_ascii_case("json");
                count += 1;
                block = is_json
                    .then(|| open.end..close.as_ref().map_or(reply.len(), |close| close.start));
                close.map_or(reply.len(), |close| close.end)
            }
            (Landmark::End, None) if count == 0 => return Ok(None),
            (Landmark::End, None) => {
                return block.filter(|_| count == 1).map(Some).ok_or((Cause::NotJson, 0));
            }
        };
    }
}
