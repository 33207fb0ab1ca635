//! A sample value, with or without comments.

use super::layout::{self, Item, Node};
use crate::report::{Phrase, quote};
use crate::shape::sample::{Member, Sample};
use crate::shape::wording::Wording;
use crate::shape::{Field, View};

pub fn commented(sample: &Sample<'_>, root: View<'_>, wording: Wording) -> String {
    let rules = wording.rules(root, true);
    let sample = layout::render(&node(sample, Some(wording)).into());
    if rules.is_empty() { sample } else { format!("{rules}\n{sample}") }
}

pub fn plain(sample: &Sample<'_>) -> String {
    layout::render(&node(sample, None).into())
}

fn node(sample: &Sample<'_>, wording: Option<Wording>) -> Node {
    let member = |Member { key, field, value }: &Member<'_>| Item {
        key: Some(quote::literal(key)),
        node: node(value, wording),
        comment: field
            .zip(wording)
            .map_or_default(|((field, view), wording)| comment(field, view, wording)),
    };
    match sample {
        Sample::Leaf(json) => Node::leaf(json),
        Sample::List(items) => {
            Node::List(items.iter().map(|item| node(item, wording).into()).collect())
        }
        Sample::Object(members) => Node::Object(members.iter().map(member).collect()),
    }
}

fn comment(field: &Field, view: View<'_>, wording: Wording) -> String {
    wording.join([
        wording.sentence(&field.labels.label),
        wording.sentence(&wording.type_name(view, &|_| None)),
        wording.description(field, view),
        wording.rules(view, true),
        wording.may_be_empty(field, view),
        if field.is_required() {
            wording.sentence(&wording.say(Phrase::Required))
        } else {
            String::new()
        },
        wording.when_missing(field),
    ])
}
