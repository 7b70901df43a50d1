//! A client of Battlesnake's webhook API, version 1, for the relay and the tournament.

mod request;

use std::{str::FromStr, time::Duration};

use anyhow::Context;
use reqwest::Url;
use serde_json::Value;
use snake_shared::{bots::Bot, engine::Direction, text, wire::RoomState};

use crate::http::root_cause;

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
        let name = text::player_name(name).ok_or(malformed)?;
        // Later built-in bots give way instead, so that a flag which once worked still does.
        if Bot::from_name(&name.to_lowercase()).is_some() {
            return Err(format!("{name} is a built-in bot: choose another name"));
        }
        let url =
            Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self { name, url: url.ok_or("the URL must begin with http:// or https://")? })
    }
}

/// A bot's move.
pub struct Answer {
    pub direction: Direction,
    pub shout: Option<String>,
}

/// Why a bot has no move. The cause never has the URL, which may hold the bot's own secret.
#[derive(Debug, thiserror::Error)]
pub enum NoMove {
    /// Nothing listens at its address, or only a proxy with no bot behind it.
    #[error("{0}")]
    Unreachable(String),
    /// The time ran out or the connection broke.
    #[error("{0}")]
    Unanswered(String),
    /// It answered with an error, or with no move.
    #[error("{0}")]
    Invalid(String),
}

impl From<reqwest::Error> for NoMove {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let kind = match error.status().map(|status| status.as_u16()) {
            Some(404 | 502..=504) => Self::Unreachable,
            Some(_) => Self::Invalid,
            None if error.is_connect() => Self::Unreachable,
            None => Self::Unanswered,
        };
        kind(root_cause(&error))
    }
}

/// A bot that is reached over HTTP.
pub struct Webhook {
    url: Url,
    client: reqwest::Client,
}

impl Webhook {
    /// Each request is given up after `timeout`.
    pub fn new(registration: &Registration, timeout: Duration) -> anyhow::Result<Self> {
        let url = registration.url.clone();
        let mut client = reqwest::Client::builder()
            .timeout(timeout)
            .connect_timeout(CONNECT_TIMEOUT)
            // A bot must not be able to send the relay to an address that the operator never named.
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy();
        if url.scheme() == "http" {
            client = client.tls_certs_only([]);
        }
        Ok(Self { url, client: client.build().context("cannot set up the bots' HTTP client")? })
    }

    /// Tells the bot that its match has begun (`start`) or is over (`end`).
    pub async fn notify(&self, event: &str, state: &RoomState, snake: usize) -> Result<(), NoMove> {
        self.post(event, &request::body(state, snake, &[])).await.map(drop)
    }

    /// Asks for the move of `snake`. `latencies` has the milliseconds of each one's last answer.
    pub async fn choose(
        &self,
        state: &RoomState,
        snake: usize,
        latencies: &[u32],
    ) -> Result<Answer, NoMove> {
        let reply = self.post("move", &request::body(state, snake, latencies)).await?;
        read_answer(&reply).map_err(|error| NoMove::Invalid(error.to_string()))
    }

    async fn post(&self, event: &str, body: &Value) -> Result<Vec<u8>, NoMove> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{event}", self.url.path().trim_end_matches('/')));
        let mut response = self.client.post(url).json(body).send().await?.error_for_status()?;
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            reply.extend_from_slice(&chunk);
            if reply.len() > MAX_REPLY_BYTES {
                return Err(NoMove::Invalid("its reply is over 64 KiB".into()));
            }
        }
        Ok(reply)
    }
}

/// Battlesnake's `up`, y + 1 from the bottom left, is up on the screen too.
fn read_answer(body: &[u8]) -> anyhow::Result<Answer> {
    let reply: Value = serde_json::from_str(&text::decode_json(body))?;
    let direction =
        reply["move"].as_str().and_then(Direction::parse).context("it named no move")?;
    Ok(Answer { direction, shout: reply["shout"].as_str().and_then(text::note) })
}
