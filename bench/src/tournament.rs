//! How long a bot's author waits for a win rate.

use std::{process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{
    options::Options,
    process,
    report::{Limit, Report, median},
    server::Server,
};

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let bot = Server::start(process::node("battlesnake.js"))?;
    let flags = format!("--games 50 --bot strong --bot webhook={}", bot.http.url(""));
    let runs = (0..options.runs).map(|_| play(options, &flags));
    let (turns, seconds): (Vec<_>, Vec<_>) = runs.collect::<Result<_>>()?;
    report.section("50 matches of a webhook against strong", &["snake-mcp"]);
    report.row("Turns", &[median(turns)], Limit::None);
    report.row("Seconds", &[median(seconds)], Limit::AtMost(40.0));
    Ok(())
}

/// Runs `tournament` with `flags`. Returns the turns that were played, and the seconds that they
/// took.
pub fn play(options: &Options, flags: &str) -> Result<(f64, f64)> {
    let folder = process::data_dir()?;
    let mut command = Command::new(&options.binary);
    command.env_clear().args(["tournament", "--json", "--port", "0"]).args(flags.split(' '));
    command.arg("--data-dir").arg(folder.path()).arg("--out").arg(folder.path().join("out"));
    let start = Instant::now();
    let output = command.output()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let results: Value = serde_json::from_slice(&output.stdout)?;
    let matches = results["matches"].as_array().context("the results have no matches")?;
    Ok((matches.iter().filter_map(|log| log["turns"].as_f64()).sum(), seconds))
}
