//! Narrows a key down to the few fields that it could name, however it is spelt.

/// Folding keeps a name's first and last letter or digit, so those two pick its bucket.
#[derive(Clone)]
pub struct KeyIndex {
    /// Bit `n` stands for the fields whose index is `n` modulo 32.
    buckets: [u32; 32],
    /// The fields with a name that starts or ends with something else.
    irregular: u32,
    /// Those of the first 32 fields whose key starts with each byte, modulo 32.
    initials: [u32; 32],
}

const fn bucket(name: &str) -> Option<usize> {
    match (name.as_bytes().first(), name.as_bytes().last()) {
        (Some(first), Some(last))
            if first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() =>
        {
            Some((*first as usize * 5 + *last as usize) % 32)
        }
        _ => None,
    }
}

impl KeyIndex {
    pub const EMPTY: Self = Self { buckets: [0; 32], irregular: 0, initials: [0; 32] };

    pub const fn add(&mut self, name: &str, field: usize) {
        match bucket(name) {
            Some(bucket) => self.buckets[bucket] |= 1 << (field % 32),
            None => self.irregular |= 1 << (field % 32),
        }
    }

    pub const fn add_initial(&mut self, key: &str, field: usize) {
        if let (Some(initial), ..32) = (key.as_bytes().first(), field) {
            self.initials[*initial as usize % 32] |= 1 << field;
        }
    }

    /// One bit for each of the first 32 fields whose key may start with `initial`.
    #[inline(always)]
    pub fn starting_with(&self, initial: u8) -> u32 {
        self.initials[usize::from(initial) % 32]
    }

    /// One bit for each field, modulo 32, that `key` may name.
    #[inline(always)]
    pub fn candidates(&self, key: &str) -> u32 {
        bucket(key).map_or(u32::MAX, |bucket| self.buckets[bucket] | self.irregular)
    }
}
