//! Writes a shape as JSON Schema, in the standard's dialect or a provider's.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::dialect::{self, Dialect, Provider, Recursion};
use super::keywords::Keywords;
use super::limits;
use crate::report::{Phrase, SchemaError, quote};
use crate::shape::ROOT_KEY;
use crate::shape::wording::Wording;
use crate::shape::{
    Count, Field, Identity, Kind, Layout, Presence, Root, Union, Unknown, Variant, View, sample,
    usage,
};
use crate::syntax::Within;

type Exported<T = Value> = Result<T, SchemaError>;

/// With no references, a small type can be spelt out many times over.
const MAX_SCHEMAS: usize = 200_000;

const DEFINITIONS: &str = "#/$defs/";

/// The standard form as a part of another document, and the definitions that it needs there.
#[cfg(feature = "schemars")]
pub fn embedded(view: View<'_>, prefix: &str) -> (Map<String, Value>, Map<String, Value>) {
    let spelt_out = Dialect { has_references: false, ..dialect::STANDARD };
    let plain =
        usage::recursive_type(view, false).is_none().then(|| export(view, &spelt_out, prefix).ok());
    let members =
        |schema| if let Some(Value::Object(members)) = schema { members } else { Map::new() };
    let mut schema =
        members(plain.flatten().or_else(|| export(view, &dialect::STANDARD, prefix).ok()));
    schema.shift_remove("$schema");
    let definitions = members(schema.shift_remove("$defs"));
    (schema, definitions)
}

pub fn standard(root: &Root) -> Value {
    match &root.document {
        Some(document) => Value::clone(document),
        // The standard can express every shape.
        None => export(root.view(), &dialect::STANDARD, DEFINITIONS).unwrap_or_default(),
    }
}

/// The standard form, without what a generator adds to every schema.
pub fn for_prompt(root: &Root) -> Value {
    let schema = standard(root);
    #[cfg(feature = "json-schema")]
    let schema =
        if root.document.is_some() { super::document::without_boilerplate(schema) } else { schema };
    schema
}

pub fn for_provider(root: &Root, provider: Provider) -> Exported {
    in_dialect(root.view(), provider.dialect())
}

#[cfg(feature = "tools")]
pub fn for_ollama_tool(root: &Root) -> Exported {
    in_dialect(root.view(), dialect::OLLAMA_TOOL)
}

fn in_dialect(view: View<'_>, dialect: Dialect) -> Exported {
    let only_required = dialect.recursion == Recursion::ThroughOptionalKeys;
    if let Some(name) =
        usage::recursive_type(view, only_required).filter(|_| dialect.recursion != Recursion::Any)
    {
        let unless = if only_required { " except through an optional field" } else { "" };
        return Err(SchemaError::new(format!(
            "{} takes no recursive type{unless}, and {name} holds itself",
            dialect.name
        )));
    }
    let schema = export(view, &dialect, DEFINITIONS)?;
    limits::check(&schema, &dialect).map(|()| schema)
}

/// `prefix` starts each reference.
fn export(root: View<'_>, dialect: &Dialect, prefix: &str) -> Exported {
    let mut repeated = usage::named_types(root);
    repeated.retain(|repeated| repeated.uses > 1 && dialect.has_references);
    // llama.cpp makes a rule's name of the ASCII letters and digits alone.
    for (index, repeated) in repeated.iter_mut().enumerate() {
        if !dialect.is_standard && (!repeated.name.is_ascii() || repeated.name.contains("__")) {
            repeated.name = format!("Type-{}", index + 1);
        }
    }
    let names = repeated
        .iter()
        .map(|repeated| (repeated.view.shape.identity(), repeated.name.as_str()))
        .collect();
    let mut exporter = Exporter {
        dialect,
        prefix,
        wording: Wording(root.locale()),
        names,
        optional_keys: dialect.optional_keys,
        schemas_left: MAX_SCHEMAS,
    };
    let mut body = exporter.content(root, false)?;
    if dialect.root_must_be_object && body["type"] != "object" {
        if root.takes_any_keys() {
            let what = "a root that may be a map and may be something else";
            return exporter.refuse(what, "make it a field of a struct");
        }
        // A key of the answer's own would make the wrapper look like the answer, or like one row.
        let is_taken = |key: &str| {
            root.declares(key) || root.list_element().is_some_and(|row| row.declares(key))
        };
        let key =
            std::iter::successors(Some(ROOT_KEY.to_owned()), |key| Some(format!("root_{key}")))
                .find(|key| !is_taken(key));
        body = exporter.object(Members::only(&key.unwrap_or_default(), body))?;
    }
    let mut document = Map::new();
    if dialect.is_standard {
        document.insert("$schema".into(), "https://json-schema.org/draft/2020-12/schema".into());
        document.extend(
            Some(&*root.shape.info.name)
                .filter(|name| !name.is_empty())
                .map(|name| ("title".into(), name.into())),
        );
    }
    document.extend(body.as_object_mut().map_or_default(std::mem::take));
    let defs = repeated
        .iter()
        .map(|repeated| Ok((repeated.name.clone(), exporter.content(repeated.view, false)?)));
    let defs = defs.collect::<Exported<Map<_, _>>>()?;
    document.extend((!defs.is_empty()).then(|| ("$defs".into(), defs.into())));
    Ok(document.into())
}

struct Exporter<'e> {
    dialect: &'e Dialect,
    prefix: &'e str,
    wording: Wording,
    /// The types that are written once, under `$defs`.
    names: HashMap<Identity, &'e str>,
    optional_keys: usize,
    schemas_left: usize,
}

/// One form of an object. Tags and flattened fields add to it.
#[derive(Clone, Default)]
struct Members {
    properties: Map<String, Value>,
    required: Vec<String>,
    /// The schema of undeclared keys, or `false`.
    others: Option<Value>,
}

impl Members {
    fn only(key: &str, schema: Value) -> Self {
        Self {
            properties: Map::from_iter([(key.to_owned(), schema)]),
            required: vec![key.to_owned()],
            others: None,
        }
    }

    fn and(mut self, more: Self) -> Self {
        self.properties.extend(more.properties);
        self.required.extend(more.required);
        Self { others: more.others.or(self.others), ..self }
    }
}

/// Each of `forms` joined with each of `more`.
fn combined(forms: Vec<Members>, more: &[Members]) -> Vec<Members> {
    // The last of the copies is the form itself, so that one more field copies nothing.
    let with_each = |form| std::iter::repeat_n(form, more.len()).zip(more);
    forms
        .into_iter()
        .flat_map(with_each)
        .map(|(form, more): (Members, _)| form.and(more.clone()))
        .collect()
}

fn any_of(forms: Vec<Value>) -> Value {
    let mut forms: Vec<Value> = forms
        .into_iter()
        .flat_map(|mut form| {
            match form
                .as_object_mut()
                .filter(|form| form.len() == 1)
                .and_then(|form| form.get_mut("anyOf"))
            {
                Some(Value::Array(inner)) => std::mem::take(inner),
                _ => vec![form],
            }
        })
        .collect();
    if forms.len() == 1 { forms.remove(0) } else { json!({"anyOf": forms}) }
}

impl Exporter<'_> {
    fn keywords(&self) -> Keywords<'_> {
        Keywords::new(self.dialect, self.wording)
    }

    fn refuse<T>(&self, what: &str, advice: &str) -> Exported<T> {
        Err(SchemaError::new(format!("{} can't express {what}; {advice}", self.dialect.name)))
    }

    /// `in_field` is whether `""` would mean that the value is missing.
    fn schema(&mut self, view: View<'_>, in_field: bool) -> Exported {
        let is_plain_use = !view.shape.info.name.is_empty() && view.scoped.rules.allowed.is_empty();
        match self.names.get(&view.shape.identity()).filter(|_| is_plain_use) {
            Some(name) => {
                let labels = view.scoped.is_outermost().then_some(&*view.scoped.rules.labels);
                let said = labels.map(|labels| self.wording.label_and_description(labels));
                Ok(self.described(
                    json!({"$ref": format!("{}{name}", self.prefix)}),
                    &said.unwrap_or_default(),
                ))
            }
            None => self.content(view, in_field),
        }
    }

    fn content(&mut self, view: View<'_>, in_field: bool) -> Exported {
        let mut keywords = Keywords::new(self.dialect, self.wording);
        let mut inner = Value::Null;
        self.schemas_left = match self.schemas_left.checked_sub(1) {
            Some(left) => left,
            None => return self.refuse("so large a type", "use fewer fields"),
        };
        match &view.shape.kind {
            Kind::Any if !self.dialect.open_values => {
                return self.refuse("a value of any type", "give it a type");
            }
            Kind::Any => {}
            Kind::Optional(_) => {
                return self.schema(view.content(), in_field).map(|schema| self.or_null(schema));
            }
            Kind::Newtype(_) => inner = self.schema(view.content(), in_field)?,
            Kind::List(list) if list.prefix.is_empty() => {
                keywords.set("type", "array");
                keywords.set("items", self.schema(view.element(&list.element), false)?);
                keywords.items(view.item_count());
                match list.unique {
                    true if self.dialect.is_standard => keywords.set("uniqueItems", true),
                    unique => {
                        keywords.told.extend(unique.then(|| self.wording.say(Phrase::NoRepeats)))
                    }
                }
            }
            Kind::List(_) | Kind::Tuple(_) => {
                let (slots, rest) = view.positions().unwrap_or_default();
                let rest = rest.map(|rest| self.schema(rest, false)).transpose()?;
                let mut elements = slots
                    .iter()
                    .map(|slot| self.schema(view.slot(slot), false))
                    .collect::<Exported<Vec<_>>>()?;
                keywords.set("type", "array");
                if self.dialect.prefix_items && (rest.is_none() || self.dialect.is_standard) {
                    keywords.set("prefixItems", elements);
                    rest.into_iter().for_each(|rest| keywords.set("items", rest));
                } else {
                    elements.extend(rest);
                    elements.dedup();
                    keywords.set("items", any_of(elements));
                    keywords
                        .told
                        .push(self.wording.sentence(&self.wording.type_name(view, &|_| None)));
                }
                keywords.items(view.item_count());
            }
            Kind::Map { key, .. } => {
                inner = self.objects(view)?;
                self.map_rules(view, view.map_key(key), &mut keywords)?;
            }
            Kind::Object(_) => {
                let mut unmodelled = view.scoped.rules.keywords.iter();
                if let Some((keyword, _)) = unmodelled
                    .find(|(name, value)| name != "not" && requires_other_key(value, view))
                {
                    let what = format!("a key that only {} asks for", quote::literal(keyword));
                    return self.refuse(&what, "declare it under \"properties\"");
                }
                inner = self.objects(view)?;
            }
            Kind::Union(union) => inner = self.union(view, union)?,
            _ => keywords.scalar(view, in_field),
        }
        keywords.imported(view);
        let labels = view.scoped.is_outermost().then_some(&*view.scoped.rules.labels);
        let said = labels.map_or_default(|labels| self.wording.label_and_description(labels));
        let description = self.wording.join([view.shape.info.description.to_string(), said]);
        Ok(self.described(merged(inner, keywords.finish()), &description))
    }

    fn map_rules(
        &mut self,
        view: View<'_>,
        key: View<'_>,
        keywords: &mut Keywords<'_>,
    ) -> Exported<()> {
        let (count, is_text) = (
            view.item_count(),
            matches!(key.bare().shape.kind, Kind::Text | Kind::Union(_) | Kind::Formatted(_)),
        );
        if self.dialect.is_standard {
            keywords.count(count, "minProperties", "maxProperties");
        } else if count != Count::ANY {
            keywords.tell(&count.of_items());
        }
        if key.takes_free_text() {
        } else if self.dialect.is_standard && is_text {
            keywords.set("propertyNames", self.schema(key, false)?);
        } else {
            keywords.told.push(self.wording.say(Phrase::AnyKeys(Some(&key.expected()))));
        }
        Ok(())
    }

    fn or_null(&self, mut schema: Value) -> Value {
        let is_simple =
            self.dialect.is_standard && schema.get("enum").or(schema.get("const")).is_none();
        if let Some(name) = schema["type"].as_str().filter(|name| is_simple && *name != "null") {
            schema["type"] = json!([name, "null"]);
            return schema;
        }
        let has_null = schema["anyOf"]
            .as_array()
            .is_some_and(|forms| forms.iter().any(|form| form["type"] == "null"));
        if has_null { schema } else { any_of(vec![schema, json!({"type": "null"})]) }
    }

    /// Puts `description` before the one that the schema has.
    fn described(&self, mut schema: Value, description: &str) -> Value {
        if description.is_empty() {
            return schema;
        }
        if !self.dialect.describes_references && schema.get("$ref").is_some() {
            schema = json!({"anyOf": [schema]});
        }
        schema["description"] = match schema["description"].as_str() {
            Some(rules) => {
                self.wording.join([self.wording.sentence(description), rules.to_owned()])
            }
            None => description.to_owned(),
        }
        .into();
        schema
    }

    fn objects(&mut self, view: View<'_>) -> Exported {
        let forms = self.forms(view)?;
        forms.into_iter().map(|form| self.object(form)).collect::<Exported<_>>().map(any_of)
    }

    fn object(&self, Members { properties, required, others }: Members) -> Exported {
        let mut keywords = self.keywords();
        keywords.set("type", "object");
        let is_map = others.as_ref().is_some_and(Value::is_object);
        if is_map && !self.dialect.open_values {
            return self.refuse("a map", "use a list of objects that each hold a key and a value");
        }
        if !properties.is_empty() || !is_map {
            keywords.set("properties", properties);
            keywords.set("required", required);
        }
        others
            .or((!self.dialect.is_standard).then_some(false.into()))
            .into_iter()
            .for_each(|others| keywords.set("additionalProperties", others));
        Ok(keywords.finish())
    }

    /// The forms that a value has as an object, or as part of one.
    fn forms(&mut self, outer: View<'_>) -> Exported<Vec<Members>> {
        let view = outer.bare();
        let mut forms = vec![Members::default()];
        match &view.shape.kind {
            Kind::Any => forms[0].others = Some(json!({})),
            Kind::Map { value, .. } => {
                forms[0].others = Some(self.schema(view.element(value), false)?)
            }
            Kind::Object(object) => {
                forms[0].others = match &object.unknown {
                    Unknown::Deny => Some(false.into()),
                    Unknown::Keep(slot) if !matches!(view.slot(slot).shape.kind, Kind::Any) => {
                        Some(self.schema(view.slot(slot), false)?)
                    }
                    _ => None,
                };
                if let Some((key, name)) = object.tag {
                    let mut tag = self.keywords();
                    tag.set("type", "string");
                    tag.allow_only(vec![name.into()]);
                    forms = combined(forms, &[Members::only(key, tag.finish())]);
                }
                for field in &*object.fields {
                    let view = view.slot(&field.slot);
                    let more = if field.flattened {
                        self.forms(view)
                    } else {
                        self.property(field, view).map(|one| vec![one])
                    };
                    forms = combined(forms, &more.map_err(|error| error.under(&field.key))?);
                }
            }
            Kind::Union(union) => {
                let variants =
                    union.variants.iter().map(|variant| self.variant_forms(view, union, variant));
                forms = variants.collect::<Exported<Vec<_>>>()?.concat();
            }
            _ => {}
        }
        forms.extend(outer.is_optional().then(Members::default));
        Ok(forms)
    }

    fn property(&mut self, field: &Field, view: View<'_>) -> Exported<Members> {
        let is_listed = field.is_required()
            || field.needs_its_key() && self.dialect.limits.union_keys == usize::MAX
            || self.optional_keys == 0;
        self.optional_keys -= usize::from(!is_listed && self.optional_keys < usize::MAX);
        // Where unions are rationed, leaving a key out is the cheaper way to say nothing.
        let says_null = field.presence == Presence::Nullable
            && self.dialect.limits.union_keys == usize::MAX
            || field.takes_null && (is_listed || self.dialect.limits.union_keys == usize::MAX);
        let content =
            if matches!(view.shape.kind, Kind::Optional(_)) { view.content() } else { view };
        let mut schema = self.schema(content, field.presence != Presence::Blankable)?;
        if says_null || is_listed && !field.is_required() {
            schema = self.or_null(schema);
        }
        let labels = &*field.labels;
        let default = labels.default.as_ref().and_then(|default| default.value());
        if self.dialect.is_standard {
            schema = self.described(schema, &labels.description);
            let title = Some(&*labels.label).filter(|label| !label.is_empty()).map(Value::from);
            let default = default.filter(|default| says_null || !default.is_null());
            let notes = [
                ("title", title),
                ("default", default),
                ("examples", sample::example(labels, view).map(|example| json!([example]))),
            ];
            notes.into_iter().for_each(|(keyword, value)| {
                value.into_iter().for_each(|value| schema[keyword] = value)
            });
        } else {
            schema = self.described(
                schema,
                &self.wording.join([
                    self.wording.label_and_description(labels),
                    default.filter(|default| !default.is_null()).map_or_default(|default| {
                        self.wording.say(Phrase::Default(&quote::json(&default)))
                    }),
                    self.wording.example(labels, view),
                ]),
            );
        }
        let mut members = Members::only(&field.key, schema);
        members.required.retain(|_| is_listed);
        Ok(members)
    }

    fn union(&mut self, view: View<'_>, union: &Union) -> Exported {
        let variants = || union.variants.iter().filter(|variant| view.admits_variant(variant));
        let is_word =
            |variant: &&Variant| !variant.untagged && union.form_of(variant) == Some(Within::Root);
        let mut forms = Vec::new();
        if variants().any(|variant| is_word(&variant)) {
            let mut keywords = self.names_schema(variants().filter(is_word));
            keywords.told = self.wording.meanings(view, union);
            forms.push(keywords.finish());
        }
        for variant in variants().filter(|variant| !is_word(variant)) {
            let schema = match &variant.body {
                Some(body) if variant.untagged => self.schema(view.slot(body), false)?,
                None if variant.untagged => json!({"type": "null"}),
                _ => {
                    let forms = self.variant_forms(view, union, variant)?;
                    any_of(
                        forms.into_iter().map(|form| self.object(form)).collect::<Exported<_>>()?,
                    )
                }
            };
            forms
                .push(self.described(schema, &self.wording.label_and_description(&variant.labels)));
        }
        Ok(any_of(forms))
    }

    fn names_schema<'v>(&self, variants: impl Iterator<Item = &'v Variant>) -> Keywords<'_> {
        let mut keywords = self.keywords();
        keywords.set("type", "string");
        keywords.allow_only(variants.map(|variant| Value::from(&*variant.name)).collect());
        keywords
    }

    fn variant_forms(
        &mut self,
        view: View<'_>,
        union: &Union,
        variant: &Variant,
    ) -> Exported<Vec<Members>> {
        let body = variant.body.as_ref().map(|body| view.slot(body));
        let tag = union
            .tag()
            .filter(|_| !variant.untagged)
            .map(|tag| Members::only(tag, self.names_schema([variant].into_iter()).finish()));
        let data = match (union.layout(variant), body) {
            (Layout::Name, _) => vec![Members::only(&variant.name, json!({"type": "null"}))],
            (Layout::Object { data_key: Some(key), .. }, Some(body)) => {
                vec![Members::only(key, self.schema(body, false)?)]
            }
            (_, Some(body)) => self.forms(body)?,
            (_, None) => vec![Members::default()],
        };
        Ok(combined(vec![tag.unwrap_or_default()], &data))
    }
}

/// Whether an imported keyword may require a key that the object, once closed, could not have.
fn requires_other_key(keyword: &Value, object: View<'_>) -> bool {
    let mut required =
        keyword["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    required.any(|key| !object.declares(key))
        || keyword
            .as_array()
            .is_some_and(|forms| forms.iter().any(|form| requires_other_key(form, object)))
}

/// `inner`, with the keywords of `outer` added.
fn merged(mut inner: Value, outer: Value) -> Value {
    let (Some(keywords), Value::Object(more)) = (inner.as_object_mut(), &outer) else {
        return outer;
    };
    if keywords.contains_key("$ref") && !more.is_empty() {
        *keywords = Map::from_iter([("anyOf".into(), json!([std::mem::take(keywords)]))]);
    }
    for (keyword, value) in more {
        match (keywords.get_mut(keyword), value) {
            (Some(Value::String(said)), Value::String(more)) if keyword == "description" => {
                *said += &format!(" {more}")
            }
            _ => _ = keywords.insert(keyword.clone(), value.clone()),
        }
    }
    inner
}
