//! The error type of the HTTP routes.

use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;
use snake_game::refusal::Refusal;

/// A [`Refusal`], which is sent as JSON with the HTTP status that fits it.
pub struct HttpError(Refusal);

/// Lets a route use `?` on a refusal, or on any error that converts to one.
impl<E: Into<Refusal>> From<E> for HttpError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let status = match self.0 {
            Refusal::Unauthorized | Refusal::RevokedKey => StatusCode::UNAUTHORIZED,
            Refusal::Forbidden(_) | Refusal::BadCode | Refusal::PlayerLimit(_) => {
                StatusCode::FORBIDDEN
            }
            Refusal::NotFound(_) => StatusCode::NOT_FOUND,
            Refusal::GameRunning
            | Refusal::NameTaken(_)
            | Refusal::EventExists(_)
            | Refusal::EventOpen(_)
            | Refusal::EventStarted(_)
            | Refusal::EventClosed(_) => StatusCode::CONFLICT,
            Refusal::RateLimited(_) => StatusCode::TOO_MANY_REQUESTS,
            Refusal::TooSlow(_) => StatusCode::REQUEST_TIMEOUT,
            Refusal::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Refusal::Storage(_) => StatusCode::INTERNAL_SERVER_ERROR,
            Refusal::Unavailable | Refusal::SocketLimit(_) | Refusal::Busy(_) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            _ => StatusCode::BAD_REQUEST,
        };
        let mut response = (status, Json(json!({"error": self.0.problem()}))).into_response();
        if status == StatusCode::UNAUTHORIZED {
            let challenge = header::HeaderValue::from_static("Bearer realm=\"snake-mcp\"");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
        }
        response
    }
}
