//! The request with which a tournament brings its match on the relay up to date.

use snake_eval::PlayedTurns;
use snake_game::{Command, Sender, permission::Role, refusal::Refusal};
use snake_shared::{names::RoomName, wire::Problem};

use super::request::RelayRequest;
use crate::{relay::Relay, room::Request};

/// Only a process that can read the data folder can send this, and that is the operator.
impl RelayRequest for PlayedTurns {
    /// Why the turns were not played, if they were not.
    type Answer = Option<Problem>;
    const ROUTE: &'static str = "/peer/v1/turns";

    async fn answer(&self, relay: &Relay) -> Result<Self::Answer, Refusal> {
        let Self { room, game_id, turn, steps, move_timeout_ms } = self.clone();
        let last_turn = turn.saturating_add(steps.len() as u32);
        let request = Request::by(Sender::Observer).in_role(Role::Operator).for_game(Some(game_id));
        let request = request.with(Command::PlayTurns { turn, steps, move_timeout_ms });
        let reply = relay.rooms.open(&RoomName::parse(&room)?).ask(request).await;
        // After a hand-over this may be a retry of a request that was saved.
        let is_saved = reply.state.is_some_and(|state| {
            state.game_id.as_ref() == Some(&self.game_id) && state.position.turn == last_turn
        });
        match reply.refusal {
            Some(Refusal::Unavailable) => Err(Refusal::Unavailable),
            Some(refusal) if !is_saved => Ok(Some(refusal.problem())),
            _ => Ok(None),
        }
    }
}
