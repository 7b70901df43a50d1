//! The routes, all on one port. One guard covers all but the peer routes, which have a secret.

mod api;
mod guard;
mod headers;
pub mod listener;
mod mcp;
mod oauth;
mod operations;
mod page;
mod page_url;
mod peer;
mod pictures;
mod preview;
mod query;
mod refusals;
mod ws;

use std::sync::Arc;

use axum::{Router, middleware::from_fn_with_state};

use crate::relay::Relay;

pub fn router(relay: &Arc<Relay>) -> Router {
    let driving =
        mcp::routes(relay).route_layer(from_fn_with_state(Arc::clone(relay), guard::require_token));
    Router::new()
        .merge(driving)
        .merge(api::routes())
        .merge(oauth::routes())
        .merge(operations::routes())
        .merge(pictures::routes())
        .merge(ws::routes())
        .fallback(page::serve)
        .layer(from_fn_with_state(Arc::clone(relay), guard::admit))
        .merge(peer::routes())
        .with_state(Arc::clone(relay))
}
