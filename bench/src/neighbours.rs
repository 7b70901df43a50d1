//! What busy rooms cost the others, on a relay that has one core.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    moves::circling,
    options::Options,
    report::{Limit, Report, median, ms, percentile},
    server::{Http, Server},
};

const BUSY_ROOMS: usize = 100;
/// How many callers ask for a long game at once, for each way of asking.
const READERS: usize = 4;
const TICK_MS: u32 = 10;
const THINKING_TIME: Duration = Duration::from_millis(20);
const WARM_UP: Duration = Duration::from_secs(1);
const DURATION: Duration = Duration::from_secs(8);

#[derive(Clone, Copy)]
enum Load {
    None,
    Matches,
    Autopilots,
    LongGames,
}

struct Run {
    steps_lost_percent: f64,
    move_p50_ms: f64,
    move_p99_ms: f64,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let loads = [
        (Load::None, "nothing"),
        (Load::Matches, "100 matches of four champions"),
        (Load::Autopilots, "100 autopilots, flat out on 40×40"),
        (Load::LongGames, "loads and exports of a long game"),
    ];
    for (load, name) in loads {
        let runs: Vec<_> =
            (0..options.runs).map(|_| measure(options, load)).collect::<Result<_>>()?;
        let figure = |of: fn(&Run) -> f64| [median(runs.iter().map(of))];
        report.section(&format!("On one core, beside {name}"), &["snake-mcp"]);
        let lost = figure(|run| run.steps_lost_percent);
        report.row("Steps that an autopilot at 10 ms loses, %", &lost, Limit::AtMost(50.0));
        report.row("A move by hand, median, ms", &figure(|run| run.move_p50_ms), Limit::None);
        report.row("A move by hand, p99, ms", &figure(|run| run.move_p99_ms), Limit::AtMost(50.0));
    }
    Ok(())
}

fn measure(options: &Options, load: Load) -> Result<Run> {
    let server = Server::relay_on_one_core(&options.binary)?;
    let relay = &server.http;
    let is_done = &AtomicBool::new(false);
    let tasks = load.prepare(relay)?;
    thread::scope(|scope| {
        let repeat = |task: Task| {
            scope.spawn(move || {
                while !is_done.load(Ordering::Relaxed) {
                    task(relay)?;
                }
                anyhow::Ok(())
            })
        };
        let loaders: Vec<_> = tasks.into_iter().map(repeat).collect();
        thread::sleep(WARM_UP);
        let run = play(relay);
        is_done.store(true, Ordering::Relaxed);
        for loader in loaders {
            loader.join().ok().context("a loader panicked")??;
        }
        if matches!(load, Load::Matches | Load::Autopilots) {
            expect_still_busy(relay)?;
        }
        run
    })
}

fn busy_rooms() -> impl Iterator<Item = String> {
    (0..BUSY_ROOMS).map(|number| format!("busy-{number}"))
}

/// Fails if more than a few of the busy games have ended, because the load would then be too light.
fn expect_still_busy(relay: &Http) -> Result<()> {
    let mut ended = 0;
    for room in busy_rooms() {
        ended += usize::from(relay.call("get_state", json!({"room": room}))?["status"] == "over");
    }
    ensure!(ended <= BUSY_ROOMS / 20, "{ended} of the busy games ended within the run");
    Ok(())
}

/// Plays by hand in one room, while the autopilot plays in another.
fn play(relay: &Http) -> Result<Run> {
    relay.call("start_game", json!({"room": "hand", "width": 40, "height": 40}))?;
    relay.call("auto_path_find", json!({"room": "paced", "tick_ms": TICK_MS}))?;
    let began = Instant::now();
    let mut moves = Vec::new();
    while began.elapsed() < DURATION {
        let asked = Instant::now();
        let direction = circling(moves.len() as u32 + 1);
        relay.call("move_step", json!({"room": "hand", "direction": direction}))?;
        moves.push(ms(asked.elapsed()));
        thread::sleep(THINKING_TIME);
    }
    let due = ms(began.elapsed()) / f64::from(TICK_MS);
    let made = relay.call("get_state", json!({"room": "paced"}))?["turn"].as_f64();
    Ok(Run {
        steps_lost_percent: (100.0 - 100.0 * made.context("no turn")? / due).max(0.0),
        move_p50_ms: percentile(moves.iter().copied(), 50),
        move_p99_ms: percentile(moves, 99),
    })
}

/// What one thread does again and again, to keep the load up.
type Task = Box<dyn Fn(&Http) -> Result<()> + Send>;

impl Load {
    /// Starts the load that the relay keeps up by itself, and returns the tasks that make the rest.
    fn prepare(self, relay: &Http) -> Result<Vec<Task>> {
        let flat_out = |room: &str, side: u32| {
            relay.call("start_game", json!({"room": room, "width": side, "height": side}))?;
            relay.call("auto_path_find", json!({"room": room, "tick_ms": 0}))
        };
        match self {
            Self::None => {}
            Self::Matches => {
                for room in busy_rooms() {
                    let setup = json!({"room": room, "bots": (["champion"; 4]), "width": 19});
                    relay.call("start_match", setup)?;
                }
            }
            Self::Autopilots => {
                for room in busy_rooms() {
                    flat_out(&room, 40)?;
                }
            }
            Self::LongGames => {
                let game_id = flat_out("long", 30)?["game_id"].take();
                while relay.call("wait_for", json!({"room": "long"}))?["status"] != "over" {}
                return Ok((0..READERS).flat_map(|_| readers_of(&game_id)).collect());
            }
        }
        Ok(Vec::new())
    }
}

/// One task exports the game. The other calls `app_board`, which loads an earlier game on every
/// call in the same way that a room does when it opens.
fn readers_of(game_id: &Value) -> [Task; 2] {
    let route = format!("api/games/{}", game_id.as_str().unwrap_or_default());
    let board = json!({"room": "hand", "game_id": game_id});
    [
        Box::new(move |relay| relay.text(&route).map(drop)),
        Box::new(move |relay| relay.call("app_board", board.clone()).map(drop)),
    ]
}
