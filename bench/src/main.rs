//! Measures snake-mcp beside its peers, with one load client for all. Linux only.

mod bytes;
mod crowd;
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

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use self::{
    options::{Name, Options},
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

    let everything = Name::value_variants().iter().filter(|name| !matches!(name, Name::Soak));
    let names = if options.names.is_empty() {
        everything.collect()
    } else {
        Vec::from_iter(&options.names)
    };
    let mut report = Report::default();
    for name in names {
        match name {
            Name::Crowd => crowd::in_step(&options, &mut report).await?,
            Name::Rush => crowd::in_a_rush(&options, &mut report).await?,
            Name::Call => stdio::call(&options, &mut report)?,
            Name::Launch => stdio::launch(&options, &mut report)?,
            Name::Bytes => bytes::run(&options, &mut report).await?,
            Name::Rooms => rooms::run(&options, &mut report).await?,
            Name::Walls => rooms::with_walls(&options, &mut report).await?,
            Name::Gif => gif::run(&options, &mut report)?,
            Name::Neighbours => neighbours::run(&options, &mut report)?,
            Name::Store => store::run(&options, &mut report)?,
            Name::Frame => frame::run(&options, &mut report)?,
            Name::Tournament => tournament::run(&options, &mut report)?,
            Name::Soak => soak::run(&options, &mut report).await?,
        }
    }
    Ok(report.conclude())
}
