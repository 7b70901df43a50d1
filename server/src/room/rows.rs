//! Between a room's game and the store's rows.

use snake_game::{Origin, Restoration, RoomGame, Snapshot};
use snake_shared::wire::Step;
use snake_store::{Fault, GameRow, GameUpdate};
use snake_system::clock::unix_ms;

/// The game of `row`, before its first turn.
pub fn begin_restoring(row: &GameRow) -> Result<Restoration, Fault> {
    let snapshot = Snapshot {
        room: row.room.clone(),
        game_id: row.game_id.clone(),
        origin: Origin {
            seed: row.seed,
            seed_chosen: row.seed_chosen,
            start: row.start.clone(),
            started_at: row.started_at,
        },
        players: row.players.clone(),
        end_reason: row.end_reason,
        live: serde_json::from_str(&row.live).map_err(|error| row.fault(error))?,
    };
    Restoration::new(snapshot, row.start_position()?, unix_ms()).map_err(|damage| row.fault(damage))
}

/// The update that saves `game`, whose latest `new_turns` the store does not have yet.
pub fn update(game: &RoomGame, new_turns: Vec<Step>) -> GameUpdate {
    let Snapshot { room, game_id, origin, players, end_reason, live } = game.snapshot(unix_ms());
    let (Origin { seed, seed_chosen, start, started_at }, position) = (origin, game.position());
    GameUpdate {
        new_turns,
        standing: game.standing(),
        row: GameRow {
            game_id,
            room,
            rules: position.rules,
            size: position.board.size(),
            snakes: position.snakes.len() as u8,
            seed,
            seed_chosen,
            start,
            started_at,
            players,
            turn: position.turn,
            score: position.score(),
            has_clock: game.has_clock(),
            live: serde_json::to_string(&live).unwrap_or_default(),
            end_reason,
        },
    }
}
