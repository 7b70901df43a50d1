//! Sending one attempt to a provider over HTTP.

use std::{sync::OnceLock, time::Duration};

use reqwest::{Response, StatusCode, Url};
use snake_http_client::root_cause;

use crate::{
    Api, Listener, Permit, Reply,
    apis::{self, Body},
    failure::Failure,
    reply::response::{content_type, read_rejection, read_reply},
    settings::Endpoint,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A server that sends only keep-alives may be queueing the request or hiding the model's
/// reasoning, so it gets this many times as long as a silent one.
const KEEP_ALIVE_FACTOR: u32 = 3;

/// The HTTP client for one provider.
pub struct Transport {
    pub endpoint: Endpoint,
    api: Api,
    client: reqwest::Client,
    stall_timeout: Duration,
    /// Whichever of the endpoint's two URLs first answered successfully.
    working_url: OnceLock<Url>,
}

impl Transport {
    /// `read_timeout` is how long the provider may send nothing at all.
    pub fn new(endpoint: Endpoint, api: Api, read_timeout: Duration) -> anyhow::Result<Self> {
        let client = snake_http_client::client_for(&endpoint.url, |client| {
            let client = client.connect_timeout(CONNECT_TIMEOUT).read_timeout(read_timeout);
            match endpoint.url.scheme() {
                // An idle connection would block a simple local server that takes one at a time.
                "http" => client.pool_max_idle_per_host(0),
                _ => client,
            }
        })?;
        let stall_timeout = read_timeout * KEEP_ALIVE_FACTOR;
        Ok(Self { endpoint, api, client, stall_timeout, working_url: OnceLock::new() })
    }

    /// The URL that requests go to.
    pub fn url(&self) -> &Url {
        self.working_url.get().unwrap_or(&self.endpoint.url)
    }

    /// Sends one attempt and reads its reply. `permit` is settled if the bill is known to be final.
    pub async fn send(
        &self,
        body: &Body,
        permit: &mut impl Permit,
        listener: &mut Listener<'_>,
    ) -> Result<Reply, Failure> {
        let response = match self.post(body).await {
            Ok(response) => response,
            Err(error) if error.is_connect() => {
                permit.settle();
                return Err(Failure::unreachable(root_cause(&error)));
            }
            Err(error) => return Err(Failure::transient(root_cause(&error))),
        };
        if response.status() != StatusCode::OK {
            return Err(read_rejection(response, self.stall_timeout, permit).await);
        }
        if is_web_page(&response) {
            permit.settle();
            return Err(Failure::misconfigured("it answered with a web page; check --base-url"));
        }
        read_reply(response, self.api, self.stall_timeout, permit, listener).await
    }

    /// Posts to the endpoint's URL, and to its fallback if the server has nothing at the first.
    async fn post(&self, body: &Body) -> reqwest::Result<Response> {
        let is_url_known = self.working_url.get().is_some();
        let first = self.post_to(self.url(), body).await?;
        let Some(fallback) = &self.endpoint.fallback_url else { return Ok(first) };
        if is_url_known || !may_be_the_wrong_path(&first) {
            return Ok(first);
        }
        // Each connection is closed before the next opens, for a server that takes one at a time.
        drop(first);
        let second = self.post_to(fallback, body).await?;
        let is_about_the_key =
            matches!(second.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
        if is_about_the_key || !may_be_the_wrong_path(&second) {
            return Ok(second);
        }
        // Neither URL works, and the response of the likelier one best explains why.
        drop(second);
        self.post_to(&self.endpoint.url, body).await
    }

    async fn post_to(&self, url: &Url, body: &Body) -> reqwest::Result<Response> {
        let key = self.endpoint.key.secret.as_deref();
        let request = apis::with_headers(self.api, self.client.post(url.clone()), key);
        let response = request.json(body).send().await?;
        if response.status() == StatusCode::OK && !is_web_page(&response) {
            self.working_url.get_or_init(|| url.clone());
        }
        Ok(response)
    }
}

fn is_web_page(response: &Response) -> bool {
    content_type(response).contains("html")
}

/// Gateways answer an unknown path with any of these statuses, or with their home page.
fn may_be_the_wrong_path(response: &Response) -> bool {
    match response.status().as_u16() {
        200 => is_web_page(response),
        status => matches!(status, 300..=399 | 401 | 403..=405),
    }
}
