use std::ops::Range;

use crate::locate::{self, Found, Request};
use crate::options::{self, Options};
use crate::read::Reader;
use crate::report::{Citation, Error, Repair, RepairKind, Segment};
use crate::shape::View;
use crate::syntax::{Cursor, Step, Within, lookahead};

/// A value, and how it was got.
///
/// ```
/// use feather_core::{Options, RepairKind, StructuredOutput};
///
/// let reply = "Here: [1, 2,]";
/// let found = Vec::<u8>::extract_with(reply, &Options::new())?;
/// assert_eq!((&reply[found.span], found.repairs[0].kind), ("[1, 2,]", RepairKind::ExtraComma));
/// # Ok::<(), feather_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Extracted<T> {
    /// The answer.
    pub value: T,
    /// What was repaired, coerced or skipped, in the order of the reply. Holds the first 1,000,
    /// and every loss.
    pub repairs: Vec<Repair>,
    /// How many more repairs there were than are listed.
    pub omitted_repairs: usize,
    /// Where the answer is in the reply, in bytes.
    pub span: Range<usize>,
    /// With a [source](Options::source), where each text, number and date stands in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub citations: Vec<Citation>,
}

impl<T> Extracted<T> {
    #[inline]
    pub(crate) fn of(value: T, found: Found, reply: &str) -> Self {
        match found.notes.repair_count() {
            0 => Self {
                value,
                repairs: Vec::new(),
                omitted_repairs: 0,
                span: found.span,
                citations: Vec::new(),
            },
            _ => report(found, reply).map(|()| value),
        }
    }

    /// The same report, about another value.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Extracted<U> {
        let Self { value, repairs, omitted_repairs, span, citations } = self;
        Extracted { value: change(value), repairs, omitted_repairs, span, citations }
    }
}

impl Repair {
    /// What stands at its place in `reply`: the key or the scalar that was repaired, or the comment
    /// or mark that was skipped. `None` for a repair that supplies something or spans the answer.
    ///
    /// ```
    /// use feather_core::{Options, StructuredOutput};
    ///
    /// let reply = r#"[1, "1,200"]"#;
    /// let found = Vec::<u32>::extract_with(reply, &Options::new())?;
    /// assert_eq!(found.repairs[0].written(reply), Some(r#""1,200""#));
    /// # Ok::<(), feather_core::Error>(())
    /// ```
    pub fn written<'r>(&self, reply: &'r str) -> Option<&'r str> {
        use RepairKind::*;
        // No more is looked at than a person would read.
        let rest = reply.get(self.place.offset..)?;
        let rest = &rest[..rest.floor_char_boundary(1000)];
        let mut cursor = Cursor::new(rest, 0, &options::DEFAULT, false);
        let within = if matches!(self.path.segments().last(), Some(Segment::Index(_))) {
            Within::List
        } else {
            Within::Object
        };
        cursor.scope = cursor.scope.inside(if self.path.is_root() { Within::Root } else { within });
        let len = match self.kind {
            Comment if rest.starts_with("/*") => rest.find("*/")? + 2,
            Comment => lookahead::first_line(rest).len(),
            ExtraComma | SurplusCloser | MismatchedCloser | StrayQuote | InnerQuote
            | ControlCharacter | Punctuation => rest.chars().next()?.len_utf8(),
            Escape => rest.chars().take(2).map(char::len_utf8).sum(),
            UnquotedKey | RenamedKey | UnknownKey | RepeatedKey => {
                cursor.key().ok()?;
                rest[..cursor.pos].trim_end().trim_end_matches([':', '：']).len()
            }
            // An absent key that is read as `null` has its object's place.
            Coerced if lookahead::opener(rest) == Some(Within::Object) => return None,
            Coerced | Literal | NumberSyntax | UnquotedText | Quotes | Tuple | DroppedElement => {
                cursor.skip_value().ok().map(|()| cursor.pos)?
            }
            _ => return None,
        };
        Some(rest[..len].trim_end_matches([' ', '\r']))
    }
}

/// Reads one value, given the view of the root.
pub(crate) trait ReadValue<T>: for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step<T> {}

impl<T, F: for<'a> Fn(&mut Reader<'a>, View<'a>) -> Step<T>> ReadValue<T> for F {}

/// Extracts with the default options, and keeps no report.
#[inline(always)]
pub(super) fn value<T>(reply: &str, &view: &View<'_>, read: impl ReadValue<T>) -> Result<T, Error> {
    let request = Request { reply, view, options: &options::DEFAULT, keep_repairs: false };
    locate::answer(&request, read, |value, _| value)
}

#[inline(always)]
pub(crate) fn reported<T>(
    reply: &str,
    view: View<'_>,
    options: &Options,
    read: impl ReadValue<T>,
) -> Result<Extracted<T>, Error> {
    let request = Request { reply, view, options, keep_repairs: true };
    let mut found =
        locate::answer(&request, &read, |value, found| Extracted::of(value, found, reply));
    if let (Some(source), Ok(found)) = (&options.source, &mut found) {
        found.citations = source.citations(&request, &|reader, view| read(reader, view).map(drop));
    }
    found
}

#[inline(never)]
fn report(found: Found, reply: &str) -> Extracted<()> {
    let (mut repairs, omitted_repairs) = found.notes.into_repairs(reply);
    if let Some(wrapper) = repairs.iter_mut().find(|repair| repair.kind == RepairKind::Wrapper) {
        wrapper.tool = found.tool;
    }
    Extracted { value: (), repairs, omitted_repairs, span: found.span, citations: Vec::new() }
}
