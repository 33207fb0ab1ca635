//! Finds a list's words in text.

use std::ops::Range;

use crate::syntax::scan;

/// Words and phrases with one meaning.
pub struct Words {
    /// In small ASCII letters. They match in any case, and only as whole words.
    spaced: &'static [&'static str],
    /// Of a language with no spaces. They match anywhere.
    unspaced: &'static [&'static str],
    starts: Starts,
}

/// How some words start. Most words of a text are ruled out by this alone.
#[derive(Clone, Copy)]
struct Starts {
    /// For each first letter of a spaced word, one bit for each second letter, or bit 0 for any
    /// other byte.
    letters: [u32; 32],
    /// The same for its second and third letter.
    later_letters: [u32; 32],
    /// The same for the second and the third byte of an unspaced word.
    wide: [u64; 64],
}

impl Starts {
    const fn of(mut lists: &[&Words]) -> Self {
        let mut starts = Self { letters: [0; 32], later_letters: [0; 32], wide: [0; 64] };
        while let [list, other_lists @ ..] = lists {
            starts = starts.with(list.spaced, list.unspaced);
            lists = other_lists;
        }
        starts
    }

    const fn with(mut self, mut spaced: &[&str], mut unspaced: &[&str]) -> Self {
        while let [word, others @ ..] = spaced {
            let word = word.as_bytes();
            self.letters[letter_at(word, 0)] |= 1 << letter_at(word, 1);
            self.later_letters[letter_at(word, 1)] |= 1 << letter_at(word, 2);
            spaced = others;
        }
        while let [word, others @ ..] = unspaced {
            self.wide[word.as_bytes()[1] as usize % 64] |= 1 << (word.as_bytes()[2] % 64);
            unspaced = others;
        }
        self
    }

    #[inline(always)]
    fn admit(&self, text: &[u8]) -> bool {
        match *text {
            [first @ ..0x80, ..] => {
                let second = letter_at(text, 1);
                self.letters[usize::from(first) % 32] >> second & 1 == 1
                    && (second == 0 || self.later_letters[second] >> letter_at(text, 2) & 1 == 1)
            }
            [_, second, third, ..] => self.wide[usize::from(second) % 64] >> (third % 64) & 1 == 1,
            _ => false,
        }
    }
}

/// Several lists that are searched in one pass.
pub struct AnyOf {
    lists: &'static [&'static Words],
    starts: Starts,
}

impl AnyOf {
    pub const fn new(lists: &'static [&'static Words]) -> Self {
        Self { lists, starts: Starts::of(lists) }
    }

    /// A quick test that `text` passes if it starts with a word of any of them.
    #[inline(always)]
    pub fn may_start(&self, text: &[u8]) -> bool {
        self.starts.admit(text)
    }

    #[inline(never)]
    pub fn occur_in(&self, text: &str) -> bool {
        for at in word_starts(text.as_bytes()) {
            if self.may_start(&text.as_bytes()[at..])
                && self.lists.iter().any(|words| words.strip_prefix(&text[at..]).is_some())
            {
                return true;
            }
        }
        false
    }
}

/// The place in the alphabet of the letter at `at`, or 0 if none is there.
#[inline(always)]
const fn letter_at(text: &[u8], at: usize) -> usize {
    if at < text.len() && text[at].is_ascii_alphabetic() { text[at] as usize % 32 } else { 0 }
}

impl Words {
    pub(super) const fn new(
        spaced: &'static [&'static str],
        unspaced: &'static [&'static str],
    ) -> Self {
        Self { spaced, unspaced, starts: Starts::of(&[]).with(spaced, unspaced) }
    }

    /// Whether `text` is one of them.
    pub fn has(&self, text: &str) -> bool {
        self.strip_prefix(text) == Some("")
    }

    /// What follows the longest one that `text` starts with.
    #[inline]
    pub fn strip_prefix<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.starts.admit(text.as_bytes()).then(|| self.after_longest(text))?
    }

    #[inline(never)]
    fn after_longest<'t>(&self, text: &'t str) -> Option<&'t str> {
        let first = *text.as_bytes().first()?;
        let longest = if first.is_ascii() {
            let starts_alike = |word: &&&str| word.as_bytes().first() == Some(&(first | 0x20));
            self.spaced.iter().filter(starts_alike).filter_map(|word| spelt_len(text, word)).max()
        } else {
            self.unspaced
                .iter()
                .filter(|word| {
                    word.as_bytes().get(2) == text.as_bytes().get(2) && text.starts_with(**word)
                })
                .map(|word| word.len())
                .max()
        };
        longest.map(|len| &text[len..])
    }

    /// Where each one stands in `text`.
    #[inline]
    pub fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let starts =
            word_starts(text.as_bytes()).filter(|at| self.starts.admit(&text.as_bytes()[*at..]));
        starts.filter_map(move |at| Some(at..text.len() - self.strip_prefix(&text[at..])?.len()))
    }

    #[inline]
    pub fn occur_in(&self, text: &str) -> bool {
        self.find_all(text).next().is_some()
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
