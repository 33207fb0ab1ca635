//! LaTeX in a string whose backslashes are not doubled, where `\to` would be a tab and an `o`.

use std::ops::Range;

use super::scan;

/// Commands that begin like one of JSON's escapes.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "nabla", "natural", "ncong", "ne", "nearrow", "neg", "neq", "newline", "newcommand", "nexists",
    "ngeq", "ngtr", "ni", "nleftarrow", "nleq", "nless", "nmid", "noindent", "nolimits", "nonumber",
    "not", "notin", "nparallel", "nrightarrow", "nsim", "nsubseteq", "nsupseteq", "nu", "nwarrow",
    "rVert", "rangle", "rbrace", "rbrack", "rceil", "rfloor", "rho", "right", "rightarrow",
    "rightharpoonup", "rightleftharpoons", "rm", "rtimes", "rvert", "tag", "tan", "tanh", "tau",
    "tbinom", "text", "textbf", "textcolor", "textit", "textnormal", "textrm", "textsf",
    "textstyle", "texttt", "tfrac", "therefore", "theta", "tilde", "times", "to", "top", "triangle",
    "triangleleft", "triangleq", "triangleright", "underbrace", "underline", "underset", "uparrow",
    "uplus", "upsilon", "usepackage",
];

/// Commands whose other letters no real tab or line feed is followed by.
const UNMISTAKABLE: [&str; 8] =
    ["times", "theta", "text{", "textbf{", "textit{", "tfrac{", "triangle", "nabla"];

/// Whether the text after a backslash is a known command.
pub fn is_command(word: &[u8]) -> bool {
    let len = word.iter().take(24).take_while(|byte| byte.is_ascii_alphabetic()).count();
    len > 1 && COMMANDS.iter().any(|command| command.as_bytes() == &word[..len])
}

/// The same outside a formula, where `\ne = 1` is a new line of code.
pub fn is_command_in_text(word: &[u8]) -> bool {
    let len = word.iter().take(4).take_while(|byte| byte.is_ascii_alphabetic()).count();
    is_command(word) && !(len <= 3 && word[len..].starts_with(b" ="))
}

#[cold]
pub fn is_unmistakable(word: &[u8]) -> bool {
    UNMISTAKABLE.iter().any(|command| {
        word.strip_prefix(command.as_bytes()).is_some_and(|after| {
            command.ends_with('{') || !after.first().is_some_and(u8::is_ascii_lowercase)
        })
    })
}

/// A quick test that the decoded text of every string with a formula passes.
#[inline]
pub fn may_hold_formula(text: &str) -> bool {
    memchr::memchr2(b'$', b'\\', text.as_bytes()).is_some_and(|at| {
        let rest = &text.as_bytes()[at..];
        memchr::memchr(b'$', rest).is_some()
            || memchr::memchr_iter(b'\\', rest)
                .any(|at| matches!(rest.get(at + 1), Some(b'(' | b'[')))
    })
}

/// Whether a valid escape in `raw` is in a formula, and so may be a command.
#[inline(never)]
pub fn has_doubtful_escape(raw: &[u8]) -> bool {
    formulas(raw).iter().any(|formula| {
        let formula = &raw[formula.span.clone()];
        escapes(formula).any(|word| {
            matches!(word, [b'b' | b'f' | b'n' | b'r' | b't', next, ..] if next.is_ascii_alphabetic())
        })
    })
}

pub struct Formula {
    pub span: Range<usize>,
    /// It is written on several lines, so `\nu` may start one.
    pub has_lines: bool,
}

/// Each `$…$`, `$$…$$`, `\(…\)` and `\[…\]` in a string as it is written, in order.
pub fn formulas(raw: &[u8]) -> Vec<Formula> {
    let (mut found, mut open, mut at) = (Vec::new(), None::<(usize, &[u8])>, 0);
    let marks = |block| scan::equal(block, b'$') | scan::equal(block, b'\\');
    for start in scan::find_all(raw, 0, marks) {
        if start < at {
            continue;
        }
        let mark = match &raw[start..] {
            [b'$', b'$', ..] | [b'\\', b'(' | b')' | b'[' | b']', ..] => &raw[start..start + 2],
            [b'$', ..] => &raw[start..=start],
            rest => {
                at = start + 1 + usize::from(rest.get(1) == Some(&b'$'));
                continue;
            }
        };
        at = start + mark.len();
        let formula = open.and_then(|(from, opener)| {
            let inside = &raw[from..start];
            let closer = match opener {
                b"\\(" => b"\\)",
                b"\\[" => b"\\]",
                same => same,
            };
            let has_lines = mark == closer && breaks_line(inside);
            // Prices and variables start with a dollar too.
            let is_formula = mark != b"$"
                || !has_lines
                    && inside.starts_with(b" ") == inside.ends_with(b" ")
                    && !raw
                        .get(at)
                        .is_some_and(|next| next.is_ascii_alphanumeric() || b"{_(".contains(next));
            (mark == closer && is_formula).then_some(Formula { span: from..start, has_lines })
        });
        open = (formula.is_none() && !matches!(mark, b"\\)" | b"\\]")).then_some((at, mark));
        found.extend(formula);
    }
    found
}

fn breaks_line(raw: &[u8]) -> bool {
    raw.contains(&b'\n') || escapes(raw).any(|word| word.starts_with(b"n") && !is_command(word))
}

/// The text after each backslash that is not itself escaped.
pub fn escapes(mut raw: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let word = raw.get(scan::find(raw, 0, |block| scan::equal(block, b'\\')) + 1..)?;
        raw = word.get(1..).unwrap_or_default();
        Some(word)
    })
}
