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
