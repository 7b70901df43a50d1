//! Finding a saved game by the id that the user typed.

use anyhow::Context;
use snake_game::refusal::excerpt;
use snake_shared::{ids::GameId, record::Record, wire::GameSummary};
use snake_store::admin::{Access, StoreAdmin};

use crate::election::{folder::Folder, maintenance};

/// Reads a game's export from the store, whether or not a relay is running.
pub fn saved_game(folder: &Folder, game_id: &GameId) -> anyhow::Result<Record> {
    let store = maintenance::open_store(folder, Access::Read)?.admin;
    store.read(|store| store.export(game_id))?.with_context(|| no_such_game(game_id))
}

pub fn summary(store: &StoreAdmin, game_id: &GameId) -> anyhow::Result<GameSummary> {
    store.read(|store| store.summary(game_id))?.with_context(|| no_such_game(game_id))
}

fn no_such_game(game_id: &GameId) -> String {
    format!(
        "no saved game has the id \"{}\": `snake-mcp games list` names them",
        excerpt(game_id.as_str())
    )
}
