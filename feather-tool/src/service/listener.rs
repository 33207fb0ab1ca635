//! Accepts connections until a signal comes, and then lets requests finish.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;

use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use super::{Service, routes};
use crate::failure::Failure;
use crate::terminal;

/// Each may hold a body, so this bounds memory. Further clients wait in the backlog.
const MAX_CONNECTIONS: usize = 1000;

pub async fn run(service: &Arc<Service>) -> Result<(), Failure> {
    let settings = &service.settings;
    let address = SocketAddr::new(settings.host, settings.port);
    let cant_listen = |error| Failure::Usage(format!("can't listen on {address}: {error}"));
    let mut listener = TcpListener::bind(address).await.map_err(cant_listen)?;
    let mut stop = pin!(stop_signal().map_err(cant_listen)?);
    let address = listener.local_addr().map_err(cant_listen)?;
    terminal::note(&format!("listening on http://{address}\ndocs at http://{address}/docs/"));

    // `axum::serve` would wait for a request's headers for ever.
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(settings.timeout);
    let router = TowerToHyperService::new(routes::router(service));
    let (connections, slots) = (GracefulShutdown::new(), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    loop {
        let accept = async {
            (Arc::clone(&slots).acquire_owned().await, Listener::accept(&mut listener).await.0)
        };
        let (slot, stream) = tokio::select! {
            accepted = accept => accepted,
            () = &mut stop => break,
        };
        _ = stream.set_nodelay(true);
        // A client that stops reading would hold its slot and its response for ever.
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(settings.timeout));
        let connection = connections
            .watch(http.serve_connection(TokioIo::new(Box::pin(stream)), router.clone()));
        tokio::spawn(async move {
            _ = connection.await;
            drop(slot);
        });
    }
    drop(listener);
    terminal::note("stopping once the requests in progress finish");
    _ = tokio::time::timeout(settings.timeout_with_model(), connections.shutdown()).await;
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
