//! Any JSON, as a `serde_json::Value`.

use std::borrow::Cow;

use serde_json::map::Entry;
use serde_json::{Map, Number, Value};

use super::{Reader, coerce, long_integer, scalar};
use crate::report::{Cause, Expected, IssueCode, ValueType};
use crate::shape::{Kind, Rules, ScopedRules, Shape};
use crate::syntax::escapes::Use;
use crate::syntax::{Step, Token, Within, number};

pub(super) const ANY: &Shape = &Shape::new(Kind::Any);

/// A scalar of no declared type.
pub(super) enum Scalar<'a> {
    Text(Cow<'a, str>),
    /// In JSON's syntax.
    Number(Cow<'a, str>),
    Bool(bool),
    Null,
}

impl<'a> Reader<'a> {
    pub(super) fn any(&mut self) -> Step<Value> {
        if let Some(text) = self.plain_string() {
            Ok(Value::String(scalar::owned(text)))
        } else if let Some(number) = self.plain_json_number(Rules::NONE) {
            Ok(Value::Number(number))
        } else if self.at_opener(Within::Object) {
            self.any_object().map(Value::Object)
        } else if self.at_list() {
            self.any_list().map(Value::Array)
        } else {
            self.other_scalar()
        }
    }

    /// A short number that passes its rules, as serde_json would read it.
    #[inline(always)]
    pub(super) fn plain_json_number(&mut self, rules: &Rules) -> Option<Number> {
        let (number, end) = self.short_number()?;
        let value = match number.to_i64() {
            Some(integer) if integer != 0 || !number.negative => {
                rules.surely_admits_integer(integer).then(|| integer.into())
            }
            _ => number
                .to_f64()
                .filter(|float| rules.surely_admits_float(*float))
                .and_then(Number::from_f64),
        };
        value.inspect(|_| self.pos = end)
    }

    #[inline(never)]
    pub(super) fn any_object(&mut self) -> Step<Map<String, Value>> {
        let mut members = Map::new();
        self.map(ANY, ScopedRules::NONE, |reader, _, _, key| {
            Ok(insert_new(&mut members, scalar::owned(key.text), reader.any()?))
        })?;
        Ok(members)
    }

    #[inline(never)]
    fn any_list(&mut self) -> Step<Vec<Value>> {
        let mut items = Vec::new();
        self.list(ANY, ScopedRules::NONE, |reader, _, _, _| {
            reader.any().map(|item| items.push(item))
        })?;
        Ok(items)
    }

    #[inline(never)]
    fn other_scalar(&mut self) -> Step<Value> {
        let at = self.pos;
        Ok(match self.untyped_scalar()? {
            Scalar::Text(text) => Value::String(text.into_owned()),
            Scalar::Bool(value) => Value::Bool(value),
            Scalar::Null => Value::Null,
            Scalar::Number(json) => Value::Number(
                long_integer::parse(&json).map_or_else(|| self.json_number(&json, at), Ok)?,
            ),
        })
    }

    /// The number that was read from `at`, unless a `Value` would round it.
    pub(super) fn json_number(&mut self, json: &str, at: usize) -> Step<Number> {
        let expected = || {
            let range = scalar::range_of(i64::MIN.into(), u64::MAX.into());
            Expected::Either(vec![range, Expected::Type(ValueType::Text)])
        };
        number(json, self.is_strict()).map_or_else(
            || self.refuse(at, &Token::Number(json), IssueCode::OutOfRange, expected),
            Ok,
        )
    }

    #[inline]
    pub(super) fn untyped_scalar(&mut self) -> Step<Scalar<'a>> {
        let at = self.pos;
        if self.literal(b"null") {
            return Ok(Scalar::Null);
        } else if self.literal(b"true") || self.literal(b"false") {
            return Ok(Scalar::Bool(self.byte(at) == b't'));
        }
        Ok(match self.token(Use::Text)? {
            Token::Text(text) => Scalar::Text(text),
            // With no type to go by, `1/2` may be a number or text. `2,500` reads as if quoted.
            Token::Word(word) if !word.contains(',') && may_be_number(word) => {
                return self.fail(Cause::UnquotedText, at);
            }
            // As in `display: none`.
            Token::Null("none") => return self.fail(Cause::UnquotedText, at),
            // It may as well be a telephone number.
            Token::LooseNumber(text)
                if text.strip_prefix('+').is_some_and(|digits| {
                    digits.len() >= 7 && digits.bytes().all(|b| b.is_ascii_digit())
                }) =>
            {
                return self.fail(Cause::UnquotedText, at);
            }
            Token::Word(word) => Scalar::Text(word.into()),
            Token::Bool(value, _) => Scalar::Bool(value),
            Token::Null(_) => Scalar::Null,
            number => Scalar::Number(scalar::json_syntax(&number).unwrap_or_default()),
        })
    }
}

pub(super) fn insert_new(members: &mut Map<String, Value>, key: String, value: Value) -> bool {
    match members.entry(key) {
        Entry::Vacant(entry) => {
            entry.insert(value);
            true
        }
        Entry::Occupied(_) => false,
    }
}

fn may_be_number(word: &str) -> bool {
    let is_date = word.len() == 10 && word.matches('-').count() == 2;
    let is_arithmetic =
        !is_date && word.bytes().all(|byte| b"0123456789+-*/()., _".contains(&byte));
    let is_hex =
        word.strip_prefix("0x").is_some_and(|digits| u128::from_str_radix(digits, 16).is_ok());
    is_arithmetic
        || is_hex
        || coerce::integer(word).is_ok()
        || number::is_json(word.trim_end_matches(['e', 'E', '+', '-']))
}

/// A JSON number as a `Value` holds it. An integer that it would round is refused, unless `rounds`.
pub(super) fn number(json: &str, rounds: bool) -> Option<Number> {
    let is_integer = !json.contains(['.', 'e', 'E']) && json != "-0";
    if is_integer && let Some(integer) = json.parse().ok().and_then(Number::from_i128) {
        return Some(integer);
    }
    let float: f64 = json.parse().ok()?;
    Number::from_f64(float).filter(|_| !is_integer || rounds || float.to_string() == json)
}
