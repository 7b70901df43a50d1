//! The OAuth routes that an MCP client tries after a 401. The relay has no OAuth, so each of them
//! explains how to send the token.

use axum::{Json, Router, http::StatusCode, response::IntoResponse, routing::any};
use serde_json::json;
use snake_game::refusal::Refusal;

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let paths = [
        "/register",
        "/authorize",
        "/token",
        "/.well-known/oauth-protected-resource",
        "/.well-known/oauth-protected-resource/{*resource}",
        "/.well-known/oauth-authorization-server",
    ];
    paths.into_iter().fold(Router::new(), |router, path| router.route(path, any(advise)))
}

/// Answers with an OAuth error, because clients show the description of one to their user.
async fn advise() -> impl IntoResponse {
    let advice = format!("There is no OAuth here. {}", Refusal::Unauthorized);
    (StatusCode::NOT_FOUND, Json(json!({"error": "invalid_request", "error_description": advice})))
}
