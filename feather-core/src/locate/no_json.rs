//! The answer of a reply with no attempt in brackets: one JSON scalar, or another notation.

use super::attempt::Attempt;
use super::attempts::Examiner;
use super::{Request, pieces};
use crate::notation::{self, Text, lines, span_of};
use crate::report::{Cause, RepairKind};
use crate::shape::Kind;
use crate::syntax::escapes::Use;
use crate::syntax::{Within, lists, lookahead, number};

/// Whether `part` of the reply is one JSON string, number or keyword, or a tuple, and nothing else.
pub fn is_scalar(request: &Request<'_>, part: &str) -> bool {
    let (view, part) = (request.view, part.trim_matches(lookahead::is_space));
    let is_text = || matches!(view.bare().shape.kind, Kind::Text);
    match part {
        "null" => view.is_optional() || !is_text() && view.takes(Within::Root),
        _ if lists::starts_tuple(part) => {
            let mut reader = request.reader(part, 0);
            view.takes(Within::List)
                && matches!(reader.tuple_as_list(), Ok(Some(_)))
                && reader.pos == part.len()
        }
        _ if part.starts_with(['{', '[']) || !view.takes(Within::Root) => false,
        _ if part.starts_with('"') => {
            let mut reader = request.reader(part, 0);
            let quotes = part.matches('"').count() - part.matches("\\\"").count();
            if reader.token(Use::Skipped).is_ok() {
                reader.pos == part.len() && quotes <= 2
            } else {
                quotes == 1
            }
        }
        _ => !is_text() && (number::is_json(part) || matches!(part, "true" | "false")),
    }
}

pub fn scalar(examiner: &mut Examiner<'_>, part: &str) -> Option<Attempt> {
    let request = examiner.request;
    let part = part.trim_matches(lookahead::is_space);
    let span = is_scalar(request, part).then(|| span_of(request.reply, [part; 2]))?;
    if request.options.hit_token_limit && part.ends_with(|c: char| c.is_ascii_digit()) {
        return Some(Attempt::failed(Cause::TokenLimit, span));
    }
    Some(examiner.scalar(request.reply, span))
}

/// `hint` is what the reply's brackets say about why they hold no answer.
pub fn answer(examiner: &mut Examiner<'_>, hint: Option<Cause>) -> Attempt {
    let Request { reply, view, options, .. } = *examiner.request;
    let parts = match pieces::visible(reply, options) {
        Ok(parts) => parts,
        Err(start) => return Attempt::failed(Cause::CutOffInReasoning, start..start),
    };
    let mut lines = lines::of(&parts);
    // After broken JSON, a fence may be part of one of its strings.
    let enclosed = lines::enclosed(&parts).filter(|_| hint.is_none());
    let mut filled = lines.iter().copied().filter(|line| !line.is_empty());
    let only_line = filled.next().filter(|_| filled.next().is_none());
    let takes_containers =
        view.takes(Within::Object) || view.takes(Within::List) || !view.takes(Within::Root);
    let is_free_text = notation::is_whole_text(view);
    let only_part = parts.first().copied().filter(|_| parts.len() == 1);
    let sole = [only_part, only_line, enclosed.filter(|_| takes_containers && !is_free_text)];
    if let Some(attempt) = sole.into_iter().flatten().find_map(|part| scalar(examiner, part)) {
        return attempt;
    }
    let is_cut = options.hit_token_limit || hint == Some(Cause::CutOff) && !is_free_text;
    if is_cut && (!examiner.request.salvages() || view.takes(Within::Root)) {
        let cause = if options.hit_token_limit { Cause::TokenLimit } else { Cause::CutOff };
        return Attempt::failed(cause, reply.len()..reply.len());
    } else if is_cut {
        lines.pop();
    }
    match notation::rewrite(&Text { reply, parts: &parts, lines: &lines, enclosed, view, options })
    {
        Ok(Some(rewritten)) => {
            let kinds = [
                (!is_free_text, RepairKind::PlainText),
                (rewritten.is_guess, RepairKind::PickedFromText),
                (is_cut, RepairKind::CutOff),
            ];
            let mut attempt = examiner.read_rewritten(rewritten);
            for (_, kind) in kinds.into_iter().filter(|(applies, _)| *applies) {
                attempt.note(kind, attempt.span.start);
            }
            attempt
        }
        Ok(None) => Attempt::failed(hint.unwrap_or(Cause::NoAnswer), 0..0),
        Err((cause, part)) => Attempt::failed(cause, span_of(reply, [part; 2])),
    }
}
