//! Reading HTTP headers.

use axum::http::{HeaderMap, header};

/// The value of a header, unless it is absent or is not visible ASCII.
pub fn header_text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// The token in `Authorization: Bearer TOKEN`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION)?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Whether these headers are those of a stream of server-sent events.
pub fn is_event_stream(headers: &HeaderMap) -> bool {
    header_text(headers, header::CONTENT_TYPE) == Some("text/event-stream")
}
