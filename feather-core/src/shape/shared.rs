use std::ops::Deref;
use std::sync::Arc;

/// Constant data, or data that was built at run time. Cheap to clone either way.
pub enum Shared<T: ?Sized + 'static> {
    Static(&'static T),
    Owned(Arc<T>),
}

pub type Text = Shared<str>;

impl<T: ?Sized> Shared<T> {
    pub(crate) const fn constant(&self) -> Option<&'static T> {
        if let Self::Static(value) = self { Some(*value) } else { None }
    }

    /// Replaces a constant in a `const fn`, where nothing may be dropped.
    pub(super) const fn set(&mut self, value: &'static T) {
        std::mem::forget(std::mem::replace(self, Self::Static(value)));
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Static(value) => value,
            Self::Owned(value) => value,
        }
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Static(value) => Self::Static(value),
            Self::Owned(value) => Self::Owned(Arc::clone(value)),
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::Owned(text.into())
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self::Owned(Arc::new(value))
    }
}

impl<T> FromIterator<T> for Shared<[T]> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Owned(items.into_iter().collect())
    }
}
