//! What has been worked out about each Rust type, by the address of one of its constants.

use std::sync::OnceLock;

type Key = (usize, usize);
type Link<T> = OnceLock<Box<Entry<T>>>;

/// It only grows, and so needs no lock, which would take a fifth as long as a short reply.
pub struct Cache<T>([Link<T>; 64]);

struct Entry<T> {
    key: Key,
    value: T,
    next: Link<T>,
}

impl<T> Cache<T> {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; 64])
    }

    #[inline]
    pub fn get(&self, key: Key, make: impl Fn() -> T) -> &T {
        let mut link = &self.0[key.0 / 16 % self.0.len()];
        loop {
            let entry = link.get().map_or_else(|| add(link, key, &make), Box::as_ref);
            if entry.key == key {
                return &entry.value;
            }
            link = &entry.next;
        }
    }
}

#[cold]
fn add<'c, T>(link: &'c Link<T>, key: Key, make: &dyn Fn() -> T) -> &'c Entry<T> {
    let entry = Box::new(Entry { key, value: make(), next: OnceLock::new() });
    link.get_or_init(|| entry)
}
