//! Which types a prompt defines once and refers to by name.

use std::collections::HashMap;

use crate::shape::usage::{self, Repeated};
use crate::shape::{Identity, Kind, View};
use crate::syntax::Within;

/// A small model follows a type best where it is used, so a small one is spelt out a few times.
const SMALL: usize = 24;

pub struct Names<'a> {
    pub defined: Vec<Repeated<'a>>,
    index: HashMap<Identity, usize>,
}

impl<'a> Names<'a> {
    pub fn of(root: View<'a>) -> Self {
        let mut defined = usage::named_types(root);
        defined.retain(|repeated| repeated.uses > 1 && !is_small(repeated));
        let index = defined
            .iter()
            .enumerate()
            .map(|(index, repeated)| (repeated.view.shape.identity(), index))
            .collect();
        Self { defined, index }
    }

    pub fn get(&self, view: View<'_>) -> Option<&str> {
        let index =
            self.index.get(&view.shape.identity()).filter(|_| !view.shape.info.name.is_empty())?;
        Some(&self.defined[*index].name)
    }
}

fn is_small(repeated: &Repeated<'_>) -> bool {
    let is_scalar = !repeated.view.takes(Within::Object) && !repeated.view.takes(Within::List);
    let (mut size, mut pending) = (0, vec![repeated.view]);
    while let Some(view) = pending.pop() {
        size += if let Kind::Union(union) = &view.shape.kind { union.variants.len() } else { 1 };
        if size * if is_scalar { 1 } else { repeated.uses } > SMALL {
            return false;
        }
        pending.extend(usage::children(view).into_iter().map(|(child, _)| child));
    }
    true
}
