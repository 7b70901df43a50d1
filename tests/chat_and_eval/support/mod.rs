//! What the tests share: a way to run the binary, and mocks of everything that it talks to.

mod bots;
mod home;
mod http;
mod lineup;
mod model;
mod notes;
mod process;
mod proxies;
mod skill;

use std::time::Duration;

use serde_json::Value;
use snake_shared::engine::{Direction, Position, Seed, Size};
use snake_solver::autopilot::Autopilot;

pub use self::{
    bots::Bots,
    home::{BINARY, Home},
    http::{get, serve},
    lineup::Lineup,
    model::{APIS, Answer, Api, KEY, Model, Received, call, chunks, say},
    notes::{NOTES_KEY, Notes},
    process::{Finished, Running},
    proxies::{one_connection_at_a_time, one_request_at_a_time, socks_proxy_to},
    skill::{Skill, longest_life},
};

/// The limit on every wait. Only a test that hangs reaches it.
const TIMEOUT: Duration = Duration::from_secs(600);

/// Waits until `condition` holds.
#[cfg_attr(not(unix), expect(dead_code, reason = "only the tests of signals call it"))]
pub async fn eventually(mut condition: impl AsyncFnMut() -> bool) {
    let poll = async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(TIMEOUT, poll).await.unwrap();
}

/// The items of a JSON array, or none if `value` is anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The autopilot's first `steps` moves on the standard board, and the position after them.
pub fn good_moves(seed: u64, steps: usize) -> (Vec<Direction>, Position) {
    let seed = Seed::from_bits(seed);
    let mut game = seed.classic(Size::STANDARD);
    let mut autopilot = Autopilot::default();
    let mut moves = Vec::new();
    while moves.len() < steps {
        for direction in autopilot.plan(&game).moves.into_iter().take(steps - moves.len()) {
            seed.play(&mut game, &[direction]).unwrap();
            moves.push(direction);
        }
    }
    (moves, game)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
