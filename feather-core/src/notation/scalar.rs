//! A number, bool or choice in prose. Only the forms and words that are listed state one, so an
//! unknown word or language gives a refusal.

use super::{Outcome, Refusal, Rewritten, Text, lines, span_of};
use crate::read::{Reader, coerce};
use crate::report::Cause;
use crate::shape::{self, Kind, View};
use crate::syntax::escapes::to_json;
use crate::vocabulary::*;

/// The longest text that is tried as a value, and the longest that is taken for one sentence.
const VALUE_BYTES: usize = 200;
const SENTENCE_BYTES: usize = 600;

struct Prose<'x, 't> {
    text: &'x Text<'t>,
    view: View<'t>,
}

/// A value of the right kind, though it may break a rule.
#[derive(Clone)]
struct Candidate<'t> {
    json: String,
    text: &'t str,
}

/// A value after a label or a subject, and whether that means the answer.
type Labelled<'t> = (Candidate<'t>, bool);

pub fn rewrite<'t>(text: &Text<'t>) -> Outcome<'t> {
    let prose = Prose { text, view: text.view };
    let lines: Vec<&str> =
        text.lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    let whole = lines.first().copied().filter(|_| lines.len() == 1);
    let alone =
        whole.or(text.enclosed).and_then(|text| prose.candidate(text.trim_start_matches("# ")));
    let stated = match (alone, whole) {
        (Some(alone), Some(_)) => Some(alone),
        (alone, _) => {
            let last =
                alone.as_ref().and_then(|_| prose.sentence(lines.last()?)).map(|(value, _)| value);
            prose.agreed(
                [prose.stated(&lines)?, alone, last]
                    .into_iter()
                    .flatten()
                    .chain(prose.boxed(&lines)?),
            )?
        }
    };
    let is_guess = stated.is_none();
    let picked = if is_guess && text.salvages() { prose.only_one(&lines) } else { stated };
    // One word is meant as the answer, so the issue with it is the best thing to report.
    let lone_word = whole.filter(|text| {
        !text.contains([' ', ':', '：']) && text.chars().count() < 12 && !APOLOGY.occur_in(text)
    });
    let found = picked.or(lone_word.map(|text| Candidate { json: to_json(text), text }));
    Ok(found.map(|found| {
        let mut rewritten = Rewritten::whole(found.json, text.span(found.text));
        rewritten.is_guess = is_guess && lone_word != Some(found.text);
        rewritten
    }))
}

impl<'t> Prose<'_, 't> {
    fn is_bool(&self) -> bool {
        matches!(self.view.bare().shape.kind, Kind::Bool)
    }

    fn read(&self, json: &str) -> Option<serde_json::Value> {
        Reader::at(json, 0, self.text.options, self.view.defs).value(self.view).ok()
    }

    /// `text` as a value, ignoring emphasis, a final full stop, and the marks of a judge's score.
    fn candidate(&self, text: &'t str) -> Option<Candidate<'t>> {
        if text.len() > VALUE_BYTES {
            return None;
        }
        let bare = coerce::undecorated(text)
            .last()?
            .trim_matches('*')
            .trim_end_matches(['.', '!', '！'])
            .trim();
        let bare = bare.strip_circumfix("[[", "]]").unwrap_or(bare);
        let is_number = |view: View<'_>| {
            coerce::is_number(coerce::score(bare, view.scoped.rules).unwrap_or(bare))
                && !text.ends_with("..")
        };
        let json = match self.view.bare().shape.kind {
            _ if self.view.is_optional() && NULL.has(bare) && !self.view.has_choice(bare) => {
                "null".into()
            }
            Kind::Bool => (TRUE.has(bare).then_some(true).or(FALSE.has(bare).then_some(false)))
                .or(coerce::boolean(bare))?
                .to_string(),
            Kind::Integer { .. } | Kind::Float(_) => {
                is_number(self.view.bare()).then(|| to_json(bare))?
            }
            _ => {
                // An `other` variant would take any word, and most words are spared a reading.
                let may_fit = |text: &&str| {
                    self.view.any_form(&mut |view| match &view.shape.kind {
                        Kind::Union(union) => {
                            coerce::choice(&union.variants, text).is_some()
                                || union.variant_of_number(text).is_some()
                        }
                        Kind::Text => coerce::choice(&view.scoped.rules.allowed, text).is_some(),
                        Kind::Integer { .. } | Kind::Float(_) => is_number(view),
                        Kind::Bool => coerce::boolean(text).is_some(),
                        Kind::Formatted(format) => (format.normalize)(text).is_ok(),
                        _ => false,
                    })
                };
                [text, bare]
                    .into_iter()
                    .filter(may_fit)
                    .map(to_json)
                    .find(|json| self.read(json).is_some())?
            }
        };
        Some(Candidate { json, text })
    }

    fn same(&self, a: &Candidate<'_>, b: &Candidate<'_>) -> bool {
        a.json == b.json || self.read(&a.json).is_some_and(|a| Some(a) == self.read(&b.json))
    }

    /// The first of `values`, if the others are the same.
    fn agreed(
        &self,
        values: impl IntoIterator<Item = Candidate<'t>>,
    ) -> Result<Option<Candidate<'t>>, Refusal<'t>> {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return Ok(None) };
        values
            .find(|other| !self.same(other, &first))
            .map_or(Ok(Some(first)), |other| Err((Cause::SeveralAnswers, other.text)))
    }

    /// The value in the last `\boxed{…}`.
    fn boxed(&self, lines: &[&'t str]) -> Result<Option<Candidate<'t>>, Refusal<'t>> {
        let value = |before: &str, inside: &'t str| {
            let (inside, closers) = match ["\\text{", "\\textbf{", "\\mathrm{"]
                .iter()
                .find_map(|command| inside.strip_prefix(command))
            {
                Some(inside) => (inside, "}}"),
                None => (inside, "}"),
            };
            let end = inside.bytes().take(VALUE_BYTES).position(|byte| byte == b'}')?;
            let clause = crate::syntax::lookahead::last_words(before, 12).rsplit(". ").next()?;
            self.candidate(inside[..end].trim())
                .filter(|_| inside[end..].starts_with(closers) && !has_caveat(clause))
        };
        let boxes = lines.iter().flat_map(|line| {
            line.match_indices("\\boxed{")
                .map(|(at, mark)| value(&line[..at], &line[at + mark.len()..]))
        });
        let mut boxes: Vec<_> = boxes.collect();
        let Some(Some(last)) = boxes.pop() else { return Ok(None) };
        let stated = (0..lines.len())
            .filter(|index| is_answer_label(lines[*index]))
            .filter_map(|index| self.after_label(lines, index));
        let said = lines
            .last()
            .and_then(|line| self.sentence(line.rsplit(". ").next()?))
            .filter(|(_, is_answer)| *is_answer);
        self.agreed(
            [last]
                .into_iter()
                .chain(boxes.into_iter().flatten())
                .chain(stated.chain(said).map(|(value, _)| value)),
        )
    }

    /// The value that the reply states in one of the forms that leave no doubt.
    fn stated(&self, lines: &[&'t str]) -> Result<Option<Candidate<'t>>, Refusal<'t>> {
        let Some(last) = lines.len().checked_sub(1) else { return Ok(None) };
        let opening = self.opening_yes_or_no(lines[0]);
        let opening = opening
            .map(|value| (is_plain_yes_or_no(lines, &value), value))
            .map(|(is_plain, value)| (value, is_plain));
        let ending = self
            .after_label(lines, last)
            .or_else(|| self.sentence(lines[0]).filter(|_| last == 0 && opening.is_none()));
        let mut values: Vec<_> = ending.into_iter().chain(opening.clone()).collect();
        let Some(value) =
            values.iter().find(|(_, is_answer)| *is_answer).or(values.first()).cloned()
        else {
            return Ok(None);
        };
        // "Answer: 42" outranks the steps before it. Any other label is one voice among several.
        let is_final = is_answer_label(lines[last])
            || last > 0 && is_answer_label(lines[last - 1]) && !lines[last].contains(':');
        let rivals = (0..last).filter(|index| !is_final || is_answer_label(lines[*index]));
        values.extend(rivals.filter_map(|index| self.after_label(lines, index)));
        if !is_final {
            let sentences = lines.iter().flat_map(|line| line.split_inclusive(". "));
            values.extend(sentences.filter_map(|sentence| self.sentence(sentence.trim_end())));
        }
        if opening.is_some() {
            let clauses = lines.iter().flat_map(|line| line.split(is_pause));
            let last_words = clauses.filter_map(|clause| clause.split_whitespace().next_back());
            values
                .extend(last_words.filter_map(|word| Some((self.opening_yes_or_no(word)?, false))));
        }
        let agreed =
            self.agreed([value.0].into_iter().chain(values.into_iter().map(|(value, _)| value)))?;
        Ok(agreed.filter(|_| value.1))
    }

    /// "Yes, …"
    fn opening_yes_or_no(&self, line: &'t str) -> Option<Candidate<'t>> {
        let word = line.split(is_pause).next()?.split(" - ").next()?.trim_matches(['*', ' ', '"']);
        let is_numbering = line
            .strip_prefix("No.")
            .is_some_and(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        (self.is_bool() && (YES.has(word) || NO.has(word)) && !is_numbering)
            .then(|| self.candidate(word))?
    }

    /// "Answer: X", with X on the same line or the next.
    fn after_label(&self, lines: &[&'t str], index: usize) -> Option<Labelled<'t>> {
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
        let sentence = label.rsplit(['.', '!', '?', '。']).next()?;
        if self.is_bool() && value.contains(['0', '1']) && !is_answer_label(line) {
            return None;
        }
        let value = self.candidate(value.trim().trim_start_matches("** "))?;
        Some((value, self.means_answer(sentence) && !APOLOGY.occur_in(label)))
    }

    /// "… is X." or "… は X です。"
    fn sentence(&self, line: &'t str) -> Option<Labelled<'t>> {
        let (subject, value) =
            split_at_copula(Some(line).filter(|line| line.len() <= SENTENCE_BYTES)?)?;
        let is_one_sentence =
            !subject.contains(['!', '?', '。', ';', ':']) && !subject.contains(". ");
        let value =
            self.candidate(value.trim_start_matches('、').trim()).filter(|_| is_one_sentence)?;
        // "The balance is negative" and "the count is 1" answer no question with a no or a yes.
        let is_loose_bool = self.is_bool()
            && (value.text.contains(['0', '1'])
                || value.text.contains("ative") && !ANSWER.end(subject));
        let has_rival = self.candidates(subject).iter().any(|other| !self.same(other, &value))
            || subject.contains(char::is_numeric) && value.text.contains(char::is_numeric);
        (!is_loose_bool && !has_rival && !has_caveat(subject))
            .then(|| (value, self.means_answer(subject)))
    }

    /// Whether a label or a subject means the answer, with no word beside it that could turn it.
    fn means_answer(&self, sentence: &str) -> bool {
        let clause = sentence.rsplit([',', ';', '、']).next().unwrap_or_default();
        let own = self
            .view
            .layers()
            .flat_map(|view| [&*view.shape.info.name, &*view.scoped.rules.labels.label]);
        let own: Vec<_> = own.flat_map(shape::words).collect();
        let is_name = |word: &str| own.iter().any(|own| own.eq_ignore_ascii_case(word));
        let (mut rest, mut has_label) = (clause, false);
        loop {
            rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
            if rest.is_empty() || has_label && LABEL_END.strip_prefix(rest).is_some() {
                return has_label && !has_caveat(sentence);
            }
            let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            let claim = CLAIM.strip_prefix(rest).filter(|_| self.is_bool());
            let label = ANSWER.strip_prefix(rest).or(ANSWER_LABEL.strip_prefix(rest)).or(claim);
            let label = label.or(is_name(word).then(|| &rest[word.len()..]));
            has_label |= label.is_some();
            let Some(next) = label.or(LABEL_MODIFIER.strip_prefix(rest)) else { return false };
            rest = next;
        }
    }

    /// Every word, or run of two or three, that is a value.
    fn candidates(&self, text: &'t str) -> Vec<Candidate<'t>> {
        let words: Vec<&str> = text
            .split([' ', '、', '。', '「', '」'])
            .map(|word| word.trim_matches([',', ';', ':', '(', ')', '?']))
            .filter(|word| !word.is_empty())
            .collect();
        let longest =
            if matches!(self.view.bare().shape.kind, Kind::Union(_) | Kind::Text) { 3 } else { 1 };
        let runs = (1..=longest).flat_map(|len| words.windows(len));
        runs.filter_map(|run| self.candidate(&text[span_of(text, [run[0], run[run.len() - 1]])]))
            .collect()
    }

    /// In `Salvage`: the only number, bool or choice in the text.
    fn only_one(&self, lines: &[&'t str]) -> Option<Candidate<'t>> {
        self.agreed(lines.iter().flat_map(|line| self.candidates(line))).ok()?
    }
}

/// Whether an opening yes or no is the answer, and not a condition or a way to start talking.
fn is_plain_yes_or_no(lines: &[&str], value: &Candidate<'_>) -> bool {
    let rest = &lines[0][span_of(lines[0], [value.text; 2]).end..];
    let sentence = rest.split(['.', '!', '。', '！']).next().unwrap_or_default();
    let is_turned = CONDITION.occur_in(sentence)
        || SPEAKER.occur_in(sentence)
        || value.json == "true" && NEGATION.occur_in(sentence);
    !is_turned && !lines.iter().any(|line| APOLOGY.occur_in(line) || lines::is_request(line))
}

/// The subject of a sentence, and what it is said to be.
fn split_at_copula(sentence: &str) -> Option<(&str, &str)> {
    let body = sentence.trim_end_matches(['.', '。']);
    let body = SENTENCE_END
        .find_all(body)
        .find(|found| found.end == body.len())
        .map_or(body, |found| &body[..found.start]);
    // A yes may start like a copula: はい.
    let copula = COPULA.find_all(body).filter(|found| !YES.has(&body[found.start..])).last()?;
    Some((body[..copula.start].trim_end(), &body[copula.end..]))
}

fn is_answer_label(line: &str) -> bool {
    let label = line.rsplit_once([':', '：']).map_or("", |(label, _)| label);
    ANSWER.end(crate::syntax::lookahead::last_words(label.trim_end_matches('*'), 1))
}

fn is_pause(c: char) -> bool {
    matches!(c, ',' | '.' | '!' | ';' | ':' | '—' | '–' | '、' | '。' | '！' | '，')
}

/// Whether a value after `text` is denied, doubted or made conditional.
fn has_caveat(text: &str) -> bool {
    [NEGATION, CONDITION, DOUBT, APOLOGY].iter().any(|words| words.occur_in(text))
}
