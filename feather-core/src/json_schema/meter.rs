//! Stops the `jsonschema` crate when a value takes it too many steps.
//!
//! It has no limit of its own, and can't be told to stop. So each schema gets a keyword that counts,
//! and unwinds once the steps are used up. A program that aborts on a panic has no such bound.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use jsonschema::{Keyword, ValidationError};
use serde_json::Value;

use super::subschemas;

pub const KEYWORD: &str = "x-feather-steps";
/// What a pattern that may backtrack is charged.
const BACKTRACKING_STEPS: usize = 512;

thread_local!(static STEPS_LEFT: Cell<usize> = const { Cell::new(0) });

struct OutOfSteps;

/// The steps that one schema costs for each value.
pub struct Cost(pub usize);

impl<'i> Keyword<'i> for Cost {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        self.is_valid(instance);
        Ok(())
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        let len = match instance {
            Value::String(text) => text.len() / 16,
            Value::Array(items) => items.len(),
            Value::Object(members) => members.len(),
            _ => 0,
        };
        match STEPS_LEFT.get().checked_sub(self.0 + len) {
            Some(left) => STEPS_LEFT.set(left),
            // Unlike `panic!`, this prints nothing.
            None if cfg!(panic = "unwind") => panic::resume_unwind(Box::new(OutOfSteps)),
            None => {}
        }
        true
    }
}

/// `document`, with each schema's cost in it. A schema that fails is never charged, so its parent
/// pays for the alternatives that it may try.
pub fn with_costs(document: &Value) -> Value {
    let mut document = document.clone();
    subschemas::each_mut(&mut document, &mut |schema| {
        let cost = |(keyword, value): (&String, &Value)| match &keyword[..] {
            "required" | "dependentRequired" | "enum" | "const" | "contains"
            | "patternProperties" => subschemas::size(value).0,
            "pattern" if value.as_str().is_some_and(may_backtrack) => BACKTRACKING_STEPS,
            _ if subschemas::applies_in_place(keyword) => subschemas::size(value).0,
            _ => 0,
        };
        let cost = 1 + schema.iter().map(cost).sum::<usize>();
        schema.insert(KEYWORD.into(), cost.into());
    });
    document
}

/// Whether a pattern has lookaround or a backreference.
pub fn may_backtrack(pattern: &str) -> bool {
    ["(?=", "(?!", "(?<=", "(?<!", "\\k", "\\b", "\\B"].iter().any(|mark| pattern.contains(mark))
        || pattern.split('\\').skip(1).any(|after| after.starts_with(|c| ('1'..='9').contains(&c)))
}

/// `None` if `run` would take more than `steps`.
pub fn within<T>(steps: usize, run: impl FnOnce() -> T) -> Option<T> {
    STEPS_LEFT.set(steps);
    match panic::catch_unwind(AssertUnwindSafe(run)) {
        Ok(result) => Some(result),
        Err(cause) if cause.is::<OutOfSteps>() => None,
        Err(cause) => panic::resume_unwind(cause),
    }
}
