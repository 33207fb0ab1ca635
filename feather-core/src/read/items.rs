//! Collects a list's elements with few reallocations.

use super::Reader;

pub(super) struct Items<T> {
    items: Vec<T>,
    /// Where the list starts.
    start: usize,
}

impl<T> Items<T> {
    #[inline(always)]
    pub fn new(reader: &Reader<'_>) -> Self {
        Self { items: Vec::new(), start: reader.pos }
    }

    #[inline(always)]
    pub fn push(&mut self, reader: &Reader<'_>, item: T) {
        if self.items.len() == self.items.capacity() {
            self.grow(reader);
        }
        self.items.push(item);
    }

    #[inline(never)]
    fn grow(&mut self, reader: &Reader<'_>) {
        let len = self.items.len();
        if len == 0 {
            // Most lists are short, and starting at 16 spares them every reallocation.
            self.items = Vec::with_capacity((1024 / size_of::<T>().max(1)).clamp(1, 16));
        } else {
            // A long list is usually most of its reply.
            let bytes_each = (reader.pos.saturating_sub(self.start) / len).max(1);
            self.items.reserve_exact(
                ((reader.text.len() - reader.pos) / bytes_each * 9 / 8).clamp(len, 15 * len),
            );
        }
    }

    #[inline(always)]
    pub fn finish(mut self) -> Vec<T> {
        if self.items.capacity() > 2 * self.items.len() + 16 {
            self.items.shrink_to_fit();
        }
        self.items
    }
}
