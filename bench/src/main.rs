//! Benchmarks the snake-mcp binary. Where a peer on Bun or Node does the same job, the same load
//! client measures both. Run it with `scripts/bench`. It reads `/proc`, so it needs Linux.

mod bytes;
mod crowd;
mod dataset;
mod event;
mod frame;
mod gif;
mod moves;
mod neighbours;
mod options;
mod process;
mod report;
mod rooms;
mod server;
mod soak;
mod socket;
mod stdio;
mod store;
mod tournament;
mod webhooks;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use self::{
    options::{Benchmark, Options},
    report::Report,
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    let options = Options::parse();
    let needed = crowd::LARGE as u64 + 100;
    let allowed = rlimit::increase_nofile_limit(u64::MAX)?;
    anyhow::ensure!(
        allowed >= needed,
        "ulimit -n allows {allowed} open files; {needed} are needed"
    );

    let mut benchmarks = options.names.clone();
    if benchmarks.is_empty() {
        benchmarks.extend(Benchmark::value_variants());
        benchmarks.retain(|benchmark| !matches!(benchmark, Benchmark::Soak));
    }
    let mut report = Report::default();
    for benchmark in benchmarks {
        match benchmark {
            Benchmark::Crowd => crowd::at_a_slow_pace(&options, &mut report).await?,
            Benchmark::Rush => crowd::at_game_speed(&options, &mut report).await?,
            Benchmark::Call => stdio::call(&options, &mut report)?,
            Benchmark::Launch => stdio::launch(&options, &mut report)?,
            Benchmark::Bytes => bytes::run(&options, &mut report).await?,
            Benchmark::Rooms => rooms::run(&options, &mut report).await?,
            Benchmark::Walls => rooms::with_walls(&options, &mut report).await?,
            Benchmark::Events => rooms::with_events(&options, &mut report).await?,
            Benchmark::Gif => gif::run(&options, &mut report)?,
            Benchmark::Neighbours => neighbours::run(&options, &mut report)?,
            Benchmark::Store => store::run(&options, &mut report)?,
            Benchmark::Frame => frame::run(&options, &mut report)?,
            Benchmark::Tournament => tournament::run(&options, &mut report)?,
            Benchmark::Webhooks => webhooks::run(&options, &mut report)?,
            Benchmark::Dataset => dataset::run(&options, &mut report)?,
            Benchmark::Soak => soak::run(&options, &mut report).await?,
        }
    }
    Ok(report.conclude())
}
