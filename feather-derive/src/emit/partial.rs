//! `PartialOrder` for `Order`, and how a preview fills it.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use serde_derive_internals::attr::TagType;
use syn::{Generics, Member, parse_quote};

use super::private_module;
use crate::model::{Body, Data, Field, Form, Input, Variant};

/// The partial type's definition, and the impl of `HasPartial`. `generics` are those of `Read`.
pub fn of_type(input: &Input<'_>, generics: &Generics) -> (TokenStream, TokenStream) {
    let (name, mut generics) = (&input.original.ident, generics.clone());
    let is_marked = input.attrs.partial.is_present();
    let writer = Writer { input, private: private_module(input.attrs.krate.as_ref()) };
    let (definition, partial, build) = match is_marked.then(|| writer.mirror()).flatten() {
        Some((definition, build)) => {
            let own =
                writer.generics().where_clause.into_iter().flat_map(|clause| clause.predicates);
            generics.make_where_clause().predicates.extend(own);
            let (partial, arguments) = (writer.name(), input.original.generics.split_for_impl().1);
            (definition, quote!(#partial #arguments), build)
        }
        None => {
            // The lifetime makes a bound that does not hold no error, until a partial is wanted.
            generics.make_where_clause().predicates.push(parse_quote!(for<'__any> Self: ::core::clone::Clone + ::core::fmt::Debug + __f::Serialize));
            let alias = is_marked.then(|| writer.alias(&writer.own_type()));
            (quote!(#alias), quote!(Self), quote!(__shown.whole()))
        }
    };
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let implementation = quote! {
        #[automatically_derived]
        impl #parameters __f::HasPartial for #name #arguments #predicates {
            type Partial = #partial;
            type InField = #partial;

            #[inline]
            fn partial(__shown: __f::Shown<'_>) -> ::core::option::Option<#partial> { #build }

            #[inline]
            fn in_field(__shown: __f::Shown<'_>) -> ::core::option::Option<#partial> {
                <Self as __f::HasPartial>::partial(__shown)
            }
        }
    };
    (definition, implementation)
}

/// The partial type stands beside the user's, where `__f` is not in scope.
struct Writer<'i> {
    input: &'i Input<'i>,
    private: TokenStream,
}

impl Writer<'_> {
    fn name(&self) -> syn::Ident {
        format_ident!("Partial{}", self.input.original.ident)
    }

    fn own_type(&self) -> TokenStream {
        let (name, arguments) =
            (&self.input.original.ident, self.input.original.generics.split_for_impl().1);
        quote!(#name #arguments)
    }

    fn heading(&self) -> TokenStream {
        let (original, doc) = (
            self.input.original,
            format!("As much of a `{}` as has arrived.", self.input.original.ident),
        );
        let visibility = &original.vis;
        quote!(#[doc = #doc] #[allow(dead_code, missing_docs)] #visibility)
    }

    fn generics(&self) -> Generics {
        let (mut generics, private) = (self.input.original.generics.clone(), &self.private);
        for parameter in
            self.input.original.generics.type_params().map(|parameter| &parameter.ident)
        {
            generics.make_where_clause().predicates.push(parse_quote!(#parameter: #private::Read + #private::HasPartial + ::core::clone::Clone + ::core::fmt::Debug));
        }
        generics
    }

    fn alias(&self, of: &TokenStream) -> TokenStream {
        let (heading, name, arguments) =
            (self.heading(), self.name(), self.input.original.generics.split_for_impl().1);
        quote!(#heading type #name #arguments = #of;)
    }

    /// The definition, and the code that fills it. `None` for a type that has no parts.
    fn mirror(&self) -> Option<(TokenStream, TokenStream)> {
        let (name, private, generics) = (self.name(), &self.private, self.generics());
        let predicates = &generics.where_clause;
        let (layout, item, build) = match &self.input.data {
            Data::Converted(source) => {
                let alias = self.alias(&quote!(<#source as #private::HasPartial>::Partial));
                return Some((alias, quote!(<#source as __f::HasPartial>::partial(__shown))));
            }
            _ if self.input.bodies().iter().all(|body| body.form == Form::Unit) => return None,
            Data::Struct(body) => {
                let (fields, value) = (self.fields(body), self.fill(body));
                let item = match body.form {
                    Form::Object => quote!(struct #name #generics #predicates #fields),
                    _ => quote!(struct #name #generics #fields #predicates;),
                };
                (
                    quote!(),
                    item,
                    quote!({ let __shape = <Self as __f::Read>::SHAPE; __f::Some(#name #value) }),
                )
            }
            Data::Enum(variants) => {
                let layout = match self.input.serde.tag() {
                    TagType::External => quote!(),
                    TagType::Internal { tag } => quote!(tag = #tag),
                    TagType::Adjacent { tag, content } => quote!(tag = #tag, content = #content),
                    TagType::None => quote!(untagged),
                };
                let definitions =
                    variants.iter().map(|Variant { ident, name, body, untagged, .. }| {
                        let (key, fields, untagged) = (
                            &name.serialized,
                            self.fields(body),
                            untagged.then(|| quote!(untagged)),
                        );
                        quote!(#[serde(rename = #key, #untagged)] #ident #fields)
                    });
                let arms =
                    variants.iter().enumerate().map(|(index, Variant { ident, body, .. })| {
                        let value = self.fill(body);
                        quote!((#index, __shown, __shape) => __f::Some(#name::#ident #value),)
                    });
                let build = quote!(match __shown.variant(<Self as __f::Read>::SHAPE)? { #(#arms)* _ => __f::None });
                (layout, quote!(enum #name #generics #predicates { #(#definitions),* }), build)
            }
        };
        let (heading, serde) = (self.heading(), quote!(#private::serde).to_string());
        let definition = quote! {
            #[derive(::core::clone::Clone, ::core::fmt::Debug, #private::Serialize)]
            #[serde(crate = #serde, bound = "", #layout)]
            #heading #item
        };
        Some((definition, build))
    }

    fn fields(&self, body: &Body<'_>) -> TokenStream {
        let private = &self.private;
        let fields = body.fields.iter().map(|field| {
            let (ty, visibility, key) =
                (self.shown_type(field), field.visibility, &field.name.serialized);
            let optional = quote!(::core::option::Option<<#ty as #private::HasPartial>::InField>);
            match (body.form, &field.member) {
                (Form::Newtype, _) => quote!(#visibility <#ty as #private::HasPartial>::Partial),
                (_, Member::Named(name)) if field.flatten => {
                    quote!(#[serde(flatten)] #visibility #name: #optional)
                }
                (_, Member::Named(name)) => {
                    quote!(#[serde(rename = #key)] #visibility #name: #optional)
                }
                _ => quote!(#visibility #optional),
            }
        });
        enclosed(body, fields)
    }

    fn fill(&self, body: &Body<'_>) -> TokenStream {
        let values = body.fields.iter().enumerate().map(|(index, field)| {
            let (ty, member, key) = (self.shown_type(field), &field.member, &field.name.key);
            match body.form {
                Form::Object if field.flatten => quote!(#member: __shown.flattened::<#ty>(__shape)),
                Form::Object => quote!(#member: __shown.member(#key).and_then(<#ty as __f::HasPartial>::in_field)),
                Form::Tuple => quote!(__shown.element(#index).and_then(<#ty as __f::HasPartial>::in_field)),
                Form::Newtype | Form::Unit => quote!(<#ty as __f::HasPartial>::partial(__shown)?),
            }
        });
        enclosed(body, values)
    }

    /// A field with a parser of its own is shown as the JSON that the parser will get.
    fn shown_type(&self, field: &Field<'_>) -> TokenStream {
        let private = &self.private;
        if field.is_foreign() || field.attrs.from_str.is_present() {
            quote!(::core::option::Option<#private::Value>)
        } else {
            with_self_as(field.ty.to_token_stream(), &self.own_type())
        }
    }
}

fn enclosed(body: &Body<'_>, parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    match body.form {
        Form::Object => quote!({ #(#parts),* }),
        Form::Tuple | Form::Newtype => quote!((#(#parts),*)),
        Form::Unit => quote!(),
    }
}

fn with_self_as(tokens: TokenStream, own: &TokenStream) -> TokenStream {
    let replaced = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(ident) if ident == "Self" => own.clone(),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), with_self_as(group.stream(), own)).to_token_stream()
        }
        other => other.into(),
    });
    replaced.collect()
}
