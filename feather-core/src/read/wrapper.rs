//! Objects that only stand around a value, and so can hide nothing.

use super::Reader;
use super::object::{Progress, Sink};
use super::survey::Member;
use crate::report::{Expected, Issue, IssueCode, RepairKind, ValueType, quote};
use crate::shape::{self, View};
use crate::syntax::{Keys, Step, Within, lookahead};
use crate::vocabulary::{EXAMPLE, NOT_AN_ANSWER};

const CALL_KEYS: [&str; 6] = ["name", "type", "id", "index", "call_id", "tool_call_id"];
const SCHEMA_KEYWORDS: &str = "type title description default enum const format pattern required \
    items properties additionalProperties anyOf oneOf allOf minimum maximum exclusiveMinimum \
    exclusiveMaximum minLength maxLength minItems maxItems uniqueItems examples definitions strict";

pub fn is_schema_keyword(key: &str) -> bool {
    key.starts_with('$') || SCHEMA_KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == key)
}

/// Whether a tool call or a JSON Schema may hold the real answer under `key`.
#[inline]
pub fn is_envelope_key(key: &str) -> bool {
    matches!(
        key,
        "arguments" | "args" | "parameters" | "input" | "function" | "properties" | "schema"
    )
}

/// The member that holds the answer, if this object is a tool call or a filled-in JSON Schema.
pub fn envelope<'m, 't>(
    text: &str,
    members: &'m [Member<'t>],
    declares: &dyn Fn(&str) -> bool,
) -> Option<&'m Member<'t>> {
    let content =
        members.iter().find(|member| is_envelope_key(&member.key) && !declares(&member.key))?;
    let value = &text[content.value.clone()];
    let others =
        || members.iter().filter(|member| member.at != content.at).map(|member| &*member.key);
    let is_call = |marker| {
        others().any(|key| key == marker)
            && others().all(|key| CALL_KEYS.contains(&key) || !declares(key))
    };
    let fits = match &*content.key {
        "properties" => {
            let first = lookahead::key(lookahead::inside(value));
            others().all(is_schema_keyword)
                && (first.is_some_and(|(key, _)| declares(key)) || !others().any(declares))
        }
        "function" => is_call("type"),
        _ => is_call("name"),
    };
    (fits && lookahead::opener(value).or_else(|| super::encoded::opener(value)).is_some())
        .then_some(content)
}

/// The name of the tool, if `content` is the arguments of a call.
pub fn tool_name<'t>(
    text: &'t str,
    members: &[Member<'_>],
    content: &Member<'_>,
) -> Option<&'t str> {
    let is_arguments = matches!(&*content.key, "arguments" | "args" | "parameters" | "input");
    let name = members.iter().find(|member| is_arguments && member.key == "name")?;
    Some(text[name.value.clone()].trim_matches(['"', '\'']))
}

/// The only member, if its key is undeclared and does not say that it is something else.
pub fn sole<'m, 't>(members: &'m [Member<'t>], keys: &dyn Keys) -> Option<&'m Member<'t>> {
    let [only] = members else { return None };
    let is_offered =
        !shape::words(&only.key).any(|word| NOT_AN_ANSWER.has(word) || EXAMPLE.has(word));
    (is_offered && !keys.declares(&only.key)).then_some(only)
}

/// The member that holds a list of `element`: the only one, or a filled-in schema's `items`.
pub fn list_content<'m, 't>(
    text: &str,
    members: &'m [Member<'t>],
    element: View<'_>,
) -> Option<&'m Member<'t>> {
    let value = |member: &Member<'_>| &text[member.value.clone()];
    let under = |key: &str| members.iter().find(|member| member.key == key);
    let is_schema = under("type").is_some_and(|of| value(of).trim_matches(['"', '\'']) == "array")
        && members.iter().all(|member| is_schema_keyword(&member.key))
        && !element.declares("items");
    let content = if is_schema { under("items") } else { sole(members, &element) };
    content.filter(|content| lookahead::opener(value(content)) == Some(Within::List))
}

impl<'a> Reader<'a> {
    /// Reads the object that is here in place of the one around it, if that is only a wrapper.
    /// `key` is the wrapper's first. At the root, locating opens wrappers.
    #[cold]
    pub(super) fn open_wrapper<S: Sink + ?Sized>(
        &mut self,
        progress: &mut Progress<'a>,
        key: &str,
        sink: &mut S,
    ) -> Option<Step> {
        let (object, start) = (progress.object, progress.frame.start);
        let own_key = self.text[..start].trim_end().trim_end_matches([':', '"', '\'', ' ']);
        // Another field of the parent says whose value this is.
        let is_parents = progress.frame.outer_declares(key) && !own_key.ends_with(key);
        progress.is_wrapper = !is_parents
            && self.has_key(self.pos, |key| object.declares(key))
            && sole(&self.members_at(start, Some(object)).members, object).is_some();
        progress.is_wrapper.then(|| {
            self.repaired(RepairKind::Wrapper, start);
            self.spend(0).and_then(|()| sink.unwrapped(self, progress.shape))
        })
    }

    /// Refuses the object from `start` to here if it is a call, or has none of the keys. Its fields
    /// may all be optional, and a tool's name may pass for one.
    #[cold]
    pub(super) fn refuse_other_object(&mut self, start: usize, keys: &'a dyn Keys) -> Step {
        let members = self.members_at(start, Some(keys)).members;
        let declares = |key: &str| keys.declares(key) || self.parent_claims(start, key);
        let is_ours = members.is_empty()
            || members.iter().any(|member| declares(&member.key))
                && envelope(self.text, &members, &declares).is_none();
        if is_ours || self.is_strict() {
            return Ok(());
        }
        let source = &self.text[start..self.pos];
        let expected = Expected::Type(ValueType::Object);
        self.issue(start, || Issue::of(IssueCode::OtherKeys, expected, Some(quote::source(source))))
    }
}
