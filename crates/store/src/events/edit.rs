//! The changes to an event that no game makes.

use rusqlite::{Connection, params};
use snake_events::{Entry, Event, Format, NextStep, Outcome, Pairing};
use snake_game::{EntrantId, refusal::Refusal};
use snake_shared::{
    ids::EventName,
    wire::{EventFormat, EventStatus},
};
use snake_system::{clock::unix_ms, random};

use super::{IS_BY_REMOVED_PLAYER, results::add_attempt};
use crate::{
    StoreError,
    column::{EnumText, Json},
    json::{OutcomeJson, PlayerJson, SettingsJson},
    read::Reader,
};

/// A change to the events. It is checked in the transaction that makes it, because the relay and
/// `snake-mcp events` both write.
#[derive(Clone, Debug)]
pub enum EventEdit {
    Create(Box<Event>),
    Enter(EventName, Entry),
    Withdraw(EventName, EntrantId),
    /// Makes a league's draw. A race needs no start, so this leaves an open one as it is.
    Start(EventName),
    /// Does what a running league does next: it schedules its next duels, or closes.
    Advance(EventName),
    Close(EventName),
    /// Forgets a closed event. Its games stay, and `games prune` no longer keeps them.
    Delete(EventName),
}

impl EventEdit {
    /// Makes the change, or returns why the event does not allow it.
    pub(crate) fn apply(&self, db: &Connection) -> Result<Result<(), Refusal>, StoreError> {
        match self.try_apply(db) {
            Ok(()) => Ok(Ok(())),
            Err(EditError::Refused(refusal)) => Ok(Err(refusal)),
            Err(EditError::Store(error)) => Err(error),
        }
    }

    /// Every check comes before the first write.
    fn try_apply(&self, db: &Connection) -> Result<(), EditError> {
        let store = Reader(db);
        let load = |name: &EventName| {
            Ok::<_, EditError>(store.event(name)?.ok_or_else(|| Refusal::no_event(name))?)
        };
        match self {
            Self::Create(event) if store.event_settings(&event.name)?.is_some() => {
                Err(Refusal::EventExists(event.name.clone()).into())
            }
            Self::Create(event) => Ok(create(db, event)?),
            Self::Enter(name, entry) => {
                load(name)?.check_entry(entry)?;
                Ok(add_entry(db, name, entry)?)
            }
            Self::Withdraw(name, entrant) => {
                load(name)?.check_entries_are_open()?;
                let delete = "DELETE FROM entries WHERE event = ? AND entrant = ?";
                Ok(db.execute(delete, [name.as_str(), &entrant.0]).map(drop)?)
            }
            Self::Start(name) => start(db, &load(name)?),
            Self::Advance(name) => advance(db, &load(name)?),
            Self::Close(name) => Ok(close(db, &load(name)?.name)?),
            Self::Delete(name) => delete(db, &load(name)?),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum EditError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<rusqlite::Error> for EditError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.into())
    }
}

fn create(db: &Connection, event: &Event) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![
            event.name.as_str(),
            event.title,
            EnumText(event.rules),
            event.seed.get().cast_signed(),
            Json(SettingsJson::from(event)),
            EnumText(event.saved_status),
            event.closes_at,
        ],
    )?;
    if let Format::Race(race) = &event.format {
        race.attempts.iter().try_for_each(|attempt| add_attempt(db, &event.name, attempt))?;
    }
    Ok(())
}

fn add_entry(db: &Connection, event: &EventName, entry: &Entry) -> rusqlite::Result<()> {
    db.prepare_cached(
        "INSERT INTO entries SELECT ?1, coalesce(max(number) + 1, 0), ?2, ?3, ?4
         FROM entries WHERE event = ?1",
    )?
    .execute(params![
        event.as_str(),
        entry.entrant.id.0,
        Json(PlayerJson::from(entry.entrant.player.clone())),
        EnumText(entry.method),
    ])
    .map(drop)
}

fn start(db: &Connection, event: &Event) -> Result<(), EditError> {
    if event.format.kind() == EventFormat::Race {
        return Ok(event.refuse_once_closed(unix_ms())?);
    }
    let entries = event.draw()?;
    db.execute("DELETE FROM entries WHERE event = ?", [event.name.as_str()])?;
    entries.iter().try_for_each(|entry| add_entry(db, &event.name, entry))?;
    Ok(set_status(db, &event.name, EventStatus::Running)?)
}

fn advance(db: &Connection, event: &Event) -> Result<(), EditError> {
    match event.next_step(&Reader(db).accounts()?, unix_ms()) {
        NextStep::Schedule(duels) => {
            for (pairing, outcome) in duels {
                add_duel(db, &event.name, pairing, outcome)?;
            }
        }
        NextStep::Close => close(db, &event.name)?,
        NextStep::Wait | NextStep::PauseUntil(_) => {}
    }
    Ok(())
}

/// A duel's room has a random name, so that no player can have claimed it.
fn add_duel(
    db: &Connection,
    event: &EventName,
    Pairing { round, first, second }: Pairing,
    outcome: Option<Outcome>,
) -> rusqlite::Result<()> {
    db.prepare_cached(
        "INSERT INTO duels (event, number, round, first, second, room, outcome)
         SELECT ?1, coalesce(max(number) + 1, 0), ?2, ?3, ?4, ?5, ?6 FROM duels WHERE event = ?1",
    )?
    .execute(params![
        event.as_str(),
        round,
        first as u32,
        second.map(|second| second as u32),
        outcome.is_none().then(|| format!("duel-{}", random::id())),
        outcome.map(|outcome| Json(OutcomeJson::from(outcome))),
    ])
    .map(drop)
}

fn close(db: &Connection, name: &EventName) -> rusqlite::Result<()> {
    for table in ["attempts", "entries"] {
        let delete = format!("DELETE FROM {table} WHERE event = ? AND {IS_BY_REMOVED_PLAYER}");
        db.execute(&delete, [name.as_str()])?;
    }
    set_status(db, name, EventStatus::Closed)
}

fn set_status(db: &Connection, name: &EventName, status: EventStatus) -> rusqlite::Result<()> {
    let update = "UPDATE events SET status = ? WHERE name = ?";
    db.execute(update, params![EnumText(status), name.as_str()]).map(drop)
}

fn delete(db: &Connection, event: &Event) -> Result<(), EditError> {
    let name = &event.name;
    if event.status_at(unix_ms()) != EventStatus::Closed {
        return Err(
            Refusal::BadArgument(format!("Close the event {name} before deleting it.")).into()
        );
    }
    for table in ["attempts", "entries", "duels"] {
        db.execute(&format!("DELETE FROM {table} WHERE event = ?"), [name.as_str()])?;
    }
    Ok(db.execute("DELETE FROM events WHERE name = ?", [name.as_str()]).map(drop)?)
}
