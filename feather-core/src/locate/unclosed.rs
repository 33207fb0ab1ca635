//! Follows the brackets that were taken for prose, since they may be those of a broken value.

use std::ops::Range;

use super::context::{self, Lead};
use crate::syntax::lookahead::{self, Punct};

/// The brackets that the search has stepped into, and not yet out of.
#[derive(Default)]
pub struct Unclosed {
    lists: usize,
    objects: usize,
    /// Whether they hold a comma or another list, as a list would.
    has_items: bool,
    /// Whether the last prose ended with the closer of a row whose start is lost or broken.
    pub follows_lost_row: bool,
}

impl Unclosed {
    /// Takes in text with no opener, which may show that the open brackets were only prose.
    pub fn pass_prose(&mut self, text: &str) {
        let is_broken_row = || text.contains(':') && text.trim_end().ends_with(',');
        self.follows_lost_row = match without_separator(text).chars().next_back() {
            Some('}') => text.matches('}').count() > self.objects || is_broken_row(),
            Some(']') if !text.contains("\\]") => text.matches(']').count() > self.lists,
            _ => false,
        };
        if self.lists + self.objects == 0 {
            return;
        }
        let ends_with_key = self.objects > 0 && text.trim_end().ends_with("\":");
        if !ends_with_key && resumes_prose(text, self.lists > 0 && self.objects > 0) {
            (self.lists, self.objects, self.has_items) = (0, 0, false);
        } else {
            self.count_brackets(text);
        }
    }

    pub fn count_brackets(&mut self, text: &str) {
        let mut parentheses = 0;
        for c in text.chars() {
            match c {
                '[' | '［' => self.lists += 1,
                '{' | '｛' => self.objects += 1,
                '(' => parentheses += 1,
                ')' if parentheses > 0 => parentheses -= 1,
                // `[0, 1)` is an interval.
                ']' | '］' | ')' => self.lists = self.lists.saturating_sub(1),
                '}' | '｝' => self.objects = self.objects.saturating_sub(1),
                ',' | '，' | '、' => self.has_items = true,
                _ => {}
            }
            self.has_items = self.lists > 1 || self.has_items && self.lists > 0;
        }
    }

    /// Whether the value at `span` stands where an element or a member's value would.
    pub fn holds(&self, text: &str, span: &Range<usize>) -> bool {
        let before = || text[..span.start].trim_end();
        let is_element = || {
            let next = lookahead::punct(lookahead::skip_gap(&text[span.end..]));
            let is_in_list = self.has_items
                || before().ends_with('[')
                || matches!(next, Some((Punct::Comma | Punct::Open(_) | Punct::Close(_), _)));
            // `[save(order={…})]` is a tool call.
            is_in_list
                && !before().ends_with(['=', '(', '→'])
                && !matches!(context::lead(text, span.start), Lead::Word | Lead::Copula)
        };
        self.lists > 0 && is_element() || self.objects > 0 && before().ends_with([':', '：'])
    }
}

/// `text` without the comma and the line comment that may end it.
fn without_separator(text: &str) -> &str {
    let text = text.trim_end();
    let comment = text.rsplit_once("// ").filter(|(_, remark)| !remark.contains('\n'));
    comment.map_or(text, |(before, _)| before).trim_end_matches([',', '，', '、', ' '])
}

/// A label, a full stop or a new block. In a row, a colon follows a key and not a label.
fn resumes_prose(text: &str, is_in_row: bool) -> bool {
    text.char_indices().any(|(at, c)| {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        match c {
            ':' | '：' => !is_in_row && !before.ends_with(['"', '\'', '”']),
            '.' => !before.ends_with('.') && after.starts_with(char::is_whitespace),
            '。' => true,
            '\n' => after.starts_with('\n') || after.starts_with("\r\n"),
            '`' => after.starts_with("``"),
            '<' => after.starts_with('/'),
            _ => false,
        }
    })
}
