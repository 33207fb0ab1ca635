use std::pin::pin;
use std::task::{Context, Poll, Waker};

use feather_core::{
    ErrorKind, Locale, Message, PromptOptions, Reply, Retry, RetryError, Role, Schema,
    StructuredOutput,
};

use crate::cases::types::Order;

const GOOD: &str = r#"{"name": "A", "quantity": 3,}"#;
const BAD: &str = r#"{"name": "A", "quantity": 0}"#;

#[test]
fn a_refused_reply_goes_back_with_its_retry_message() {
    let mut sent = Vec::new();
    let answered = Retry::<Order>::new()
        .run("The document.", |messages: &[Message]| {
            sent = messages.to_vec();
            Ok::<_, ()>(if messages.len() == 1 { BAD } else { GOOD })
        })
        .unwrap();
    assert_eq!((answered.value.quantity, answered.attempts(), answered.repairs.len()), (3, 2, 1));
    let turns: Vec<_> = sent.into_iter().map(|message| (message.role, message.content)).collect();
    let (first, retry) = (
        format!("The document.\n\n{}", Order::dump_prompt()),
        answered.failures[0].error.retry_prompt(),
    );
    assert_eq!(turns, [(Role::User, first), (Role::Assistant, BAD.into()), (Role::User, retry)]);
}

#[test]
fn the_limit_gives_back_every_reply() {
    let retry = Retry::for_schema(&Schema::of::<Order>())
        .max_attempts(2)
        .prompt_options(PromptOptions::new().locale(Locale::Ja));
    let outcome = retry.run("", |messages: &[Message]| {
        assert!(messages.last().unwrap().content.contains("ください"));
        Ok::<_, ()>(Reply::new("{\"quantity\": 3, \"name\": \"A\"", true))
    });
    let Err(RetryError::Exhausted(failures)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(
        failures.iter().map(|failure| failure.error.kind()).collect::<Vec<_>>(),
        [ErrorKind::Truncated; 2]
    );
}

#[test]
fn the_clients_error_passes_through() {
    assert_eq!(
        Retry::<Order>::new().run("", |_: &[Message]| Err::<String, _>(503)),
        Err(RetryError::Client(503))
    );
}

#[test]
fn the_async_form_is_send_and_needs_no_runtime() {
    fn finish<F: Future + Send>(future: F) -> F::Output {
        let Poll::Ready(output) = pin!(future).poll(&mut Context::from_waker(Waker::noop())) else {
            panic!("pending")
        };
        output
    }
    let client = |messages: Vec<Message>| async move {
        Ok::<_, ()>(if messages.len() < 5 { BAD } else { GOOD })
    };
    assert_eq!(finish(Retry::<Order>::new().run_async("", client)).unwrap().attempts(), 3);
}

#[test]
fn a_reply_is_read_from_each_apis_response() {
    use serde_json::json;
    let responses = [
        json!({"choices": [{"finish_reason": "length", "message": {"content": "Hi", "reasoning": "Hm", "tool_calls": [{"id": "1", "type": "function", "function": {"name": "f", "arguments": "{}"}}]}}]}),
        json!({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}, "error": null, "output": [
            {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm"}]},
            {"type": "message", "content": [{"type": "output_text", "text": "Hi"}]},
            {"type": "function_call", "id": "x", "call_id": "1", "name": "f", "arguments": "{}"}]}),
        json!({"stop_reason": "max_tokens", "content": [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Hi"}, {"type": "tool_use", "id": "1", "name": "f", "input": {}}]}),
        json!({"candidates": [{"finishReason": "MAX_TOKENS", "content": {"parts": [{"text": "Hm", "thought": true}, {"text": "Hi"}, {"functionCall": {"id": "1", "name": "f", "args": {}}}]}}]}),
        json!({"done": true, "done_reason": "length", "message": {"content": "Hi", "thinking": "Hm", "tool_calls": [{"id": "1", "function": {"name": "f", "arguments": {}}}]}}),
    ];
    for response in responses {
        let reply = Reply::from_response(&response).unwrap();
        let calls: Vec<_> = reply
            .calls
            .iter()
            .map(|call| (call.id.as_deref(), &*call.name, &*call.arguments))
            .collect();
        assert_eq!(
            (&*reply.text, reply.hit_token_limit, calls),
            ("Hi", true, vec![(Some("1"), "f", "{}")]),
            "{response}"
        );
    }
    let declined = json!({"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "No."}}]});
    assert_eq!(Reply::from_response(&declined).unwrap().refusal.as_deref(), Some("No."));
    assert!(
        Reply::from_response(&json!({"error": {"message": "Busy"}}))
            .unwrap_err()
            .to_string()
            .contains("Busy")
    );
}

#[test]
fn a_model_that_declines_is_not_said_to_be_cut_off() {
    let response = serde_json::json!({"content": [], "stop_reason": "refusal"});
    let reply = feather_core::Reply::from_response(&response).unwrap();
    let error =
        Retry::<u32>::new().run("", |_: &[Message]| Ok::<_, String>(reply.clone())).unwrap_err();
    assert!(error.to_string().ends_with(r#"the model declined to answer: "refusal""#), "{error}");
}
