//! The log lines about games.

use serde_json::json;
use snake_game::{RoomGame, secret::redacted};
use snake_shared::ids::GameId;

/// Logs any start of a game, absence of a bot or end of a game between `before` and `after`.
pub fn log_change(before: &RoomGame, after: &RoomGame) {
    let state = after.state();
    let position = after.position();
    let is_new = state.game_id != before.state().game_id;
    if is_new {
        tracing::debug!(
            room = redacted(&state.room),
            game_id = state.game_id.as_ref().map(GameId::as_str),
            rules = json!(position.rules).as_str(),
            width = position.board.width(),
            height = position.board.height(),
            "game started"
        );
    }
    for bot in after.absent_bots().skip(before.absent_bots().count()) {
        tracing::warn!(
            room = redacted(&state.room),
            game_id = state.game_id.as_ref().map(GameId::as_str),
            bot = bot.name,
            "a bot cannot be reached, so it loses its moves and is not rated: check its --bot"
        );
    }
    if position.is_over() && (is_new || !before.position().is_over()) {
        tracing::debug!(
            room = redacted(&state.room),
            game_id = state.game_id.as_ref().map(GameId::as_str),
            reason = json!(position.end_reason).as_str(),
            turn = position.turn,
            score = position.score(),
            "game ended"
        );
    }
}
