//! The routes that a client tries after a 401, expecting OAuth. The relay has only its token.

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

/// In OAuth's own form, since that is the one whose description clients show.
async fn advise() -> impl IntoResponse {
    let advice = format!("There is no OAuth here. {}", Refusal::Unauthorized);
    (StatusCode::NOT_FOUND, Json(json!({"error": "invalid_request", "error_description": advice})))
}
