//! A match on the relay, where it can be watched and is saved.

use anyhow::{Context, ensure};
use futures_util::future::try_join;
use serde_json::{Value, json};
use snake_mcp_client::ReportedState;
use snake_shared::{
    engine::{Direction, Position, Ruleset},
    ids::{GameId, SeatKey},
};

use super::duel::Duel;
use crate::contest::{Room, View, calls::MOVE_STEP};

/// The longest that the relay allows. It must never move a snake itself.
const TURN_TIMEOUT_S: u32 = 3600;

pub struct RelayMatch<'a> {
    pub room: Room<'a>,
    pub game_id: GameId,
    seat_keys: [Option<SeatKey>; 2],
}

impl<'a> RelayMatch<'a> {
    /// Opens a lobby, which [`Room::end_game`] must follow.
    pub async fn open(room: Room<'a>, duel: &Duel) -> anyhow::Result<Self> {
        let (width, seed) = (duel.game.board.width(), duel.log.seed);
        let setup = json!({ "width": width, "seed": seed, "turn_timeout_s": TURN_TIMEOUT_S });
        let opened = room.start_game("start_match", setup, View::Brief).await?;
        let game_id = opened.accepted()?.game_id.clone().context("the relay opened no match")?;
        Ok(Self { room, game_id, seat_keys: Default::default() })
    }

    /// Seats both players, and makes the moves of an earlier run.
    pub async fn begin(&mut self, duel: &Duel) -> anyhow::Result<()> {
        for (key, side) in self.seat_keys.iter_mut().zip(&duel.log.seats) {
            let arguments = json!({ "player": side.player, "game_id": self.game_id });
            let state = call(&self.room, "join_match", arguments).await?;
            *key = Some(state.seat.context("the relay gave no seat")?);
        }
        let mut game = Ruleset::ARENA.start(duel.log.seed, duel.game.board.size(), 2)?;
        for moves in duel.log.moves() {
            self.play_turn(&game, moves.map(|direction| (direction, None))).await?;
            duel.log.seed.play(&mut game, &moves)?;
        }
        Ok(())
    }

    /// Plays one turn from `game`, given each seat's move and note.
    pub async fn play_turn(
        &self,
        game: &Position,
        moves: [(Direction, Option<&str>); 2],
    ) -> anyhow::Result<()> {
        let [first, second] = [0, 1].map(|seat| {
            let (direction, note) = moves[seat];
            let key = &self.seat_keys[seat];
            let mut arguments =
                json!({ "seat": key, "direction": direction, "note": note, "expect_turn": game.turn });
            if game.is_reversal(seat, direction) {
                arguments["allow_reversal"] = true.into();
            }
            call(&self.room, MOVE_STEP, arguments)
        });
        let (state, _) = try_join(first, second).await?;
        let room = &self.room.name;
        ensure!(state.turn == game.turn + 1, "someone else has ended the match in the room {room}");
        Ok(())
    }
}

async fn call(room: &Room<'_>, tool: &str, arguments: Value) -> anyhow::Result<ReportedState> {
    room.call(tool, arguments, View::Brief).await?.accepted().cloned()
}
