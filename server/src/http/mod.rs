//! The HTTP routes, which all share one port.
//!
//! [`guard`] covers every route but those of [`peer`], which have a secret of their own. The routes
//! of [`mcp`] also need the token or a key, if the relay is shared.

mod api;
mod body;
mod error;
mod events;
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
mod players;
mod preview;
mod query;
mod ws;

use std::sync::Arc;

use axum::{Router, middleware::from_fn_with_state, routing::get};

use crate::{ask::Assistant, relay::Relay};

fn router(relay: &Arc<Relay>, assistant: Arc<Assistant>) -> Router {
    let authenticate = from_fn_with_state(Arc::clone(relay), guard::authenticate);
    Router::new()
        .merge(mcp::routes(relay).route_layer(authenticate))
        .merge(api::routes())
        .merge(events::routes())
        .merge(oauth::routes())
        .merge(operations::routes())
        .merge(pictures::routes())
        .merge(players::routes())
        .merge(ws::routes(assistant))
        .route("/api/page", get(page::listing))
        .fallback(page::serve)
        .layer(from_fn_with_state(Arc::clone(relay), guard::admit))
        .merge(peer::routes())
        .with_state(Arc::clone(relay))
}
