//! Narrows a key down to the few fields that it could name, however it is spelt.

/// Folding keeps a name's first and last letter or digit, so those two pick its bucket.
#[derive(Clone)]
pub struct KeyIndex {
    /// Bit `n` stands for the fields whose index is `n` modulo 32.
    buckets: [u32; 32],
    /// The fields with a name that starts or ends with something else.
    irregular: u32,
    /// The fields with a name of each length, modulo 16.
    lengths: [u32; 16],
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
    pub const EMPTY: Self = Self { buckets: [0; 32], irregular: 0, lengths: [0; 16] };

    pub const fn add(&mut self, name: &str, field: usize) {
        self.lengths[name.len() % 16] |= 1 << (field % 32);
        match bucket(name) {
            Some(bucket) => self.buckets[bucket] |= 1 << (field % 32),
            None => self.irregular |= 1 << (field % 32),
        }
    }

    /// The fields that `key` may name exactly, by its length.
    #[inline(always)]
    pub fn of_same_length(&self, key: &str) -> u32 {
        self.lengths[key.len() % 16]
    }

    /// One bit for each field, modulo 32, that `key` may name.
    #[inline(always)]
    pub fn candidates(&self, key: &str) -> u32 {
        bucket(key).map_or(u32::MAX, |bucket| self.buckets[bucket] | self.irregular)
    }
}
