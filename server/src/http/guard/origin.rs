//! The checks of `Host` and `Origin`, which stop DNS rebinding and cross-site requests.

use axum::http::{HeaderMap, HeaderValue, header, uri::Authority};
use snake_game::refusal::{Refusal, excerpt};
use url::Host;

use super::authentication::verify;
use crate::{
    http::headers::header_text,
    relay::{Relay, Settings},
};

/// Headers that reverse proxies and tunnels add to a request.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/// Refuses a request that a foreign site may have made through a user's browser.
pub async fn check(relay: &Relay, headers: &HeaderMap) -> Result<(), Refusal> {
    let host = check_host(relay, headers).await?;
    check_proxy(&relay.settings, headers)?;
    match headers.get(header::ORIGIN) {
        Some(origin) => check_origin(&relay.settings, origin, &host),
        None => Ok(()),
    }
}

/// A foreign site can point its own domain at this machine. So a request must name a host that no
/// such site can own, or bear a secret that no such site has.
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
    let host = Host::parse(authority.host()).map_err(|_| refusal())?;
    if is_own_host(&relay.settings, &host) || bears_a_secret(relay, headers).await {
        Ok(authority)
    } else {
        Err(refusal())
    }
}

fn is_own_host(settings: &Settings, host: &Host) -> bool {
    let public_host = settings.public_url.as_ref().and_then(|url| url.host());
    if public_host.is_some_and(|public_host| public_host == *host) {
        return true;
    }
    match host {
        Host::Domain(name) if name == "localhost" || name.ends_with(".localhost") => true,
        Host::Domain(name) => {
            settings.is_beyond_loopback() && (!name.contains('.') || name.ends_with(".local"))
        }
        Host::Ipv4(address) => address.is_loopback() || settings.is_beyond_loopback(),
        Host::Ipv6(address) => address.is_loopback() || settings.is_beyond_loopback(),
    }
}

/// Whether the relay has a token, and the request bears that or a key.
async fn bears_a_secret(relay: &Relay, headers: &HeaderMap) -> bool {
    relay.token.is_some() && verify(relay, headers).await.is_ok()
}

/// A proxy that rewrites `Host` must not open a relay that asks for no token to the world.
fn check_proxy(settings: &Settings, headers: &HeaderMap) -> Result<(), Refusal> {
    let is_proxied = PROXY_HEADERS.iter().any(|name| headers.contains_key(*name));
    if is_proxied && !settings.is_shared() {
        let advice = "This relay is not shared. Behind a proxy, start it with --public-url.";
        return Err(Refusal::Forbidden(advice.to_owned()));
    }
    Ok(())
}

fn check_origin(
    settings: &Settings,
    origin: &HeaderValue,
    host: &Authority,
) -> Result<(), Refusal> {
    let origin = origin.to_str().unwrap_or_default();
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    let is_same_origin =
        authority.is_some_and(|authority| authority.eq_ignore_ascii_case(host.as_str()));
    let is_allowed = is_same_origin
        || settings.public_url.iter().any(|url| url.origin().ascii_serialization() == origin)
        || settings.allowed_origins.iter().any(|allowed| allowed == origin);
    if is_allowed {
        return Ok(());
    }
    let origin = excerpt(origin);
    Err(Refusal::Forbidden(format!(
        "Pages from {origin} may not use this relay. See --allow-origin."
    )))
}
