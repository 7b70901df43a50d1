//! How fast `dataset` makes positions, and whether its memory grows with their number.

use std::{
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::Result;

use crate::{
    options::Options,
    process::Process,
    report::{Limit, Report, medians},
};

const COUNTS: [usize; 2] = [100_000, 10_000];
const LEAST_POSITIONS_PER_SECOND: f64 = 500.0;
/// The lines that are still to come when memory is last read. The process must not have exited, and
/// no pipe holds this many.
const UNREAD_LINES: usize = 1000;

struct Run {
    positions_per_second: f64,
    peak_mib: f64,
    percent_with_trap: f64,
    percent_of_moves_unknown: f64,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let runs = |count| (0..options.runs).map(|seed| generate(options, count, seed)).collect();
    let sizes: Vec<Vec<Run>> = COUNTS.into_iter().map(runs).collect::<Result<_>>()?;
    report.section("dataset", &["100,000", "10,000"]);
    let speeds = medians(&sizes, |run| run.positions_per_second);
    report.row("Positions a second", &speeds, Limit::None);
    report.row("Peak memory, MiB", &medians(&sizes, |run| run.peak_mib), Limit::TimesPeer(1.2));
    report.row("With a trap, %", &medians(&sizes, |run| run.percent_with_trap), Limit::None);
    let unknown = medians(&sizes, |run| run.percent_of_moves_unknown);
    report.row("Unknown, % of the moves that are not fatal", &unknown, Limit::None);
    report.require("At least 500 positions a second", speeds[0] >= LEAST_POSITIONS_PER_SECOND);
    Ok(())
}

fn generate(options: &Options, count: usize, seed: u16) -> Result<Run> {
    let mut command = Command::new(&options.binary);
    command.env_clear().stderr(Stdio::null());
    command.args(format!("dataset --count {count} --seed {seed}").split(' '));
    let start = Instant::now();
    let mut process = Process::start(&mut command)?;
    let mut peak_kib = 0.0;
    let mut with_trap = 0;
    let mut unknown = 0;
    let mut fatal = 0;
    for lines_left in (0..count).rev() {
        let line = process.read_line()?;
        with_trap += usize::from(line.contains(r#""lost""#));
        unknown += line.matches(r#""unknown""#).count();
        fatal += line.matches(r#""fatal""#).count();
        if lines_left == UNREAD_LINES {
            peak_kib = process.peak_resident_kib()?;
        }
    }
    Ok(Run {
        positions_per_second: count as f64 / start.elapsed().as_secs_f64(),
        peak_mib: peak_kib / 1024.0,
        percent_with_trap: 100.0 * with_trap as f64 / count as f64,
        percent_of_moves_unknown: 100.0 * unknown as f64 / (4 * count - fatal) as f64,
    })
}
