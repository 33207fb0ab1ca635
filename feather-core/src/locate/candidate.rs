//! Decides whether the brackets at one place are an attempt or noise.

use std::ops::Range;

use super::attempt::{Attempt, Reading};
use super::context::{self, Lead};
use super::{ReadTarget, Request, brackets, echo, extent, wrapper};
use crate::read::survey::Member;
use crate::report::{Cause, ErrorKind, RepairKind};
use crate::shape::{Kind, View};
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
    wrappers: usize,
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
            Some(Within::List)
                if view.takes(Within::List)
                    && (self.wrappers > 0 || !brackets::is_list_noise(text, start)) =>
            {
                self.list(text, start).unwrap_or(step_over)
            }
            Some(Within::List) if !view.takes(Within::List) && brackets::holds_json(rest) => {
                self.foreign_list(text, start)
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
    fn open(&mut self, text: &str, content: &Member<'_>, span: Range<usize>) -> Finding {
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
    fn judge(&mut self, text: &str, reading: Reading) -> Finding {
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
    fn broken(&mut self, text: &str, mut attempt: Attempt) -> Finding {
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

    /// Brackets where a list is wanted. `None` is noise that may hold an attempt.
    fn list(&mut self, text: &str, start: usize) -> Option<Finding> {
        let reading = self.read_at(text, start);
        let (lead, end) = (context::lead(text, start), reading.span.end);
        let fault = reading.notes.fault().map(|(cause, _)| cause);
        let is_unfinished = fault
            .is_some_and(|cause| matches!(cause.kind(), ErrorKind::Truncated | ErrorKind::Limit));
        let stands_apart = self.wrappers > 0 || matches!(lead, Lead::Line | Lead::Colon);
        let fits_as_is = reading.step.is_ok() && reading.notes.repair_count() == 0;
        let ends_line =
            self.wrappers > 0 || matches!(context::rest_of_line(text, end), "" | "." | "。");
        let first = brackets::inside(&text[start..]);
        if brackets::holds_json(&text[start..]) {
            let counts =
                stands_apart || fits_as_is || is_unfinished || lookahead::opener(first).is_some();
            return Some(if counts {
                self.judge(text, reading)
            } else {
                Finding::Noise(end, None)
            });
        }
        let is_citation = self.wrappers == 0 && brackets::is_citation(&text[reading.span.clone()]);
        let counts = match fault {
            Some(_) => {
                stands_apart
                    && (is_unfinished
                        || fault == Some(Cause::Omission)
                        || !first.starts_with(char::is_alphabetic))
            }
            None if is_citation => {
                ends_line
                    && (lead == Lead::Line
                        || fits_as_is
                            && (lead == Lead::Copula
                                || lead == Lead::Colon && self.wants_numbers()))
            }
            None => fits_as_is || stands_apart && ends_line,
        };
        counts.then(|| match self.judge(text, reading) {
            Finding::Attempt(attempt) => {
                let weak = attempt.weak
                    || is_citation
                    || attempt.step == Err(Stop::Invalid) && lead != Lead::Line;
                Finding::Attempt(Attempt { weak, ..attempt })
            }
            noise => noise,
        })
    }

    fn wants_numbers(&self) -> bool {
        self.request
            .view
            .list_element()
            .is_some_and(|element| !matches!(element.bare().shape.kind, Kind::Any))
    }

    /// A list where none is wanted. It may wrap one attempt, or hold several.
    fn foreign_list(&mut self, text: &str, start: usize) -> Finding {
        let keyed = self.keyed();
        let mut cursor = self.request.reader(text, start).cursor;
        cursor.keys = Some(&keyed);
        let mut elements = (0, start);
        let step = cursor.open_list().and_then(|mut frame| {
            while cursor.next_item(&mut frame)? {
                elements = (elements.0 + 1, cursor.pos);
                cursor.skip_value()?;
            }
            Ok(())
        });
        let span = start..cursor.pos;
        self.work += span.len();
        match elements {
            _ if step.is_err() => self.broken(text, Attempt::new(span, step, cursor.notes)),
            (1, at) => self.open(
                text,
                &Member { key: "".into(), at, value: at..at + value_len(&text[at..span.end]) },
                span,
            ),
            _ if keyed.takes_any_keys()
                || extent::mentions_declared_key(&text[span.clone()], keyed) =>
            {
                Finding::Attempt(Attempt::failed(Cause::SeveralAnswers, span))
            }
            _ => Finding::Noise(span.end, None),
        }
    }
}

/// The length of a list's last element, given with the closer that follows it.
fn value_len(text: &str) -> usize {
    text.strip_suffix([']', '］']).unwrap_or(text).trim_end().trim_end_matches(',').len()
}

fn opened(mut inner: Attempt, span: Range<usize>) -> Finding {
    inner.note(RepairKind::Wrapper, span.start);
    Finding::Attempt(Attempt { span, ..inner })
}
