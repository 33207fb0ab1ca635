//! OpenAI's Harmony: messages on channels, of which those with a recipient are calls.

use super::families::NAMESPACE;
use super::text::{Scan, Scanned};
use crate::notation::call::split_name;
use crate::report::Cause;
use crate::syntax::tags::Tag;

const BODY: &str = "<|message|>";
const ENDS: [&str; 3] = ["<|end|>", "<|return|>", "<|call|>"];

/// A server may have put the start of the first header in the prompt.
pub fn is_used_in(reply: &str) -> bool {
    let start = reply.trim_start_matches([' ', '\r', '\n', '\u{feff}']);
    ["<|channel|>", "<|start|>", "to=functions."].iter().any(|mark| start.starts_with(mark))
        || ["commentary", "analysis", "assistant", "final"]
            .iter()
            .any(|word| start.starts_with(word))
            && start.lines().next().is_some_and(|line| line.contains(BODY))
}

impl<'t, T> Scan<'t, T> {
    /// Reads all the messages from the start of `rest` on.
    pub(super) fn harmony(&mut self, mut rest: &'t str) -> Scanned<()> {
        while !rest.trim().is_empty() && !matches!(rest.trim(), "<|start|>assistant") {
            // Plain words may follow the last message.
            if rest.len() < self.reply.len() && !rest.contains(['<', '[', '{']) {
                self.say(rest);
                break;
            }
            let (header, body) =
                rest.split_once(BODY).ok_or_else(|| self.fault(Cause::CutOff, ""))?;
            // Marks of reasoning between the messages may make a draft of any of them.
            if header
                .match_indices(['<', '['])
                .any(|(at, _)| Tag::parse(&header[at..]).is_some_and(|tag| tag.names_reasoning()))
            {
                return Err(self.fault(Cause::UnreadableCall, header));
            }
            rest = if let Some((_, recipient)) = header
                .split_once("to=")
                .filter(|(_, to)| !matches!(split_name(to).0, "user" | "assistant" | "all"))
            {
                let name = split_name(recipient).0;
                let after = self
                    .json_call(name.trim_prefix(NAMESPACE), None, body.trim_start())?
                    .trim_start();
                let ended = ENDS.iter().find_map(|end| after.strip_prefix(end));
                let is_over = after.is_empty() || after.starts_with("<|start|>");
                ended.or(is_over.then_some(after)).ok_or_else(|| self.unexpected(after))?
            } else {
                let end = body.match_indices("<|").find_map(|(at, _)| {
                    Some((at, ENDS.iter().find(|end| body[at..].starts_with(**end))?.len()))
                });
                let (len, mark) = end.unwrap_or((body.len(), 0));
                match header.contains("analysis") {
                    true if end.is_none() => return Err(self.fault(Cause::CutOffInReasoning, body)),
                    true => {}
                    // A tool's result, which the model has made up.
                    false if header.contains(NAMESPACE) => {}
                    false => self.say(&body[..len]),
                }
                self.say("\n");
                &body[len + mark..]
            };
        }
        Ok(())
    }
}
