//! Closers that are missing or spare, and what they say about how a value was read.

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

/// Whether a fence stood in for the attempt's last closers. Only then does its span run up to one
/// across a line break.
pub fn ends_at_fence(text: &str, attempt: &Attempt) -> bool {
    let end = attempt.span.end;
    lookahead::closing_fence(&text[end..])
        && (text[..end].ends_with(char::is_whitespace)
            || attempt.notes.mended_closers().any(|at| at == end))
}

/// Whether a closer that was mended inside the attempt turns up after it. The brackets then pair
/// up in another way too. `end` is the end of its surplus closers.
pub fn disprove_a_mend(text: &str, attempt: &Attempt, end: usize) -> bool {
    let own_end = attempt.span.end;
    let Some(first_mend) = attempt.notes.mended_closers().min() else { return false };
    if end > own_end {
        // In `{"a": [1}]` they are only swapped.
        let is_item = |c: char| !c.is_whitespace() && !"]}］｝,".contains(c);
        return text.get(first_mend..own_end).is_some_and(|rest| rest.contains(is_item));
    }
    let tail = &text[own_end..];
    let next_sign = tail.find(['[', ']', '{', '}', '［', '］', '｛', '｝', '(', '`', '~']);
    next_sign.is_some_and(|at| lookahead::closer(&tail[at..]).is_some())
}

/// Whether more items follow the closing fence that `text` starts with, at once or in the next
/// block.
pub fn goes_on_after_fence(text: &str) -> bool {
    let (prose, block) = split_at_fence(text.trim_start_matches(['`', '~']));
    let (code, _) = split_at_fence(block.trim_start_matches(char::is_alphanumeric));
    let starts_with_item = |text: &str| text.trim_start().starts_with(['"', '\'', ',', ']', '}']);
    let mut depths = code.bytes().scan(0, |depth, byte| {
        *depth += i64::from(b"[{".contains(&byte)) - i64::from(b"]}".contains(&byte));
        Some(*depth)
    });
    starts_with_item(prose) || starts_with_item(code) || depths.any(|depth| depth < 0)
}

/// The text before the first fence, and after its marks.
fn split_at_fence(text: &str) -> (&str, &str) {
    let at = lookahead::fences(text, 0).next().unwrap_or(text.len());
    (&text[..at], text[at..].trim_start_matches(['`', '~']))
}
