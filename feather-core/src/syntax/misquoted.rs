//! Values with one quote too few or too many, where what follows leaves one reading.

use super::escapes::Use;
use super::lookahead::{self, Punct};
use super::quotes::Quote;
use super::{Cursor, Step, Token, Within, unquoted};
use crate::report::RepairKind;

impl<'a> Cursor<'a> {
    /// Reads such a value. Leaves anything else alone.
    #[cold]
    pub(super) fn misquoted_value(&mut self, using: Use) -> Step<Option<Token<'a>>> {
        let (at, rest) = (self.pos, self.rest());
        if self.is_strict() || self.within() == Within::Root {
            return Ok(None);
        }
        if let Some(word) =
            ["true", "false", "null"].into_iter().find(|word| rest.starts_with(word))
        {
            if !rest[word.len()..].strip_prefix('"').is_some_and(ends_item) {
                return Ok(None);
            }
            self.repaired(RepairKind::StrayQuote, at + word.len());
            self.pos += word.len() + 1;
            return Ok(unquoted::keyword(word));
        }
        let found = match rest.as_bytes() {
            [b'\\', b'"', ..] => in_escaped_quotes(rest),
            [b'"', ..] => self.badly_closed_string(),
            _ => None,
        };
        let Some((kind, content, len)) = found else { return Ok(None) };
        self.repaired(kind, at + content.end);
        self.pos += len;
        let raw = &rest[content.clone()];
        self.unescape(raw, at + content.start, Quote::Double, using)
            .map(|text| Some(Token::Text(text)))
    }

    /// A string whose first quote inside is doubled, or opens the next line's key.
    fn badly_closed_string(&self) -> Option<Mend> {
        let rest = self.rest();
        let (quote, _) = Quote::Double.next_in(rest, 1)?;
        let (before, after) = (&rest[..quote], &rest[quote + 1..]);
        // `27""` may be inches, and `x = ""` an empty quotation.
        let ends_text = before.ends_with(|c: char| c.is_alphabetic() || ".?!。？！".contains(c));
        if ends_text && after.strip_prefix('"').is_some_and(ends_item) {
            return Some((RepairKind::StrayQuote, 1..quote, quote + 2));
        }
        let text = before.trim_end();
        let is_key_line = before[text.len()..].contains('\n')
            && self.within() == Within::Object
            && lookahead::key(&rest[quote..]).is_some_and(|(key, _)| self.declares(key));
        let end = text.trim_suffix(',').len();
        // An opener makes the key one of JSON inside the text, and a closer may stand for the quote.
        let is_whole = || {
            text.matches('{').count() == text.matches('}').count() && !text[..end].ends_with('"')
        };
        (is_key_line && end > 1 && is_whole()).then_some((RepairKind::MissingQuote, 1..end, end))
    }
}

/// The repair, where the text is from the start of the value, and the value's length.
type Mend = (RepairKind, std::ops::Range<usize>, usize);

/// `\"red\"`.
fn in_escaped_quotes(text: &str) -> Option<Mend> {
    let end = 2 + text[2..].find(['\\', '"', '\n'])?;
    text[end..].strip_prefix("\\\"").is_some_and(ends_item).then_some((
        RepairKind::Quotes,
        2..end,
        end + 2,
    ))
}

fn ends_item(after: &str) -> bool {
    let next = lookahead::skip_blanks(after);
    next.starts_with(['\n', '\r'])
        || matches!(lookahead::punct(next), Some((Punct::Comma | Punct::Close(_), _)))
}
