//! Finding a provider's endpoint from a base URL, which people write in many ways.

use reqwest::Url;

use super::api::Api;

/// A provider's address, without the endpoint of any one API.
pub struct BaseUrl {
    url: Url,
    /// The path, without an endpoint or a trailing slash.
    path: String,
    /// The API whose endpoint the user wrote out in full, if they did.
    pub named_api: Option<Api>,
}

impl BaseUrl {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let url = snake_http_client::parse_url(text)?;
        let written = url.path().trim_end_matches('/');
        let named =
            Api::ALL.into_iter().find_map(|api| Some((written.strip_suffix(api.endpoint())?, api)));
        let path = named.map_or(written, |(path, _)| path).to_owned();
        let named_api = named.map(|(_, api)| api);
        Ok(Self { url, path, named_api })
    }

    pub fn hostname(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    /// The address in canonical form, which is the same with or without `/v1` or an endpoint.
    pub fn canonical(&self) -> Url {
        self.with_path(self.path.strip_suffix("/v1").unwrap_or(&self.path))
    }

    /// The URL of `api`'s endpoint, and a fallback to try if the server has nothing there.
    ///
    /// An address without a version usually lacks `/v1`, but some servers, such as Open WebUI at
    /// `/api`, have none.
    pub fn endpoints(&self, api: Api) -> (Url, Option<Url>) {
        let direct = self.with_path(&format!("{}{}", self.path, api.endpoint()));
        let versioned = self.with_path(&format!("{}/v1{}", self.path, api.endpoint()));
        if self.named_api == Some(api) || self.path.ends_with("/v1") {
            (direct, None)
        } else if self.path.is_empty() || api == Api::Anthropic {
            (versioned, None)
        } else if self.path.split('/').any(is_version) {
            (direct, Some(versioned))
        } else {
            (versioned, Some(direct))
        }
    }

    fn with_path(&self, path: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(path);
        url
    }
}

/// Whether a path segment is like `v4` or `v1beta`.
fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether `hostname` is `domain` or one of its subdomains.
pub fn is_in_domain(hostname: &str, domain: &str) -> bool {
    hostname.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
