//! The requests with which a tournament keeps its matches on the relay.

use serde::{Deserialize, Serialize};
use snake_eval::PlayedTurns;
use snake_game::{Command, refusal::Refusal};
use snake_shared::{
    ids::GameId,
    names::RoomName,
    wire::{Problem, Step},
};

use super::request::{RelayRequest, unless_refused};
use crate::{relay::Relay, room::Request, saved_games::Requester};

/// Only a process that can read the data folder can send this, and that is the operator.
impl RelayRequest for PlayedTurns {
    /// Why the turns were not played, if they were not.
    type Answer = Option<Problem>;
    const ROUTE: &'static str = "/peer/v1/turns";

    async fn answer(&self, relay: &Relay) -> Result<Self::Answer, Refusal> {
        let Self { room, game_id, turn, steps, move_timeout_ms } = self.clone();
        let last_turn = turn.saturating_add(steps.len() as u32);
        let request = Request::by_relay().for_game(Some(game_id));
        let request = request.with(Command::PlayTurns { turn, steps, move_timeout_ms });
        let reply = relay.rooms.open(&RoomName::parse(&room)?).ask(request).await;
        // After a hand-over this may be a retry of a request that was saved.
        let last_moves = self.steps.last().map_or(&[][..], |step| &step.moves);
        let is_saved = reply.state.is_some_and(|state| {
            let headings = state.position.snakes.iter().map(|snake| &snake.direction);
            state.game_id.as_ref() == Some(&self.game_id)
                && state.position.turn == last_turn
                && headings.eq(last_moves)
        });
        match reply.refusal {
            Some(Refusal::Unavailable) => Err(Refusal::Unavailable),
            Some(refusal) if !is_saved => Ok(Some(refusal.problem())),
            _ => Ok(None),
        }
    }
}

/// Asks for the turns of a match that a tournament is about to resume.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedTurns(pub GameId);

impl RelayRequest for SavedTurns {
    /// It is empty if the match cannot be read.
    type Answer = Vec<Step>;
    const ROUTE: &'static str = "/peer/v1/saved-turns";

    async fn answer(&self, relay: &Relay) -> Result<Self::Answer, Refusal> {
        let record = relay.saved_games.record(&self.0, Requester::Tool).await;
        Ok(unless_refused(record)?.map(|record| record.turns).unwrap_or_default())
    }
}
