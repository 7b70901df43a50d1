//! An event's standings, as they are reported.

use snake_game::{Accounts, Entrant, EntrantId};
use snake_shared::{
    ids::GameId,
    wire::{EventReport, EventStatus, OwnEntry, Player, Standing},
};

use crate::event::{Event, Format};

/// An event's report, with the entrant of each row of its standings.
#[derive(Clone, Debug)]
pub struct Table {
    pub report: EventReport,
    entrants: Vec<EntrantId>,
}

/// One entrant's result, before it has the entrant's current name.
pub(crate) struct Row {
    pub entrant: Entrant,
    pub place: u32,
    pub score: u32,
    pub steps: Option<u32>,
    pub attempts: Option<u32>,
    pub record: Option<[u32; 3]>,
    pub game_id: Option<GameId>,
}

impl Row {
    pub fn new(entrant: Entrant, score: u32) -> Self {
        Self { entrant, place: 0, score, steps: None, attempts: None, record: None, game_id: None }
    }

    fn into_standing(self, accounts: &Accounts) -> Standing {
        let Self { entrant, place, score, steps, attempts, record, game_id } = self;
        let mut player = entrant.player;
        accounts.refresh_name(&mut player);
        let Player { kind, name, player_id, .. } = player;
        Standing { place, name, score, kind, player_id, steps, attempts, record, game_id }
    }
}

/// Numbers sorted rows from 1. `merit` takes a row's index, and rows that are equal in it share a
/// place.
pub(crate) fn assign_places<T: PartialEq>(rows: &mut [Row], merit: impl Fn(usize) -> T) {
    for index in 0..rows.len() {
        let ties = index > 0 && merit(index) == merit(index - 1);
        rows[index].place = if ties { rows[index - 1].place } else { index as u32 + 1 };
    }
}

impl Event {
    pub fn table(&self, accounts: &Accounts, now_ms: i64) -> Table {
        let status = self.status_at(now_ms);
        let is_closed = status == EventStatus::Closed;
        let (rows, attempts, league) = match &self.format {
            Format::Race(race) => (race.rows(), Some(race.attempts_allowed), None),
            Format::League(league) => {
                let (rows, report) = league.report(status);
                (rows, None, Some(report))
            }
        };
        let ms_left = self.closes_at.filter(|_| !is_closed).map(|at| at.abs_diff(now_ms));
        let entrants = rows.iter().map(|row| row.entrant.id.clone()).collect();
        Table {
            entrants,
            report: EventReport {
                name: self.name.clone(),
                title: self.title.clone(),
                format: self.format.kind(),
                status,
                mode: self.rules,
                allow: self.allowed_methods.clone(),
                attempts,
                seconds_left: ms_left.map(|ms| ms.div_ceil(1000) as u32),
                seed: (is_closed && league.is_none()).then_some(self.seed),
                league,
                standings: rows.into_iter().map(|row| row.into_standing(accounts)).collect(),
            },
        }
    }

    /// Where `entrant` stands in this event, whose table is `table`. The streak is left at 0.
    pub fn own_entry(&self, table: &Table, entrant: &EntrantId) -> OwnEntry {
        let row = table.entrants.iter().position(|id| id == entrant);
        let used = row.and_then(|row| table.report.standings[row].attempts).unwrap_or(0);
        let is_closed = table.report.status == EventStatus::Closed;
        let allowed = if is_closed { 0 } else { table.report.attempts.unwrap_or(0) };
        let duel = self.league().ok().and_then(|league| league.open_duel_of(entrant));
        OwnEntry {
            row,
            attempts_left: allowed.saturating_sub(used),
            streak: 0,
            room: duel.filter(|_| !is_closed).and_then(|duel| duel.room.clone()),
        }
    }
}
