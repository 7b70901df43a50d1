//! The page's script time, which `frame.js` measures in a browser.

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
        report.section(what, &["snake-mcp"]);
        report.row("Median, ms", &[median], limit_for(what));
        report.row("p99, ms", &[p99], Limit::None);
    }
    Ok(())
}

fn limit_for(what: &str) -> Limit {
    if !what.contains("per frame") {
        Limit::None
    } else if what.contains("wall") {
        Limit::AtMost(8.0)
    } else {
        Limit::AtMost(4.0)
    }
}

/// Reads `WHAT: median 1.23 ms, p99 4.56 ms`.
fn parse(line: &str) -> Option<(&str, f64, f64)> {
    let (what, figures) = line.split_once(": ")?;
    let mut figures = figures.split(' ').filter_map(|word| word.parse().ok());
    Some((what, figures.next()?, figures.next()?))
}
