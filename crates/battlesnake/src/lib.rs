//! A client of Battlesnake's webhook API, version 1, for the relay and the tournament.

mod request;
mod server;

use std::{collections::HashMap, str::FromStr, sync::Arc, time::Duration};

use anyhow::Context;
use reqwest::{
    Url,
    header::{CONNECTION, CONTENT_TYPE},
};
use serde_json::Value;
use snake_http_client::root_cause;
use snake_shared::{engine::Direction, names, wire::RoomState};
use snake_solver::bots::BuiltInBot;
use snake_system::encoding;

use self::server::Server;

const MAX_REPLY_BYTES: usize = 64 * 1024;
/// Less than a move's time, so that a bot that is not there differs from one that is slow.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(400);

/// One `--bot NAME=URL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registration {
    pub name: String,
    url: Url,
}

impl FromStr for Registration {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let malformed = "write it as NAME=URL, such as mine=http://localhost:8000";
        let (name, url) = written.split_once('=').ok_or(malformed)?;
        let name = names::player_name(name).ok_or(malformed)?;
        if BuiltInBot::from_name(&name).is_some() {
            return Err(format!("{name} is a built-in bot: choose another name"));
        }
        let url =
            Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self { name, url: url.ok_or("the URL must begin with http:// or https://")? })
    }
}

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

/// A bot's move.
pub struct BotMove {
    pub direction: Direction,
    pub shout: Option<String>,
}

/// Why a bot has no move. The cause never has the URL, which may hold the bot's own secret.
#[derive(Debug, thiserror::Error)]
pub enum WebhookError {
    /// Nothing listens at its address, or something other than the bot answers there.
    #[error("{0}")]
    Unreachable(String),
    /// The time ran out or the connection broke.
    #[error("{0}")]
    Unanswered(String),
    /// It answered with an error, or with no move.
    #[error("{0}")]
    Invalid(String),
}

impl WebhookError {
    pub fn timed_out() -> Self {
        Self::Unanswered("it did not answer in time".into())
    }
}

impl From<reqwest::Error> for WebhookError {
    fn from(error: reqwest::Error) -> Self {
        let kind = if error.is_connect() { Self::Unreachable } else { Self::Unanswered };
        kind(root_cause(&error.without_url()))
    }
}

/// Makes webhooks, so that those which share a server know of each other's requests.
pub struct WebhookFactory {
    timeout: Duration,
    servers: HashMap<String, Arc<Server>>,
}

impl WebhookFactory {
    /// `timeout` is the time that a bot has for each request.
    pub fn with_timeout(timeout: Duration) -> Self {
        Self { timeout, servers: HashMap::new() }
    }

    pub fn add(&mut self, registration: &Registration) -> anyhow::Result<Webhook> {
        let url = registration.url.clone();
        let mut client = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            // A bot must not be able to send the relay to an address that the operator never named.
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy();
        if url.scheme() == "http" {
            // An idle connection would block a simple server that takes one at a time.
            let headers = [(CONNECTION, "close".try_into()?)].into_iter().collect();
            client = client.tls_certs_only([]).pool_max_idle_per_host(0).default_headers(headers);
        }
        let client = client.build().context("cannot set up the bots' HTTP client")?;
        let server =
            Arc::clone(self.servers.entry(snake_http_client::authority(&url)).or_default());
        Ok(Webhook { url, client, server, timeout: self.timeout })
    }
}

/// A bot that is reached over HTTP.
pub struct Webhook {
    url: Url,
    client: reqwest::Client,
    server: Arc<Server>,
    timeout: Duration,
}

impl Webhook {
    /// Tells its address from any other, without giving it away.
    pub fn fingerprint(&self) -> String {
        snake_http_client::fingerprint(&self.url)
    }

    pub fn is_local(&self) -> bool {
        snake_http_client::is_loopback(&self.url)
    }

    /// Waits until no other holder of the guard is using this bot's server.
    pub async fn exclusive(&self) -> impl Drop {
        self.server.exclusive().await
    }

    /// Tells the bot that its match has begun (`start`) or is over (`end`).
    pub async fn notify(
        &self,
        event: MatchEvent,
        state: &RoomState,
        snake: usize,
    ) -> Result<(), WebhookError> {
        self.post(event.path(), &request::body(state, snake, &[])).await.map(drop)
    }

    /// Asks for the move of `snake`. `latencies` has the milliseconds of each one's last answer.
    pub async fn request_move(
        &self,
        state: &RoomState,
        snake: usize,
        latencies: &[u32],
    ) -> Result<BotMove, WebhookError> {
        let reply = self.post("move", &request::body(state, snake, latencies)).await?;
        read_answer(&reply).map_err(|error| WebhookError::Invalid(error.to_string()))
    }

    async fn post(&self, event: &str, body: &Value) -> Result<Vec<u8>, WebhookError> {
        let reply = self.server.within(self.timeout, self.exchange(event, body)).await;
        reply.unwrap_or_else(|| Err(WebhookError::timed_out()))
    }

    async fn exchange(&self, event: &str, body: &Value) -> Result<Vec<u8>, WebhookError> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{event}", self.url.path().trim_end_matches('/')));
        let mut response = self.client.post(url).json(body).send().await?;
        let status = response.status();
        match status.as_u16() {
            200..300 => {}
            // These come from a bot whose own code failed. Any other is a proxy's, a login's or a
            // sign that the address is wrong.
            400 | 422 | 500 => return Err(WebhookError::Invalid(format!("HTTP {status}"))),
            _ => return Err(WebhookError::Unreachable(format!("HTTP {status}"))),
        }
        let is_html = |kind: &str| kind.contains("html");
        let is_html =
            response.headers().get(CONTENT_TYPE).is_some_and(|it| it.to_str().is_ok_and(is_html));
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            reply.extend_from_slice(&chunk);
            // Flask labels any string as HTML, so the label alone does not show a web page.
            if is_html && reply.trim_ascii_start().starts_with(b"<") {
                return Err(WebhookError::Unreachable("it answered with a web page".into()));
            }
            if reply.len() > MAX_REPLY_BYTES {
                return Err(WebhookError::Invalid("its reply is over 64 KiB".into()));
            }
        }
        Ok(reply)
    }
}

/// Battlesnake's `up`, y + 1 from the bottom left, is up on the screen too.
fn read_answer(body: &[u8]) -> anyhow::Result<BotMove> {
    let reply: Value = serde_json::from_str(&encoding::decode_json(body))?;
    let direction =
        reply["move"].as_str().and_then(Direction::parse).context("it named no move")?;
    Ok(BotMove { direction, shout: reply["shout"].as_str().and_then(names::note) })
}
