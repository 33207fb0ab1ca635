//! Replies with no JSON in them. Each form is rewritten as JSON, and read by the usual reader.

pub mod lines;
mod list;
mod pairs;
mod scalar;

use std::ops::Range;

use super::attempt::Attempt;
use super::candidate::Examiner;
use super::{Request, reasoning};
use crate::options::Mode;
use crate::report::{Cause, RepairKind};
use crate::shape::Kind;
use crate::syntax::escapes::Use;
use crate::syntax::escapes::to_json;
use crate::syntax::{Within, lookahead, number};
pub use pairs::all_pairs;

/// Plain text, rewritten.
struct Rewritten<'t> {
    json: String,
    /// The first and last piece of the reply that it stands for.
    from: [&'t str; 2],
    /// Only `Salvage` would take it.
    is_guess: bool,
}

/// A reason to refuse, and the piece of the reply that it is about.
type Refusal<'t> = (Cause, &'t str);

pub fn span_of(reply: &str, [first, last]: [&str; 2]) -> Range<usize> {
    let offset =
        |piece: &str| piece.as_ptr().addr().saturating_sub(reply.as_ptr().addr()).min(reply.len());
    offset(first)..(offset(last) + last.len()).min(reply.len())
}

/// A reply that is one JSON string, number or keyword, and nothing else.
pub(super) fn lone_scalar(examiner: &mut Examiner<'_, '_, '_>) -> Option<Attempt> {
    json_scalar(examiner, examiner.request.reply)
}

fn json_scalar(examiner: &mut Examiner<'_, '_, '_>, piece: &str) -> Option<Attempt> {
    let Request { reply, view, options, .. } = *examiner.request;
    let piece = piece.trim_matches(lookahead::is_space);
    let span = span_of(reply, [piece; 2]);
    let (text, is_text) = (&reply[..span.end], matches!(view.bare().shape.kind, Kind::Text));
    let is_scalar = match piece {
        "null" => view.is_optional() || !is_text && view.takes(Within::Root),
        _ if piece.starts_with(['{', '[']) || !view.takes(Within::Root) => false,
        _ if piece.starts_with('"') => {
            let mut cursor = examiner.request.reader(text, span.start).cursor;
            let (step, quotes) = (
                cursor.token(Use::Skipped),
                piece.matches('"').count() - piece.matches("\\\"").count(),
            );
            if step.is_ok() { cursor.pos == span.end && quotes <= 2 } else { quotes == 1 }
        }
        _ => !is_text && (number::is_json(piece) || matches!(piece, "true" | "false")),
    };
    if is_scalar && options.hit_token_limit && piece.ends_with(|c: char| c.is_ascii_digit()) {
        return Some(Attempt::failed(Cause::TokenLimit, span));
    }
    is_scalar.then(|| examiner.read_at(text, span.start).into())
}

/// `hint` is what the reply's brackets say about why they hold no answer.
pub(super) fn answer(examiner: &mut Examiner<'_, '_, '_>, hint: Option<Cause>) -> Attempt {
    let Request { reply, view, options, .. } = *examiner.request;
    let pieces = match reasoning::visible(reply, options) {
        Ok(pieces) => pieces,
        Err(start) => return Attempt::failed(Cause::CutOffInReasoning, start..start),
    };
    let mut lines = lines::of(&pieces);
    // After broken JSON, a fence may be part of one of its strings.
    let enclosed = lines::enclosed(&pieces).filter(|_| hint.is_none());
    let only_line = lines
        .iter()
        .rfind(|line| !line.is_empty())
        .filter(|_| lines.iter().filter(|line| !line.is_empty()).count() == 1);
    let sole_pieces =
        pieces.first().filter(|_| pieces.len() == 1).into_iter().chain(only_line).chain(
            enclosed.as_ref().filter(|_| {
                view.takes(Within::Object) || view.takes(Within::List) || !view.takes(Within::Root)
            }),
        );
    let is_free_text = view.takes_free_text() && !matches!(view.bare().shape.kind, Kind::Any);
    for piece in sole_pieces.take(if is_free_text && only_line.is_none() { 1 } else { 3 }) {
        if let Some(attempt) = json_scalar(examiner, piece) {
            return attempt;
        }
    }
    let salvages = options.mode == Mode::Salvage;
    let is_cut = options.hit_token_limit || hint == Some(Cause::CutOff) && !is_free_text;
    if is_cut && (!salvages || view.takes(Within::Root)) {
        return Attempt::failed(
            if options.hit_token_limit { Cause::TokenLimit } else { Cause::CutOff },
            reply.len()..reply.len(),
        );
    } else if is_cut {
        lines.pop();
    }
    let rewritten = match &view.bare().shape.kind {
        _ if pieces.is_empty() => {
            Err((if reply.trim().is_empty() { Cause::Empty } else { Cause::NoAnswer }, &reply[..0]))
        }
        _ if is_free_text => Ok(whole_text(&pieces)),
        Kind::Any | Kind::Map { .. } => Ok(None),
        Kind::List(_) => list::rewrite(&lines, view, salvages),
        _ if view.takes(Within::Root) => scalar::rewrite(examiner, &lines, enclosed),
        _ => pairs::rewrite(&lines, view),
    };
    match rewritten {
        Ok(Some(Rewritten { json, from, is_guess })) => {
            let span = span_of(reply, from);
            let mut attempt =
                Attempt::from(examiner.read_at(&json, 0)).standing_for(span.clone(), json);
            let kinds = [
                (!is_free_text, RepairKind::PlainText),
                (is_guess, RepairKind::PickedFromText),
                (is_cut, RepairKind::CutOff),
            ];
            kinds
                .into_iter()
                .filter(|(applies, _)| *applies)
                .for_each(|(_, kind)| attempt.note(kind, span.start));
            attempt
        }
        Ok(None) => Attempt::failed(hint.unwrap_or(Cause::NoAnswer), 0..0),
        Err((cause, piece)) => Attempt::failed(cause, span_of(reply, [piece; 2])),
    }
}

/// The whole reply, without its reasoning.
fn whole_text<'t>(pieces: &[&'t str]) -> Option<Rewritten<'t>> {
    let mut pieces = pieces.to_vec();
    pieces[0] = lines::without_turn_header(pieces[0]).trim_start_matches(lookahead::is_space);
    let text = pieces.concat();
    let from = [pieces[0], pieces.last()?.trim_end()];
    (!text.trim().is_empty()).then(|| Rewritten {
        json: to_json(text.trim_end()),
        from,
        is_guess: false,
    })
}
