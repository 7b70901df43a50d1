//! All that the relay knows about a room's latest game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, Position, Seed},
    ids::{GameId, HostKey, SeatKey},
    record::{MAX_TEXT_BYTES, MAX_TURNS},
    wire::{Player, PlayerKind, RoomState, Status, Step},
};

use super::{
    command::{Guest, StoppedGame},
    ranking::{self, Circumstances, Standing},
    sender::Identity,
};
use crate::{refusal::Refusal, secret};

/// A room's latest game: the state that viewers have, and what is kept from them.
///
/// Only a [`Draft`](super::Draft) changes what viewers see of it.
#[derive(Clone)]
pub struct RoomGame {
    pub(super) state: RoomState,
    pub(super) origin: Origin,
    /// The Unix time of the latest step, in milliseconds.
    pub(super) stepped_at: i64,
    /// A match's players in seat order, or everyone who has driven a classic game.
    pub(super) players: Vec<Player>,
    pub(super) secrets: Secrets,
    /// The size of the notes and names in its turns.
    pub(super) text_bytes: usize,
}

/// How a game began.
#[derive(Clone)]
pub struct Origin {
    pub seed: Seed,
    /// Whether a player chose the seed, and so could know where food would come.
    pub seed_chosen: bool,
    /// The first position, if the seed does not give it.
    pub start: Option<Arc<Position>>,
    /// Unix time in milliseconds.
    pub started_at: i64,
}

/// What the relay knows about a game and viewers don't. It is saved, so its fields keep their names.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Secrets {
    /// The name from `start_game`: over HTTP, later calls may bring none.
    pub client_name: Option<String>,
    /// Who started the game, or opened the match.
    pub starter: Option<Identity>,
    pub last_driver: Option<Player>,
    pub pages: Vec<PageDriver>,
    pub circumstances: Circumstances,
    pub host_key: Option<HostKey>,
    pub seats: Vec<SeatSecrets>,
}

/// A page that has driven a classic game, and the name that it is credited under.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PageDriver {
    pub identity: Identity,
    pub player: Player,
}

/// What only the relay knows about one seat.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SeatSecrets {
    /// Absent for a bot, and until the seat is taken or kept for a guest.
    pub key: Option<SeatKey>,
    /// Means nothing unless the seat has been kept.
    pub guest: Guest,
    /// Who took the seat.
    pub holder: Option<Identity>,
    pub choice: Option<Choice>,
    /// The deadlines that its player has missed and not yet been told of.
    pub missed_turns: Vec<u32>,
}

/// A move that waits, unseen, for its turn to resolve.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub direction: Direction,
    pub note: Option<String>,
}

impl RoomGame {
    /// The game of a room that has had none.
    pub fn empty(room: &str) -> Self {
        Self {
            state: RoomState::empty(room),
            origin: Origin {
                seed: Seed::from_bits(0),
                seed_chosen: false,
                start: None,
                started_at: 0,
            },
            stepped_at: 0,
            players: Vec::new(),
            secrets: Secrets::default(),
            text_bytes: 0,
        }
    }

    /// All that viewers may know.
    pub fn state(&self) -> &RoomState {
        &self.state
    }

    /// A match's players in seat order, or everyone who has driven a classic game.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// # Panics
    ///
    /// Panics if the room has had no game.
    pub fn id(&self) -> &GameId {
        self.state.game_id.as_ref().expect("a game has been started")
    }

    /// The snakes and the food.
    pub fn position(&self) -> &Position {
        &self.state.position
    }

    pub fn seed(&self) -> Seed {
        self.origin.seed
    }

    pub fn standing(&self) -> Standing {
        let Self { players, origin, secrets, .. } = self;
        ranking::standing(self.position(), players, origin.seed_chosen, &secrets.circumstances)
    }

    /// The bots that could not be reached on some turn of this match, in the order found.
    pub fn absent_bots(&self) -> impl Iterator<Item = &Player> {
        let snakes = self.secrets.circumstances.absent_bots.iter();
        snakes.filter_map(|&snake| self.players.get(snake))
    }

    /// Whether the relay moves this game along, rather than a page or a client.
    pub fn has_clock(&self) -> bool {
        self.state.is_on_autopilot() || self.state.has_live_match()
    }

    /// Whether a person or a client has a live snake in it, or has given the autopilot a speed.
    pub fn has_a_pace_to_keep(&self) -> bool {
        let mut seats = self.secrets.seats.iter().zip(&self.position().snakes);
        seats.any(|(seat, snake)| seat.key.is_some() && snake.is_alive())
            || (self.state.is_on_autopilot() && self.state.control().tick_ms != Some(0))
    }

    /// The snake that `seat_key` moves.
    pub fn snake_of(&self, seat_key: &SeatKey) -> Result<usize, Refusal> {
        let opens = |seat: &SeatSecrets| {
            seat.key.as_ref().is_some_and(|key| secret::matches(key.as_str(), seat_key.as_str()))
        };
        self.secrets.seats.iter().position(opens).ok_or_else(|| match seat_key.game_id() {
            Some(game_id) if Some(&game_id) != self.state.game_id.as_ref() => Refusal::StaleGame,
            _ => Refusal::BadSeat,
        })
    }

    /// Whether the turn cannot resolve, before its deadline, until `snake` has moved.
    pub fn awaits(&self, snake: usize) -> bool {
        let has_yet_to_move = |seat: &SeatSecrets| seat.key.is_some() && seat.choice.is_none();
        self.state.status == Status::Running
            && self.secrets.seats.get(snake).is_some_and(has_yet_to_move)
            && self.position().snakes[snake].is_alive()
    }

    /// The deadlines that `snake` has missed since its player was last told.
    pub fn take_missed_turns(&mut self, snake: usize) -> Vec<u32> {
        let seat = self.secrets.seats.get_mut(snake);
        seat.map(|seat| std::mem::take(&mut seat.missed_turns)).unwrap_or_default()
    }

    /// Whether it is as long as a saved game may be.
    pub(super) fn has_full_record(&self) -> bool {
        self.position().turn >= MAX_TURNS || self.text_bytes >= MAX_TEXT_BYTES
    }

    pub(super) fn count_text(&mut self, step: &Step) {
        let notes = step.notes.iter().map(|note| &note.text);
        let names = step.driver.iter().map(|driver| &driver.name);
        self.text_bytes += notes.chain(names).map(String::len).sum::<usize>();
    }

    /// This classic game, as whoever stopped it is told.
    pub(super) fn as_stopped(&self, last_driver: Option<Player>) -> StoppedGame {
        let starter = self.secrets.client_name.clone();
        let starter = starter.map(|name| Player { kind: PlayerKind::Client, name });
        let mut players = self.players.clone();
        for player in starter.into_iter().chain(last_driver) {
            if !players.contains(&player) {
                players.push(player);
            }
        }
        StoppedGame { players, turn: self.position().turn, score: self.position().score() }
    }
}
