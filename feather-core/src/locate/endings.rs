//! Rules out most labels of prose as keys, by their last word. A label that ends with a key ends
//! with a word that the key ends with too, however the two are spaced.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::shape::cache::Facts;
use crate::shape::{Kind, Named, Shape, Tagging, View, usage};
use crate::syntax::scan;

/// How much of a word's end is looked at.
const LETTERS: usize = 8;

/// One bit for each way in which a name of some type ends. All types share it, so it needs no allocation.
static ENDINGS: [AtomicU64; 4096] = [const { AtomicU64::new(0) }; 4096];

/// The word and the bit for the last `len` letters of `end`, in any case.
#[inline(always)]
fn place(shape: &Shape, end: [u8; LETTERS], len: usize) -> (&'static AtomicU64, u64) {
    let letters = (u64::from_le_bytes(end) | 0x2020_2020_2020_2020) >> (8 * (LETTERS - len));
    let hash =
        (letters ^ std::ptr::from_ref(shape).addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (&ENDINGS[(hash >> 52) as usize], 1 << (hash >> 46 & 63))
}

/// False only if `text` can't end with a quoted key, or with any name inside `view`.
#[inline(always)]
pub fn may_be_key(view: View<'_>, text: &str) -> bool {
    static HAS_OTHER_SCRIPT: Facts = Facts::new();
    let shape = if matches!(view.shape.kind, Kind::Object(_)) {
        view.shape
    } else {
        view.element_or_self().shape
    };
    // Only a derived type's shape is sure to stay at its address.
    if shape.info.constant().is_none_or(|info| info.id.is_none()) {
        return true;
    }
    let has_other_script = HAS_OTHER_SCRIPT.get(shape, note_endings);
    let bare = match text.as_bytes() {
        [bare @ .., b'*', b'*']
        | [bare @ .., b'.' | b'!' | b'*' | b':']
        | [bare @ .., 0xe3, 0x80, 0x82]
        | bare => bare,
    };
    let block = scan::last_block(bare);
    match (scan::alphanumerics(block).to_bitmask() as u16).leading_ones() as usize {
        0 => {
            has_other_script
                || !text[..bare.len()].ends_with(|c: char| {
                    matches!(c, '\u{3040}'..='\u{9fff}') || !c.is_ascii() && c.is_alphabetic()
                })
        }
        len => {
            let (word, bit) = place(shape, block.to_array().as_chunks().0[1], len.min(LETTERS));
            word.load(Ordering::Relaxed) & bit != 0
        }
    }
}

/// Sets the bits of the names inside `root`, and says whether any of them is not ASCII.
#[cold]
fn note_endings(root: &Shape) -> bool {
    let has_other_script = Cell::new(false);
    let add = |name: &str| {
        let mut end = [0; LETTERS];
        for (len, letter) in (1..=LETTERS).zip(name.bytes().rev().filter(u8::is_ascii_alphanumeric))
        {
            end[LETTERS - len] = letter;
            let (word, bit) = place(root, end, len);
            word.fetch_or(bit, Ordering::Relaxed);
        }
        has_other_script.set(has_other_script.get() || !name.is_ascii());
        false
    };
    usage::any_inside(View::root(root), &mut |view| match &view.shape.kind {
        Kind::Object(object) => object.fields.iter().any(|field| field.any_name(add)),
        Kind::Union(union) => match &union.tagging {
            Tagging::External => union.variants.iter().any(|variant| variant.any_name(add)),
            Tagging::Internal { tag } => add(tag),
            Tagging::Adjacent { tag, content } => add(tag) || add(content),
        },
        _ => false,
    });
    has_other_script.get()
}
