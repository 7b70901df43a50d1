//! Reading a request's body within limits of size and time.

use std::time::Duration;

use axum::{
    body::{Body, HttpBody},
    extract::Request,
};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use snake_game::refusal::{Refusal, error_excerpt};
use snake_system::encoding::decode_json;

const BODY_TIMEOUT: Duration = Duration::from_secs(10);
/// An oversized body is read this far and discarded, because a client that is cut off while it
/// sends never sees the 413.
const MAX_DISCARDED_BYTES: usize = 8 << 20;

/// Returns the request with its whole body, of at most `limit` bytes, in memory.
pub async fn buffer(request: Request, limit: usize) -> Result<Request, Refusal> {
    if request.body().is_end_stream() {
        return Ok(request);
    }
    let (parts, body) = request.into_parts();
    let mut chunks = body.into_data_stream();
    let mut kept = Vec::new();
    let mut length = 0;
    let read = async {
        while length < MAX_DISCARDED_BYTES
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(|_| Refusal::BadMessage("The body is cut off.".into()))?;
            length += chunk.len();
            if length <= limit {
                kept.extend_from_slice(&chunk);
            }
        }
        Ok(())
    };
    let too_slow = Err(Refusal::TooSlow(BODY_TIMEOUT.as_secs()));
    let read = tokio::time::timeout(BODY_TIMEOUT, read).await.unwrap_or(too_slow);
    if length > limit {
        return Err(Refusal::TooLarge(limit));
    }
    read.map(|()| Request::from_parts(parts, Body::from(kept)))
}

/// Reads a body of this `shape`. The content type is not checked, because `curl -d` labels JSON as
/// a form.
pub fn parse_json<T: DeserializeOwned>(body: &[u8], shape: &str) -> Result<T, Refusal> {
    serde_json::from_str(&decode_json(body)).map_err(|error| {
        Refusal::BadMessage(format!("The body must be {shape}: {}.", error_excerpt(&error)))
    })
}
