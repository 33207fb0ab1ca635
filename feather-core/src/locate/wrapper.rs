//! Wrappers that can hide nothing, and so may be opened.

use super::echo;
use crate::read::is_envelope_key;
use crate::read::survey::Member;
use crate::shape::{self, ROOT_KEY, View};
use crate::syntax::lookahead;

/// What stands under one of these is not offered as the answer.
const NOT_ANSWERS: [&str; 7] =
    ["error", "errors", "exception", "example", "examples", "schema", "format"];
const CALL_KEYS: [&str; 6] = ["name", "type", "id", "index", "call_id", "tool_call_id"];

/// The member that holds the answer, if this object is a tool call or a filled-in JSON Schema.
pub fn envelope<'m, 't>(
    text: &str,
    members: &'m [Member<'t>],
    view: View<'_>,
) -> Option<&'m Member<'t>> {
    let content = members
        .iter()
        .find(|member| is_envelope_key(&member.key) && !view.declares(&member.key))?;
    let others =
        || members.iter().filter(|member| member.at != content.at).map(|member| &*member.key);
    let is_call = |marker| {
        others().any(|key| key == marker)
            && others().all(|key| CALL_KEYS.contains(&key) || !view.declares(key))
    };
    let fits = match &*content.key {
        "properties" => {
            others().all(echo::is_schema_keyword) && {
                let first = lookahead::key(super::brackets::inside(&text[content.value.clone()]));
                first.is_some_and(|(key, _)| view.declares(key))
                    || !others().any(|key| view.declares(key))
            }
        }
        "function" => is_call("type"),
        _ => is_call("name"),
    };
    let value =
        text[content.value.clone()].trim_start_matches(['"', '\'']).trim_start_matches("\\n");
    (fits && lookahead::opener(value.trim_start()).is_some()).then_some(content)
}

/// The only member, if its key is undeclared.
pub fn sole<'m, 't>(members: &'m [Member<'t>], view: View<'_>) -> Option<&'m Member<'t>> {
    let [only] = members else { return None };
    let is_offered = !shape::words(&only.key)
        .any(|word| NOT_ANSWERS.iter().any(|known| known.eq_ignore_ascii_case(word)));
    (is_offered && !view.declares(&only.key)).then_some(only)
}

/// Whether the object at `at` is the one that a provider's schema puts around a bare value.
pub fn is_providers(text: &str, at: usize) -> bool {
    lookahead::opens_line(text, at)
        && lookahead::key(super::brackets::inside(&text[at..]))
            .is_some_and(|(key, _)| key == ROOT_KEY)
}
