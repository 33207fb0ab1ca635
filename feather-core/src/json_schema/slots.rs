//! The slots that an imported schema is made of.

use serde_json::Value;

use crate::shape::{
    Allowed, Child, Kind, Labels, Limit, Number, Precision, Rules, Shared, Slot, Tagging, Union,
    Variant,
};

pub fn bare_slot(shape: impl Into<Child>) -> Slot {
    Slot { shape: shape.into(), rules: Shared::Static(Rules::NONE) }
}

pub fn is_bare(slot: &Slot) -> bool {
    matches!(slot.rules, Shared::Static(_))
}

pub fn any() -> Slot {
    bare_slot(Kind::Any)
}

pub fn is_anything(slot: &Slot) -> bool {
    is_bare(slot) && matches!(&slot.shape, Child::Owned(shape) if matches!(shape.kind, Kind::Any))
}

/// A slot as the element of a list or the value of a map, which have no rules of their own.
pub fn child(slot: Slot) -> Child {
    if is_bare(&slot) { slot.shape } else { Kind::Newtype(slot).into() }
}

/// Any one of `forms`, or `null` if that is among them.
pub fn union(mut forms: Vec<Slot>) -> Slot {
    let is_null = |form: &Slot| matches!(&form.shape, Child::Owned(shape) if matches!(shape.kind, Kind::Null));
    let has_null = forms.iter().any(is_null);
    forms.retain(|form| !is_null(form));
    let slot = match forms.len() {
        0 => return bare_slot(if has_null { Kind::Null } else { Kind::Any }),
        1 => forms.remove(0),
        _ => bare_slot(Kind::Union(Union::owned(
            Tagging::External,
            forms.into_iter().map(Variant::untagged),
        ))),
    };
    if has_null { Slot { shape: Kind::Optional(slot.shape).into(), ..slot } } else { slot }
}

/// The slot for an `enum` of scalars.
pub fn constants(values: &[Value]) -> Option<Slot> {
    let of_kind = |kind: Kind, read: &dyn Fn(&Value) -> Option<Allowed>| {
        let allowed: Vec<Allowed> = values.iter().filter_map(read).collect();
        (!allowed.is_empty()).then(|| Slot::owned(kind.into(), Rules::new().allowed_owned(allowed)))
    };
    let forms = [
        of_kind(Kind::Text, &|value| Some(Allowed::Text(value.as_str()?.into()))),
        of_kind(Kind::Float(Precision::AsWritten), &|value| {
            Some(Allowed::Limit(Limit::Number(Number::from_json(value.as_number()?))))
        }),
        of_kind(Kind::Bool, &|value| value.as_bool().map(Allowed::Bool)),
        values.contains(&Value::Null).then(|| bare_slot(Kind::Null)),
    ];
    let are_scalars =
        !values.is_empty() && values.iter().all(|value| !value.is_array() && !value.is_object());
    are_scalars.then(|| union(forms.into_iter().flatten().collect()))
}

/// A choice whose names are listed form by form, so that each can have a description.
pub fn described_choice(forms: &[Value]) -> Option<Slot> {
    let mut variants = Vec::new();
    for form in forms {
        let description = form["description"].as_str().unwrap_or_default().into();
        let labels = Shared::from(Labels { description, ..Labels::NONE.clone() });
        let names = form.get("const").map(std::slice::from_ref);
        for name in names.or_else(|| form["enum"].as_array().map(Vec::as_slice))? {
            let (name, labels) = (name.as_str()?.into(), labels.clone());
            variants.push(Variant { name, labels, body: None, untagged: false, other: false });
        }
    }
    (!variants.is_empty())
        .then(|| bare_slot(Kind::Union(Union::owned(Tagging::External, variants))))
}
