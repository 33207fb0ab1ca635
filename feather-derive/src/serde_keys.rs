//! Refuses the `#[serde]` keys that would change how a type is read, and that Feather lacks.
//! Ignoring one would make the prompt and serde disagree.

use darling::error::Accumulator;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Meta, Token};

const ON_A_TYPE: [&str; 1] = ["remote"];
const ON_AN_ENUM: [&str; 2] = ["field_identifier", "variant_identifier"];
const ON_A_VARIANT: [&str; 3] = ["with", "deserialize_with", "borrow"];
const ON_A_FIELD: [&str; 1] = ["borrow"];

pub fn refuse_unsupported(input: &DeriveInput, errors: &mut Accumulator) {
    let mut refuse = |attrs: &[Attribute], keys: &[&str], advice: &str| {
        let lists = attrs.iter().filter(|attr| attr.path().is_ident("serde"));
        let metas = lists.filter_map(|attr| {
            attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()
        });
        for meta in metas.flatten() {
            if let Some(key) = keys.iter().find(|key| meta.path().is_ident(key)) {
                let message = format!("Feather does not support `#[serde({key})]` here; {advice}");
                errors.push(darling::Error::custom(message).with_span(meta.path()));
            }
        }
    };
    let advice = "hold this type in a field marked `#[feather(serde)]` instead";
    refuse(&input.attrs, &ON_A_TYPE, advice);
    refuse(&input.attrs, &ON_AN_ENUM, advice);
    let fields: Vec<_> = match &input.data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Enum(data) => {
            data.variants.iter().for_each(|variant| {
                refuse(&variant.attrs, &ON_A_VARIANT, "put it on the variant's field")
            });
            data.variants.iter().flat_map(|variant| &variant.fields).collect()
        }
        Data::Union(_) => Vec::new(),
    };
    fields.iter().for_each(|field| refuse(&field.attrs, &ON_A_FIELD, "use an owned type"));
}
