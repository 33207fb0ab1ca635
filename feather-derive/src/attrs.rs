//! What `#[feather(...)]` may say.

use darling::ast::NestedMeta;
use darling::util::{Flag, PreservedStrExpr};
use darling::{FromAttributes, FromMeta};
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprArray, ExprLit, Lit, Meta, Path};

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
    pub instruction: Option<String>,
    pub description: Option<String>,
    pub locale: Option<Locale>,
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
    pub allowed_values: Option<Keyed<ExprArray>>,
    #[darling(multiple)]
    pub validate: Vec<Path>,
    pub serde: Flag,
    pub gt: Rule,
    pub ge: Rule,
    pub lt: Rule,
    pub le: Rule,
    pub min_length: Rule,
    pub max_length: Rule,
    pub allow_empty: Flag,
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
