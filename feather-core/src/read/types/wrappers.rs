use std::rc::Rc;
use std::sync::Arc;

use super::markers::{self, Counted, pass_rules_on};
use crate::read::typed::filled;
use crate::read::{Read, Reader};
use crate::shape::{Child, Kind, Presence, Rules, ScopedRules, Shape, Shared, Slot};
use crate::syntax::Step;

impl<T: Read> Read for Option<T> {
    const SHAPE: &'static Shape = &Shape::new(Kind::Optional(Child::Static(T::shape_fn)));
    const PRESENCE: Presence = Presence::Nullable;

    #[inline(always)]
    fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
        if reader.none(|reader| reader.view(Self::SHAPE, scoped))? {
            Ok(None)
        } else {
            T::read(reader, scoped).map(Some)
        }
    }

    #[inline]
    fn absent() -> Option<Self> {
        Some(None)
    }
}

pass_rules_on!([] Option<T>);
#[diagnostic::do_not_recommend]
impl<T: Counted> Counted for Option<T> {}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: Read> Read for $pointer<T> {
            const SHAPE: &'static Shape = T::SHAPE;
            const PRESENCE: Presence = T::PRESENCE;

            fn read<'a>(reader: &mut Reader<'a>, scoped: ScopedRules<'a>) -> Step<Self> {
                T::read(reader, scoped).map(Self::new)
            }

            fn absent() -> Option<Self> {
                T::absent().map(Self::new)
            }
        }

        pass_rules_on!([] $pointer<T>);
        #[diagnostic::do_not_recommend]
        impl<T: Counted> Counted for $pointer<T> {}
    )*};
}

pointers!(Box Rc Arc);

macro_rules! tuples {
    () => {};
    ($first:ident $value:ident $($rest:ident $values:ident)*) => {
        tuples!($($rest $values)*);

        #[diagnostic::do_not_recommend]
        impl<$first: Read, $($rest: Read),*> Read for ($first, $($rest,)*) {
            const SHAPE: &'static Shape = &Shape::new(Kind::Tuple(Shared::Static(const {
                &[Slot::new($first::shape_fn, Rules::NONE), $(Slot::new($rest::shape_fn, Rules::NONE)),*]
            })));

            fn read<'a>(reader: &mut Reader<'a>, _: ScopedRules<'a>) -> Step<Self> {
                let mut $value = None::<$first>;
                $(let mut $values = None::<$rest>;)*
                reader.elements(Self::SHAPE, &mut [&mut $value, $(&mut $values),*])?;
                Ok((filled($value)?, $(filled($values)?,)*))
            }
        }
    };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);
