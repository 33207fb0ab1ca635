//! The ways in which a model says that it has left something out.

const ELLIPSES: [char; 3] = ['…', '⋯', '⋮'];

pub fn holds_ellipsis(text: &str) -> bool {
    text.contains("...") || text.contains(ELLIPSES)
}

pub fn starts_with_ellipsis(text: &str) -> bool {
    text.starts_with("..") || text.starts_with(ELLIPSES)
}

pub fn after_ellipsis(text: &str) -> Option<&str> {
    starts_with_ellipsis(text)
        .then(|| text.trim_start_matches(|c| c == '.' || ELLIPSES.contains(&c)))
}

/// Whether `text`, where an item should be, stands for others.
pub fn is_stand_in(text: &str) -> bool {
    let text = text.trim_start_matches(['(', '[']);
    starts_with_ellipsis(text) || matches!(text, "etc" | "etc." | "and so on" | "など" | "省略")
}

/// Whether a remark beside a list says that the list is not whole.
pub fn is_admitted_in(remark: &str) -> bool {
    const WORDS: [&str; 8] =
        ["omitted", "remaining", "truncated", "more", "further", "etc", "skipped", "continued"];
    const PHRASES: [&str; 5] = ["rest of", "so on", "省略", "以下略", "続く"];
    let remark = remark.to_lowercase();
    holds_ellipsis(&remark)
        || remark.split(|c: char| !c.is_alphabetic()).any(|word| WORDS.contains(&word))
        || PHRASES.iter().any(|phrase| remark.contains(phrase))
}
