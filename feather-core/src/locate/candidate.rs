//! Decides whether the brackets at one place are an attempt or noise.

use std::ops::Range;

use super::attempt::{Attempt, Reading};
use super::context::{self, Lead};
use super::{ReadTarget, Request, brackets, echo, extent, wrapper};
use crate::read::survey::Member;
use crate::report::{Cause, ErrorKind, RepairKind};
use crate::shape::View;
use crate::syntax::{Stop, Within, lookahead};

const MAX_WRAPPERS: usize = 5;

pub enum Finding {
    Attempt(Attempt),
    /// Noise up to here, and what to say if the reply holds nothing better.
    Noise(usize, Option<Cause>),
}

pub struct Examiner<'a, 'e, 'r> {
    pub request: &'e Request<'a>,
    pub read: &'e mut ReadTarget<'r>,
    /// A reading of the reply that has been made already.
    pub ready: Option<Reading>,
    /// How many times the target has been read. Each reading replaces its value.
    pub readings: usize,
    pub work: usize,
    /// How many wrappers are open around the place that is being looked at.
    pub wrappers: usize,
}

impl<'a, 'e, 'r> Examiner<'a, 'e, 'r> {
    pub fn new(
        request: &'e Request<'a>,
        read: &'e mut ReadTarget<'r>,
        ready: Option<Reading>,
    ) -> Self {
        Self { request, read, ready, readings: 0, work: 0, wrappers: 0 }
    }

    pub fn read_at(&mut self, text: &str, start: usize) -> Reading {
        self.readings += 1;
        let ready =
            self.ready.take().filter(|ready| ready.span.start == start && self.wrappers == 0);
        let reading = ready.unwrap_or_else(|| {
            let mut reader = self.request.reader(text, start);
            let step = (self.read)(&mut reader, self.request.view);
            Reading::of(reader, start, step)
        });
        self.work += reading.work + reading.span.len();
        reading
    }

    /// The view whose keys make an object an attempt: the target's, or its elements'.
    pub fn keyed(&self) -> View<'a> {
        let view = self.request.view;
        view.list_element().filter(|element| element.takes(Within::Object)).unwrap_or(view)
    }

    pub fn examine(&mut self, text: &str, start: usize) -> Finding {
        let (view, rest) = (self.request.view, &text[start..]);
        let step_over = Finding::Noise(start + rest.chars().next().map_or(0, char::len_utf8), None);
        match lookahead::opener(rest) {
            Some(Within::Object) if brackets::looks_like_object(rest) => self.object(text, start),
            Some(Within::List) if !view.takes(Within::List) => {
                self.unwanted_list(text, start).unwrap_or(step_over)
            }
            Some(Within::List) if self.wrappers > 0 || !brackets::is_list_noise(text, start) => {
                self.wanted_list(text, start).unwrap_or(step_over)
            }
            _ => step_over,
        }
    }

    /// JSON that was encoded again, as the string at `start`.
    pub fn encoded(&mut self, text: &str, start: usize) -> Option<Finding> {
        let mut reader = self.request.reader(text, start);
        let kinds = [Within::Object, Within::List].into_iter();
        let json = kinds.map(|kind| reader.encoded(kind)).find(|json| *json != Ok(None))?;
        self.work += reader.pos - start;
        let span = start..reader.pos;
        let Ok(Some(json)) = json else {
            let is_cut = matches!(reader.notes.fault(), Some((Cause::CutOff, _)));
            return is_cut
                .then(|| Finding::Attempt(Attempt::failed(Cause::CutOff, start..text.len())));
        };
        let json = json.trim().to_owned();
        Some(match self.within_wrapper(|this| this.examine(&json, 0)) {
            Finding::Attempt(inner) if inner.step.is_ok() && inner.span.end < json.len() => {
                Finding::Attempt(Attempt::failed(Cause::Leftover, span))
            }
            Finding::Attempt(inner) => opened(inner.standing_for(span.clone(), json), span),
            Finding::Noise(_, cause) => Finding::Noise(span.end, cause),
        })
    }

    fn within_wrapper(&mut self, examine: impl FnOnce(&mut Self) -> Finding) -> Finding {
        if self.wrappers == MAX_WRAPPERS {
            return Finding::Noise(0, None);
        }
        self.wrappers += 1;
        let finding = examine(self);
        self.wrappers -= 1;
        finding
    }

    fn object(&mut self, text: &str, start: usize) -> Finding {
        let (view, keyed) = (self.request.view, self.keyed());
        let is_list = view.list_element().is_some();
        let mut scout = self.request.reader(text, start);
        let is_ours = keyed.takes_any_keys() || scout.has_key(start, |key| keyed.declares(key));
        self.work += scout.work;
        // To a list of maps, `{"items": […]}` is more likely a wrapper than an element.
        let reading =
            (is_ours && !(is_list && keyed.takes_any_keys())).then(|| self.read_at(text, start));
        let reading = match reading {
            Some(reading) if !reading.saw_envelope_key => return self.judge(text, reading),
            doubtful => doubtful,
        };
        let mut cursor = self.request.reader(text, start).cursor;
        let survey = cursor.members(Some(&keyed));
        self.work += survey.end - start;
        let (members, span) = (&survey.members, start..survey.end);
        let sole = || {
            wrapper::sole(members, keyed)
                .filter(|only| !is_ours || text[only.value.clone()].starts_with('['))
        };
        if survey.fault.is_none()
            && let Some(content) = wrapper::envelope(text, members, keyed).or_else(sole)
        {
            return self.open(text, content, span);
        }
        match survey.fault {
            _ if is_ours => {
                let reading = reading.unwrap_or_else(|| self.read_at(text, start));
                self.judge(text, reading)
            }
            Some(_) => self.broken(text, Attempt::new(span, Err(Stop::Fatal), cursor.notes)),
            // `{}` is an answer if it is all that there is, and every field is optional.
            None if members.is_empty()
                && view.takes(Within::Object)
                && context::lead(text, start) == Lead::Line =>
            {
                match Attempt::from(self.read_at(text, start)) {
                    attempt
                        if attempt.step.is_ok()
                            && context::rest_of_line(text, span.end).is_empty() =>
                    {
                        Finding::Attempt(Attempt { weak: true, ..attempt })
                    }
                    _ => Finding::Noise(span.end, None),
                }
            }
            None => Finding::Noise(span.end, None),
        }
    }

    /// Looks at a wrapper's content in place of the wrapper.
    pub fn open(&mut self, text: &str, content: &Member<'_>, span: Range<usize>) -> Finding {
        let (view, at) = (self.request.view, content.value.start);
        let finding = self.within_wrapper(|this| match lookahead::opener(&text[at..]) {
            Some(_) => this.examine(text, at),
            None if view.takes(Within::Root)
                || view.is_optional() && text[at..].starts_with("null") =>
            {
                Finding::Attempt(this.scalar_member(text, content))
            }
            None => this.encoded(text, at).unwrap_or(Finding::Noise(0, None)),
        });
        match finding {
            Finding::Attempt(inner) => opened(inner, span),
            Finding::Noise(_, cause) => Finding::Noise(span.end, cause),
        }
    }

    fn scalar_member(&mut self, text: &str, content: &Member<'_>) -> Attempt {
        let json = text[content.value.clone()].to_owned();
        let reading = self.read_at(&json, 0);
        if reading.step.is_ok() && reading.span.end < json.len() {
            return Attempt::failed(Cause::UnquotedText, content.value.clone());
        }
        Attempt::from(reading).standing_for(content.value.clone(), json)
    }

    /// A value with the target's shape is an attempt, unless it only echoes the format.
    pub fn judge(&mut self, text: &str, reading: Reading) -> Finding {
        let mut attempt = Attempt::from(reading);
        if attempt.step == Err(Stop::Fatal) {
            return self.broken(text, attempt);
        }
        let (keyed, source) = (self.keyed(), &text[attempt.span.clone()]);
        let takes_anything = keyed.takes_any_keys();
        let is_echo =
            echo::holds_only_placeholders(source, keyed, attempt.step.is_err() || takes_anything);
        if is_echo && !(takes_anything && attempt.step.is_ok()) {
            return Finding::Noise(attempt.span.end, Some(Cause::OnlyEcho));
        }
        let is_empty = lookahead::closer(brackets::inside(source)).is_some();
        attempt.weak = is_echo
            || is_empty
                && !matches!(
                    context::lead(text, attempt.span.start),
                    Lead::Line | Lead::Colon | Lead::Copula
                );
        Finding::Attempt(attempt)
    }

    /// A value that can't be read is still an attempt if a declared key shows what it was for.
    pub fn broken(&mut self, text: &str, mut attempt: Attempt) -> Finding {
        let (start, keyed) = (attempt.span.start, self.keyed());
        let (cause, at) = attempt.notes.fault().unwrap_or((Cause::ExpectedValue, start));
        if cause.kind() == ErrorKind::Limit {
            attempt.span.end = text.len();
            return Finding::Attempt(attempt);
        }
        attempt.span.end = extent::broken_end(text, start, at, self.request.options);
        let source = &text[attempt.span.clone()];
        let is_cut = cause == Cause::CutOff;
        let is_list = lookahead::opener(source) == Some(Within::List)
            && self.request.view.takes(Within::List);
        if echo::holds_only_placeholders(source, keyed, true) {
            Finding::Noise(attempt.span.end, Some(Cause::OnlyEcho))
        } else if is_list
            || keyed.takes_any_keys()
            || is_cut && !source.contains(':')
            || extent::mentions_declared_key(source, keyed)
        {
            Finding::Attempt(attempt)
        } else {
            Finding::Noise(attempt.span.end, Some(if is_cut { cause } else { Cause::NoAnswer }))
        }
    }
}

fn opened(mut inner: Attempt, span: Range<usize>) -> Finding {
    inner.note(RepairKind::Wrapper, span.start);
    Finding::Attempt(Attempt { span, ..inner })
}
