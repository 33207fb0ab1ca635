//! A type's description, rules and sample values.
//!
//! The derive emits these as constants, through the `const fn`s here. A builder or an imported
//! JSON Schema makes the same data at run time.

pub(crate) mod cache;
mod index;
mod names;
mod number;
mod object;
mod pattern;
mod rules;
pub(crate) mod sample;
mod shared;
mod union;
pub(crate) mod usage;
mod view;
pub(crate) mod wording;

use std::any::TypeId;
use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

pub use names::{
    Labels, Match, Named, Preset, find, fold, folds_equal, names_in, word_bits, words,
};
pub use number::Number;
pub use object::{Blank, Field, Object, Presence, Unknown};
pub use pattern::*;
pub use rules::{Allowed, Bound, Check, Count, KeywordCheck, Limit, Rules, ScopedRules, Written};
pub use shared::{Shared, Text};
pub use union::{Layout, Tagging, Union, Variant};
pub(crate) use view::UNION_NESTING;
pub use view::View;

use crate::report::{Locale, ValueType};

#[derive(Clone)]
pub struct Shape {
    pub kind: Kind,
    pub info: Shared<TypeInfo>,
}

// A tag of its own is quicker to test than a niche.
#[derive(Clone)]
#[repr(u8)]
#[allow(clippy::large_enum_variant, reason = "shapes are constants, which hold no boxes")]
pub enum Kind {
    Any,
    Null,
    Bool,
    Integer {
        min: i128,
        max: u128,
    },
    Float(Precision),
    Text,
    Formatted(&'static Format),
    Optional(Child),
    List(List),
    Tuple(Shared<[Slot]>),
    Map {
        key: Child,
        value: Child,
    },
    Object(Object),
    Union(Union),
    /// Another shape, under a name and rules of its own.
    Newtype(Slot),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
    /// JSON Schema's `number`, where `7` stays an integer.
    AsWritten,
    /// The same, but only where a float holds every digit.
    Exact,
}

#[derive(Clone)]
pub struct List {
    pub element: Child,
    /// The first elements, where an imported schema gives each a shape of its own.
    pub prefix: Shared<[Slot]>,
    /// The length of an array.
    pub len: Option<usize>,
    /// A set, in which equal elements count once.
    pub unique: bool,
}

impl List {
    pub const fn new(element: Child, len: Option<usize>, unique: bool) -> Self {
        Self { element, prefix: Shared::Static(&[]), len, unique }
    }
}

/// A type that JSON holds as a string in some format, such as a date.
pub struct Format {
    pub of: ValueType,
    /// The canonical form of some text, and whether getting it took a coercion.
    pub normalize: fn(&str) -> Result<(String, bool), Misread>,
    pub compare: fn(&str, &str) -> Option<Ordering>,
    /// The `n`th of some distinct values.
    pub sample: fn(usize) -> String,
}

/// Why text is not a value of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misread {
    WrongType,
    TwoReadings,
    OutOfRange,
}

/// What a named type says about itself.
#[derive(Clone)]
pub struct TypeInfo {
    pub name: Text,
    /// Constants may be merged or duplicated, so their addresses tell nothing apart.
    pub id: Option<fn() -> TypeId>,
    pub description: Text,
    pub instruction: Text,
    pub locale: Option<Locale>,
}

impl TypeInfo {
    pub const NONE: &'static Self = &Self::new("", None, "", "", None);

    pub const fn new(
        name: &'static str,
        id: Option<fn() -> TypeId>,
        description: &'static str,
        instruction: &'static str,
        locale: Option<Locale>,
    ) -> Self {
        let (name, description) = (Shared::Static(name), Shared::Static(description));
        Self { name, id, description, instruction: Shared::Static(instruction), locale }
    }
}

#[derive(Clone)]
pub enum Child {
    /// A function, so that a constant can refer to itself.
    Static(fn() -> &'static Shape),
    Owned(Arc<Shape>),
    /// One of a run-time schema's definitions, which may be recursive.
    Defined(usize),
}

/// A place for a value: its shape, and the rules that it has there.
#[derive(Clone)]
pub struct Slot {
    pub shape: Child,
    pub rules: Shared<Rules>,
}

impl Slot {
    pub const fn new(shape: fn() -> &'static Shape, rules: &'static Rules) -> Self {
        Self { shape: Child::Static(shape), rules: Shared::Static(rules) }
    }

    pub fn owned(shape: Child, rules: Rules) -> Self {
        Self { shape, rules: Shared::Owned(Arc::new(rules)) }
    }

    #[inline(always)]
    pub fn scoped(&self) -> ScopedRules<'_> {
        ScopedRules::new(&self.rules)
    }
}

/// What tells two shapes apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Type(TypeId),
    Address(usize),
}

impl Shape {
    pub const fn new(kind: Kind) -> Self {
        Self::named(kind, TypeInfo::NONE)
    }

    pub const fn named(kind: Kind, info: &'static TypeInfo) -> Self {
        Self { kind, info: Shared::Static(info) }
    }

    #[inline(never)]
    fn if_same_type_as<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.info.id.map(|id| id()) == other.info.id.map(|id| id()) { self } else { other }
    }

    pub(crate) fn identity(&self) -> Identity {
        // A copy that was narrowed at run time is no longer the same.
        match self.info.constant().and_then(|info| info.id) {
            Some(id) => Identity::Type(id()),
            None => Identity::Address(std::ptr::from_ref(self).addr()),
        }
    }
}

impl From<Kind> for Child {
    fn from(kind: Kind) -> Self {
        Self::Owned(Arc::new(Shape::new(kind)))
    }
}

/// A whole type: its root, and the definitions that the root may refer to.
#[derive(Clone)]
pub struct Root {
    pub slot: Slot,
    pub defs: Vec<Shape>,
    /// The JSON Schema that it was imported from.
    pub document: Option<Arc<serde_json::Value>>,
    /// About how much memory an imported schema may come to hold.
    pub bytes: usize,
    /// Filled when it is first asked for.
    pub needs_source: OnceLock<bool>,
}

impl Root {
    pub const fn new(slot: Slot) -> Self {
        Self { slot, defs: Vec::new(), document: None, bytes: 0, needs_source: OnceLock::new() }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View::of(&self.slot, &self.defs)
    }
}

/// The key under which a root is put for a provider that wants an object.
pub const ROOT_KEY: &str = "value";
