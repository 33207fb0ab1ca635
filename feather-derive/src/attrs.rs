//! What `#[feather(...)]` may say.

#![expect(clippy::redundant_field_names, reason = "darling writes them for `multiple`")]

use darling::ast::NestedMeta;
use darling::util::{Flag, PreservedStrExpr};
use darling::{FromAttributes, FromMeta};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Path, Token};

/// A value, and the key that it was given under. An error about a combination points at the key.
#[derive(Clone)]
pub struct Keyed<T> {
    pub key: Span,
    pub value: T,
}

impl<T: FromMeta> FromMeta for Keyed<T> {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        Ok(Self { key: meta.path().span(), value: T::from_meta(meta)? })
    }
}

pub type Rule = Option<Keyed<PreservedStrExpr>>;

#[derive(Default, FromAttributes)]
#[darling(attributes(feather))]
pub struct TypeAttrs {
    pub instruction: Option<PreservedStrExpr>,
    pub description: Option<String>,
    pub locale: Option<Locale>,
    pub partial: Flag,
    #[darling(multiple)]
    pub validate: Vec<Path>,
    #[darling(rename = "crate")]
    pub krate: Option<Path>,
}

#[derive(Default, FromAttributes)]
#[darling(attributes(feather))]
pub struct VariantAttrs {
    pub source_label: Option<String>,
    pub output_name: Option<Keyed<String>>,
    pub description: Option<String>,
}

#[derive(Default, FromAttributes)]
#[darling(attributes(feather))]
pub struct FieldAttrs {
    pub source_label: Option<String>,
    pub output_name: Option<Keyed<String>>,
    pub description: Option<String>,
    pub example: Rule,
    pub presence: Option<Keyed<Presence>>,
    pub allowed_values: Rule,
    #[darling(multiple)]
    pub validate: Vec<Path>,
    pub serde: Flag,
    pub from_str: Flag,
    pub shown_as: Option<Keyed<syn::Type>>,
    pub format: Rule,
    pub gt: Rule,
    pub ge: Rule,
    pub lt: Rule,
    pub le: Rule,
    pub min_length: Rule,
    pub max_length: Rule,
    pub allow_empty: Flag,
    pub in_source: Flag,
    pub pattern: Option<Keyed<syn::LitStr>>,
    pub min_items: Rule,
    pub max_items: Rule,
}

impl FieldAttrs {
    /// The keys of all the rules on the field's value.
    pub fn rule_keys(&self) -> impl Iterator<Item = Span> {
        let rules = [
            &self.gt,
            &self.ge,
            &self.lt,
            &self.le,
            &self.min_length,
            &self.max_length,
            &self.min_items,
            &self.max_items,
        ];
        let others = [
            self.allowed_values.as_ref().map(|values| values.key),
            self.pattern.as_ref().map(|pattern| pattern.key),
            self.allow_empty.is_present().then(|| self.allow_empty.span()),
            self.in_source.is_present().then(|| self.in_source.span()),
        ];
        rules.into_iter().flatten().map(|rule| rule.key).chain(others.into_iter().flatten())
    }
}

/// Declares an enum that is written as one of some strings.
macro_rules! string_enum {
    ($name:ident { $($text:literal => $variant:ident),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant),*
        }

        impl FromMeta for $name {
            fn from_string(text: &str) -> darling::Result<Self> {
                match text {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(darling::Error::custom(format!("use one of {}", [$(stringify!($text)),*].join(", ")))),
                }
            }

            fn from_list(_: &[NestedMeta]) -> darling::Result<Self> {
                Self::from_string("")
            }
        }
    };
}

string_enum!(Locale { "en" => En, "ja" => Ja });
string_enum!(Presence { "required" => Required, "nullable" => Nullable, "omittable" => Omittable, "blankable" => Blankable });

/// `attrs` with each `shown_as = Vec<T>` in quotes, since an attribute's value has to be an expression.
pub fn with_quoted_types(attrs: &[Attribute]) -> Vec<Attribute> {
    fn requote(input: ParseStream<'_>) -> syn::Result<TokenStream> {
        let mut tokens = TokenStream::new();
        while !input.is_empty() {
            let token: TokenTree = input.parse()?;
            token.to_tokens(&mut tokens);
            if token.to_string() == "shown_as" && input.peek(Token![=]) && !input.peek2(LitStr) {
                input.parse::<Token![=]>()?.to_tokens(&mut tokens);
                let ty: syn::Type = input.parse()?;
                LitStr::new(&ty.to_token_stream().to_string(), ty.span()).to_tokens(&mut tokens);
            }
        }
        Ok(tokens)
    }
    let mut attrs = attrs.to_vec();
    for attr in &mut attrs {
        if let Meta::List(list) = &mut attr.meta
            && let Ok(tokens) = list.parse_args_with(requote)
        {
            list.tokens = tokens;
        }
    }
    attrs
}

/// The doc comment, on one line.
pub fn doc(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter(|attr| attr.path().is_ident("doc")).filter_map(|attr| {
        match &attr.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        }
    });
    lines.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The literal that `expr` is, and whether it is negated.
pub fn literal(expr: &Expr) -> Option<(&Lit, bool)> {
    match expr {
        Expr::Lit(expr) => Some((&expr.lit, false)),
        Expr::Group(group) => literal(&group.expr),
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => {
            literal(&unary.expr).map(|(lit, negated)| (lit, !negated))
        }
        _ => None,
    }
}
