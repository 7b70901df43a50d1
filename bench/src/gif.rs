//! What 200 steps cost as a GIF, from a short snake to one that fills the board.

use anyhow::{Context, Result};
use serde_json::json;

use crate::{
    options::Options,
    report::{Limit, Report, ms},
    server::Server,
};

const STEPS: u64 = 200;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let Server { process, http, .. } = &Server::relay(&options.binary)?;
    for side in [10, 20, 40] {
        http.call("start_game", json!({"width": side, "height": side, "seed": 1}))?;
        let mut state = http.call("auto_path_find", json!({"tick_ms": 0}))?;
        while state["status"] != "over" {
            state = http.call("wait_for", json!({}))?;
        }
        let game_id = state["game_id"].as_str().context("the state has no game id")?;
        let last = state["turn"].as_u64().context("the state has no turn")?;
        report.section(
            &format!("200 steps of a whole game on {side}×{side}, as a GIF"),
            &["snake-mcp"],
        );
        for (part, from) in [("First", 0), ("Middle", last / 2), ("Last", last - STEPS)] {
            let before = process.cpu_time()?;
            let gif = http.download(&format!(
                "api/games/{game_id}/replay.gif?from={from}&to={}",
                from + STEPS
            ))?;
            report.row(
                &format!("{part}, CPU ms"),
                &[ms(process.cpu_time()? - before)],
                Limit::AtMost(1000.0),
            );
            report.row(&format!("{part}, KB"), &[gif.len() as f64 / 1000.0], Limit::AtMost(1000.0));
        }
    }
    Ok(())
}
