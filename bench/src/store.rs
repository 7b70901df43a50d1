//! Start-up, the list and the rankings once many games are saved.

use std::{path::Path, thread, time::Instant};

use anyhow::{Result, ensure};
use serde_json::json;
use snake_shared::{
    engine::FOOD_SCORE,
    wire::{GameList, Rankings},
};

use crate::{
    options::Options,
    process,
    report::{Limit, Report, median, ms},
    server::{Http, Server},
    stdio,
};

const GAMES: u32 = 100_000;
const PLAYERS: u32 = 10;
const ROOMS: u32 = 500;
const LIMIT: Limit = Limit::AtMost(100.0);

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let data_dir = process::data_dir()?;
    let relay = |mode| process::relay(&options.binary, mode, data_dir.path());
    eprintln!("Playing {GAMES} games to fill a store, which takes a minute or two");
    let steps = fill(&Server::start(relay("serve"))?.http)?;

    let mut runs = Vec::new();
    for _ in 0..options.runs {
        let launch = stdio::time_launch(relay("stdio"))?;
        // Each request is the first of its kind in its process.
        let server = Server::start(relay("serve"))?;
        let (newest, newest_ms) = timed::<GameList>(&server.http, "api/games")?;
        let (oldest, oldest_ms) = timed::<GameList>(&server.http, "api/games?before=21")?;
        let (best, best_ms) = timed::<Rankings>(&server.http, "api/leaderboard")?;
        ensure!(
            [newest.games.len(), oldest.games.len(), best.autopilot.len()] == [20; 3],
            "a list is short"
        );
        ensure!(
            newest.next == Some(i64::from(GAMES) - 19),
            "the store does not have {GAMES} games"
        );
        runs.push([launch.ms, newest_ms, oldest_ms, best_ms]);
    }

    let size = folder_size(data_dir.path())? >> 20;
    report.section(&format!("100,000 saved games ({steps} steps, {size} MiB)"), &["snake-mcp"]);
    let labels = ["Launch to the first MCP answer", "Newest games", "Oldest games", "Rankings"];
    for (column, label) in labels.into_iter().enumerate() {
        report.row(&format!("{label}, ms"), &[median(runs.iter().map(|run| run[column]))], LIMIT);
    }
    Ok(())
}

/// Has the autopilot play every game, to one, two or three foods. Returns the number of steps.
fn fill(relay: &Http) -> Result<f64> {
    let play = |player: u32| {
        for game in (player..GAMES).step_by(PLAYERS as usize) {
            let room = format!("room-{}", game % ROOMS);
            let score = (1 + game % 3) * FOOD_SCORE;
            relay.call(
                "auto_path_find",
                json!({"room": room, "stop_at_score": score, "tick_ms": 0}),
            )?;
            let state = relay.call("wait_for", json!({"room": room}))?;
            ensure!(state["score"] == score, "a game fell short: {state}");
        }
        Ok(())
    };
    thread::scope(|scope| {
        let players: Vec<_> =
            (0..PLAYERS).map(|player| scope.spawn(move || play(player))).collect();
        players.into_iter().try_for_each(|player| player.join().expect("a player does not panic"))
    })?;
    relay.metric("snake_steps_total")
}

fn timed<T: serde::de::DeserializeOwned>(relay: &Http, route: &str) -> Result<(T, f64)> {
    let began = Instant::now();
    Ok((relay.get(route)?, ms(began.elapsed())))
}

fn folder_size(folder: &Path) -> Result<u64> {
    folder.read_dir()?.map(|file| Ok(file?.metadata()?.len())).sum()
}
