//! `snake-mcp eval`: compares models on fixed seeds, beside players that need none.

mod baseline;
mod evaluation;
mod games;
mod options;
mod puzzles;
mod report;
mod results;
mod resume;
mod settings;
mod suite;

use std::process::ExitCode;

pub use self::options::Options;
use snake_llm::SETUP_HELP;
use snake_mcp_client::LocalRelay;

use self::{
    evaluation::Evaluation, games::Games, puzzles::Puzzles, report::Reported, results::FORMAT,
    resume::Stored, settings::SuiteName,
};
use crate::contest::{Entrant, Folder, Records, Runner, Spending, tell};

/// Runs or resumes an evaluation. `relay` is called only if a model has games left to play.
///
/// `terminated` stops it as Ctrl-C does, and gives the exit code.
pub async fn run(
    mut options: Options,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
    terminated: impl Future<Output = u8>,
) -> anyhow::Result<ExitCode> {
    options.contest.default_to_environment()?;
    let entrants = options.contest.entrants()?;
    let suite = options.suite(&entrants);
    let mut settings = options.settings(suite)?;
    let folder = Folder::open(&options.folder(suite, &entrants), &FORMAT)?;
    // Asking only for the report must not leave the models with games to play.
    if entrants.is_empty() && options.games.is_none() {
        options.games = folder.resume(|stored: Stored| Ok(stored.games_of_models()))?;
        settings = options.settings(suite)?;
    }
    if suite != SuiteName::Puzzles {
        return run_suite(Games(settings), entrants, options, folder, relay, terminated).await;
    }
    let mut terminated = std::pin::pin!(terminated);
    let puzzles = tokio::select! {
        puzzles = Puzzles::make(settings) => puzzles?,
        code = &mut terminated => return Ok(code.into()),
    };
    run_suite(puzzles, entrants, options, folder, relay, terminated).await
}

async fn run_suite(
    suite: impl Reported,
    mut entrants: Vec<Entrant>,
    options: Options,
    folder: Folder,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
    terminated: impl Future<Output = u8>,
) -> anyhow::Result<ExitCode> {
    let spending = Spending::open(&folder.path)?;
    let (earlier, faults) =
        folder.resume(|stored| resume::models(stored, &suite, &mut entrants, &spending))?;
    if entrants.is_empty() && earlier.is_empty() {
        tell(&format!("No model is set, so only the baselines play. {SETUP_HELP}\n"));
    }
    let evaluation = Evaluation::new(suite, &entrants, earlier);
    let records = Records::new(&evaluation.setups(), spending, faults);
    let runner =
        Runner { options: &options.contest, folder: &folder, entrants: &entrants, records };
    runner.run(&evaluation, relay, terminated).await
}
