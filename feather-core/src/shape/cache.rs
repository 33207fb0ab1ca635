//! What has been worked out about each Rust type, by the address of one of its constants.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Shape;

/// A yes or a no for each constant shape, kept with no allocation. It is the last bit of the address.
pub struct Facts([AtomicUsize; 1024]);

impl Facts {
    pub const fn new() -> Self {
        Self([const { AtomicUsize::new(0) }; 1024])
    }

    #[inline(always)]
    pub fn get(&self, shape: &Shape, find_out: fn(&Shape) -> bool) -> bool {
        let address = std::ptr::from_ref(shape).addr();
        match self.0[address / 16 % self.0.len()].load(Ordering::Acquire) {
            known if known & !1 == address => known & 1 == 1,
            _ => self.search(shape, find_out),
        }
    }

    #[inline(never)]
    fn search(&self, shape: &Shape, find_out: fn(&Shape) -> bool) -> bool {
        let address = std::ptr::from_ref(shape).addr();
        let near = || (0..16).map(|step| &self.0[(address / 16 + step) % self.0.len()]);
        if let Some(known) =
            near().map(|place| place.load(Ordering::Acquire)).find(|known| known & !1 == address)
        {
            return known & 1 == 1;
        }
        let fact = find_out(shape);
        // With no place left, it is found out each time.
        near().any(|place| {
            place
                .compare_exchange(
                    0,
                    address | usize::from(fact),
                    Ordering::Release,
                    Ordering::Relaxed,
                )
                .is_ok()
        });
        fact
    }
}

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
