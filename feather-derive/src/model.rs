//! A type as Feather sees it: its own attributes joined with serde's.

use darling::FromAttributes;
use darling::error::Accumulator;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use serde_derive_internals::{Ctxt, Derive, ast, attr};
use syn::spanned::Spanned;
use syn::{DeriveInput, ExprPath, Ident, Member, Type};

use crate::attrs::{self, FieldAttrs, Presence, TypeAttrs, VariantAttrs};
use crate::serde_keys;

pub struct Input<'a> {
    pub original: &'a DeriveInput,
    pub attrs: TypeAttrs,
    pub description: String,
    pub serde: attr::Container,
    pub data: Data<'a>,
}

pub enum Data<'a> {
    Struct(Body<'a>),
    Enum(Vec<Variant<'a>>),
    /// `#[serde(from)]` or `#[serde(try_from)]`.
    Converted(Box<Type>),
}

pub struct Variant<'a> {
    pub ident: Ident,
    pub name: Name,
    pub body: Body<'a>,
    pub untagged: bool,
    pub other: bool,
}

/// The fields of a struct or a variant.
pub struct Body<'a> {
    pub form: Form,
    pub fields: Vec<Field<'a>>,
    pub skipped: Vec<Field<'a>>,
}

/// How a body is written in JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Object,
    Tuple,
    /// As its only field.
    Newtype,
    Unit,
}

pub struct Field<'a> {
    pub member: Member,
    pub ty: &'a Type,
    pub visibility: &'a syn::Visibility,
    pub name: Name,
    pub attrs: FieldAttrs,
    pub default: Option<Fallback>,
    pub flatten: bool,
    pub deserialize_with: Option<ExprPath>,
}

/// Where a missing or skipped field's value comes from.
pub enum Fallback {
    Trait,
    Function(ExprPath),
    /// The same field of the struct's own default.
    Container,
}

pub struct Name {
    pub key: String,
    /// As serde writes it.
    pub serialized: String,
    pub span: Span,
    pub aliases: Vec<String>,
    pub label: String,
    pub description: String,
}

impl<'a> Input<'a> {
    pub fn new(original: &'a DeriveInput) -> darling::Result<Self> {
        if let syn::Data::Union(data) = &original.data {
            return Err(darling::Error::custom("Feather can't read a union; use an enum")
                .with_span(&data.union_token));
        }
        let mut errors = darling::Error::accumulator();
        serde_keys::refuse_unsupported(original, &mut errors);
        let mut errors = errors.checkpoint()?;
        let attrs = errors.handle(TypeAttrs::from_attributes(&original.attrs)).unwrap_or_default();
        let context = Ctxt::new();
        let private = Ident::new("__private", Span::call_site());
        let container = ast::Container::from_ast(&context, original, Derive::Deserialize, &private);
        errors.handle(context.check().map_err(darling::Error::from));
        let Some(ast::Container { attrs: serde, data, .. }) = container else {
            return errors
                .finish()
                .and(Err(darling::Error::custom("derive this on a struct or an enum")));
        };
        let data = match (serde.type_from().or(serde.type_try_from()), data) {
            (Some(source), _) => Data::Converted(Box::new(source.clone())),
            (None, ast::Data::Struct(style, fields)) => {
                Data::Struct(Body::new(style, fields, Some(&serde), &mut errors))
            }
            (None, ast::Data::Enum(variants)) => {
                let read =
                    variants.into_iter().filter(|variant| !variant.attrs.skip_deserializing());
                Data::Enum(read.map(|variant| Variant::new(variant, &serde, &mut errors)).collect())
            }
        };
        let description = attrs.description.clone().unwrap_or_else(|| attrs::doc(&original.attrs));
        errors.finish_with(Self { original, attrs, description, serde, data })
    }

    pub fn bodies(&self) -> Vec<&Body<'a>> {
        match &self.data {
            Data::Struct(body) => vec![body],
            Data::Enum(variants) => variants.iter().map(|variant| &variant.body).collect(),
            Data::Converted(_) => Vec::new(),
        }
    }
}

impl<'a> Variant<'a> {
    fn new(
        variant: ast::Variant<'a>,
        container: &attr::Container,
        errors: &mut Accumulator,
    ) -> Self {
        let (serde, original) = (&variant.attrs, variant.original);
        let attrs =
            errors.handle(VariantAttrs::from_attributes(&original.attrs)).unwrap_or_default();
        let aliases = serde.aliases().iter().map(|alias| alias.value.clone());
        let name = Name::new(
            [serde.name().deserialize_name(), serde.name().serialize_name()]
                .map(|name| &*name.value),
            aliases,
            original.ident.span(),
            attrs,
            &original.attrs,
        );
        let untagged = serde.untagged() || matches!(container.tag(), attr::TagType::None);
        let body = Body::new(variant.style, variant.fields, None, errors);
        Self { ident: variant.ident, name, body, untagged, other: serde.other() }
    }
}

impl<'a> Body<'a> {
    fn new(
        style: ast::Style,
        fields: Vec<ast::Field<'a>>,
        of_struct: Option<&attr::Container>,
        errors: &mut Accumulator,
    ) -> Self {
        let is_transparent = of_struct.is_some_and(attr::Container::transparent);
        let has_default = of_struct.is_some_and(|container| !container.default().is_none());
        let (mut read, mut skipped) = (Vec::new(), Vec::new());
        for field in fields {
            let is_read = if is_transparent {
                field.attrs.transparent()
            } else {
                !field.attrs.skip_deserializing()
            };
            let list = if is_read { &mut read } else { &mut skipped };
            list.push(Field::new(field, has_default, errors));
        }
        let form = match style {
            _ if is_transparent => Form::Newtype,
            ast::Style::Struct => Form::Object,
            ast::Style::Tuple => Form::Tuple,
            ast::Style::Newtype if !read.is_empty() => Form::Newtype,
            ast::Style::Newtype | ast::Style::Unit => Form::Unit,
        };
        Self { form, fields: read, skipped }
    }
}

impl<'a> Field<'a> {
    fn new(field: ast::Field<'a>, container_has_default: bool, errors: &mut Accumulator) -> Self {
        let (serde, original) = (&field.attrs, field.original);
        let attrs = errors
            .handle(FieldAttrs::from_attributes(&attrs::with_quoted_types(&original.attrs)))
            .unwrap_or_default();
        let said = VariantAttrs {
            source_label: attrs.source_label.clone(),
            output_name: attrs.output_name.clone(),
            description: attrs.description.clone(),
        };
        let aliases = serde.aliases().iter().map(|alias| alias.value.clone());
        let span = original.ident.as_ref().map_or_else(|| original.ty.span(), Ident::span);
        let name = Name::new(
            [serde.name().deserialize_name(), serde.name().serialize_name()]
                .map(|name| &*name.value),
            aliases,
            span,
            said,
            &original.attrs,
        );
        let default = match serde.default() {
            _ if attrs
                .presence
                .as_ref()
                .is_some_and(|presence| presence.value == Presence::Required) =>
            {
                None
            }
            attr::Default::Default => Some(Fallback::Trait),
            attr::Default::Path(path) => Some(Fallback::Function(path.clone())),
            attr::Default::None => container_has_default.then_some(Fallback::Container),
        };
        let deserialize_with = serde.deserialize_with().cloned();
        Self {
            member: field.member,
            ty: field.ty,
            visibility: &original.vis,
            name,
            attrs,
            default,
            flatten: serde.flatten(),
            deserialize_with,
        }
    }

    /// Whether serde reads it, so that its type need not be `StructuredOutput`.
    pub fn is_foreign(&self) -> bool {
        self.attrs.serde.is_present()
            || self.deserialize_with.is_some()
            || self.attrs.shown_as.is_some() && !self.attrs.from_str.is_present()
    }

    /// The type that Feather reads, and that rules must fit.
    pub fn read_type(&self) -> TokenStream {
        let ty = self.ty;
        if self.attrs.from_str.is_present() {
            quote!(<#ty as __f::FromText<_>>::StandIn)
        } else {
            quote!(#ty)
        }
    }
}

impl Name {
    fn new(
        [serde_name, serialized]: [&str; 2],
        aliases: impl Iterator<Item = String>,
        span: Span,
        said: VariantAttrs,
        attrs: &[syn::Attribute],
    ) -> Self {
        let (key, span) =
            said.output_name.map_or((serde_name.to_owned(), span), |name| (name.value, name.key));
        // serde lists its own name among the aliases.
        let aliases = aliases.filter(|alias| *alias != key && alias != serde_name).collect();
        let description = said.description.unwrap_or_else(|| attrs::doc(attrs));
        Self {
            key,
            serialized: serialized.into(),
            span,
            aliases,
            label: said.source_label.unwrap_or_default(),
            description,
        }
    }
}
