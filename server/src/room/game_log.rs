//! The debug log's lines about games.

use crate::game::RoomGame;

/// Logs a game's start or end, if one lies between `before` and `after`.
pub fn log_change(before: &RoomGame, after: &RoomGame) {
    let (state, position) = (after.state(), after.position());
    let (room, game_id) = (state.room.as_str(), state.game_id.as_deref());
    let is_new = state.game_id != before.state().game_id;
    if is_new {
        let (width, height) = (position.size.width(), position.size.height());
        tracing::debug!(room, game_id, rules = ?position.rules, width, height, "game started");
    }
    if let Some(reason) = position.end_reason.filter(|_| is_new || !before.position().is_over()) {
        let (turn, score) = (position.turn, position.score());
        tracing::debug!(room, game_id, ?reason, turn, score, "game ended");
    }
}
