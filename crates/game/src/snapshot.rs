//! A game apart from its turns: what must be kept for it to go on after a restart.

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{EndReason, Position},
    ids::GameId,
    wire::{Arena, Control, Game, Player, PlayerKind, RoomState, Status, Step},
};

use super::{
    classic::CLIENT_SILENCE,
    room_game::{Origin, RoomGame, Secrets},
};

/// All of a [`RoomGame`] that playing its turns again cannot bring back.
pub struct Snapshot {
    pub room: String,
    pub game_id: GameId,
    pub origin: Origin,
    pub players: Vec<Player>,
    pub end_reason: Option<EndReason>,
    pub live: Live,
}

/// Who is playing, and their keys. It is saved as JSON, so its fields keep their names there.
#[derive(Serialize, Deserialize)]
pub struct Live {
    status: Status,
    control: Control,
    arena: Option<Arena>,
    #[serde(rename = "private")]
    secrets: Secrets,
    #[serde(default)]
    saved_at: i64,
}

/// Why a snapshot and its turns make no game.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("its seats do not match its snakes")]
    Seats,
    #[error("turn {0} cannot be played")]
    Turn(u32),
}

impl RoomGame {
    pub fn snapshot(&self, now_ms: i64) -> Snapshot {
        let state = &self.state;
        Snapshot {
            room: state.room.clone(),
            game_id: self.id().clone(),
            origin: self.origin.clone(),
            players: self.players.clone(),
            end_reason: state.position.end_reason,
            live: Live {
                status: state.status,
                control: state.control().clone(),
                arena: state.arena().cloned(),
                secrets: self.secrets.clone(),
                saved_at: now_ms,
            },
        }
    }
}

/// A game on its way back from a snapshot, which plays its turns again as they are read.
pub struct Restoration {
    game: RoomGame,
    status: Status,
    end_reason: Option<EndReason>,
}

impl Restoration {
    /// Begins at `start`, the position before the first turn.
    pub fn new(snapshot: Snapshot, start: Position, now_ms: i64) -> Result<Self, Damage> {
        let Snapshot { room, game_id, origin, players, end_reason, live } = snapshot;
        let seats = if start.rules.is_match() { start.snakes.len() } else { 0 };
        let state = RoomState {
            game_id: Some(game_id),
            position: start,
            seed: end_reason.map(|_| origin.seed),
            game: live
                .arena
                .clone()
                .map_or_else(|| Game::classic(live.control_at(now_ms)), Game::Match),
            ..RoomState::empty(&room)
        };
        if state.seats().len() != seats || live.secrets.seats.len() != seats {
            return Err(Damage::Seats);
        }
        let Live { status, secrets, .. } = live;
        let game = RoomGame { state, origin, stepped_at: now_ms, players, secrets, text_bytes: 0 };
        Ok(Self { game, status, end_reason })
    }

    /// The turn that it has come to.
    pub fn turn(&self) -> u32 {
        self.game.position().turn
    }

    pub fn play(&mut self, turns: &[Step]) -> Result<(), Damage> {
        for (turn, step) in (self.turn() + 1..).zip(turns) {
            self.game.state.apply_step(turn, step).or(Err(Damage::Turn(turn)))?;
            self.game.count_text(step);
        }
        Ok(())
    }

    /// The game, once all its turns are played.
    pub fn finish(self) -> RoomGame {
        let Self { mut game, status, end_reason } = self;
        (game.state.status, game.state.position.end_reason) = (status, end_reason);
        game
    }
}

impl Live {
    /// Who still has the snake. A page lost its socket with the relay; a client may be there yet.
    fn control_at(&self, now_ms: i64) -> Control {
        let control = self.control.clone();
        let is_long_ago = u128::from(now_ms.abs_diff(self.saved_at)) > CLIENT_SILENCE.as_millis();
        let is_autopilot =
            control.driver.as_ref().is_some_and(|it| it.kind == PlayerKind::Autopilot);
        let has_gone = control.viewer.is_some() || (is_long_ago && !is_autopilot);
        if has_gone { Control { driver: None, viewer: None, ..control } } else { control }
    }
}
