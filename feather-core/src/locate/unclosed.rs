//! Keeps a part of a broken value from passing for the answer, when that value was taken for prose.

use super::context::{self, Lead};

/// The brackets that the search has stepped into, and not yet out of.
#[derive(Default)]
pub struct Unclosed {
    lists: usize,
    objects: usize,
}

impl Unclosed {
    /// Takes in the text between two openers.
    pub fn pass(&mut self, text: &str) {
        if self.lists + self.objects == 0 {
            return;
        }
        let is_in_row = self.lists > 0 && self.objects > 0;
        if resumes_prose(text, is_in_row) {
            *self = Self::default();
        } else {
            self.step_over(text);
        }
    }

    /// Whether the value at `start` stands where an element or a member's value would.
    pub fn holds(&self, text: &str, start: usize) -> bool {
        self.lists > 0 && !matches!(context::lead(text, start), Lead::Word | Lead::Copula)
            || self.objects > 0 && text[..start].trim_end().ends_with([':', '：'])
    }

    /// Counts the brackets of some noise.
    pub fn step_over(&mut self, text: &str) {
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
                _ => {}
            }
        }
    }
}

/// A label, a full stop or a new block shows that the brackets before it were only prose.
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
