//! The shape of a type that has only `Deserialize`, as far as its hints show it. The shape tells
//! the answer from other JSON, and `"n/a"` for a number from `"n/a"` as text.

use std::collections::HashMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::probe::{self, Hint, Names, Turn};
use crate::read::Read;
use crate::read::any::ANY;
use crate::shape::cache::Cache;
use crate::shape::{
    Child, Field, Kind, Labels, List, Object, Presence, Rules, Shape, Slot, Tagging, Union,
    Unknown, Variant, View,
};

/// Deeper than this, and inside itself, a type is read by its hints alone.
const MAX_TURNS: usize = 16;

/// To serde, `""` is a value.
const RULES: &Rules = &Rules::new().allow_empty();

type Ask = fn(&[Turn]) -> Hint;

#[inline]
pub fn outline<T: DeserializeOwned>() -> &'static Shape {
    let ask: Ask = probe::ask::<T>;
    // `T` may not be `'static`, and then has no `TypeId`. Two types share this function's address
    // only if they compile to the same code.
    SHAPES.get((ask as usize, usize::MAX), || {
        Tracer { ask, way: Vec::new(), known: HashMap::new() }.child().get(&[]).clone()
    })
}

/// A struct of which only the keys are known.
#[inline]
pub(super) fn of_struct(keys: Names) -> &'static Shape {
    SHAPES.get((keys.as_ptr().addr(), 2 * keys.len()), || Shape::new(object(keys, |_| any())))
}

/// An enum of which only the names are known.
#[inline]
pub(super) fn of_enum(names: Names) -> &'static Shape {
    SHAPES.get((names.as_ptr().addr(), 2 * names.len() + 1), || {
        Shape::new(union(names, false, |_| Some(any())))
    })
}

/// Making a shape takes far longer than reading a short reply, so each is kept.
static SHAPES: Cache<Shape> = Cache::new();

fn any() -> Child {
    Child::Static(|| ANY)
}

/// Which fields have defaults can't be seen, so serde is left to say what is missing.
fn object(keys: Names, mut child: impl FnMut(&'static str) -> Child) -> Kind {
    let fields = keys.iter().map(|key| {
        let slot = Slot { shape: child(key), ..Slot::new(|| ANY, RULES) };
        let takes_null =
            Some(View::of(&slot, &[])).is_some_and(|of| of.is_optional() || of.takes_null());
        Field { takes_null, ..Field::new(key, slot, Labels::NONE, Presence::Omittable) }
    });
    Kind::Object(Object::owned(fields, Unknown::Skip))
}

fn union(
    names: Names,
    has_other: bool,
    mut data: impl FnMut(&'static str) -> Option<Child>,
) -> Kind {
    let variants = names.iter().enumerate().map(|(index, name)| {
        let body = data(name).map(|shape| Slot::owned(shape, Rules::new()));
        Variant::new(name, Labels::NONE, body, false, has_other && index + 1 == names.len())
    });
    Kind::Union(Union::owned(Tagging::External, variants))
}

struct Tracer {
    ask: Ask,
    /// From the root to the value that is being looked at.
    way: Vec<Turn>,
    /// Each struct and enum, by its visitor. One that is still being traced stands for any value.
    known: HashMap<(&'static str, Names), Child>,
}

impl Tracer {
    fn child(&mut self) -> Child {
        let hint = if self.way.len() < MAX_TURNS { (self.ask)(&self.way) } else { Hint::Any };
        self.of(hint)
    }

    fn inside(&mut self, turn: Turn) -> Option<Child> {
        self.way.push(turn);
        let has_data = !matches!(turn, Turn::Variant(_))
            || !matches!((self.ask)(&self.way), Hint::UnitVariant);
        let child = has_data.then(|| self.child());
        self.way.pop();
        child
    }

    fn of(&mut self, hint: Hint) -> Child {
        let mut inside = |turn| self.inside(turn).unwrap_or_else(any);
        match hint {
            Hint::Any | Hint::UnitVariant => any(),
            Hint::Scalar(shape) => Child::Static(shape),
            Hint::Option => Kind::Optional(inside(Turn::Inner)).into(),
            Hint::Tuple => Child::Static(Vec::<serde_json::Value>::shape_fn),
            Hint::List => Kind::List(List::new(inside(Turn::Inner), None, false)).into(),
            Hint::Map => {
                Kind::Map { key: Child::Static(String::shape_fn), value: inside(Turn::Key("")) }
                    .into()
            }
            Hint::Struct(visitor, keys) => self.once((visitor, keys), |this| {
                object(keys, |key| this.inside(Turn::Key(key)).unwrap_or_else(any))
            }),
            Hint::Enum(visitor, names) => self.once((visitor, names), |this| {
                let has_other = this.inside(Turn::Variant("\0")).is_none();
                union(names, has_other, |name| this.inside(Turn::Variant(name)))
            }),
        }
    }

    fn once(&mut self, id: (&'static str, Names), trace: impl FnOnce(&mut Self) -> Kind) -> Child {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        self.known.insert(id, any());
        let child = Child::Owned(Arc::new(Shape::new(trace(self))));
        self.known.insert(id, child.clone());
        child
    }
}
