//! `repair` gives valid JSON that repairs to itself.
#![no_main]

use feather_core::{repair, repair_with};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((_, options, reply)) = feather_fuzz::split(data) else { return };
    let Ok(once) = repair_with(reply, &options) else { return };
    assert!(serde_json::from_str::<serde::de::IgnoredAny>(&once.value).is_ok());
    assert_eq!(
        repair(&once.value).map(|twice| (twice.value, twice.repairs)),
        Ok((once.value, vec![]))
    );
});
