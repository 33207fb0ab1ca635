//! What the text ahead looks like. Nothing here moves a cursor or notes a repair.

use super::Within;
use super::quotes::Quote;

/// The longest key that is recognised as one from a distance.
const KEY_BYTES: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Punct {
    Open(Within),
    Close(Within),
    Comma,
    Colon,
}

/// The punctuation that `text` starts with, ASCII or full-width, and its length.
#[inline]
pub fn punct(text: &str) -> Option<(Punct, usize)> {
    let first = text.chars().next()?;
    let punct = match first {
        '{' | '｛' => Punct::Open(Within::Object),
        '}' | '｝' => Punct::Close(Within::Object),
        '[' | '［' => Punct::Open(Within::List),
        ']' | '］' => Punct::Close(Within::List),
        ',' | '，' | '、' => Punct::Comma,
        ':' | '：' => Punct::Colon,
        _ => return None,
    };
    Some((punct, first.len_utf8()))
}

/// `text` after the given punctuation, if it starts with it.
#[inline]
pub fn after(text: &str, wanted: Punct) -> Option<&str> {
    punct(text).filter(|(found, _)| *found == wanted).map(|(_, len)| &text[len..])
}

#[inline]
pub fn opener(text: &str) -> Option<Within> {
    match punct(text)? {
        (Punct::Open(within), _) => Some(within),
        _ => None,
    }
}

#[inline]
pub fn closer(text: &str) -> Option<Within> {
    match punct(text)? {
        (Punct::Close(within), _) => Some(within),
        _ => None,
    }
}

#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

#[inline]
pub fn skip_spaces(text: &str) -> &str {
    text[super::scan::whitespace_end(text.as_bytes(), 0)..].trim_start_matches(is_space)
}

/// Skips spaces, but stays on the line.
#[inline]
pub fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches(|c| is_space(c) && !matches!(c, '\n' | '\r'))
}

#[inline]
pub fn at_line_end(text: &str) -> bool {
    text.is_empty() || text.starts_with(['\n', '\r'])
}

/// Whether only blanks stand between the start of the line and `at`.
pub fn opens_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(|c| is_space(c) && c != '\n');
    before.is_empty() || before.ends_with('\n')
}

pub fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// Whether a comment starts here. `#tag` and `#ff0000` are text wherever a value may stand.
#[inline]
pub fn starts_comment(text: &str) -> bool {
    match text.as_bytes() {
        [b'/', b'/' | b'*', ..] => true,
        [b'#', rest @ ..] => matches!(rest.first(), None | Some(b' ' | b'\t' | b'\r' | b'\n')),
        _ => false,
    }
}

/// The length of the comment that `text` starts with, or `None` if it is never closed.
pub fn comment_len(text: &str) -> Option<usize> {
    match text.strip_prefix("/*") {
        Some(inside) => inside.find("*/").map(|end| end + 4),
        None => Some(first_line(text).len()),
    }
}

/// Skips spaces, and comments of a sensible length.
pub fn skip_gap(text: &str) -> &str {
    const COMMENT_BYTES: usize = 1024;
    let mut rest = skip_spaces(text);
    while starts_comment(rest) && text.len() - rest.len() < COMMENT_BYTES {
        let near = &rest[..rest.floor_char_boundary(COMMENT_BYTES)];
        let Some(len) = comment_len(near) else { break };
        rest = skip_spaces(&rest[len..]);
    }
    rest
}

/// The key that `text` starts with, quoted or not, if a colon follows it; and what follows that.
pub fn key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = match Quote::opening(text) {
        Some(quote) => {
            let inside = &text[quote.len()..];
            let mut near =
                inside.char_indices().take_while(|(at, c)| *at < KEY_BYTES && *c != '\n');
            let (end, closer) = near.find(|(_, c)| quote.is_closer(*c))?;
            (&inside[..end], &inside[end + closer.len_utf8()..])
        }
        None => text.split_at(unquoted_key_len(text)?),
    };
    Some((key.trim_end(), after(skip_blanks(rest), Punct::Colon)?))
}

/// The length of the run of characters that an unquoted key may hold.
pub fn unquoted_key_len(text: &str) -> Option<usize> {
    let fits = |c: char| {
        c.is_alphanumeric() || matches!(c, '_' | '-' | ' ' | '$' | '.' | '@' | '\\' | '・' | '?')
    };
    let mut near = text.char_indices().take_while(|(at, _)| *at < KEY_BYTES);
    let len = near.find(|(_, c)| !fits(*c)).map_or(text.len(), |(at, _)| at);
    (1..KEY_BYTES).contains(&len).then_some(len)
}

#[inline]
pub fn starts_fence(text: &str) -> bool {
    text.starts_with("```") || text.starts_with("~~~")
}

/// The length of the fence that `text` starts with, and of any language after it.
pub fn fence_len(text: &str) -> Option<usize> {
    let marks = || text.bytes().take_while(|byte| b"`~".contains(byte)).count();
    let rest = starts_fence(text).then(|| &text[marks()..])?;
    let named = rest.trim_prefix(' ');
    let after = &named[named.bytes().take_while(u8::is_ascii_alphanumeric).count()..];
    let is_language = named.starts_with(char::is_alphabetic)
        && (at_line_end(skip_blanks(after)) || opener(skip_blanks(after)).is_some());
    Some(text.len() - if is_language { after.len() } else { rest.len() })
}

/// Each place from `from` on where a fence starts.
pub fn fences(text: &str, from: usize) -> impl Iterator<Item = usize> {
    let marks = memchr::memchr2_iter(b'`', b'~', &text.as_bytes()[from..]).map(move |at| from + at);
    marks.filter(|at| starts_fence(&text[*at..]))
}

pub fn ends_with_fence(text: &str) -> bool {
    text.ends_with("```") || text.ends_with("~~~")
}

/// Whether a fence with no tag, so a closing one, starts here.
pub fn closing_fence(text: &str) -> bool {
    const LONGEST_FENCE: usize = 32;
    starts_fence(text) && {
        let marks =
            text.bytes().take(LONGEST_FENCE).take_while(|byte| b"`~".contains(byte)).count();
        at_line_end(skip_blanks(&text[marks..]))
    }
}

/// The end of `text`, from its last `count` words on, and no more than a line of it.
pub fn last_words(text: &str, count: usize) -> &str {
    let near = text[text.floor_char_boundary(text.len().saturating_sub(80))..].trim_end();
    near.rmatch_indices(' ').nth(count - 1).map_or(near, |(at, _)| &near[at + 1..])
}

/// What follows the opener that `text` starts with.
pub fn inside(text: &str) -> &str {
    skip_gap(&text[punct(text).map_or(0, |(_, len)| len)..])
}
