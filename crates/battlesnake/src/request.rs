//! The body of every request to a bot.

use serde_json::{Value, json};
use snake_shared::{
    engine::Cell,
    wire::{RoomState, WEBHOOK_TIMEOUT_MS},
};

/// The match as the snake `you` sees it. `latencies` holds how many milliseconds each snake took
/// over its previous move.
pub fn body(state: &RoomState, you: usize, latencies: &[u32]) -> Value {
    let position = &state.position;
    // Battlesnake's origin is the bottom left corner, and the board's is the top left.
    let point = |cell: &Cell| json!({"x": cell.x, "y": position.board.height() - 1 - cell.y});
    let describe = |index: usize| {
        let snake = &position.snakes[index];
        let seat = state.seats().get(index);
        json!({
            "id": format!("snake-{index}"),
            "name": state.player_of(index).map_or("", |player| &player.name),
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
            "ruleset": ruleset(),
            "map": "standard",
            "timeout": WEBHOOK_TIMEOUT_MS,
            "source": "custom",
        },
        "turn": position.turn,
        "board": {
            "height": position.board.height(),
            "width": position.board.width(),
            "food": position.food.iter().map(point).collect::<Vec<_>>(),
            "hazards": [],
            "snakes": position.living().map(|(index, _)| describe(index)).collect::<Vec<_>>(),
        },
        "you": describe(you),
    })
}

/// Battlesnake's description of its standard rules.
fn ruleset() -> Value {
    json!({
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
    })
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction, Position, Ruleset, Size, Snake};

    use super::*;

    #[test]
    fn the_board_is_flipped_and_you_are_one_of_its_snakes() {
        let snake = |x| Snake::new(vec![Cell::new(x, 0), Cell::new(x, 1)], Direction::Up);
        let snakes = vec![snake(2), snake(5)];
        let position = Position::new(Ruleset::ARENA, Size::ARENA, snakes, vec![Cell::new(7, 10)]);
        let body = body(&RoomState { position, ..RoomState::empty("main") }, 1, &[12, 34]);
        let cases = [
            ("/board/height", json!(11)),
            ("/board/food", json!([{ "x": 7, "y": 0 }])),
            ("/board/snakes/0/latency", json!("12")),
            ("/board/snakes/1", body["you"].clone()),
            ("/you/id", json!("snake-1")),
            ("/you/head", json!({ "x": 5, "y": 10 })),
            ("/you/body", json!([{ "x": 5, "y": 10 }, { "x": 5, "y": 9 }])),
            ("/you/length", json!(2)),
            ("/game/ruleset/name", json!("standard")),
        ];
        for (pointer, expected) in cases {
            assert_eq!(body.pointer(pointer), Some(&expected), "{pointer}");
        }
    }
}
