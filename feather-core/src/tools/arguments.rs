//! One tool, and how its arguments are read.

use crate::api::{Extracted, Schema, extracted};
use crate::locate::Found;
use crate::options::Options;
use crate::read::{Read, Reader};
use crate::report::{Cause, Error};
use crate::shape::{
    Field, Kind, Labels, Object, Presence, ROOT_KEY, Root, Rules, ScopedRules, Slot, Unknown,
    Variant, View,
};
use crate::source;
use crate::syntax::{Cursor, Step, Stop, escapes};

#[derive(Clone)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// Of its arguments.
    pub schema: Schema,
}

/// The variant that a schema's arguments are for.
#[derive(Clone, Copy)]
pub struct Chosen {
    index: usize,
    data: Data,
}

/// What a variant holds of its arguments.
#[derive(Clone, Copy)]
enum Data {
    Nothing,
    All,
    /// APIs want an object, so other data stands under one key.
    OnlyMember,
}

pub type ReadArguments<T> = for<'a> fn(&mut Reader<'a>, View<'a>, &Schema) -> Step<T>;

impl Tool {
    pub fn of_variant(index: usize, variant: &Variant) -> Self {
        let object = |field: Option<Field>| {
            Slot::owned(Kind::Object(Object::owned(field, Unknown::Skip)).into(), Rules::new())
        };
        let (slot, data) = match &variant.body {
            None => (object(None), Data::Nothing),
            Some(body) => match View::of(body, &[]) {
                view if matches!(view.bare().shape.kind, Kind::Object(_) | Kind::Map { .. })
                    && !view.is_optional() =>
                {
                    (body.clone(), Data::All)
                }
                _ => (
                    object(Some(Field::owned(
                        ROOT_KEY,
                        body.clone(),
                        Labels::NONE.clone(),
                        Presence::Required,
                    ))),
                    Data::OnlyMember,
                ),
            },
        };
        let of_data = View::of(&slot, &[]).shape.info.description.to_string();
        let description = Some(variant.labels.description.to_string())
            .filter(|own| !own.is_empty())
            .unwrap_or(of_data);
        Self {
            name: variant.name.to_string(),
            description,
            schema: Schema::of_variant(Root::new(slot), Chosen { index, data }),
        }
    }
}

pub fn as_variant<'a, T: Read>(
    reader: &mut Reader<'a>,
    view: View<'a>,
    schema: &Schema,
) -> Step<T> {
    let Chosen { index, data } = schema.variant().ok_or(Stop::Invalid)?;
    let read = |reader: &mut Reader<'_>| {
        reader.chosen_variant = Some(index as u32);
        T::read(reader, ScopedRules::NONE)
    };
    let at = reader.pos;
    reader.keeps_quoted_null = true;
    match data {
        Data::All => read(reader),
        Data::Nothing => reader.value(view).and_then(|_| read(reader)),
        Data::OnlyMember => {
            let json = escapes::to_json(&reader.value(view)?[ROOT_KEY]);
            reader.read_part(&json, at, read)
        }
    }
}

#[cfg(feature = "json-schema")]
pub fn as_value<'a>(
    reader: &mut Reader<'a>,
    view: View<'a>,
    _: &Schema,
) -> Step<serde_json::Value> {
    reader.keeps_quoted_null = true;
    reader.value(view)
}

/// Reads the arguments that an API gave for one call.
#[inline]
pub fn extract<T>(
    schema: &Schema,
    arguments: &str,
    options: &Options,
    read: ReadArguments<T>,
) -> Result<Extracted<T>, Error> {
    let reply = if matches!(arguments.trim(), "" | "null") && !options.hit_token_limit {
        "{}"
    } else {
        arguments
    };
    source::require(schema.root(), options)?;
    let view = schema.root().view();
    extracted::reported(reply, view, options, |reader, view| read(reader, view, schema)).or_else(
        |error| {
            // An object with none of the keys is no answer in a reply, but here it can be nothing else.
            if error.cause() != Some(Cause::NoAnswer) || !reply.starts_with('{') {
                return Err(error);
            }
            let mut reader = Reader::new(Cursor::new(reply, 0, options, true), view.defs);
            match read(&mut reader, view, schema) {
                Ok(value) if reader.rest().trim().is_empty() => Ok(Extracted::of(
                    value,
                    Found { span: 0..reader.pos, notes: reader.cursor.notes, tool: None },
                    reply,
                )),
                Ok(_) => Err(error),
                Err(_) => Err(reader.cursor.notes.into_error(reply)),
            }
        },
    )
}
