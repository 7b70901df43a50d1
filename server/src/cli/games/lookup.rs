//! Messages that the `games` commands share.

use snake_game::refusal::excerpt;
use snake_shared::ids::GameId;

pub fn no_such_game(game_id: &GameId) -> String {
    format!(
        "no saved game has the id \"{}\": `snake-mcp games list` names them",
        excerpt(game_id.as_str())
    )
}
