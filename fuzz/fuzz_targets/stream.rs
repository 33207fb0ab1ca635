//! A stream agrees with `extract`, however its reply is split.
#![no_main]

use feather_core::{Options, Schema, StructuredOutput};

fn check<T: StructuredOutput>(reply: &str, options: &Options) {
    let schema = Schema::of::<T>();
    let (mut stream, mut chars) = (schema.stream_with(options), reply.chars().peekable());
    while chars.peek().is_some() {
        stream.push(&chars.by_ref().take(1 + reply.len() % 7).collect::<String>());
        while stream.next_element().is_some() {}
    }
    assert_eq!(stream.finish_with_repairs(), schema.extract_with(reply, options));
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((selector, options, reply)) = feather_fuzz::split(data) {
        feather_fuzz::with_type!(selector, check(reply, &options));
    }
});
