//! Types that JSON holds as strings in some format.

use std::cmp::Ordering;
use std::net;
use std::str::FromStr;

use crate::report::ValueType;
use crate::shape::{Format, Misread, Written};

pub(super) trait Formatted: PartialOrd + Written + Sized {
    const TYPE: ValueType;

    /// Also says whether it took a coercion.
    fn parse(text: &str) -> Result<(Self, bool), Misread>;

    /// The `n`th of some distinct values.
    fn sample(n: usize) -> String;

    fn compare(&self, text: &str) -> Option<Ordering> {
        self.partial_cmp(&Self::parse(text).ok()?.0)
    }
}

pub(super) const fn format_of<T: Formatted>() -> Format {
    Format {
        of: T::TYPE,
        normalize: |text| T::parse(text).map(|(value, coerced)| (value.written(), coerced)),
        compare: |a, b| T::parse(a).ok()?.0.compare(b),
        sample: T::sample,
    }
}

/// Implements `Read` for a `Formatted` type, given how to write it.
macro_rules! formatted {
    ($formatted:ty, |$value:ident| $written:expr) => {
        impl $crate::shape::Written for $formatted {
            fn written(&self) -> String {
                let $value = self;
                $written
            }
        }

        #[diagnostic::do_not_recommend]
        impl $crate::read::types::markers::Cited for $formatted {}

        impl $crate::read::Read for $formatted {
            const SHAPE: &'static $crate::shape::Shape = &$crate::shape::Shape::new(
                $crate::shape::Kind::Formatted(const { &format_of::<Self>() }),
            );

            fn read<'a>(
                reader: &mut $crate::read::Reader<'a>,
                scoped: $crate::shape::ScopedRules<'a>,
            ) -> $crate::syntax::Step<Self> {
                let view = reader.view(Self::SHAPE, scoped);
                reader.formatted(view, <Self as Formatted>::parse, |value, limit| {
                    value.compare(&limit.text())
                })
            }
        }
    };
    ($formatted:ty, |$value:ident| $written:expr, bounded) => {
        formatted!($formatted, |$value| $written);

        #[diagnostic::do_not_recommend]
        impl $crate::read::types::markers::Bounded for $formatted {
            type Limits = $crate::read::types::markers::Limits<Self>;
            const LIMITS: Self::Limits =
                $crate::read::types::markers::Limits(std::marker::PhantomData);
        }

        impl $crate::read::types::markers::Limits<$formatted> {
            pub const fn constant(self, value: &'static $formatted) -> $crate::shape::Limit {
                $crate::shape::Limit::Written($crate::shape::Shared::Static(value))
            }
        }
    };
}
#[cfg(any(feature = "jiff", feature = "chrono"))]
pub(super) use formatted;

macro_rules! addresses {
    ($($address:ty: $of:ident, $sample:literal;)*) => {$(
        impl Formatted for $address {
            const TYPE: ValueType = ValueType::$of;

            fn parse(text: &str) -> Result<(Self, bool), Misread> {
                trimmed(text)
            }

            fn sample(n: usize) -> String {
                format!($sample, n % 254 + 1)
            }
        }
        formatted!($address, |value| value.to_string());
    )*};
}

addresses! {
    net::IpAddr: IpAddress, "192.0.2.{}";
    net::Ipv4Addr: Ipv4Address, "192.0.2.{}";
    net::Ipv6Addr: Ipv6Address, "2001:db8::{}";
    net::SocketAddr: SocketAddress, "192.0.2.{}:80";
}

fn trimmed<T: FromStr>(text: &str) -> Result<(T, bool), Misread> {
    Ok((text.trim().parse().map_err(|_| Misread::WrongType)?, text.trim() != text))
}

#[cfg(feature = "rust_decimal")]
mod decimal {
    use rust_decimal::Decimal;

    use super::{Formatted, Misread, ValueType, format_of};
    use crate::read::coerce;
    use crate::read::types::markers::Limits;
    use crate::shape::{Limit, Number};
    use crate::syntax::number;

    impl Formatted for Decimal {
        const TYPE: ValueType = ValueType::Decimal;

        fn parse(text: &str) -> Result<(Self, bool), Misread> {
            let exact = |json: &str| {
                Self::from_str_exact(&coerce::without_exponent(json)?)
                    .map_err(|_| Misread::OutOfRange)
            };
            if number::is_json(text) {
                Ok((exact(text)?, false))
            } else {
                Ok((exact(&coerce::decimal(text)?)?, true))
            }
        }

        fn sample(n: usize) -> String {
            format!("{}.50", n + 1)
        }
    }

    formatted!(Decimal, |value| value.to_string(), bounded);

    impl Limits<Decimal> {
        pub const fn integer(self, value: i128) -> Limit {
            Limit::Number(Number::Signed(value))
        }

        /// The limit is compared by its shortest digits, which are the literal's up to 15.
        pub const fn fraction(self, value: f64) -> Limit {
            Limit::Number(Number::Double(value))
        }
    }
}

#[cfg(feature = "uuid")]
impl Formatted for uuid::Uuid {
    const TYPE: ValueType = ValueType::Uuid;

    fn parse(text: &str) -> Result<(Self, bool), Misread> {
        trimmed(text)
    }

    fn sample(n: usize) -> String {
        format!("00000000-0000-4000-8000-{:012}", n + 1)
    }
}

#[cfg(feature = "uuid")]
formatted!(uuid::Uuid, |value| value.to_string());

#[cfg(feature = "url")]
impl Formatted for url::Url {
    const TYPE: ValueType = ValueType::Url;

    /// The parser would take `Note: see the site` for a URL with the scheme `note`.
    fn parse(text: &str) -> Result<(Self, bool), Misread> {
        let url = text.parse().ok().filter(|_| !text.trim().contains(char::is_whitespace));
        Ok((url.ok_or(Misread::WrongType)?, text.trim() != text))
    }

    fn sample(n: usize) -> String {
        format!("https://example.com/{}", n + 1)
    }
}

#[cfg(feature = "url")]
formatted!(url::Url, |value| value.to_string());
