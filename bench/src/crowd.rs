//! One room, one driver and a crowd of viewers, on the relay and on its peers.

use std::{iter::repeat_n, time::Duration};

use anyhow::{Context, Result};
use snake_shared::{ids::GameId, wire::ClientMessage};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep_until},
};

use crate::{
    moves::circling,
    options::Options,
    process,
    report::{Limit, Report, medians, ms, percentile},
    server::Server,
    socket::{MessageType, Socket},
};

pub const LARGE: usize = 10_000;
const SMALL: usize = 1_000;
const ROOM: &str = "main";
/// These steps are not measured. They let a peer's JIT compiler settle, and the viewers' first
/// messages arrive.
const WARM_UP_STEPS: u32 = 3;
const PAUSE_AFTER_WARM_UP: Duration = Duration::from_secs(1);
const STEPS: u32 = 20;
/// A step that has not arrived this long after the last was sent counts as missed.
const GRACE: Duration = Duration::from_secs(30);
const COLUMNS: [&str; 3] = ["snake-mcp", "Bun", "ws"];

#[derive(Clone, Copy)]
enum Contender {
    Relay,
    Bun,
    Ws,
}

struct Run {
    cpu_us_per_step: f64,
    p50_ms: f64,
    p99_ms: f64,
    kib_per_viewer: f64,
    frames_per_step: f64,
    missed: usize,
}

/// Plays so slowly that every server finishes a step before the next, and none gains by merging
/// them.
pub async fn at_a_slow_pace(options: &Options, report: &mut Report) -> Result<()> {
    let small = compare(options, SMALL, Duration::from_millis(100)).await?;
    report.section("1,000 viewers of one room, 10 steps a second", &COLUMNS);
    tabulate(report, &small, [Limit::None; 3]);

    let large = compare(options, LARGE, Duration::from_millis(400)).await?;
    report.section("10,000 viewers of one room, 2.5 steps a second", &COLUMNS);
    tabulate(report, &large, [Limit::TimesPeer(1.2), Limit::TimesPeer(1.25), Limit::AtMost(6.0)]);
    let is_fair = medians(&large, |run| run.frames_per_step).iter().all(|&frames| frames > 0.99);
    report.require("Every server sent each step in a frame of its own", is_fair);

    report.section("Growth for ten times the viewers", &COLUMNS);
    let growth = |figure: fn(&Run) -> f64, scale: f64| -> Vec<f64> {
        let pairs = medians(&large, figure).into_iter().zip(medians(&small, figure));
        pairs.map(|(large, small)| scale * large / small).collect()
    };
    report.row("CPU time, times", &growth(|run| run.cpu_us_per_step, 10.0), Limit::None);
    report.row("p99, times", &growth(|run| run.p99_ms, 1.0), Limit::None);
    report.row("Viewers' memory, times", &growth(|run| run.kib_per_viewer, 10.0), Limit::None);
    Ok(())
}

/// Plays at the speed of a real game, at which a server may fall behind.
pub async fn at_game_speed(options: &Options, report: &mut Report) -> Result<()> {
    let runs = compare(options, LARGE, Duration::from_millis(50)).await?;
    report.section("10,000 viewers of one room, 20 steps a second", &COLUMNS);
    tabulate(report, &runs, [Limit::None; 3]);
    Ok(())
}

fn tabulate(report: &mut Report, runs: &[Vec<Run>], [cpu, p99, memory]: [Limit; 3]) {
    report.row("Server CPU per delivered step, µs", &medians(runs, |run| run.cpu_us_per_step), cpu);
    report.row("Command to viewer, median, ms", &medians(runs, |run| run.p50_ms), Limit::None);
    report.row("Command to viewer, p99, ms", &medians(runs, |run| run.p99_ms), p99);
    report.row("Memory per viewer, KiB", &medians(runs, |run| run.kib_per_viewer), memory);
    report.row("Frames per delivered step", &medians(runs, |run| run.frames_per_step), Limit::None);
    let missed: Vec<f64> =
        runs.iter().map(|runs| runs.iter().map(|run| run.missed as f64).sum()).collect();
    report.row("Steps missed, in all runs", &missed, Limit::AtMost(0.0));
}

/// Measures the servers in rotation, so that a slow period of the machine affects them all alike.
async fn compare(options: &Options, viewers: usize, tick: Duration) -> Result<[Vec<Run>; 3]> {
    let mut runs: [Vec<Run>; 3] = Default::default();
    for _ in 0..options.runs {
        for contender in [Contender::Relay, Contender::Bun, Contender::Ws] {
            runs[contender as usize].push(measure(options, contender, viewers, tick).await?);
        }
    }
    Ok(runs)
}

async fn measure(
    options: &Options,
    contender: Contender,
    viewers: usize,
    tick: Duration,
) -> Result<Run> {
    let server = match contender {
        Contender::Relay => Server::relay(&options.binary),
        Contender::Bun => Server::start(process::bun("peers/bun.js")),
        Contender::Ws => Server::start(process::node("peers/ws.js")),
    }?;
    let mut driver = Socket::join(server.http.address, ROOM).await?;
    let game_id = start_game(contender, &mut driver).await?;
    let kib_before = server.process.resident_kib()?;
    let sockets = Socket::join_all(server.http.address, repeat_n(ROOM, viewers)).await?;

    let began = Instant::now() + Duration::from_secs(1);
    let last_turn = WARM_UP_STEPS + STEPS;
    let deadline = began + tick * last_turn + GRACE;
    let mut watching = JoinSet::new();
    for mut socket in sockets {
        // The socket is handed back, so that closing it disturbs nobody who is still waiting.
        watching.spawn(async move { (socket.watch(last_turn, deadline).await, socket) });
    }
    let mut sent_at = Vec::new();
    let mut cpu_before = Duration::ZERO;
    for turn in 1..=last_turn {
        let pause = if turn > WARM_UP_STEPS { PAUSE_AFTER_WARM_UP } else { Duration::ZERO };
        sleep_until(began + tick * (turn - 1) + pause).await;
        if turn == WARM_UP_STEPS + 1 {
            cpu_before = server.process.cpu_time()?;
        }
        sent_at.push(Instant::now());
        let step =
            ClientMessage::Step { game_id: game_id.clone(), turn, direction: circling(turn) };
        driver.send(&step).await?;
    }
    let watched = watching.join_all().await;
    let cpu = server.process.cpu_time()? - cpu_before;
    let kib = server.process.resident_kib()? - kib_before;
    drop(server);

    let mut delays = Vec::new();
    let mut steps = 0;
    let mut frames = 0;
    for (seen, _) in watched {
        let seen = seen?;
        steps += seen.steps.len();
        frames += seen.frames;
        let measured = seen.steps.into_iter().filter(|&(turn, _)| turn > WARM_UP_STEPS);
        delays.extend(measured.map(|(turn, at)| ms(at - sent_at[turn as usize - 1])));
    }
    Ok(Run {
        cpu_us_per_step: ms(cpu) * 1e3 / delays.len() as f64,
        p50_ms: percentile(delays.iter().copied(), 50),
        p99_ms: percentile(delays, 99),
        kib_per_viewer: kib / viewers as f64,
        frames_per_step: frames as f64 / steps as f64,
        missed: viewers * last_turn as usize - steps,
    })
}

/// Starts a game, and returns its id. The peers have no games, so they get an id of the same
/// length.
async fn start_game(contender: Contender, driver: &mut Socket) -> Result<GameId> {
    let Contender::Relay = contender else { return Ok("0".repeat(12).into()) };
    driver
        .send(&ClientMessage::Start { mode: None, width: None, height: None, take_over: false })
        .await?;
    driver.next_of(MessageType::Start).await?.game_id.context("the game has no id")
}
