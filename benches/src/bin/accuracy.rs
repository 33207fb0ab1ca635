//! Scores Feather and the repair crates on the labelled cases.
//!
//! A peer's JSON counts as a value only if it also passes the case's JSON Schema.

#[path = "../../../tests/cases/mod.rs"]
mod cases;

use cases::{Case, with_type};
use feather_benches::peers::REPAIRERS;
use feather_benches::timing;
use feather_core::StructuredOutput;
use serde_json::Value;

fn feather<T: StructuredOutput + serde::Serialize>(reply: &str) -> Option<Value> {
    serde_json::to_value(T::extract(reply).ok()?).ok()
}

fn score(name: &str, cases: &[Case], read: impl Fn(&Case) -> Option<Value>) {
    let is_promised = |case: &Case| case.value.is_some() && !case.may_refuse;
    let (mut recovered, mut wrong) = (0, 0);
    for (case, got) in cases.iter().filter_map(|case| Some((case, read(case)?))) {
        let is_right = case.value.as_ref().is_some_and(|wanted| cases::same(wanted, &got, true));
        recovered += usize::from(is_right && is_promised(case));
        wrong += usize::from(!is_right);
    }
    println!(
        "| {name} | {recovered} of {} | {wrong} of {} |",
        cases.iter().filter(|case| is_promised(case)).count(),
        cases.len()
    );
}

fn main() {
    let (mut cases, schemas) = (cases::all(), cases::json_schemas());
    // Some peers overflow their stack on the cases about depth.
    cases.retain(|case| !case.id.starts_with("limit"));
    let validated = |case: &Case, value: Value| {
        jsonschema::is_valid(&schemas[&case.schema], &value).then_some(value)
    };
    timing::heading("Labelled cases", &["reader", "recovered", "wrong"]);
    score("Feather", &cases, |case| with_type!(case.schema, feather(&case.reply)));
    for (name, repair) in REPAIRERS {
        let repaired = |case: &Case| std::panic::catch_unwind(|| repair(&case.reply)).ok()?;
        score(name, &cases, |case| validated(case, serde_json::from_str(&repaired(case)?).ok()?));
    }
    score("tryparse", &cases, |case| {
        validated(case, std::panic::catch_unwind(|| tryparse::parse(&case.reply).ok()).ok()??)
    });
}
