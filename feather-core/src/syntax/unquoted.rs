//! Values with no quotes: where they end, and which are refused.

use super::escapes::Use;
use super::lookahead::{self, Punct};
use super::quotes::Quote;
use super::{Cursor, Step, Token, Within, lists, number, omission};
use crate::report::{Cause, RepairKind};
use crate::vocabulary::NULL;

/// `true`, `false` or `null`, in any language's spelling.
pub fn keyword(word: &str) -> Option<Token<'_>> {
    Some(match word {
        "true" | "True" | "TRUE" => Token::Bool(true, word),
        "false" | "False" | "FALSE" => Token::Bool(false, word),
        "null" | "Null" | "NULL" | "None" | "undefined" => Token::Null(word),
        _ => return None,
    })
}

/// Whether `word`, with no quotes, means null: a keyword, `nil`, `~` or `N/A`.
pub fn is_null(word: &str) -> bool {
    matches!(word, "nil" | "Nil" | "~")
        || NULL.has(word)
        || matches!(keyword(word), Some(Token::Null(_)))
}

/// The length of the number or keyword that `text` starts with.
pub fn literal_len(text: &str) -> Option<usize> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-._".contains(byte);
    let word = &text[..text.bytes().take_while(in_word).count()];
    let is_literal = match word.starts_with(char::is_alphabetic) {
        true => keyword(word).is_some(),
        false => !word.is_empty() && (number::is_json(word) || number::from_loose(word).is_some()),
    };
    is_literal.then_some(word.len())
}

const TYPES: [&str; 12] = [
    "string", "str", "int", "integer", "float", "number", "bool", "boolean", "array", "object",
    "any", "decimal",
];

/// A quick test that every placeholder passes.
#[inline(always)]
pub fn may_start_placeholder(text: &[u8]) -> bool {
    const STARTS: [[u8; 3]; TYPES.len()] = {
        let (mut starts, mut at) = ([[0; 3]; TYPES.len()], 0);
        while at < TYPES.len() {
            starts[at] = *TYPES[at].as_bytes().first_chunk().unwrap();
            at += 1;
        }
        starts
    };
    text.first_chunk::<3>().is_some_and(|start @ [first, ..]| {
        matches!(first, b'<' | b'.' | b'_' | b'[' | b'{')
            || first.is_ascii_lowercase() && STARTS.contains(start)
    })
}

/// `<name>`, or a type where its value should be: `string`, `int or null`, `string[]`.
pub fn is_placeholder(text: &str) -> bool {
    if let Some(name) = text.strip_circumfix('<', '>') {
        return !name.is_empty() && !name.contains(['<', '>', '/', '=', '@']);
    }
    let words = || {
        let words = text.split([' ', '|']).filter(|word| !matches!(*word, "" | "or" | "null"));
        words.map(|word| word.trim_end_matches(['[', ']', '?']))
    };
    text.len() < 40 && words().next().is_some() && words().all(|word| TYPES.contains(&word))
}

/// `___`, or a field's own name in brackets: `<email>`, `{{name}}`, `[Customer Name]`.
pub fn is_blank_to_fill(text: &str, is_own_name: impl Fn(&str) -> bool) -> bool {
    let brackets = [("<", ">"), ("{{", "}}"), ("{", "}"), ("[", "]")];
    let inside = brackets.iter().find_map(|(open, close)| text.strip_circumfix(open, close));
    let is_name = |name: &str| {
        name.len() < 40 && name.chars().all(|c| c.is_alphabetic() || " _-".contains(c))
    };
    text.len() >= 3 && text.bytes().all(|byte| byte == b'_')
        || inside.is_some_and(|name| is_name(name) && (is_own_name(name) || is_placeholder(name)))
}

/// Why unquoted `text` can't be taken for a value.
fn fault(text: &str) -> Option<Cause> {
    let is_omission = omission::is_stand_in(text) || text.ends_with("...") || text.ends_with('…');
    let is_arithmetic = [" + ", " * ", " ** ", " × "].iter().any(|sign| text.contains(sign))
        || text.starts_with(|c: char| c.is_ascii_digit() || c == '(')
            && (text.contains(['*', '+']) || text.contains(" / ") || text.contains(" - "))
            && !text.contains(|c: char| c.is_alphabetic() || c == ':');
    let unsigned = text.trim_start_matches(['-', '+']);
    if is_omission {
        Some(Cause::Omission)
    } else if matches!(unsigned, "NaN" | "nan" | "Infinity" | "inf") {
        Some(Cause::NotANumber)
    } else if is_placeholder(text) {
        Some(Cause::Placeholder)
    } else if is_arithmetic || is_call(text) {
        Some(Cause::Expression)
    } else if text.contains("\\_") {
        Some(Cause::UnclearBackslash)
    } else if qualifies_null(text)
        || text.starts_with('(') && text.contains([',', '\''])
        || holds_more_than_text(text)
    {
        Some(Cause::UnquotedText)
    } else {
        None
    }
}

/// `doc.get(name)` or `new Date()`, but not `item(s)`.
fn is_call(text: &str) -> bool {
    text.strip_suffix(')').and_then(|text| text.split_once('(')).is_some_and(|(name, arguments)| {
        name.ends_with(|c: char| c.is_ascii_alphanumeric())
            && (arguments.is_empty() || name.contains('.') && !name.contains([' ', '/']))
    })
}

/// `null (not given)`.
fn qualifies_null(text: &str) -> bool {
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    matches!(keyword(word), Some(Token::Null(_)))
        && !rest.trim_start().starts_with(char::is_alphanumeric)
}

/// A quote, a `key: ` or a comment inside shows that this is not one plain value.
fn holds_more_than_text(text: &str) -> bool {
    text.contains(['"', '“', '”', '：'])
        || text.ends_with([':', '\'', ';'])
        || [": ", ":'", ":{", ":[", " //", " /*", " # ", "```"]
            .iter()
            .any(|mark| text.contains(mark))
}

impl<'a> Cursor<'a> {
    #[inline(never)]
    pub(super) fn unquoted_value(&mut self, using: Use) -> Step<Token<'a>> {
        let (start, rest) = (self.pos, self.rest());
        let literal = literal_len(rest).filter(|len| self.ends_literal(&rest[*len..]));
        if self.within() == Within::List && !self.is_strict() && is_unclear_element(rest) {
            return self.fail(Cause::UnquotedText, start);
        }
        let len = match literal {
            Some(len) => len,
            None if self.is_strict() => return self.refuse_in_strict(),
            None => self.text_len()?,
        };
        let text = rest[..len].trim_end();
        if text.is_empty() || self.at_closing_fence() {
            return self.unexpected(Cause::ExpectedValue);
        }
        self.pos += text.len();
        let token = keyword(text);
        let is_open_ended = token.is_none() && lookahead::skip_blanks(self.rest()).is_empty();
        if is_open_ended && self.within() != Within::Root {
            return self.cut_off();
        }
        let (token, repair) = match token {
            Some(token) if matches!(text, "true" | "false" | "null") => return Ok(token),
            None if number::is_json(text) => return Ok(Token::Number(text)),
            _ if self.is_strict() => return self.fail(Cause::ExpectedValue, start),
            Some(token) => (token, RepairKind::Literal),
            None if literal.is_some() => (Token::LooseNumber(text), RepairKind::NumberSyntax),
            None if is_null(text) => (Token::Null(text), RepairKind::Literal),
            None => match fault(text)
                .or_else(|| self.remark_in_list(start, text))
                .or_else(|| self.swallowed_key(text))
                .or_else(|| self.false_next_key(start, using))
            {
                Some(cause) => return self.fail(cause, start),
                None => (Token::Word(text), RepairKind::UnquotedText),
            },
        };
        self.repaired(repair, start);
        Ok(token)
    }

    fn refuse_in_strict<T>(&mut self) -> Step<T> {
        let may_go_on = self.within() != Within::Root
            && self.rest().bytes().all(|b| b.is_ascii_alphanumeric() || b"+-.".contains(&b));
        if may_go_on { self.cut_off() } else { self.unexpected(Cause::ExpectedValue) }
    }

    /// Whether a number or keyword is the whole value, given what comes `after` it.
    fn ends_literal(&self, after: &str) -> bool {
        let next = lookahead::skip_blanks(after);
        if self.is_strict() || lookahead::at_line_end(next) || lookahead::starts_comment(next) {
            return true;
        }
        let spaced = next.len() < after.len();
        match lookahead::punct(next) {
            Some((Punct::Comma, _)) => spaced || !self.groups_digits(next),
            Some((punct, _)) => {
                matches!(punct, Punct::Close(_)) || spaced && self.within() == Within::List
            }
            None if self.within() == Within::Root && starts_with_group(next) => false,
            None if self.within() == Within::Object => {
                let is_key =
                    |(key, _): (&str, _)| !key.contains(' ') || Quote::opening(next).is_some();
                lookahead::closing_fence(next) || spaced && lookahead::key(next).is_some_and(is_key)
            }
            None => spaced && (Quote::opening(next).is_some() || literal_len(next).is_some()),
        }
    }

    /// Whether the comma that `text` starts with is inside a number, as in `2,149.99`.
    fn groups_digits(&self, text: &str) -> bool {
        let Some(after) = lookahead::after(text, Punct::Comma) else { return false };
        self.within() != Within::List
            && after.starts_with(|c: char| c.is_ascii_digit())
            && lookahead::key(after).is_none()
    }

    /// The length of unquoted text, which ends with its line, a comma or a closer.
    fn text_len(&mut self) -> Step<usize> {
        let rest = self.rest();
        let mut open = Vec::new();
        for (at, c) in rest.char_indices() {
            match c {
                '(' => open.push(')'),
                '[' => open.push(']'),
                '{' => open.push('}'),
                ')' | ']' | '}' if open.last() == Some(&c) => _ = open.pop(),
                ')' | ']' | '}' if !open.is_empty() || c == ')' => {
                    return self.fail(Cause::UnpairedBracket, self.pos + at);
                }
                '\n' | '\r' if !open.is_empty() => {
                    return self.fail(Cause::UnpairedBracket, self.pos);
                }
                '\n' | '\r' | ']' | '}' | '｝' | '］' => return Ok(at),
                ',' | '，' | '、' if open.is_empty() && !self.groups_digits(&rest[at..]) => {
                    return Ok(at);
                }
                '/' if is_word_before_comment(&rest[..at], &rest[at..]) => return Ok(at),
                _ => {}
            }
        }
        Ok(rest.len())
    }

    /// `Ann age:41`.
    fn swallowed_key(&self, text: &str) -> Option<Cause> {
        let last_word = text.split_once(':')?.0.rsplit(' ').next()?;
        self.declares(last_word).then_some(Cause::UnquotedText)
    }

    /// In `Monday, 10:30` or `Call Bob, re: the invoice`, what looks like the next key may be more
    /// of the text at `start`.
    fn false_next_key(&self, start: usize, using: Use) -> Option<Cause> {
        let next = lookahead::skip_spaces(self.rest());
        let next = lookahead::after(next, Punct::Comma).map_or(next, lookahead::skip_spaces);
        let (key, value) = lookahead::key(next)
            .filter(|(key, _)| self.within() == Within::Object && !self.declares(key))?;
        let own_key = self.text[..start].trim_end_matches([' ', ':']);
        let (was_quoted, is_quoted) =
            (own_key.ends_with(['"', '\'']), Quote::opening(next).is_some());
        let is_on_same_line = !self.rest()[..self.rest().len() - next.len()].contains('\n');
        let is_one_word = !self.text[start..self.pos].contains(' ');
        let may_be_text = self.keys.is_some()
            && !self.shared_keys.is_some_and(|keys| keys.declares(key))
            && match (was_quoted, is_quoted) {
                (true, false) => true,
                (true, true) if is_one_word => false,
                _ => is_on_same_line && using != Use::Skipped,
            };
        let is_digit = |c: char| c.is_ascii_digit();
        let before_hour = key.trim_end_matches(is_digit);
        let is_time = matches!(key.len() - before_hour.len(), 1 | 2)
            && !before_hour.ends_with(|c: char| c.is_ascii_lowercase() || c == '_')
            && value.get(..2).is_some_and(|minutes| minutes.chars().all(is_digit));
        (may_be_text || !is_quoted && (is_time || value.starts_with("//")))
            .then_some(Cause::UnquotedText)
    }

    /// Among quoted elements, loose words such as `and 3 more` are a remark. In `1,000 yen`, the
    /// words after the comma are no element either, and nor is the year in `March 4, 2026`.
    fn remark_in_list(&self, start: usize, text: &str) -> Option<Cause> {
        let (before, is_digit) = (&self.text[..start], |c: char| c.is_ascii_digit());
        let previous = before.trim_end().trim_end_matches(',').trim_end();
        let is_group = before.strip_suffix(',').is_some_and(|number| number.ends_with(is_digit))
            && text.len() - text.trim_start_matches(is_digit).len() == 3;
        let next = self.rest().strip_prefix(',').map(lookahead::skip_blanks);
        let goes_on = text.ends_with(is_digit)
            && next.is_some_and(|next| next.starts_with(is_digit) && literal_len(next).is_some());
        let is_remark = self.within() == Within::List
            && (is_group
                || goes_on
                || text.contains(' ') && self.follows_closed_value(previous.len()));
        is_remark.then_some(Cause::UnquotedText)
    }
}

/// `negative // a remark`: one word, and then a comment that leaves no punctuation behind.
fn is_word_before_comment(before: &str, here: &str) -> bool {
    here.starts_with("// ")
        && before.ends_with(' ')
        && before.len() < 40
        && !before.trim_end().contains(' ')
        && !lookahead::first_line(here).trim_end().ends_with([',', '}', ']'])
}

/// Whether `text` starts with exactly three digits, as after a separator of thousands.
fn starts_with_group(text: &str) -> bool {
    text.bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
}

/// `640 480` may be one number or two, and a bullet may be part of its element or not.
fn is_unclear_element(text: &str) -> bool {
    let near = &text[..text.floor_char_boundary(32)];
    let unsigned = near.trim_prefix('-');
    let after_digits = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let next = lookahead::skip_blanks(after_digits);
    let is_grouped = (1..=3).contains(&(unsigned.len() - after_digits.len()))
        && next.len() < after_digits.len()
        && starts_with_group(next);
    // NumPy writes `[1. 2. 3.]`.
    let has_bullet = lists::bullet(lookahead::first_line(near)).is_some_and(|(_, item)| {
        !item.is_empty()
            && literal_len(item).is_none()
            && lookahead::punct(item).is_none_or(|(punct, _)| matches!(punct, Punct::Open(_)))
    });
    is_grouped || has_bullet && !near.trim_start_matches(char::is_numeric).starts_with('、')
}
