//! The `pattern` rule. Without the feature `regex` there are no patterns.

#[cfg(feature = "regex")]
pub use enabled::{CachedRegex, Pattern, compiled};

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
