//! Follows one string, without going back to its start for each chunk.

use super::{Context, Previewer, Progress, State};
use crate::syntax::quotes::{Quote, TRIPLE_QUOTES};
use crate::syntax::{escapes, lookahead};

/// How far past a quote the reader may need to see, to tell whether it closes its string.
const DOUBT: usize = 48;
/// The longest escape, or the longest word that changes what an escape means.
const ESCAPE_BYTES: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct OpenText {
    quote: Quote,
    /// Decoded up to here.
    at: usize,
    /// Whether it is free text, and so shown as it grows.
    grows: bool,
    is_shown: bool,
    is_triple: bool,
}

impl OpenText {
    /// `None` until it is clear whether the quote at `start` is the first of three.
    pub fn new(text: &str, start: usize, quote: Quote, grows: bool) -> Option<Self> {
        let rest = &text[start..];
        let is_triple = TRIPLE_QUOTES.iter().any(|triple| rest.starts_with(triple));
        let at = start + if is_triple { 3 } else { quote.len() };
        let is_clear = is_triple || !TRIPLE_QUOTES.iter().any(|triple| triple.starts_with(rest));
        is_clear.then_some(Self { quote, at, grows, is_shown: false, is_triple })
    }

    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Decodes into `out` up to a quote, or for as long as the text allows.
    fn decode(&mut self, text: &str, out: &mut String) {
        let bytes = text.as_bytes();
        loop {
            let special = self.quote.next_or_backslash(text, self.at);
            out.push_str(&text[self.at..special]);
            self.at = special;
            let [b'\\', word @ ..] = &bytes[special..] else { return };
            let may_go_on = word.len() < ESCAPE_BYTES
                && match word {
                    [b'u' | b'x' | b'U', ..] => {
                        word.iter().all(|byte| byte.is_ascii_hexdigit() || b"uxU\\".contains(byte))
                    }
                    _ => word.iter().all(u8::is_ascii_lowercase),
                };
            let (len, quote) = (out.len(), self.quote);
            self.at =
                match escapes::push_escape(out, bytes, special, escapes::Context::unknown(quote)) {
                    Ok(end) if !may_go_on || word.first() == Some(&b'u') && end > special + 1 => {
                        end
                    }
                    _ if may_go_on => return out.truncate(len),
                    // The whole string will be refused, or show what was meant.
                    _ => {
                        out.push('\\');
                        special + 1
                    }
                };
        }
    }
}

impl Previewer {
    pub(super) fn text(&mut self, context: &Context<'_>) -> Progress {
        let State::Text(mut open) = self.state else { return Progress::Waiting };
        let text = context.text;
        let mut fresh = String::new();
        loop {
            match if open.is_shown { self.open_text() } else { None } {
                Some(shown) => open.decode(text, shown),
                None => open.decode(text, &mut fresh),
            }
            if open.grows && !open.is_shown && !fresh.is_empty() {
                self.put(std::mem::take(&mut fresh).into(), false);
                open.is_shown = true;
            }
            self.state = State::Text(open);
            let Some(quote) = text[open.at..].chars().next().filter(|c| *c != '\\') else {
                return Progress::Waiting;
            };
            let after = &text[open.at + quote.len_utf8()..];
            let is_plainly_inner = match open.is_triple {
                true => after.chars().take(2).any(|c| c != quote),
                false => {
                    lookahead::skip_blanks(after).starts_with(char::is_alphanumeric)
                        && !after.starts_with(' ')
                }
            };
            if !is_plainly_inner {
                if !after.is_empty()
                    && self.may_retry(context)
                    && self.scalar(context, Some(&open)) == Progress::Made
                {
                    return Progress::Made;
                } else if after.len() < DOUBT {
                    return Progress::Waiting;
                }
            }
            match if open.is_shown { self.open_text() } else { None } {
                Some(shown) => shown.push(quote),
                None => fresh.push(quote),
            }
            open.at += quote.len_utf8();
        }
    }
}
