//! Playing games through the tools, to set a test up.

use serde_json::{Value, json};
use snake_solver::puzzle::Puzzle;

use super::Api;

impl Api {
    /// Starts a classic game whose seed is random, and so ranked, but whose first food lies beyond
    /// the 12×12 corner in which the snake starts. A test's fixed moves then cannot eat by chance.
    pub async fn start_with_food_out_of_reach(&self, arguments: Value) -> Value {
        loop {
            let state = self.call("start_game", arguments.clone()).await;
            if ["x", "y"].iter().all(|axis| state["food"][0][axis].as_u64().unwrap() >= 12) {
                return state;
            }
        }
    }

    pub async fn step(&self, direction: &str) -> Value {
        self.call("move_step", json!({"direction": direction})).await
    }

    /// Starts a game with the arguments `start`, eats one food, and returns the final state.
    pub async fn play_game(&self, start: Value) -> Value {
        self.call("start_game", start).await;
        self.eat("main").await;
        self.call("end_game", json!({})).await
    }

    /// Has `player` open a match against a bot and forfeit after one turn. Returns the final state.
    pub async fn lose_match(&self, player: &str) -> Value {
        let opened = self.call("start_match", json!({"bots": ["greedy"]})).await;
        let seated =
            self.call("join_match", json!({"room": opened["room"], "player": player})).await;
        self.call("move_step", json!({"seat": seated["seat"], "direction": seated["direction"]}))
            .await;
        self.call("end_game", json!({"host_key": opened["host_key"]})).await
    }

    /// Plays puzzle 3 into its trap, and returns the final state. The move "right" loses the game
    /// on turn 0, and the snake dies on turn 6.
    pub async fn fail_puzzle(&self, room: &str) -> Value {
        self.call("start_game", json!({"room": room, "puzzle": 3, "player": "Ada"})).await;
        let mut state = Value::Null;
        let trap = Puzzle::numbered(3).traps.into_iter().max_by_key(Vec::len).unwrap();
        for (turn, direction) in trap.iter().chain(trap.last()).enumerate() {
            let note = (turn == 0).then_some("这边宽敞");
            let step = json!({"room": room, "direction": direction, "note": note});
            state = self.call("move_step", step).await;
        }
        state
    }

    /// Steers the room's snake to its next food.
    pub async fn eat(&self, room: &str) -> Value {
        let mut state = self.call("get_state", json!({"room": room})).await;
        let score = state["score"].clone();
        while state["score"] == score {
            let direction = toward_food(&state);
            state = self.call("move_step", json!({"room": room, "direction": direction})).await;
        }
        state
    }
}

/// The safe move that gets nearest to the first food.
pub fn toward_food(state: &Value) -> String {
    let gap = |axis: &str| {
        state["food"][0][axis].as_i64().unwrap() - state["snake"][0][axis].as_i64().unwrap()
    };
    let gain = |direction: &&str| match *direction {
        "up" => -gap("y"),
        "down" => gap("y"),
        "left" => -gap("x"),
        _ => gap("x"),
    };
    let safe = state["safe_moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    safe.max_by_key(gain).unwrap_or(state["direction"].as_str().unwrap()).to_owned()
}

/// The move that makes `turn` when a new classic snake circles a square of 40 cells. The snake
/// survives that even if it eats by chance on the way.
pub fn circling(turn: u64) -> &'static str {
    ["right", "down", "left", "up"][((turn - 1) / 10 % 4) as usize]
}
