//! A match on the relay, where it can be watched and is saved.

use anyhow::{Context, ensure};
use futures_util::future::try_join;
use serde_json::{Value, json};
use snake_mcp_client::ReportedState;
use snake_shared::{
    engine::Position,
    ids::{GameId, SeatKey},
};

use super::local_match::{LocalMatch, SeatMove};
use crate::{
    models::{View, tools::MOVE_STEP},
    runner::Room,
};

/// The longest turn timeout that the relay allows. The relay must never move a snake by itself.
const TURN_TIMEOUT_S: u32 = 3600;

pub struct RelayMatch<'a> {
    room: &'a Room<'a>,
    pub game_id: GameId,
    seat_keys: [SeatKey; 2],
}

impl<'a> RelayMatch<'a> {
    /// Opens a match, takes both its seats, and repeats any moves that `local` already has.
    /// [`Room::end_game`] must follow, even after an error.
    pub async fn start(room: &'a Room<'a>, local: &LocalMatch) -> anyhow::Result<Self> {
        let LocalMatch { start, log, .. } = local;
        let arguments = json!({
            "width": start.board.width(),
            "seed": log.seed,
            "turn_timeout_s": TURN_TIMEOUT_S,
        });
        let (game_id, _) = room.start_game("start_match", arguments, View::Brief).await?;
        let seat_keys = [
            join(room, &game_id, &log.seats[0].player).await?,
            join(room, &game_id, &log.seats[1].player).await?,
        ];
        let relay_match = Self { room, game_id, seat_keys };

        let mut position = start.clone();
        for directions in log.moves() {
            let moves = directions.map(|direction| SeatMove { direction, note: None, miss: None });
            relay_match.play_turn(&position, &moves).await?;
            log.seed.play(&mut position, &directions)?;
        }
        Ok(relay_match)
    }

    /// Plays one turn from `position`.
    pub async fn play_turn(
        &self,
        position: &Position,
        moves: &[SeatMove; 2],
    ) -> anyhow::Result<()> {
        let submit = |seat: usize| {
            let SeatMove { direction, note, .. } = &moves[seat];
            let mut arguments = json!({
                "seat": self.seat_keys[seat],
                "direction": direction,
                "note": note,
                "expect_turn": position.turn,
            });
            // A webhook may reverse, and dies of it as it would in Battlesnake.
            if position.is_reversal(seat, *direction) {
                arguments["allow_reversal"] = true.into();
            }
            call(self.room, MOVE_STEP, arguments)
        };
        // Each call returns only when the turn has resolved, so the two must be concurrent.
        let (state, _) = try_join(submit(0), submit(1)).await?;
        ensure!(
            state.turn == position.turn + 1,
            "someone else has ended the match in the room {}",
            self.room.name
        );
        Ok(())
    }
}

async fn join(room: &Room<'_>, game_id: &GameId, player: &str) -> anyhow::Result<SeatKey> {
    let state = call(room, "join_match", json!({ "player": player, "game_id": game_id })).await?;
    state.seat.context("the relay gave no seat")
}

async fn call(room: &Room<'_>, tool: &str, arguments: Value) -> anyhow::Result<ReportedState> {
    room.call(tool, arguments, View::Brief).await?.accepted().cloned()
}
