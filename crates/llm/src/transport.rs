//! Sending one attempt to a provider over HTTP.

use std::{sync::OnceLock, time::Duration};

use reqwest::{RequestBuilder, Response, StatusCode, Url};
use serde_json::Value;
use snake_http_client::root_cause;

use super::{
    anthropic,
    failure::Failure,
    message::Reply,
    meter::Permit,
    openai,
    progress::Listener,
    responses,
    settings::{Api, Endpoint},
    stream,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A server that sends only keep-alives may be queueing the request or hiding the model's
/// reasoning, so it gets this many times as long as a silent one.
const KEEP_ALIVE_FACTOR: u32 = 3;

pub struct Transport {
    pub endpoint: Endpoint,
    api: Api,
    client: reqwest::Client,
    stall_timeout: Duration,
    /// Whichever of the endpoint's two URLs has answered.
    found_url: OnceLock<Url>,
}

impl Transport {
    /// `silence` is how long the provider may send nothing at all.
    pub fn new(endpoint: Endpoint, api: Api, silence: Duration) -> anyhow::Result<Self> {
        let client = snake_http_client::client_for(&endpoint.url, |client| {
            let client = client.connect_timeout(CONNECT_TIMEOUT).read_timeout(silence);
            match endpoint.url.scheme() {
                // An idle connection would block a simple local server that takes one at a time.
                "http" => client.pool_max_idle_per_host(0),
                _ => client,
            }
        })?;
        let stall_timeout = silence * KEEP_ALIVE_FACTOR;
        Ok(Self { endpoint, api, client, stall_timeout, found_url: OnceLock::new() })
    }

    /// The URL that requests go to.
    pub fn url(&self) -> &Url {
        self.found_url.get().unwrap_or(&self.endpoint.url)
    }

    pub async fn send(
        &self,
        body: &Value,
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
            return Err(stream::refusal(response, self.stall_timeout, permit).await);
        }
        if is_web_page(&response) {
            permit.settle();
            return Err(Failure::misconfigured("it answered with a web page; check --base-url"));
        }
        let stall_timeout = self.stall_timeout;
        match self.api {
            Api::Openai => {
                stream::decode::<openai::Stream>(response, stall_timeout, permit, listener).await
            }
            Api::Responses => {
                stream::decode::<responses::Stream>(response, stall_timeout, permit, listener).await
            }
            Api::Anthropic => {
                stream::decode::<anthropic::Stream>(response, stall_timeout, permit, listener).await
            }
        }
    }

    /// Posts to the endpoint's URL, and to its alternative if the server has nothing at the first.
    async fn post(&self, body: &Value) -> reqwest::Result<Response> {
        let has_found_url = self.found_url.get().is_some();
        let first = self.post_to(self.url(), body).await?;
        let Some(alternative) = &self.endpoint.alternative else { return Ok(first) };
        if has_found_url || !may_be_the_wrong_path(&first) {
            return Ok(first);
        }
        // The first connection is closed before the next, for a server that takes one at a time.
        drop(first);
        let second = self.post_to(alternative, body).await?;
        if !may_be_the_wrong_path(&second) {
            return Ok(second);
        }
        if matches!(second.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            return Ok(second);
        }
        // Neither works, and the likelier URL's answer is the one that names the cause.
        drop(second);
        self.post_to(&self.endpoint.url, body).await
    }

    async fn post_to(&self, url: &Url, body: &Value) -> reqwest::Result<Response> {
        let post = self.client.post(url.clone());
        let key = self.endpoint.key.secret.as_deref();
        let post = match self.api {
            Api::Openai | Api::Responses => key.into_iter().fold(post, RequestBuilder::bearer_auth),
            Api::Anthropic => anthropic::sign(post, key),
        };
        let response = post.json(body).send().await?;
        if response.status() == StatusCode::OK && !is_web_page(&response) {
            self.found_url.get_or_init(|| url.clone());
        }
        Ok(response)
    }
}

fn is_web_page(response: &Response) -> bool {
    stream::content_type(response).contains("html")
}

/// Gateways answer an unknown path with any of these, or with their home page.
fn may_be_the_wrong_path(response: &Response) -> bool {
    match response.status().as_u16() {
        200 => is_web_page(response),
        status => matches!(status, 300..=399 | 401 | 403..=405),
    }
}
