//! The trait that the derive implements, and what its code calls.

use super::Reader;
use super::map::Key;
use super::object::Sink;
use crate::shape::{Presence, ScopedRules, Shape, Slot, View};
use crate::syntax::{Step, Stop};

/// A type that can be read from a reply.
#[diagnostic::on_unimplemented(
    message = "Feather can't read `{Self}`",
    label = "this type is not `StructuredOutput`",
    note = "derive `StructuredOutput` for it, or put `#[feather(serde)]` on the field to read it through `Deserialize`"
)]
pub trait Read: Sized + 'static {
    const SHAPE: &'static Shape;
    /// The presence of a field of this type that states none.
    const PRESENCE: Presence = Presence::Required;
    /// For a list, the reader of one element.
    const ELEMENT_VERDICT: Option<Verdict> = None;

    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self>;

    // Derived code reaches a field's type only through this trait, so that an unreadable type
    // gives the same error each time, and the compiler shows it once.
    fn shape_fn() -> &'static Shape {
        Self::SHAPE
    }

    #[inline(always)]
    fn as_fill(field: &mut Option<Self>) -> &mut dyn Fill {
        field
    }

    /// The value of a missing field.
    #[inline]
    fn absent() -> Option<Self> {
        None
    }

    #[inline]
    fn from_key(reader: &mut Reader<'_>, key: &Key<'_>) -> Step<Self> {
        reader.typed_key(key, View::root(Self::SHAPE), |reader, _| {
            Self::read(reader, ScopedRules::NONE)
        })
    }
}

/// Reads a value only to learn whether it is valid.
pub type Verdict = for<'a> fn(&mut Reader<'a>, View<'a>) -> Step;

pub fn verdict_of<'a, T: Read>(reader: &mut Reader<'a>, view: View<'a>) -> Step {
    read::<T>(reader, view).map(drop)
}

/// Reads a `T` under the rules that `view` has.
#[inline]
pub fn read<'a, T: Read>(reader: &mut Reader<'a>, view: View<'a>) -> Step<T> {
    T::read(reader, view.scoped)
}

/// Where one field's value is put.
pub trait Fill {
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, slot: &'a Slot) -> Step;
}

impl<T: Read> Fill for Option<T> {
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, slot: &'a Slot) -> Step {
        // A field is filled once, so there is nothing to drop.
        std::mem::forget(self.replace(T::read(reader, slot.scoped())?));
        Ok(())
    }
}

/// A field that has a validator or a reader of its own.
pub struct Custom<'v, T>(
    pub &'v mut Option<T>,
    pub for<'a> fn(&mut Reader<'a>, View<'a>) -> Step<T>,
);

impl<T> Fill for Custom<'_, T> {
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, slot: &'a Slot) -> Step {
        *self.0 = Some(self.1(reader, View::of(slot, &[]))?);
        Ok(())
    }
}

impl Sink for [&mut dyn Fill] {
    #[inline(always)]
    fn fill<'a>(&mut self, reader: &mut Reader<'a>, index: usize, slot: &'a Slot) -> Step {
        self.get_mut(index).ok_or(Stop::Invalid)?.fill(reader, slot)
    }
}

impl<'a> Reader<'a> {
    /// Reads an object into its fields.
    #[inline(never)]
    pub fn fields(&mut self, shape: &'a Shape, fields: &mut [&mut dyn Fill]) -> Step {
        self.object(shape, fields)
    }

    /// Reads a tuple into its elements.
    pub fn elements(&mut self, shape: &'a Shape, elements: &mut [&mut dyn Fill]) -> Step {
        self.tuple(shape, elements)
    }
}

/// A field's value once its object is read. A missing required field was already an issue.
#[inline(always)]
pub fn filled<T>(field: Option<T>) -> Step<T> {
    field.ok_or(Stop::Invalid)
}

/// The value of a missing blankable field. It takes any type, so that a wrong one is one error.
pub fn blank<T: Read>() -> Option<T> {
    T::read(&mut Reader::at("\"\"", 0, &crate::options::DEFAULT, &[]), ScopedRules::NONE).ok()
}
