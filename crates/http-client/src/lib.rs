//! What the model client and the MCP clients share.

use std::net::IpAddr;

use anyhow::{anyhow, ensure};
use reqwest::{Client, ClientBuilder, Url, redirect};

const MAX_REDIRECTS: usize = 5;

/// Reads an address. Without a scheme it is `https`, or `http` for a local name or an IP address.
pub fn parse_url(text: &str) -> anyhow::Result<Url> {
    let text = text.trim();
    let mut url =
        Url::parse(&if text.contains("://") { text.into() } else { format!("http://{text}") })?;
    ensure!(matches!(url.scheme(), "http" | "https"), "it must start with http:// or https://");
    let is_public_name = url.domain().is_some_and(|domain| domain.contains('.'));
    if !text.contains("://") && is_public_name {
        url = Url::parse(&format!("https://{text}"))?;
    }
    Ok(url)
}

/// A client for one origin, with whatever `configure` adds.
pub fn client_for(
    url: &Url,
    configure: impl Fn(ClientBuilder) -> ClientBuilder,
) -> anyhow::Result<Client> {
    // Plain HTTP needs the system's certificates only to reach a proxy, and there may be none.
    let client = configure(builder_for(url)).build().or_else(|error| match url.scheme() {
        "http" => configure(builder_for(url)).tls_certs_only([]).build(),
        _ => Err(error),
    });
    client.map_err(|error| anyhow!("cannot set up HTTPS: {}", root_cause(&error)))
}

/// It follows no redirect to another origin, which would carry keys there.
fn builder_for(url: &Url) -> ClientBuilder {
    let origin = url.origin();
    let redirects = redirect::Policy::custom(move |attempt| {
        match attempt.url().origin() == origin && attempt.previous().len() <= MAX_REDIRECTS {
            true => attempt.follow(),
            false => attempt.stop(),
        }
    });
    let client = Client::builder()
        .user_agent(concat!("snake-mcp/", env!("CARGO_PKG_VERSION")))
        .redirect(redirects);
    // A proxy from the environment cannot reach this machine's own servers.
    if is_loopback(url) { client.no_proxy() } else { client }
}

pub fn is_loopback(url: &Url) -> bool {
    let hostname = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    hostname == "localhost" || hostname.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The host and port of `url`, in one spelling for this machine. They identify a server process.
pub fn authority(url: &Url) -> String {
    let hostname = match url.host_str().unwrap_or_default() {
        "localhost" | "[::1]" => "127.0.0.1",
        other => other,
    };
    format!("{hostname}:{}", url.port_or_known_default().unwrap_or_default())
}

/// A short hash that tells one address from another without keeping any secret that it holds.
pub fn fingerprint(url: &Url) -> String {
    let path = url.path().trim_end_matches('/');
    let address = format!("{}{path}?{}", authority(url), url.query().unwrap_or_default());
    let hash = ring::digest::digest(&ring::digest::SHA256, address.as_bytes());
    hash.as_ref()[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The innermost cause, which names the fault and, unlike the outer ones, not the address.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

/// `text` on one line, without any of `secrets`.
pub fn redact(text: &str, secrets: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    snake_shared::text::one_line(&without_secrets(text, secrets), 500).unwrap_or_default()
}

pub fn without_secrets(text: &str, secrets: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    // A placeholder such as "x" or "none" is no secret, and hiding it would garble the text.
    const SHORTEST_SECRET: usize = 6;
    let secrets = secrets.into_iter().filter(|secret| secret.as_ref().len() >= SHORTEST_SECRET);
    secrets.fold(text.to_owned(), |text, secret| text.replace(secret.as_ref(), "[hidden]"))
}
