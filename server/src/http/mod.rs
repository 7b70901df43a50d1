//! The routes, all on one port and behind one guard.

mod api;
mod guard;
pub mod listener;
mod mcp;
mod oauth;
mod operations;
mod page;
mod peer;
mod ws;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::rejection::QueryRejection,
    http::{HeaderMap, StatusCode, header},
    middleware::from_fn_with_state,
    response::{IntoResponse, Response},
    routing::get,
};
use serde_json::json;

use crate::{refusal::Refusal, relay::Relay};

pub fn router(relay: &Arc<Relay>) -> Router {
    let driving =
        mcp::routes(relay).route_layer(from_fn_with_state(Arc::clone(relay), guard::require_token));
    Router::new()
        .merge(driving)
        .merge(api::routes())
        .merge(oauth::routes())
        .merge(operations::routes())
        .route("/ws", get(ws::upgrade))
        .fallback(page::serve)
        .layer(from_fn_with_state(Arc::clone(relay), guard::admit))
        .merge(peer::routes())
        .with_state(Arc::clone(relay))
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::TooSlow(_) => StatusCode::REQUEST_TIMEOUT,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Storage(_) => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Unavailable | Self::SocketLimit(_) => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        let mut response = (status, Json(json!({"error": self.problem()}))).into_response();
        if status == StatusCode::UNAUTHORIZED {
            let challenge = header::HeaderValue::from_static("Bearer realm=\"snake-mcp\"");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
        }
        response
    }
}

impl From<QueryRejection> for Refusal {
    fn from(rejection: QueryRejection) -> Self {
        Self::BadArgument(format!("{}.", rejection.body_text()))
    }
}

fn header_text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION)?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
