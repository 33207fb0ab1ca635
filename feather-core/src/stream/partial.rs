//! The preview as a typed value.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::options;
use crate::read::{Read, Reader};
use crate::shape::{Kind, Layout, ScopedRules, Shape, Variant, View};
use crate::syntax::{Within, escapes};

/// A type that [`ReplyStream::partial`](crate::ReplyStream::partial) can show while it arrives.
///
/// The derive implements it. A type with `#[feather(partial)]` is shown field by field, and any
/// other once it is whole.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be shown while it arrives",
    note = "put `#[feather(partial)]` on it, or derive `Clone`, `Debug` and `Serialize` to show it once it is whole"
)]
pub trait HasPartial {
    /// What is shown.
    type Partial: Clone + Debug + Serialize;

    /// The same in a field, which is optional already.
    #[doc(hidden)]
    type InField: Clone + Debug + Serialize;

    #[doc(hidden)]
    fn partial(shown: Shown<'_>) -> Option<Self::Partial>;

    #[doc(hidden)]
    fn in_field(shown: Shown<'_>) -> Option<Self::InField>;
}

/// A part of the preview.
#[derive(Clone, Copy)]
pub struct Shown<'p> {
    value: &'p Value,
    /// If it is still arriving, the keys that lead on to what is.
    open: Option<&'p [&'p str]>,
}

impl<'p> Shown<'p> {
    pub(crate) fn new(value: &'p Value, open: Option<&'p [&'p str]>) -> Self {
        Self { value, open }
    }

    pub fn member(self, key: &str) -> Option<Self> {
        let open = self.open.filter(|path| path.first() == Some(&key)).map(|path| &path[1..]);
        Some(Self { value: self.value.get(key)?, open })
    }

    pub fn element(self, index: usize) -> Option<Self> {
        let items = self.value.as_array()?;
        let open = self.open.filter(|_| index + 1 == items.len()).and_then(|path| path.get(1..));
        Some(Self { value: items.get(index)?, open })
    }

    /// The partial of a field that is flattened into the object `parent`.
    pub fn flattened<T: HasPartial + Read>(self, parent: &Shape) -> Option<T::InField> {
        let is_own =
            |key: &str| View::root(T::SHAPE).declares(key) || !View::root(parent).declares(key);
        let members = self.value.as_object()?.iter().filter(|(key, _)| is_own(key));
        let own = members.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>();
        (!own.is_empty()).then(|| T::in_field(Shown { value: &own.into(), ..self }))?
    }

    /// The variant that it seems to be so far, with that variant's data and shape.
    pub fn variant(self, shape: &'static Shape) -> Option<(usize, Self, &'static Shape)> {
        let Kind::Union(union) = &shape.kind else { return None };
        let body = |variant: &'static Variant| {
            variant.body.as_ref().map_or(<()>::SHAPE, |body| body.shape.get(&[]))
        };
        let data = |variant: &'static Variant| match union.layout(variant) {
            Layout::Untagged => self.fits(View::root(body(variant))).then_some(self),
            Layout::Name => (*self.value == *variant.name).then_some(self),
            Layout::Object { tag: Some(tag), .. } if self.value[tag] != *variant.name => None,
            Layout::Object { data_key, .. } => data_key.map_or(Some(self), |key| self.member(key)),
        };
        union
            .variants
            .iter()
            .enumerate()
            .find_map(|(index, variant)| Some((index, data(variant)?, body(variant))))
    }

    fn fits(self, view: View<'_>) -> bool {
        match self.value {
            Value::Object(members) => {
                view.takes_any_keys()
                    || !members.is_empty() && members.keys().all(|key| view.declares(key))
            }
            Value::Array(_) => view.takes(Within::List),
            value => Reader::at(&escapes::to_json(value), 0, &options::DEFAULT, &[])
                .value(view)
                .is_ok_and(|read| read == *value),
        }
    }

    pub fn whole<T: Read>(self) -> Option<T> {
        let json = self.open.is_none().then(|| escapes::to_json(self.value))?;
        T::read(&mut Reader::at(&json, 0, &options::DEFAULT, &[]), ScopedRules::NONE).ok()
    }
}

/// Implements the trait for a type that is no `Option`.
macro_rules! has_partial {
    ($([$($parameters:tt)*] $of:ty),* => $partial:ty, |$shown:ident| $build:expr) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameters)*> HasPartial for $of {
            type Partial = $partial;
            type InField = $partial;

            fn partial($shown: Shown<'_>) -> Option<$partial> {
                $build
            }

            fn in_field(shown: Shown<'_>) -> Option<$partial> {
                Self::partial(shown)
            }
        }
    )*};
}

macro_rules! whole {
    ($($of:ty),*) => { has_partial!($([] $of),* => Self, |shown| shown.whole()); };
}

macro_rules! integers {
    ($($of:ty)*) => { whole!($($of, NonZero<$of>),*); };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
whole!(f32, f64, bool, char, (), serde_json::Number, std::path::PathBuf);
whole!(std::net::IpAddr, std::net::Ipv4Addr, std::net::Ipv6Addr, std::net::SocketAddr);
#[cfg(feature = "jiff")]
whole!(jiff::civil::Date, jiff::civil::Time, jiff::civil::DateTime, jiff::Timestamp);
#[cfg(feature = "chrono")]
whole!(chrono::NaiveDate, chrono::NaiveTime, chrono::NaiveDateTime);
#[cfg(feature = "chrono")]
whole!(chrono::DateTime<chrono::Utc>, chrono::DateTime<chrono::FixedOffset>);
#[cfg(feature = "rust_decimal")]
whole!(rust_decimal::Decimal);
#[cfg(feature = "url")]
whole!(url::Url);
#[cfg(feature = "uuid")]
whole!(uuid::Uuid);

has_partial!([] Value => Self, |shown| Some(shown.value.clone()));
has_partial!([] Map<String, Value> => Self, |shown| shown.value.as_object().cloned());
has_partial!(
    [] String, [] Box<str>, [] Rc<str>, [] Arc<str>, [] Cow<'static, str>
    => String, |shown| shown.value.as_str().map(str::to_owned)
);
has_partial!(
    [T: HasPartial] Box<T>, [T: HasPartial] Rc<T>, [T: HasPartial] Arc<T>
    => Box<T::Partial>, |shown| T::partial(shown).map(Box::new)
);
has_partial!(
    [T: HasPartial] Vec<T>, [T: HasPartial] VecDeque<T>, [T: HasPartial] Box<[T]>,
    [T: HasPartial] BTreeSet<T>, [T: HasPartial, S] HashSet<T, S>, [T: HasPartial, const N: usize] [T; N]
    => Vec<T::Partial>, |shown| elements::<T>(shown)
);
has_partial!(
    [K, T: HasPartial] BTreeMap<K, T>, [K, T: HasPartial, S] HashMap<K, T, S>
    => BTreeMap<String, T::Partial>, |shown| entries::<T, _>(shown)
);
#[cfg(feature = "indexmap")]
has_partial!([T: HasPartial, S] indexmap::IndexSet<T, S> => Vec<T::Partial>, |shown| elements::<T>(shown));
#[cfg(feature = "indexmap")]
has_partial!(
    [K, T: HasPartial, S] indexmap::IndexMap<K, T, S>
    => indexmap::IndexMap<String, T::Partial>, |shown| entries::<T, _>(shown)
);

fn elements<T: HasPartial>(list: Shown<'_>) -> Option<Vec<T::Partial>> {
    Some(
        (0..list.value.as_array()?.len())
            .filter_map(|index| T::partial(list.element(index)?))
            .collect(),
    )
}

fn entries<T: HasPartial, M: FromIterator<(String, T::Partial)>>(map: Shown<'_>) -> Option<M> {
    Some(
        map.value
            .as_object()?
            .keys()
            .filter_map(|key| Some((key.clone(), T::partial(map.member(key)?)?)))
            .collect(),
    )
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!($($rest)*);
        tuples!(@one $first $($rest)*);
    };
    (@one $($each:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($each: HasPartial),*> HasPartial for ($($each,)*) {
            type Partial = ($($each::Partial,)*);
            type InField = Self::Partial;

            fn partial(shown: Shown<'_>) -> Option<Self::Partial> {
                let mut indices = 0..;
                Some(($($each::partial(shown.element(indices.next()?)?)?,)*))
            }

            fn in_field(shown: Shown<'_>) -> Option<Self::Partial> {
                Self::partial(shown)
            }
        }
    };
}

tuples!(A B C D E F G H I J K L);

#[diagnostic::do_not_recommend]
impl<T: HasPartial> HasPartial for Option<T> {
    type Partial = Option<T::Partial>;
    type InField = T::Partial;

    fn partial(shown: Shown<'_>) -> Option<Self::Partial> {
        if shown.value.is_null() { Some(None) } else { T::partial(shown).map(Some) }
    }

    fn in_field(shown: Shown<'_>) -> Option<T::Partial> {
        Self::partial(shown).flatten()
    }
}
