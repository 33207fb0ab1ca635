//! Runs blocking work off the async threads, a bounded amount at a time.

use axum::http::StatusCode;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

use super::problem::Problem;
use crate::failure::Failure;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The blocking threads of a runtime of its own. Under load they take job after job from its queue,
/// where a semaphore would put one to sleep and wake another for each.
pub struct Pool(Handle);

impl Pool {
    pub fn new(threads: usize) -> Result<Self, Failure> {
        let runtime = Builder::new_current_thread()
            .max_blocking_threads(threads)
            .thread_stack_size(STACK_BYTES)
            .build();
        // Never dropped, since that would wait for work that has outlived its request.
        Ok(Self(Box::leak(Box::new(runtime.map_err(super::cant_start)?)).handle().clone()))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let (sender, result) = oneshot::channel();
        // A request may time out while its job is in the queue.
        self.0.spawn_blocking(move || (!sender.is_closed()).then(|| _ = sender.send(job())));
        result.await.map_err(|_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "internal error"))
    }
}
