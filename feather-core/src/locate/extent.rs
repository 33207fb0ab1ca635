//! How far a broken value reaches. No part of it is ever an attempt.

use super::reasoning::{self, Landmark};
use crate::options::Options;
use crate::shape::View;
use crate::syntax::lookahead;

/// The end of the broken value at `start`: its matching closer, a fence, or the end of the
/// reasoning that it was a draft in.
pub fn broken_end(text: &str, start: usize, fault_at: usize, options: &Options) -> usize {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    for (offset, c) in text[start..].char_indices() {
        let at = start + offset;
        let was_escaped = std::mem::replace(&mut escaped, false);
        match c {
            '\\' => escaped = !was_escaped,
            '"' if !was_escaped => in_string = !in_string,
            '<' | '[' if offset > 0 && ends_reasoning(text, at, in_string, options) => return at,
            _ if in_string => {}
            '{' | '[' | '｛' | '［' => depth += 1,
            '}' | ']' | '｝' | '］' => {
                depth = depth.saturating_sub(1);
                if depth == 0 && at >= fault_at {
                    return at + c.len_utf8();
                }
            }
            '\n' if lookahead::starts_fence(&text[at + 1..])
                && (at + 1 >= fault_at || !text[start..at].contains(['\'', '`'])) =>
            {
                return at;
            }
            _ => {}
        }
    }
    text.len()
}

/// In a string, only a closing tag at the edge of a line counts.
fn ends_reasoning(text: &str, at: usize, in_string: bool, options: &Options) -> bool {
    matches!(reasoning::landmark_at(text, at, options), Some(Landmark::LoneClose(end))
        if !in_string || text[..at].ends_with('\n') || text[end..].starts_with(['\r', '\n']))
}

/// Whether a declared key stands anywhere in `text`, which need not be valid JSON.
pub fn mentions_declared_key(text: &str, view: View<'_>) -> bool {
    text.match_indices(['{', '｛', ',', '，', '\n']).any(|(at, mark)| {
        let next = lookahead::skip_blanks(&text[at + mark.len()..]);
        let before_colon = || next.get(1..)?.split(['"', ':']).next();
        let key = lookahead::key(next).map(|(key, _)| key);
        key.is_some_and(|key| view.declares(key))
            || next.starts_with('"')
                && before_colon().is_some_and(|key| key.len() < 80 && view.declares(key))
    })
}
