//! Answers that are not JSON. Each notation is rewritten as JSON for the one reader, with a map of
//! offsets, so that each issue and repair points into the reply as it was written.

pub mod call;
pub mod detect;
#[cfg(feature = "notations")]
mod elements;
pub mod lines;
mod list;
mod pairs;
mod rewritten;
mod scalar;
#[cfg(feature = "notations")]
mod sections;
#[cfg(feature = "notations")]
mod table;
mod text;
#[cfg(any(feature = "notations", feature = "tools"))]
pub mod tree;
#[cfg(feature = "notations")]
mod yaml;

use std::ops::Range;

use crate::options::{Mode, Options};
use crate::report::Cause;
use crate::shape::{Kind, View};
use crate::syntax::Within;
use detect::Block;
pub use pairs::{all_pairs, gives_field};
pub use rewritten::Rewritten;

/// A reply, and what is wanted of it. Every `&str` is a slice of `reply`.
pub struct Text<'t> {
    pub reply: &'t str,
    /// What is not reasoning.
    pub parts: &'t [&'t str],
    /// Their lines, without fences and tags.
    pub lines: &'t [&'t str],
    /// The content of the only fence or answer tag.
    pub enclosed: Option<&'t str>,
    pub view: View<'t>,
    pub options: &'t Options,
}

/// A reason to refuse, and the slice of the reply that it is about.
pub type Refusal<'t> = (Cause, &'t str);

/// `None` if the reply is not in the notation.
type Outcome<'t> = Result<Option<Rewritten>, Refusal<'t>>;

/// From the start of one slice of `reply` to the end of another.
pub fn span_of(reply: &str, [first, last]: [&str; 2]) -> Range<usize> {
    let offset =
        |part: &str| part.as_ptr().addr().saturating_sub(reply.as_ptr().addr()).min(reply.len());
    offset(first)..(offset(last) + last.len()).min(reply.len())
}

/// Whether the reply's text is itself the value.
pub fn is_whole_text(view: View<'_>) -> bool {
    view.takes_free_text() && !matches!(view.bare().shape.kind, Kind::Any)
}

pub fn rewrite<'t>(text: &Text<'t>) -> Outcome<'t> {
    match &text.view.bare().shape.kind {
        _ if text.reply.trim().is_empty() => Err((Cause::Empty, &text.reply[..0])),
        _ if text.parts.is_empty() => Ok(None),
        _ if is_whole_text(text.view) => text::rewrite(text),
        Kind::Any | Kind::Map { .. } => Ok(None),
        Kind::List(_) => list::rewrite(text),
        _ if text.view.takes(Within::Root) => scalar::rewrite(text),
        _ => pairs::rewrite(text),
    }
}

impl Text<'_> {
    fn span(&self, part: &str) -> Range<usize> {
        span_of(self.reply, [part; 2])
    }

    fn salvages(&self) -> bool {
        self.options.mode == Mode::Salvage
    }
}

/// An answer in a nested notation, as it is written.
#[cfg(any(feature = "notations", feature = "tools"))]
pub struct Parsed<'t> {
    pub node: tree::Node<'t>,
    pub source: &'t str,
    /// It ends with a mark of its own, so it can't have been cut off.
    #[cfg_attr(not(feature = "notations"), expect(dead_code))]
    pub is_closed: bool,
    pub tool: Option<&'t str>,
}

/// The same, as JSON.
pub struct Nested<'t> {
    pub rewritten: Rewritten,
    pub span: Range<usize>,
    pub is_closed: bool,
    pub tool: Option<&'t str>,
}

#[cfg(not(feature = "notations"))]
#[inline(always)]
pub fn nested<'t>(
    block: Block<'t>,
    _: &'t str,
    _: View<'_>,
    _: &Options,
) -> Result<Nested<'t>, Refusal<'t>> {
    Err((block.notation.cause(), block.text))
}

#[cfg(feature = "notations")]
pub fn nested<'t>(
    block: Block<'t>,
    reply: &'t str,
    view: View<'_>,
    options: &Options,
) -> Result<Nested<'t>, Refusal<'t>> {
    use detect::Notation;
    let (text, levels) = (block.text, options.max_depth);
    let of_lines = |node| Parsed { node, source: text, is_closed: block.is_fenced, tool: None };
    let Parsed { node, source, is_closed, tool } = match block.notation {
        _ if block.lacks_fence => return Err((Cause::CutOff, &text[text.len()..])),
        Notation::Yaml => of_lines(yaml::parse(text, levels)?),
        Notation::Csv(delimiter) => of_lines(table::csv(text, delimiter, view)?),
        Notation::Table => of_lines(table::markdown(text, view)?),
        Notation::Elements => elements::parse(text, view, levels)?,
        Notation::Sections => sections::parse(text, view)?,
        Notation::Call(grammar) => call::parse(text, grammar, levels)?,
    };
    let node = match (tool, &view.bare().shape.kind) {
        (Some(tool), Kind::Union(union)) => {
            node.into_variant(union, tool).ok_or((block.notation.cause(), tool))?
        }
        (None, _) => node.unwrapped(view),
        _ => node,
    };
    Ok(Nested {
        rewritten: node.rewritten(reply, view)?,
        span: span_of(reply, [source; 2]),
        is_closed,
        tool,
    })
}
