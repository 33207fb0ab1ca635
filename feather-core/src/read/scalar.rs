//! Numbers, bools and text, with their coercions and rules.

use std::borrow::Cow;

use super::{Reader, coerce, dates};
use crate::report::{Edge, Expected, IssueCode, RepairKind, ValueType};
use crate::shape::{Format, Kind, Limit, Misread, Named, Number, Precision, Rules, View, Written};
use crate::syntax::escapes::Use;
use crate::syntax::{Step, Token, number};

impl<'a> Reader<'a> {
    /// A well-formed integer that passes its rules and `fits`. Leaves anything else alone.
    #[inline(always)]
    pub(super) fn plain_integer<T>(
        &mut self,
        rules: &Rules,
        fits: impl FnOnce(i64) -> Option<T>,
    ) -> Option<T> {
        let (value, end) = self
            .short_integer()
            .or_else(|| self.long_integer())
            .filter(|(value, _)| rules.surely_admits_integer(*value))?;
        let value = fits(value)?;
        self.pos = end;
        Some(value)
    }

    /// A well-formed float that passes its rules. Leaves anything else alone.
    #[inline(always)]
    pub(super) fn plain_float<T>(
        &mut self,
        rules: &Rules,
        exact: impl FnOnce(number::Short) -> Option<T>,
    ) -> Option<T>
    where
        T: Copy + Into<f64> + std::str::FromStr,
    {
        let (value, end) =
            match self.short_number().and_then(|(number, end)| Some((exact(number)?, end))) {
                Some(short) => short,
                None => self
                    .long_number()
                    .and_then(|text| Some((text.parse().ok()?, self.pos + text.len())))?,
            };
        rules.surely_admits_float(value.into()).then(|| {
            self.pos = end;
            value
        })
    }

    #[inline(always)]
    pub(super) fn plain_bool(&mut self, rules: &Rules) -> Option<bool> {
        let value = self.peek() == b't';
        (rules.allowed.is_empty() && (self.literal(b"true") || self.literal(b"false")))
            .then_some(value)
    }

    /// The scalar that is here, and where it starts.
    pub(super) fn scalar(&mut self, view: View<'a>, using: Use) -> Step<(Token<'a>, usize)> {
        let at = self.pos;
        if self.at_container() { self.wrong_type(view) } else { Ok((self.token(using)?, at)) }
    }

    /// An integer or a float, as the shape says.
    #[inline(never)]
    pub(super) fn number(&mut self, view: View<'a>) -> Step<Number> {
        let (token, at) = self.scalar(view, Use::Name)?;
        let score = coerce::score(token.text(), view.scoped.rules).map(Token::Word);
        let settled = self.with_decimal_mark(view, &token);
        let loose = score.or(settled.as_deref().map(Token::Word));
        let written = loose.as_ref().unwrap_or(&token);
        let read = match view.shape.kind {
            Kind::Float(precision) => float(written, precision),
            Kind::Integer { min, max } => integer(written).and_then(|(value, coerced)| {
                let in_type = value.compare(Number::Signed(min)).is_some_and(|order| order.is_ge())
                    && value.compare(Number::Unsigned(max)).is_some_and(|order| order.is_le());
                in_type.then_some((value, coerced)).ok_or(Misread::OutOfRange)
            }),
            _ => Err(Misread::WrongType),
        };
        let value = self.accept(view, &token, at, read)?;
        let broken = view
            .scoped
            .rules
            .broken_by_number(value)
            .or_else(|| self.broken_by_source(view, &|| value.to_string()));
        match broken {
            Some(code) => self.refuse(at, &token, code, || view.expected()),
            None => Ok(value),
        }
    }

    /// The code for a value that must stand in the source and does not. Choices are not looked for.
    pub(super) fn broken_by_source(
        &self,
        view: View<'_>,
        value: &dyn Fn() -> String,
    ) -> Option<IssueCode> {
        let rules = view.scoped.rules;
        let source =
            self.options.source.as_ref().filter(|_| rules.in_source && rules.allowed.is_empty())?;
        source
            .spans(view.value_type(), &value(), self.options)?
            .is_empty()
            .then_some(IssueCode::NotInSource)
    }

    /// The number that `token` is under the caller's decimal mark, where that makes a difference.
    fn with_decimal_mark(&self, view: View<'_>, token: &Token<'_>) -> Option<String> {
        let mark = self.options.decimal_mark.filter(|_| !self.is_strict())?;
        let is_open = match (token, view.value_type()) {
            (Token::Number(json), ValueType::Integer) => coerce::integer_from_json(json).is_ok(),
            (Token::Number(_), _) => false,
            (_, of) => matches!(of, ValueType::Integer | ValueType::Number | ValueType::Decimal),
        };
        coerce::with_decimal_mark(token.text(), mark).filter(|_| is_open)
    }

    /// Whether `token` is a float that has lost digits which `view` would have kept.
    fn may_be_rounded(&self, view: View<'_>, token: &Token<'_>) -> bool {
        let (Token::Number(json), true) = (token, self.options.has_parsed_floats) else {
            return false;
        };
        let digits =
            || json.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
        json.contains(['.', 'e'])
            && match view.shape.kind {
                Kind::Float(_) => false,
                Kind::Text => true,
                _ => digits() > 15 || json.parse().is_ok_and(|float: f64| float.abs() >= 1e15),
            }
    }

    /// Notes the coercion that a value took, or the reason that there is no value.
    fn accept<T>(
        &mut self,
        view: View<'a>,
        token: &Token<'_>,
        at: usize,
        read: Result<(T, bool), Misread>,
    ) -> Step<T> {
        let code = match read {
            _ if self.may_be_rounded(view, token) => IssueCode::WrongType,
            Ok((value, coerced)) if !coerced || self.coerces(at) => return Ok(value),
            Err(Misread::OutOfRange) => {
                return self.refuse(at, token, IssueCode::OutOfRange, || full_range(view));
            }
            Err(Misread::TwoReadings) => IssueCode::TwoReadings,
            _ => IssueCode::WrongType,
        };
        self.refuse(at, token, code, || view.expected())
    }

    #[inline(never)]
    pub(super) fn boolean(&mut self, view: View<'a>) -> Step<bool> {
        let (token, at) = self.scalar(view, Use::Name)?;
        let read = match token {
            Token::Bool(value, _) => Ok((value, false)),
            _ => coerce::boolean(token.text()).map(|value| (value, true)).ok_or(Misread::WrongType),
        };
        match self.accept(view, &token, at, read)? {
            value if view.scoped.rules.admits_bool(value) => Ok(value),
            _ => self.refuse(at, &token, IssueCode::NotAllowed, || view.expected()),
        }
    }

    pub(super) fn null(&mut self, view: View<'a>) -> Step {
        match self.scalar(view, Use::Name)? {
            (Token::Null(_), _) => Ok(()),
            (token, at) => self.refuse(at, &token, IssueCode::WrongType, || view.expected()),
        }
    }

    /// Well-formed text that passes its rules. Leaves anything else alone.
    #[inline(always)]
    pub(super) fn plain_text(&mut self, rules: &Rules) -> Option<&'a str> {
        let start = self.pos;
        let text = self.plain_string()?;
        if rules.surely_admits_text(text) {
            return Some(text);
        }
        self.pos = start;
        None
    }

    /// Text that takes little more work than `plain_text`.
    #[inline(always)]
    fn nearly_plain_text(&mut self, rules: &Rules) -> Option<String> {
        let start = self.pos;
        let text = self.single_quoted_string().map(owned).or_else(|| self.escaped_string())?;
        if !rules.surely_admits_text(&text) {
            self.pos = start;
            return None;
        } else if self.byte(start) == b'\'' {
            self.repaired(RepairKind::Quotes, start);
        }
        Some(text)
    }

    /// Text that `plain_text` would not read.
    #[inline(never)]
    pub(super) fn text(&mut self, view: View<'a>) -> Step<String> {
        self.nearly_plain_text(view.scoped.rules).map_or_else(|| self.irregular_text(view), Ok)
    }

    #[inline(never)]
    fn irregular_text(&mut self, view: View<'a>) -> Step<String> {
        let (rules, at) = (view.scoped.rules, self.pos);
        if self.at_container() {
            return self.wrong_type(view);
        }
        let token =
            self.irregular_token(if rules.allowed.is_empty() { Use::Text } else { Use::Name })?;
        // A long list of choices is searched from its start.
        self.spend(rules.allowed.len() / 4)?;
        let chosen = (!rules.allowed.is_empty())
            .then(|| coerce::choice(&rules.allowed, token.text()))
            .flatten();
        let chosen = chosen.and_then(|found| rules.allowed[found.index()].name());
        let coerced = !token.is_text() || chosen.is_some_and(|name| name != token.text());
        let is_null = matches!(token, Token::Null(_)) && chosen.is_none();
        let broken = rules
            .broken_by_text(chosen.unwrap_or(token.text()))
            .or_else(|| self.broken_by_source(view, &|| token.text().to_owned()));
        let code = match broken {
            _ if is_null || self.may_be_rounded(view, &token) => IssueCode::WrongType,
            Some(code) => code,
            None if coerced && !self.coerces(at) => {
                if token.is_text() {
                    IssueCode::NotAllowed
                } else {
                    IssueCode::WrongType
                }
            }
            None => {
                return Ok(match (chosen, token) {
                    (None, Token::Text(text)) => text.into_owned(),
                    (chosen, token) => chosen.unwrap_or(token.text()).to_owned(),
                });
            }
        };
        self.refuse(at, &token, code, || match (code, &rules.pattern) {
            (IssueCode::Length, _) => rules.length.of_characters(),
            (IssueCode::Pattern, Some(pattern)) => Expected::Pattern(pattern.source().to_owned()),
            _ => view.expected(),
        })
    }

    /// A date, a decimal or the like. `parse` also says whether it took a coercion.
    pub(super) fn formatted<T: Written>(
        &mut self,
        view: View<'a>,
        parse: impl Fn(&str) -> Result<(T, bool), Misread>,
        compare: impl Fn(&T, &Limit) -> Option<std::cmp::Ordering>,
    ) -> Step<T> {
        let (token, at) = self.scalar(view, Use::Text)?;
        let settled = self.with_decimal_mark(view, &token);
        let settled = settled.or_else(|| {
            let order = self.options.date_order.filter(|_| view.value_type().is_temporal())?;
            dates::with_order(token.text(), order)
        });
        let text = settled.as_deref().unwrap_or(token.text());
        let read = parse(text).map(|(value, coerced)| (value, coerced || settled.is_some()));
        let value = self.accept(view, &token, at, read)?;
        let sought = || with_own_offset(view, text).unwrap_or_else(|| value.written());
        let broken = view.scoped.rules.broken_by(|limit| compare(&value, limit));
        match broken.or_else(|| self.broken_by_source(view, &sought)) {
            Some(code) => self.refuse(at, &token, code, || view.expected()),
            None => Ok(value),
        }
    }

    pub(super) fn formatted_text(&mut self, view: View<'a>, format: &Format) -> Step<String> {
        let keeps_offsets = self.options.keeps_offsets;
        let parse = |text: &str| {
            let (normal, coerced) = (format.normalize)(text)?;
            Ok((
                keeps_offsets.then(|| with_own_offset(view, text)).flatten().unwrap_or(normal),
                coerced,
            ))
        };
        self.formatted(view, parse, |text, limit| (format.compare)(text, &limit.text()))
    }
}

/// An instant in the local time that `text` gives, which is what a source would show.
fn with_own_offset(view: View<'_>, text: &str) -> Option<String> {
    (view.value_type() == ValueType::Instant)
        .then(|| dates::to_iso(text, ValueType::Instant).ok())?
}

/// Like `to_owned`, which does not inline its allocation.
#[inline(always)]
pub(super) fn owned(text: &str) -> String {
    Box::<str>::from(text).into_string()
}

/// A number token in JSON's syntax.
pub(super) fn json_syntax<'t>(token: &Token<'t>) -> Option<Cow<'t, str>> {
    match token {
        Token::Number(json) => Some(Cow::Borrowed(json)),
        Token::LooseNumber(text) => number::from_loose(text).map(Cow::Owned),
        _ => None,
    }
}

/// The integer, and whether it took a coercion.
fn integer(token: &Token<'_>) -> Result<(Number, bool), Misread> {
    match json_syntax(token) {
        Some(json) if !json.contains(['.', 'e', 'E']) => {
            Ok((coerce::integer_from_json(&json)?, false))
        }
        // Bare or quoted, `2.000` may be two thousand. `2.500` is no integer as a bare number.
        Some(json) => {
            coerce::integer_from_json(&json).and(coerce::integer(&json)).map(|value| (value, true))
        }
        None => Ok((coerce::integer(token.text())?, true)),
    }
}

fn float(token: &Token<'_>, precision: Precision) -> Result<(Number, bool), Misread> {
    let (json, coerced) = match json_syntax(token) {
        Some(json) => (json, false),
        None => (coerce::decimal(token.text())?.into(), true),
    };
    let value = match precision {
        Precision::Single => json.parse().map(Number::Single).ok(),
        Precision::Double => json.parse().map(Number::Double).ok(),
        Precision::AsWritten => super::any::number(&json, false).as_ref().map(Number::from_json),
        Precision::Exact => {
            let digits = |json: &str| {
                json.split(['e', 'E'])
                    .next()
                    .unwrap_or_default()
                    .replace(['-', '.'], "")
                    .trim_matches('0')
                    .to_owned()
            };
            let number = super::any::number(&json, false)
                .filter(|number| digits(&number.to_string()) == digits(&json));
            Some(Number::from_json(&number.ok_or(Misread::WrongType)?))
        }
    };
    Ok((value.filter(|value| value.to_f64().is_finite()).ok_or(Misread::OutOfRange)?, coerced))
}

/// The field's bounds, or else its type's.
fn full_range(view: View<'_>) -> Expected {
    let (min, max) = match view.shape.kind {
        Kind::Integer { min, max } => (min, max),
        Kind::Float(Precision::AsWritten) => (i64::MIN.into(), u64::MAX.into()),
        _ => return view.expected(),
    };
    match (view.expected(), range_of(min, max)) {
        (Expected::Range { of, lower, upper }, Expected::Range { lower: min, upper: max, .. }) => {
            Expected::Range { of, lower: lower.or(min), upper: upper.or(max) }
        }
        (Expected::Type(_), of_type) => of_type,
        (allowed, _) => allowed,
    }
}

pub(super) fn range_of(min: i128, max: u128) -> Expected {
    let edge = |value: String| Some(Edge { value, inclusive: true });
    Expected::Range {
        of: ValueType::Integer,
        lower: edge(min.to_string()),
        upper: edge(max.to_string()),
    }
}
