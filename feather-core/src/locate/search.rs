//! Walks a whole reply. Each piece goes to the residue, unless it starts a value.

use std::ops::Range;

use smallvec::SmallVec;

use super::attempt::{Attempt, Reading};
use super::attempts::{Examiner, Finding, Noise};
use super::choose::Choice;
use super::pieces::{self, Lexer, Piece};
use super::residue::{Objection, Residue};
use super::{Request, brackets, lead, no_json, notations, strict};
use crate::options::Mode;
use crate::report::{Cause, RepairKind};
use crate::shape::ROOT_KEY;
use crate::syntax::lookahead::{self, Punct};
use crate::syntax::{Cursor, Within};

pub struct Search<'s> {
    examiner: Examiner<'s>,
    lexer: Lexer,
    residue: Residue<'s>,
    choice: Choice,
    /// Of the attempts that are not weak.
    spans: SmallVec<Range<usize>, 2>,
    /// What the noise so far says about why there is no answer.
    hint: Option<Cause>,
    /// Where the reply's own text starts, until that has been looked at.
    opening: Option<usize>,
    /// A run of tags is passed only once, however many of them end reasoning.
    framing_end: usize,
    /// Where the reasoning starts that the reply ends in.
    open_reasoning: Option<usize>,
}

impl<'s> Search<'s> {
    pub fn new(examiner: Examiner<'s>) -> Self {
        let (lexer, residue) = (Lexer::default(), Residue::new(examiner.request.reply, 0));
        Self {
            examiner,
            lexer,
            residue,
            choice: Choice::default(),
            spans: SmallVec::new(),
            hint: None,
            opening: Some(0),
            framing_end: 0,
            open_reasoning: None,
        }
    }

    /// Walks up to the first value that may well be the answer.
    pub fn likeliest_start(&mut self) -> Option<usize> {
        let request = self.examiner.request;
        if request.options.mode == Mode::Strict {
            return strict::json(request).ok().map(|json| json.start);
        } else if request.view.is_free_text()
            || notations::is_only_yaml(request)
            || no_json::is_scalar(request, request.reply)
        {
            return None;
        }
        self.walk(|within, rest| request.view.takes(within) && brackets::is_likely_value(rest))
    }

    /// `first` is a reading that has been made already.
    pub fn answer(&mut self, first: Option<Reading>) -> Attempt {
        let request = self.examiner.request;
        self.examiner.ready = first;
        if request.options.mode == Mode::Strict {
            return strict::answer(&mut self.examiner);
        } else if let Some(attempt) = no_json::scalar(&mut self.examiner, request.reply) {
            return attempt;
        }
        let none = notations::Json { spans: &[], is_accepted: false };
        if notations::is_only_yaml(request)
            && let Some(attempt) = notations::answer(&mut self.examiner, &none)
        {
            return attempt;
        }
        self.walk(|_, _| false);
        match self.open_reasoning {
            _ if self.is_out_of_work() => {
                Attempt::failed(Cause::TooTangled, self.lexer.pos()..self.lexer.pos())
            }
            Some(start) if self.choice.is_empty() || !request.salvages() => {
                Attempt::failed(Cause::CutOffInReasoning, start..start)
            }
            _ => {
                let attempt = self.conclude();
                self.beside_notations(attempt)
            }
        }
    }

    /// `own` is the outcome from JSON and plain lines alone.
    fn beside_notations(&mut self, own: Attempt) -> Attempt {
        let is_accepted = own.step.is_ok() && !own.weak && !self.spans.is_empty();
        if is_accepted && !notations::may_hold_rival(self.examiner.request.reply, &own.span) {
            return own;
        }
        match notations::answer(
            &mut self.examiner,
            &notations::Json { spans: &self.spans, is_accepted },
        ) {
            Some(other) if other.span.contains(&own.span.start) => other,
            // A table beside the JSON may only show it to people, in other words.
            Some(other)
                if is_accepted
                    && other.step.is_ok()
                    && self.examiner.value(&other) != self.examiner.value(&own) =>
            {
                Attempt::failed(Cause::SeveralAnswers, other.span)
            }
            Some(other) if !is_accepted => other,
            _ => own,
        }
    }

    fn is_out_of_work(&self) -> bool {
        self.examiner.work > Cursor::work_limit(self.examiner.request.reply)
    }

    /// Goes on to the end, or to an opener that `pauses` picks by its kind and the text from it on.
    fn walk(&mut self, pauses: impl Fn(Within, &str) -> bool) -> Option<usize> {
        let Request { reply, options, .. } = *self.examiner.request;
        while !self.is_out_of_work() {
            if let Some(start) = self.opening.take().filter(|start| *start >= self.framing_end) {
                let start = reply.len() - pieces::past_framing(&reply[start..]).len();
                self.framing_end = start;
                if let Some(attempt) = self.examiner.without_opener(start) {
                    self.take_attempt(attempt);
                }
            }
            let (piece, span) = self.lexer.next(reply, options)?;
            match piece {
                Piece::Opener(within) if pauses(within, &reply[span.start..]) => {
                    self.lexer.skip_to(span.start);
                    return Some(span.start);
                }
                Piece::Opener(_) => self.consider(piece, span),
                Piece::ReasoningEnd => {
                    (self.residue, self.choice) =
                        (Residue::new(reply, span.end), Choice::default());
                    (self.hint, self.opening) = (None, Some(span.end));
                    self.spans.clear();
                }
                Piece::OpenReasoning => self.open_reasoning = Some(span.start),
                Piece::Reasoning if lookahead::skip_spaces(&reply[..span.start]).is_empty() => {
                    self.opening = Some(span.end);
                    self.residue.pass(piece, span);
                }
                _ => self.residue.pass(piece, span),
            }
        }
        None
    }

    fn consider(&mut self, opener: Piece<'s>, span: Range<usize>) {
        let (Request { reply, view, .. }, start) = (*self.examiner.request, span.start);
        // To a `String`, only the object that a provider's schema puts around it is not text.
        let is_text = view.is_free_text()
            && !(lookahead::opens_line(reply, start)
                && lookahead::key(lookahead::inside(&reply[start..]))
                    .is_some_and(|(key, _)| key == ROOT_KEY));
        let quote = brackets::encoding_quote(reply, start)
            .filter(|at| !view.takes_free_text() && self.residue.reaches(*at));
        let finding = match quote.and_then(|at| self.examiner.encoded(reply, at)) {
            _ if is_text || brackets::is_markup(reply, start) => Finding::Prose,
            Some(finding) => finding,
            None => self.examiner.examine(reply, start),
        };
        match finding {
            Finding::Prose => self.residue.pass(opener, span),
            Finding::Noise(end, noise) => self.take_noise(start..end.max(span.end), noise),
            Finding::Attempt(attempt) => self.take_attempt(attempt),
        }
    }

    fn take_noise(&mut self, span: Range<usize>, noise: Noise) {
        if let Noise::Hint(cause) = noise {
            self.hint = Some(cause);
        }
        self.lexer.skip_to(span.end);
        self.residue.pass_noise(span, noise, self.examiner.request.view);
    }

    fn take_attempt(&mut self, mut attempt: Attempt) {
        let Request { reply, view, .. } = *self.examiner.request;
        let span = attempt.span.clone();
        let (mut end, lead_in) = (span.end.max(self.lexer.pos()), self.residue.lead_in(span.start));
        if self.residue.is_example(span.start, lead_in) {
            return self.take_noise(span.start..end, Noise::Hint(Cause::OnlyExample));
        }
        if !self.residue.is_in_brackets() {
            end = self.pass_surplus_closers(&mut attempt, end);
        }
        attempt.is_final = self.residue.has_evidence() && lead::marks_final(lead_in);
        let objection = self.residue.pass_attempt(&attempt, end, lead_in, view);
        let mention = lead::is_mentioned(reply, &span).then_some(Cause::OnlyMentioned);
        attempt.objection = objection.or(attempt.objection).or(mention);
        self.spans.extend((!attempt.weak).then_some(span));
        self.choice.add(attempt, end, &mut self.examiner);
        self.lexer.skip_to(end);
    }

    /// Gives the end of the closers straight after an attempt, unless they may be its own. They
    /// may if it lacked one, or skipped a key that could belong to an object that closed early.
    fn pass_surplus_closers(&mut self, attempt: &mut Attempt, own_end: usize) -> usize {
        let (request, mut end) =
            (Request { keep_repairs: true, ..*self.examiner.request }, own_end);
        while let next = lookahead::skip_spaces(&request.reply[end..])
            && let Some((Punct::Close(_), len)) = lookahead::punct(next)
        {
            end = request.reply.len() - next.len() + len;
        }
        if end == own_end || attempt.notes.fault().is_some() {
            return end;
        }
        let mut reader = request.reader(attempt.source(request.reply), 0);
        drop(reader.value(request.view));
        self.examiner.work += reader.work + reader.pos;
        let read = &reader.text[..reader.pos];
        let is_doubtful = |(kind, at): &(RepairKind, usize)| match kind {
            // In `{"a": [1}]` two closers are only swapped.
            RepairKind::MissingCloser | RepairKind::MismatchedCloser => {
                read.get(*at..).is_some_and(|rest| {
                    rest.contains(|c: char| !c.is_whitespace() && !"]}］｝,".contains(c))
                })
            }
            _ => *kind == RepairKind::UnknownKey,
        };
        if reader.notes.all_repairs().is_none_or(|repairs| repairs.iter().any(is_doubtful)) {
            return own_end;
        }
        attempt.note(
            RepairKind::SurplusCloser,
            end - request.reply[..end].chars().next_back().map_or(0, char::len_utf8),
        );
        end
    }

    fn conclude(&mut self) -> Attempt {
        let Request { view, .. } = *self.examiner.request;
        // A scalar in a wrapper may be no more than the input to one that is stated in words.
        let takes_json =
            view.takes(Within::Object) || view.takes(Within::List) || view.takes_free_text();
        if !(takes_json || self.choice.is_empty() || self.examiner.request.salvages()) {
            let stated = no_json::answer(&mut self.examiner, None);
            if stated.step.is_ok() {
                let end = stated.span.end;
                self.choice.add(stated, end, &mut self.examiner);
            }
        }
        let (attempt, objection) =
            match std::mem::take(&mut self.choice).conclude(&mut self.examiner) {
                Some((attempt, _)) if attempt.notes.fault().is_some() => return attempt,
                Some((attempt, end)) => {
                    let objection = self.residue.objection_to(&attempt, end, &mut self.examiner);
                    (attempt, objection)
                }
                None => {
                    let attempt = no_json::answer(&mut self.examiner, self.hint);
                    let objection = self.residue.objection_to_text(&attempt, view);
                    (attempt, objection)
                }
            };
        let cut = self.open_reasoning.map(|start| (Cause::TokenLimit, start));
        self.uphold(attempt, objection.or(cut))
    }

    /// `Salvage` keeps an answer that is only incomplete, and reports the loss.
    fn uphold(&self, mut attempt: Attempt, objection: Option<Objection>) -> Attempt {
        let request = self.examiner.request;
        let Some((cause, at)) = objection else { return attempt };
        let lacks_rows = cause == Cause::Leftover
            && at >= attempt.span.end
            && request.view.list_element().is_some();
        if request.salvages()
            && (lacks_rows || matches!(cause, Cause::Omission | Cause::TokenLimit))
        {
            attempt.note(RepairKind::CutOff, at);
            return attempt;
        }
        Attempt::failed(cause, at..at)
    }
}
