//! The security and CORS headers of responses.

use axum::{
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};

pub const RESOURCE_POLICY: HeaderName = HeaderName::from_static("cross-origin-resource-policy");

/// Builds the content security policy as a literal, so that it can be a static header value.
macro_rules! content_policy {
    ($frame_ancestors:literal) => {
        concat!(
            "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
             img-src 'self' data: blob:; connect-src 'self' ws: wss:; manifest-src 'self'; \
             base-uri 'none'; form-action 'none'",
            $frame_ancestors
        )
    };
}

const DEFAULTS: [(HeaderName, &str); 5] = [
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
    (RESOURCE_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];
const NO_FRAMING: [(HeaderName, &str); 2] = [
    (header::CONTENT_SECURITY_POLICY, content_policy!("; frame-ancestors 'none'")),
    (header::X_FRAME_OPTIONS, "DENY"),
];
/// This has no `frame-ancestors` at all, since `*` would exclude slides that are opened from a
/// file.
const ANY_FRAMING: [(HeaderName, &str); 2] =
    [(header::CONTENT_SECURITY_POLICY, content_policy!("")), (RESOURCE_POLICY, "cross-origin")];

/// A response extension that lets any site show the page in a frame.
#[derive(Clone)]
pub struct Framable;

/// Adds each security header that `response` does not have yet, and lets `allowed_origin` read it.
pub fn add(mut response: Response, allowed_origin: Option<HeaderValue>) -> Response {
    let is_framable = response.extensions().get::<Framable>().is_some();
    let framing = if is_framable { ANY_FRAMING } else { NO_FRAMING };
    let headers = response.headers_mut();
    for (name, value) in framing.into_iter().chain(DEFAULTS) {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    if let Some(origin) = allowed_origin {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        let exposed = HeaderValue::from_static("mcp-protocol-version, www-authenticate");
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
    }
    response
}

/// The response to a CORS preflight request from an allowed origin.
pub fn preflight(request_headers: &HeaderMap) -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
        (HeaderName::from_static("access-control-allow-private-network"), "true"),
    ];
    let mut response = (StatusCode::NO_CONTENT, allowed).into_response();
    if let Some(names) = request_headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone());
    }
    response
}
