//! A derived type agrees with its `Schema`.
#![no_main]

use feather_core::{Options, Schema, StructuredOutput};

fn check<T: StructuredOutput + serde::Serialize>(reply: &str, options: &Options) {
    let typed =
        T::extract_with(reply, options).map(|found| found.map(|value| serde_json::json!(value)));
    assert_eq!(typed, Schema::of::<T>().extract_with(reply, options));
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((selector, options, reply)) = feather_fuzz::split(data) {
        feather_fuzz::with_type!(selector, check(reply, &options));
    }
});
