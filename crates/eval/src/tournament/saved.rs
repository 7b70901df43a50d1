//! Reading a tournament's `results.json`.

use anyhow::ensure;
use serde::Deserialize;

use super::{
    local_match::LocalMatch,
    log::{MatchLog, SeatLog},
    schedule::TournamentSettings,
};
use crate::runner::{
    Fault, Participant, Run,
    resume::{SavedRun, SavedSeat, SavedTask},
};

/// The parts of the file that cannot be computed again.
#[derive(Deserialize)]
pub struct SavedResults {
    settings: TournamentSettings,
    players: Vec<Participant>,
    matches: Vec<MatchLog>,
    unfinished: Vec<MatchLog>,
    #[serde(default)]
    faults: Vec<Fault>,
    #[serde(default)]
    runs: Vec<Run>,
}

impl SavedResults {
    /// The players and their matches, for a run with the settings `current`.
    pub fn into_run(self, current: &TournamentSettings) -> SavedRun<MatchLog> {
        let seat = |seat: &SeatLog| SavedSeat { player: seat.player.clone(), usage: seat.usage };
        let task = |log: MatchLog| SavedTask {
            has_moves: log.turns > 0,
            seats: log.seats.iter().map(seat).collect(),
            log,
        };
        SavedRun {
            settings_change: current.change_from(&self.settings),
            participants: self.players,
            tasks: self.matches.into_iter().chain(self.unfinished).map(task).collect(),
            faults: self.faults,
            runs: self.runs,
        }
    }
}

/// Checks a saved match by playing its moves again.
pub fn verify(saved: &MatchLog, settings: &TournamentSettings) -> anyhow::Result<MatchLog> {
    let is_in_run = settings.includes(&saved.pairing());
    ensure!(is_in_run, "a match on seed {} is not in the run", saved.seed);
    Ok(LocalMatch::replay(saved, settings)?.log)
}
