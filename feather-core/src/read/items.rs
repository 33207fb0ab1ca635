//! Collects a list's elements with few reallocations.

use super::Reader;
use crate::syntax::Step;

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

    /// Adds `blank` and has it filled in. It is taken back if that fails.
    #[inline(always)]
    pub fn push_with<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        blank: T,
        fill: impl FnOnce(&mut Reader<'a>, &mut T) -> Step,
    ) -> Step {
        self.push(reader, blank);
        let last = self.items.len() - 1;
        fill(reader, &mut self.items[last]).inspect_err(|_| self.items.truncate(last))
    }

    #[inline(never)]
    fn grow(&mut self, reader: &Reader<'_>) {
        let len = self.items.len();
        match reader.pos.saturating_sub(self.start).checked_div(len) {
            // Most lists are short, and starting at 16 spares them every reallocation.
            None => self.items = Vec::with_capacity((1024 / size_of::<T>().max(1)).clamp(1, 16)),
            // A long list is usually most of its reply.
            Some(bytes_each) => {
                let to_come = (reader.text.len() - reader.pos) / bytes_each.max(1) * 9 / 8;
                self.items.reserve_exact(to_come.clamp(len, 15 * len));
            }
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
