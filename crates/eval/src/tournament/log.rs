//! One match, as `results.json` stores it.

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Cause, Direction, EndReason, Seed},
    ids::GameId,
};

use super::schedule::Pairing;
use crate::{cost::Usage, storage::letters};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchLog {
    pub seed: Seed,
    pub turns: u32,
    /// Absent while the match is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<String>,
    /// The match's id on the relay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    pub seats: [SeatLog; 2],
}

/// One player's part in a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatLog {
    pub player: String,
    /// A letter for each turn: `U`, `D`, `L` or `R`.
    pub moves: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<Cause>,
    /// The turns on which the snake went straight on because its player was late.
    pub timeouts: u32,
    /// The turns on which the snake went straight on because its player gave no valid move.
    pub bad_answers: u32,
    /// What the player said with its latest move.
    #[serde(rename = "words", default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(rename = "effort", default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

impl MatchLog {
    /// The log of a match that has no moves yet.
    pub fn new(pairing: &Pairing) -> Self {
        Self {
            seed: Seed::from_bits(pairing.seed),
            turns: 0,
            end_reason: None,
            winner: None,
            game_id: None,
            seats: pairing.players.clone().map(|player| SeatLog { player, ..SeatLog::default() }),
        }
    }

    pub fn pairing(&self) -> Pairing {
        let players = self.seats.each_ref().map(|seat| seat.player.clone());
        Pairing { seed: self.seed.get(), players }
    }

    /// The players' names in sorted order, which is the same whoever has which seat.
    pub fn pair(&self) -> [&str; 2] {
        let mut names = self.seats.each_ref().map(|seat| seat.player.as_str());
        names.sort_unstable();
        names
    }

    pub fn is_finished(&self) -> bool {
        self.end_reason.is_some()
    }

    pub fn seat_of(&self, player: &str) -> Option<&SeatLog> {
        self.seats.iter().find(|seat| seat.player == player)
    }

    /// Both snakes' moves, turn by turn.
    pub fn moves(&self) -> impl Iterator<Item = [Direction; 2]> {
        let [first, second] = self.seats.each_ref().map(|seat| letters::directions(&seat.moves));
        first.zip(second).map(Into::into)
    }
}
