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
mod schedule;
mod seat;
mod standings;

use std::process::ExitCode;

pub use self::options::Options;
use self::{results::FORMAT, schedule::Tournament};
use crate::{
    LocalRelay,
    contest::{Budget, Folder, Runner},
};

/// Runs or resumes a tournament. `relay` is called only if there are matches left to play.
pub async fn run(
    options: Options,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
) -> anyhow::Result<ExitCode> {
    let mut entrants = options.entrants()?;
    let members = options.members(&entrants)?;
    let settings = options.settings(members.len())?;
    let folder = Folder::open(&options.folder(&members), &FORMAT)?;
    let earlier =
        folder.resume(|stored| resume::ledger(stored, &settings, &members, &mut entrants))?;
    let tournament =
        Tournament::new(settings, options.players(&entrants)?, earlier, options.pace());
    let budget = |limit| Budget::new(limit, &entrants, |player| tournament.efforts_of(player));
    let budget = options.contest.budget.map(budget).transpose()?;
    let runner = Runner { options: &options.contest, folder: &folder, entrants: &entrants, budget };
    runner.run(&tournament, relay).await
}
