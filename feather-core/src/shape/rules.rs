//! The rules that a field puts on its value.

use std::cmp::Ordering;
use std::sync::Arc;

use serde_json::Value;

use super::{Labels, Named, Number, Pattern, Shape, Shared, Text};
use crate::report::{Edge, Expected, Issue, IssueCode, ValueType, quote};

#[derive(Clone)]
pub struct Rules {
    /// Integers and floats in these ranges surely pass, which is all that the hot path asks.
    sure_integers: (i64, i64),
    sure_floats: (f64, f64),
    has_text_rules: bool,
    pub allow_empty: bool,
    /// The value must stand in the source, where there is one.
    pub in_source: bool,
    pub items: Count,
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
    pub length: Count,
    pub allowed: Shared<[Allowed]>,
    pub pattern: Option<Pattern>,
    /// The name of the text's format, which is only told to the model.
    pub format: Option<&'static str>,
    /// For a field with a parser of its own, whether that takes a word such as `"none"`.
    pub takes_word: Option<fn(&str) -> bool>,
    /// serde reads the value, and its shape is only for show.
    pub is_opaque: bool,
    /// The shape of the derived type that is here, where rules inside it were added at run time.
    pub narrowed: Option<Arc<Shape>>,
    /// What is said about a value that has no key: a newtype's, or a tuple's element.
    pub labels: Shared<Labels>,
    /// A run-time schema's validators.
    pub checks: Shared<[Check]>,
    pub keyword_check: Option<KeywordCheck>,
    /// JSON Schema keywords that are enforced elsewhere, and only told to the model from here.
    pub keywords: Shared<[(String, Value)]>,
}

pub type Check = Arc<dyn Fn(&Value) -> Vec<Issue> + Send + Sync>;

/// Checks a value against an imported schema, and with `true` also describes each issue. Gives
/// `None` if that would take too long.
pub type KeywordCheck = Arc<dyn Fn(&Value, bool) -> Option<Vec<Issue>> + Send + Sync>;

/// A field's rules on their way down to its value. Counts and validators stop at the first list.
#[derive(Clone, Copy)]
pub struct ScopedRules<'a> {
    pub rules: &'a Rules,
    /// How many lists and maps they have passed through.
    pub lists: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Count {
    pub min: usize,
    pub max: usize,
}

#[derive(Clone)]
pub struct Bound {
    pub limit: Limit,
    pub inclusive: bool,
}

#[derive(Clone)]
pub enum Limit {
    Number(Number),
    Written(Shared<dyn Written>),
}

/// A date or the like, which can give its canonical text.
pub trait Written: Send + Sync {
    fn written(&self) -> String;
}

#[derive(Clone)]
pub enum Allowed {
    Text(Text),
    Limit(Limit),
    Bool(bool),
}

impl<'a> ScopedRules<'a> {
    pub const NONE: Self = Self::new(Rules::NONE);

    #[inline(always)]
    pub const fn new(rules: &'a Rules) -> Self {
        Self { rules, lists: 0 }
    }

    #[inline(always)]
    pub const fn for_elements(self) -> Self {
        Self { rules: self.rules, lists: self.lists + 1 }
    }

    /// The shape to read a derived type by, given its own.
    #[inline(always)]
    pub fn shape_or(self, own: &'a Shape) -> &'a Shape {
        self.rules.narrowed.as_deref().map_or(own, |narrowed| narrowed.if_same_type_as(own))
    }

    #[inline(always)]
    pub const fn is_outermost(self) -> bool {
        self.lists == 0
    }

    #[inline]
    pub fn has_checks(self) -> bool {
        self.is_outermost() && (!self.rules.checks.is_empty() || self.rules.keyword_check.is_some())
    }

    #[inline(always)]
    pub fn items(self) -> Count {
        if self.is_outermost() { self.rules.items } else { Count::ANY }
    }
}

impl Count {
    pub const ANY: Self = Self { min: 0, max: usize::MAX };

    pub const fn exactly(count: usize) -> Self {
        Self { min: count, max: count }
    }

    #[inline(always)]
    pub fn admits(self, count: usize) -> bool {
        self.min <= count && count <= self.max
    }

    pub fn limit(self) -> Option<usize> {
        (self.max < usize::MAX).then_some(self.max)
    }

    pub fn of_items(self) -> Expected {
        Expected::Items { min: self.min, max: self.limit() }
    }

    pub fn of_characters(self) -> Expected {
        Expected::Length { min: self.min, max: self.limit() }
    }
}

impl Limit {
    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Written(value) => value.written(),
        }
    }

    pub const fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Written(_) => None,
        }
    }
}

impl Written for String {
    fn written(&self) -> String {
        self.clone()
    }
}

impl Allowed {
    pub fn to_json(&self) -> Value {
        match self {
            Self::Text(text) => Value::from(&**text),
            Self::Limit(Limit::Number(number)) => number.to_json(),
            Self::Limit(limit) => limit.text().into(),
            Self::Bool(value) => (*value).into(),
        }
    }

    pub fn literal(&self) -> String {
        self.name().map_or_else(|| self.to_json().to_string(), quote::literal)
    }
}

impl Named for Allowed {
    #[inline]
    fn name(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// Assigns in a `const fn`, where the old value may not be dropped. Each rule is set once.
const fn assign<T>(place: &mut Option<T>, value: T) {
    std::mem::forget(place.replace(value));
}

#[expect(clippy::new_without_default, reason = "only constants and builders make these")]
impl Rules {
    pub const NONE: &'static Self = &Self::new();

    pub const fn new() -> Self {
        Self {
            sure_integers: (i64::MIN, i64::MAX),
            sure_floats: (f64::MIN, f64::MAX),
            has_text_rules: false,
            allow_empty: false,
            in_source: false,
            items: Count::ANY,
            lower: None,
            upper: None,
            length: Count::ANY,
            allowed: Shared::Static(&[]),
            pattern: None,
            format: None,
            takes_word: None,
            is_opaque: false,
            narrowed: None,
            labels: Shared::Static(Labels::NONE),
            checks: Shared::Static(&[]),
            keyword_check: None,
            keywords: Shared::Static(&[]),
        }
    }

    #[must_use]
    pub const fn above(mut self, limit: Limit, inclusive: bool) -> Self {
        let (integer, float) = Self::sure_edge(&limit, 1 - inclusive as i128, 1.0);
        if integer > self.sure_integers.0 as i128 {
            self.sure_integers.0 =
                if integer > i64::MAX as i128 { i64::MAX } else { integer as i64 };
        }
        self.sure_floats.0 = self.sure_floats.0.max(float);
        assign(&mut self.lower, Bound { limit, inclusive });
        self.doubt_integers_if(integer > i64::MAX as i128)
    }

    #[must_use]
    pub const fn below(mut self, limit: Limit, inclusive: bool) -> Self {
        let (integer, float) = Self::sure_edge(&limit, inclusive as i128 - 1, -1.0);
        if integer < self.sure_integers.1 as i128 {
            self.sure_integers.1 =
                if integer < i64::MIN as i128 { i64::MIN } else { integer as i64 };
        }
        self.sure_floats.1 = self.sure_floats.1.min(float);
        assign(&mut self.upper, Bound { limit, inclusive });
        self.doubt_integers_if(integer < i64::MIN as i128)
    }

    /// Each edge comes with whether it is inclusive.
    pub fn between(lower: Option<(Limit, bool)>, upper: Option<(Limit, bool)>) -> Self {
        let rules = lower
            .into_iter()
            .fold(Self::new(), |rules, (limit, inclusive)| rules.above(limit, inclusive));
        upper.into_iter().fold(rules, |rules, (limit, inclusive)| rules.below(limit, inclusive))
    }

    /// The integer and the float nearest to `limit` that surely pass it. `inward` is the sign of
    /// the way into the range, and `step` is that sign if the limit itself fails, else 0.
    const fn sure_edge(limit: &Limit, step: i128, inward: f64) -> (i128, f64) {
        let Some(number) = limit.number() else { return (0, 0.0) };
        let float = number.to_f64();
        let is_rounded = float.abs() >= (1u64 << 53) as f64;
        let nudged = if inward > 0.0 { float.next_up() } else { float.next_down() };
        let integer = match number.to_i128() {
            Some(integer) => integer.saturating_add(step),
            None => (float as i128).saturating_add(inward as i128),
        };
        (integer, if step != 0 || is_rounded { nudged } else { float })
    }

    const fn doubt_integers_if(mut self, doubt: bool) -> Self {
        if doubt {
            self.sure_integers = (i64::MAX, i64::MIN);
        }
        self
    }

    #[must_use]
    pub const fn length(mut self, min: usize, max: usize) -> Self {
        (self.length, self.has_text_rules) = (Count { min, max }, true);
        self
    }

    #[must_use]
    pub const fn items(mut self, min: usize, max: usize) -> Self {
        self.items = Count { min, max };
        self
    }

    #[must_use]
    pub const fn labelled(mut self, labels: &'static Labels) -> Self {
        self.labels.set(labels);
        self
    }

    #[must_use]
    pub const fn format(mut self, name: &'static str) -> Self {
        self.format = Some(name);
        self
    }

    #[must_use]
    pub const fn parsed(mut self, takes_word: fn(&str) -> bool, is_opaque: bool) -> Self {
        (self.takes_word, self.is_opaque) = (Some(takes_word), is_opaque);
        self
    }

    #[must_use]
    pub const fn allow_empty(mut self) -> Self {
        self.allow_empty = true;
        self
    }

    #[must_use]
    pub const fn in_source(mut self) -> Self {
        self.in_source = true;
        self.doubt_all()
    }

    #[must_use]
    pub const fn allowed(mut self, values: &'static [Allowed]) -> Self {
        self.allowed.set(values);
        self.doubt_all()
    }

    /// Sends every value past the hot path.
    const fn doubt_all(mut self) -> Self {
        (self.has_text_rules, self.sure_floats) = (true, (f64::MAX, f64::MIN));
        self.doubt_integers_if(true)
    }

    #[must_use]
    pub fn allowed_owned(self, values: impl IntoIterator<Item = Allowed>) -> Self {
        // A value listed twice would seem to be two that fold alike.
        let mut seen = std::collections::HashSet::new();
        let distinct = values.into_iter().filter(|value| seen.insert(value.literal()));
        Self { allowed: distinct.collect(), ..self.allowed(&[]) }
    }

    #[must_use]
    pub const fn pattern(mut self, pattern: Pattern) -> Self {
        assign(&mut self.pattern, pattern);
        self.has_text_rules = true;
        self
    }

    #[inline(always)]
    pub fn surely_admits_integer(&self, value: i64) -> bool {
        self.sure_integers.0 <= value && value <= self.sure_integers.1
    }

    #[inline(always)]
    pub fn surely_admits_float(&self, value: f64) -> bool {
        self.sure_floats.0 <= value && value <= self.sure_floats.1
    }

    #[inline(always)]
    pub fn surely_admits_text(&self, text: &str) -> bool {
        !self.has_text_rules || !self.in_source && self.admits_text(text)
    }

    pub fn admits_text(&self, text: &str) -> bool {
        self.broken_by_text(text).is_none()
    }

    pub fn broken_by_text(&self, text: &str) -> Option<IssueCode> {
        // A character has one to four bytes, so most lengths need no counting.
        let sure_length =
            self.length.admits(text.len()) && self.length.admits(text.len().div_ceil(4));
        if !self.allowed.is_empty()
            && !self
                .allowed
                .iter()
                .any(|value| value.name().is_some_and(|name| crate::syntax::scan::same(name, text)))
        {
            Some(IssueCode::NotAllowed)
        } else if !sure_length && !self.length.admits(text.chars().count()) {
            Some(IssueCode::Length)
        } else {
            self.pattern
                .as_ref()
                .filter(|pattern| !pattern.matches(text))
                .map(|_| IssueCode::Pattern)
        }
    }

    /// `compare` orders the value against a limit.
    pub fn broken_by(&self, compare: impl Fn(&Limit) -> Option<Ordering>) -> Option<IssueCode> {
        let passes = |bound: &Option<Bound>, side| {
            bound.as_ref().is_none_or(|Bound { limit, inclusive }| {
                compare(limit).is_some_and(|order| order == side || *inclusive && order.is_eq())
            })
        };
        let is_value = |allowed: &Allowed| match allowed {
            Allowed::Limit(limit) => compare(limit) == Some(Ordering::Equal),
            _ => false,
        };
        if !self.allowed.is_empty() && !self.allowed.iter().any(is_value) {
            Some(IssueCode::NotAllowed)
        } else if !passes(&self.lower, Ordering::Greater) || !passes(&self.upper, Ordering::Less) {
            Some(IssueCode::OutOfRange)
        } else {
            None
        }
    }

    pub fn broken_by_number(&self, value: Number) -> Option<IssueCode> {
        self.broken_by(|limit| value.compare(limit.number()?))
    }

    pub fn admits_bool(&self, value: bool) -> bool {
        self.allowed.is_empty()
            || self.allowed.iter().any(|allowed| matches!(allowed, Allowed::Bool(b) if *b == value))
    }

    pub fn one_of(&self) -> Option<Expected> {
        (!self.allowed.is_empty())
            .then(|| Expected::OneOf(self.allowed.iter().map(Allowed::literal).collect()))
    }

    pub fn range(&self, of: ValueType) -> Option<Expected> {
        let edge = |bound: &Bound| Edge { value: bound.limit.text(), inclusive: bound.inclusive };
        let (lower, upper) = (self.lower.as_ref().map(edge), self.upper.as_ref().map(edge));
        (lower.is_some() || upper.is_some()).then_some(Expected::Range { of, lower, upper })
    }
}
