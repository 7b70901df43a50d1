//! The middleware that decides who gets in, and that sets the headers of every response.

mod authentication;
mod origin;
mod response_headers;

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{Method, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

pub use self::{
    authentication::authenticate,
    response_headers::{Framable, RESOURCE_POLICY},
};
use super::{body, error::HttpError};
use crate::relay::{MAX_MESSAGE_BYTES, Relay};

/// Checks a request's `Host`, `Origin` and size, and adds the security and CORS headers to its
/// response.
pub async fn admit(State(relay): State<Arc<Relay>>, request: Request, next: Next) -> Response {
    if let Err(refusal) = origin::check(&relay, request.headers()).await {
        return response_headers::add(HttpError::from(refusal).into_response(), None);
    }
    let allowed_origin = request.headers().get(header::ORIGIN).cloned();
    response_headers::add(respond(request, next).await.into_response(), allowed_origin)
}

async fn respond(request: Request, next: Next) -> Result<Response, HttpError> {
    if request.method() == Method::OPTIONS {
        return Ok(response_headers::preflight(request.headers()));
    }
    Ok(next.run(body::buffer(request, MAX_MESSAGE_BYTES).await?).await)
}
