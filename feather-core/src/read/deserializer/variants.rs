//! An enum, as serde writes it by default.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, EnumAccess, VariantAccess, Visitor};

use super::{Deserializer, Failed};
use crate::read::{Reader, coerce};
use crate::shape::{Kind, Match, ScopedRules, Union, View};
use crate::syntax::escapes::Use;
use crate::syntax::{Step, Stop, Within};

#[inline]
pub(super) fn visit<'de, V: Visitor<'de>>(
    Deserializer { reader, lent, shape }: Deserializer<'_, '_, 'de>,
    visitor: V,
) -> Result<V::Value, Failed> {
    let Kind::Union(union) = &shape.kind else { return Err(Stop::Invalid.into()) };
    let (at, view) = (reader.pos, View::root(shape));
    if let Some(index) = reader.plain_variant_name(view, union) {
        return visitor.visit_enum(StrDeserializer::new(&union.variants[index].name));
    }
    reader.pos = at;
    if !reader.at_opener(Within::Object) {
        return visitor.visit_enum(StrDeserializer::new(&name(reader, view, union)?));
    }
    let (mut visitor, mut value) = (Some(visitor), None);
    reader.union(shape, ScopedRules::NONE, &mut |reader, index, body| {
        let (visitor, variant) = (visitor.take().ok_or(Stop::Invalid)?, &union.variants[index]);
        let (name, data) = (&*variant.name, Deserializer { reader, lent, shape: body.shape });
        value = Some(match variant.body {
            Some(_) => data.read(|data| visitor.visit_enum(WithData { name, data }))?,
            None => {
                visitor.visit_enum(StrDeserializer::<Failed>::new(name)).or(Err(Stop::Invalid))?
            }
        });
        Ok(())
    })?;
    Ok(value.ok_or(Stop::Invalid)?)
}

/// A name that fits no variant is passed on as it is, since serde may have a variant for any other.
#[inline(never)]
fn name<'a>(reader: &mut Reader<'a>, view: View<'a>, union: &Union) -> Step<String> {
    let (token, at) = reader.scalar(view, Use::Name)?;
    match coerce::choice(&union.variants, token.text()).filter(|_| token.text() != "null") {
        Some(Match::Exact(index)) if token.is_text() => Ok(union.variants[index].name.to_string()),
        Some(found) if reader.coerces(at) => Ok(union.variants[found.index()].name.to_string()),
        _ if token.is_text() => Ok(token.text().to_owned()),
        _ => reader.refuse(at, &token, crate::report::IssueCode::NotAllowed, || view.expected()),
    }
}

struct WithData<'n, 'r, 'a, 'de> {
    name: &'n str,
    data: Deserializer<'r, 'a, 'de>,
}

impl<'r, 'a, 'de> EnumAccess<'de> for WithData<'_, 'r, 'a, 'de> {
    type Error = Failed;
    type Variant = Deserializer<'r, 'a, 'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Failed> {
        Ok((seed.deserialize(StrDeserializer::<Failed>::new(self.name))?, self.data))
    }
}

impl<'de> VariantAccess<'de> for Deserializer<'_, '_, 'de> {
    type Error = Failed;

    fn unit_variant(self) -> Result<(), Failed> {
        self.scalar()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Failed> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Failed> {
        de::Deserializer::deserialize_seq(self, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failed> {
        de::Deserializer::deserialize_struct(self, "", keys, visitor)
    }
}
