//! Which named types a shape uses more than once. Those are written out once, under a name.

use std::collections::HashMap;

use super::{Identity, Kind, ScopedRules, Unknown, View};

pub struct Repeated<'a> {
    pub view: View<'a>,
    /// Unique, and safe in a prompt or a JSON pointer.
    pub name: String,
    pub uses: usize,
}

/// Every named type in `root`, in the order in which they are first met.
pub fn named_types(root: View<'_>) -> Vec<Repeated<'_>> {
    let (mut types, mut known) = (Vec::<Repeated<'_>>::new(), HashMap::<Identity, usize>::new());
    let mut taken = HashMap::<String, usize>::new();
    let mut pending = vec![root];
    while let Some(view) = pending.pop() {
        if !view.shape.info.name.is_empty() {
            let index = *known.entry(view.shape.identity()).or_insert(types.len());
            if let Some(repeated) = types.get_mut(index) {
                repeated.uses += 1;
                continue;
            }
            let mut name = view.shape.info.name.replace(|c: char| !c.is_alphanumeric(), "_");
            while let count @ 2.. =
                *taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1)
            {
                name += &count.to_string();
            }
            types.push(Repeated {
                view: View { scoped: ScopedRules::NONE, ..view },
                name,
                uses: 1,
            });
        }
        pending.extend(children(view).into_iter().rev().map(|(child, _)| child));
    }
    types
}

/// Whether `test` holds for `root`, or for any view inside it.
pub fn any_inside(root: View<'_>, test: &mut dyn FnMut(View<'_>) -> bool) -> bool {
    let (mut seen, mut pending) = (HashMap::<Identity, usize>::new(), vec![root]);
    while let Some(view) = pending.pop() {
        if test(view) {
            return true;
        } else if seen.insert(view.shape.identity(), 0).is_none() {
            pending.extend(children(view).into_iter().map(|(child, _)| child));
        }
    }
    false
}

/// What stands directly inside a shape, and whether it is under a key that may be absent.
pub fn children(view: View<'_>) -> Vec<(View<'_>, bool)> {
    let always = |child| (child, false);
    match &view.shape.kind {
        Kind::Optional(_) | Kind::Newtype(_) => vec![always(view.content())],
        Kind::List(list) => list
            .prefix
            .iter()
            .map(|slot| view.slot(slot))
            .chain([view.element(&list.element)])
            .map(always)
            .collect(),
        Kind::Map { value, .. } => vec![(view.element(value), true)],
        Kind::Tuple(slots) => slots.iter().map(|slot| always(view.slot(slot))).collect(),
        Kind::Union(union) => union
            .variants
            .iter()
            .filter_map(|variant| Some(always(view.slot(variant.body.as_ref()?))))
            .collect(),
        Kind::Object(object) => {
            let kept = if let Unknown::Keep(slot) = &object.unknown {
                Some((view.slot(slot), true))
            } else {
                None
            };
            object
                .fields
                .iter()
                .map(|field| (view.slot(&field.slot), !field.is_required()))
                .chain(kept)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The name of a type that holds itself. With `only_required`, keys that may be absent don't count.
#[cfg(feature = "json-schema-export")]
pub fn recursive_type(root: View<'_>, only_required: bool) -> Option<String> {
    let holds_itself = |repeated: &Repeated<'_>| {
        let (mut seen, mut pending) = (std::collections::HashSet::new(), vec![repeated.view]);
        while let Some(view) = pending.pop() {
            for (child, _) in
                children(view).into_iter().filter(|(_, optional)| !(only_required && *optional))
            {
                if child.shape.identity() == repeated.view.shape.identity() {
                    return true;
                } else if child.shape.info.name.is_empty() || seen.insert(child.shape.identity()) {
                    pending.push(child);
                }
            }
        }
        false
    };
    named_types(root)
        .into_iter()
        .filter(|repeated| repeated.uses > 1)
        .find(holds_itself)
        .map(|repeated| repeated.name)
}
