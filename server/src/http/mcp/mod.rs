//! The tools over HTTP: MCP's two transports, and plain JSON.

mod plain;
mod sse;
mod streamable;

use std::sync::Arc;

use axum::Router;

use crate::relay::Relay;

pub fn routes(relay: &Arc<Relay>) -> Router<Arc<Relay>> {
    Router::new().merge(streamable::routes(relay)).merge(sse::routes(relay)).merge(plain::routes())
}
