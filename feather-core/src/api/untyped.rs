//! For callers with no type.

use std::collections::BTreeMap;

use super::{Extracted, extracted};
use crate::options::{self, Options};
use crate::read::Read;
use crate::report::{Cause, Error, Path, Segment};
use crate::shape::{Allowed, Rules, ScopedRules, View};
use crate::{locate, notation};

/// Finds the JSON in a reply, and gives it back valid and compact, with its repairs. Key order and
/// every digit of a number are kept.
///
/// ```
/// let repaired = feather_core::repair("```js\n{b: 1.10, a: [True, 'x',],}\n```")?;
/// assert_eq!(repaired.value, r#"{"b":1.10,"a":[true,"x"]}"#);
/// assert_eq!(repaired.repairs.len(), 6);
/// # Ok::<(), feather_core::Error>(())
/// ```
///
/// # Errors
///
/// When there is no JSON, or it is ambiguous, cut off or unreadable.
pub fn repair(text: &str) -> Result<Extracted<String>, Error> {
    repair_with(text, &options::DEFAULT)
}

/// Like [`repair`], with options.
///
/// # Errors
///
/// As for [`repair`].
pub fn repair_with(text: &str, options: &Options) -> Result<Extracted<String>, Error> {
    extracted::reported(text, View::root(serde_json::Value::SHAPE), options, |reader, _| {
        reader.json_text()
    })
}

/// The one of `choices` that a reply gives as its answer.
///
/// ```
/// let teams = ["billing", "tech support"];
/// assert_eq!(*feather_core::choose("Team: **Tech Support**", &teams)?, "tech support");
/// assert!(feather_core::choose("It is not billing.", &teams).is_err());
/// # Ok::<(), feather_core::Error>(())
/// ```
///
/// # Errors
///
/// When the reply does not clearly give exactly one of them.
pub fn choose<'c, S: AsRef<str>>(reply: &str, choices: &'c [S]) -> Result<&'c S, Error> {
    let no_answer = || Error::unreadable(Cause::NoAnswer, Path::default(), reply, 0);
    let rules = Rules::new()
        .allowed_owned(choices.iter().map(|choice| Allowed::Text(choice.as_ref().into())));
    let view = View { scoped: ScopedRules::new(&rules), ..View::root(String::SHAPE) };
    let chosen = extracted::value(reply, &view, |reader, view| String::read(reader, view.scoped))?;
    choices.iter().find(|choice| choice.as_ref() == chosen).ok_or_else(no_answer)
}

/// Reads a reply's `key: value` lines, with or without bullets or bold.
///
/// ```
/// let pairs = feather_core::key_values("Here you go:\n\n- **Name:** Ada\n- **Born:** 1815")?;
/// assert_eq!(pairs["Born"], "1815");
/// # Ok::<(), feather_core::Error>(())
/// ```
///
/// # Errors
///
/// When there are no such lines, a key has two values, or it is unclear where a value ends.
pub fn key_values(reply: &str) -> Result<BTreeMap<String, String>, Error> {
    let pieces = locate::without_reasoning(reply, &options::DEFAULT)?;
    let refuse = |cause, path, piece| {
        Error::unreadable(cause, path, reply, notation::span_of(reply, [piece; 2]).start)
    };
    let mut lines = notation::lines::of(&pieces);
    // A line such as "Here is the data:" introduces the pairs, and is not one.
    let is_introduction = |line: &str| {
        line.is_empty() || line.trim_end_matches('*').ends_with([':', '：']) && line.contains(' ')
    };
    lines.drain(..lines.iter().take_while(|line| is_introduction(line)).count());
    let pairs = notation::all_pairs(&lines, &|_| Some(true))
        .map_err(|(cause, piece)| refuse(cause, Path::default(), piece))?;
    let mut map = BTreeMap::new();
    for pair in pairs {
        let value = notation::lines::unwrapped(&pair.value);
        if map.entry(pair.key.to_owned()).or_insert_with(|| value.to_owned()) != value {
            return Err(refuse(
                Cause::RepeatedKey,
                Path::from_iter([Segment::Key(pair.key.into())]),
                pair.line,
            ));
        }
    }
    if map.is_empty() { Err(refuse(Cause::NoAnswer, Path::default(), reply)) } else { Ok(map) }
}

/// Pulls named fields out of a reply, outside its reasoning. Each is its pattern's first match:
/// group 1 if that took part, else the whole match. A pattern that does not match gives `None`.
///
/// ```
/// use feather_core::regex::Regex;
///
/// let (score, date) = (Regex::new(r"Score: (\d+)")?, Regex::new(r"\d{4}-\d\d-\d\d")?);
/// let fields = feather_core::capture_fields("Score: 8 of 10", [("score", &score), ("date", &date)])?;
/// assert_eq!(fields["score"].as_deref(), Some("8"));
/// assert_eq!(fields["date"], None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// When no pattern matches, the reply ends inside its reasoning, or the patterns are so large that
/// a reply of this length could take seconds.
#[cfg(feature = "regex")]
pub fn capture_fields<'p>(
    reply: &str,
    patterns: impl IntoIterator<Item = (impl Into<String>, &'p regex::Regex)>,
) -> Result<BTreeMap<String, Option<String>>, Error> {
    capture_fields_with(reply, patterns, &options::DEFAULT)
}

/// Like [`capture_fields`], with options. The mode makes no difference.
///
/// # Errors
///
/// As for [`capture_fields`], and when the model hit its token limit: a match may be cut short.
#[cfg(feature = "regex")]
pub fn capture_fields_with<'p>(
    reply: &str,
    patterns: impl IntoIterator<Item = (impl Into<String>, &'p regex::Regex)>,
    options: &Options,
) -> Result<BTreeMap<String, Option<String>>, Error> {
    if options.hit_token_limit {
        return Err(Error::unreadable(Cause::TokenLimit, Path::default(), reply, reply.len()));
    }
    let patterns: Vec<_> = patterns.into_iter().collect();
    let weights =
        patterns.iter().map(|(_, pattern)| crate::shape::pattern_weight(pattern.as_str()));
    if !crate::shape::is_quick_match(weights.fold(0, usize::saturating_add), || reply.len()) {
        return Err(Error::unreadable(Cause::TooTangled, Path::default(), reply, 0));
    }
    // With CRLF, `(.*)` would take the carriage return and `$` would not match.
    let text = locate::without_reasoning(reply, options)?.join("\n").replace("\r\n", "\n");
    let capture = |pattern: &regex::Regex| {
        let groups = pattern.captures(text.trim_start_matches('\u{feff}'))?;
        groups.get(1).or(groups.get(0)).map(|found| found.as_str().to_owned())
    };
    let fields: BTreeMap<_, _> =
        patterns.into_iter().map(|(name, pattern)| (name.into(), capture(pattern))).collect();
    let found_any = fields.values().any(Option::is_some);
    if found_any {
        Ok(fields)
    } else {
        Err(Error::unreadable(Cause::NoAnswer, Path::default(), reply, 0))
    }
}
