//! Integers past 64 bits, which a `Value` holds only where the program has turned on serde_json's
//! `arbitrary_precision`.

use serde_json::Number;

use super::{Reader, coerce, scalar};
use crate::report::IssueCode;
use crate::shape::{self, Kind, Precision, View};
use crate::syntax::Step;
use crate::syntax::escapes::Use;

/// Converting more digits takes quadratic time, and Python has the same limit.
const MAX_DIGITS: usize = 4300;

#[inline]
fn are_held() -> bool {
    Number::from_u128(u128::MAX).is_some()
}

/// `json`, if it is such an integer.
pub fn parse(json: &str) -> Option<Number> {
    let digits = json.trim_start_matches('-');
    let is_long = (19..=MAX_DIGITS).contains(&digits.len())
        && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_long && are_held()).then(|| json.parse().ok())?
}

impl<'a> Reader<'a> {
    /// Reads one that passes its rules, where JSON Schema sets no width. Leaves anything else alone.
    pub(super) fn unbounded_integer(&mut self, view: View<'a>) -> Step<Option<Number>> {
        let is_unbounded = match view.shape.kind {
            Kind::Integer { min, max } => (min, max) == (i64::MIN.into(), u64::MAX.into()),
            _ => matches!(view.shape.kind, Kind::Float(Precision::AsWritten)),
        };
        if !is_unbounded || !are_held() || self.at_container() {
            return Ok(None);
        }
        let (start, token) = (self.checkpoint(), self.token(Use::Name)?);
        let json = scalar::json_syntax(&token).or_else(|| {
            Some(
                coerce::integer_json(token.text()).ok().filter(|_| self.coerces(start.pos))?.into(),
            )
        });
        let Some(number) = json.as_deref().and_then(parse) else {
            return self.rewind(&start).map(|()| None);
        };
        let float: f64 = number.to_string().parse().unwrap_or(f64::NAN);
        // Past 128 bits a bound is only a float, so the integer must pass on both sides of its own.
        let near = number
            .as_i128()
            .map_or([float.next_down(), float.next_up()].map(shape::Number::Double), |exact| {
                [shape::Number::Signed(exact); 2]
            });
        let overflows = float.is_infinite() && matches!(view.shape.kind, Kind::Float(_));
        let broken = near
            .into_iter()
            .find_map(|near| view.scoped.rules.broken_by_number(near))
            .or(overflows.then_some(IssueCode::OutOfRange));
        match broken.or_else(|| self.broken_by_source(view, &|| number.to_string())) {
            Some(code) => self.refuse(start.pos, &token, code, || view.expected()),
            None => Ok(Some(number)),
        }
    }
}
