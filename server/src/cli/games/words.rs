//! Phrases that the `games` commands share.

use crate::refusal::excerpt;

/// "1 game", or "2 games".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn no_such_game(game_id: &str) -> String {
    format!("no saved game has the id \"{}\": `snake-mcp games list` names them", excerpt(game_id))
}
