//! `feather serve`.

mod body;
mod guard;
mod listener;
mod mend;
mod openapi;
mod pool;
mod problem;
mod routes;
mod schemas;
mod settings;

use std::num::NonZero;
use std::sync::Arc;
use std::{io, thread};

use axum::response::{IntoResponse, Response};
use serde::Serialize;

pub use settings::Settings;

use crate::failure::Failure;
use mend::Mender;
use pool::Pool;
use problem::Problem;
use schemas::Schemas;

/// More than one, so that a few slow requests don't hold up the rest.
const READERS_PER_CORE: usize = 4;

/// What all requests share.
struct Service {
    settings: Settings,
    token: Option<String>,
    mender: Option<Arc<Mender>>,
    schemas: Schemas,
    readers: Pool,
}

type Shared = axum::extract::State<Arc<Service>>;

pub fn serve(settings: Settings) -> Result<(), Failure> {
    let token = settings::secret(settings::TOKEN_VARIABLE)?;
    let mender = Mender::configured(&settings.model)?.map(Arc::new);
    if mender.is_some() && token.is_none() && !settings.host.to_canonical().is_loopback() {
        return Err(Failure::Usage(format!(
            "set {} to listen on {} with a model: without a token, anyone could use the model",
            settings::TOKEN_VARIABLE,
            settings.host
        )));
    }
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let (schemas, readers) = (Schemas::new(), Pool::new(cores * READERS_PER_CORE)?);
    let service = Arc::new(Service { settings, token, mender, schemas, readers });

    tokio::runtime::Runtime::new().map_err(cant_start)?.block_on(listener::run(&service))
}

fn cant_start(error: io::Error) -> Failure {
    Failure::Usage(format!("can't start the service: {error}"))
}

impl Service {
    /// Runs `work` off the async threads.
    async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let service = Arc::clone(self);
        self.readers.run(move || work(&service)).await?
    }

    /// Like `run`, and writes the JSON of the reply there too.
    async fn respond<T: Serialize>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Problem> + Send + 'static,
    ) -> Response {
        let respond = |service: &Self| Ok(axum::Json(work(service)?).into_response());
        self.run(respond).await.into_response()
    }
}
