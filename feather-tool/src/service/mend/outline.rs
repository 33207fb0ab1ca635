//! What can still be seen of JSON that could not be read. Reading stops at the first fault, which
//! may hide a cut or an omission after it.

#[derive(Default)]
pub struct Outline {
    pub may_be_cut_off: bool,
    pub has_ellipsis: bool,
    /// How many quoted keys there are, or 0 if the quotes don't pair up.
    pub keys: usize,
}

impl Outline {
    pub fn of(reply: &str) -> Self {
        let mut outline = Self::default();
        let (mut depth, mut in_string, mut previous) = (0usize, false, ' ');
        let mut chars = reply.chars();
        while let Some(c) = chars.next() {
            match c {
                '\\' if in_string => _ = chars.next(),
                '"' if depth > 0 => in_string = !in_string,
                _ if in_string => {}
                '{' | '[' => depth += 1,
                '}' | ']' => depth = depth.saturating_sub(1),
                _ if depth == 0 => {}
                ':' => outline.keys += usize::from(previous == '"'),
                _ => outline.has_ellipsis |= c == '…' || [previous, c] == ['.'; 2],
            }
            previous = c;
        }
        if in_string {
            outline.keys = 0;
        }
        outline.may_be_cut_off = depth > 0 && !(in_string && closes_but_for_its_quotes(reply));
        outline
    }
}

/// The brackets pair up, and the last one ends its line.
fn closes_but_for_its_quotes(reply: &str) -> bool {
    let after_last = reply.rsplit(['}', ']']).next().unwrap_or_default();
    reply.matches(['{', '[']).count() == reply.matches(['}', ']']).count()
        && after_last.lines().next().unwrap_or_default().trim().is_empty()
}
