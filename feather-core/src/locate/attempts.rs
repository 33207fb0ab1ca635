//! Decides whether the braces at one place start an attempt or noise, and opens wrappers.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use super::attempt::{Attempt, Reading};
use super::lead::{self, Lead};
use super::{ReadTarget, Request, brackets, echo};
use crate::notation::Rewritten;
use crate::read::survey::{Member, Members};
use crate::read::wrapper;
use crate::report::{Cause, ErrorKind, RepairKind};
use crate::shape::{self, Kind, View};
use crate::syntax::{Stop, Within, lookahead};

const MAX_WRAPPERS: usize = 5;

pub enum Finding {
    Attempt(Attempt),
    /// A value that is not an attempt, up to here.
    Noise(usize, Noise),
    /// The opener is one of prose, and what follows it may hold an attempt.
    Prose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Noise {
    Other,
    /// A tool call whose arguments are not the target's.
    Call,
    /// What to say if the reply holds nothing better.
    Hint(Cause),
}

pub struct Examiner<'s> {
    pub request: &'s Request<'s>,
    check: &'s ReadTarget<'s, ()>,
    /// A reading of the reply that has been made already.
    pub ready: Option<Reading>,
    pub work: usize,
    /// How many wrappers are open around the place that is being looked at.
    pub wrappers: usize,
}

impl<'s> Examiner<'s> {
    pub fn new(request: &'s Request<'s>, check: &'s ReadTarget<'s, ()>) -> Self {
        Self { request, check, ready: None, work: 0, wrappers: 0 }
    }

    pub fn read_at(&mut self, text: &str, start: usize) -> Reading {
        let is_reply = std::ptr::eq(text, self.request.reply);
        let ready = self.ready.take_if(|ready| is_reply && ready.span.start == start);
        let reading = ready.unwrap_or_else(|| {
            let mut reader = self.request.reader(text, start);
            let step = (self.check)(&mut reader, self.request.view);
            Reading::with_value(reader, start, step).0
        });
        self.work += reading.work + reading.span.len();
        reading
    }

    pub fn read_rewritten(&mut self, rewritten: Rewritten) -> Attempt {
        Attempt::from(self.read_at(&rewritten.json, 0)).standing_for(rewritten)
    }

    /// A valid attempt's value by shape, since the target's type may lack `PartialEq`.
    pub fn value(&mut self, attempt: &Attempt) -> Option<Value> {
        attempt.step.ok()?;
        let text = attempt.text.as_deref().unwrap_or(self.request.reply);
        let mut reader = self.request.reader(text, attempt.start);
        let value = reader.value(self.request.view).ok();
        self.work += reader.work;
        value
    }

    /// The folded keys that the attempt's outer object gives, and the target wants.
    pub fn keys(&mut self, attempt: &Attempt) -> HashSet<String> {
        let (request, keyed) = (self.request, self.keyed());
        let found = request.reader(attempt.source(request.reply), 0).members(Some(&keyed));
        self.work += found.end;
        let keys = found.members.iter().map(|member| &*member.key);
        keys.filter(|key| keyed.declares(key) || keyed.takes_any_keys()).map(shape::fold).collect()
    }

    /// The view whose keys make an object an attempt: the target's, or its elements'.
    pub fn keyed(&self) -> View<'s> {
        let view = self.request.view;
        view.list_element().filter(|element| element.takes(Within::Object)).unwrap_or(view)
    }

    pub fn examine(&mut self, text: &str, start: usize) -> Finding {
        let rest = &text[start..];
        match lookahead::opener(rest) {
            Some(Within::Object) if brackets::looks_like_object(rest) => self.object(text, start),
            Some(Within::List) => self.list(text, start),
            _ => Finding::Prose,
        }
    }

    /// JSON that was encoded again, as the string at `start`.
    pub fn encoded(&mut self, text: &str, start: usize) -> Option<Finding> {
        let mut reader = self.request.reader(text, start);
        let json = reader.encoded(crate::read::encoded::opener(&text[start..])?);
        self.work += reader.pos - start;
        let span = start..reader.pos;
        let Ok(Some(json)) = json else {
            let is_cut = matches!(reader.notes.fault(), Some((Cause::CutOff, _)));
            return is_cut
                .then(|| Finding::Attempt(Attempt::failed(Cause::CutOff, start..text.len())));
        };
        Some(match self.within_wrapper(|this| this.examine(&json, 0)) {
            Finding::Attempt(inner) if inner.step.is_ok() && inner.span.end < json.len() => {
                Finding::Attempt(Attempt::failed(Cause::Leftover, span))
            }
            Finding::Attempt(inner) => {
                opened(inner.standing_for(Rewritten::whole(json, span.clone())), span)
            }
            Finding::Noise(_, noise) => Finding::Noise(span.end, noise),
            Finding::Prose => Finding::Noise(span.end, Noise::Other),
        })
    }

    /// The object whose members start at `start` with no brace before them, as after a prefill.
    pub fn without_opener(&mut self, start: usize) -> Option<Attempt> {
        let Request { reply, view, .. } = *self.request;
        lookahead::key(&reply[start..])
            .filter(|(key, _)| view.declares(key) && reply[start..].contains('}'))?;
        let mut rewritten = Rewritten::default();
        rewritten.push("{", start..start);
        rewritten.copy(reply, start..reply.len());
        let survey = self.request.reader(&rewritten.json, 0).members(Some(&view));
        self.work += rewritten.json.len();
        let has_own_closer = survey.members.last()?.value.end < survey.end
            && rewritten.json[..survey.end].ends_with('}');
        (survey.fault.is_none() && has_own_closer).then_some(())?;
        let span = start..start + survey.end - 1;
        drop(survey);
        let mut attempt = self.read_rewritten(rewritten);
        attempt.note(RepairKind::MissingOpener, start);
        Some(Attempt { span, ..attempt })
    }

    fn within_wrapper(&mut self, examine: impl FnOnce(&mut Self) -> Finding) -> Finding {
        if self.wrappers == MAX_WRAPPERS {
            return Finding::Prose;
        }
        self.wrappers += 1;
        let finding = examine(self);
        self.wrappers -= 1;
        finding
    }

    fn object(&mut self, text: &str, start: usize) -> Finding {
        let (view, keyed) = (self.request.view, self.keyed());
        let mut ahead = self.request.reader(text, start);
        let is_ours = keyed.takes_any_keys() || ahead.has_key(start, |key| keyed.declares(key));
        self.work += ahead.work;
        // The reader refuses a call as a whole. To a list, any object may be a wrapper or a row.
        let reading =
            match (is_ours && view.list_element().is_none()).then(|| self.read_at(text, start)) {
                Some(reading) if !reading.notes.has_issue_at_root() => {
                    return self.judge(text, reading);
                }
                doubtful => doubtful,
            };
        let mut cursor = self.request.reader(text, start).cursor;
        let survey = cursor.members(Some(&keyed));
        self.work += survey.end - start;
        if let Some(finding) = self.wrapped(text, start, &survey, is_ours) {
            return finding;
        }
        let span = start..survey.end;
        match survey.fault {
            _ if is_ours => {
                let reading = reading.unwrap_or_else(|| self.read_at(text, start));
                self.judge(text, reading)
            }
            Some(_) => self.broken(text, Attempt::new(span, Err(Stop::Fatal), cursor.notes)),
            // `{}` is an answer if it is all that there is, and every field is optional.
            None if survey.members.is_empty()
                && view.takes(Within::Object)
                && lead::stands_alone(text, &span) =>
            {
                match Attempt::from(self.read_at(text, start)) {
                    attempt if attempt.step.is_ok() => {
                        Finding::Attempt(Attempt { weak: true, ..attempt })
                    }
                    _ => Finding::Noise(span.end, Noise::Other),
                }
            }
            None => Finding::Noise(span.end, Noise::Other),
        }
    }

    /// What the object at `start` holds, if it is a wrapper.
    fn wrapped(
        &mut self,
        text: &str,
        start: usize,
        survey: &Members<'_>,
        is_ours: bool,
    ) -> Option<Finding> {
        let (keyed, members) = (self.keyed(), survey.fault.is_none().then_some(&*survey.members)?);
        let content = wrapper::envelope(text, members, &|key| keyed.declares(key))
            .or_else(|| wrapper::list_content(text, members, self.request.view.list_element()?))
            .or_else(|| wrapper::sole(members, &keyed).filter(|_| !is_ours))?;
        let tool = wrapper::tool_name(text, members, content);
        // A tool's definition has a schema where a call has its arguments.
        let is_call = tool.is_some() && !text[content.value.clone()].contains("properties");
        Some(match self.open(text, content, start..survey.end) {
            Finding::Attempt(inner) => Finding::Attempt(Attempt {
                tool: inner.tool.clone().or(tool.map(str::to_owned)),
                ..inner
            }),
            Finding::Noise(end, Noise::Other) if is_call => Finding::Noise(end, Noise::Call),
            other => other,
        })
    }

    /// Looks at a wrapper's content in place of the wrapper, which stands at `span`.
    pub fn open(&mut self, text: &str, content: &Member<'_>, span: Range<usize>) -> Finding {
        let (view, at) = (self.request.view, content.value.start);
        let lacks_closer = text[content.value.end..span.end].trim().is_empty();
        if let Kind::Object(object) = &view.bare().shape.kind
            && lacks_closer
            && self.request.reader(text, at).ends_with_own_field(at, object)
        {
            return Finding::Attempt(Attempt::failed(Cause::ExpectedComma, span));
        }
        let finding = self.within_wrapper(|this| match lookahead::opener(&text[at..]) {
            Some(_) => this.examine(text, at),
            None if view.takes(Within::Root)
                || view.is_optional() && text[at..].starts_with("null") =>
            {
                Finding::Attempt(this.scalar(text, content.value.clone()))
            }
            None => this.encoded(text, at).unwrap_or(Finding::Prose),
        });
        match finding {
            Finding::Attempt(inner) => opened(inner, span),
            Finding::Noise(_, noise) => Finding::Noise(span.end, noise),
            Finding::Prose => Finding::Noise(span.end, Noise::Other),
        }
    }

    /// Reads the value at `span` on its own, since where a scalar ends depends on what follows.
    pub fn scalar(&mut self, text: &str, span: Range<usize>) -> Attempt {
        let mut rewritten = Rewritten::default();
        rewritten.copy(text, span.clone());
        let reading = self.read_at(&rewritten.json, 0);
        if reading.step.is_ok() && reading.span.end < rewritten.json.len() {
            return Attempt::failed(Cause::UnquotedText, span);
        }
        Attempt::from(reading).standing_for(rewritten)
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
            return Finding::Noise(attempt.span.end, Noise::Hint(Cause::OnlyEcho));
        }
        let is_empty = lookahead::closer(lookahead::inside(source)).is_some();
        if is_empty
            && !matches!(lead::of(text, attempt.span.start), Lead::Line | Lead::Colon)
            && self.wrappers == 0
        {
            return Finding::Noise(attempt.span.end, Noise::Other);
        }
        attempt.weak = is_echo;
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
        let extent = brackets::extent(text, start, at, self.request.options);
        (attempt.span.end, attempt.is_incomplete) = (extent.end, extent.is_incomplete);
        let source = &text[attempt.span.clone()];
        let is_cut = cause == Cause::CutOff;
        let is_list = lookahead::opener(source) == Some(Within::List) && self.takes_list();
        if echo::holds_only_placeholders(source, keyed, true) {
            Finding::Noise(attempt.span.end, Noise::Hint(Cause::OnlyEcho))
        } else if is_list
            || keyed.takes_any_keys()
            || is_cut && !source.contains(':')
            || brackets::mentions_declared_key(source, keyed)
        {
            Finding::Attempt(attempt)
        } else {
            Finding::Noise(
                attempt.span.end,
                Noise::Hint(if is_cut { cause } else { Cause::NoAnswer }),
            )
        }
    }
}

fn opened(mut inner: Attempt, span: Range<usize>) -> Finding {
    inner.note(RepairKind::Wrapper, span.start);
    Finding::Attempt(Attempt { span, ..inner })
}
