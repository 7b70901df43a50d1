//! The address at which the sender of a request reaches the page.

use std::net::Ipv4Addr;

use axum::http::{HeaderMap, HeaderName, header};
use url::{Host, Url};

use super::headers::header_text;
use crate::relay::Relay;

const FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");

/// This is `--public-url` if there is one, or else the request's `Host`, which the guard has
/// checked.
pub fn page_url(relay: &Relay, headers: &HeaderMap) -> Url {
    match requested_origin(headers) {
        Some(url) if relay.settings.public_url.is_none() && !is_alias_of(&url, &relay.url) => url,
        _ => relay.url.clone(),
    }
}

fn requested_origin(headers: &HeaderMap) -> Option<Url> {
    let is_behind_tls = header_text(headers, FORWARDED_PROTO) == Some("https");
    let scheme = if is_behind_tls { "https" } else { "http" };
    let url = Url::parse(&format!("{scheme}://{}", header_text(headers, header::HOST)?)).ok()?;
    Url::parse(&url.origin().ascii_serialization()).ok()
}

/// Whether `url` is another spelling of the relay's own address on this machine.
fn is_alias_of(url: &Url, own: &Url) -> bool {
    let is_this_machine =
        matches!(url.host(), Some(Host::Ipv4(Ipv4Addr::LOCALHOST | Ipv4Addr::UNSPECIFIED)));
    is_this_machine && url.port() == own.port()
}
