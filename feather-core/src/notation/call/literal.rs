//! Calls whose arguments are literals: Python's, and Gemma's with its own quotes.

use std::borrow::Cow;

use super::{Call, split_name};
use crate::notation::Refusal;
use crate::notation::tree::{Content, Entry, Node};
use crate::report::Cause;
use crate::syntax::{escapes, number, omission, unquoted};

/// Gemma's quotes, inside which nothing is escaped.
const RAW_QUOTES: [&str; 2] = ["<|\"|>", "<escape>"];

type Read<'t, T> = Result<T, Refusal<'t>>;

pub fn python(text: &str, levels: usize) -> Call<'_> {
    let mut literals = Literals { rest: text, is_python: true };
    let node = literals.value(levels)?;
    Ok((split_name(text).0, node, literals.rest))
}

pub fn braces(text: &str, levels: usize) -> Call<'_> {
    let (name, rest) = split_name(&text["call:".len()..]);
    let mut literals = Literals { rest, is_python: false };
    Ok((name, literals.value(levels)?, literals.rest))
}

struct Literals<'t> {
    rest: &'t str,
    is_python: bool,
}

impl<'t> Literals<'t> {
    fn fault<T>(&self, cause: Cause) -> Read<'t, T> {
        Err(match self.rest.trim() {
            "" => (Cause::CutOff, self.rest),
            rest if omission::starts_with_ellipsis(rest) => (Cause::Omission, rest),
            rest => (cause, rest),
        })
    }

    /// Passes spaces, and comments that don't speak of what is left out.
    fn skip_gap(&mut self) {
        self.rest = self.rest.trim_start();
        while self.is_python
            && self.rest.starts_with('#')
            && let Some((comment, below)) = self.rest.split_once('\n')
            && !omission::is_in_comment(comment)
        {
            self.rest = below.trim_start();
        }
    }

    fn skips(&mut self, mark: char) -> bool {
        self.skip_gap();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn items<T>(
        &mut self,
        closer: char,
        mut item: impl FnMut(&mut Self) -> Read<'t, T>,
    ) -> Read<'t, Vec<T>> {
        let mut items = Vec::new();
        while !self.skips(closer) {
            items.push(item(self)?);
            if !self.skips(',') && !self.rest.starts_with(closer) {
                return self.fault(Cause::UnreadableCall);
            }
        }
        Ok(items)
    }

    fn entries(&mut self, closer: char, mark: char, levels: usize) -> Read<'t, Content<'t>> {
        let entry = |this: &mut Self| {
            let source = this.rest;
            let key = match this.string()? {
                Some(key) => key,
                None if this.is_python => this.take(split_name(source).0.len()).into(),
                None => this
                    .take(source.find([':', ',', '}']).unwrap_or(source.len()))
                    .trim_end()
                    .into(),
            };
            if key.is_empty() || !this.skips(mark) {
                return this.fault(Cause::UnreadableCall);
            }
            Ok(Entry {
                key,
                source: &source[..source.len() - this.rest.len()],
                value: this.value(levels)?,
            })
        };
        self.items(closer, entry).map(Content::Map)
    }

    fn take(&mut self, len: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        taken
    }

    fn value(&mut self, levels: usize) -> Read<'t, Node<'t>> {
        self.skip_gap();
        let (start, inner) = (self.rest, levels.checked_sub(1).ok_or((Cause::TooDeep, self.rest)));
        let (name, after_name) = split_name(start);
        let content = if let Some(text) = self.string()? {
            Content::Text(text)
        } else if self.skips('{') {
            self.entries('}', ':', inner?)?
        } else if self.skips('[') {
            Content::List(self.items(']', |this| this.value(inner?))?)
        } else if self.is_python && self.skips('(') {
            Content::List(self.items(')', |this| this.value(inner?))?)
        } else if self.is_python && !name.is_empty() && after_name.starts_with('(') {
            self.rest = &after_name[1..];
            self.entries(')', '=', inner?)?
        } else {
            let word = start[..start
                .find(|c| ",)]}".contains(c) || self.is_python && c == '#')
                .unwrap_or(start.len())]
                .trim_end();
            // In Python any other word is a variable.
            let digits =
                number::from_loose(word).filter(|_| self.is_python && !number::is_json(word));
            let is_literal =
                number::is_json(word) || digits.is_some() || unquoted::keyword(word).is_some();
            if !is_literal
                && (self.is_python
                    || word.is_empty()
                    || word.contains(['<', '{', '[', '"', ':'])
                    || omission::starts_with_ellipsis(word))
            {
                return self.fault(if word.len() == start.trim_end().len() {
                    Cause::CutOff
                } else {
                    Cause::Expression
                });
            }
            if matches!(self.take(word.len()), "None" | "null") {
                Content::Null
            } else {
                Content::Plain(digits.map_or(word.into(), Cow::Owned))
            }
        };
        Ok(Node { source: &start[..start.len() - self.rest.len()], content })
    }

    fn string(&mut self) -> Read<'t, Option<Cow<'t, str>>> {
        let start = self.rest;
        if let Some(quote) = RAW_QUOTES.iter().find(|quote| start.starts_with(**quote)) {
            let (text, rest) =
                start[quote.len()..].split_once(quote).ok_or((Cause::CutOff, start))?;
            self.rest = rest;
            return Ok(Some(text.into()));
        }
        let quoted = start.trim_prefix('r');
        let Some(quote) =
            ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| quoted.starts_with(quote))
        else {
            return Ok(None);
        };
        let (inside, is_raw, mut at) = (&quoted[quote.len()..], quoted.len() < start.len(), 0);
        while !inside
            .as_bytes()
            .get(at..)
            .ok_or((Cause::CutOff, start))?
            .starts_with(quote.as_bytes())
        {
            at += if inside.as_bytes().get(at) == Some(&b'\\') { 2 } else { 1 };
        }
        self.rest = &inside[at + quote.len()..];
        let text = &inside[..at];
        if is_raw || !text.contains('\\') {
            return Ok(Some(text.into()));
        }
        escapes::of_python(text).map(|text| Some(text.into())).map_err(|cause| (cause, start))
    }
}
