//! Many rooms, each on autopilot with one viewer, all begun at once on a new relay.

use std::{
    collections::HashMap,
    sync::atomic::AtomicUsize,
    time::{Duration, UNIX_EPOCH},
};

use anyhow::Result;
use futures_util::future::try_join_all;
use snake_shared::wire::{EventFormat, GameList, WALL_PLACES};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};

use crate::{
    event,
    options::Options,
    report::{Limit, Report, median, ms, percentile},
    server::{Http, Server},
    socket::{Deliveries, MessageType, Socket},
};

const TICK: Duration = Duration::from_millis(100);
const STEPS: u32 = 150;
const WALLS: usize = 100;
const LATE: Limit = Limit::AtMost(50.0);
const GRACE: Duration = Duration::from_secs(30);

/// What the relay does besides running the measured rooms.
#[derive(Clone, Copy)]
enum Load {
    None,
    Walls,
    Event(EventFormat),
}

struct Run {
    first_step_ms: f64,
    late_p99_ms: f64,
    behind_p50_ms: f64,
    behind_p99_ms: f64,
    cpu_percent: f64,
    mib: f64,
    missed: usize,
    boards_a_second: f64,
    /// The games in any rooms but the measured ones.
    other_games: usize,
}

pub async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut few = Vec::new();
    let mut many = Vec::new();
    for _ in 0..options.runs {
        few.push(measure(options, 100, Load::None).await?);
        many.push(measure(options, 1000, Load::None).await?);
    }
    let both = |figure: fn(&Run) -> f64| [&many, &few].map(|runs| median(runs.iter().map(figure)));
    report.section("Rooms on autopilot at 100 ms, each with a viewer", &["1,000", "100"]);
    report.row("Until 99% have made a step, ms", &both(|run| run.first_step_ms), Limit::None);
    report.row("Late after the step before, p99, ms", &both(|run| run.late_p99_ms), LATE);
    report.row(
        "Behind the game's schedule, median, ms",
        &both(|run| run.behind_p50_ms),
        Limit::None,
    );
    report.row("Behind the game's schedule, p99, ms", &both(|run| run.behind_p99_ms), LATE);
    report.row("CPU, % of one core", &both(|run| run.cpu_percent), Limit::TimesPeer(10.0));
    report.row("Rooms' memory, MiB", &both(|run| run.mib), Limit::TimesPeer(10.0));
    let missed = [&many, &few].map(|runs| runs.iter().map(|run| run.missed as f64).sum());
    report.row("Steps missed, in all runs", &missed, Limit::AtMost(0.0));
    Ok(())
}

pub async fn with_walls(options: &Options, report: &mut Report) -> Result<()> {
    let mut runs = Vec::new();
    for _ in 0..options.runs {
        runs.push(measure(options, 1000, Load::Walls).await?);
    }
    report.section("The same 1,000 rooms, and 100 walls on all their pages", &["snake-mcp"]);
    let mut row = |label, figure: fn(&Run) -> f64, limit| {
        report.row(label, &[median(runs.iter().map(figure))], limit);
    };
    row("Late after the step before, p99, ms", |run| run.late_p99_ms, LATE);
    row("Behind the game's schedule, p99, ms", |run| run.behind_p99_ms, LATE);
    row("CPU, % of one core", |run| run.cpu_percent, Limit::None);
    row("Boards sent to a wall each second", |run| run.boards_a_second, Limit::None);
    report.require("No step was missed", runs.iter().all(|run| run.missed == 0));
    Ok(())
}

pub async fn with_events(options: &Options, report: &mut Report) -> Result<()> {
    let mut races = Vec::new();
    let mut leagues = Vec::new();
    for _ in 0..options.runs {
        races.push(measure(options, 500, Load::Event(EventFormat::Race)).await?);
        leagues.push(measure(options, 500, Load::Event(EventFormat::League)).await?);
    }
    let title = format!("500 rooms, and an event of {} entrants", event::ENTRANTS);
    report.section(&title, &["Race", "League"]);
    for (label, figure, limit) in [
        ("Late after the step before, p99, ms", (|run| run.late_p99_ms) as fn(&Run) -> f64, LATE),
        ("Behind the game's schedule, p99, ms", |run| run.behind_p99_ms, LATE),
        ("CPU, % of one core", |run| run.cpu_percent, Limit::None),
        ("The event's games", |run| run.other_games as f64, Limit::None),
    ] {
        report.row(label, &[&races, &leagues].map(|runs| median(runs.iter().map(figure))), limit);
    }
    report.require("No step was missed", races.iter().chain(&leagues).all(|run| run.missed == 0));
    Ok(())
}

async fn measure(options: &Options, rooms: usize, load: Load) -> Result<Run> {
    let server = Server::relay(&options.binary)?;
    let kib_before = server.process.resident_kib()?;
    let names: Vec<String> = (0..rooms).map(|room| format!("room-{room}")).collect();
    let mut sockets = Socket::join_all(server.http.address, &names).await?;
    for socket in &mut sockets {
        socket.next_of(MessageType::State).await?;
    }

    let began = Instant::now();
    let cpu_before = server.process.cpu_time()?;
    let mut watching = JoinSet::new();
    for (room, mut socket) in names.into_iter().zip(sockets) {
        watching.spawn(async move { (room, watch_autopilot(&mut socket).await, socket) });
    }
    let boards = AtomicUsize::new(0);
    let address = server.http.address;
    let apply_load = async {
        // The load begins once every room's game is under way.
        sleep(Duration::from_secs(1)).await;
        match load {
            Load::None => {}
            Load::Walls => {
                let pages = (1..=rooms.div_ceil(WALL_PLACES)).cycle().take(WALLS);
                let watch = async |page| {
                    let route = format!("ws/live?paging=fixed&page={page}");
                    Socket::watch_wall(address, &route, &boards).await
                };
                try_join_all(pages.map(watch)).await?;
            }
            Load::Event(format) => event::play(&server.http, format).await?,
        }
        std::future::pending().await
    };
    let watched = tokio::select! {
        watched = watching.join_all() => watched,
        failed = apply_load => return failed,
    };
    let boards_a_second =
        boards.into_inner() as f64 / WALLS as f64 / (began.elapsed().as_secs_f64() - 1.0);
    let cpu_share = (server.process.cpu_time()? - cpu_before).div_duration_f64(began.elapsed());
    let kib = server.process.resident_kib()? - kib_before;
    let started_at = game_starts(&server.http)?;
    drop(server);

    let mut late = Vec::new();
    let mut behind = Vec::new();
    let mut first_steps = Vec::new();
    for (room, seen, _) in watched {
        let steps = seen?.steps;
        first_steps.extend(steps.first().map(|&(_, at)| ms(at - began)));
        let start = started_at[&room];
        let mut previous = start;
        for (turn, at) in steps {
            // A stall makes one step late, and leaves every later one behind.
            late.push(ms(at - (previous + TICK)));
            behind.push(ms(at - (start + TICK * turn)));
            previous = at;
        }
    }
    Ok(Run {
        first_step_ms: percentile(first_steps, 99),
        late_p99_ms: percentile(late.iter().copied(), 99),
        behind_p50_ms: percentile(behind.iter().copied(), 50),
        behind_p99_ms: percentile(behind, 99),
        cpu_percent: cpu_share * 100.0,
        mib: kib / 1024.0,
        missed: rooms * STEPS as usize - late.len(),
        boards_a_second,
        other_games: started_at.len() - rooms,
    })
}

async fn watch_autopilot(socket: &mut Socket) -> Result<Deliveries> {
    socket.start_autopilot(TICK, None).await?;
    socket.watch(STEPS, Instant::now() + TICK * STEPS + GRACE).await
}

/// When each room's game began, by the relay's own record, which it takes before saving the game.
fn game_starts(relay: &Http) -> Result<HashMap<String, Instant>> {
    let now = Instant::now();
    let unix_now = UNIX_EPOCH.elapsed()?;
    let mut starts = HashMap::new();
    let mut before = Some(i64::MAX);
    while let Some(id) = before {
        let page: GameList = relay.get(&format!("api/games?limit=100&before={id}"))?;
        for game in page.games {
            let age = unix_now.saturating_sub(Duration::from_millis(game.started_at.try_into()?));
            starts.insert(game.room, now - age);
        }
        before = page.next;
    }
    Ok(starts)
}
