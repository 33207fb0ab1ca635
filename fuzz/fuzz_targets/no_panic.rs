//! No reply panics, in any mode, and every refusal can be put into words.
#![no_main]

use feather_core::{Locale, Options, StructuredOutput};

fn check<T: StructuredOutput>(reply: &str, options: &Options) {
    match T::extract_with(reply, options) {
        Ok(found) => assert!(reply.get(found.span).is_some()),
        Err(error) => {
            assert!(
                reply.is_char_boundary(error.place().offset)
                    && !error.retry_prompt_in(Locale::Ja).is_empty()
            );
            assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
            assert_eq!(error.issues().is_empty(), error.kind() != feather_core::ErrorKind::Invalid);
        }
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((selector, options, reply)) = feather_fuzz::split(data) {
        feather_fuzz::with_type!(selector, check(reply, &options));
        drop(feather_core::key_values(reply));
    }
});
