//! The keywords for one value's rules. What a dialect can't take goes into the description.

use serde_json::{Map, Value, json};

use super::dialect::Dialect;
use crate::report::{Expected, Phrase, ValueType, quote};
use crate::shape::wording::Wording;
use crate::shape::{Bound, Count, Kind, Number, View};

/// One schema under construction.
pub(super) struct Keywords<'d> {
    pub dialect: &'d Dialect,
    pub wording: Wording,
    pub schema: Map<String, Value>,
    /// Sentences for the description.
    pub told: Vec<String>,
}

impl<'d> Keywords<'d> {
    pub fn new(dialect: &'d Dialect, wording: Wording) -> Self {
        Self { dialect, wording, schema: Map::new(), told: Vec::new() }
    }

    pub fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        self.schema.insert(keyword.to_owned(), value.into());
    }

    pub fn tell(&mut self, rule: &Expected) {
        self.told.push(self.wording.say(Phrase::Rule(rule)));
    }

    pub fn finish(mut self) -> Value {
        if !self.told.is_empty() {
            let description = self.wording.join(std::mem::take(&mut self.told));
            self.set("description", description);
        }
        Value::Object(self.schema)
    }

    pub fn allow_only(&mut self, mut values: Vec<Value>) {
        match values.pop_if(|_| self.dialect.has_const) {
            Some(only) if values.is_empty() => self.set("const", only),
            last => self.set("enum", Value::from_iter(values.into_iter().chain(last))),
        }
    }

    /// `needs_text` is for a field, where `""` would mean that it is missing.
    pub fn scalar(&mut self, view: View<'_>, needs_text: bool) {
        let (rules, of) = (view.scoped.rules, view.value_type());
        let name = match of {
            ValueType::Null => "null",
            ValueType::Bool => "boolean",
            ValueType::Integer => "integer",
            ValueType::Number => "number",
            _ => "string",
        };
        self.set("type", name);
        if rules.in_source {
            self.told.push(self.wording.say(Phrase::InSource));
            if self.dialect.is_standard {
                self.set(super::IN_SOURCE, true);
            }
        }
        rules.format.into_iter().for_each(|name| self.format(name, Phrase::NamedFormat(name)));
        match view.shape.kind {
            Kind::Bool if !self.dialect.has_const => {
                rules.one_of().iter().for_each(|rule| self.tell(rule))
            }
            _ if !rules.allowed.is_empty() => {
                self.allow_only(rules.allowed.iter().map(|value| value.to_json()).collect())
            }
            Kind::Integer { .. } | Kind::Float(_) => self.bounds(view),
            Kind::Text => self.text(view, needs_text),
            Kind::Formatted(_) => self.formatted(view),
            _ => {}
        }
    }

    fn bounds(&mut self, view: View<'_>) {
        let (rules, of) = (view.scoped.rules, view.value_type());
        let of_type = match view.shape.kind {
            Kind::Integer { min, max } => [
                (min > i64::MIN.into()).then_some(min),
                (max < i64::MAX as u128).then_some(max as i128),
            ],
            _ => [None; 2],
        };
        let takes_bounds = if of == ValueType::Integer {
            self.dialect.integer_bounds
        } else {
            self.dialect.float_bounds
        };
        let sides = [
            (&rules.lower, "minimum", "exclusiveMinimum", 1),
            (&rules.upper, "maximum", "exclusiveMaximum", -1),
        ];
        let mut is_exact = takes_bounds;
        for ((bound, inclusive_keyword, exclusive_keyword, inward), of_type) in
            sides.into_iter().zip(of_type).filter(|_| takes_bounds)
        {
            let bound = bound
                .as_ref()
                .and_then(|Bound { limit, inclusive }| Some((limit.number()?, *inclusive)));
            let (keyword, limit) = match bound
                .or(of_type.map(|limit| (Number::Signed(limit), true)))
            {
                None => continue,
                Some((limit, true)) => (inclusive_keyword, limit),
                Some((limit, false)) if self.dialect.exclusive_bounds => (exclusive_keyword, limit),
                Some((limit, false)) => {
                    let next = limit
                        .to_i128()
                        .filter(|_| of == ValueType::Integer)
                        .map(|limit| Number::Signed(limit + inward));
                    is_exact &= next.is_some();
                    (inclusive_keyword, next.unwrap_or(limit))
                }
            };
            // `0` reads better than `0.0`, and is the same bound.
            let whole = Some(limit.to_f64())
                .filter(|float| float.fract() == 0.0 && float.abs() < 1e15)
                .map(|float| json!(float as i64));
            match whole.unwrap_or_else(|| limit.to_json()) {
                number @ Value::Number(_) => self.set(keyword, number),
                _ => is_exact = false,
            }
        }
        rules.range(of).filter(|_| !is_exact).iter().for_each(|rule| self.tell(rule));
    }

    fn text(&mut self, view: View<'_>, needs_text: bool) {
        let rules = view.scoped.rules;
        if let Some(pattern) = &rules.pattern {
            self.pattern(pattern.source());
        }
        // llama.cpp ignores lengths beside a pattern, and builds one grammar rule for each character.
        let fits = self.dialect.is_standard
            || !self.schema.contains_key("pattern")
                && rules.length.limit().unwrap_or(rules.length.min) <= 1000;
        if self.dialect.lengths && fits {
            let min = rules.length.min.max(usize::from(needs_text && !rules.allow_empty));
            self.count(Count { min, ..rules.length }, "minLength", "maxLength");
        } else if rules.length != Count::ANY {
            self.tell(&rules.length.of_characters());
        }
    }

    fn pattern(&mut self, pattern: &str) {
        if self.dialect.patterns.admit(pattern) {
            self.set("pattern", pattern)
        } else {
            self.tell(&Expected::Pattern(pattern.into()))
        }
    }

    fn format(&mut self, name: &str, in_words: Phrase<'_>) {
        if self.dialect.is_standard && !name.is_empty() || self.dialect.formats.contains(&name) {
            self.set("format", name);
        } else {
            self.told.push(self.wording.say(in_words));
        }
    }

    fn formatted(&mut self, view: View<'_>) {
        let of = view.value_type();
        // JSON Schema's `time` and `date-time` have an offset, so the local ones get a pattern.
        let (format, pattern) = match of {
            ValueType::Date => ("date", ""),
            ValueType::Instant => ("date-time", ""),
            ValueType::Uuid => ("uuid", ""),
            ValueType::Url => ("uri", ""),
            ValueType::Ipv4Address => ("ipv4", ""),
            ValueType::Ipv6Address => ("ipv6", ""),
            ValueType::IpAddress | ValueType::SocketAddress => ("", ""),
            ValueType::Time => ("partial-time", "^[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?$"),
            ValueType::DateTime => (
                "partial-date-time",
                "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?$",
            ),
            _ => ("decimal", "^-?(0|[1-9][0-9]*)([.][0-9]+)?$"),
        };
        self.format(format, Phrase::Format(of));
        if !pattern.is_empty() && self.dialect.patterns.admit(pattern) {
            self.set("pattern", pattern);
        }
        view.scoped.rules.range(of).iter().for_each(|rule| self.tell(rule));
    }

    pub fn count(&mut self, count: Count, min_keyword: &str, max_keyword: &str) {
        if count.min > 0 {
            self.set(min_keyword, count.min);
        }
        count.limit().into_iter().for_each(|max| self.set(max_keyword, max));
    }

    pub fn items(&mut self, count: Count) {
        let max = self
            .dialect
            .max_items
            .filter(|most| count.max <= *most)
            .map_or(usize::MAX, |_| count.max);
        let taken = Count { min: count.min.min(self.dialect.min_items), max };
        self.count(taken, "minItems", "maxItems");
        if taken != count {
            self.tell(&count.of_items());
        }
    }

    /// The keywords of an imported schema that its shape does not model.
    pub fn imported(&mut self, view: View<'_>) {
        for (keyword, value) in
            view.scoped.rules.keywords.iter().filter(|_| view.scoped.is_outermost())
        {
            match (keyword.as_str(), value.as_str()) {
                ("multipleOf", _)
                    if self.dialect.multiple_of
                        && !matches!(view.shape.kind, Kind::Formatted(_)) =>
                {
                    self.set(keyword, value.clone())
                }
                ("pattern", Some(pattern)) => self.pattern(pattern),
                ("format", Some(format)) if self.dialect.formats.contains(&format) => {
                    self.set("format", format)
                }
                _ => self.tell(&Expected::Keyword(quote::member(keyword, value))),
            }
        }
    }
}
