//! Matches, in which each snake has a seat and all snakes move at once.

mod credit;
mod duel;
mod holders;
mod joining;
mod lobby;
mod seats;
mod turns;

use snake_shared::{
    engine::Direction,
    ids::{HostKey, SeatKey},
    wire::{KeptFor, KeptSeat, RoomState, Status},
};

pub(crate) use self::lobby::find_bot;
pub use self::{
    duel::{DuelResult, DuelSetup, DuelTerms},
    lobby::TURN_TIMEOUTS_S,
};
use crate::{command::Guest, editor::Editor, ranking::RatingFlags, secret, sender::Identity};

pub(crate) type MatchEditor<'a> = Editor<'a, MatchSecrets>;

/// What the relay knows about a match and viewers do not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchSecrets {
    pub host_key: HostKey,
    /// One entry for each snake.
    pub seats: Vec<SeatSecrets>,
    pub flags: RatingFlags,
    /// Present if the match is a league's duel.
    pub duel: Option<DuelTerms>,
}

/// What the relay knows about one seat and viewers do not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SeatSecrets {
    /// `None` for an open seat and for a bot's.
    pub key: Option<SeatKey>,
    /// Whom the seat is or was reserved for. It is meaningless for a seat that never was.
    pub guest: Guest,
    /// Who took the seat, or whom a rematch, a challenge or a league keeps it for.
    pub holder: Option<Identity>,
    pub pending_move: Option<PendingMove>,
    /// The turns whose deadline the player has missed and has not yet been told of.
    pub missed_turns: Vec<u32>,
}

/// A seat's move for the coming turn. It stays secret until that turn is resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PendingMove {
    pub direction: Direction,
    pub note: Option<String>,
    /// Present if the move is a Battlesnake bot's.
    pub bot: Option<BotReport>,
}

/// How a Battlesnake bot answered a request for a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BotReport {
    pub latency_ms: u32,
    /// Whether the move was made for it, because it gave no valid one in time.
    pub missed: bool,
}

impl MatchSecrets {
    /// The snake that `offered` moves.
    pub(crate) fn snake_of(&self, offered: &SeatKey) -> Option<usize> {
        self.seats.iter().position(|seat| {
            seat.key.as_ref().is_some_and(|key| secret::matches(key.as_str(), offered.as_str()))
        })
    }

    /// Whether the seat of `snake` belongs to a person or a client.
    pub(crate) fn has_key(&self, snake: usize) -> bool {
        self.seats.get(snake).is_some_and(|seat| seat.key.is_some())
    }

    /// Whether the running match is waiting for a person or a client to choose a move for `snake`.
    pub(crate) fn awaits(&self, state: &RoomState, snake: usize) -> bool {
        state.status == Status::Running
            && self.has_key(snake)
            && self.seats[snake].pending_move.is_none()
            && state.position.snakes[snake].is_alive()
    }

    pub(crate) fn kept_seats(&self, state: &RoomState) -> Vec<KeptSeat> {
        let seats = self.seats.iter().enumerate();
        seats
            .filter(|&(snake, _)| state.is_seat_reserved(snake))
            .filter_map(|(snake, seat)| {
                let key = seat.key.clone()?;
                let kept_for = match seat.guest.clone() {
                    Guest::Person => KeptFor::Person { seat: key },
                    Guest::Client => KeptFor::Client { seat: key },
                    Guest::Known(player) => KeptFor::Rematch { player },
                };
                Some(KeptSeat { snake, kept_for })
            })
            .collect()
    }
}
