//! A number, bool or choice in prose.

use super::{Refusal, Rewritten, lines};
use crate::locate::candidate::Examiner;
use crate::options::Mode;
use crate::read::coerce;
use crate::report::Cause;
use crate::shape::{Kind, View};
use crate::syntax::escapes::to_json;

/// Words after which a value is denied, doubted or made conditional.
const CAVEATS: &str = "not no never neither nor cannot hardly if unless whether depends depending \
    assuming suppose supposing maybe perhaps possibly might could would either or unsure unclear \
    doubt doubtful unlikely improbable impossible untrue nobody none nothing wrong error false except";
const JAPANESE_CAVEATS: [&str; 10] =
    ["ない", "ません", "なら", "れば", "場合", "もし", "かも", "たら", "または", "不明"];

const BOOL_WORDS: [(&str, bool); 10] = [
    ("yes", true),
    ("no", false),
    ("はい", true),
    ("いいえ", false),
    ("true", true),
    ("false", false),
    ("correct", true),
    ("incorrect", false),
    ("affirmative", true),
    ("negative", false),
];
/// How many of those may open a sentence as its answer.
const YES_OR_NO: usize = 4;

/// The longest text that is tried as a value, and the longest that is taken for one sentence.
const VALUE_BYTES: usize = 200;
const SENTENCE_BYTES: usize = 600;

struct Prose<'x, 'a, 'e, 'r> {
    examiner: &'x mut Examiner<'a, 'e, 'r>,
    view: View<'a>,
}

/// A value of the right kind, though it may break a rule.
#[derive(Clone)]
struct Candidate<'t> {
    json: String,
    text: &'t str,
}

pub(super) fn rewrite<'t>(
    examiner: &mut Examiner<'_, '_, '_>,
    lines: &[&'t str],
    enclosed: Option<&'t str>,
) -> Result<Option<Rewritten<'t>>, Refusal<'t>> {
    let (view, salvages) = (examiner.request.view, examiner.request.options.mode == Mode::Salvage);
    let mut prose = Prose { examiner, view };
    let lines: Vec<&str> =
        lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    let whole = lines.first().copied().filter(|_| lines.len() == 1);
    let alone = whole.or(enclosed).and_then(|text| prose.candidate(text.trim_start_matches("# ")));
    let stated = match (alone, whole) {
        (Some(alone), Some(_)) => Some(alone),
        (alone, _) => match (
            alone.clone(),
            prose.stated(&lines)?.or_else(|| alone.and(prose.sentence(lines.last()?))),
        ) {
            (Some(alone), Some(stated)) if !prose.same(&alone, &stated) => {
                return Err((Cause::SeveralAnswers, stated.text));
            }
            (alone, stated) => alone.or(stated),
        },
    };
    let is_guess = stated.is_none();
    let picked = if is_guess && salvages { prose.only_one(&lines) } else { stated };
    // One word is meant as the answer, so the issue with it is the best thing to report.
    let lone_word = whole.filter(|text| {
        !text.contains(' ') && text.chars().count() < 12 && !lines::is_apology(text)
    });
    let found = picked.or(lone_word.map(|text| Candidate { json: to_json(text), text }));
    Ok(found.map(|Candidate { json, text }| Rewritten {
        json,
        from: [text; 2],
        is_guess: is_guess && lone_word != Some(text),
    }))
}

impl Prose<'_, '_, '_, '_> {
    fn is_bool(&self) -> bool {
        matches!(self.view.bare().shape.kind, Kind::Bool)
    }

    /// `text` as a value, ignoring emphasis and a final full stop.
    fn candidate<'t>(&mut self, text: &'t str) -> Option<Candidate<'t>> {
        if text.len() > VALUE_BYTES {
            return None;
        }
        let bare = coerce::undecorated(text)
            .last()?
            .trim_matches('*')
            .trim_end_matches(['.', '!', '！'])
            .trim();
        let json = match self.view.bare().shape.kind {
            _ if self.view.is_optional()
                && coerce::is_word_for_null(bare)
                && !self.view.has_choice(bare) =>
            {
                "null".into()
            }
            Kind::Bool => {
                let word = BOOL_WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(bare));
                word.map(|(_, value)| *value).or(coerce::boolean(bare))?.to_string()
            }
            Kind::Integer { .. } | Kind::Float(_) => {
                let is_number = coerce::decimal(bare) != Err(crate::shape::Misread::WrongType);
                (is_number && !text.ends_with("..")).then(|| to_json(bare))?
            }
            _ if !self.may_be_choice(text) && !self.may_be_choice(bare) => return None,
            _ => [text, bare].into_iter().map(to_json).find(|json| {
                let reading = self.examiner.read_at(json, 0);
                reading.step.is_ok() && !reading.fell_back
            })?,
        };
        Some(Candidate { json, text })
    }

    /// A quick look, which spares most words a reading.
    fn may_be_choice(&self, text: &str) -> bool {
        self.view.any_form(&mut |view| match &view.shape.kind {
            Kind::Union(union) => coerce::choice(&union.variants, text).is_some(),
            Kind::Text => coerce::choice(&view.ruled.rules.allowed, text).is_some(),
            _ => true,
        })
    }

    fn same(&self, a: &Candidate<'_>, b: &Candidate<'_>) -> bool {
        let value = |json| self.examiner.request.reader(json, 0).value(self.view).ok();
        a.json == b.json || value(&a.json).is_some_and(|a| Some(a) == value(&b.json))
    }

    /// The value that the reply states in one of the forms that leave no doubt.
    fn stated<'t>(&mut self, lines: &[&'t str]) -> Result<Option<Candidate<'t>>, Refusal<'t>> {
        let Some(last) = lines.len().checked_sub(1) else { return Ok(None) };
        let opening = self.opening_yes_or_no(lines[0]);
        let ending = self.after_label(lines, last);
        let Some(value) = ending.or(opening.clone()) else {
            return Ok(if last == 0 { self.sentence(lines[0]) } else { None });
        };
        // "Answer: 42" outranks the steps before it. Any other label is one voice among several.
        let is_final = is_answer_label(lines[last])
            || last > 0 && is_answer_label(lines[last - 1]) && !lines[last].contains(':');
        let rivals = (0..last).filter(|index| !is_final || is_answer_label(lines[*index]));
        let mut others: Vec<_> =
            rivals.filter_map(|index| self.after_label(lines, index)).collect();
        if !is_final {
            let sentences = lines.iter().flat_map(|line| line.split_inclusive(". "));
            others.extend(sentences.filter_map(|sentence| self.sentence(sentence.trim_end())));
        }
        if opening.is_some() {
            let clauses = lines.iter().flat_map(|line| line.split(is_pause));
            let last_words = clauses.filter_map(|clause| clause.split_whitespace().next_back());
            others.extend(last_words.filter_map(|word| self.opening_yes_or_no(word)));
        }
        match others.iter().find(|other| !self.same(other, &value)) {
            Some(other) => Err((Cause::SeveralAnswers, other.text)),
            None => Ok(Some(value)),
        }
    }

    /// "Yes, …"
    fn opening_yes_or_no<'t>(&mut self, line: &'t str) -> Option<Candidate<'t>> {
        let word = line.split(is_pause).next()?.split(" - ").next()?.trim_matches(['*', ' ', '"']);
        let opens = self.is_bool()
            && BOOL_WORDS[..YES_OR_NO].iter().any(|(known, _)| known.eq_ignore_ascii_case(word));
        let is_numbering = line
            .strip_prefix("No.")
            .is_some_and(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        if opens && !is_numbering && !lines::is_apology(line) { self.candidate(word) } else { None }
    }

    /// "Answer: X", with X on the same line or the next.
    fn after_label<'t>(&mut self, lines: &[&'t str], index: usize) -> Option<Candidate<'t>> {
        let line = lines[index];
        let is_label_end = |(at, colon): &(usize, &str)| {
            let digit = |c: char| c.is_ascii_digit();
            !(line[..*at].ends_with(digit) && line[at + colon.len()..].starts_with(digit))
        };
        let (label, value) = match line.rmatch_indices([':', '：']).find(is_label_end) {
            Some((at, colon)) => (&line[..at], &line[at + colon.len()..]),
            None => (
                lines[index.checked_sub(1)?].trim_end_matches('*').strip_suffix([':', '：'])?,
                line,
            ),
        };
        let clause = label.rsplit(['.', ',', ';', '!', '?', '。', '、']).next()?;
        let is_count = self.is_bool() && value.contains(['0', '1']) && !is_answer_label(line);
        if is_count
            || has_caveat(clause, &["or", "would", "false", "no"])
            || lines::is_apology(label)
        {
            return None;
        }
        self.candidate(value.trim().trim_start_matches("** "))
    }

    /// "… is X." or "… は X です。"
    fn sentence<'t>(&mut self, line: &'t str) -> Option<Candidate<'t>> {
        let body = line.trim_end_matches(['.', '。']);
        let japanese = || {
            body.strip_suffix("です")?
                .match_indices('は')
                .map(|(at, _)| (&body[..at], &body[at + 3..body.len() - 6]))
                .rfind(|(_, value)| !value.starts_with('い') || value.len() > 3)
        };
        let (subject, value) = body.rsplit_once(" is ").or_else(japanese)?;
        let is_one_sentence = line.len() <= SENTENCE_BYTES
            && !subject.contains(['!', '?', '。', ';', ':'])
            && !subject.contains(". ")
            // "It is a myth that it is true."
            && !subject.split_once(" is ").is_some_and(|(_, rest)| rest.contains(" that ") && !is_assured(rest));
        let value =
            self.candidate(value.trim_start_matches('、').trim()).filter(|_| is_one_sentence)?;
        // "The balance is negative" and "the count is 1" answer no question with a no or a yes.
        let is_loose_bool = self.is_bool()
            && (value.text.contains(['0', '1'])
                || value.text.contains("ative") && !subject.ends_with("answer"));
        let has_rival = self.candidates(subject).iter().any(|other| !self.same(other, &value))
            || subject.contains(char::is_numeric) && value.text.contains(char::is_numeric);
        (!is_loose_bool && !has_rival && !has_caveat(subject, &[]) && !lines::is_apology(subject))
            .then_some(value)
    }

    /// Every word, or run of two or three, that is a value.
    fn candidates<'t>(&mut self, text: &'t str) -> Vec<Candidate<'t>> {
        let words: Vec<&str> = text
            .split([' ', '、', '。', '「', '」'])
            .map(|word| word.trim_matches([',', ';', ':', '(', ')', '?']))
            .filter(|word| !word.is_empty())
            .collect();
        let longest =
            if matches!(self.view.bare().shape.kind, Kind::Union(_) | Kind::Text) { 3 } else { 1 };
        let runs = (1..=longest).flat_map(|len| words.windows(len));
        runs.filter_map(|run| {
            self.candidate(&text[super::span_of(text, [run[0], run[run.len() - 1]])])
        })
        .collect()
    }

    /// In `Salvage`: the only number, bool or choice in the text.
    fn only_one<'t>(&mut self, lines: &[&'t str]) -> Option<Candidate<'t>> {
        let mut all =
            lines.iter().flat_map(|line| self.candidates(line)).collect::<Vec<_>>().into_iter();
        all.next().filter(|first| all.all(|other| self.same(&other, first)))
    }
}

fn is_answer_label(line: &str) -> bool {
    let label = line
        .rsplit_once([':', '：'])
        .map_or("", |(label, _)| label)
        .trim_end_matches('*')
        .to_lowercase();
    ["answer", "result", "verdict", "答え", "回答"].iter().any(|word| label.ends_with(word))
}

fn is_assured(clause: &str) -> bool {
    ["clear ", "certain ", "evident ", "obvious ", "that "]
        .iter()
        .any(|word| clause.starts_with(word))
}

fn is_pause(c: char) -> bool {
    matches!(c, ',' | '.' | '!' | ';' | ':' | '—' | '–' | '、' | '。' | '！' | '，')
}

/// `harmless` are the caveats that mean nothing in this place.
fn has_caveat(text: &str, harmless: &[&str]) -> bool {
    let lower = text.to_lowercase();
    let mut words =
        lower.split(|c: char| !c.is_alphabetic()).filter(|word| !harmless.contains(word));
    words.any(|word| CAVEATS.split_ascii_whitespace().any(|caveat| caveat == word))
        || ["n't", "n’t"].iter().chain(&JAPANESE_CAVEATS).any(|caveat| lower.contains(caveat))
}
