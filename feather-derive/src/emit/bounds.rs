//! The bounds of a generic impl. They go on type parameters, since a bound on a field's whole
//! type would never be proved for a recursive one.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, Ident, Type, parse_quote};

use crate::model::{Data, Fallback, Input};

pub fn generics(input: &Input<'_>) -> Generics {
    let mut generics = input.original.generics.clone();
    let parameters: Vec<Ident> =
        generics.type_params().map(|parameter| parameter.ident.clone()).collect();
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.extend(
        parameters
            .iter()
            .map(|parameter| -> syn::WherePredicate { parse_quote!(#parameter: 'static) }),
    );
    let mut require = |ty: &Type, bound: TokenStream, of_whole_type: bool| {
        for (parameter, is_projected) in mentions(ty.to_token_stream(), &parameters) {
            let bounded = if is_projected || of_whole_type {
                ty.to_token_stream()
            } else {
                parameter.to_token_stream()
            };
            predicates.push(parse_quote!(#bounded: #bound));
        }
    };
    if let Data::Converted(source) = &input.data {
        require(source, quote!(__f::Read), false);
    }
    for body in input.bodies() {
        for field in body.fields.iter().filter(|field| field.deserialize_with.is_none()) {
            let bound = if field.is_foreign() {
                quote!(__f::DeserializeOwned)
            } else if field.attrs.from_str.is_present() {
                quote!(::core::str::FromStr<Err: ::core::fmt::Display>)
            } else {
                quote!(__f::Read)
            };
            require(field.ty, bound, false);
        }
        for field in body.fields.iter().chain(&body.skipped) {
            if let Some(Fallback::Trait) = field.default {
                require(field.ty, quote!(::core::default::Default), true);
            }
        }
    }
    if !parameters.is_empty()
        && matches!(input.serde.default(), serde_derive_internals::attr::Default::Default)
    {
        predicates.push(parse_quote!(Self: ::core::default::Default));
    }
    generics
}

/// Each use of a parameter, and whether it is one such as `T::Item`.
fn mentions(tokens: TokenStream, parameters: &[Ident]) -> Vec<(&Ident, bool)> {
    let (mut found, mut tokens) = (Vec::new(), tokens.into_iter().peekable());
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => found.extend(mentions(group.stream(), parameters)),
            TokenTree::Ident(ident) => {
                let is_projected =
                    tokens.peek().is_some_and(|next| matches!(&*next.to_string(), ":" | "as"));
                found.extend(
                    parameters
                        .iter()
                        .find(|parameter| **parameter == ident)
                        .map(|parameter| (parameter, is_projected)),
                );
            }
            _ => {}
        }
    }
    found
}
