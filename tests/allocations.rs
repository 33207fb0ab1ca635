//! On undamaged JSON, `extract` allocates nothing but the result.

#[path = "cases/types.rs"]
#[allow(dead_code)]
mod types;

use feather_core::StructuredOutput;
use types::*;

/// Every allocation that `extract` makes is still held by its result.
#[track_caller]
fn check<T: StructuredOutput>(json: &str, held: u64) {
    for reply in
        [json.to_owned(), format!("<think>{{a}}</think>\nSure [1]:\n```json\n{json}\n```\nBye <3")]
    {
        let mut value = None;
        let counts = allocation_counter::measure(|| value = T::extract(&reply).ok());
        assert!(value.is_some(), "{reply}");
        assert_eq!(counts.count_total, held, "{reply}");
    }
}

#[test]
fn only_the_result_is_allocated() {
    check::<Order>(r#"{"name": "A \"B\"", "quantity": 3}"#, 1);
    check::<Order>(r#"{ "quantity" : 3 , "why": {"a": ["b\n"]}, "name" : "A" }"#, 1);
    check::<Person>(r#"{"name": "A", "age": null, "email": ""}"#, 1);
    check::<Review>(
        r#"{"sentiment": "neutral", "score": 5e-1, "summary": "\u00e9", "tags": ["a", "b"]}"#,
        4,
    );
    check::<Action>(r#"{"query": "a", "tool": "search"}"#, 1);
    check::<Pet>(r#"{"dog_age": 7}"#, 0);
    check::<Vec<u8>>("[1, 2, 3]", 1);
}
