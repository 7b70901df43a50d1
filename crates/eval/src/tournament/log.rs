//! One match, as `results.json` stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Cause, Direction, EndReason, Seed},
    ids::GameId,
};
use snake_solver::review::{DeathVerdict, Elimination};

use super::schedule::Pairing;
use crate::{cost::Usage, runner::Repeat, storage::letters};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchLog {
    pub seed: Seed,
    #[serde(default, skip_serializing_if = "Repeat::is_first")]
    pub repeat: Repeat,
    pub turns: u32,
    /// Absent while the match is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<String>,
    /// The match's id on the relay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    pub seats: Vec<SeatLog>,
}

/// One player's part in a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatLog {
    pub player: String,
    /// A letter for each turn: `U`, `D`, `L` or `R`.
    pub moves: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<Cause>,
    /// The turn of its death, if the match went on after that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub eliminated_on: Option<u32>,
    /// Its place in a finished match of more than two seats. See [`MatchLog::place_of`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    /// The turns whose move was made for the player, because it was late.
    pub timeouts: u32,
    /// The turns whose move was made for the player, because it gave no valid one.
    pub bad_answers: u32,
    /// The turns from which those moves were made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed_turns: Vec<u32>,
    /// Why it died. A match that ended under version 1 or 2 of the file was not reviewed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<DeathReview>,
    /// For a webhook, how many of its answers took each number of milliseconds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub latencies_ms: BTreeMap<u32, usize>,
    /// Whether a webhook has been sent `/start` for `game_id`, and has yet to take `/end`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_end: bool,
    /// What the player said with its latest move.
    #[serde(rename = "words", default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(rename = "effort", default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

/// The fields of an [`Elimination`] that the rest of the log does not have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeathReview {
    pub verdict: DeathVerdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_safe_turn: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<Direction>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub better: Option<Direction>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub horizon: Option<u32>,
}

impl From<&Elimination> for DeathReview {
    fn from(
        &Elimination { verdict, last_safe_turn, played, better, horizon, .. }: &Elimination,
    ) -> Self {
        Self { verdict, last_safe_turn, played, better, horizon }
    }
}

impl MatchLog {
    /// The log of a match that has no moves yet.
    pub fn new(pairing: &Pairing) -> Self {
        Self {
            seed: Seed::from_bits(pairing.seed),
            repeat: pairing.repeat,
            turns: 0,
            end_reason: None,
            winner: None,
            game_id: None,
            seats: pairing
                .players
                .iter()
                .map(|player| SeatLog { player: player.clone(), ..SeatLog::default() })
                .collect(),
        }
    }

    pub fn pairing(&self) -> Pairing {
        let players = self.seats.iter().map(|seat| seat.player.clone()).collect();
        Pairing { seed: self.seed.get(), repeat: self.repeat, players }
    }

    /// The players' names in sorted order, which is the same whoever has which seat.
    pub fn group(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.seats.iter().map(|seat| seat.player.as_str()).collect();
        names.sort_unstable();
        names
    }

    pub fn is_finished(&self) -> bool {
        self.end_reason.is_some()
    }

    pub fn seat_of(&self, player: &str) -> Option<&SeatLog> {
        self.seats.iter().find(|seat| seat.player == player)
    }

    /// The place of `seat` in this finished match, from 1. Players who tie share a place.
    pub fn place_of(&self, seat: &SeatLog) -> usize {
        let has_lost_the_duel = self.winner.as_ref().is_some_and(|winner| *winner != seat.player);
        seat.place.unwrap_or(1 + usize::from(has_lost_the_duel))
    }

    /// Whether this finished match was a win, a draw or a loss for `seat`. A snake that played
    /// alone has no result.
    pub fn result_of(&self, seat: &SeatLog) -> Option<&'static str> {
        match (self.place_of(seat), &self.winner) {
            _ if self.seats.len() == 1 => None,
            (1, Some(_)) => Some("win"),
            (1, None) => Some("draw"),
            _ => Some("loss"),
        }
    }

    /// The turns for which the snake in `seat` moved, its fatal move included.
    pub fn turns_played_by(&self, seat: &SeatLog) -> u32 {
        seat.eliminated_on.unwrap_or(self.turns)
    }

    /// Every snake's move, turn by turn.
    pub fn moves(&self) -> impl Iterator<Item = Vec<Direction>> {
        let mut of_seats: Vec<_> =
            self.seats.iter().map(|seat| letters::directions(&seat.moves)).collect();
        std::iter::from_fn(move || of_seats.iter_mut().map(Iterator::next).collect())
    }
}
