use std::cmp::Ordering;
use std::fmt;

use serde_json::Value;

/// A number of any of Rust's types, without loss.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Signed(i128),
    Unsigned(u128),
    Single(f32),
    Double(f64),
}

impl Number {
    pub const fn to_f64(self) -> f64 {
        match self {
            Self::Signed(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Single(value) => value as f64,
            Self::Double(value) => value,
        }
    }

    pub const fn to_i128(self) -> Option<i128> {
        match self {
            Self::Signed(value) => Some(value),
            Self::Unsigned(value) if value <= i128::MAX as u128 => Some(value as i128),
            _ => None,
        }
    }

    /// An integer past 64 bits becomes a string, since a `Value` would round it.
    pub fn to_json(self) -> Value {
        match self {
            Self::Double(value) => value.into(),
            // By its shortest digits, so that `0.1` stays `0.1`.
            Self::Single(value) => {
                value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
            }
            _ => self
                .to_i128()
                .and_then(serde_json::Number::from_i128)
                .map_or_else(|| self.to_string().into(), Value::Number),
        }
    }

    pub fn from_json(number: &serde_json::Number) -> Self {
        number.as_i128().map_or(Self::Double(number.as_f64().unwrap_or(f64::NAN)), Self::Signed)
    }

    pub fn compare(self, other: Self) -> Option<Ordering> {
        // Large integers can round to the same float.
        let exact = |number: Self| match number {
            Self::Unsigned(value) => (0, value),
            Self::Signed(value) => (value.min(0), value.max(0).unsigned_abs()),
            _ => ((number.to_f64() as i128).min(0), number.to_f64() as u128),
        };
        if let (Self::Signed(_) | Self::Unsigned(_), Self::Signed(_) | Self::Unsigned(_)) =
            (self, other)
        {
            return Some(exact(self).cmp(&exact(other)));
        }
        let by_float = self.to_f64().partial_cmp(&other.to_f64())?;
        Some(by_float.then_with(|| exact(self).cmp(&exact(other))))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_extreme = || self.to_f64() != 0.0 && !(1e-7..1e21).contains(&self.to_f64().abs());
        match self {
            Self::Signed(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            Self::Single(value) if is_extreme() => write!(f, "{value:e}"),
            Self::Double(value) if is_extreme() => write!(f, "{value:e}"),
            Self::Single(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
        }
    }
}
