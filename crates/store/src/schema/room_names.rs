//! Part of the migration to version 2, which normalises room names to Unicode NFC.
//!
//! In version 1, "café" with a composed letter and with a combining accent were two rooms.

use rusqlite::{Connection, OptionalExtension, params};
use snake_shared::names::RoomName;

/// How much of a room's name is kept before a suffix such as `-2`.
const STEM_CHARS: usize = 28;

/// A room's latest game. When two rooms merge, the greater of their games stays: a running game
/// beats a finished one, and otherwise the newer game wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LatestGame {
    is_running: bool,
    id: i64,
}

/// Gives each room its canonical name. If two running games would share one, the older moves to
/// `NAME-2`.
pub fn compose(db: &Connection) -> rusqlite::Result<()> {
    let mut names = db.prepare("SELECT name FROM rooms")?;
    let names: Vec<String> = names.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for name in names {
        let composed = RoomName::parse(&name).ok().filter(|room| room.as_str() != name);
        let Some(composed) = composed else { continue };
        let latest = [take_latest(db, &name)?, take_latest(db, composed.as_str())?];
        let mut games: Vec<_> = latest.into_iter().flatten().collect();
        games.sort();
        if let Some(keeper) = games.pop() {
            move_to_room(db, keeper, composed.as_str())?;
        }
        if let Some(other) = games.pop().filter(|game| game.is_running) {
            move_to_room(db, other, &unused_name(db, &composed)?)?;
        }
    }
    Ok(())
}

/// Removes a room, and returns the game that it had.
fn take_latest(db: &Connection, room: &str) -> rusqlite::Result<Option<LatestGame>> {
    let query = "SELECT end_reason IS NULL, id FROM rooms JOIN games ON id = game WHERE name = ?";
    let read =
        |row: &rusqlite::Row<'_>| Ok(LatestGame { is_running: row.get(0)?, id: row.get(1)? });
    let latest = db.query_one(query, [room], read).optional()?;
    db.execute("DELETE FROM rooms WHERE name = ?", [room])?;
    Ok(latest)
}

fn move_to_room(db: &Connection, game: LatestGame, room: &str) -> rusqlite::Result<()> {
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
