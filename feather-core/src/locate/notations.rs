//! Weighs the answers in nested notations against each other, and against any JSON.

use std::ops::Range;

use super::attempt::Attempt;
use super::attempts::Examiner;
use super::choose::Choice;
use super::{Request, lead, pieces};
use crate::notation::call::Grammar;
use crate::notation::detect::{self, Block, Notation};
use crate::notation::{self, Nested, gives_field, span_of};
use crate::options::Mode;
use crate::report::{Cause, RepairKind};
use crate::syntax::tags::Tag;
use crate::syntax::{Within, lookahead, omission};

/// What the search made of the reply's JSON.
pub struct Json<'j> {
    /// Every attempt, in order.
    pub spans: &'j [Range<usize>],
    pub is_accepted: bool,
}

/// Whether a reply whose JSON is accepted may hold another answer, which the search can't see.
pub fn may_hold_rival(reply: &str, json: &Range<usize>) -> bool {
    [&reply[..json.start], &reply[json.end..]].iter().any(|text| {
        memchr::memchr3_iter(b'|', b'`', b':', text.as_bytes()).any(|at| {
            let (before, rest) = text.split_at(at);
            starts_table_rule(rest)
                || rest.starts_with("```y")
                || rest.starts_with("```csv")
                || rest.starts_with(':') && before.ends_with("call")
        })
    })
}

pub fn starts_table_rule(text: &str) -> bool {
    matches!(text.as_bytes(), [b'|', b'-' | b':', ..] | [b'|', b' ', b'-' | b':', ..])
}

/// Whether the reply is one fenced block of YAML and nothing else, so that there is nothing to search.
pub fn is_only_yaml(request: &Request<'_>) -> bool {
    let inside = request.reply.trim().strip_circumfix("```yaml", "\n```");
    cfg!(feature = "notations")
        && request.options.mode != Mode::Strict
        && inside.is_some_and(|inside| lookahead::fences(inside, 0).next().is_none())
}

/// The answer, unless the reply has no such notation, or only one that may be plain lines.
pub fn answer(examiner: &mut Examiner<'_>, json: &Json<'_>) -> Option<Attempt> {
    let Request { reply, view, options, .. } = *examiner.request;
    (!view.takes_free_text() || view.takes_any_keys()).then_some(())?;
    (view.takes(Within::Object) || view.takes(Within::List)).then_some(())?;
    let parts =
        pieces::visible_but(reply, options, |tag| view.element_or_self().declares(tag.name))
            .ok()?;
    let (mut choice, mut spans, mut prose, mut tool) =
        (Choice::default(), Vec::new(), Vec::new(), None);
    let (mut is_closed, mut is_frame) = (true, true);
    for mut rest in parts {
        while let Some(block) = detect::next(rest, view) {
            let (start, end) =
                (span_of(reply, [block.text; 2]).start, span_of(reply, [rest; 2]).end);
            let before = json.spans[..json.spans.partition_point(|span| span.start < start)].last();
            if let Some(around) = before.filter(|span| {
                span.end > start && block.notation != Notation::Call(Grammar::Python)
            }) {
                rest = &reply[around.end.min(end)..end];
                continue;
            }
            let lead = &reply[end - rest.len()..start];
            let lead_in = lead::sentence(without_opening_fence(lead));
            let nested = match notation::nested(block, reply, view, options) {
                Ok(nested) => nested,
                Err(_) if json.is_accepted && may_frame_json(&block) => return None,
                Err((Cause::UnreadableYaml, _)) if block.is_plain(view) && spans.is_empty() => {
                    return None;
                }
                Err(_) if lead::marks_example(lead_in) && json.is_accepted => return None,
                Err((cause, part)) => {
                    return Some(Attempt::failed(cause, span_of(reply, [part; 2])));
                }
            };
            let Nested { rewritten, span, is_closed: closes, tool: name } = nested;
            rest = &reply[span.end..end];
            if lead::marks_example(lead_in) {
                spans.push((span, true));
                continue;
            } else if name.is_some() && tool.replace(name).is_some_and(|earlier| earlier != name) {
                return Some(Attempt::failed(Cause::SeveralAnswers, span));
            }
            let mut attempt = Attempt {
                span: span.clone(),
                tool: name.map(str::to_owned),
                ..examiner.read_rewritten(rewritten)
            };
            attempt.note(RepairKind::Notation, span.start);
            name.into_iter().for_each(|_| attempt.note(RepairKind::Wrapper, span.start));
            attempt.is_final = lead::marks_final(lead_in);
            prose.push((lead, !choice.is_empty()));
            choice.add(attempt, span.end, examiner);
            spans.push((span, false));
            (is_closed, is_frame) = (closes, may_frame_json(&block));
        }
        prose.push((rest, !choice.is_empty()));
    }
    let Some((mut attempt, end)) = choice.conclude(examiner) else {
        return spans
            .pop()
            .filter(|_| !json.is_accepted)
            .map(|(span, _)| Attempt::failed(Cause::OnlyExample, span));
    };
    let is_inside = |inner: &&Range<usize>| {
        spans[..spans.partition_point(|(span, _)| span.start <= inner.start)]
            .last()
            .is_some_and(|(span, _)| inner.start < span.end)
    };
    match (json.spans.iter().find(|span| !is_inside(span)), json.is_accepted) {
        // The notation is only framing around the JSON.
        (None, true) if is_frame => return None,
        (Some(_), true) => return Some(attempt),
        // The search has refused the reply, and knows best why.
        (Some(_), false) => return None,
        _ => {}
    }
    let is_cut =
        options.hit_token_limit && (!is_closed || !pieces::past_framing(&reply[end..]).is_empty());
    let objection = prose
        .into_iter()
        .find_map(|(text, is_later)| objection_in(text, is_later, &attempt, examiner.request));
    match objection
        .map(|(cause, line)| (cause, span_of(reply, [line; 2]).start))
        .or(is_cut.then_some((Cause::TokenLimit, end)))
    {
        // The last value of a notation with no closer may itself be cut short.
        Some((Cause::Omission, at)) if examiner.request.salvages() && !is_cut => {
            attempt.note(RepairKind::CutOff, at)
        }
        Some((cause, at)) if attempt.notes.fault().is_none() => {
            return Some(Attempt::failed(cause, at..at));
        }
        _ => {}
    }
    Some(attempt)
}

/// Whether JSON inside the block can be the whole answer.
fn may_frame_json(block: &Block<'_>) -> bool {
    matches!(
        block.notation,
        Notation::Elements | Notation::Sections | Notation::Call(Grammar::Python)
    )
}

fn without_opening_fence(lead: &str) -> &str {
    let (above, line) = lead.trim_end().rsplit_once('\n').unwrap_or(("", lead));
    if lookahead::starts_fence(line.trim_start()) { above.trim_end() } else { lead.trim_end() }
}

/// The line of the prose around an answer that may be part of it, or takes it back.
fn objection_in<'t>(
    prose: &'t str,
    is_later: bool,
    attempt: &Attempt,
    request: &Request<'_>,
) -> Option<(Cause, &'t str)> {
    let (keyed, has_list) =
        (request.view.element_or_self(), || attempt.source(request.reply).contains('['));
    let answer = &request.reply[attempt.span.start
        ..request.reply.floor_char_boundary(attempt.span.end.min(attempt.span.start + 1000))];
    let (last, columns) = (
        prose.trim_end().rsplit('\n').next().unwrap_or_default(),
        lookahead::first_line(answer).matches('|').count(),
    );
    let follows_csv = is_later
        && ["```csv", "```tsv"].iter().any(|fence| {
            request.reply[..attempt.span.start].trim_end().ends_with(fence) && prose.contains(fence)
        });
    if follows_csv {
        return Some((Cause::Leftover, prose.trim_start()));
    } else if is_later
        && last.trim_start().starts_with('<')
        && Tag::may_be_unfinished(last.trim_start())
    {
        return Some((Cause::CutOff, last));
    }
    let lines = prose
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && lookahead::fence_len(line) != Some(line.len()));
    lines.enumerate().find_map(|(index, line)| {
        let is_part = |(at, _)| {
            Tag::parse(&line[at..]).is_some_and(|tag| {
                tag.names_parameter()
                    || keyed.declares(tag.name)
                        && (tag.closes || is_later)
                        && !line[..at].ends_with('`')
            })
        };
        let is_next = is_later && index == 0;
        let cause = match line {
            _ if gives_field(line, keyed) || line.match_indices('<').any(is_part) => {
                Cause::Leftover
            }
            _ if is_next
                && (line.starts_with(['|', ','])
                    || line.starts_with("- ") && request.view.list_element().is_some()) =>
            {
                Cause::Leftover
            }
            _ if is_later
                && columns > 1
                && line.starts_with('|')
                && line.matches('|').count() == columns
                && request.view.list_element().is_some() =>
            {
                Cause::Leftover
            }
            _ if is_later && line.split(". ").any(lead::retracts) => Cause::Retracted,
            _ if is_later && omission::is_in_sentence(line) && has_list() => Cause::Omission,
            _ => return None,
        };
        Some((cause, line))
    })
}
