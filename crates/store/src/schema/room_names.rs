//! Version 1 had two rooms for "café": with the accent in the letter, and with it apart.

use rusqlite::{Connection, OptionalExtension, params};
use snake_shared::names::RoomName;

/// Room for a suffix such as `-2`.
const STEM_CHARS: usize = 28;

/// A room's latest game. Of two, the greater keeps the room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Latest {
    is_running: bool,
    id: i64,
}

/// Gives each room its one spelling. Where two running games meet, the older moves to `NAME-2`.
pub fn compose(db: &Connection) -> rusqlite::Result<()> {
    let mut names = db.prepare("SELECT name FROM rooms")?;
    let names: Vec<String> = names.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for name in names {
        let composed = RoomName::parse(&name).ok().filter(|it| it.as_str() != name);
        let Some(composed) = composed else { continue };
        let mut games = Vec::from_iter(take_latest(db, &name)?);
        games.extend(take_latest(db, composed.as_str())?);
        games.sort();
        if let Some(keeper) = games.pop() {
            place(db, keeper, composed.as_str())?;
        }
        if let Some(other) = games.pop().filter(|game| game.is_running) {
            place(db, other, &unused_name(db, &composed)?)?;
        }
    }
    Ok(())
}

fn take_latest(db: &Connection, room: &str) -> rusqlite::Result<Option<Latest>> {
    let query = "SELECT end_reason IS NULL, id FROM rooms JOIN games ON id = game WHERE name = ?";
    let read = |row: &rusqlite::Row<'_>| Ok(Latest { is_running: row.get(0)?, id: row.get(1)? });
    let latest = db.query_one(query, [room], read).optional()?;
    db.execute("DELETE FROM rooms WHERE name = ?", [room])?;
    Ok(latest)
}

fn place(db: &Connection, game: Latest, room: &str) -> rusqlite::Result<()> {
    db.execute("INSERT INTO rooms VALUES (?, ?)", params![room, game.id])?;
    db.execute("UPDATE games SET room = ? WHERE id = ?", params![room, game.id]).map(drop)
}

fn unused_name(db: &Connection, room: &RoomName) -> rusqlite::Result<String> {
    let mut is_used = db.prepare("SELECT 1 FROM rooms WHERE name = ?")?;
    let mut number = 2;
    loop {
        let name = format!("{:.STEM_CHARS$}-{number}", room.as_str());
        if !is_used.exists([&name])? {
            return Ok(name);
        }
        number += 1;
    }
}
