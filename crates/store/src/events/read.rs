//! The queries for events.

use rusqlite::{Row, named_params, types::FromSqlError};
use snake_events::{Attempt, Duel, Entry, Event, Format, Pairing};
use snake_game::{Entrant, EntrantId};
use snake_shared::{
    engine::Seed,
    ids::{EventName, GameId},
    wire::{EventList, EventSummary},
};
use snake_system::clock::unix_ms;

use super::{IS_BY_REMOVED_PLAYER, IS_CLOSED};
use crate::{
    StoreError,
    column::{EnumText, Json},
    json::{OutcomeJson, PlayerJson, SettingsJson},
    read::Reader,
};

/// A game that is still running although its event has closed.
pub struct UnfinishedGame {
    pub room: String,
    pub game_id: GameId,
    pub is_match: bool,
}

impl Reader<'_> {
    /// An event, with all its attempts, or its entries and duels.
    pub fn event(self, name: &EventName) -> Result<Option<Event>, StoreError> {
        let Some(mut event) = self.event_settings(name)? else { return Ok(None) };
        let name = [name.as_str()];
        let counted = format!("WHERE event = ? AND NOT {IS_BY_REMOVED_PLAYER}");
        match &mut event.format {
            Format::Race(race) => {
                let query = format!("SELECT * FROM attempts {counted} ORDER BY rowid");
                race.attempts = self.all(&query, name, decode_attempt)?;
            }
            Format::League(league) => {
                let query = format!("SELECT * FROM entries {counted} ORDER BY number");
                league.entries = self.all(&query, name, decode_entry)?;
                let query = "SELECT * FROM duels WHERE event = ? ORDER BY number";
                league.duels =
                    self.all(query, name, |row| decode_duel(row, league.entries.len()))?;
            }
        }
        Ok(Some(event))
    }

    /// An event as if nothing had happened in it. This takes the same time however large it is.
    pub fn event_settings(self, name: &EventName) -> Result<Option<Event>, StoreError> {
        self.optional("SELECT * FROM events WHERE name = ?", [name.as_str()], decode_event)
    }

    /// The operator's events, newest first. The daily challenges are left out.
    pub fn events(self) -> Result<EventList, StoreError> {
        let counted = format!("WHERE event = name AND NOT {IS_BY_REMOVED_PLAYER}");
        let query = format!(
            "SELECT *, (SELECT count(DISTINCT entrant) FROM attempts {counted})
                + (SELECT count(*) FROM entries {counted}) AS entrants
            FROM events WHERE name NOT LIKE ? || '%' ORDER BY rowid DESC"
        );
        let events = self.all(&query, [EventName::DAILY_PREFIX], |row| {
            let event = decode_event(row)?;
            Ok(EventSummary {
                format: event.format.kind(),
                status: event.status_at(unix_ms()),
                name: event.name,
                title: event.title,
                entrants: row.get("entrants")?,
            })
        })?;
        Ok(EventList { events })
    }

    /// The [settings](Self::event_settings) of each event that has not been marked as closed.
    pub fn unclosed_events(self) -> Result<Vec<Event>, StoreError> {
        self.all("SELECT * FROM events WHERE status != 'closed'", [], decode_event)
    }

    pub fn games_of_closed_events(self) -> Result<Vec<UnfinishedGame>, StoreError> {
        let query = "SELECT games.room, game_id, is_match
            FROM (SELECT event, game_id, FALSE AS is_match FROM attempts WHERE NOT is_over
                UNION ALL SELECT event, game_id, TRUE FROM duels WHERE outcome IS NULL)
            CROSS JOIN events ON name = event AND status = 'closed'
            CROSS JOIN games USING (game_id)";
        self.all(query, [], |row| {
            let (room, game_id, is_match): (String, String, bool) = row.try_into()?;
            Ok(UnfinishedGame { room, game_id: game_id.into(), is_match })
        })
    }

    /// The races at which `entrant` has made an attempt.
    pub fn races_of(self, entrant: &EntrantId) -> Result<Vec<EventName>, StoreError> {
        let query = "SELECT DISTINCT event FROM attempts WHERE entrant = ?";
        self.all(query, [&entrant.0], |row| row.get::<_, String>(0).map(Into::into))
    }

    /// The race at which a game is an attempt, while that is open and its seed is therefore secret.
    pub fn open_race_of(self, game_id: &GameId) -> Result<Option<EventName>, StoreError> {
        // Migrations and `snake-mcp games` export the games of stores from before version 9.
        if !self.0.table_exists(None, "attempts")? {
            return Ok(None);
        }
        let query = format!(
            "SELECT name FROM attempts JOIN events ON name = event
             WHERE game_id = :game_id AND NOT {IS_CLOSED}"
        );
        let params = named_params! {":game_id": game_id.as_str(), ":now": unix_ms()};
        self.optional(&query, params, |row| row.get::<_, String>(0).map(Into::into))
    }
}

fn decode_event(row: &Row<'_>) -> rusqlite::Result<Event> {
    let Json(SettingsJson { allow, format }) = row.get("settings")?;
    Ok(Event {
        name: row.get::<_, String>("name")?.into(),
        title: row.get("title")?,
        rules: row.get::<_, EnumText<_>>("rules")?.0,
        seed: Seed::from_bits(row.get::<_, i64>("seed")?.cast_unsigned()),
        allowed_methods: allow,
        saved_status: row.get::<_, EnumText<_>>("status")?.0,
        closes_at: row.get("closes_at")?,
        format: format.into(),
    })
}

fn decode_entrant(row: &Row<'_>) -> rusqlite::Result<Entrant> {
    let Json::<PlayerJson>(player) = row.get("player")?;
    Ok(Entrant { id: EntrantId(row.get("entrant")?), player: player.into() })
}

fn decode_attempt(row: &Row<'_>) -> rusqlite::Result<Attempt> {
    Ok(Attempt {
        entrant: decode_entrant(row)?,
        game_id: row.get::<_, Option<String>>("game_id")?.map(Into::into),
        score: row.get("score")?,
        steps: row.get("steps")?,
    })
}

fn decode_entry(row: &Row<'_>) -> rusqlite::Result<Entry> {
    Ok(Entry { entrant: decode_entrant(row)?, method: row.get::<_, EnumText<_>>("method")?.0 })
}

/// The entrants' numbers are checked, so that a damaged row cannot make the rules panic.
fn decode_duel(row: &Row<'_>, entries: usize) -> rusqlite::Result<Duel> {
    let entry = |number: u32| match number as usize {
        index if index < entries => Ok(index),
        _ => Err(FromSqlError::OutOfRange(number.into())),
    };
    let outcome: Option<Json<OutcomeJson>> = row.get("outcome")?;
    Ok(Duel {
        pairing: Pairing {
            round: row.get("round")?,
            first: entry(row.get("first")?)?,
            second: row.get::<_, Option<u32>>("second")?.map(entry).transpose()?,
        },
        room: row.get("room")?,
        game_id: row.get::<_, Option<String>>("game_id")?.map(Into::into),
        outcome: outcome.map(|Json(outcome)| outcome.into()),
        decided_at: row.get("decided_at")?,
    })
}
