//! A league's standings and duels, as they are reported.

use std::cmp::Reverse;

use snake_game::{DuelResult, Entrant};
use snake_shared::wire::{DuelEnding, DuelReport, EventStatus, LeagueReport, PlayerKind};

use super::{Duel, League, Outcome};
use crate::table::{Row, assign_places};

impl League {
    /// The standings, best first, and the rest of the report. Coming further in the knockout counts
    /// before points.
    pub(crate) fn report(&self, status: EventStatus) -> (Vec<Row>, LeagueReport) {
        let points = self.points();
        let bracket = self.bracket();
        let merit = |entrant: usize| {
            let progress = bracket.as_ref().map_or(0, |bracket| bracket.progress_of(entrant));
            (Reverse(progress), points.0[entrant].merit())
        };
        let mut order = points.order();
        order.sort_by_key(|&entrant| merit(entrant));
        let mut row_of = vec![0; order.len()];
        let mut rows = Vec::new();
        for (&entrant, row) in order.iter().zip(0..) {
            row_of[entrant] = row;
            let tally = points.0[entrant];
            rows.push(Row {
                record: Some([tally.wins, tally.draws, tally.losses]),
                ..Row::new(self.numbered(entrant), tally.points())
            });
        }
        assign_places(&mut rows, |row| merit(order[row]));

        let mut duels = Vec::new();
        for duel in &self.duels {
            let result = ending_of(duel, status);
            let winner = match &bracket {
                Some(bracket) if duel.pairing.round > self.rounds() => {
                    bracket.winner_of(duel.pairing)
                }
                _ => duel.winner(),
            };
            let own_rows: Vec<_> = duel.pairing.entrants().map(|it| row_of[it]).collect();
            if matches!(result, Some(DuelEnding::Win | DuelEnding::Draw)) {
                for &row in &own_rows {
                    rows[row].game_id.clone_from(&duel.game_id);
                }
            }
            duels.push(DuelReport {
                round: duel.pairing.round,
                rows: own_rows,
                result,
                winner: winner.map(|it| row_of[it]),
                game_id: duel.game_id.clone(),
            });
        }
        let has_started = status != EventStatus::Open;
        let report = LeagueReport {
            pairing: self.settings.pairing,
            round: self.latest_round(),
            rounds: if has_started { self.rounds() } else { 0 },
            knockout: if has_started { self.knockout_size() } else { self.settings.knockout },
            wait_s: self.settings.wait_s,
            duels,
        };
        (rows, report)
    }

    /// The entrant at `index`. A bot that fills several places has a number from its second on.
    fn numbered(&self, index: usize) -> Entrant {
        let mut entrant = self.entries[index].entrant.clone();
        if entrant.player.kind == PlayerKind::Bot {
            let earlier = self.entries[..index].iter();
            let copies = earlier.filter(|entry| entry.entrant.player == entrant.player).count();
            if copies > 0 {
                entrant.player.name = format!("{} {}", entrant.player.name, copies + 1);
            }
        }
        entrant
    }
}

fn ending_of(duel: &Duel, status: EventStatus) -> Option<DuelEnding> {
    let unfinished = (status == EventStatus::Closed).then_some(Outcome::Void);
    Some(match duel.outcome.or(unfinished)? {
        Outcome::Decided(DuelResult::Win(_)) => DuelEnding::Win,
        Outcome::Decided(DuelResult::Draw) => DuelEnding::Draw,
        Outcome::Decided(DuelResult::WinByForfeit(_) | DuelResult::DoubleForfeit) => {
            DuelEnding::Forfeit
        }
        Outcome::Bye => DuelEnding::Bye,
        Outcome::Void => DuelEnding::Void,
    })
}
