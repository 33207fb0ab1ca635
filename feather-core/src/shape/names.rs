//! The names of fields and variants, and how a written one is matched to them.

use std::sync::Arc;

use serde_json::Value;

use super::{Shared, Text};
use crate::syntax::scan::same;

/// What is said about a field or a variant, beside its name.
#[derive(Clone)]
pub struct Labels {
    pub aliases: Shared<[Text]>,
    pub label: Text,
    pub description: Text,
    pub example: Option<Preset>,
    pub default: Option<Preset>,
    /// The name that serde writes, where that is another.
    pub serialized: Option<&'static str>,
}

/// An example or a default.
#[derive(Clone)]
pub enum Preset {
    /// Gives `None` for a value that can't be serialised.
    Computed(fn() -> Option<Value>),
    Given(Arc<Value>),
}

impl Preset {
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Computed(compute) => compute(),
            Self::Given(value) => Some(Value::clone(value)),
        }
    }
}

impl Labels {
    pub const NONE: &'static Self = &Self::new(&[], "", "", None, None);

    pub const fn new(
        aliases: &'static [Text],
        label: &'static str,
        description: &'static str,
        example: Option<Preset>,
        default: Option<Preset>,
    ) -> Self {
        let (label, description) = (Shared::Static(label), Shared::Static(description));
        Self {
            aliases: Shared::Static(aliases),
            label,
            description,
            example,
            default,
            serialized: None,
        }
    }

    #[must_use]
    pub const fn serialized_as(mut self, name: &'static str) -> Self {
        self.serialized = Some(name);
        self
    }
}

/// A field, a variant or an allowed value.
pub trait Named {
    /// `None` for one that is never written by name.
    fn name(&self) -> Option<&str>;

    fn labels(&self) -> &Labels {
        Labels::NONE
    }

    /// The name that serde writes.
    fn serialized_name(&self) -> Option<&str> {
        self.name().map(|name| self.labels().serialized.unwrap_or(name))
    }

    /// Whether `test` holds for the name, an alias or the label.
    #[inline]
    fn any_name(&self, test: impl Fn(&str) -> bool) -> bool {
        let labels = self.labels();
        self.name().is_some_and(|name| {
            test(name)
                || labels.aliases.iter().any(|alias| test(alias))
                || !labels.label.is_empty() && test(&labels.label)
        })
    }
}

impl Named for (&str, &Labels) {
    fn name(&self) -> Option<&str> {
        Some(self.0)
    }

    fn labels(&self) -> &Labels {
        self.1
    }
}

impl<T: Named> Named for &T {
    fn name(&self) -> Option<&str> {
        T::name(self)
    }

    fn labels(&self) -> &Labels {
        T::labels(self)
    }
}

#[derive(Clone, Copy)]
pub enum Match {
    /// By name or alias.
    Exact(usize),
    /// By label, or by folding.
    Loose(usize),
}

impl Match {
    pub fn index(self) -> usize {
        let (Self::Exact(index) | Self::Loose(index)) = self;
        index
    }
}

/// The item that `written` names. A loose match counts only when one item fits.
#[inline]
pub fn find<T: Named>(items: &[T], written: &str) -> Option<Match> {
    match items.iter().position(|item| item.name().is_some_and(|name| same(name, written))) {
        Some(index) => Some(Match::Exact(index)),
        None => find_by_other_names(items, written),
    }
}

#[inline(never)]
fn find_by_other_names<T: Named>(items: &[T], written: &str) -> Option<Match> {
    // The colon may have gone inside the key's quotes.
    let bare = written.trim_end().trim_end_matches(':');
    let is_near = items.iter().any(|item| item.any_name(|name| may_fold_equal(name, bare)));
    is_near.then(|| {
        find_loosely(
            items.len(),
            &|index| Some((items[index].name()?, items[index].labels())),
            [written, bare],
        )
    })?
}

/// `names` gives those of the item at each index.
#[inline(never)]
fn find_loosely<'n>(
    len: usize,
    names: &dyn Fn(usize) -> Option<(&'n str, &'n Labels)>,
    [written, bare]: [&str; 2],
) -> Option<Match> {
    let only = |test: &dyn Fn((&str, &Labels)) -> bool| {
        let mut fitting = (0..len).filter(|index| names(*index).is_some_and(test));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == written, &|name| folds_equal(name, written), &|name| {
            folds_equal(name, bare)
        }];
    let by_alias = only(&|(_, labels)| labels.aliases.iter().any(|alias| **alias == *written));
    by_alias.map(Match::Exact).or_else(|| {
        tests.iter().find_map(|test| only(&|item| item.any_name(test))).map(Match::Loose)
    })
}

/// A quick test that most unknown keys fail.
#[inline]
fn may_fold_equal(a: &str, b: &str) -> bool {
    let differ = |a: Option<&u8>, b: Option<&u8>| match (a, b) {
        (Some(a), Some(b)) => {
            a | 0x20 != b | 0x20 && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()
        }
        _ => false,
    };
    let (a, b) = (a.as_bytes(), b.as_bytes());
    !differ(a.first(), b.first()) && !differ(a.last(), b.last()) && may_have_same_letters(a, b)
}

/// Folding keeps every ASCII letter and digit.
#[inline(never)]
fn may_have_same_letters(a: &[u8], b: &[u8]) -> bool {
    fn letters(name: &[u8]) -> impl Iterator<Item = u8> {
        name.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(|byte| byte | 0x20)
    }
    letters(a).eq(letters(b)) || !a.is_ascii() || !b.is_ascii()
}

/// Whether two names are equal with case, spaces, `_` and `-` ignored.
pub fn folds_equal(a: &str, b: &str) -> bool {
    may_fold_equal(a, b) && folded(a).eq(folded(b)) && folded(a).next().is_some()
}

/// The spelling that all names share which fold alike.
pub fn fold(name: &str) -> String {
    folded(name).collect()
}

/// A hyphen stays where it carries meaning: in `A-`, `-1` and `1-2`.
fn folded(name: &str) -> impl Iterator<Item = char> {
    let name = name.trim();
    let kept = name.char_indices().filter(move |&(at, c)| match c {
        '-' => {
            let digit = |c: char| c.is_ascii_digit();
            let (before, after) = (&name[..at], &name[at + 1..]);
            before.is_empty()
                || after.is_empty()
                || before.ends_with(digit) && after.starts_with(digit)
        }
        _ => c != '_' && !c.is_whitespace(),
    });
    kept.flat_map(|(_, c)| c.to_lowercase())
}

/// The words of a key, in `snake_case`, `camelCase` or plain writing.
pub fn words(key: &str) -> impl Iterator<Item = &str> {
    key.split(|c: char| !c.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            // `userId`, `email2` and `IDNumber` each have two words.
            let bytes = rest.as_bytes();
            let hump = (1..bytes.len()).find(|&at| matches!(bytes[at - 1..], [b'a'..=b'z', b'A'..=b'Z' | b'0'..=b'9', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..]));
            let word;
            (word, rest) = rest.split_at(hump.unwrap_or(rest.len()));
            (!word.is_empty()).then_some(word)
        })
    })
}

/// Whether `text` is `name`, or has all its words: `Customer Name` for `name`.
pub fn names_in(text: &str, name: &str) -> bool {
    let has = |own: &str| words(text).any(|word| word.eq_ignore_ascii_case(own));
    folds_equal(text, name) || words(name).next().is_some() && words(name).all(has)
}

/// One bit for each word of a key, by its first two letters. Keys that share a word share a bit.
pub const fn word_bits(key: &str) -> u64 {
    let (mut bits, mut previous, mut rest) = (0, b' ', key.as_bytes());
    while let [first, tail @ ..] = rest {
        if !previous.is_ascii_alphabetic() || first.is_ascii_uppercase() {
            bits |= match tail {
                [second, ..] if second.is_ascii_alphabetic() => {
                    1 << (((*first | 0x20) as usize * 7 + (*second | 0x20) as usize) % 64)
                }
                _ => first.is_ascii_alphabetic() as u64 | !first.is_ascii() as u64,
            };
        }
        (previous, rest) = (*first, tail);
    }
    bits
}
