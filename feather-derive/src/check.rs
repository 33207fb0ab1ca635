//! Combinations of attributes that can't be right. Whether a rule fits a field's type is left to
//! trait bounds, since only the compiler sees through an alias.

use std::collections::HashSet;

use darling::error::Accumulator;
use proc_macro2::Span;
use serde_derive_internals::attr::TagType;
use syn::Lit;
use syn::spanned::Spanned;

use crate::attrs::{self, FieldAttrs, Rule};
use crate::model::{Body, Data, Field, Form, Input, Name};

struct Checker(Accumulator);

pub fn all(input: &Input<'_>) -> darling::Result<()> {
    let mut checker = Checker(darling::Error::accumulator());
    if let Some(lifetime) = input.original.generics.lifetimes().next() {
        checker.error(
            lifetime.span(),
            "a value can't borrow from the reply; use owned types such as `String`",
        );
    }
    let mut tag = None;
    if let Data::Enum(variants) = &input.data {
        if variants.is_empty() {
            checker.error(
                input.original.ident.span(),
                "no reply can fit an enum with no variants; add one",
            );
        }
        checker.distinct(
            variants.iter().filter(|variant| !variant.untagged).map(|variant| &variant.name),
            None,
            "variant",
        );
        if let TagType::Internal { tag: key } = input.serde.tag() {
            tag = Some(key.as_str());
        }
    }
    input.bodies().into_iter().for_each(|body| checker.body(body, tag));
    checker.0.finish()
}

impl Checker {
    fn error(&mut self, span: Span, message: impl std::fmt::Display) {
        self.0.push(syn::Error::new(span, message).into());
    }

    fn distinct<'n>(
        &mut self,
        names: impl Iterator<Item = &'n Name>,
        tag: Option<&'n str>,
        what: &str,
    ) {
        let mut seen: HashSet<&str> = tag.into_iter().collect();
        for name in names {
            if let Some(key) =
                std::iter::once(&name.key).chain(&name.aliases).find(|key| !seen.insert(key))
            {
                self.error(
                    name.span,
                    format!("the name {key:?} is already taken; give this {what} another"),
                );
            }
        }
    }

    fn body(&mut self, body: &Body<'_>, tag: Option<&str>) {
        if body.form == Form::Object {
            self.distinct(
                body.fields.iter().filter(|field| !field.flatten).map(|field| &field.name),
                tag,
                "field",
            );
        }
        for field in &body.fields {
            self.rules(&field.attrs);
            self.placement(field, body.form);
        }
    }

    fn placement(&mut self, field: &Field<'_>, form: Form) {
        let attrs = &field.attrs;
        let of_keys = [
            attrs.presence.as_ref().map(|presence| presence.key),
            attrs.output_name.as_ref().map(|name| name.key),
        ];
        if let Some(key) =
            of_keys.into_iter().flatten().next().filter(|_| form != Form::Object || field.flatten)
        {
            self.error(
                key,
                "this field has no key of its own; remove this, or make it a named field",
            );
        }
        if form == Form::Tuple && field.default.is_some() {
            self.error(
                field.name.span,
                "a tuple's elements can't be missing; use named fields for `#[serde(default)]`",
            );
        }
        if attrs.from_str.is_present() && field.is_foreign() {
            self.error(
                attrs.from_str.span(),
                "this field is read through serde; remove either that or `from_str`",
            );
        }
        if let Some(key) = attrs.rule_keys().next().filter(|_| field.is_foreign()) {
            self.error(key, "Feather can't see inside a field that serde reads; check it with `validate = …` instead");
        }
    }

    fn rules(&mut self, attrs: &FieldAttrs) {
        for (exclusive, inclusive, keys) in
            [(&attrs.gt, &attrs.ge, "`gt` or `ge`"), (&attrs.lt, &attrs.le, "`lt` or `le`")]
        {
            if let (Some(_), Some(inclusive)) = (exclusive, inclusive) {
                self.error(inclusive.key, format!("use either {keys}, not both"));
            }
        }
        self.ordered((&attrs.min_items, "min_items"), (&attrs.max_items, "max_items"), true);
        self.ordered((&attrs.min_length, "min_length"), (&attrs.max_length, "max_length"), true);
        self.ordered((&attrs.ge, "ge"), (&attrs.le, "le"), true);
        self.ordered((&attrs.ge, "ge"), (&attrs.lt, "lt"), false);
        self.ordered((&attrs.gt, "gt"), (&attrs.le, "le"), false);
        self.ordered((&attrs.gt, "gt"), (&attrs.lt, "lt"), false);
        for bound in [&attrs.gt, &attrs.ge, &attrs.lt, &attrs.le].into_iter().flatten() {
            if let Some((Lit::Str(text), _)) = attrs::literal(&bound.value.0) {
                self.error(
                    text.span(),
                    "write a bound as a constant of the field's own type, without quotes",
                );
            }
        }
        if let Some(syn::Expr::Array(values)) =
            attrs.allowed_values.as_ref().map(|values| &values.value.0)
            && values.elems.is_empty()
        {
            self.error(
                values.span(),
                "no reply can fit an empty `allowed_values`; list at least one",
            );
        }
        if let Some(pattern) = &attrs.pattern {
            #[cfg(feature = "regex")]
            if let Err(error) = regex_syntax::parse(&pattern.value.value()) {
                self.error(pattern.value.span(), error);
            }
            #[cfg(not(feature = "regex"))]
            self.error(
                pattern.key,
                "`pattern` needs the `regex` feature of feather-core; turn it on in Cargo.toml",
            );
        }
    }

    fn ordered(
        &mut self,
        (lower, lower_key): (&Rule, &str),
        (upper, upper_key): (&Rule, &str),
        may_be_equal: bool,
    ) {
        let (Some(lower), Some(upper)) = (lower, upper) else { return };
        let (Some(least), Some(most)) = (number(&lower.value.0), number(&upper.value.0)) else {
            return;
        };
        // Large integers that differ may be equal as floats.
        if least > most || least == most && !may_be_equal && least.abs() < 2f64.powi(53) {
            self.error(lower.key, format!("no value fits both `{lower_key}` and `{upper_key}`; lower the first or raise the second"));
        }
    }
}

fn number(expr: &syn::Expr) -> Option<f64> {
    let (magnitude, negated): (f64, _) = match attrs::literal(expr)? {
        (Lit::Int(lit), negated) => (lit.base10_parse().ok()?, negated),
        (Lit::Float(lit), negated) => (lit.base10_parse().ok()?, negated),
        _ => return None,
    };
    Some(if negated { -magnitude } else { magnitude })
}
