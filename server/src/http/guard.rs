//! Who gets in: the checks of `Host`, `Origin`, size and token, and the headers of every reply.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{Query, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use snake_game::refusal::{Refusal, excerpt};
use snake_shared::names::RoomName;
use url::Host;

use super::{
    headers::{bearer, header_text},
    page_url::page_url,
    query::Parameters,
    refusals::HttpError,
};
use crate::{
    relay::{Links, MAX_MESSAGE_BYTES, Relay},
    tools::{Caller, Transport},
};

const BODY_TIMEOUT: Duration = Duration::from_secs(10);
/// An oversized body is read this far and dropped: a client that is cut off never sees the 413.
const MAX_DISCARDED_BYTES: usize = 8 << 20;

/// Headers that reverse proxies and tunnels add to a request.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

pub const RESOURCE_POLICY: HeaderName = HeaderName::from_static("cross-origin-resource-policy");

macro_rules! content_policy {
    ($ancestors:literal) => {
        concat!(
            "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
             img-src 'self' data: blob:; connect-src 'self' ws: wss:; base-uri 'none'; \
             form-action 'none'",
            $ancestors
        )
    };
}

/// A reply that has one of these already keeps its own.
const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
    (RESOURCE_POLICY, "same-origin"),
];
const NO_FRAMING: [(HeaderName, &str); 2] = [
    (header::CONTENT_SECURITY_POLICY, content_policy!("; frame-ancestors 'none'")),
    (header::X_FRAME_OPTIONS, "DENY"),
];
/// It names no ancestors, since `*` would leave out a slide that is opened from a file.
const ANY_FRAMING: [(HeaderName, &str); 2] =
    [(header::CONTENT_SECURITY_POLICY, content_policy!("")), (RESOURCE_POLICY, "cross-origin")];

/// Among a response's extensions, it lets any site frame that page.
#[derive(Clone)]
pub struct Framable;

/// The layer over every route but the peers'.
pub async fn admit(State(relay): State<Arc<Relay>>, request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN).cloned();
    let verdict = check_host(&relay, request.headers()).await.and_then(|host| {
        origin.as_ref().map_or(Ok(()), |origin| check_origin(&relay, origin, &host))
    });
    let is_admitted = verdict.is_ok();
    let mut response = match verdict {
        Ok(()) if request.method() == Method::OPTIONS => preflight(request.headers()),
        Ok(()) => match read_body(request, MAX_MESSAGE_BYTES).await {
            Ok(request) => next.run(request).await,
            Err(refusal) => HttpError(refusal).into_response(),
        },
        Err(refusal) => HttpError(refusal).into_response(),
    };
    let framing = response.extensions().get::<Framable>().map_or(NO_FRAMING, |_| ANY_FRAMING);
    let headers = response.headers_mut();
    for (name, value) in framing.into_iter().chain(SECURITY_HEADERS) {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    if let Some(origin) = origin.filter(|_| is_admitted) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        let exposed = HeaderValue::from_static("mcp-protocol-version, www-authenticate");
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
    }
    response
}

/// The layer over the MCP routes. It leaves a [`Caller`] in the request.
pub async fn require_token(
    State(relay): State<Arc<Relay>>,
    query: Query<Parameters>,
    mut request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    let offered = bearer(request.headers()).map(str::to_owned);
    let invitation = match offered {
        _ if relay.admits(offered.as_deref()) => None,
        Some(key) if is_seat_key(&relay, &key).await => Some(key),
        _ => return Err(Refusal::Unauthorized.into()),
    };
    let user_agent = header_text(request.headers(), header::USER_AGENT).map(str::to_owned);
    let links = Some(Links::under(&page_url(&relay, request.headers())));
    request.extensions_mut().insert(Caller {
        links,
        user_agent,
        invitation,
        room: query.get("room").map(RoomName::parse).transpose().map_err(Refusal::from)?,
        ..Caller::over(Transport::Http)
    });
    Ok(next.run(request).await)
}

async fn is_seat_key(relay: &Relay, key: &str) -> bool {
    let Ok(room) = relay.room_of_key(&key.into()).await else { return false };
    room.look(Some(key.to_owned().into())).await.refusal.is_none()
}

/// Whether the request bears this relay's token or a seat's key, which no foreign site has.
async fn is_trusted(relay: &Relay, headers: &HeaderMap) -> bool {
    let Some(offered) = bearer(headers).filter(|_| relay.token.is_some()) else { return false };
    relay.admits(Some(offered)) || is_seat_key(relay, offered).await
}

/// A foreign site can point its own name at this address, so only names that it cannot own pass,
/// unless the request is trusted.
async fn check_host(relay: &Relay, headers: &HeaderMap) -> Result<Authority, Refusal> {
    let given = header_text(headers, header::HOST).unwrap_or_default();
    let refusal = || {
        let host = excerpt(given);
        Refusal::Forbidden(format!(
            "Host \"{host}\" is not this relay's. Name it with --public-url, or start the \
             relay with --token and send that token."
        ))
    };
    let authority: Authority = given.parse().map_err(|_| refusal())?;
    let (settings, host) = (&relay.settings, Host::parse(authority.host()).map_err(|_| refusal())?);
    let is_public =
        settings.public_url.as_ref().and_then(|url| url.host()).is_some_and(|it| it == host);
    let is_local = match &host {
        Host::Domain(name) if name == "localhost" || name.ends_with(".localhost") => true,
        Host::Domain(name) => {
            settings.is_beyond_loopback() && (!name.contains('.') || name.ends_with(".local"))
        }
        Host::Ipv4(address) => address.is_loopback() || settings.is_beyond_loopback(),
        Host::Ipv6(address) => address.is_loopback() || settings.is_beyond_loopback(),
    };
    if !is_public && !is_local && !is_trusted(relay, headers).await {
        return Err(refusal());
    }
    // A proxy that hides the `Host` must not open a relay that asks for no token to the world.
    let is_proxied = PROXY_HEADERS.iter().any(|name| headers.contains_key(*name));
    if is_proxied && !settings.is_shared() {
        let advice = "This relay is not shared. Behind a proxy, start it with --public-url.";
        return Err(Refusal::Forbidden(advice.to_owned()));
    }
    Ok(authority)
}

fn check_origin(relay: &Relay, origin: &HeaderValue, host: &Authority) -> Result<(), Refusal> {
    let (settings, origin) = (&relay.settings, origin.to_str().unwrap_or_default());
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    let is_admitted = authority
        .is_some_and(|authority| authority.eq_ignore_ascii_case(host.as_str()))
        || settings.public_url.iter().any(|url| url.origin().ascii_serialization() == origin)
        || settings.allowed_origins.iter().any(|allowed| allowed == origin);
    is_admitted.then_some(()).ok_or_else(|| {
        let origin = excerpt(origin);
        Refusal::Forbidden(format!(
            "Pages from {origin} may not use this relay. See --allow-origin."
        ))
    })
}

fn preflight(asked: &HeaderMap) -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
        (HeaderName::from_static("access-control-allow-private-network"), "true"),
    ];
    let mut response = (StatusCode::NO_CONTENT, allowed).into_response();
    if let Some(names) = asked.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone());
    }
    response
}

/// The request with its whole body in memory, within limits of size and time.
pub async fn read_body(request: Request, limit: usize) -> Result<Request, Refusal> {
    if request.body().is_end_stream() {
        return Ok(request);
    }
    let (parts, body) = request.into_parts();
    let (mut kept, mut length) = (Vec::new(), 0);
    let mut chunks = body.into_data_stream();
    let read = tokio::time::timeout(BODY_TIMEOUT, async {
        while let Some(chunk) = chunks.next().await.filter(|_| length < MAX_DISCARDED_BYTES) {
            let chunk = chunk.map_err(|_| Refusal::BadMessage("The body is cut off.".into()))?;
            length += chunk.len();
            if length <= limit {
                kept.extend_from_slice(&chunk);
            }
        }
        Ok(())
    });
    let outcome = read.await.unwrap_or(Err(Refusal::TooSlow(BODY_TIMEOUT.as_secs())));
    if length > limit {
        return Err(Refusal::TooLarge(limit));
    }
    outcome.map(|()| Request::from_parts(parts, Body::from(Bytes::from(kept))))
}
