//! What the relay keeps in memory about its players.
//!
//! The [`Directory`] has their accounts, and the [`SeatRegistry`] has their seats in all rooms.
//! Joining is in `relay::registration`, and the rules of access are in `snake_game::permission`.

mod directory;
mod seat_registry;

use snake_game::KeyHash;
use snake_shared::ids::PlayerKey;
use snake_system::random;

pub use self::{
    directory::Directory,
    seat_registry::{PostedSeats, SeatRegistry},
};

/// A new key, and the hash under which it is stored.
pub fn new_key() -> (PlayerKey, KeyHash) {
    let key = PlayerKey::new(&random::secret());
    let hash = KeyHash::of(&key);
    (key, hash)
}

/// A new join code. It is short enough to type, because guesses are rate-limited.
pub fn new_join_code() -> String {
    random::id()
}
