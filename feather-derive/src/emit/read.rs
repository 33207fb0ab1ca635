//! The body of `read`: one place for each field, one call to fill them, and the constructor.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use serde_derive_internals::attr;
use syn::spanned::Spanned;

use crate::attrs::Presence;
use crate::model::{Body, Data, Fallback, Field, Form, Input, Variant};

pub fn of_type(input: &Input<'_>) -> TokenStream {
    let value = match &input.data {
        Data::Struct(body) => of_body(
            body,
            &quote!(Self),
            &quote!(__f::View::root(__ruled.shape_or(Self::SHAPE))),
            input,
        ),
        Data::Enum(variants) => of_enum(variants, input),
        Data::Converted(source) => quote!({
            let __at = __reader.position();
            let __source = <#source as __f::Read>::read(__reader, __f::View::root(__ruled.shape_or(Self::SHAPE)).content().scoped)?;
            __reader.converted(__at, <Self as ::core::convert::TryFrom<#source>>::try_from(__source))?
        }),
    };
    if input.attrs.validate.is_empty() {
        return quote!(__f::Ok(#value));
    }
    let verdicts = input.attrs.validate.iter().map(|validator| {
        let issues = call(validator);
        quote!(.and(__reader.validated(__start, #issues)))
    });
    quote! {
        let __start = __reader.position();
        let __value = #value;
        __f::Ok(()) #(#verdicts)* ?;
        __f::Ok(__value)
    }
}

fn of_enum(variants: &[Variant<'_>], input: &Input<'_>) -> TokenStream {
    let arms = variants.iter().enumerate().map(|(index, Variant { ident, body, .. })| {
        let pattern = if index + 1 == variants.len() { quote!(_) } else { quote!(#index) };
        let value = match body.form {
            Form::Unit => construct(body, &quote!(Self::#ident), &[], input),
            Form::Newtype => construct(
                body,
                &quote!(Self::#ident),
                &[positional(&body.fields[0], &quote!(__body))],
                input,
            ),
            Form::Object | Form::Tuple => {
                of_body(body, &quote!(Self::#ident), &quote!(__body), input)
            }
        };
        quote!(#pattern => #value)
    });
    let is_choice = matches!(input.serde.tag(), attr::TagType::External)
        && variants.iter().all(|variant| matches!(variant.body.form, Form::Unit));
    if is_choice {
        return quote!(match __reader.choice(Self::SHAPE, __ruled)? { #(#arms),* });
    }
    quote!({
        let mut __variant = __f::None;
        __reader.union(__ruled.shape_or(Self::SHAPE), __ruled, &mut |__reader, __index, __body| {
            __variant = __f::Some(match __index { #(#arms),* });
            __f::Ok(())
        })?;
        __f::filled(__variant)?
    })
}

/// `view` is that of the body as a whole.
fn of_body(
    body: &Body<'_>,
    constructor: &TokenStream,
    view: &TokenStream,
    input: &Input<'_>,
) -> TokenStream {
    let method = match body.form {
        Form::Unit => {
            let value = construct(body, constructor, &[], input);
            return quote!({ <() as __f::Read>::read(__reader, __ruled)?; #value });
        }
        Form::Newtype => {
            return construct(
                body,
                constructor,
                &[positional(&body.fields[0], &quote!(#view.content()))],
                input,
            );
        }
        Form::Tuple => quote!(elements),
        Form::Object => quote!(fields),
    };
    let places: Vec<Ident> =
        (0..body.fields.len()).map(|index| format_ident!("__field{index}")).collect();
    let fills = body.fields.iter().zip(&places).map(|(field, place)| {
        match (field.ty, custom_reader(field)) {
            (ty, Some(read)) => {
                quote!(&mut __f::Custom::<#ty>(&mut #place, |__reader, __view| #read))
            }
            (ty, None) => quote!(<#ty as __f::Read>::as_fill(&mut #place)),
        }
    });
    let values: Vec<_> =
        body.fields.iter().zip(&places).map(|(field, place)| settled(field, place)).collect();
    let value = construct(body, constructor, &values, input);
    quote!({
        #(let mut #places = __f::None;)*
        __reader.#method(#view.shape, &mut [#(#fills),*])?;
        #value
    })
}

/// `values` are those of the fields that are read.
fn construct(
    body: &Body<'_>,
    constructor: &TokenStream,
    values: &[TokenStream],
    input: &Input<'_>,
) -> TokenStream {
    let members = body.fields.iter().map(|field| &field.member);
    let skipped = body.skipped.iter().map(|field| {
        let value = fallback(field, &quote!(__default))
            .unwrap_or_else(|| quote!(::core::default::Default::default()));
        let member = &field.member;
        quote!(#member: #value)
    });
    let needs_default = body
        .fields
        .iter()
        .chain(&body.skipped)
        .any(|field| matches!(field.default, Some(Fallback::Container)));
    let default = needs_default
        .then(|| container_default(input))
        .map(|default| quote!(let __default = #default;));
    quote!({ #default #constructor { #(#members: #values,)* #(#skipped,)* } })
}

/// Reads a field that has no key, by `view`.
fn positional(field: &Field<'_>, view: &TokenStream) -> TokenStream {
    let read = custom_reader(field).unwrap_or_else(|| plain_reader(field));
    quote!({ let __view = #view; #read? })
}

fn plain_reader(field: &Field<'_>) -> TokenStream {
    let ty = field.ty;
    quote!(<#ty as __f::Read>::read(__reader, __view.scoped))
}

/// How to read a field through serde or `FromStr`, if it is read so.
pub fn foreign_reader(field: &Field<'_>) -> Option<TokenStream> {
    let ty = field.ty;
    Some(match &field.deserialize_with {
        Some(function) => quote!(__f::through_serde::<#ty>(__reader, |__json| #function(__json))),
        None if field.is_foreign() => quote!(__f::deserialized::<#ty>(__reader)),
        None if field.attrs.from_str.is_present() => {
            quote!(<#ty as __f::FromText<_>>::parse_from(__reader, __view.scoped))
        }
        None => return None,
    })
}

/// How to read a field that has validators, or a reader of its own.
fn custom_reader(field: &Field<'_>) -> Option<TokenStream> {
    let read = foreign_reader(field)
        .or_else(|| (!field.attrs.validate.is_empty()).then(|| plain_reader(field)))?;
    let (key, member) = (&field.name.key, &field.member);
    let verdicts = field.attrs.validate.iter().map(|validator| {
        let verdict = call(validator);
        quote!(__reader.field_validated(__at, __view, &[#key, ::core::stringify!(#member)], #verdict)?;)
    });
    Some(quote!({
        let __at = __reader.position();
        let __value = #read?;
        #(#verdicts)*
        __f::Step::Ok(__value)
    }))
}

/// A field's value once its object has been read.
fn settled(field: &Field<'_>, place: &Ident) -> TokenStream {
    let is_blankable =
        field.attrs.presence.as_ref().is_some_and(|presence| presence.value == Presence::Blankable);
    match fallback(field, &quote!(__default)) {
        Some(default) => {
            quote!(match #place { __f::Some(__value) => __value, __f::None => #default })
        }
        None if is_blankable => quote!(__f::filled(#place.or_else(__f::blank))?),
        None => {
            let absent = absent(field);
            quote!(match #place { __f::Some(__value) => __value, __f::None => __f::filled(#absent())? })
        }
    }
}

/// A field's default, given the expression for the whole struct's.
pub fn fallback(field: &Field<'_>, of_container: &TokenStream) -> Option<TokenStream> {
    let (ty, member) = (field.ty, &field.member);
    Some(match field.default.as_ref()? {
        Fallback::Trait => quote!(<#ty as ::core::default::Default>::default()),
        Fallback::Function(function) => quote!(#function()),
        Fallback::Container => quote!(#of_container.#member),
    })
}

pub fn container_default(input: &Input<'_>) -> TokenStream {
    match input.serde.default() {
        attr::Default::Path(function) => quote!(#function()),
        _ => quote!(<Self as ::core::default::Default>::default()),
    }
}

/// The presence of the field's type.
pub fn presence(field: &Field<'_>) -> TokenStream {
    let ty = field.read_type();
    if field.is_foreign() {
        quote!(__f::Foreign::<#ty>::PRESENCE)
    } else {
        quote!(<#ty as __f::Read>::PRESENCE)
    }
}

/// The function that gives the field's value when it is missing.
fn absent(field: &Field<'_>) -> TokenStream {
    match field.ty {
        ty if field.is_foreign() => quote!(__f::Foreign::<#ty>::absent),
        ty if field.attrs.from_str.is_present() => quote!(<#ty as __f::FromText<_>>::absent),
        ty => quote!(<#ty as __f::Read>::absent),
    }
}

/// A newtype around an `Option` may be missing, as the `Option` may.
pub fn newtype_presence(input: &Input<'_>) -> Option<TokenStream> {
    let Data::Struct(body @ Body { form: Form::Newtype, .. }) = &input.data else { return None };
    let (presence, absent) = (presence(&body.fields[0]), absent(&body.fields[0]));
    let value = construct(body, &quote!(Self), &[quote!(#absent()?)], input);
    Some(quote! {
        const PRESENCE: __f::Presence = #presence;

        fn absent() -> ::core::option::Option<Self> {
            __f::Some(#value)
        }
    })
}

/// A validator's call, with any type error shown at its name.
fn call(validator: &syn::Path) -> TokenStream {
    let value = quote!(&__value);
    quote_spanned!(validator.span()=> #validator(#value))
}
