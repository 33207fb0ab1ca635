//! A call whose arguments are not JSON. Every family of models uses one of a few grammars.

#[cfg(any(feature = "notations", feature = "tools"))]
mod literal;
#[cfg(any(feature = "notations", feature = "tools"))]
mod markup;

#[cfg(any(feature = "notations", feature = "tools"))]
use super::{Parsed, Refusal};
use crate::syntax::tags::Tag;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    /// `<function=f><parameter=k>v</parameter></function>`, or the same with `invoke` and `name="…"`.
    Parameters,
    /// `<tool_call>f<arg_key>k</arg_key><arg_value>v</arg_value></tool_call>`.
    KeysAndValues,
    /// Gemma's `call:f{k:<|"|>v<|"|>}`.
    Braces,
    /// `f(k="v")`, or a list of those.
    Python,
}

/// The name that `text` starts with, and what follows it.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)).unwrap_or(text.len()),
    )
}

/// The grammar of the call that `text` starts with.
pub fn grammar_at(text: &str) -> Option<Grammar> {
    if let Some(tag) = Tag::parse(text).filter(|_| text.starts_with('<') && !text.starts_with("</"))
    {
        let (name, after) = split_name(text[tag.len..].trim_start());
        let is_keyed = !name.is_empty()
            && ["<arg_key>", "</tool_call>"]
                .iter()
                .any(|next| after.trim_start().starts_with(next));
        return match markup_name(&tag) {
            "function" | "invoke" if tag.label() != tag.name => Some(Grammar::Parameters),
            "tool_call" if is_keyed => Some(Grammar::KeysAndValues),
            _ => None,
        };
    }
    match split_name(
        text.strip_prefix("call:").unwrap_or(text.strip_prefix('[').map_or(text, str::trim_start)),
    ) {
        ("", _) => None,
        (_, after) if text.starts_with("call:") => {
            after.starts_with('{').then_some(Grammar::Braces)
        }
        (_, after) => after.starts_with('(').then_some(Grammar::Python),
    }
}

/// A tag's name without its family's prefix. DeepSeek may put a space after that.
fn markup_name<'t>(tag: &Tag<'t>) -> &'t str {
    match tag.name.rsplit(['|', '｜', ':']).next().unwrap_or_default() {
        "" => tag.attributes.split_whitespace().next().unwrap_or_default(),
        name => name,
    }
}

/// The first keyword argument of a Python call.
pub fn first_keyword(call: &str) -> Option<&str> {
    let (name, after) = split_name(call.split_once('(')?.1.trim_start());
    after
        .trim_start_matches(' ')
        .strip_prefix('=')
        .filter(|value| !value.starts_with('='))
        .map(|_| name)
}

/// Parses the call that `text` starts with. Of Python's, a list gives no tool.
#[cfg(any(feature = "notations", feature = "tools"))]
pub fn parse(text: &str, grammar: Grammar, max_depth: usize) -> Result<Parsed<'_>, Refusal<'_>> {
    let (tool, node, rest) = match grammar {
        Grammar::Parameters => markup::parameters(text)?,
        Grammar::KeysAndValues => markup::keys_and_values(text)?,
        Grammar::Braces => literal::braces(text, max_depth)?,
        Grammar::Python => literal::python(text, max_depth)?,
    };
    Ok(Parsed {
        node,
        source: &text[..text.len() - rest.len()],
        is_closed: true,
        tool: Some(tool).filter(|tool| !tool.is_empty()),
    })
}

/// The tool's name, the arguments, and the text after the call.
#[cfg(any(feature = "notations", feature = "tools"))]
type Call<'t> = Result<(&'t str, super::tree::Node<'t>, &'t str), Refusal<'t>>;
