//! Any JSON, written out again as valid text with its key order and every digit.

use std::collections::HashSet;
use std::ops::Range;

use super::Reader;
use super::any::{ANY, Scalar};
use crate::shape::ScopedRules;
use crate::syntax::{Step, Within, escapes, scan};

/// Up to this many keys, searching them beats hashing them.
const FEW_KEYS: usize = 24;

struct Writer {
    out: String,
    /// Where in `out` the first keys of each open object are.
    keys: Vec<Range<usize>>,
}

impl Reader<'_> {
    pub(crate) fn json_text(&mut self) -> Step<String> {
        let out = String::with_capacity(if self.depth == 0 {
            self.rest().len().min(1 << 16)
        } else {
            64
        });
        let mut writer = Writer { out, keys: Vec::new() };
        writer.value(self).map(|()| writer.out)
    }
}

impl Writer {
    fn value(&mut self, reader: &mut Reader<'_>) -> Step {
        let start = reader.pos;
        if reader.plain_string().is_some()
            || reader.short_number().map(|(_, end)| reader.pos = end).is_some()
        {
            self.out.push_str(&reader.text[start..reader.pos]);
        } else if reader.at_opener(Within::Object) {
            self.object(reader)?;
        } else if reader.at_list() {
            self.out.push('[');
            reader.list(ANY, ScopedRules::NONE, |reader, _, _, _| {
                self.item(|this| this.value(reader).map(|()| true)).map(drop)
            })?;
            self.out.push(']');
        } else {
            let repairs = reader.notes.repair_count();
            match reader.untyped_scalar()? {
                // `Strict` takes escapes that the other modes would doubt.
                Scalar::Text(text) if reader.is_strict() => self.string(&text),
                _ if reader.notes.repair_count() == repairs => {
                    self.out.push_str(&reader.text[start..reader.pos])
                }
                Scalar::Text(text) => self.string(&text),
                Scalar::Number(json) => self.out.push_str(&json),
                Scalar::Bool(value) => self.out.push_str(if value { "true" } else { "false" }),
                Scalar::Null => self.out.push_str("null"),
            }
        }
        Ok(())
    }

    fn object(&mut self, reader: &mut Reader<'_>) -> Step {
        let (first_key, mut later_keys) = (self.keys.len(), None::<HashSet<String>>);
        self.out.push('{');
        reader.map(ANY, ScopedRules::NONE, |reader, _, _, key| {
            self.item(|this| {
                let start = this.out.len();
                this.string(key.text);
                let written = &this.out[start..];
                let mut is_new = !this.keys[first_key..].iter().any(|known| {
                    known.len() == written.len() && scan::same(&this.out[known.clone()], written)
                });
                if is_new && this.keys.len() - first_key < FEW_KEYS {
                    this.keys.push(start..this.out.len());
                } else if is_new {
                    is_new = later_keys.get_or_insert_default().insert(written.to_owned());
                }
                this.out.push(':');
                this.value(reader).map(|()| is_new)
            })
        })?;
        self.keys.truncate(first_key);
        self.out.push('}');
        Ok(())
    }

    /// Writes one item with its comma, and takes it back unless `write` gives `true`.
    #[inline]
    fn item(&mut self, write: impl FnOnce(&mut Self) -> Step<bool>) -> Step<bool> {
        let len = self.out.len();
        if !matches!(self.out.as_bytes().last(), Some(b'[' | b'{')) {
            self.out.push(',');
        }
        let kept = write(self);
        if kept != Ok(true) {
            self.out.truncate(len);
            while self.keys.pop_if(|key| key.end > len).is_some() {}
        }
        kept
    }

    #[inline]
    fn string(&mut self, text: &str) {
        if scan::find(text.as_bytes(), 0, scan::string_specials) == text.len() {
            self.out.push('"');
            self.out.push_str(text);
            self.out.push('"');
        } else {
            self.out += &escapes::to_json(text);
        }
    }
}
