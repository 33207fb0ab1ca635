use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::markers::{self, Counted, pass_rules_on};
use crate::read::items::Items;
use crate::read::typed::{Verdict, verdict_of};
use crate::read::{Read, Reader};
use crate::shape::{Child, Kind, List, ScopedRules, Shape};
use crate::syntax::{Step, Stop};

const fn list_of<T: Read>(len: Option<usize>, unique: bool) -> Shape {
    Shape::new(Kind::List(List::new(Child::Static(T::shape_fn), len, unique)))
}

#[inline(always)]
fn elements<'a, T: Read>(
    reader: &mut Reader<'a>,
    shape: &'static Shape,
    scoped: ScopedRules<'a>,
) -> Step<Vec<T>> {
    let mut items = Items::new(reader);
    reader.list(
        shape,
        scoped,
        #[inline(always)]
        |reader, _, scoped, _| T::read(reader, scoped).map(|item| items.push(reader, item)),
    )?;
    Ok(items.finish())
}

impl<T: Read> Read for Vec<T> {
    const SHAPE: &'static Shape = &list_of::<T>(None, false);
    const ELEMENT_VERDICT: Option<Verdict> = Some(verdict_of::<T>);

    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        elements(reader, Self::SHAPE, scoped)
    }
}

impl<T: Read, const N: usize> Read for [T; N] {
    const SHAPE: &'static Shape = &list_of::<T>(Some(N), false);

    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        elements(reader, Self::SHAPE, scoped)?.try_into().map_err(|_| Stop::Invalid)
    }
}

pass_rules_on!([const N: usize] [T; N]);

macro_rules! collection {
    ([$($parameters:tt)*] $collection:ty) => {
        pass_rules_on!([$($parameters)*] $collection);
        #[diagnostic::do_not_recommend]
        impl<T, $($parameters)*> Counted for $collection {}
    };
}

collection!([] Vec<T>);

macro_rules! from_vec {
    ($([$($hasher:ident)?] $collection:ty, unique: $unique:literal, where T: [$($bounds:tt)*];)*) => {$(
        impl<T: Read $($bounds)*, $($hasher: BuildHasher + Default + 'static)?> Read for $collection {
            const SHAPE: &'static Shape = &list_of::<T>(None, $unique);

            fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
                let at = reader.pos;
                let items: Self = Vec::read(reader, scoped)?.into_iter().collect();
                // Equal elements count once in a set, which may leave too few.
                reader.count_items(scoped.items(), items.len(), at).map(|()| items)
            }
        }

        collection!([$($hasher)?] $collection);
    )*};
}

from_vec! {
    [] VecDeque<T>, unique: false, where T: [];
    [] Box<[T]>, unique: false, where T: [];
    [] BTreeSet<T>, unique: true, where T: [+ Ord];
    [S] HashSet<T, S>, unique: true, where T: [+ Eq + Hash];
}

macro_rules! maps {
    ($([$($hasher:ident)?] $map:ty, where K: [$($bounds:tt)*];)*) => {$(
        impl<K: Read $($bounds)*, T: Read, $($hasher: BuildHasher + Default + 'static)?> Read for $map {
            const SHAPE: &'static Shape =
                &Shape::new(Kind::Map { key: Child::Static(K::shape_fn), value: Child::Static(T::shape_fn) });

            fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
                let mut map = Self::default();
                reader.map(Self::SHAPE, scoped, |reader, _, scoped, key| {
                    let key = K::from_key(reader, key)?;
                    // Each growth of a hash table hashes every key again.
                    $(if map.len() == map.capacity() && map.len() < 256 {
                        let _: &$hasher = map.hasher();
                        map.reserve(3 * map.len().max(4));
                    })?
                    Ok(map.insert(key, T::read(reader, scoped)?).is_none())
                })?;
                Ok(map)
            }
        }

        collection!([K, $($hasher)?] $map);
    )*};
}

maps! {
    [] BTreeMap<K, T>, where K: [+ Ord];
    [S] HashMap<K, T, S>, where K: [+ Eq + Hash];
}

#[cfg(feature = "indexmap")]
from_vec!([S] indexmap::IndexSet<T, S>, unique: true, where T: [+ Eq + Hash];);
#[cfg(feature = "indexmap")]
maps!([S] indexmap::IndexMap<K, T, S>, where K: [+ Eq + Hash];);
