//! Finds a list's words in text.

use std::ops::Range;

/// Words and phrases with one meaning.
#[derive(Clone, Copy)]
pub struct Words {
    /// In small ASCII letters. They match in any case, and only as whole words.
    spaced: &'static [&'static str],
    /// Of a language with no spaces. They match anywhere.
    unspaced: &'static [&'static str],
    /// One bit for the first letter of each spaced word.
    initials: u32,
}

impl Words {
    pub(super) const fn new(
        spaced: &'static [&'static str],
        unspaced: &'static [&'static str],
    ) -> Self {
        let (mut initials, mut rest) = (0, spaced);
        while let [word, others @ ..] = rest {
            (initials, rest) = (initials | 1 << (word.as_bytes()[0] % 32), others);
        }
        Self { spaced, unspaced, initials }
    }

    /// A quick test that `text` passes if it starts with one of them.
    #[inline(always)]
    pub fn may_start(self, text: &str) -> bool {
        text.bytes()
            .next()
            .is_some_and(|first| !first.is_ascii() || self.initials >> (first % 32) & 1 == 1)
    }

    /// Whether `text` is one of them.
    pub fn has(self, text: &str) -> bool {
        self.strip_prefix(text) == Some("")
    }

    /// What follows the longest one that `text` starts with.
    #[inline]
    pub fn strip_prefix(self, text: &str) -> Option<&str> {
        let first = text.bytes().next().filter(|_| self.may_start(text))?;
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
    pub fn find_all(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let bytes = text.as_bytes();
        let may_start = move |at: &usize| match bytes[*at] {
            ..0x80 => *at == 0 || !bytes[at - 1].is_ascii_alphanumeric(),
            byte => byte >= 0xc0,
        };
        (0..text.len())
            .filter(may_start)
            .filter_map(move |at| Some(at..text.len() - self.strip_prefix(&text[at..])?.len()))
    }

    pub fn occur_in(self, text: &str) -> bool {
        self.find_all(text).next().is_some()
    }

    /// Whether `text`, which should be short, ends with one of them.
    pub fn end(self, text: &str) -> bool {
        self.find_all(text).any(|found| found.end == text.len())
    }

    /// Whether one of them is any part of `name`, as `think` is of `START_THINKING`.
    pub fn are_part_of(self, name: &str) -> bool {
        let is_part = |word: &&str| {
            let mut parts = name.as_bytes().windows(word.len());
            parts.any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
        };
        self.spaced.iter().chain(self.unspaced).any(is_part)
    }

    pub const fn ascii_len(self) -> usize {
        self.spaced.len()
    }

    /// The rarest two adjacent bytes of each ASCII word. ASCII text with none of these pairs has
    /// none of the words, which takes far less time to find out.
    pub const fn rare_pairs<const N: usize>(self) -> [[u8; 2]; N] {
        const fn rarity(byte: u8) -> usize {
            let (by_frequency, mut rank) = (b" etaoinshrdlcumwfgypbvkjxqz", 0);
            while rank < by_frequency.len() && by_frequency[rank] != byte {
                rank += 1;
            }
            rank
        }
        let (mut pairs, mut index) = ([[b' '; 2]; N], 0);
        while index < N {
            let mut rest = self.spaced[index].as_bytes();
            while let [first, tail @ ..] = rest
                && let [second, ..] = tail
            {
                let [a, b] = pairs[index];
                if rarity(*first) * rarity(*second) > rarity(a) * rarity(b) {
                    pairs[index] = [*first, *second];
                }
                rest = tail;
            }
            index += 1;
        }
        pairs
    }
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
