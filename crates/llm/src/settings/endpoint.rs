//! Where a model's requests go.

use reqwest::Url;

use super::Key;

/// The URL of a model's requests, and the key that they carry.
pub struct Endpoint {
    /// The server's address in canonical form.
    pub base: Url,
    pub url: Url,
    /// The URL to try if the server has nothing at `url`.
    pub fallback_url: Option<Url>,
    pub key: Key,
}

impl Endpoint {
    /// A warning, if the key will cross a network unencrypted.
    pub fn plaintext_key_warning(&self) -> Option<String> {
        let is_exposed = self.url.scheme() == "http" && !snake_http_client::is_loopback(&self.url);
        (is_exposed && self.key.secret.is_some()).then(|| {
            let address = self.url.origin().ascii_serialization();
            format!("Warning: the key in {} is sent to {address}, unencrypted.", self.key.source)
        })
    }
}
