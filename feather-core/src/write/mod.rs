//! A value as the JSON that a model should write for it: serde's, under the model's names.

mod finite;

use serde::Serialize;

use crate::options::{Mode, Options};
use crate::report::{Error, Issue, Segment, quote};
use crate::shape::sample::{Member, Sample};
use crate::shape::{Kind, Named, Presence, Tagging, UNION_NESTING, Union, Variant, View};
use crate::syntax::{Cursor, Step, Within, escapes};

/// Scalars stay text, so that every digit is kept.
pub type Json = Sample<'static>;

pub fn json(value: &impl Serialize, view: View<'_>) -> Result<Json, Error> {
    let text = finite::check(value)
        .and_then(|()| serde_json::to_string(value))
        .map_err(|error| Error::from_issues([Issue::new("", error.to_string())]))?;
    let options = Options::new().mode(Mode::Strict);
    let mut cursor = Cursor::new(&text, 0, &options, false);
    let mut json = parse(&mut cursor)
        .map_err(|_| cursor.notes.into_error(&text).with_limit(options.max_depth))?;
    rename(&mut json, view);
    Ok(json)
}

fn parse(cursor: &mut Cursor<'_>) -> Step<Json> {
    let start = cursor.pos;
    if cursor.at_opener(Within::Object) {
        let mut members = Vec::new();
        cursor.each_member(None, |cursor, key, _| {
            members.push(Member { key: key.into_owned(), field: None, value: parse(cursor)? });
            Ok(true)
        })?;
        Ok(Sample::Object(members))
    } else if cursor.at_opener(Within::List) {
        let (mut frame, mut items) = (cursor.open_list()?, Vec::new());
        while cursor.next_item(&mut frame)? {
            items.push(parse(cursor)?);
        }
        Ok(Sample::List(items))
    } else {
        cursor.skip_value()?;
        Ok(Sample::Leaf(escapes::without_doubt(cursor.text[start..cursor.pos].to_owned())))
    }
}

fn rename(json: &mut Json, view: View<'_>) {
    if view.layers().any(|view| view.scoped.rules.is_opaque) {
        return;
    }
    match json {
        // What is read through `FromStr` may be a number to serde.
        Sample::Leaf(text)
            if view.bare().scoped.rules.takes_word.is_some() && !text.starts_with(['"', 'n']) =>
        {
            *text = quote::literal(text)
        }
        Sample::Leaf(text) => {
            let name = serde_json::from_str(text).unwrap_or_else(|_| text.clone());
            variant_name(view, &name).into_iter().for_each(|name| *text = escapes::to_json(name));
        }
        Sample::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                view.item(index).into_iter().for_each(|view| rename(item, view));
            }
        }
        Sample::Object(members) => {
            let mut owners = Vec::new();
            add_owners(view, members, UNION_NESTING, &mut owners);
            // A flattened map takes only the keys that are left.
            owners.sort_by_key(|owner| matches!(owner.view.shape.kind, Kind::Map { .. }));
            members.retain_mut(|member| {
                match owners.iter().find_map(|owner| owner.place(&member.key)) {
                    Some(Place::Under { key, view, omits_null }) => {
                        member.key =
                            key.map_or_else(|| std::mem::take(&mut member.key), str::to_owned);
                        rename(&mut member.value, view);
                        !(omits_null
                            && matches!(&member.value, Sample::Leaf(json) if json == "null"))
                    }
                    Some(Place::Nowhere) => false,
                    None => true,
                }
            });
        }
    }
}

/// The model's name for the variant that serde writes as `written`.
fn variant_name<'a>(view: View<'a>, written: &str) -> Option<&'a str> {
    let mut name = None;
    view.any_form(&mut |view| {
        if let Kind::Union(union) = &view.shape.kind {
            name = variant(union, written).map(|variant| &*variant.name);
        }
        name.is_some()
    });
    name
}

fn variant<'a>(union: &'a Union, written: &str) -> Option<&'a Variant> {
    let named = union.variants.iter().find(|variant| variant.serialized_name() == Some(written));
    named.or_else(|| union.variants.get(union.variant_of_number(written)?))
}

/// A struct, a map or a variant that has members in an object. With tags and flattening, one object
/// has several.
struct Owner<'a> {
    view: View<'a>,
    variant: Option<&'a Variant>,
}

enum Place<'a> {
    /// With no key, it keeps its own.
    Under {
        key: Option<&'a str>,
        view: View<'a>,
        omits_null: bool,
    },
    Nowhere,
}

fn add_owners<'a>(
    view: View<'a>,
    members: &[Member<'_>],
    levels: usize,
    owners: &mut Vec<Owner<'a>>,
) {
    let (view, Some(levels)) = (view.bare(), levels.checked_sub(1)) else { return };
    let Kind::Union(union) = &view.shape.kind else {
        owners.push(Owner { view, variant: None });
        if let Kind::Object(object) = &view.shape.kind {
            object.flattened().for_each(|inner| add_owners(inner, members, levels, owners));
        }
        return;
    };
    let named = members.iter().find_map(|Member { key, value, .. }| match (union.tag(), value) {
        (None, _) => variant(union, key).filter(|variant| variant.body.is_some()),
        (Some(tag), Sample::Leaf(name)) if tag == key => {
            variant(union, &serde_json::from_str::<String>(name).ok()?)
        }
        _ => None,
    });
    let owners_in = |variant: &'a Variant| {
        let mut inner = Vec::new();
        variant
            .body
            .iter()
            .for_each(|body| add_owners(view.slot(body), members, levels, &mut inner));
        inner
    };
    if let Some(variant) = named {
        owners.push(Owner { view, variant: Some(variant) });
        let shares_object = matches!(union.tagging, Tagging::Internal { .. });
        return owners.extend(shares_object.then(|| owners_in(variant)).into_iter().flatten());
    }
    // The untagged variant that was written is the first to leave the fewest keys over.
    let left_over = |inner: &Vec<Owner<'_>>| {
        members
            .iter()
            .filter(|member| inner.iter().all(|owner| owner.place(&member.key).is_none()))
            .count()
    };
    let untagged = union.variants.iter().filter(|variant| variant.untagged);
    owners.extend(untagged.map(owners_in).min_by_key(left_over).unwrap_or_default());
}

impl<'a> Owner<'a> {
    /// Where the member goes that serde writes under `key`.
    fn place(&self, key: &str) -> Option<Place<'a>> {
        let view = self.view;
        let (key, view, omits_null) = match (&view.shape.kind, self.variant) {
            (Kind::Object(object), _) if object.skipped.contains(&key) => {
                return Some(Place::Nowhere);
            }
            (Kind::Object(object), _) => {
                let field =
                    object.fields.iter().find(|field| field.serialized_name() == Some(key))?;
                let omits_null = field.presence == Presence::Omittable && !field.has_default;
                (Some(&*field.key), view.slot(&field.slot), omits_null)
            }
            (Kind::Map { key: keys, value }, _) => {
                (variant_name(view.map_key(keys), key), view.element(value), false)
            }
            (Kind::Union(union), _) if union.tag() == Some(key) => (None, view, false),
            (Kind::Union(union), Some(variant)) => {
                let name = match &union.tagging {
                    Tagging::External if variant.serialized_name() == Some(key) => {
                        Some(&*variant.name)
                    }
                    Tagging::Adjacent { content, .. } if **content == *key => None,
                    _ => return None,
                };
                (name, view.slot(variant.body.as_ref()?), false)
            }
            _ => return None,
        };
        Some(Place::Under { key, view, omits_null })
    }
}

/// An issue with the first part of `written` that `read` does not have as it is.
pub fn difference(written: &Json, read: &Json) -> Option<Issue> {
    if unordered(written) == unordered(read) {
        return None;
    }
    let inner = match (written, read) {
        (Sample::Object(written), Sample::Object(read)) => {
            written.iter().zip(read).find_map(|(own, other)| {
                Some((Segment::Key(own.key.clone()), difference(&own.value, &other.value)?))
            })
        }
        (Sample::List(written), Sample::List(read)) => {
            written.iter().zip(read).enumerate().find_map(|(index, (own, other))| {
                Some((Segment::Index(index), difference(own, other)?))
            })
        }
        _ => None,
    };
    Some(match inner {
        Some((segment, mut issue)) => {
            issue.path.prefix(segment);
            issue
        }
        None => Issue::new("", "would be read back as another value")
            .with_received(quote::source(&written.to_string())),
    })
}

/// Text that is the same for equal values, though hash tables list theirs in any order.
fn unordered(json: &Json) -> String {
    let mut parts: Vec<String> = match json {
        Sample::Leaf(text) => return text.clone(),
        Sample::List(items) => items.iter().map(unordered).collect(),
        Sample::Object(members) => members
            .iter()
            .map(|member| quote::literal(&member.key) + &unordered(&member.value))
            .collect(),
    };
    parts.sort_unstable();
    format!("[{}]", parts.join(","))
}

impl Serialize for Sample<'_> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::List(items) => to.collect_seq(items),
            Self::Object(members) => {
                to.collect_map(members.iter().map(|member| (&member.key, &member.value)))
            }
            Self::Leaf(json) => {
                match (json.parse::<i128>(), json.parse::<u128>(), json.parse::<f64>()) {
                    (Ok(huge), ..) if huge < i64::MIN.into() => to.serialize_i128(huge),
                    (_, Ok(huge), _) if huge > u64::MAX.into() => to.serialize_u128(huge),
                    (Err(_), _, Ok(float)) => to.serialize_f64(float),
                    _ => json
                        .parse::<serde_json::Value>()
                        .map_err(serde::ser::Error::custom)?
                        .serialize(to),
                }
            }
        }
    }
}
