//! Compares what a reply says with what its mended version says.
//!
//! The reply can't be parsed, so both are cut into the words of their values, each under the key
//! before it. Mending may change the punctuation between them, and a wrong key. Nothing else.

use std::collections::HashSet;

/// How `mended`, which is valid JSON, differs from the answer in `reply`, if it does.
pub fn change(
    reply: &str,
    mended: &str,
    is_declared: impl Fn(&str) -> bool,
) -> Option<&'static str> {
    let (before, after) = (Content::of(answer_in(reply)), Content::of(mended));
    let is_renamed = |key: &str| !before.keys.contains(&folded(key)) && is_declared(key);
    let agrees = |(old, new): (&Word<'_>, &Word<'_>)| {
        old.text == new.text
            && old.follows_key == new.follows_key
            && (folded(old.key) == folded(new.key) || is_renamed(new.key))
    };
    if after.words.len() < before.words.len() {
        Some("leaves out part of the reply")
    } else if after.words.len() > before.words.len()
        || !before.words.iter().zip(&after.words).all(agrees)
    {
        Some("has a value that the reply does not give")
    } else {
        None
    }
}

/// From the first bracket to the last. Reasoning with brackets in it then counts as lost.
fn answer_in(reply: &str) -> &str {
    let (start, end) = (reply.find(['{', '[']), reply.rfind(['}', ']']));
    // A member may stand outside the brackets, and is part of the answer all the same.
    let has_member = |text: &str| text.contains("\":") || text.contains("':");
    let start = start.filter(|start| !has_member(&reply[..*start])).unwrap_or(0);
    let end = end.filter(|end| {
        *end > start
            && !has_member(&reply[*end..])
            && !reply[end + 1..].trim_start().starts_with(',')
    });
    &reply[start..end.unwrap_or(reply.len())]
}

struct Word<'t> {
    text: String,
    key: &'t str,
    /// Whether a key stands between it and the word before.
    follows_key: bool,
}

#[derive(Default)]
struct Content<'t> {
    words: Vec<Word<'t>>,
    keys: HashSet<String>,
}

impl<'t> Content<'t> {
    fn of(text: &'t str) -> Self {
        let (mut content, mut rest) = (Self::default(), text);
        let (mut key, mut follows_key, mut may_be_key, mut is_quoted) = ("", false, true, false);
        let mut open = Vec::new();
        while let Some(first) = rest.chars().next() {
            if let Some((name, after)) = key_at(rest, may_be_key && open.last() == Some(&'{'))
                .filter(|_| !is_quoted && (may_be_key || first == '"'))
            {
                content.keys.insert(folded(name));
                (key, follows_key, may_be_key, rest) = (name, true, false, after);
                continue;
            }
            let len = match first {
                '\\' => 1 + usize::from(rest[1..].starts_with(['"', '\\'])),
                _ if first.is_alphanumeric() => {
                    rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len())
                }
                _ => first.len_utf8(),
            };
            let word = match (&rest[..len], is_quoted) {
                ("null" | "None" | "undefined", false) => "",
                ("True", false) => "true",
                ("False", false) => "false",
                // Strings that are joined, as in code.
                ("+", false) if rest[1..].trim_start().starts_with('"') => "",
                (word, _) => word,
            };
            if !(word.is_empty() || first.is_whitespace() || "{}[](),:;\"'`“”‘’\\".contains(first))
            {
                content.words.push(Word {
                    text: word.into(),
                    key,
                    follows_key: std::mem::take(&mut follows_key) && !key.is_empty(),
                });
            }
            match first {
                '{' | '[' if !is_quoted => open.push(first),
                '}' | ']' if !is_quoted => _ = open.pop(),
                _ => {}
            }
            is_quoted = (is_quoted != (first == '"')) && first != '\n';
            may_be_key = "{[(,;\n".contains(first) || may_be_key && first.is_whitespace();
            rest = &rest[len..];
        }
        content
    }
}

/// The key that `text` starts with, and what follows its colon or arfollows_key.
/// Where a key is due, a quoted one may lack its colon.
fn key_at(text: &str, is_due: bool) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''));
    let inside = &text[quote.map_or(0, char::len_utf8)..];
    let ends =
        |c: char| quote.map_or(!c.is_alphanumeric() && !"_-".contains(c), |quote| c == quote);
    let (len, _) = inside.char_indices().take(200).find(|(_, c)| ends(*c))?;
    let after = inside[len + quote.map_or(0, char::len_utf8)..].trim_start_matches(' ');
    let after =
        [":", "=>", "=", "->"]
            .iter()
            .find_map(|mark| after.strip_prefix(mark))
            .or(Some(after).filter(|after| {
                is_due && quote.is_some() && !after.starts_with([',', '}', '\r', '\n'])
            }))?;
    (len > 0).then_some((&inside[..len], after))
}

fn folded(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
