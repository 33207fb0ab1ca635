//! `Strict` agrees with serde_json.
#![no_main]

use feather_core::{ErrorKind, Mode, Options, StructuredOutput, Value};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((_, _, reply)) = feather_fuzz::split(data) else { return };
    // serde_json stops one level sooner than the default.
    let ours = Value::extract_with(reply, &Options::new().mode(Mode::Strict).max_depth(127))
        .map(|found| found.value);
    match (ours, serde_json::from_str::<Value>(reply)) {
        (Ok(ours), Ok(theirs)) => {
            assert_eq!(ours, theirs);
            // In a formula, `\beta` is LaTeX and no backspace.
            let may_hold_formula = ["$", "\\(", "\\["].iter().any(|mark| reply.contains(mark));
            assert!(
                may_hold_formula
                    || Value::extract(reply).ok().is_none_or(|repaired| repaired == theirs)
            );
        }
        (Err(error), Ok(_)) => assert_eq!(error.kind(), ErrorKind::Ambiguous),
        (Ok(_), Err(_)) => {
            assert!(reply.starts_with('\u{feff}') || reply.contains("```") || reply.contains("~~~"))
        }
        (Err(_), Err(_)) => {}
    }
});
