//! Sending requests to a bot.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use reqwest::{
    Client, RequestBuilder, Response, Url,
    header::{CONNECTION, CONTENT_TYPE},
    redirect,
};
use snake_shared::battlesnake::{Customizations, Request};

use crate::{
    BotMove, WebhookError,
    bot_server::{Access, BotServer},
    plain_http::{CONNECT_TIMEOUT, Connection},
    reply,
};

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
    timeout: Option<Duration>,
    keeps_connections: bool,
    servers: HashMap<String, Arc<BotServer>>,
}

impl WebhookFactory {
    /// For a caller whose requests are far apart. Each gets a connection of its own, because an
    /// idle one would block the other clients of a server that takes one at a time.
    ///
    /// `timeout` is the time that a bot has for each request.
    pub fn for_occasional_requests(timeout: Duration) -> Self {
        Self { timeout: Some(timeout), keeps_connections: false, servers: HashMap::new() }
    }

    /// For a caller that keeps a bot busy, and so reuses its connections. With no `timeout`, a
    /// request waits for as long as it takes.
    pub fn for_continuous_requests(timeout: Option<Duration>) -> Self {
        Self { timeout, keeps_connections: true, servers: HashMap::new() }
    }

    /// Creates the webhook of the bot at `url`. It contacts nothing.
    ///
    /// # Errors
    ///
    /// Fails if the URL is HTTPS and the system has no usable certificates.
    pub fn add(&mut self, url: &Url) -> anyhow::Result<Webhook> {
        let server = self.servers.entry(snake_http_client::authority(url)).or_default();
        Ok(Webhook {
            url: url.clone(),
            client: client_for(url).context("cannot set up the bots' HTTP client")?,
            server: Arc::clone(server),
            timeout: self.timeout,
            keeps_connections: self.keeps_connections,
        })
    }
}

fn client_for(url: &Url) -> reqwest::Result<Client> {
    let builder = snake_http_client::client_builder()
        .connect_timeout(CONNECT_TIMEOUT)
        // A bot must not be able to send the relay to an address that the operator never named.
        .redirect(redirect::Policy::none())
        .no_proxy();
    if url.scheme() == "http" { builder.tls_certs_only([]).build() } else { builder.build() }
}

/// A bot that is reached over HTTP.
pub struct Webhook {
    url: Url,
    /// This builds every request, and sends those that need TLS.
    client: Client,
    server: Arc<BotServer>,
    timeout: Option<Duration>,
    keeps_connections: bool,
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
    pub async fn lock(&self, access: Access) -> impl Sized {
        self.server.lock(access).await
    }

    /// Checks that something accepts connections at the bot's address. An HTTPS address is not
    /// checked.
    pub(crate) async fn probe(&self) -> Result<(), WebhookError> {
        if self.url.scheme() == "http" {
            Connection::open(&self.url).await.map(drop)
        } else {
            Ok(())
        }
    }

    /// Asks the bot how it looks, with `GET /`.
    ///
    /// # Errors
    ///
    /// Fails if the bot cannot be reached, does not answer in time, or does not answer with JSON.
    pub async fn customizations(&self) -> Result<Customizations, WebhookError> {
        reply::parse_info(&self.send(|| self.client.get(self.url.clone())).await?)
    }

    /// Tells the bot that its match has started or ended.
    ///
    /// # Errors
    ///
    /// Fails if the bot cannot be reached, does not answer in time, or answers with an error.
    pub async fn notify(&self, event: MatchEvent, body: &Request) -> Result<(), WebhookError> {
        self.send(|| self.post(event.path(), body)).await.map(drop)
    }

    /// Asks for the bot's move.
    ///
    /// # Errors
    ///
    /// Fails if the bot cannot be reached, does not answer in time, or names no valid move.
    pub async fn request_move(&self, body: &Request) -> Result<BotMove, WebhookError> {
        reply::parse_move(&self.send(|| self.post("move", body)).await?)
    }

    fn post(&self, path: &str, body: &Request) -> RequestBuilder {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{path}", self.url.path().trim_end_matches('/')));
        self.client.post(url).json(body)
    }

    async fn send(&self, build: impl Fn() -> RequestBuilder) -> Result<Vec<u8>, WebhookError> {
        let Some(timeout) = self.timeout else { return self.send_untimed(build).await };
        let reply = self.server.within(timeout, self.send_untimed(build)).await;
        reply.unwrap_or_else(|| Err(WebhookError::timed_out()))
    }

    async fn send_untimed(
        &self,
        build: impl Fn() -> RequestBuilder,
    ) -> Result<Vec<u8>, WebhookError> {
        if self.url.scheme() != "http" {
            return read_body(build().send().await?).await;
        }
        if !self.keeps_connections {
            let request = build().header(CONNECTION, "close").build()?;
            let mut connection = Connection::open(&self.url).await?;
            return connection.send(request, read_body).await?;
        }

        let sent_at = Instant::now();
        if let Some(mut connection) = self.server.pool.take() {
            // This fails if the server has closed the connection meanwhile, as it may.
            if let Ok(body) = connection.send(build().build()?, read_body).await {
                return body.inspect(|_| self.server.pool.put_back(connection, sent_at.elapsed()));
            }
        }
        let mut connection = Connection::open(&self.url).await?;
        let body = tokio::select! {
            body = connection.send(build().build()?, read_body) => body?,
            never = self.server.pool.keep_closing_idle() => match never {},
        };
        body.inspect(|_| self.server.pool.offer(connection, sent_at.elapsed()))
    }
}

async fn read_body(mut response: Response) -> Result<Vec<u8>, WebhookError> {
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
