//! The copy of a match on the relay, where it can be watched and is saved.

use std::time::Duration;

use anyhow::Context;
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::json;
use snake_shared::{battlesnake::Customizations, ids::GameId, wire::Step};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    time::{Instant, timeout_at},
};

use super::{log::MatchLog, schedule::TournamentSettings};
use crate::{models::View, runner::Room};

/// The longest turn timeout that the relay allows. The relay must never move a snake by itself.
const TURN_TIMEOUT_S: u32 = 3600;
/// The least time between two batches of turns. Each batch costs the relay a commit.
const BATCH_INTERVAL: Duration = Duration::from_millis(100);

/// Consecutive turns that a tournament has played, for the relay's copy of the match.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayedTurns {
    pub room: String,
    pub game_id: GameId,
    /// The turn on which the first of `steps` is played.
    pub turn: u32,
    pub steps: Vec<Step>,
    pub move_timeout_ms: Option<u32>,
}

/// The way by which a tournament's turns reach the relay. No tool can move several snakes at once.
pub trait TurnSink {
    /// Completes once the relay has saved `turns`.
    fn send(&self, turns: PlayedTurns) -> BoxFuture<'_, anyhow::Result<()>>;

    /// The turns that the relay has of an earlier match. There are none if that has been deleted.
    fn saved_turns(&self, game_id: GameId) -> BoxFuture<'_, Vec<Step>>;
}

pub struct RelayMatch {
    /// The next batch, which has no steps yet.
    next: PlayedTurns,
}

impl RelayMatch {
    /// Opens a match and takes all its seats. [`Room::end_game`] must follow, even after an error.
    pub async fn start(
        room: &Room<'_>,
        settings: &TournamentSettings,
        log: &MatchLog,
        looks: &[Option<Customizations>],
    ) -> anyhow::Result<Self> {
        let arguments = json!({
            "mode": settings.mode.mode(),
            "seats": settings.seats,
            "width": settings.size.width(),
            "seed": log.seed,
            "turn_timeout_s": TURN_TIMEOUT_S,
        });
        let (game_id, _) = room.start_game("start_match", arguments, View::Brief).await?;
        for (seat, look) in log.seats.iter().zip(looks) {
            let mut arguments = look.as_ref().map_or(json!({}), |look| json!(look));
            arguments["player"] = json!(seat.player);
            arguments["game_id"] = json!(game_id);
            room.call("join_match", arguments, View::Brief).await?.accepted()?;
        }
        let move_timeout_ms = settings.move_timeout_ms.stated_ms();
        let room = room.name.clone();
        Ok(Self {
            next: PlayedTurns { room, game_id, turn: 0, steps: Vec::new(), move_timeout_ms },
        })
    }

    pub fn game_id(&self) -> &GameId {
        &self.next.game_id
    }

    /// Sends `steps` to the relay in batches, until the channel closes. A step that follows a pause
    /// is sent at once, so a slow match is shown turn by turn.
    pub async fn mirror(
        mut self,
        mut steps: UnboundedReceiver<Step>,
        sink: &dyn TurnSink,
    ) -> anyhow::Result<()> {
        let mut due = Instant::now() + BATCH_INTERVAL;
        while let Some(first) = steps.recv().await {
            let mut batch = PlayedTurns { steps: vec![first], ..self.next.clone() };
            while let Ok(Some(step)) = timeout_at(due, steps.recv()).await {
                batch.steps.push(step);
            }
            self.next.turn += batch.steps.len() as u32;
            let room = &self.next.room;
            sink.send(batch)
                .await
                .with_context(|| format!("the match in the room {room} could not go on"))?;
            due = Instant::now() + BATCH_INTERVAL;
        }
        Ok(())
    }
}
