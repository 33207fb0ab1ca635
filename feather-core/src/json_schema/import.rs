//! Reads a JSON Schema as a shape.
//!
//! The shape only guides prompts, repair and coercion, so it may accept more than the schema does,
//! but never less. A keyword that it does not model is told to the model, and left to the check.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::check::Compiler;
use super::slots::{any, bare_slot, child, constants, described_choice, is_bare, union};
use super::{document, formats, meter, subschemas};
use crate::report::{SchemaError, ValueType};
use crate::shape::{
    Child, Field, KeywordCheck, Kind, Labels, Limit, List, Number, Object, Precision, Presence,
    Preset, TypeInfo,
};
use crate::shape::{
    Root, Rules, Shape, Slot, UNION_NESTING, Unknown, View, is_quick_match, pattern_weight,
};

pub(super) type Keywords = Map<String, Value>;

/// How many fields a schema may have, with the shared parts of its objects spelt out.
pub(super) const MAX_FIELDS: usize = 50_000;
/// How many alternatives may stand at one place, through unions and references.
const MAX_FORMS: usize = 4096;

/// Keywords that are about one value alone, and so can be checked as soon as it is read.
const LOCAL: [&str; 7] = [
    "pattern",
    "format",
    "multipleOf",
    "uniqueItems",
    "minProperties",
    "maxProperties",
    "dependentRequired",
];

const ANNOTATIONS: [&str; 10] = [
    "title",
    "description",
    "default",
    "examples",
    "definitions",
    "deprecated",
    "readOnly",
    "writeOnly",
    "discriminator",
    "id",
];

/// The guide, and what `Strict` reads, which needs none.
pub fn import(document: &Value) -> Result<(Root, Slot), SchemaError> {
    subschemas::refuse_deep_nesting(document)?;
    let mut document = document::standardised(document);
    subschemas::refuse_tangled(&document)?;
    let compiler = Compiler::new(&mut document);
    let shared = Arc::new(document);
    let (document, check) = (&*shared, compiler.compile(Arc::clone(&shared))?);
    let mut importer = Importer {
        document,
        compiler,
        local_checks: HashMap::new(),
        targets: Vec::new(),
        known: HashMap::new(),
        has_inner_ids: has_inner_ids(document),
        is_in_part: false,
        in_source: false,
        followed_marks: HashSet::new(),
        has_lost_mark: false,
        choices: 0,
        field_count: 0,
    };
    let mut slot = importer.slot(document);
    let mut defs = Vec::new();
    while let Some((name, target, in_source)) = importer.targets.get(defs.len()).cloned() {
        importer.in_source = in_source;
        defs.push(definition(importer.undescribed(target), &name, target));
    }
    if let Some(index) = importer.known.get(&(String::new(), false)) {
        slot = bare_slot(Child::Defined(*index));
    }
    let mut budget = MAX_FORMS * (defs.len() + 1).min(64);
    if !defs.iter().all(|def| {
        has_bounded_forms(View { defs: &defs, ..View::root(def) }, 2 * UNION_NESTING, &mut budget)
    }) {
        return Err(subschemas::too_many_forms());
    } else if importer.field_count > MAX_FIELDS {
        return Err(SchemaError::new(format!(
            "the schema's objects have more than {MAX_FIELDS} fields, with their shared parts spelt out"
        )));
    }
    if subschemas::any_in_use(document, &|schema| {
        schema.get(super::IN_SOURCE).is_some_and(|mark| mark != false)
            && !importer.followed_marks.contains(&std::ptr::from_ref(schema).addr())
    }) || importer.has_lost_mark
    {
        return Err(SchemaError::new(
            r#"write "x-in-source": true on the value's own schema, and not in a condition, a pattern or a second definition of it"#,
        ));
    }
    let bytes = 1024 * (subschemas::size(document).0 + importer.field_count)
        + 4096 * importer.local_checks.len()
        + importer.compiler.pattern_bytes;
    let checked = |slot: Slot| {
        let mut rules = Rules::clone(&slot.rules);
        rules.keyword_check = Some(check.clone());
        Slot::owned(slot.shape, rules)
    };
    Ok((
        Root { defs, document: Some(Arc::clone(&shared)), bytes, ..Root::new(checked(slot)) },
        checked(any()),
    ))
}

/// An inner `$id` changes what `#` means below it.
fn has_inner_ids(schema: &Value) -> bool {
    let is_or_has = |inner: &Value| {
        inner["$id"].as_str().is_some_and(|id| !id.starts_with('#')) || has_inner_ids(inner)
    };
    schema.as_object().is_some_and(|members| members.values().any(is_or_has))
        || schema.as_array().is_some_and(|items| items.iter().any(is_or_has))
}

fn has_bounded_forms(view: View<'_>, levels: usize, budget: &mut usize) -> bool {
    let (Some(levels), Some(left)) = (levels.checked_sub(1), budget.checked_sub(1)) else {
        return false;
    };
    *budget = left;
    match &view.shape.kind {
        Kind::Union(union) => union
            .variants
            .iter()
            .flat_map(|variant| &variant.body)
            .all(|body| has_bounded_forms(view.slot(body), levels, budget)),
        _ => view.inner().is_none_or(|inner| has_bounded_forms(inner, levels, budget)),
    }
}

fn definition(slot: Slot, name: &str, schema: &Value) -> Shape {
    let info = TypeInfo {
        name: name.into(),
        description: schema["description"].as_str().unwrap_or_default().into(),
        ..TypeInfo::NONE.clone()
    };
    let kind = match &slot.shape {
        Child::Owned(shape) if is_bare(&slot) => shape.kind.clone(),
        _ => Kind::Newtype(slot),
    };
    Shape { kind, info: info.into() }
}

pub(super) struct Importer<'s> {
    document: &'s Value,
    compiler: Compiler,
    /// By the text of their keywords.
    local_checks: HashMap<String, Option<KeywordCheck>>,
    /// What each reference leads to, with a name for it, and whether it is under `x-in-source`.
    targets: Vec<(String, &'s Value, bool)>,
    known: HashMap<(String, bool), usize>,
    has_inner_ids: bool,
    /// What is being read is under `x-in-source`.
    pub in_source: bool,
    /// The addresses of the schemas whose own `x-in-source` has been applied.
    followed_marks: HashSet<usize>,
    /// A field with that rule gave way to another definition of it.
    pub has_lost_mark: bool,
    /// One part of a combined object is being read.
    pub is_in_part: bool,
    /// How many combined objects have had several forms.
    pub choices: usize,
    pub field_count: usize,
}

/// One schema's keywords, of which those that get modelled are struck off.
pub(super) struct Unread<'s> {
    pub schema: &'s Keywords,
    pub read: Vec<&'static str>,
}

impl<'s> Unread<'s> {
    pub(super) fn take<T>(
        &mut self,
        keyword: &'static str,
        read: impl FnOnce(&'s Value) -> Option<T>,
    ) -> Option<T> {
        read(self.schema.get(keyword)?).inspect(|_| self.read.push(keyword))
    }

    /// The keywords that say something, and have not been modelled.
    pub(super) fn left(&self) -> impl Iterator<Item = (&'s String, &'s Value)> {
        self.schema.iter().filter(|(keyword, _)| {
            !self.read.contains(&keyword.as_str())
                && !ANNOTATIONS.contains(&keyword.as_str())
                && !keyword.starts_with('$')
                && !keyword.starts_with("x-")
        })
    }

    fn count(&mut self, min: &'static str, max: &'static str) -> Option<(usize, usize)> {
        let [min, max] = [min, max]
            .map(|keyword| self.take(keyword, |value| usize::try_from(value.as_u64()?).ok()));
        min.or(max).map(|_| (min.unwrap_or(0), max.unwrap_or(usize::MAX)))
    }
}

impl<'s> Importer<'s> {
    /// For a value that has no key, and so no field to hold its description.
    fn slot(&mut self, schema: &'s Value) -> Slot {
        let slot = self.undescribed(schema);
        let Some(description) = schema["description"].as_str() else { return slot };
        let mut rules = Rules::clone(&slot.rules);
        let both = [description, &rules.labels.description].join("\n");
        rules.labels = Labels { description: both.trim().into(), ..Labels::NONE.clone() }.into();
        Slot::owned(slot.shape, rules)
    }

    fn undescribed(&mut self, schema: &'s Value) -> Slot {
        let Value::Object(schema) = schema else { return self.leaf(any()) };
        let mut unread = Unread { schema, read: Vec::new() };
        let outer = self.in_source;
        if let Some(mark) = schema.get(super::IN_SOURCE).and_then(Value::as_bool) {
            self.in_source = mark;
            self.followed_marks.insert(std::ptr::from_ref(schema).addr());
        }
        let slot = self.modelled(&mut unread);
        self.in_source = outer;
        let left: Vec<_> =
            unread.left().map(|(keyword, value)| (keyword.clone(), value.clone())).collect();
        if left.is_empty() {
            return slot;
        }
        let mut rules = Rules::clone(&slot.rules);
        rules.keywords = rules.keywords.iter().cloned().chain(left).collect();
        rules.keyword_check = self.local_check(&rules.keywords);
        Slot::owned(slot.shape, rules)
    }

    /// Checked where the value is read, so that its issues are listed with those of other fields,
    /// and with their own path inside a union.
    fn local_check(&mut self, keywords: &[(String, Value)]) -> Option<KeywordCheck> {
        let is_quick = |(keyword, value): &&(String, Value)| {
            LOCAL.contains(&keyword.as_str())
                && value.as_str().is_none_or(|pattern| {
                    !meter::may_backtrack(pattern)
                        && is_quick_match(pattern_weight(pattern), || usize::MAX)
                })
        };
        let local: Keywords = keywords.iter().filter(is_quick).cloned().collect();
        let local = (!local.is_empty()).then_some(Value::Object(local))?;
        let entry = self.local_checks.entry(local.to_string());
        entry.or_insert_with(|| self.compiler.compile(Arc::new(local)).ok()).clone()
    }

    /// pydantic's `Decimal` is a number or a string, of which only the string keeps every digit.
    /// Some versions give the string no pattern, and then it may as well be any text.
    fn decimal(&mut self, forms: &'s [Value]) -> Option<Slot> {
        let ([number, text] | [number, text, _]) = forms else { return None };
        let format =
            formats::of(text.as_object()?).filter(|format| format.of == ValueType::Decimal);
        let is_rest_null = forms.get(2).is_none_or(|last| last["type"] == "null");
        let is_decimal = format.is_some() || *text == json!({"type": "string"});
        (number["type"] == "number" && is_decimal && is_rest_null).then_some(())?;
        // The number's rules hold for its digits as text too.
        let as_number = self.compiler.compile(Arc::new(number.clone())).ok()?;
        let check: KeywordCheck = Arc::new(move |text, describes| {
            let number = text.as_str().and_then(|text| text.parse().ok());
            number.map_or(Some(Vec::new()), |number| as_number(&Value::Number(number), describes))
        });
        let (mut rules, text) = (Rules::clone(&self.slot(number).rules), self.slot(text));
        let mut slots = Vec::new();
        let (shape, mut rules) = match format {
            Some(format) => {
                rules.keywords =
                    rules.keywords.iter().chain(&*text.rules.keywords).cloned().collect();
                (Kind::Formatted(format).into(), rules)
            }
            None => {
                slots.push(Slot::owned(Kind::Float(Precision::Exact).into(), rules));
                (text.shape, Rules::clone(&text.rules))
            }
        };
        rules.keyword_check = Some(check);
        slots.push(Slot::owned(shape, rules));
        slots.extend(forms.get(2).map(|null| self.slot(null)));
        Some(union(slots))
    }

    fn modelled(&mut self, unread: &mut Unread<'s>) -> Slot {
        let schema = unread.schema;
        let has_structure = schema.contains_key("properties") || schema.contains_key("items");
        if let Some(slot) = unread.take("$ref", |reference| {
            self.reference(reference.as_str()?).filter(|_| !has_structure)
        }) {
            return slot;
        }
        let constant = unread.take("const", |value| constants(std::slice::from_ref(value)));
        if let Some(slot) =
            constant.or_else(|| unread.take("enum", |values| constants(values.as_array()?)))
        {
            unread.read.push("type");
            return slot;
        }
        for keyword in ["anyOf", "oneOf", "allOf"].into_iter().filter(|_| !has_structure) {
            let forms = |forms: &'s Value| {
                forms.as_array().filter(|forms| keyword != "allOf" || forms.len() == 1)
            };
            if let Some(forms) = unread.take(keyword, forms) {
                unread.read.push("type");
                return described_choice(forms)
                    .or_else(|| self.decimal(forms))
                    .unwrap_or_else(|| union(forms.iter().map(|form| self.slot(form)).collect()));
            }
        }
        if let Some(slot) = self.combined(unread) {
            return slot;
        }
        let names = unread.take("type", |names| match names {
            Value::Array(names) => names.iter().map(Value::as_str).collect(),
            name => Some(vec![name.as_str()?]),
        });
        match names {
            Some(names) => {
                union(names.into_iter().map(|name| self.of_type(name, unread)).collect())
            }
            None if schema.contains_key("properties") => self.object(unread, true),
            None => self.leaf(any()),
        }
    }

    /// A slot with no other inside it, under the rule that it inherits.
    pub(super) fn leaf(&self, slot: Slot) -> Slot {
        if self.in_source {
            Slot::owned(slot.shape, Rules::clone(&slot.rules).in_source())
        } else {
            slot
        }
    }

    pub(super) fn resolve(&self, reference: &str) -> Option<&'s Value> {
        self.document.pointer(reference.strip_prefix('#').filter(|_| !self.has_inner_ids)?)
    }

    fn reference(&mut self, reference: &str) -> Option<Slot> {
        let target = self.resolve(reference)?;
        let index = *self
            .known
            .entry((reference[1..].to_owned(), self.in_source))
            .or_insert(self.targets.len());
        if index == self.targets.len() {
            let name = reference
                .rsplit_once('/')
                .map(|(_, name)| name)
                .or(target["title"].as_str())
                .filter(|name| !name.is_empty());
            self.targets.push((name.unwrap_or("Item").to_owned(), target, self.in_source));
        }
        Some(bare_slot(Child::Defined(index)))
    }

    fn of_type(&mut self, name: &str, unread: &mut Unread<'s>) -> Slot {
        match name {
            "null" => bare_slot(Kind::Null),
            "boolean" => bare_slot(Kind::Bool),
            "integer" => self.leaf(Slot::owned(
                Kind::Integer { min: i64::MIN.into(), max: u64::MAX.into() }.into(),
                bounds(unread),
            )),
            "number" => {
                self.leaf(Slot::owned(Kind::Float(Precision::AsWritten).into(), bounds(unread)))
            }
            "string" => self.leaf(string(unread)),
            "array" => self.list(unread),
            "object" => self.object(unread, false),
            _ => any(),
        }
    }

    fn list(&mut self, unread: &mut Unread<'s>) -> Slot {
        let count = unread.count("minItems", "maxItems");
        let is_whole = |prefix: &&Vec<Value>| count == Some((prefix.len(), prefix.len()));
        if let Some(prefix) = ["prefixItems", "items"]
            .into_iter()
            .find_map(|keyword| unread.take(keyword, |prefix| prefix.as_array().filter(is_whole)))
        {
            unread.read.extend(["items", "additionalItems"]);
            return bare_slot(Kind::Tuple(
                prefix.iter().map(|element| self.slot(element)).collect(),
            ));
        }
        let prefix = ["prefixItems", "items"]
            .into_iter()
            .find_map(|keyword| Some((keyword, unread.take(keyword, Value::as_array)?)));
        let rest_keyword = if prefix.is_some_and(|(keyword, _)| keyword == "items") {
            "additionalItems"
        } else {
            "items"
        };
        let prefix = prefix.map_or(&[][..], |(_, prefix)| prefix);
        let (mut min, mut max) = count.unwrap_or((0, usize::MAX));
        let rest = unread.take(rest_keyword, Some).unwrap_or(&Value::Null);
        if rest == false {
            (min, max) = (min.min(prefix.len()), max.min(prefix.len()));
        }
        let prefix = prefix.iter().map(|element| self.slot(element)).collect();
        let list = Kind::List(List { prefix, ..List::new(child(self.slot(rest)), None, false) });
        match (min, max) {
            (0, usize::MAX) => bare_slot(list),
            _ => Slot::owned(list.into(), Rules::new().items(min, max)),
        }
    }

    fn object(&mut self, unread: &mut Unread<'s>, or_any_other: bool) -> Slot {
        let has_patterns = unread.schema.contains_key("patternProperties");
        let others =
            unread.take("additionalProperties", |others| (!has_patterns).then_some(others));
        let fields = self.fields(unread);
        let unknown = match others {
            Some(Value::Bool(false)) => Unknown::Deny,
            _ => Unknown::Keep(self.slot(others.unwrap_or(&Value::Null))),
        };
        bare_slot(match unknown {
            Unknown::Keep(values) if fields.is_empty() && !or_any_other => {
                let keys = unread.take("propertyNames", |names| self.listed_keys(names));
                unread.take("propertyNames", |names| {
                    (*names == json!({"type": "string"})).then_some(())
                });
                Kind::Map {
                    key: keys.map_or_else(|| Kind::Text.into(), child),
                    value: child(values),
                }
            }
            unknown => {
                let mut object = Object::owned(fields, unknown).or_any_other(or_any_other);
                object.invites_others =
                    has_patterns || others.is_some_and(|others| others != false);
                Kind::Object(object)
            }
        })
    }

    /// The keys of a map, if they are a choice.
    fn listed_keys(&self, names: &Value) -> Option<Slot> {
        let names = names["$ref"].as_str().map_or(Some(names), |to| self.resolve(to))?;
        constants(names["enum"].as_array().filter(|keys| keys.iter().all(Value::is_string))?)
    }

    pub(super) fn fields(&mut self, unread: &mut Unread<'s>) -> Vec<Field> {
        let properties = unread.take("properties", Value::as_object);
        let required = unread
            .take("required", Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        let is_required: HashSet<&str> = required.clone().collect();
        let undescribed = required
            .filter(|key| properties.is_none_or(|properties| !properties.contains_key(*key)));
        let described =
            properties.into_iter().flatten().map(|(key, schema)| (key.as_str(), schema));
        let others = unread.schema.get("additionalProperties").filter(|others| {
            others.is_object() && !unread.schema.contains_key("patternProperties")
        });
        let all = described.chain(undescribed.map(|key| (key, others.unwrap_or(&Value::Null))));
        self.field_count += all.clone().count();
        let all = all.take(if self.field_count > MAX_FIELDS { 0 } else { usize::MAX });
        all.map(|(key, schema)| self.field(key, schema, is_required.contains(key))).collect()
    }

    fn field(&mut self, key: &str, schema: &'s Value, is_required: bool) -> Field {
        let text = |keyword: &str| schema[keyword].as_str().unwrap_or_default();
        let given =
            |value: Option<&Value>| value.map(|value| Preset::Given(Arc::new(value.clone())));
        let labels = Labels {
            // pydantic makes a title of every key, which says nothing new.
            label: Some(text("title"))
                .filter(|title| !crate::shape::folds_equal(title, key))
                .unwrap_or_default()
                .into(),
            aliases: schema["x-aliases"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|alias| Some(alias.as_str()?.into()))
                .collect(),
            description: text("description").into(),
            example: given(schema["examples"].get(0)),
            default: given(schema.get("default")),
            ..Labels::NONE.clone()
        };
        let slot = self.undescribed(schema);
        let takes_null = self.admits_null(schema, UNION_NESTING);
        let presence = match (is_required, takes_null) {
            (true, true) => Presence::Nullable,
            (true, false) => Presence::Required,
            (false, _) => Presence::Omittable,
        };
        Field { takes_null, verbatim: true, ..Field::owned(key, slot, labels, presence) }
    }

    /// Whether the schema names `null` as a value. Definitions are not ready to be asked yet.
    fn admits_null(&self, schema: &Value, levels: usize) -> bool {
        let listed = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
        let target = schema["$ref"].as_str().and_then(|reference| self.resolve(reference));
        let inner_levels = if target.is_some() { levels / 2 } else { levels };
        schema["type"] == "null"
            || schema.get("const") == Some(&Value::Null)
            || listed("type").any(|name| name == "null")
            || listed("enum").any(Value::is_null)
            || levels > 0
                && listed("anyOf")
                    .chain(listed("oneOf"))
                    .chain(target)
                    .any(|inner| self.admits_null(inner, inner_levels))
    }
}

fn string(unread: &mut Unread<'_>) -> Slot {
    if formats::implies_pattern(unread.schema) {
        unread.read.push("pattern");
    }
    if let Some(format) = formats::of(unread.schema) {
        unread.read.push("format");
        return bare_slot(Kind::Formatted(format));
    }
    let rules = match unread.count("minLength", "maxLength") {
        None if unread.schema.get("format").is_some_and(formats::needs_text) => Rules::new(),
        None => Rules::new().allow_empty(),
        Some((0, max)) => Rules::new().allow_empty().length(0, max),
        Some((min, max)) => Rules::new().length(min, max),
    };
    Slot::owned(Kind::Text.into(), rules)
}

fn bounds(unread: &mut Unread<'_>) -> Rules {
    // A number's format, such as `uint32`, is about a type in some other program.
    unread.read.push("format");
    let mut edge = |inclusive, exclusive| {
        // In draft 4, the exclusive keyword is a flag beside the other. The check sees to that.
        [(exclusive, false), (inclusive, true)].into_iter().find_map(|(keyword, is_inclusive)| {
            unread.take(keyword, |limit| {
                let limit = Number::from_json(limit.as_number()?);
                Some(
                    (limit.to_f64().abs() != document::JAVASCRIPT_MAX)
                        .then_some((Limit::Number(limit), is_inclusive)),
                )
            })?
        })
    };
    let (lower, upper) = (edge("minimum", "exclusiveMinimum"), edge("maximum", "exclusiveMaximum"));
    Rules::between(lower, upper)
}
