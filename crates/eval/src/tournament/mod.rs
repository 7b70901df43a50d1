//! `snake-mcp tournament`: models and bots, all against all.
//!
//! Every seat is taken as an MCP client, and this process asks the bots itself. So a turn resolves
//! as soon as both have answered, on whichever relay runs, whatever bots that was started with.

mod duel;
mod options;
mod play;
mod player;
mod ratings;
mod relay_match;
mod report;
mod results;
mod resume;
mod sample;
mod schedule;
mod seat;
mod standings;
mod timed_webhook;

use std::process::ExitCode;

pub use self::options::Options;
use snake_mcp_client::LocalRelay;

use self::{results::FORMAT, schedule::Tournament};
use crate::contest::{Folder, Records, Runner, Spending};

/// Runs or resumes a tournament. `relay` is called only if there are matches left to play.
///
/// `terminated` stops it as Ctrl-C does, and gives the exit code.
pub async fn run(
    options: Options,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
    terminated: impl Future<Output = u8>,
) -> anyhow::Result<ExitCode> {
    let mut entrants = options.entrants()?;
    let members = options.members(&entrants)?;
    let settings = options.settings(members.len())?;
    let folder = Folder::open(&options.folder(&members), &FORMAT)?;
    let spending = Spending::open(&folder.path)?;
    let (earlier, faults) = folder
        .resume(|stored| resume::ledger(stored, &settings, &members, &mut entrants, &spending))?;
    let tournament =
        Tournament::new(settings, options.players(&entrants)?, earlier, options.pace());
    let records = Records::new(&tournament.setups(), spending, faults);
    let runner =
        Runner { options: &options.contest, folder: &folder, entrants: &entrants, records };
    runner.run(&tournament, relay, terminated).await
}
