//! The `pattern` rule. Without the feature `regex` there are no patterns.

#[cfg(feature = "regex")]
pub use enabled::{CachedRegex, Pattern, compiled};

/// About how many steps a pattern may take for each byte of text, with its repeats spelt out.
#[cfg(any(feature = "regex", feature = "json-schema"))]
pub fn pattern_weight(pattern: &str) -> usize {
    // One total for each open group.
    let (mut totals, mut last, mut rest) = (vec![0usize], 0usize, pattern);
    while let Some(first) = rest.chars().next() {
        let (len, weight) = match first {
            '(' => {
                totals.push(0);
                (1, 0)
            }
            ')' if totals.len() > 1 => (1, totals.pop().unwrap_or(0)),
            '{' if rest.contains('}') => {
                let counts = rest[1..].split('}').next().unwrap_or_default();
                let most = counts.split(',').filter_map(|count| count.parse::<usize>().ok()).max();
                (counts.len() + 2, last.saturating_mul(most.unwrap_or(1).saturating_sub(1)))
            }
            '[' => (rest.find(']').map_or(1, |at| at + 1), 1),
            '\\' => (rest.chars().take(2).map(char::len_utf8).sum(), 1),
            _ => (first.len_utf8(), 1),
        };
        totals.last_mut().into_iter().for_each(|total| *total = total.saturating_add(weight));
        (last, rest) = (weight, &rest[len..]);
    }
    totals.into_iter().fold(0, usize::saturating_add)
}

/// Whether patterns of this weight are sure to get through `len` bytes in about a second, or at a
/// rate of about a megabyte a second.
#[cfg(any(feature = "regex", feature = "json-schema"))]
pub fn is_quick_match(weight: usize, len: impl FnOnce() -> usize) -> bool {
    const LIGHT: usize = 200;
    weight <= LIGHT || weight.saturating_mul(len()) <= LIGHT << 20
}

#[cfg(not(feature = "regex"))]
#[derive(Clone)]
pub enum Pattern {}

#[cfg(not(feature = "regex"))]
impl Pattern {
    pub fn source(&self) -> &str {
        match *self {}
    }

    pub fn matches(&self, _: &str) -> bool {
        match *self {}
    }

    pub fn sample(&self, _: usize) -> Option<String> {
        match *self {}
    }
}

#[cfg(feature = "regex")]
mod enabled {
    use regex::Regex;
    use regex_syntax::hir::{Class, Hir, HirKind};

    const LONGEST_SAMPLE: usize = 4096;

    #[derive(Clone)]
    pub enum Pattern {
        /// A compiled regex can't sit in a constant, so a function caches it.
        Static(fn() -> &'static Regex),
        Owned(Regex),
    }

    pub type CachedRegex = std::sync::OnceLock<Regex>;

    /// The derive has checked the syntax, and the user's own pattern needs no limit on its size.
    pub fn compiled(cache: &'static CachedRegex, source: &str) -> &'static Regex {
        cache.get_or_init(|| {
            let regex = regex::RegexBuilder::new(source).size_limit(usize::MAX).build();
            regex.expect("the derive checked this pattern")
        })
    }

    impl Pattern {
        fn regex(&self) -> &Regex {
            match self {
                Self::Static(cached) => cached(),
                Self::Owned(regex) => regex,
            }
        }

        pub fn source(&self) -> &str {
            self.regex().as_str()
        }

        pub fn matches(&self, text: &str) -> bool {
            self.regex().is_match(text)
        }

        /// Text that probably matches, with `extra` optional repetitions spent in it.
        pub fn sample(&self, mut extra: usize) -> Option<String> {
            let mut text = String::new();
            write_sample(&regex_syntax::parse(self.source()).ok()?, &mut extra, &mut text)?;
            Some(text)
        }
    }

    fn write_sample(hir: &Hir, extra: &mut usize, out: &mut String) -> Option<()> {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => out.push_str(str::from_utf8(&literal.0).ok()?),
            HirKind::Class(Class::Unicode(class)) => {
                let ranges = class.ranges();
                let holds =
                    |c: &char| ranges.iter().any(|range| (range.start()..=range.end()).contains(c));
                out.push("aA1 ".chars().find(holds).or(ranges.first().map(|range| range.start()))?);
            }
            HirKind::Class(Class::Bytes(class)) => out.push(class.ranges().first()?.start().into()),
            HirKind::Repetition(repetition) => {
                let room = repetition.max.map_or(usize::MAX, |max| (max - repetition.min) as usize);
                let more = room.min(*extra);
                *extra -= more;
                for _ in 0..repetition.min as usize + more {
                    write_sample(&repetition.sub, extra, out)?;
                }
            }
            HirKind::Capture(capture) => write_sample(&capture.sub, extra, out)?,
            HirKind::Concat(parts) => {
                parts.iter().try_for_each(|part| write_sample(part, extra, out))?
            }
            HirKind::Alternation(options) => write_sample(options.first()?, extra, out)?,
        }
        (out.len() <= LONGEST_SAMPLE).then_some(())
    }
}
