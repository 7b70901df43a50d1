//! One room, one driver and a crowd of viewers, on the relay and on its peers.

use std::{iter::repeat_n, time::Duration};

use anyhow::{Context, Result};
use snake_shared::wire::ClientMessage;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep_until},
};

use crate::{
    moves::lap,
    options::Options,
    process,
    report::{Limit, Report, medians, ms, percentile},
    server::Server,
    socket::{Kind, Socket},
};

pub const LARGE: usize = 10_000;
const SMALL: usize = 1_000;
const ROOM: &str = "main";
/// Not measured: they let a JIT compiler settle, and the last greetings arrive.
const WARM_UP_STEPS: u32 = 3;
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

/// Slow enough that every server finishes a step before the next, so none gains by merging them.
pub async fn in_step(options: &Options, report: &mut Report) -> Result<()> {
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

/// At the speed of a real game, where a server may fall behind.
pub async fn in_a_rush(options: &Options, report: &mut Report) -> Result<()> {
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
    let missed = runs.iter().map(|runs| runs.iter().map(|run| run.missed as f64).sum());
    report.row("Steps missed, in all runs", &Vec::from_iter(missed), Limit::AtMost(0.0));
}

/// The servers take turns, so that a slow minute of the machine's falls on them all.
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

    let (began, last_turn) = (Instant::now() + Duration::from_secs(1), WARM_UP_STEPS + STEPS);
    let deadline = began + tick * last_turn + GRACE;
    let mut watching = JoinSet::new();
    for mut socket in sockets {
        // The socket is handed back, so that closing it disturbs nobody who is still waiting.
        watching.spawn(async move { (socket.watch(last_turn, deadline).await, socket) });
    }
    let (mut sent_at, mut cpu_before) = (Vec::new(), Duration::ZERO);
    for turn in 1..=last_turn {
        let pause = Duration::from_secs((turn > WARM_UP_STEPS).into());
        sleep_until(began + tick * (turn - 1) + pause).await;
        if turn == WARM_UP_STEPS + 1 {
            cpu_before = server.process.cpu_time()?;
        }
        sent_at.push(Instant::now());
        let step =
            ClientMessage::Step { game_id: game_id.clone().into(), turn, direction: lap(turn) };
        driver.send(&step).await?;
    }
    let watched = watching.join_all().await;
    let cpu = server.process.cpu_time()? - cpu_before;
    let kib = server.process.resident_kib()? - kib_before;
    drop(server);

    let (mut delays, mut steps, mut frames) = (Vec::new(), 0, 0);
    for (seen, _) in watched {
        let seen = seen?;
        (steps, frames) = (steps + seen.steps.len(), frames + seen.frames);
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

/// The game's id. Peers have no games, and are sent one of the same length.
async fn start_game(contender: Contender, driver: &mut Socket) -> Result<String> {
    let Contender::Relay = contender else { return Ok("0".repeat(12)) };
    driver.send(&ClientMessage::Start { width: None, height: None, take_over: false }).await?;
    driver.next_of(Kind::Start).await?.game_id.context("a game has an id")
}
