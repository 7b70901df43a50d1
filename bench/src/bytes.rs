//! What a viewer receives for each step, early, midway and late in one game.

use anyhow::{Result, ensure};
use serde_json::json;
use snake_shared::engine::{Direction, Position, Seed, Size};
use snake_solver::autopilot::Autopilot;

use crate::{
    options::Options,
    report::{Limit, Report},
    server::Server,
    socket::{Kind, Socket},
};

const SEED: Seed = Seed::from_bits(1);
/// The snake's length at the start and the end of each measured stretch.
const STRETCHES: [(usize, usize); 3] = [(3, 13), (195, 205), (390, 400)];

pub async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let server = Server::relay(&options.binary)?;
    server.http.call("start_game", json!({"seed": SEED}))?;
    let mut game = SEED.classic(Size::STANDARD);
    report.section("Bytes per step, frame header included, with no steps merged", &["snake-mcp"]);
    for (from, to) in STRETCHES {
        for path in paths_to_length(&mut game, from)? {
            server.http.call("move_path", json!({"directions": path}))?;
        }
        let mut viewer = Socket::join(server.http.address, "main").await?;
        // The last of those steps may follow the state that greets a viewer.
        let mut heard = viewer.next_of(Kind::State).await?;
        while heard.turn + (heard.turns().len() as u32).saturating_sub(1) < game.turn {
            heard = viewer.next().await?;
        }

        let (moves, mut bytes) = (paths_to_length(&mut game, to)?.concat(), 0);
        for direction in &moves {
            server.http.call("move_step", json!({"direction": direction}))?;
            loop {
                let heard = viewer.next().await?;
                bytes += heard.bytes;
                if heard.kind == Kind::Step {
                    break;
                }
            }
        }
        let label = format!("From {from} to {to} cells ({} steps)", moves.len());
        report.row(&label, &[bytes as f64 / moves.len() as f64], Limit::AtMost(64.0));
    }
    Ok(())
}

/// Plays `game` on autopilot until the snake has `length` cells. Each path ends at one food.
fn paths_to_length(game: &mut Position, length: usize) -> Result<Vec<Vec<Direction>>> {
    let (mut autopilot, mut paths) = (Autopilot::default(), Vec::new());
    while game.snakes[0].body.len() < length {
        let path = autopilot.plan(game).moves;
        ensure!(!path.is_empty(), "the autopilot is stuck");
        for &direction in &path {
            SEED.play(game, &[direction])?;
        }
        paths.push(path);
    }
    Ok(paths)
}
