//! The source, with each value of the answer marked where it stands.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use feather_core::Citation;

/// A value that is in many rows is named by its first few.
const MAX_NAMES: usize = 3;

/// Each span becomes `⟦text|path⟧`. One may stand inside another.
pub fn marked(source: &str, citations: &[Citation]) -> String {
    let (mut names, mut seen) = (BTreeMap::<_, Vec<String>>::new(), BTreeMap::new());
    for citation in citations {
        let uses: &mut usize = seen.entry(citation.spans.as_ptr()).or_default();
        *uses += 1;
        for span in citation.spans.iter().take(if *uses <= MAX_NAMES { usize::MAX } else { 0 }) {
            names.entry((span.end, Reverse(span.start))).or_default().push(name(citation));
        }
    }
    let closers = names.iter().map(|((end, _), names)| (*end, format!("|{}⟧", names.join(", "))));
    let openers = names.keys().map(|(_, Reverse(start))| (*start, "⟦".to_owned()));
    let mut marks: Vec<_> = closers.chain(openers).collect();
    marks.sort_by_key(|(at, _)| *at);

    let (mut text, mut from) = (String::new(), 0);
    for (at, mark) in marks.into_iter().chain([(source.len(), String::new())]) {
        // The source's own brackets must not pass for marks.
        text += &source[from..at].replace('⟦', "[[").replace('⟧', "]]");
        text += &mark;
        from = at;
    }
    text.trim_end().replace("\r\n", "\n").replace('\t', "    ")
}

pub fn name(citation: &Citation) -> String {
    if citation.path.is_root() { "(the answer)".into() } else { citation.path.to_string() }
}
