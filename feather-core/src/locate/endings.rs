//! Rules out most labels of prose as keys, by their last word. A label that ends with a key ends
//! with a word that the key ends with too, however the two are spaced.

use std::cell::Cell;

use crate::shape::cache::Cache;
use crate::shape::{Kind, Named, Tagging, View, usage};
use crate::syntax::scan;

/// How much of a word's end is looked at.
const LETTERS: usize = 8;

#[derive(Clone, Copy)]
struct Endings {
    /// One bit for each way in which a name ends.
    bits: [u64; 128],
    has_other_script: bool,
}

/// The place in `bits` for the last `len` letters of `end`, in any case.
#[inline(always)]
fn place(end: [u8; LETTERS], len: usize) -> (usize, u64) {
    let letters = (u64::from_le_bytes(end) | 0x2020_2020_2020_2020) >> (8 * (LETTERS - len));
    let hash = letters.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 57) as usize, 1 << (hash >> 51 & 63))
}

/// False only if `text` can't end with a quoted key, or with any name inside `view`.
#[inline(always)]
pub fn may_be_key(view: View<'_>, text: &str) -> bool {
    static ENDINGS: Cache<Endings> = Cache::new();
    let shape = if matches!(view.shape.kind, Kind::Object(_)) {
        view.shape
    } else {
        view.element_or_self().shape
    };
    // Only a derived type's shape is sure to stay at its address.
    if shape.info.constant().is_none_or(|info| info.id.is_none()) {
        return true;
    }
    let endings = ENDINGS.get((std::ptr::from_ref(shape).addr(), 0), || of(View::root(shape)));
    let bare = match text.as_bytes() {
        [bare @ .., b'*', b'*']
        | [bare @ .., b'.' | b'!' | b'*' | b':']
        | [bare @ .., 0xe3, 0x80, 0x82]
        | bare => bare,
    };
    let block = scan::last_block(bare);
    match (scan::alphanumerics(block).to_bitmask() as u16).leading_ones() as usize {
        0 => {
            endings.has_other_script
                || !text[..bare.len()].ends_with(|c: char| {
                    matches!(c, '\u{3040}'..='\u{9fff}') || !c.is_ascii() && c.is_alphabetic()
                })
        }
        len => {
            let (word, bit) = place(block.to_array().as_chunks().0[1], len.min(LETTERS));
            endings.bits[word] & bit != 0
        }
    }
}

#[cold]
fn of(root: View<'_>) -> Endings {
    let endings = Cell::new(Endings { bits: [0; 128], has_other_script: false });
    let add = |name: &str| {
        let (mut all, mut end) = (endings.get(), [0; LETTERS]);
        for (len, letter) in (1..=LETTERS).zip(name.bytes().rev().filter(u8::is_ascii_alphanumeric))
        {
            end[LETTERS - len] = letter;
            let (word, bit) = place(end, len);
            all.bits[word] |= bit;
        }
        all.has_other_script |= !name.is_ascii();
        endings.set(all);
        false
    };
    usage::any_inside(root, &mut |view| match &view.shape.kind {
        Kind::Object(object) => object.fields.iter().any(|field| field.any_name(add)),
        Kind::Union(union) => match &union.tagging {
            Tagging::External => union.variants.iter().any(|variant| variant.any_name(add)),
            Tagging::Internal { tag } => add(tag),
            Tagging::Adjacent { tag, content } => add(tag) || add(content),
        },
        _ => false,
    });
    endings.get()
}
