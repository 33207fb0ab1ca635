//! The generated code. It names only `::core` and the library's hidden module, as `__f`.

mod bounds;
mod partial;
mod read;
mod rules;
mod shape;

use darling::FromAttributes;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, Path};

use crate::attrs::TypeAttrs;
use crate::model::{Data, Input};

pub fn implementation(input: &Input<'_>) -> TokenStream {
    let (name, generics) = (&input.original.ident, bounds::generics(input));
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let (shape, read, presence) =
        (shape::of_type(input), read::of_type(input), read::newtype_presence(input));
    let (partial_type, has_partial) = partial::of_type(input, &generics);
    let worded = matches!(input.data, Data::Enum(_)).then(|| {
        quote! {
            #[automatically_derived]
            impl #parameters __f::TakesStrings for #name #arguments #predicates {}
        }
    });
    let items = quote! {
            #[automatically_derived]
            impl #parameters __f::Read for #name #arguments #predicates {
                const SHAPE: &'static __f::Shape = #shape;

                #[inline]
                fn read<'__a>(__reader: &mut __f::Reader<'__a>, __ruled: __f::ScopedRules<'__a>) -> __f::Step<Self> {
                    #read
                }

                #presence
            }

            #worded
    #has_partial };
    let items = in_scope(input.attrs.krate.as_ref(), &items);
    quote!(#partial_type #items)
}

/// Stands in after an error, so that no use of the type gives a second one.
pub fn stub(input: &DeriveInput) -> TokenStream {
    let name = &input.ident;
    let mut generics = input.generics.clone();
    generics.make_where_clause().predicates.push(syn::parse_quote!(Self: 'static));
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let items = quote! {
        #[automatically_derived]
        impl #parameters __f::Read for #name #arguments #predicates {
            const SHAPE: &'static __f::Shape = <() as __f::Read>::SHAPE;

            fn read<'__a>(_: &mut __f::Reader<'__a>, _: __f::ScopedRules<'__a>) -> __f::Step<Self> {
                ::core::unreachable!()
            }
        }
    };
    in_scope(
        TypeAttrs::from_attributes(&input.attrs).ok().and_then(|attrs| attrs.krate).as_ref(),
        &items,
    )
}

fn in_scope(krate: Option<&Path>, items: &TokenStream) -> TokenStream {
    let private = private_module(krate);
    quote! {
        #[allow(deprecated, unused_imports, unused_qualifications)]
        const _: () = {
            use #private as __f;
            use __f::{NotDeserialize as _, NotOptional as _, NotSerialize as _};
            #items
        };
    }
}

fn private_module(krate: Option<&Path>) -> TokenStream {
    let krate = krate.map_or_else(|| quote!(::feather_core), ToTokens::to_token_stream);
    quote!(#krate::__private)
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__f::None), |value| quote!(__f::Some(#value)))
}
