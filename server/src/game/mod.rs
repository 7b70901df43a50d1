//! A room's one true state, and what each command does to it. Nothing here waits or does I/O.

mod arena;
mod classic;
mod command;
mod draft;
mod saving;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, Seed},
    wire::{Player, PlayerKind, RoomState, Status},
};

pub use self::{
    arena::TURN_TIMEOUTS_S,
    classic::{CLIENT_SILENCE, DEFAULT_TICK_MS, MAX_TICK_MS},
    command::{Command, Effect, Goal, MatchSetup, Request, Sender, StoppedGame},
    draft::Draft,
};
use crate::{refusal::Refusal, secret};

#[derive(Clone)]
pub struct RoomGame {
    state: RoomState,
    seed: Seed,
    seed_chosen: bool,
    started_at: i64,
    stepped_at: i64,
    /// A match's players in seat order, or everyone who has driven a classic game.
    players: Vec<Player>,
    secrets: Secrets,
}

/// What the relay knows about a game and viewers don't.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Secrets {
    /// The name from `start_game`: over HTTP, later calls may bring none.
    client_name: Option<String>,
    last_driver: Option<Player>,
    host_key: Option<String>,
    seats: Vec<SeatSecrets>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct SeatSecrets {
    key: Option<String>,
    choice: Option<Choice>,
    /// The deadlines that its player has missed and not yet been told of.
    missed_turns: Vec<u32>,
}

/// A move that waits, unseen, for its turn to resolve.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub direction: Direction,
    pub note: Option<String>,
}

impl RoomGame {
    pub fn empty(room: &str) -> Self {
        Self {
            state: RoomState::empty(room),
            seed: Seed::from_bits(0),
            seed_chosen: false,
            started_at: 0,
            stepped_at: 0,
            players: Vec::new(),
            secrets: Secrets::default(),
        }
    }

    /// All that viewers may know.
    pub fn state(&self) -> &RoomState {
        &self.state
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Whether the relay moves this game along, rather than a page or a client.
    pub fn has_clock(&self) -> bool {
        self.state.is_on_autopilot() || self.state.has_live_match()
    }

    /// The snake that `key` moves.
    pub fn snake_of(&self, key: &str) -> Result<usize, Refusal> {
        let opens = |seat: &SeatSecrets| seat.key.as_ref().is_some_and(|k| secret::matches(k, key));
        self.secrets.seats.iter().position(opens).ok_or_else(|| match game_of_key(key) {
            Some(game_id) if Some(game_id) != self.state.game_id.as_deref() => Refusal::StaleGame,
            _ => Refusal::BadSeat,
        })
    }

    /// Whether the turn cannot resolve, before its deadline, until `snake` has moved.
    pub fn awaits(&self, snake: usize) -> bool {
        let has_yet_to_move = |seat: &SeatSecrets| seat.key.is_some() && seat.choice.is_none();
        self.state.status == Status::Running
            && self.secrets.seats.get(snake).is_some_and(has_yet_to_move)
            && self.state.game.snakes[snake].is_alive()
    }

    /// This classic game, as whoever stopped it is told.
    fn as_stopped(&self, last_driver: Option<Player>) -> StoppedGame {
        let starter = self.secrets.client_name.clone();
        let starter = starter.map(|name| Player { kind: PlayerKind::Client, name });
        let mut players = self.players.clone();
        for player in starter.into_iter().chain(last_driver) {
            if !players.contains(&player) {
                players.push(player);
            }
        }
        StoppedGame { players, turn: self.state.game.turn, score: self.state.game.score() }
    }

    /// The deadlines that `snake` has missed since its player was last told.
    pub fn take_missed_turns(&mut self, snake: usize) -> Vec<u32> {
        let seat = self.secrets.seats.get_mut(snake);
        seat.map(|seat| std::mem::take(&mut seat.missed_turns)).unwrap_or_default()
    }
}

/// The game that a seat or host key belongs to, which is how a key alone finds its room.
pub fn game_of_key(key: &str) -> Option<&str> {
    key.split_once('.').map(|(game_id, _)| game_id)
}
