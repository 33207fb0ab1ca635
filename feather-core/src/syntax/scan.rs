//! Searches that look at many bytes at once.

use wide::u8x16;

#[inline(always)]
pub fn load(bytes: &[u8], at: usize) -> Option<u8x16> {
    bytes.get(at..at.wrapping_add(16))?.first_chunk().map(|chunk| u8x16::from_array(*chunk))
}

#[inline(always)]
pub fn equal(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

/// The first byte from `at` on that `wanted` flags, or the length.
#[inline(always)]
pub fn find(bytes: &[u8], mut at: usize, wanted: impl Fn(u8x16) -> u8x16) -> usize {
    while let Some(block) = load(bytes, at) {
        let mask = wanted(block).to_bitmask();
        if mask != 0 {
            return at + mask.trailing_zeros() as usize;
        }
        at += 16;
    }
    let left = bytes.len().saturating_sub(at);
    let mask = wanted(last_block(bytes)).to_bitmask() >> (16 - left);
    if mask == 0 { bytes.len() } else { at + mask.trailing_zeros() as usize }
}

/// Like `find`, 32 bytes at a time, so that most strings end in the first step.
#[inline(always)]
pub fn find_wide(bytes: &[u8], mut at: usize, wanted: impl Fn(u8x16) -> u8x16) -> usize {
    while let Some(pair) = bytes.get(at..).and_then(<[u8]>::first_chunk::<32>)
        && let [Some(low), Some(high)] = [load(pair, 0), load(pair, 16)]
    {
        let mask = wanted(low).to_bitmask() | wanted(high).to_bitmask() << 16;
        if mask != 0 {
            return at + mask.trailing_zeros() as usize;
        }
        at += 32;
    }
    find(bytes, at, wanted)
}

/// Each byte from `from` on that `wanted` flags. None has to wait for the one before it.
#[inline(always)]
pub fn find_all(
    bytes: &[u8],
    from: usize,
    wanted: impl Fn(u8x16) -> u8x16,
) -> impl Iterator<Item = usize> {
    let (mut next, mut mask) = (from, 0u64);
    std::iter::from_fn(move || {
        while mask == 0 {
            let Some(block) = bytes.get(next..)?.first_chunk() else {
                next = find(bytes, next, &wanted) + 1;
                return (next <= bytes.len()).then(|| next - 1);
            };
            (next, mask) = (next + 64, mask64(block, &wanted));
        }
        let at = next - 64 + mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(at)
    })
}

/// The last 16 bytes, padded at the front if there are fewer.
#[inline(always)]
pub fn last_block(bytes: &[u8]) -> u8x16 {
    #[cold]
    fn padded(bytes: &[u8]) -> [u8; 16] {
        let mut block = [0; 16];
        block[16 - bytes.len()..].copy_from_slice(bytes);
        block
    }
    u8x16::from_array(bytes.last_chunk().copied().unwrap_or_else(|| padded(bytes)))
}

/// One bit for each of the 64 bytes that `wanted` flags.
#[inline(always)]
pub fn mask64(block: &[u8; 64], wanted: impl Fn(u8x16) -> u8x16) -> u64 {
    let parts = block.as_chunks().0.iter().enumerate();
    parts.fold(0, |mask, (index, part)| {
        mask | u64::from(wanted(u8x16::from_array(*part)).to_bitmask()) << (16 * index)
    })
}

/// Flags what a JSON string can't hold as it is: a quote, a backslash or a control character.
#[inline(always)]
pub fn string_specials(block: u8x16) -> u8x16 {
    equal(block, b'"') | equal(block, b'\\') | controls(block)
}

#[inline(always)]
pub fn controls(block: u8x16) -> u8x16 {
    equal(block & u8x16::splat(0xe0), 0)
}

/// The end of JSON's own whitespace from `at` on.
#[inline(always)]
pub fn whitespace_end(bytes: &[u8], at: usize) -> usize {
    after_whitespace(bytes, at).0
}

/// That end, and the byte there, or 0 if there is none.
///
/// This branches where it could count, on purpose. Layout repeats, so the branches are predicted,
/// and what follows need not wait for the result.
#[inline(always)]
pub fn after_whitespace(bytes: &[u8], mut at: usize) -> (usize, u8) {
    const WHITESPACE: u64 = 1 << b' ' | 1 << b'\t' | 1 << b'\n' | 1 << b'\r';
    while let Some(&byte) = bytes.get(at) {
        if byte > b' ' || WHITESPACE >> byte & 1 == 0 {
            return (at, byte);
        }
        at += 1;
        while byte != b' ' && bytes.get(at..at + 2) == Some(b"  ") {
            at += 2;
        }
    }
    (at, 0)
}

/// `a == b`, without a call to `memcmp` for a name of the usual length.
#[inline(always)]
pub fn same(a: &str, b: &str) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && match a.len() {
            8..=16 => same_ends::<8>(a, b),
            4..8 => same_ends::<4>(a, b),
            2..4 => same_ends::<2>(a, b),
            _ => a == b,
        }
}

#[inline(always)]
pub fn between(block: u8x16, first: u8, last: u8) -> u8x16 {
    equal((block - u8x16::splat(first)).saturating_sub(u8x16::splat(last - first)), 0)
}

/// Flags all but ASCII letters, digits and `_`.
#[inline(always)]
pub fn outside_words(block: u8x16) -> u8x16 {
    !(alphanumerics(block) | equal(block, b'_'))
}

/// A set of bytes that takes one load to ask.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(mut members: &[u8]) -> Self {
        let mut set = [false; 256];
        while let [byte, rest @ ..] = members {
            (set[*byte as usize], members) = (true, rest);
        }
        Self(set)
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

#[inline(always)]
pub fn alphanumerics(block: u8x16) -> u8x16 {
    between(block | u8x16::splat(0x20), b'a', b'z') | between(block, b'0', b'9')
}

/// The block at `at`, or else the last one and how many of its bytes come before `at`.
#[inline(always)]
pub fn load_last(bytes: &[u8], at: usize) -> Option<(u8x16, usize)> {
    let last = || (at < bytes.len()).then(|| (last_block(bytes), at + 16 - bytes.len()));
    load(bytes, at).map(|block| (block, 0)).or_else(last)
}

/// Whether `bytes` may hold one of `pairs` of small letters, in any case, or an unspaced script.
#[inline(always)]
pub fn may_have_pair<const N: usize>(bytes: &[u8], pairs: &[[u8; 2]; N]) -> bool {
    let Some(last) = bytes.len().checked_sub(17) else { return !bytes.is_empty() };
    let (mut found, mut at) = (u8x16::splat(0), 0);
    while let [Some(first), Some(second)] = [0, 1].map(|next| load(bytes, at.min(last) + next)) {
        // Kana and all that follows them start with 0xe3 or more.
        found |= first.saturating_sub(u8x16::splat(0xe3 - 0x80));
        let [first, second] = [first, second].map(|block| block | u8x16::splat(0x20));
        for [a, b] in pairs {
            found |= equal(first, *a) & equal(second, *b);
        }
        if at >= last {
            break;
        }
        at += 16;
    }
    found.to_bitmask() != 0
}
