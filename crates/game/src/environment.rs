//! The inputs that a command takes from outside the game.

use std::sync::Arc;

use snake_shared::{engine::Seed, ids::GameId};

use crate::accounts::Accounts;

/// The clock, the source of randomness, the bots and the players. Tests supply a deterministic one.
pub trait Environment: Sync {
    /// The Unix time in milliseconds.
    fn now_ms(&self) -> i64;
    fn new_game_id(&self) -> GameId;
    /// The unguessable part of a new seat key or host key.
    fn new_secret(&self) -> String;
    fn new_seed(&self) -> Seed;
    /// The bots that a match can seat.
    fn bot_names(&self) -> &[String];
    /// Whether the bot runs inside the relay. Any other is a webhook, which needs longer turns.
    fn is_built_in_bot(&self, name: &str) -> bool;
    /// The players who have joined, as they are now.
    fn accounts(&self) -> Arc<Accounts>;
}
