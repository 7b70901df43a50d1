//! The Battlesnake webhook API, version 1.

use std::time::Duration;

use anyhow::Context;
use serde_json::{Value, json};
use snake_shared::{
    engine::{Cell, Direction},
    text,
    wire::RoomState,
};
use url::Url;

use crate::game::{Choice, WEBHOOK_TIMEOUT_MS};

const MAX_REPLY_BYTES: usize = 64 * 1024;
/// Less than a move's time, so that a bot that is not there differs from one that is slow.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(400);

/// Why a bot has no move.
pub enum NoMove {
    /// The request never came to it, which says nothing of how well it plays.
    Unreachable,
    /// It was too slow, or its answer was no move.
    Failed,
}

/// A bot that the relay reaches over HTTP.
pub struct Webhook {
    url: Url,
    client: reqwest::Client,
}

impl Webhook {
    pub fn new(url: Url) -> anyhow::Result<Self> {
        let mut client = reqwest::Client::builder()
            .timeout(Duration::from_millis(WEBHOOK_TIMEOUT_MS.into()))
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
    pub async fn notify(&self, event: &str, state: &RoomState, snake: usize) {
        if let Err(error) = self.post(event, &request(state, snake, &[])).await {
            tracing::debug!(event, "a bot was not told: {error:#}");
        }
    }

    /// Asks for the move of `snake`. `latencies` holds the milliseconds that each snake's previous answer took.
    pub async fn choose(
        &self,
        state: &RoomState,
        snake: usize,
        latencies: &[u32],
    ) -> Result<Choice, NoMove> {
        let reply = self.post("move", &request(state, snake, latencies)).await;
        let choice = reply.and_then(|body| read_choice(&body));
        choice.map_err(|error| {
            tracing::debug!(snake, "a bot lost its move: {error:#}");
            if error.downcast_ref().is_some_and(never_arrived) {
                NoMove::Unreachable
            } else {
                NoMove::Failed
            }
        })
    }

    async fn post(&self, event: &str, body: &Value) -> anyhow::Result<Vec<u8>> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{event}", self.url.path().trim_end_matches('/')));
        let sent = self.client.post(url).json(body).send().await;
        // The URL may hold the bot's own secret.
        let mut response =
            sent.and_then(|r| r.error_for_status()).map_err(reqwest::Error::without_url)?;
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
            reply.extend_from_slice(&chunk);
            anyhow::ensure!(reply.len() <= MAX_REPLY_BYTES, "its reply is over 64 KiB");
        }
        Ok(reply)
    }
}

/// Whether nothing listens at the bot's address, or only a proxy with no bot behind it.
fn never_arrived(error: &reqwest::Error) -> bool {
    error.is_connect() || error.status().is_some_and(|it| matches!(it.as_u16(), 404 | 502..=504))
}

/// The move in a reply. Battlesnake's `up`, y + 1 from the bottom left, is up on the screen too.
fn read_choice(body: &[u8]) -> anyhow::Result<Choice> {
    let reply: Value = serde_json::from_str(&snake_shared::text::decode_json(body))?;
    let direction =
        reply["move"].as_str().and_then(Direction::parse).context("it named no move")?;
    Ok(Choice { direction, note: reply["shout"].as_str().and_then(text::note) })
}

fn request(state: &RoomState, you: usize, latencies: &[u32]) -> Value {
    let game = &state.game;
    let point = |cell: &Cell| json!({"x": cell.x, "y": game.size.height() - 1 - cell.y});
    let describe = |index: usize| {
        let snake = &game.snakes[index];
        let seat = state.seats().get(index);
        json!({
            "id": format!("snake-{index}"),
            "name": seat.and_then(|seat| seat.player.as_ref()).map_or("", |player| &player.name),
            "health": snake.health,
            "body": snake.body.iter().map(point).collect::<Vec<_>>(),
            "latency": latencies.get(index).unwrap_or(&0).to_string(),
            "head": point(&snake.head()),
            "length": snake.body.len(),
            "shout": seat.and_then(|seat| seat.note.as_deref()).unwrap_or_default(),
            "squad": "",
            "customizations": {"color": "#888888", "head": "default", "tail": "default"},
        })
    };
    json!({
        "game": {
            "id": state.game_id,
            "ruleset": {
                "name": "standard",
                "version": concat!("v", env!("CARGO_PKG_VERSION")),
                "settings": {
                    "foodSpawnChance": 15,
                    "minimumFood": 1,
                    "hazardDamagePerTurn": 0,
                    "hazardMap": "",
                    "hazardMapAuthor": "",
                    "royale": {"shrinkEveryNTurns": 0},
                    "squad": {
                        "allowBodyCollisions": false,
                        "sharedElimination": false,
                        "sharedHealth": false,
                        "sharedLength": false,
                    },
                },
            },
            "map": "standard",
            "timeout": WEBHOOK_TIMEOUT_MS,
            "source": "custom",
        },
        "turn": game.turn,
        "board": {
            "height": game.size.height(),
            "width": game.size.width(),
            "food": game.food.iter().map(point).collect::<Vec<_>>(),
            "hazards": [],
            "snakes": game.living().map(|(index, _)| describe(index)).collect::<Vec<_>>(),
        },
        "you": describe(you),
    })
}
