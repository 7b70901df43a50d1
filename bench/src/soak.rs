//! The relay's memory over time, while rooms and viewers of every kind come and go.

use std::{iter::repeat_n, net::SocketAddr, time::Duration};

use anyhow::{Result, ensure};
use futures_util::{StreamExt, future::try_join_all, stream::FuturesUnordered};
use serde_json::json;
use snake_shared::wire::ClientMessage;
use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    task::spawn_blocking,
    time::{interval, sleep},
};

use crate::{
    moves::circling,
    options::{Options, SETTLED_MINUTE},
    report::{Limit, Report, median, percentile},
    server::{Http, Server},
    socket::{MessageType, Socket},
};

const MAX_GROWTH_PERCENT: f64 = 10.0;
const STEADY_VIEWERS: usize = 200;
const STORM_SOCKETS: usize = 2000;
/// This is longer than the relay waits for a request's headers, or for the answer to its pings.
const STUCK_FOR: Duration = Duration::from_secs(90);
/// This is longer than a room stays in memory after its game.
const COOL_DOWN: Duration = Duration::from_secs(45);
/// The room that the reconnect storms and the stuck readers join.
const SHARED_ROOM: &str = "stage";

pub async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let server = Server::relay(&options.binary)?;
    let http = &server.http;
    let address = server.http.address;
    let sockets_before = server.process.open_sockets()?;
    report.section(&format!("A soak of {} minutes", options.minutes), &["snake-mcp"]);
    let load = async {
        tokio::try_join!(
            play_in_shared_room(address),
            every(200, |number| short_game(address, number)),
            every(500, |number| client(http.clone(), number)),
            every(500, |_| stuck_reader(address)),
            every(500, |_| unfinished_request(address)),
            every(20_000, |_| storm(address)),
        )
    };
    let minutes = tokio::select! {
        minutes = sample_memory(&server, options.minutes) => minutes?,
        failed = load => return failed.map(drop),
    };
    let growth = (minutes[minutes.len() - 1] / minutes[SETTLED_MINUTE - 1] - 1.0) * 100.0;
    let label = format!("Growth from minute {SETTLED_MINUTE} to the last, %");
    report.row(&label, &[growth], Limit::AtMost(MAX_GROWTH_PERCENT));
    for (label, metric) in [
        ("Steps played", "snake_steps_total"),
        ("Tool calls", "snake_tool_calls_total"),
        ("Stuck readers dropped", "snake_dropped_viewers_total"),
    ] {
        report.row(label, &[http.metric(metric)?], Limit::None);
    }

    http.call("end_game", json!({"room": SHARED_ROOM}))?;
    sleep(COOL_DOWN).await;
    let sockets = server.process.open_sockets()? as f64 - sockets_before as f64;
    report.row("Sockets left open", &[sockets], Limit::AtMost(0.0));
    report.row("Viewers left over", &[http.metric("snake_sockets")?], Limit::AtMost(0.0));
    report.row("Rooms left over", &[http.metric("snake_rooms_in_memory")?], Limit::AtMost(0.0));
    Ok(())
}

/// Returns each minute's median of resident memory, in MiB.
async fn sample_memory(server: &Server, minutes: u16) -> Result<Vec<f64>> {
    let mut seconds = interval(Duration::from_secs(1));
    let mut medians = Vec::new();
    for minute in 1..=minutes {
        let mut samples = Vec::new();
        for _ in 0..60 {
            seconds.tick().await;
            samples.push(server.process.resident_kib()? / 1024.0);
        }
        let usual = median(samples.clone());
        let peak = percentile(samples, 100);
        println!("  Minute {minute:2}: {usual:.1} MiB resident, {peak:.1} at most");
        medians.push(usual);
    }
    Ok(medians)
}

/// Starts a visit every `period_ms`, until one fails.
async fn every<Visit: Future<Output = Result<()>>>(
    period_ms: u64,
    visit: impl Fn(u32) -> Visit,
) -> Result<()> {
    let mut beat = interval(Duration::from_millis(period_ms));
    let mut visits = FuturesUnordered::new();
    let mut number = 0;
    loop {
        tokio::select! {
            _ = beat.tick() => {
                number += 1;
                visits.push(visit(number));
            }
            Some(result) = visits.next() => result?,
        }
    }
}

/// Plays game after game in the shared room, and fails if a steady viewer misses a step.
async fn play_in_shared_room(address: SocketAddr) -> Result<()> {
    let mut viewers = Socket::join_all(address, repeat_n(SHARED_ROOM, STEADY_VIEWERS)).await?;
    for viewer in &mut viewers {
        viewer.next_of(MessageType::State).await?;
    }
    loop {
        viewers[0].start_autopilot(Duration::from_millis(100), Some(500)).await?;
        try_join_all(viewers.iter_mut().map(follow_game)).await?;
    }
}

async fn follow_game(viewer: &mut Socket) -> Result<()> {
    let mut turn = viewer.next_of(MessageType::Start).await?.turn;
    loop {
        let received = viewer.next().await?;
        for next in received.turns() {
            turn += 1;
            ensure!(next == turn, "a viewer missed turn {turn}");
        }
        if received.kind == MessageType::End {
            ensure!(received.turn == turn, "a viewer missed the turns after {turn}");
            return Ok(());
        }
    }
}

/// Watches one game in a room that nobody has used before.
async fn short_game(address: SocketAddr, number: u32) -> Result<()> {
    let mut viewers = Socket::join_all(address, repeat_n(format!("game-{number}"), 3)).await?;
    for viewer in &mut viewers {
        viewer.next_of(MessageType::State).await?;
    }
    viewers[0].start_autopilot(Duration::from_millis(50), Some(50)).await?;
    try_join_all(viewers.iter_mut().map(follow_game)).await.map(drop)
}

/// An MCP client that plays a few moves in a new room, and then looks at what was saved.
async fn client(relay: Http, number: u32) -> Result<()> {
    let play = move || {
        let room = format!("client-{number}");
        for turn in 1..=10 {
            relay.call(
                "move_step",
                json!({"room": room, "direction": circling(turn), "note": "onward"}),
            )?;
        }
        let state = relay.call("end_game", json!({"room": room}))?;
        let export = format!("api/games/{}", state["game_id"].as_str().unwrap_or_default());
        for route in [&export, "api/games", "api/leaderboard"] {
            relay.get::<serde_json::Value>(route)?;
        }
        Ok(())
    };
    spawn_blocking(play).await?
}

/// Asks for more states than the kernel's buffers hold, and reads none.
async fn stuck_reader(address: SocketAddr) -> Result<()> {
    let mut socket = Socket::join(address, SHARED_ROOM).await?;
    for _ in 0..400 {
        socket.send(&ClientMessage::GetState).await?;
        sleep(Duration::from_millis(25)).await;
    }
    sleep(STUCK_FOR).await;
    Ok(())
}

async fn unfinished_request(address: SocketAddr) -> Result<()> {
    let mut stream = TcpStream::connect(address).await?;
    stream.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n").await?;
    sleep(STUCK_FOR).await;
    Ok(())
}

/// Twice opens a crowd of sockets at once, and drops them without a closing handshake.
async fn storm(address: SocketAddr) -> Result<()> {
    for _ in 0..2 {
        Socket::join_all(address, repeat_n(SHARED_ROOM, STORM_SOCKETS)).await?;
    }
    Ok(())
}
