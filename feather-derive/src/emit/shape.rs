//! A type's description, as a constant.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use serde_derive_internals::attr::TagType;

use super::{option, read, rules};
use crate::attrs::{Keyed, Presence};
use crate::model::{Body, Data, Field, Form, Input, Name, Variant};

pub fn of_type(input: &Input<'_>) -> TokenStream {
    let kind = match &input.data {
        Data::Struct(body) => kind(body, input),
        Data::Enum(variants) => union(variants, input),
        Data::Converted(source) => {
            quote!(__f::Kind::Newtype(__f::Slot::new(<#source as __f::Read>::shape_fn, __f::Rules::NONE)))
        }
    };
    let (name, description) = (&input.serde.name().deserialize_name().value, &input.description);
    let instruction =
        input.attrs.instruction.as_ref().map_or_else(|| quote!(""), |text| quote!(#text));
    let locale = input.attrs.locale.map(|locale| format_ident!("{}", format!("{locale:?}")));
    let locale = option(locale.map(|locale| quote!(__f::Locale::#locale)));
    quote! {
        &__f::Shape::named(#kind, const {
            &__f::TypeInfo::new(#name, __f::Some(::core::any::TypeId::of::<Self>), #description, #instruction, #locale)
        })
    }
}

fn kind(body: &Body<'_>, input: &Input<'_>) -> TokenStream {
    let slots = body.fields.iter().map(positional_slot);
    match body.form {
        Form::Unit => quote!(__f::Kind::Null),
        Form::Newtype => quote!(__f::Kind::Newtype(#(#slots)*)),
        Form::Tuple => quote!(__f::Kind::Tuple(__f::Shared::Static(const { &[#(#slots),*] }))),
        Form::Object => {
            let fields = body.fields.iter().map(|field| named_field(field, input));
            let unknown =
                if input.serde.deny_unknown_fields() { quote!(Deny) } else { quote!(Skip) };
            let name = input.serde.name().serialize_name().to_string();
            let skipped = body.skipped.iter().map(|field| &field.name.serialized);
            let skipping = (!body.skipped.is_empty()).then(|| quote!(.skipping(&[#(#skipped),*])));
            let tagged = match input.serde.tag() {
                TagType::Internal { tag } if matches!(input.data, Data::Struct(_)) => {
                    quote!(.tagged(#tag, #name))
                }
                _ => quote!(),
            };
            quote!(__f::Kind::Object(__f::Object::new(const { &[#(#fields),*] }, __f::Unknown::#unknown)#tagged #skipping))
        }
    }
}

fn union(variants: &[Variant<'_>], input: &Input<'_>) -> TokenStream {
    let tagging = match input.serde.tag() {
        TagType::External | TagType::None => quote!(External),
        TagType::Internal { tag } => quote!(Internal { tag: __f::Shared::Static(#tag) }),
        TagType::Adjacent { tag, content } => {
            quote!(Adjacent { tag: __f::Shared::Static(#tag), content: __f::Shared::Static(#content) })
        }
    };
    let numbered = numbered(variants, input);
    let variants = variants.iter().map(|Variant { name, body, untagged, other, .. }| {
        let body = option(match body.form {
            Form::Unit => None,
            Form::Newtype => body.fields.first().map(positional_slot),
            Form::Object | Form::Tuple => {
                let kind = kind(body, input);
                Some(quote!(__f::Slot::new(|| const { &__f::Shape::new(#kind) }, __f::Rules::NONE)))
            }
        });
        let (key, labels) = (&name.key, labels(name, None, None).unwrap_or_else(no_labels));
        quote!(__f::Variant::new(#key, #labels, #body, #untagged, #other))
    });
    quote!(__f::Kind::Union(__f::Union::new(__f::Tagging::#tagging, const { &[#(#variants),*] })#numbered))
}

/// A derive can't see whether serde_repr is derived beside it, so serde is asked at run time.
fn numbered(variants: &[Variant<'_>], input: &Input<'_>) -> Option<TokenStream> {
    let has_repr = input.original.attrs.iter().any(|attr| attr.path().is_ident("repr"));
    let names: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let indices = 0..names.len();
    (has_repr && variants.iter().all(|variant| variant.body.form == Form::Unit && variant.body.skipped.is_empty())).then(|| quote! {
        .numbered(|__number| match __f::Deserialized::<Self>::from_number(__number) {
            #(__f::Some(Self::#names) => __f::Some(#indices),)*
            _ => [#(__f::Serialized(Self::#names).json()),*].iter().position(|__own| __own.as_ref() == __f::Some(__number)),
        })
    })
}

fn named_field(field: &Field<'_>, input: &Input<'_>) -> TokenStream {
    let (key, slot) = (&field.name.key, slot(field, None));
    let default = read::fallback(field, &read::container_default(input));
    let labels = labels(&field.name, example(field), default.map(preset)).unwrap_or_else(no_labels);
    let presence = match &field.attrs.presence {
        None => read::presence(field),
        Some(presence) => {
            let fits = match presence.value {
                Presence::Required => None,
                Presence::Nullable | Presence::Omittable => {
                    Some(rules::require(field, presence.key, "Optional"))
                }
                Presence::Blankable => Some(rules::require(field, presence.key, "Blankable")),
            };
            let variant = format_ident!("{}", format!("{:?}", presence.value));
            quote!({ #fits __f::Presence::#variant })
        }
    };
    let with_default = field.default.as_ref().map(|_| quote!(.with_default()));
    let flatten = field.flatten.then(|| quote!(.flatten()));
    quote!(__f::Field::new(#key, #slot, #labels, #presence) #with_default #flatten)
}

/// A field with no key keeps what is said about it among its rules.
fn positional_slot(field: &Field<'_>) -> TokenStream {
    slot(field, labels(&field.name, example(field), None))
}

fn slot(field: &Field<'_>, labels: Option<TokenStream>) -> TokenStream {
    let (ty, rules) = (field.ty, rules::of(field, labels));
    let shape = match (&field.attrs.shown_as, field.read_type()) {
        (Some(Keyed { value: shown, .. }), _) => quote!(__f::Foreign::<#ty>::shown_as::<#shown>),
        (None, read) if !field.is_foreign() => quote!(<#read as __f::Read>::shape_fn),
        _ if field.attrs.format.is_some() => quote!(__f::Foreign::<#ty>::shown_as::<__f::String>),
        _ => quote!(__f::Foreign::<#ty>::shown_as::<__f::Value>),
    };
    quote!(__f::Slot::new(#shape, #rules))
}

fn example(field: &Field<'_>) -> Option<TokenStream> {
    let example = &field.attrs.example.as_ref()?.value;
    Some(quote!(__f::Preset::Computed(|| __f::example(#example))))
}

fn preset(value: TokenStream) -> TokenStream {
    quote!(__f::Preset::Computed(|| __f::Serialized(#value).json()))
}

fn labels(
    name: &Name,
    example: Option<TokenStream>,
    default: Option<TokenStream>,
) -> Option<TokenStream> {
    let Name { key, serialized, aliases, label, description, .. } = name;
    let renamed = (key != serialized).then(|| quote!(.serialized_as(#serialized)));
    let is_empty = aliases.is_empty()
        && label.is_empty()
        && description.is_empty()
        && example.is_none()
        && default.is_none()
        && renamed.is_none();
    let (example, default) = (option(example), option(default));
    (!is_empty).then(|| {
        quote!(const { &__f::Labels::new(const { &[#(__f::Shared::Static(#aliases)),*] }, #label, #description, #example, #default)#renamed })
    })
}

fn no_labels() -> TokenStream {
    quote!(__f::Labels::NONE)
}
