//! What the tests share.

mod binary;
mod bots;
mod model;
mod narrow;
mod notes;
mod responses;
mod skill;
mod socks;
mod wire;

use std::net::Ipv4Addr;

use axum::serve::ListenerExt;
use snake_shared::engine::{Direction, Position, Seed, Size};
use snake_solver::autopilot::Autopilot;

pub use self::{
    binary::{BINARY, Finished, Home, Running, get},
    bots::Bots,
    model::{APIS, Answer, Api, KEY, Model, Seen, call, chunks, say},
    narrow::{one_connection_at_a_time, one_request_at_a_time},
    notes::{NOTES_KEY, Notes},
    skill::{Field, Skill, longest_life},
    socks::socks_proxy_to,
    wire::items,
};

/// Serves `app` on a free port until the test ends. Returns its address.
pub async fn serve(app: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    // Otherwise each streamed reply waits for a delayed acknowledgement.
    let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap());
    tokio::spawn(async move { axum::serve(listener, app).await });
    url
}

/// The autopilot's first `steps` moves on the standard board, and the position after them.
pub fn good_moves(seed: u64, steps: usize) -> (Vec<Direction>, Position) {
    let seed = Seed::from_bits(seed);
    let (mut game, mut autopilot) = (seed.classic(Size::STANDARD), Autopilot::default());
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
