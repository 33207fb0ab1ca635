//! Tells a call that is shown or spoken of from one that is made.

use crate::notation::call::split_name;
use crate::syntax::tags::{Style, Tag};

/// The most of a line that is looked at.
const NEAR: usize = 400;

fn line_before(before: &str) -> &str {
    before[before.floor_char_boundary(before.len().saturating_sub(NEAR))..]
        .rsplit('\n')
        .next()
        .unwrap_or_default()
}

/// The backticks that open the code in which `line` ends. A lone one between spaces opens nothing.
fn open_code(line: &str) -> Option<&str> {
    let (mut open, mut rest) = (None, line);
    while let Some(at) = rest.find('`') {
        let marks;
        (marks, rest) =
            rest[at..].split_at(rest[at..].bytes().take_while(|byte| *byte == b'`').count());
        open = match open {
            Some(opening) => Some(opening).filter(|opening| *opening != marks),
            None => Some(marks)
                .filter(|marks| marks.len() == 2 || marks.len() == 1 && !rest.starts_with(' ')),
        };
    }
    open
}

fn opens_quotation(tag: &Tag<'_>) -> bool {
    tag.style == Style::Element
        && !tag.closes
        && (matches!(tag.name, "code" | "pre" | "tool_response") || tag.names_example())
}

/// Whether `tag` stands in inline code, or opens an element that only shows what it holds.
pub fn starts_at(tag: &Tag<'_>, before: &str) -> bool {
    opens_quotation(tag) || open_code(line_before(before)).is_some()
}

/// How much of `text`, which starts with `tag`, is that sample. If it is not closed nearby, only the tag.
pub fn len(tag: &Tag<'_>, before: &str, text: &str) -> usize {
    let closer =
        open_code(line_before(before)).map_or_else(|| format!("</{}>", tag.name), str::to_owned);
    text[..text.floor_char_boundary(10 * NEAR)]
        .find(&closer)
        .map_or(tag.len, |found| found + closer.len())
}

/// Whether a block of code that is indented starts after `before`.
pub fn is_indented(before: &str) -> bool {
    let above = before.strip_suffix("    ").map(|above| above.trim_end_matches(' '));
    above.is_some_and(|above| {
        (above.ends_with("\n\n") || above.ends_with("\n\r\n"))
            && above.trim_end().ends_with([':', '：'])
    })
}

/// Whether the mark between `before` and `after` is in a sentence, a quotation or a JSON string.
pub fn is_mentioned(before: &str, after: &str) -> bool {
    let line = line_before(before);
    let in_string =
        line.contains("\":") && (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 1;
    let goes_on = after.starts_with(['.', ','])
        || after.strip_prefix(' ').is_some_and(|words| {
            let (word, rest) = split_name(words);
            !word.is_empty()
                && (word.ends_with('.')
                    || rest.starts_with([' ', ',']) && !rest.trim_start().starts_with(['<', '{']))
        });
    goes_on || line.starts_with("> ") || in_string && line.trim_start().starts_with(['{', '"'])
}
