//! Sending requests to a bot.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::Context;
use reqwest::{
    Client, Url,
    header::{CONNECTION, CONTENT_TYPE, HeaderMap, HeaderValue},
    redirect,
};
use serde_json::Value;
use snake_shared::wire::RoomState;

use crate::{BotMove, Registration, WebhookError, bot_server::BotServer, reply, request};

/// This is less than the time for a move, so that an absent bot can be told from a slow one.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(400);

/// An event of which a bot is notified. Its reply is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchEvent {
    Start,
    End,
}

impl MatchEvent {
    /// The last segment of the URL to which the event is posted.
    pub const fn path(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
        }
    }
}

/// Creates webhooks. Those at one host and port know of each other's requests, because one server
/// process answers them all.
pub struct WebhookFactory {
    timeout: Duration,
    servers: HashMap<String, Arc<BotServer>>,
}

impl WebhookFactory {
    /// `timeout` is the time that a bot has for each request.
    pub fn with_timeout(timeout: Duration) -> Self {
        Self { timeout, servers: HashMap::new() }
    }

    /// Creates the webhook of a registered bot. It contacts nothing.
    ///
    /// # Errors
    ///
    /// Fails if the bot's URL is HTTPS and the system has no usable certificates.
    pub fn add(&mut self, registration: &Registration) -> anyhow::Result<Webhook> {
        let url = registration.url.clone();
        let client = client_for(&url).context("cannot set up the bots' HTTP client")?;
        let server = self.servers.entry(snake_http_client::authority(&url)).or_default();
        Ok(Webhook { url, client, server: Arc::clone(server), timeout: self.timeout })
    }
}

fn client_for(url: &Url) -> reqwest::Result<Client> {
    let mut builder = snake_http_client::client_builder()
        .connect_timeout(CONNECT_TIMEOUT)
        // A bot must not be able to send the relay to an address that the operator never named.
        .redirect(redirect::Policy::none())
        .no_proxy();
    if url.scheme() == "http" {
        // An idle connection would block a simple server that takes one at a time.
        let headers = HeaderMap::from_iter([(CONNECTION, HeaderValue::from_static("close"))]);
        builder = builder.tls_certs_only([]).pool_max_idle_per_host(0).default_headers(headers);
    }
    builder.build()
}

/// A bot that is reached over HTTP.
pub struct Webhook {
    url: Url,
    client: Client,
    server: Arc<BotServer>,
    timeout: Duration,
}

impl Webhook {
    /// A short hash that tells the bot's address from any other without revealing it.
    pub fn fingerprint(&self) -> String {
        snake_http_client::fingerprint(&self.url)
    }

    /// Whether the bot runs on this machine.
    pub fn is_local(&self) -> bool {
        snake_http_client::is_loopback(&self.url)
    }

    /// Takes an advisory lock on the bot's server, so that a caller can time a request without its
    /// other requests competing. Requests themselves do not take the lock.
    pub async fn exclusive(&self) -> impl Drop {
        self.server.exclusive().await
    }

    /// Tells the bot that plays `snake` that its match has started or ended.
    ///
    /// # Errors
    ///
    /// Fails if the bot cannot be reached, does not answer in time, or answers with an error.
    pub async fn notify(
        &self,
        event: MatchEvent,
        state: &RoomState,
        snake: usize,
    ) -> Result<(), WebhookError> {
        self.post(event.path(), &request::body(state, snake, &[])).await.map(drop)
    }

    /// Asks for the move of `snake`. `latencies` holds how many milliseconds each snake took over
    /// its previous move.
    ///
    /// # Errors
    ///
    /// Fails if the bot cannot be reached, does not answer in time, or names no valid move.
    pub async fn request_move(
        &self,
        state: &RoomState,
        snake: usize,
        latencies: &[u32],
    ) -> Result<BotMove, WebhookError> {
        reply::parse_move(&self.post("move", &request::body(state, snake, latencies)).await?)
    }

    async fn post(&self, path: &str, body: &Value) -> Result<Vec<u8>, WebhookError> {
        let reply = self.server.within(self.timeout, self.post_untimed(path, body)).await;
        reply.unwrap_or_else(|| Err(WebhookError::timed_out()))
    }

    async fn post_untimed(&self, path: &str, body: &Value) -> Result<Vec<u8>, WebhookError> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{path}", self.url.path().trim_end_matches('/')));
        let mut response = self.client.post(url).json(body).send().await?;
        reply::check_status(response.status())?;
        let content_type = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let is_labelled_html = content_type.is_some_and(|kind| kind.contains("html"));
        let mut received = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            received.extend_from_slice(&chunk);
            reply::check_body(&received, is_labelled_html)?;
        }
        Ok(received)
    }
}
