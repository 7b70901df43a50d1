//! Seat keys and host keys. Each is `GAME_ID.SECRET`, so that a key alone finds its room.

pub fn new(game_id: &str, secret: &str) -> String {
    format!("{game_id}.{secret}")
}

/// The id of the game that `key` claims to belong to, unless it is no key at all.
pub fn game_of_key(key: &str) -> Option<&str> {
    key.split_once('.').map(|(game_id, _)| game_id)
}

pub fn secret_of(key: &str) -> Option<&str> {
    key.split_once('.').map(|(_, secret)| secret)
}
