//! Closers that are missing or spare, and what they say about how a value was read.

use super::Request;
use super::attempt::Attempt;
use crate::syntax::lookahead::{self, Punct};

/// The end of the surplus closers that follow `end`.
pub fn surplus_end(text: &str, mut end: usize) -> usize {
    while let next = lookahead::skip_spaces(&text[end..])
        && let Some((Punct::Close(_), len)) = lookahead::punct(next)
    {
        end = text.len() - next.len() + len;
    }
    end
}

/// Whether `},` or `],` leads into the value at `start`, as it does into any row but the first.
pub fn follows_a_row(text: &str, start: usize) -> bool {
    let before = text[..start].trim_end().strip_suffix(',');
    before.is_some_and(|before| before.trim_end().ends_with(['}', ']']))
}

/// Whether a closer that was mended inside the attempt turns up after it. The brackets then pair
/// up in another way too. `end` is the end of its surplus closers.
pub fn disprove_a_mend(text: &str, attempt: &Attempt, end: usize) -> bool {
    let own_end = attempt.span.end;
    let mut mends = attempt.notes.mended_closers();
    if end > own_end {
        // In `{"a": [1}]` they are only swapped.
        let is_item = |c: char| !c.is_whitespace() && !"]}］｝,".contains(c);
        mends.min().and_then(|at| text.get(at..own_end)).is_some_and(|rest| rest.contains(is_item))
    } else if attempt.notes.mended_closers().any(|at| at == own_end) {
        goes_on_in_next_block(&text[own_end..])
    } else {
        let next_bracket = || text[own_end..].bytes().find(|byte| b"[]{}".contains(byte));
        mends.next().is_some() && matches!(next_bracket(), Some(b']' | b'}'))
    }
}

/// Whether the closer that was supplied at a fence may belong earlier: an inner object that was
/// left open takes its parent's fields for unknown keys.
pub fn may_be_misplaced(request: &Request<'_>, attempt: &Attempt) -> bool {
    let end = attempt.span.end;
    let is_supplied_at_fence = || {
        attempt.notes.mended_closers().any(|at| at == end)
            && lookahead::closing_fence(&request.reply[end..])
    };
    attempt.skipped_keys && is_supplied_at_fence() && {
        let text = attempt.text.as_deref().unwrap_or(request.reply);
        let mut reader = Request { keep_repairs: true, ..*request }.reader(text, attempt.start);
        drop(reader.value(request.view));
        reader.notes.has_nested_unknown_key()
    }
}

/// Whether the text from a closing fence to the end of the next block closes what it never opened.
fn goes_on_in_next_block(text: &str) -> bool {
    let (mut fences, mut depth) = (0, 0);
    for line in text.lines() {
        fences += usize::from(line.contains("```") || line.contains("~~~"));
        for byte in line.bytes() {
            depth += i64::from(b"[{".contains(&byte)) - i64::from(b"]}".contains(&byte));
            if depth < 0 {
                return true;
            }
        }
        if fences == 3 {
            break;
        }
    }
    false
}
