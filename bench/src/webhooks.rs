//! How many moves a second two instant Battlesnake bots make, with four games at once.
//!
//! The bots count the moves, so every driver is measured in the same way.

use std::{
    process::{Command, Stdio},
    thread,
    time::Instant,
};

use anyhow::{Result, ensure};

use crate::{
    options::Options,
    process,
    report::{Limit, Report, median},
    server::{Http, Server},
    tournament,
};

const JOBS: usize = 4;
const GAMES: usize = 200;
/// How often each job of the bare loop goes through the bots' sample of requests.
const BARE_ROUNDS: usize = 5;
/// Without the official engine, a tournament must reach this share of the bare loop's speed.
const SHARE_OF_BARE_LOOP: f64 = 0.7;
/// The official engine, which is measured if it is on the `PATH`.
const OFFICIAL_CLI: &str = "battlesnake";

type Bots = [Http; 2];

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let start = || Server::start(process::node("battlesnake.js"));
    let [a, b] = [start()?, start()?];
    compare_drivers(options, "two servers", &[a.http.clone(), b.http.clone()], report)?;
    compare_drivers(options, "one server", &[a.http.clone(), a.http.clone()], report)
}

fn compare_drivers(
    options: &Options,
    layout: &str,
    bots: &Bots,
    report: &mut Report,
) -> Result<()> {
    let has_official_cli = Command::new(OFFICIAL_CLI).arg("help").output().is_ok();

    // This lets Node compile the bots, and gives them their sample of requests.
    play_tournament(options, bots)?;
    let (mut ours, mut bare, mut official) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..options.runs {
        ours.push(moves_per_second(bots, || play_tournament(options, bots))?);
        bare.push(moves_per_second(bots, || repeat_requests(bots))?);
        if has_official_cli {
            official.push(moves_per_second(bots, || play_officially(bots))?);
        }
    }

    let (ours, bare) = (median(ours), median(bare));
    let title = format!("Two instant webhooks on {layout}, four games at once");
    if has_official_cli {
        let official = median(official);
        report.section(&title, &["snake-mcp", "CLI", "bare loop"]);
        report.row("Moves a second", &[ours, official, bare], Limit::None);
        report.require(&format!("As fast as the CLI on {layout}"), ours >= official);
    } else {
        report.section(&title, &["snake-mcp", "bare loop"]);
        report.row("Moves a second", &[ours, bare], Limit::None);
        let claim = format!("{SHARE_OF_BARE_LOOP}× the bare loop on {layout}");
        report.require(&claim, ours >= SHARE_OF_BARE_LOOP * bare);
    }
    Ok(())
}

fn moves_per_second(bots: &Bots, play: impl FnOnce() -> Result<()>) -> Result<f64> {
    let servers = if bots[0].address == bots[1].address { &bots[..1] } else { bots };
    let count = || servers.iter().map(|bot| bot.get::<f64>("count")).sum::<Result<f64>>();
    let before = count()?;
    let start = Instant::now();
    play()?;
    let seconds = start.elapsed().as_secs_f64();
    Ok((count()? - before) / seconds)
}

fn play_tournament(options: &Options, bots: &Bots) -> Result<()> {
    let [a, b] = bots.each_ref().map(|bot| bot.url(""));
    let flags = format!("--games {GAMES} --jobs {JOBS} --bot a={a} --bot b={b}");
    tournament::play(options, &flags).map(drop)
}

/// Sends real requests to both bots over kept connections, and ignores the answers.
fn repeat_requests(bots: &Bots) -> Result<()> {
    let sample: Vec<String> = bots[0].get("sample")?;
    in_each_job(|_| {
        for request in sample.iter().cycle().take(BARE_ROUNDS * sample.len()) {
            for bot in bots {
                bot.post("move", request)?;
            }
        }
        Ok(())
    })
}

fn play_officially(bots: &Bots) -> Result<()> {
    in_each_job(|job| {
        for seed in (job..GAMES).step_by(JOBS) {
            let mut command = Command::new(OFFICIAL_CLI);
            command.args(["play", "--seed", &(seed + 1).to_string()]).stderr(Stdio::null());
            for (bot, name) in bots.iter().zip(["a", "b"]) {
                command.args(["--name", name, "--url", &bot.url("")]);
            }
            ensure!(command.status()?.success(), "{command:?} failed");
        }
        Ok(())
    })
}

/// Runs `work` on a thread for each job, and gives it the job's number.
fn in_each_job(work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    let work = &work;
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..JOBS).map(|job| scope.spawn(move || work(job))).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("a job panicked"))
    })
}
