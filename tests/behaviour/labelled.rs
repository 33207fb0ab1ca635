//! The labelled reply cases, through each way of reading them.

use feather_core::{Error, Mode, Options, Schema, StructuredOutput, Value};
use serde::Serialize;

use crate::cases::{self, Case, with_type};

fn typed<T: StructuredOutput + Serialize>(reply: &str) -> Result<Value, Error> {
    T::extract(reply).map(|value| serde_json::to_value(value).unwrap())
}

fn fault(case: &Case, outcome: &Result<Value, Error>) -> Option<String> {
    let is_right = match (outcome, &case.value) {
        (Ok(got), wanted) => wanted.as_ref().is_some_and(|wanted| cases::same(wanted, got, false)),
        (Err(_), Some(_)) => case.may_refuse,
        (Err(error), None) => {
            let paths: Vec<_> =
                error.issues().iter().map(|issue| issue.path().to_string()).collect();
            case.error.contains(&error.kind().to_string())
                && case.paths.iter().all(|path| paths.contains(path))
        }
    };
    let got = outcome
        .as_ref()
        .map_or_else(|error| format!("{}: {error}", error.kind()), Value::to_string);
    (!is_right).then(|| format!("{}: {got}", case.id))
}

#[test]
fn every_promised_case_is_recovered_and_none_is_wrong() {
    let faults: Vec<_> = cases::all()
        .iter()
        .filter_map(|case| fault(case, &with_type!(case.schema, typed(&case.reply))))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_schema_of_a_type_agrees_with_the_type() {
    fn compare<T: StructuredOutput + Serialize>(case: &Case) {
        for mode in [Mode::Strict, Mode::Repair, Mode::Salvage] {
            let options = Options::new().mode(mode);
            let typed = T::extract_with(&case.reply, &options)
                .map(|found| found.map(|value| serde_json::to_value(value).unwrap()));
            assert_eq!(
                typed,
                Schema::of::<T>().extract_with(&case.reply, &options),
                "{} in {mode:?}",
                case.id
            );
        }
        assert_eq!(typed::<T>(&case.reply), Schema::of::<T>().extract(&case.reply), "{}", case.id);
        assert_eq!(T::dump_prompt(), Schema::of::<T>().dump_prompt());
    }
    cases::all().iter().for_each(|case| with_type!(case.schema, compare(case)));
}

#[test]
fn imported_schemas_recover_the_same_cases() {
    let schemas = cases::json_schemas();
    let faults: Vec<_> = cases::all()
        .iter()
        .filter_map(|case| {
            let outcome =
                Schema::from_json_schema(&schemas[&case.schema]).unwrap().extract(&case.reply);
            match (&outcome, &case.value) {
                (Ok(got), Some(wanted)) if cases::same(wanted, got, true) => None,
                _ => fault(case, &outcome),
            }
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[track_caller]
fn check_with_schemas(jsonl: &str) {
    let faults = cases::with_schemas(jsonl).into_iter().filter_map(|case| {
        match (Schema::from_json_schema(&case.schema).unwrap().extract(&case.reply), &case.value) {
            (Ok(got), Some(wanted)) if cases::same(wanted, &got, true) => None,
            (Ok(got), _) => Some(format!("{}: wrong: {got}\n", case.id)),
            (Err(error), Some(_)) if !case.may_refuse => Some(format!("{}: {error}\n", case.id)),
            (Err(_), _) => None,
        }
    });
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
fn every_promised_reading_case_is_recovered_and_none_is_wrong() {
    check_with_schemas(cases::READING);
}

#[test]
fn every_promised_import_case_is_recovered_and_none_is_wrong() {
    check_with_schemas(cases::IMPORTS);
}

#[test]
fn every_promised_notation_case_is_recovered_and_none_is_wrong() {
    check_with_schemas(cases::NOTATIONS);
}
