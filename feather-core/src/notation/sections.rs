//! DSPy's `[[ ## name ## ]]`, where each value lasts until the next label.

use super::tree::{self, Content, Node};
use super::{Parsed, Refusal};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::tags::Tag;
use crate::vocabulary::REASONING;

pub fn parse<'t>(text: &'t str, view: View<'_>) -> Result<Parsed<'t>, Refusal<'t>> {
    let mut labels = text
        .match_indices("[[ ## ")
        .filter_map(|(at, _)| Some((at, Tag::parse(&text[at..])?)))
        .peekable();
    let (mut entries, mut closed_at) = (Vec::new(), None);
    while let Some((at, label)) = labels.next() {
        if label.name == "completed" {
            closed_at = Some(at + label.len);
            break;
        }
        let source =
            text[at + label.len..labels.peek().map_or(text.len(), |(next, _)| *next)].trim();
        if let Some(at) = ["[[ #", "[[#"]
            .iter()
            .find_map(|mark| source.find(mark))
            .or(source.strip_suffix("[[").map(str::len))
        {
            return Err((Cause::UnreadableSections, &source[at..]));
        }
        // A fence that nothing in the last value opened stands around them all.
        let unfenced = source
            .strip_suffix("```")
            .filter(|rest| labels.peek().is_none() && rest.matches("```").count() % 2 == 0);
        let source = unfenced.map_or(source, str::trim_end);
        let is_reasoning = !view.declares(label.name) && REASONING.are_part_of(label.name);
        let value = Node { source, content: Content::Plain(tree::with_line_feeds(source)) };
        entries.extend((!is_reasoning).then(|| value.under(label.name)));
    }
    let source = &text[..closed_at.unwrap_or(text.len())];
    let node = match (view.list_element(), entries.len()) {
        (None, _) => Node { source, content: Content::Map(entries) },
        (Some(_), 1) => entries.remove(0).value,
        (Some(_), _) => return Err((Cause::UnreadableSections, source)),
    };
    Ok(Parsed { node, source, is_closed: closed_at.is_some(), tool: None })
}
