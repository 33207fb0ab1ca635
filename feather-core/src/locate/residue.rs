//! The one rule: all that stands outside the answer is prose, reasoning, framing, balanced noise or
//! an equal attempt. Anything else may be part of the answer, so the reply is refused.

use std::ops::Range;

use smallvec::SmallVec;

use super::attempt::Attempt;
use super::attempts::{Examiner, Noise};
use super::given::Answer;
use super::members::{self, Suspect};
use super::nesting::{self, Bracket, Closed, Nesting};
use super::pieces::{self, Piece};
use super::{brackets, lead, reasoning};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::tags::Tag;
use crate::syntax::{Within, lists, lookahead, omission};

/// A reason to refuse the reply, and where it is.
pub type Objection = (Cause, usize);

/// What the text outside the attempts holds, gathered piece by piece.
#[derive(Default)]
pub struct Residue<'t> {
    text: &'t str,
    nesting: Nesting<'t>,
    /// Keys and literals that no balanced brackets hold.
    suspects: SmallVec<Suspect, 4>,
    /// This many of them came before the last attempt, and no later closer cancels those.
    settled: usize,
    /// Where the sentence or the label that is being read starts.
    clause: usize,
    /// The end of the last value or reasoning, which no lead-in reaches back past.
    prose_start: usize,
    /// The last value, and what it was if it was noise.
    previous: Option<(Range<usize>, Option<Noise>)>,
    has_attempt: bool,
    is_in_yaml: bool,
    /// The end of the tag of a call that has held no attempt so far.
    open_call: Option<usize>,
    /// The first thing that refuses any answer, wherever that stands.
    objection: Option<Objection>,
    /// The last thing that refuses any answer before it.
    retraction: Option<Objection>,
}

impl<'t> Residue<'t> {
    /// For the text from `start` on.
    pub fn new(text: &'t str, start: usize) -> Self {
        let mut residue = Self { text, prose_start: start, ..Self::default() };
        residue.start_sentence(start);
        residue
    }

    pub fn pass(&mut self, piece: Piece<'t>, span: Range<usize>) {
        let text = self.text;
        match piece {
            Piece::Opener(_) if brackets::is_markup(text, span.start) => {}
            Piece::Opener(within) => {
                self.nesting.open(Bracket::Json(within), span.start, self.suspects.len())
            }
            Piece::OpenParen => {
                let is_call = nesting::opens_call(text, span.start);
                self.nesting.open(
                    if is_call { Bracket::Call } else { Bracket::Paren },
                    span.start,
                    self.suspects.len(),
                );
            }
            Piece::Closer(within) => self.close(Some(within), span.start),
            Piece::CloseParen => self.close(None, span.start),
            Piece::Colon => {
                self.suspects
                    .push(Suspect::Key { label: self.clause..span.start, value: span.end });
                self.clause = span.end;
                // In a list, a colon ends a label: "Options [a, b⏎Answer:".
                if self.nesting.is_directly_in(Within::List)
                    && !text[..span.start].ends_with(['"', '\''])
                {
                    self.nesting.end_sentence();
                }
                if !text[..span.start].ends_with(' ') {
                    self.nesting.note_item(Bracket::Json(Within::Object));
                }
            }
            Piece::LineBreak => self.start_sentence(span.end),
            Piece::FullStop if text[..span.end].ends_with("..") => self.start_sentence(span.end),
            Piece::Tag(tag) => self.pass_tag(tag, span),
            _ => {
                match piece {
                    Piece::Fence => {
                        self.is_in_yaml = text[span.clone()].ends_with("yaml")
                            || text[span.clone()].ends_with("yml")
                    }
                    Piece::Reasoning => self.prose_start = span.end,
                    _ => {}
                }
                self.nesting.end_sentence();
                self.start_sentence(span.end);
            }
        }
    }

    fn start_sentence(&mut self, at: usize) {
        self.clause = at;
        if let Some(at) = lead::retraction_at(self.text, at) {
            self.retraction = Some((Cause::Retracted, at));
        }
        self.suspects.extend(members::literal_in_sentence(self.text, at));
    }

    /// Balanced brackets cancel, with what they hold.
    fn close(&mut self, within: Option<Within>, at: usize) {
        match self.nesting.close(within, self.text, at) {
            Closed::Pair(count) => self.suspects.truncate(count.max(self.settled)),
            Closed::Prose => {}
            Closed::Nothing => self.object(Cause::Leftover, at),
        }
    }

    fn pass_tag(&mut self, tag: Tag<'t>, span: Range<usize>) {
        if reasoning::is_mentioned(self.text, &span) {
            return;
        }
        if tag.names_call() && !tag.closes {
            self.open_call.get_or_insert(span.end);
        } else if tag.names_call() {
            self.end_call(span.start);
        } else if tag.name == "call" && matches!(self.previous, Some((_, Some(_)))) {
            self.object(Cause::CallBesideAnswer, span.start);
        } else if !tag.closes {
            let label = crate::notation::span_of(self.text, [tag.label(); 2]);
            self.suspects.push(Suspect::Key { label, value: span.end });
        }
        if tag.closes {
            self.nesting.end_sentence();
        }
        // `Vec<T>` holds nothing.
        let is_open = reasoning::opens_block(self.text, span.start) || tag.names_parameter();
        if tag.closes || is_open || lookahead::opener(self.text[span.end..].trim_start()).is_some()
        {
            let follows_sibling =
                Tag::ending(self.text[..span.start].trim_end()).is_some_and(|tag| tag.closes);
            self.nesting.pass_tag(tag, follows_sibling);
        }
        self.start_sentence(span.end);
    }

    /// A call that says nothing, not even its tool's name in a tag, is only a stray token.
    fn end_call(&mut self, end: usize) {
        let Some(start) = self.open_call.take() else { return };
        let content = &self.text[start..end];
        if content.contains('=') || !pieces::past_framing(content).is_empty() {
            self.object(Cause::CallBesideAnswer, start);
        }
    }

    fn object(&mut self, cause: Cause, at: usize) {
        self.objection.get_or_insert((cause, at));
    }

    /// Whether a closer that follows here belongs to a bracket of prose.
    pub fn is_in_brackets(&self) -> bool {
        self.nesting.is_in_brackets()
    }

    /// Whether `at` is in the prose since the last value.
    pub fn reaches(&self, at: usize) -> bool {
        at >= self.prose_start
    }

    /// Whether anything so far could differ from an attempt that follows.
    pub fn has_evidence(&self) -> bool {
        self.has_attempt || self.suspects.len() > 1
    }

    /// The sentence that leads into the value at `start`.
    pub fn lead_in(&self, start: usize) -> &'t str {
        lead::sentence(&self.text[self.prose_start.min(start)..start])
    }

    /// Whether the value at `start` is called an example, or follows one with no word between.
    pub fn is_example(&self, start: usize, lead_in: &str) -> bool {
        let follows_example = self.previous.as_ref().is_some_and(|(span, noise)| {
            let between = &self.text[span.end.min(start)..start];
            *noise == Some(Noise::Hint(Cause::OnlyExample))
                && !between.contains('<')
                && pieces::past_framing(between).trim_end().len() < 4
        });
        follows_example || self.nesting.is_in_example() || lead::marks_example(lead_in)
    }

    /// Takes in a value that is no attempt.
    pub fn pass_noise(&mut self, span: Range<usize>, noise: Noise, view: View<'_>) {
        let source = &self.text[span.clone()];
        let is_object = lookahead::opener(source) == Some(Within::Object);
        if noise == Noise::Call || is_object && self.open_call.is_some() {
            self.object(Cause::CallBesideAnswer, span.start);
        }
        let is_unread =
            noise != Noise::Hint(Cause::OnlyExample) && (is_object || brackets::holds_json(source));
        if self.has_attempt && is_unread && lead::marks_final(self.lead_in(span.start)) {
            self.retraction = Some((Cause::SeveralAnswers, span.start));
        }
        if let Some((answer, None)) = &self.previous
            && noise == Noise::Other
            && self.are_rows(answer, &span, view)
        {
            self.object(Cause::Leftover, span.start);
        }
        self.pass_value(span, Some(noise));
    }

    /// Takes in an attempt that ends at `end`, and says why it is only a part of something.
    pub fn pass_attempt(
        &mut self,
        attempt: &Attempt,
        end: usize,
        lead_in: &str,
        view: View<'_>,
    ) -> Option<Cause> {
        let (text, start) = (self.text, attempt.span.start);
        if let Some((noise, Some(Noise::Other))) = &self.previous
            && text[start..].starts_with('{')
            && self.are_rows(noise, &attempt.span, view)
        {
            self.object(Cause::Leftover, noise.start);
        }
        let label = self.take_label(start);
        let is_field = |name: &str| members::is_value_of_field(name, attempt.source(text), view);
        let objection = self.nesting.objection(text, start, attempt.span.end).or_else(|| {
            if label.is_some_and(|label| {
                members::is_quoted_key(label) || is_field(members::undecorated(label))
            }) {
                return Some(Cause::Leftover);
            }
            let is_block_scalar = matches!(
                lead_in.trim_end_matches(['-', '+']).as_bytes(),
                [.., b':', b' ', b'|' | b'>']
            );
            let is_section = self.nesting.innermost_tag().is_some_and(|tag| is_field(tag.label()))
                || lead_in.starts_with(['#', '*']) && is_field(members::undecorated(lead_in));
            (is_section || is_block_scalar || self.is_in_yaml && label.is_some())
                .then_some(Cause::InsideOtherNotation)
        });
        // A quote straight after the closer shows that it was inside a string.
        if text[end..].starts_with(['"', '\'']) && !text[..start].ends_with(['"', '\'']) {
            self.object(Cause::Leftover, end);
        }
        (self.settled, self.open_call, self.has_attempt) = (self.suspects.len(), None, true);
        self.pass_value(start..end, None);
        objection
    }

    /// The label whose value starts at `start`. That value is no literal outside the answer.
    fn take_label(&mut self, start: usize) -> Option<&'t str> {
        let text = self.text;
        let leads_in = |value: usize| {
            start - value < 400
                && pieces::past_framing(text[value..start].trim_start_matches(['*', '`', ' ']))
                    .len()
                    < 2
        };
        let mut label = None;
        while let Some(Suspect::Key { label: span, value }) = self.suspects.last()
            && (self.prose_start..=start).contains(value)
            && leads_in(*value)
        {
            let has_colon = text[span.end..].starts_with([':', '：']);
            label = label.or(has_colon.then(|| &text[span.clone()]));
            self.suspects.pop();
        }
        label
    }

    fn pass_value(&mut self, span: Range<usize>, noise: Option<Noise>) {
        self.prose_start = span.end;
        if noise.is_none() {
            self.start_sentence(span.end);
        }
        self.previous = Some((span, noise));
    }

    /// Whether two values stand as neighbouring rows of the target would.
    fn are_rows(&self, first: &Range<usize>, second: &Range<usize>, view: View<'_>) -> bool {
        let Some(element) = view.list_element() else { return false };
        let is_row = |span: &Range<usize>| {
            lookahead::opener(&self.text[span.clone()]) == Some(Within::Object)
        };
        element.takes(Within::Object)
            && is_row(second)
            && (is_row(first) || self.text[first.clone()].ends_with(']'))
            && lists::after_row(self.text, first.start, first.end).next.len()
                == self.text.len() - second.start
    }

    /// Why a valid answer that is not JSON can't stand, if it can't. To a `String`, all is text.
    pub fn objection_to_text(&mut self, attempt: &Attempt, view: View<'_>) -> Option<Objection> {
        (attempt.step.is_ok() && !crate::notation::is_whole_text(view)).then_some(())?;
        self.end_call(self.text.len());
        let call = self
            .objection
            .filter(|(cause, at)| *cause == Cause::CallBesideAnswer && !attempt.span.contains(at));
        call.or(self.retraction_after(attempt.span.end))
    }

    fn retraction_after(&self, end: usize) -> Option<Objection> {
        self.retraction.filter(|(_, at)| *at >= end)
    }

    /// Why `attempt` is not the whole answer, if it is not. Its last repeat ends at `end`.
    pub fn objection_to(
        &mut self,
        attempt: &Attempt,
        end: usize,
        examiner: &mut Examiner<'_>,
    ) -> Option<Objection> {
        let (text, request) = (self.text, examiner.request);
        self.end_call(text.len());
        let next = pieces::past_framing(&text[end..]);
        let next_at = text.len() - next.len();
        let is_list = request.view.list_element().is_some()
            || lookahead::opener(attempt.source(text)) == Some(Within::List);
        let omits = || {
            (is_list || text[attempt.span.clone()].contains('[')) && omission::follows_list(next)
        };
        self.objection
            .or_else(|| self.retraction_after(end))
            .or_else(|| {
                (is_list && members::continues_list(text, &attempt.span, end))
                    .then_some((Cause::Leftover, next_at))
            })
            .or_else(|| {
                let mut answer = Answer::new(attempt, end, is_list, examiner);
                self.suspects.iter().find_map(|suspect| answer.objection_from(suspect))
            })
            .or_else(|| (!next.is_empty() && omits()).then_some((Cause::Omission, next_at)))
            .or_else(|| {
                (request.options.hit_token_limit && !next.is_empty())
                    .then_some((Cause::TokenLimit, next_at))
            })
    }
}
