//! Decodes the escapes of a well-formed string, at speed.
//!
//! Text is gathered in a buffer of a fixed size, where a copy needs no call and few checks, and
//! moves to the result a chunk at a time.

use super::{escapes, scan};

const BLOCK: usize = 64;
const CHUNK: usize = 1024;

/// A block, and enough after it to copy a block's length from anywhere in it.
type Window = [u8; 2 * BLOCK + 1];

/// A chunk, what one more block can add, and the excess of its last copy.
type Buffer = [u8; CHUNK + 3 * BLOCK];

/// The text from `start` up to the first quote or control character, and where that is. `None` if
/// an escape is in any doubt.
#[inline(never)]
pub fn decode(bytes: &[u8], start: usize) -> Option<(String, usize)> {
    let (mut buffer, mut text) = ([0; size_of::<Buffer>()], String::new());
    let mut at = start;
    loop {
        let (len, next, is_last) = fill(&mut buffer, bytes, at)?;
        let chunk = simdutf8::basic::from_utf8(buffer.get(..len)?).ok()?;
        if is_last && at == start {
            return Some((chunk.into(), next));
        } else if at == start {
            text.reserve_exact(len + (latest_end(bytes, next) - next));
        }
        text.push_str(chunk);
        if is_last {
            return Some((text, next));
        }
        at = next;
    }
}

/// Decodes about a chunk of whole characters. Gives its length, where it stopped, and whether the
/// string stops there too.
#[inline(always)]
fn fill(buffer: &mut Buffer, bytes: &[u8], mut base: usize) -> Option<(usize, usize, bool)> {
    let mut padded: Window;
    let mut len = 0;
    while len < CHUNK {
        let rest = bytes.get(base..)?;
        let window = match rest.first_chunk() {
            Some(window) => window,
            None => {
                padded = [0; size_of::<Window>()];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let mut specials = scan::mask64(window.first_chunk()?, scan::string_specials);
        let mut from = 0;
        base += loop {
            let at = specials.trailing_zeros() as usize;
            buffer.get_mut(len..len + BLOCK)?.copy_from_slice(&window[from % BLOCK..][..BLOCK]);
            len += at - from;
            if specials == 0 {
                break BLOCK;
            } else if window[at] != b'\\' {
                return Some((len, base + at, true));
            }
            let Some(byte) = escapes::plain(&window[at + 1..]) else {
                let end;
                (len, end) = unicode_run(buffer, len, bytes, base + at)?;
                break end - base;
            };
            *buffer.get_mut(len)? = byte;
            (len, from) = (len + 1, at + 2);
            if from >= BLOCK {
                break from;
            }
            // Clears the backslash and its letter, which may be a quote or another backslash.
            specials &= !specials.isolate_lowest_one().wrapping_mul(3);
        };
    }
    let partial =
        (0..4).find(|back| bytes.get(base - back).is_none_or(|byte| byte & 0xc0 != 0x80))?;
    Some((len - partial, base - partial, false))
}

/// Decodes the `\u` escapes from `start` on, as far as the chunk goes. Gives the buffer's new
/// length, and their end.
#[inline(always)]
fn unicode_run(
    buffer: &mut Buffer,
    mut len: usize,
    bytes: &[u8],
    start: usize,
) -> Option<(usize, usize)> {
    let mut at = start;
    while let Some(room) = buffer.get_mut(len..len + 4).filter(|_| len < CHUNK + BLOCK)
        && let Some((c, end)) = escapes::unicode(bytes, at)
    {
        (len, at) = (len + c.encode_utf8(room).len(), end);
    }
    (at > start).then_some((len, at))
}

/// Where the string ends at the latest, which is at a quote that follows no backslash.
fn latest_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(window) = bytes.get(at - 1..).and_then(<[u8]>::first_chunk::<33>)
        && let [Some(a), Some(b), Some(c), Some(d)] =
            [0, 1, 16, 17].map(|from| scan::load(window, from))
    {
        let ends = |before, block| scan::equal(block, b'"') & !scan::equal(before, b'\\');
        at += 32;
        if (ends(a, b) | ends(c, d)).to_bitmask() != 0 {
            return at;
        }
    }
    bytes.len()
}
