//! The page's figures, which `frame.js` takes in a browser.

use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::{
    options::Options,
    process,
    report::{Limit, Report},
};

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut script = process::node("frame.js");
    let output = script.env("SNAKE_MCP_BIN", &options.binary).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success() && !output.stdout.is_empty(), "bench/frame.js failed");
    for line in String::from_utf8(output.stdout)?.lines() {
        let (what, median, p99) = parse(line).with_context(|| format!("no figures in {line:?}"))?;
        let limit = match (what.contains("per frame"), what.contains("wall")) {
            (true, true) => Limit::AtMost(8.0),
            (true, false) => Limit::AtMost(4.0),
            (false, _) => Limit::None,
        };
        report.section(what, &["snake-mcp"]);
        report.row("Median, ms", &[median], limit);
        report.row("p99, ms", &[p99], Limit::None);
    }
    Ok(())
}

/// Reads `WHAT: median 1.23 ms, p99 4.56 ms`.
fn parse(line: &str) -> Option<(&str, f64, f64)> {
    let (what, figures) = line.split_once(": ")?;
    let mut figures = figures.split(' ').filter_map(|word| word.parse().ok());
    Some((what, figures.next()?, figures.next()?))
}
