//! MCP over stdio, beside servers on the TypeScript SDK.

use std::{
    io::Write,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{
    moves::circling,
    options::Options,
    process::{self, Process},
    report::{Limit, Report, medians, ms, percentile},
    server::{result_of, tool_call},
};

/// These calls are not measured. They let the peer's JIT compiler settle.
const WARM_UP_CALLS: u32 = 1000;
const CALLS: u32 = 3000;
/// A launch is short, so a run holds several.
const LAUNCHES_PER_RUN: u16 = 4;
const COLUMNS: [&str; 2] = ["snake-mcp", "SDK"];

struct Calls {
    p50_ms: f64,
    p99_ms: f64,
    cpu_ms: f64,
}

pub struct Launch {
    pub ms: f64,
    resident_mib: f64,
    anonymous_mib: f64,
}

pub fn call(options: &Options, report: &mut Report) -> Result<()> {
    let runs = compare(options, "peers/sdk-game.js", options.runs, time_calls)?;
    report.section("move_step over stdio", &COLUMNS);
    report.row("Round trip, median, ms", &medians(&runs, |run| run.p50_ms), Limit::TimesPeer(1.0));
    report.row("Round trip, p99, ms", &medians(&runs, |run| run.p99_ms), Limit::None);
    report.row("Server CPU per call, ms", &medians(&runs, |run| run.cpu_ms), Limit::None);
    Ok(())
}

pub fn launch(options: &Options, report: &mut Report) -> Result<()> {
    let launches = options.runs.saturating_mul(LAUNCHES_PER_RUN);
    let runs = compare(options, "peers/sdk.js", launches, time_launch)?;
    report.section("Launch to the first MCP answer, with a new data folder", &COLUMNS);
    report.row("Launch time, ms", &medians(&runs, |run| run.ms), Limit::TimesPeer(0.2));
    let limit = if options.package { Limit::TimesPeer(0.2) } else { Limit::None };
    report.row("Resident memory, MiB", &medians(&runs, |run| run.resident_mib), limit);
    report.row(
        "Of that, heap and stacks, MiB",
        &medians(&runs, |run| run.anonymous_mib),
        Limit::None,
    );
    Ok(())
}

fn compare<Run>(
    options: &Options,
    peer_script: &str,
    runs: u16,
    measure: fn(Command) -> Result<Run>,
) -> Result<[Vec<Run>; 2]> {
    let mut relay = Vec::new();
    let mut peer = Vec::new();
    for _ in 0..runs {
        let data_dir = process::data_dir()?;
        relay.push(measure(process::relay(&options.binary, "stdio", data_dir.path()))?);
        let peer_data_dir = process::data_dir()?;
        let mut command = process::node(peer_script);
        command.arg(peer_data_dir.path()).env("NODE_NO_WARNINGS", "1");
        peer.push(measure(command)?);
    }
    Ok([relay, peer])
}

pub fn time_launch(command: Command) -> Result<Launch> {
    let began = Instant::now();
    let server = connect(command)?;
    Ok(Launch {
        ms: ms(began.elapsed()),
        resident_mib: server.resident_kib()? / 1024.0,
        anonymous_mib: server.anonymous_kib()? / 1024.0,
    })
}

fn time_calls(command: Command) -> Result<Calls> {
    let mut server = connect(command)?;
    for turn in 1..=WARM_UP_CALLS {
        step(&mut server, turn)?;
    }
    let cpu_before = server.cpu_time()?;
    let turns = WARM_UP_CALLS + 1..=WARM_UP_CALLS + CALLS;
    let times: Vec<_> = turns.map(|turn| step(&mut server, turn).map(ms)).collect::<Result<_>>()?;
    Ok(Calls {
        cpu_ms: ms(server.cpu_time()? - cpu_before) / f64::from(CALLS),
        p50_ms: percentile(times.iter().copied(), 50),
        p99_ms: percentile(times, 99),
    })
}

fn step(server: &mut Process, turn: u32) -> Result<Duration> {
    let (result, time) =
        ask(server, tool_call(turn, "move_step", json!({"direction": circling(turn)})))?;
    let state = &result["structuredContent"];
    ensure!(state["turn"] == turn, "turn {turn} was not played: {state}");
    Ok(time)
}

fn connect(mut command: Command) -> Result<Process> {
    let mut server = Process::start(&mut command)?;
    let client = json!({"name": "bench", "version": env!("CARGO_PKG_VERSION")});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params});
    ask(&mut server, hello.to_string())?;
    server.stdin.write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
    Ok(server)
}

/// Returns the result, and the time from writing the request to reading the last byte of the
/// response.
fn ask(server: &mut Process, request: String) -> Result<(Value, Duration)> {
    let line = request + "\n";
    let began = Instant::now();
    server.stdin.write_all(line.as_bytes())?;
    let response = server.read_line()?;
    let time = began.elapsed();
    Ok((result_of(&response)?, time))
}
