//! Text with its case, width and accents folded, cut into words.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Punctuation {
    Dropped,
    Kept,
}

/// Its words with nothing between them, so that spacing makes no difference.
pub struct Folded {
    pub text: String,
    pub words: Vec<Word>,
}

pub struct Word {
    /// Where it starts in the folded text.
    pub at: usize,
    /// Where it stands in the original.
    pub span: Range<usize>,
}

/// What to look for, and in which form of the source. `None` for a blank value.
pub fn value(text: &str) -> Option<(String, Punctuation)> {
    let text = text.trim();
    let is_phrase = text.contains(|c: char| c.is_whitespace() || is_unspaced(c))
        && text.contains(char::is_alphanumeric);
    let punctuation = if is_phrase { Punctuation::Dropped } else { Punctuation::Kept };
    // A full stop may be the sentence's, and a URL's last slash the parser's.
    let bare = Some(text.trim_end_matches(['.', ',', '/', '。'])).filter(|bare| !bare.is_empty());
    let folded = fold(bare.unwrap_or(text), punctuation).text;
    (!folded.is_empty()).then_some((folded, punctuation))
}

pub fn fold(text: &str, punctuation: Punctuation) -> Folded {
    let folded = Folded {
        text: String::with_capacity(text.len()),
        words: Vec::with_capacity(text.len() / 5),
    };
    let mut folder = Folder { folded, punctuation, last: Last::Other, gap: Gap::None };
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let letters = text[at..].bytes().take_while(u8::is_ascii_alphabetic).count();
        let span = at..at + letters.max(c.len_utf8());
        at = span.end;
        match c {
            _ if letters > 0 => folder.letters(&text[span.clone()], span),
            _ if c.is_ascii() || matches!(c, '™' | '℠' | '´') => folder.add(c, span),
            _ => folder.decompose(c, span),
        }
    }
    // ASCII is folded in one pass, and other letters have been already.
    folder.folded.text.make_ascii_lowercase();
    folder.folded
}

struct Folder {
    folded: Folded,
    punctuation: Punctuation,
    last: Last,
    gap: Gap,
}

/// What the folded text ends with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Letter,
    Digit,
    Other,
}

/// What was skipped after the last character that was kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    None,
    /// A point or a comma straight after a digit, which may be inside a number.
    Mark(char),
    Other,
}

impl Folder {
    fn decompose(&mut self, c: char, span: Range<usize>) {
        decompose_compatible(c, |part| {
            // A raised digit or a fraction is no part of the word or the number before it.
            if part != c && c.is_numeric() && !matches!(c, '０'..='９') {
                self.gap = Gap::Other;
            }
            for part in part.to_uppercase().flat_map(char::to_lowercase) {
                // Unicode does not count a stroke as an accent.
                self.add(
                    match part {
                        'ł' => 'l',
                        'ø' => 'o',
                        'đ' => 'd',
                        _ => part,
                    },
                    span.clone(),
                );
            }
        });
    }

    fn letters(&mut self, letters: &str, span: Range<usize>) {
        self.extend(self.gap == Gap::None && self.last != Last::Other, span, Last::Letter);
        self.folded.text += letters;
    }

    #[inline]
    fn add(&mut self, c: char, span: Range<usize>) {
        let touches = self.gap == Gap::None;
        match c {
            _ if c.is_whitespace() => return self.gap = Gap::Other,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => return,
            '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => {
                let word = self.folded.words.last_mut().filter(|_| touches);
                return word.into_iter().for_each(|word| word.span.end = span.end);
            }
            // Other marks, and the rest of a Hangul syllable, change what is said.
            _ if !c.is_ascii() && is_combining_mark(c) || matches!(c, '\u{1160}'..='\u{11ff}') => {
                self.extend(touches, span, self.last)
            }
            _ if c.is_numeric() && !is_unspaced(c) => self.before_digit(span),
            _ if !c.is_alphanumeric() => return self.punctuate(c, span),
            _ if is_unspaced(c) => self.extend(false, span, Last::Other),
            _ => self.extend(touches && self.last != Last::Other, span, Last::Letter),
        }
        self.folded.text.push(c);
    }

    /// `1.5`, `1 5` and `15` all differ, and the first is one word.
    fn before_digit(&mut self, span: Range<usize>) {
        let (gap, last) = (self.gap, self.last);
        match gap {
            Gap::Mark(mark) => self.folded.text.push(if mark == '.' { '.' } else { ' ' }),
            Gap::Other if last == Last::Digit => {
                self.extend(false, span.start..span.start, Last::Other);
                self.folded.text.push(' ');
            }
            _ => {}
        }
        self.extend(
            matches!(gap, Gap::None | Gap::Mark(_)) && last != Last::Other,
            span,
            Last::Digit,
        );
    }

    fn punctuate(&mut self, c: char, span: Range<usize>) {
        let c = match c {
            '‐'..='―' | '−' => '-',
            '‘' | '’' | '´' => '\'',
            '“' | '”' => '"',
            _ => c,
        };
        // After four digits, a comma is more often between two cells.
        let is_short =
            || self.folded.text.bytes().rev().take(4).take_while(u8::is_ascii_digit).count() < 4;
        if (c == '.' || c == ',' && is_short()) && (self.last, self.gap) == (Last::Digit, Gap::None)
        {
            self.gap = Gap::Mark(c);
        } else if self.punctuation == Punctuation::Kept && !(c == ',' && self.last == Last::Digit) {
            self.extend(false, span, Last::Other);
            self.folded.text.push(c);
        } else {
            self.gap = Gap::Other;
        }
    }

    /// Makes `span` part of the last word if it `joins` it, and else starts a word.
    #[inline]
    fn extend(&mut self, joins: bool, span: Range<usize>, last: Last) {
        match self.folded.words.last_mut() {
            Some(word) if joins => word.span.end = span.end,
            _ => self.folded.words.push(Word { at: self.folded.text.len(), span }),
        }
        (self.last, self.gap) = (last, Gap::None);
    }
}

/// Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer, where a word may end at any letter.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1100}'..='\u{115f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}
