//! Building HTTP clients.

use anyhow::anyhow;
use reqwest::{Client, ClientBuilder, Url, redirect};

use crate::{is_loopback, root_cause};

const MAX_REDIRECTS: usize = 5;

/// Returns reqwest's default builder, after installing the TLS provider that it needs.
pub fn client_builder() -> ClientBuilder {
    // This fails only if a provider is installed already.
    #[expect(deprecated, reason = "ring builds much faster than rustls's default provider")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
}

/// Builds a client for the origin of `url`, with whatever `configure` adds.
///
/// The client follows no redirect to another origin, which would carry its keys there. It uses the
/// environment's proxy, except for loopback addresses, which a proxy cannot reach.
///
/// # Errors
///
/// Fails if `url` is HTTPS and the system has no usable certificates.
pub fn client_for(
    url: &Url,
    configure: impl Fn(ClientBuilder) -> ClientBuilder,
) -> anyhow::Result<Client> {
    let client = match configure(builder_for(url)).build() {
        // Plain HTTP needs the system's certificates only to reach a proxy, so it can do without.
        Err(_) if url.scheme() == "http" => configure(builder_for(url)).tls_certs_only([]).build(),
        client => client,
    };
    client.map_err(|error| anyhow!("cannot set up HTTPS: {}", root_cause(&error)))
}

fn builder_for(url: &Url) -> ClientBuilder {
    let origin = url.origin();
    let redirects = redirect::Policy::custom(move |attempt| {
        if attempt.url().origin() == origin && attempt.previous().len() <= MAX_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    let builder = client_builder()
        .user_agent(concat!("snake-mcp/", env!("CARGO_PKG_VERSION")))
        .redirect(redirects);
    if is_loopback(url) { builder.no_proxy() } else { builder }
}
