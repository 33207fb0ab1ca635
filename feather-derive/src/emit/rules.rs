//! A field's rules, each with the trait bound that checks it against the field's type.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Lit};

use super::read;
use crate::attrs::{self, Rule};
use crate::model::Field;

pub fn of(field: &Field<'_>, labels: Option<TokenStream>) -> TokenStream {
    let attrs = &field.attrs;
    let (mut checks, mut calls) = (Vec::new(), Vec::new());

    let bounds = [
        (&attrs.gt, "above", false),
        (&attrs.ge, "above", true),
        (&attrs.lt, "below", false),
        (&attrs.le, "below", true),
    ];
    // One span for all of a field's bounds makes them one error.
    let first_bound = bounds.iter().find_map(|(bound, ..)| bound.as_ref().map(|bound| bound.key));
    for (bound, side, inclusive) in bounds {
        if let (Some(bound), Some(key)) = (bound, first_bound) {
            let (side, limit) =
                (Ident::new(side, Span::call_site()), limit(field, key, &bound.value.0));
            calls.push(quote!(.#side(#limit, #inclusive)));
        }
    }
    if let Some((key, count)) = count(&attrs.min_items, &attrs.max_items) {
        checks.push(require(field, key, "Counted"));
        calls.push(quote!(.items(#count)));
    }
    let mut text_key = None;
    if let Some((key, count)) = count(&attrs.min_length, &attrs.max_length) {
        text_key = Some(key);
        calls.push(quote!(.length(#count)));
    }
    if attrs.allow_empty.is_present() {
        text_key.get_or_insert(attrs.allow_empty.span());
        calls.push(quote!(.allow_empty()));
    }
    if let Some(pattern) = &attrs.pattern {
        text_key.get_or_insert(pattern.key);
        let source = &pattern.value;
        calls.push(quote!(.pattern(__f::Pattern::Static(|| {
            static PATTERN: __f::CachedRegex = __f::CachedRegex::new();
            __f::compiled(&PATTERN, #source)
        }))));
    }
    checks.extend(text_key.map(|key| require(field, key, "Textual")));
    if attrs.in_source.is_present() {
        checks.push(require(field, attrs.in_source.span(), "Cited"));
        calls.push(quote!(.in_source()));
    }
    if let Some(values) = &attrs.allowed_values {
        let all = match &values.value.0 {
            Expr::Array(list) => {
                let each = list.elems.iter().map(|value| allowed(field, values.key, value));
                quote!([#(#each),*])
            }
            constant => all_allowed(field, values.key, constant),
        };
        calls.push(quote!(.allowed(const { &#all })));
    }
    calls.extend(attrs.format.as_ref().map(|format| {
        let name = &format.value;
        quote!(.format(#name))
    }));
    calls.extend(read::foreign_reader(field).map(|read| match field.ty {
        _ if field.is_foreign() => {
            quote!(.parsed(|__word| __f::takes_word(__word, |__reader| #read), true))
        }
        ty => quote!(.parsed(<#ty as __f::FromText<_>>::parses, false)),
    }));
    calls.extend(labels.map(|labels| quote!(.labelled(#labels))));
    if calls.is_empty() {
        quote!(__f::Rules::NONE)
    } else {
        quote!(const { #(#checks)* &__f::Rules::new() #(#calls)* })
    }
}

/// A statement that compiles only if the field's type has the marker trait. The error is at `key`.
pub fn require(field: &Field<'_>, key: Span, marker: &str) -> TokenStream {
    let (ty, marker) = (respanned(field.read_type(), key), Ident::new(marker, Span::call_site()));
    quote!(let () = <#ty as __f::#marker>::FITS;)
}

fn count(min: &Rule, max: &Rule) -> Option<(Span, TokenStream)> {
    let key = min.as_ref().or(max.as_ref())?.key;
    let or = |rule: &Rule, otherwise| {
        rule.as_ref().map_or(otherwise, |rule| rule.value.to_token_stream())
    };
    let (min, max) = (or(min, quote!(0)), or(max, quote!(::core::primitive::usize::MAX)));
    Some((key, quote!(#min, #max)))
}

fn limit(field: &Field<'_>, key: Span, value: &Expr) -> TokenStream {
    let ty = respanned(field.read_type(), key);
    let limits = quote_spanned!(key=> <#ty as __f::Bounded>::LIMITS);
    match attrs::literal(value) {
        Some((Lit::Int(lit), _)) if lit.suffix().is_empty() => quote!(#limits.integer(#value)),
        Some((Lit::Float(_), _)) => quote!(#limits.fraction(#value)),
        _ => quote!(#limits.constant(const { &#value })),
    }
}

fn allowed(field: &Field<'_>, key: Span, value: &Expr) -> TokenStream {
    let (marker, allowed) = match attrs::literal(value) {
        Some((Lit::Bool(_), _)) => ("Boolean", quote!(Bool(#value))),
        Some((Lit::Int(_) | Lit::Float(_), _)) => {
            let limit = limit(field, key, value);
            return quote!(__f::Allowed::Limit(#limit));
        }
        Some(_) => ("TakesStrings", quote!(Text(__f::Shared::Static(#value)))),
        None => {
            let ty = respanned(field.read_type(), key);
            return quote!(__f::Constant(#value).allowed::<#ty>());
        }
    };
    let fits = require(field, key, marker);
    quote!({ #fits __f::Allowed::#allowed })
}

/// An array of each element of a constant array or slice.
fn all_allowed(field: &Field<'_>, key: Span, constant: &Expr) -> TokenStream {
    let element = allowed(field, key, &syn::parse_quote!((#constant)[__at]));
    quote!({
        let (mut __all, mut __at) = ([const { __f::Allowed::Bool(false) }; (#constant).len()], 0);
        ::core::assert!(!__all.is_empty(), "no reply can fit an empty `allowed_values`; list at least one");
        while __at < __all.len() {
            ::core::mem::forget(::core::mem::replace(&mut __all[__at], #element));
            __at += 1;
        }
        __all
    })
}

/// The same tokens, which errors will show at `span`.
fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respanned(group.stream(), span)).into();
        }
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_iter().map(respan).collect()
}
