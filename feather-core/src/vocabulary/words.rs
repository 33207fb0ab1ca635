//! Finds a list's words in text.

use std::ops::Range;

use crate::syntax::scan;

/// Words and phrases with one meaning.
pub struct Words {
    /// In small ASCII letters. They match in any case, and only as whole words.
    spaced: &'static [&'static str],
    /// Of a language with no spaces. They match anywhere.
    unspaced: &'static [&'static str],
    /// For each first letter of a spaced word, one bit for each second letter, or bit 0 for any
    /// other byte. Most words of a text are ruled out by this alone.
    starts: [u32; 32],
}

const fn letter(byte: u8) -> usize {
    if byte.is_ascii_alphabetic() { byte as usize % 32 } else { 0 }
}

impl Words {
    pub(super) const fn new(
        spaced: &'static [&'static str],
        unspaced: &'static [&'static str],
    ) -> Self {
        let (mut starts, mut rest) = ([0; 32], spaced);
        while let [word, others @ ..] = rest {
            let word = word.as_bytes();
            starts[letter(word[0])] |= 1 << if word.len() > 1 { letter(word[1]) } else { 0 };
            rest = others;
        }
        Self { spaced, unspaced, starts }
    }

    /// A quick test that `text` passes if it starts with one of them.
    #[inline(always)]
    pub fn may_start(&self, text: &[u8]) -> bool {
        match *text {
            [] => false,
            [first, ..] if !first.is_ascii() => !self.unspaced.is_empty(),
            [first] => self.starts[letter(first)] & 1 == 1,
            [first, second, ..] => self.starts[letter(first)] >> letter(second) & 1 == 1,
        }
    }

    /// Whether `text` is one of them.
    pub fn has(&self, text: &str) -> bool {
        self.strip_prefix(text) == Some("")
    }

    /// What follows the longest one that `text` starts with.
    #[inline]
    pub fn strip_prefix<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.may_start(text.as_bytes()).then(|| self.after_longest(text))?
    }

    #[inline(never)]
    fn after_longest<'t>(&self, text: &'t str) -> Option<&'t str> {
        let first = *text.as_bytes().first()?;
        let longest = if first.is_ascii() {
            let starts_alike = |word: &&&str| word.as_bytes()[0] == first | 0x20;
            self.spaced.iter().filter(starts_alike).filter_map(|word| spelt_len(text, word)).max()
        } else {
            self.unspaced
                .iter()
                .filter(|word| text.starts_with(**word))
                .map(|word| word.len())
                .max()
        };
        longest.map(|len| &text[len..])
    }

    /// Where each one stands in `text`.
    #[inline]
    pub fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let starts =
            word_starts(text.as_bytes()).filter(|at| self.may_start(&text.as_bytes()[*at..]));
        starts.filter_map(move |at| Some(at..text.len() - self.strip_prefix(&text[at..])?.len()))
    }

    #[inline]
    pub fn occur_in(&self, text: &str) -> bool {
        self.find_all(text).next().is_some()
    }

    /// Whether any of these or of `others` is in `text`, found in one pass.
    #[inline]
    pub fn or_occur_in(&self, others: &Self, text: &str) -> bool {
        word_starts(text.as_bytes()).any(|at| {
            [self, others].iter().any(|words| {
                words.may_start(&text.as_bytes()[at..])
                    && words.after_longest(&text[at..]).is_some()
            })
        })
    }

    /// Whether `text`, which should be short, ends with one of them.
    pub fn end(&self, text: &str) -> bool {
        self.find_all(text).any(|found| found.end == text.len())
    }

    /// Whether one of them is any part of `name`, as `think` is of `START_THINKING`.
    pub fn are_part_of(&self, name: &str) -> bool {
        let is_part = |word: &&str| {
            let (mut parts, first) =
                (name.as_bytes().windows(word.len()), word.as_bytes()[0] | 0x20);
            parts.any(|part| part[0] | 0x20 == first && part.eq_ignore_ascii_case(word.as_bytes()))
        };
        self.spaced.iter().chain(self.unspaced).any(is_part)
    }

    pub const fn ascii_len(&self) -> usize {
        self.spaced.len()
    }

    /// Two adjacent bytes of each ASCII word, as rare and as few as can be. ASCII text with none
    /// of these pairs has none of the words, which takes less time still to find out.
    pub const fn rare_pairs<const N: usize>(&self) -> [[u8; 2]; N] {
        const fn rarity(byte: u8) -> usize {
            let (by_frequency, mut rank) = (b" etaoinshrdlcumwfgypbvkjxqz", 0);
            while rank < by_frequency.len() && by_frequency[rank] != byte {
                rank += 1;
            }
            rank
        }
        let (mut pairs, mut index) = ([[b' '; 2]; N], 0);
        while index < N {
            let (mut rest, mut best) = (self.spaced[index].as_bytes(), 0);
            while let [first, tail @ ..] = rest
                && let [second, ..] = tail
            {
                let is_last_again =
                    index > 0 && matches!(pairs[index - 1], [a, b] if a == *first && b == *second);
                let score =
                    if is_last_again { usize::MAX } else { rarity(*first) * rarity(*second) };
                if score > best {
                    (pairs[index], best) = ([*first, *second], score);
                }
                rest = tail;
            }
            index += 1;
        }
        pairs
    }
}

/// Where each run of ASCII letters and digits starts, and each other character that is not ASCII.
#[inline(always)]
fn word_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let (mut next, mut starts, mut is_in_word) = (0, 0u32, false);
    std::iter::from_fn(move || {
        while starts == 0 {
            let (block, surplus) = scan::load_last(bytes, next)?;
            let words = scan::alphanumerics(block).to_bitmask() >> surplus;
            let others = (block & (block + block)).to_bitmask() >> surplus;
            starts = words & !(words << 1 | u32::from(is_in_word)) | others;
            (next, is_in_word) = (next + 16, words >> 15 == 1);
        }
        let at = next - 16 + starts.trailing_zeros() as usize;
        starts &= starts - 1;
        Some(at)
    })
}

/// The length of `word` as `text` spells it at its start, with either kind of apostrophe.
fn spelt_len(text: &str, word: &str) -> Option<usize> {
    let rest = word.bytes().try_fold(text.as_bytes(), |rest, letter| match rest {
        [first, rest @ ..] if first.to_ascii_lowercase() == letter => Some(rest),
        _ => rest.strip_prefix("’".as_bytes()).filter(|_| letter == b'\''),
    })?;
    let goes_on = rest.first().is_some_and(u8::is_ascii_alphanumeric) && !word.ends_with('.');
    (!goes_on).then_some(text.len() - rest.len())
}
