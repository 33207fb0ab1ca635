//! Searches that look at many bytes at once.

use wide::u8x16;

#[inline(always)]
pub fn load(bytes: &[u8], at: usize) -> Option<u8x16> {
    bytes.get(at..)?.first_chunk().map(|chunk| u8x16::from_array(*chunk))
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

/// The last 16 bytes, padded at the front if there are fewer.
#[inline(always)]
fn last_block(bytes: &[u8]) -> u8x16 {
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
pub fn whitespace_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&byte) = bytes.get(at) {
        if byte > b' ' {
            break;
        } else if byte == b'\n' {
            at += 1;
            // Indentation, in one step.
            if let Some(block) = load(bytes, at) {
                at += equal(block, b' ').to_bitmask().trailing_ones() as usize;
            }
        } else if matches!(byte, b' ' | b'\t' | b'\r') {
            at += 1;
        } else {
            break;
        }
    }
    at
}
