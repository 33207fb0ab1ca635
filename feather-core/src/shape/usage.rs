//! Which named types a shape uses more than once. Those are written out once, under a name.

use std::collections::HashMap;

use smallvec::SmallVec;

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

/// Whether `test` holds for `root`, or for any view inside it. Most types take no allocation.
pub fn any_inside(root: View<'_>, test: &mut dyn FnMut(View<'_>) -> bool) -> bool {
    const FEW: usize = 32;
    let (mut first_seen, mut later_seen) = (SmallVec::<Identity, FEW>::new(), HashMap::new());
    let (mut pending, mut is_found) = (SmallVec::<View<'_>, FEW>::from([root]), test(root));
    while let Some(view) = pending.pop().filter(|_| !is_found) {
        each_child(view, &mut |child, _| {
            is_found |= test(child);
            let identity = child.shape.identity();
            let is_leaf = matches!(
                child.shape.kind,
                Kind::Text | Kind::Integer { .. } | Kind::Float(_) | Kind::Bool
            );
            if is_leaf || first_seen.contains(&identity) {
                return;
            }
            if first_seen.len() < FEW {
                first_seen.push(identity);
            } else if later_seen.insert(identity, 0usize).is_some() {
                return;
            }
            pending.push(child);
        });
    }
    is_found
}

/// What stands directly inside a shape, and whether it is under a key that may be absent.
pub fn children(view: View<'_>) -> Vec<(View<'_>, bool)> {
    let mut all = Vec::new();
    each_child(view, &mut |child, may_be_absent| all.push((child, may_be_absent)));
    all
}

fn each_child<'a>(view: View<'a>, visit: &mut dyn FnMut(View<'a>, bool)) {
    match &view.shape.kind {
        Kind::Optional(_) | Kind::Newtype(_) => visit(view.content(), false),
        Kind::List(list) => {
            list.prefix.iter().for_each(|slot| visit(view.slot(slot), false));
            visit(view.element(&list.element), false);
        }
        Kind::Map { value, .. } => visit(view.element(value), true),
        Kind::Tuple(slots) => slots.iter().for_each(|slot| visit(view.slot(slot), false)),
        Kind::Union(union) => union
            .variants
            .iter()
            .flat_map(|variant| &variant.body)
            .for_each(|body| visit(view.slot(body), false)),
        Kind::Object(object) => {
            object
                .fields
                .iter()
                .for_each(|field| visit(view.slot(&field.slot), !field.is_required()));
            if let Unknown::Keep(slot) = &object.unknown {
                visit(view.slot(slot), true);
            }
        }
        _ => {}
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
