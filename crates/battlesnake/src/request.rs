//! The body of every request to a bot.

use serde_json::{Value, json};
use snake_shared::{
    engine::Cell,
    wire::{RoomState, WEBHOOK_TIMEOUT_MS},
};

/// The match as the snake `you` sees it. `latencies` has the milliseconds of each one's last answer.
pub fn body(state: &RoomState, you: usize, latencies: &[u32]) -> Value {
    let game = &state.position;
    let point = |cell: &Cell| json!({"x": cell.x, "y": game.board.height() - 1 - cell.y});
    let describe = |index: usize| {
        let snake = &game.snakes[index];
        let seat = state.seats().get(index);
        json!({
            "id": format!("snake-{index}"),
            "name": seat.and_then(|seat| seat.player.as_ref()).map_or("", |player| &player.name),
            "health": snake.health,
            "body": snake.body.iter().map(point).collect::<Vec<_>>(),
            "latency": latencies.get(index).unwrap_or(&0).to_string(),
            "head": point(&snake.head()),
            "length": snake.body.len(),
            "shout": seat.and_then(|seat| seat.note.as_deref()).unwrap_or_default(),
            "squad": "",
            "customizations": {"color": "#888888", "head": "default", "tail": "default"},
        })
    };
    json!({
        "game": {
            "id": state.game_id,
            "ruleset": {
                "name": "standard",
                "version": concat!("v", env!("CARGO_PKG_VERSION")),
                "settings": {
                    "foodSpawnChance": 15,
                    "minimumFood": 1,
                    "hazardDamagePerTurn": 0,
                    "hazardMap": "",
                    "hazardMapAuthor": "",
                    "royale": {"shrinkEveryNTurns": 0},
                    "squad": {
                        "allowBodyCollisions": false,
                        "sharedElimination": false,
                        "sharedHealth": false,
                        "sharedLength": false,
                    },
                },
            },
            "map": "standard",
            "timeout": WEBHOOK_TIMEOUT_MS,
            "source": "custom",
        },
        "turn": game.turn,
        "board": {
            "height": game.board.height(),
            "width": game.board.width(),
            "food": game.food.iter().map(point).collect::<Vec<_>>(),
            "hazards": [],
            "snakes": game.living().map(|(index, _)| describe(index)).collect::<Vec<_>>(),
        },
        "you": describe(you),
    })
}
