use std::fmt;

use super::Locale;

/// A kind of value, as prompts and messages name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueType {
    /// Any JSON value.
    Any,
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A string.
    Text,
    /// An array.
    List,
    /// An object.
    Object,
    /// A calendar date.
    Date,
    /// A time of day.
    Time,
    /// A date and time with no offset.
    DateTime,
    /// A date and time with an offset from UTC.
    Instant,
    /// An exact decimal number.
    Decimal,
    /// A UUID.
    Uuid,
    /// An absolute URL.
    Url,
    /// An IP address of either version.
    IpAddress,
    /// An IPv4 address.
    Ipv4Address,
    /// An IPv6 address.
    Ipv6Address,
    /// An IP address and a port.
    SocketAddress,
}

/// One end of an [`Expected::Range`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// The bound, as text.
    pub value: String,
    /// Whether the bound itself is allowed.
    pub inclusive: bool,
}

/// What an [`Issue`](super::Issue)'s field should have held. Displays in English.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Expected {
    /// A value of this type.
    Type(ValueType),
    /// One of these values, each written as JSON.
    OneOf(Vec<String>),
    /// Any one of these.
    Either(Vec<Expected>),
    /// A value within bounds.
    Range {
        /// The type of the value.
        of: ValueType,
        /// The least value.
        lower: Option<Edge>,
        /// The greatest value.
        upper: Option<Edge>,
    },
    /// Text with this many characters.
    Length {
        /// The fewest allowed.
        min: usize,
        /// The most allowed.
        max: Option<usize>,
    },
    /// A list or map with this many items.
    Items {
        /// The fewest allowed.
        min: usize,
        /// The most allowed.
        max: Option<usize>,
    },
    /// Text that matches this regular expression.
    Pattern(String),
    /// An object whose only key is one of these, each written as JSON.
    OneKeyOf(Vec<String>),
    /// Nothing: the key or value is not allowed.
    Nothing,
    /// A value that satisfies this part of a JSON Schema.
    Keyword(String),
    /// Whatever a validator or a `Deserialize` impl asks for, in its own words.
    Custom(String),
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Locale::En.words().expected(self))
    }
}

impl ValueType {
    pub(crate) fn is_temporal(self) -> bool {
        matches!(self, Self::Date | Self::Time | Self::DateTime | Self::Instant)
    }
}
