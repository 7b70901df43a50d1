//! The tools over HTTP: MCP's two transports, and plain JSON.

mod plain;
mod sse;
mod streamable;

use std::sync::Arc;

use axum::{Extension, Router};

use crate::{forwarding::RelayClient, mcp::Reporter, relay::Relay};

pub fn routes(relay: &Arc<Relay>) -> Router<Arc<Relay>> {
    let (reporter, _task) = Reporter::start(RelayClient::of(Arc::clone(relay)));
    Router::new()
        .merge(streamable::routes(relay))
        .merge(sse::routes(relay))
        .merge(plain::routes())
        .layer(Extension(reporter))
}
