//! A struct, as serde pulls its fields.

use serde::de::value::UnitDeserializer;
use serde::de::{DeserializeSeed, MapAccess, Visitor};

use super::entries::Key;
use super::{Deserializer, Failed, check_by_shape, visit_rewritten};
use crate::read::Reader;
use crate::read::any::ANY;
use crate::read::object::Sink;
use crate::read::pull::{Next, OpenObject};
use crate::shape::{Kind, Shape, Slot, View};
use crate::syntax::{Step, Stop, Within, escapes};

struct Fields<'r, 'a, 'de> {
    reader: &'r mut Reader<'a>,
    lent: &'de str,
    object: OpenObject<'a>,
    /// The member whose key has been read, and whose value has not.
    next: Next<'a>,
}

#[inline]
pub(super) fn visit<'de, V: Visitor<'de>>(
    value: Deserializer<'_, '_, 'de>,
    visitor: V,
) -> Result<V::Value, Failed> {
    let (Kind::Object(object), true) = (&value.shape.kind, value.reader.at_opener(Within::Object))
    else {
        let at = value.reader.pos;
        let json = in_braces(value.reader, value.shape)?;
        return visit_rewritten(value, (&json, at), |value| visit(value, visitor));
    };
    let Deserializer { reader, lent, shape } = value;
    let object = OpenObject::new(reader, shape, object)?;
    let mut fields = Fields { reader, lent, object, next: Next::Key };
    let result = visitor.visit_map(&mut fields);
    if !matches!(fields.next, Next::End) {
        fields.finish()?;
    }
    result
}

/// An object that is written some other way, as JSON.
#[cold]
fn in_braces<'a>(reader: &mut Reader<'a>, shape: &'a Shape) -> Step<String> {
    struct Rewritten<'s>(String, View<'s>);

    impl Sink for Rewritten<'_> {
        fn fill<'a>(&mut self, reader: &mut Reader<'a>, _: usize, _: &'a Slot) -> Step {
            let key = escapes::to_json(&*self.1.only_list_field().ok_or(Stop::Invalid)?.key);
            reader.json_text().map(|list| self.0 = format!("{{{key}:{list}}}"))
        }

        fn unwrapped<'a>(&mut self, reader: &mut Reader<'a>, _: &'a Shape) -> Step {
            reader.json_text().map(|json| self.0 = json)
        }
    }

    let mut rewritten = Rewritten(String::new(), View::root(shape));
    reader.coerce_to_object(shape, &mut rewritten).map(|()| rewritten.0)
}

impl Fields<'_, '_, '_> {
    /// Reads the members that serde did not ask for.
    #[cold]
    fn finish(&mut self) -> Step {
        while self.reader.notes.fault().is_none() {
            let len = self.reader.notes.len();
            let (key, shape) = match std::mem::replace(&mut self.next, Next::Key) {
                Next::End => return Ok(()),
                Next::Value(field) => (field.key.to_string(), field.slot.shape.get(&[])),
                Next::Unknown => (self.object.unknown_key.to_string(), ANY),
                Next::Key | Next::Null(_) => {
                    _ = self.object.next(self.reader, &mut self.next);
                    continue;
                }
            };
            _ = check_by_shape(self.reader, shape);
            self.reader.notes.under_key(len, &key);
        }
        Err(Stop::Fatal)
    }

    #[inline(never)]
    fn other_key(&self) -> Option<&str> {
        match &self.next {
            Next::Value(field) | Next::Null(field) => Some(&field.key),
            Next::Unknown => Some(&self.object.unknown_key),
            Next::Key | Next::End => None,
        }
    }
}

impl<'de> MapAccess<'de> for Fields<'_, '_, 'de> {
    type Error = Failed;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failed> {
        if matches!(self.next, Next::Key) {
            self.object.next(self.reader, &mut self.next)?;
        }
        let text = match self.next {
            // The keys of an outline are serde's own constants, which any visitor may borrow.
            Next::Value(field) => field.key.constant(),
            Next::End => return Ok(None),
            _ => None,
        };
        let key = match text {
            Some(text) => Key { text, lent: text },
            None => Key { text: self.other_key().unwrap_or_default(), lent: self.lent },
        };
        seed.deserialize(key).map(Some)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Failed> {
        let (len, lent) = (self.reader.notes.len(), self.lent);
        let shape = match self.next {
            Next::Value(field) => field.slot.shape.get(&[]),
            Next::Null(_) => {
                self.next = Next::Key;
                return seed.deserialize(UnitDeserializer::new());
            }
            _ => ANY,
        };
        let step = Deserializer { reader: self.reader, lent, shape }.seed(seed);
        if self.reader.notes.len() != len {
            let key = self.other_key().unwrap_or_default().to_owned();
            self.reader.notes.under_key(len, &key);
        }
        self.next = Next::Key;
        Ok(step?)
    }
}
