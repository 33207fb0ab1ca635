//! A list, as serde pulls its elements.

use serde::de::{DeserializeSeed, SeqAccess, Visitor};

use super::{Deserializer, Failed, check_by_shape, visit_rewritten};
use crate::read::any::ANY;
use crate::read::{Read, Reader};
use crate::report::{Issue, IssueCode, Segment};
use crate::shape::{Count, Kind, Shape, View};
use crate::syntax::{Frame, Step, Within};

struct Elements<'r, 'a, 'de> {
    /// With the shape of an element.
    next: Deserializer<'r, 'a, 'de>,
    frame: Frame<'a>,
    count: usize,
    is_open: bool,
}

#[inline]
pub(super) fn visit<'de, V: Visitor<'de>>(
    list: Deserializer<'_, '_, 'de>,
    visitor: V,
) -> Result<V::Value, Failed> {
    if !list.reader.at_opener(Within::List) {
        let (at, json) = (list.reader.pos, in_brackets(list.reader, list.shape)?);
        return visit_rewritten(list, (&json, at), |list| visit(list, visitor));
    }
    let shape = match &list.shape.kind {
        Kind::List(list) => list.element.get(&[]),
        _ => ANY,
    };
    let frame = list.reader.open_list()?;
    let next = Deserializer { shape, ..list };
    let mut elements = Elements { next, frame, count: 0, is_open: true };
    let mut result = visitor.visit_seq(&mut elements);
    if elements.is_open
        && let Some(failed) = elements.finish(result.as_ref().err())?
    {
        result = Err(failed);
    }
    if elements.frame.has_uneven_commas() {
        elements.next.reader.refuse_unclear_commas(elements.frame.start)?;
    }
    result
}

/// A list that is written some other way, as JSON.
#[cold]
fn in_brackets<'a>(reader: &mut Reader<'a>, shape: &'a Shape) -> Step<String> {
    let is_known = matches!(shape.kind, Kind::List(_));
    let view = View::root(if is_known { shape } else { Vec::<serde_json::Value>::SHAPE });
    let mut elements = Vec::new();
    reader.coerce_to_list(view, &mut |reader: &mut Reader<'_>,
                                       _: &_,
                                       _: crate::shape::ScopedRules<'_>,
                                       _| {
        reader.json_text().map(|json| elements.push(json))
    })?;
    Ok(format!("[{}]", elements.join(",")))
}

impl Elements<'_, '_, '_> {
    /// Reads the elements that serde did not ask for. A tuple asks for no more than it has.
    #[inline(never)]
    fn finish(&mut self, failed: Option<&Failed>) -> Step<Option<Failed>> {
        let (reader, wanted) = (&mut *self.next.reader, self.count);
        if failed.is_some_and(Failed::is_fatal) || reader.notes.fault().is_some() {
            return Err(crate::syntax::Stop::Fatal);
        }
        while reader.next_item(&mut self.frame)? {
            let len = reader.notes.len();
            let step = check_by_shape(reader, self.next.shape);
            reader.notes.prefix(len, &Segment::Index(self.count));
            step?;
            self.count += 1;
        }
        Ok((failed.is_none() && self.count > wanted).then(|| {
            let expected = Count::exactly(wanted).of_items();
            Issue::of(IssueCode::ItemCount, expected, Some(self.count.to_string())).into()
        }))
    }
}

impl<'de> SeqAccess<'de> for Elements<'_, '_, 'de> {
    type Error = Failed;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failed> {
        let Deserializer { ref mut reader, lent, shape } = self.next;
        if !self.is_open || !reader.next_item_of(Within::List, &mut self.frame)? {
            self.is_open = false;
            return Ok(None);
        }
        let len = reader.notes.len();
        let step = Deserializer { reader, lent, shape }.seed(seed);
        if reader.notes.len() != len {
            reader.notes.prefix(len, &Segment::Index(self.count));
        }
        self.count += 1;
        Ok(Some(step?))
    }
}
