//! What a viewer receives for each step, early, midway and late in one game.

use anyhow::{Result, ensure};
use serde_json::json;
use snake_shared::engine::{Direction, Position, Seed, Size};
use snake_solver::autopilot::Autopilot;

use crate::{
    options::Options,
    report::{Limit, Report},
    server::Server,
    socket::{MessageType, Socket},
};

const SEED: Seed = Seed::from_bits(1);
/// The snake's length at the start and the end of each measured stretch.
const STRETCHES: [(usize, usize); 3] = [(3, 13), (195, 205), (390, 400)];

pub async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let server = Server::relay(&options.binary)?;
    server.http.call("start_game", json!({"seed": SEED}))?;
    let mut position = SEED.classic(Size::STANDARD);
    report.section("Bytes per step, frame header included, with no steps merged", &["snake-mcp"]);
    for (from, to) in STRETCHES {
        for path in paths_to_length(&mut position, from)? {
            server.http.call("move_path", json!({"directions": path}))?;
        }
        let mut viewer = Socket::join(server.http.address, "main").await?;
        // The last of those steps may arrive after the first state that the viewer gets.
        let mut received = viewer.next_of(MessageType::State).await?;
        while received.turn + (received.turns().len() as u32).saturating_sub(1) < position.turn {
            received = viewer.next().await?;
        }

        let moves = paths_to_length(&mut position, to)?.concat();
        let mut bytes = 0;
        for direction in &moves {
            server.http.call("move_step", json!({"direction": direction}))?;
            loop {
                let received = viewer.next().await?;
                bytes += received.bytes;
                if received.kind == MessageType::Step {
                    break;
                }
            }
        }
        let label = format!("From {from} to {to} cells ({} steps)", moves.len());
        report.row(&label, &[bytes as f64 / moves.len() as f64], Limit::AtMost(64.0));
    }
    Ok(())
}

/// Plays `position` on autopilot until the snake has `length` cells. Each path ends at one food.
fn paths_to_length(position: &mut Position, length: usize) -> Result<Vec<Vec<Direction>>> {
    let mut autopilot = Autopilot::default();
    let mut paths = Vec::new();
    while position.snakes[0].body.len() < length {
        let path = autopilot.plan(position).moves;
        ensure!(!path.is_empty(), "the autopilot is stuck");
        for &direction in &path {
            SEED.play(position, &[direction])?;
        }
        paths.push(path);
    }
    Ok(paths)
}
