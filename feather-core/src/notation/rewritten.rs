use std::ops::Range;

/// JSON that stands for some of a reply.
#[derive(Default)]
pub struct Rewritten {
    pub json: String,
    /// Only `Salvage` would take it.
    pub is_guess: bool,
    origins: Vec<Origin>,
}

/// Where the JSON from `start` on comes from.
struct Origin {
    start: usize,
    span: Range<usize>,
    is_verbatim: bool,
}

impl Rewritten {
    /// JSON whose every place is the start of `span`.
    pub fn whole(json: String, span: Range<usize>) -> Self {
        Self { json, is_guess: false, origins: vec![Origin { start: 0, span, is_verbatim: false }] }
    }

    /// Empty, with room for a small answer.
    #[cfg(any(feature = "notations", feature = "tools"))]
    pub fn with_room() -> Self {
        Self { json: String::with_capacity(960), is_guess: false, origins: Vec::with_capacity(30) }
    }

    /// Adds JSON that stands for `span` of the reply.
    pub fn push(&mut self, json: &str, span: Range<usize>) {
        self.origins.push(Origin { start: self.json.len(), span, is_verbatim: false });
        self.json += json;
    }

    /// Adds a string that stands for `span` of the reply.
    #[cfg(any(feature = "notations", feature = "tools"))]
    pub fn push_text(&mut self, text: &str, span: Range<usize>) {
        use crate::syntax::{escapes, scan};
        if scan::find(text.as_bytes(), 0, scan::string_specials) < text.len() {
            return self.push(&escapes::to_json(text), span);
        }
        self.push("\"", span);
        self.json.extend([text, "\""]);
    }

    /// Adds `span` of the reply as it is.
    pub fn copy(&mut self, reply: &str, span: Range<usize>) {
        self.origins.push(Origin { start: self.json.len(), span: span.clone(), is_verbatim: true });
        self.json += &reply[span];
    }

    /// The place in the reply of the JSON at `at`.
    pub fn place_of(&self, at: usize) -> usize {
        let before = &self.origins[..self.origins.partition_point(|origin| origin.start <= at)];
        before.last().map_or(0, |origin| match origin.is_verbatim {
            true => origin.span.end.min(origin.span.start + (at - origin.start)),
            false => origin.span.start,
        })
    }

    /// All of the reply that it stands for.
    pub fn span(&self) -> Range<usize> {
        let spans = self.origins.iter().map(|origin| origin.span.clone());
        spans
            .reduce(|all, span| all.start.min(span.start)..all.end.max(span.end))
            .unwrap_or_default()
    }
}
