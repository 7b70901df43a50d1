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
use self::{
    evaluation::Evaluation, games::Games, puzzles::Puzzles, report::Reported, results::FORMAT,
    resume::Stored, settings::SuiteName,
};
use crate::{
    LocalRelay,
    contest::{Budget, Entrant, Folder, Runner, tell},
    model::HOW_TO_SET,
};

/// Runs or resumes an evaluation. `relay` is called only if a model has games left to play.
pub async fn run(
    mut options: Options,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
) -> anyhow::Result<ExitCode> {
    options.contest.default_to_environment()?;
    let entrants = options.contest.entrants()?;
    let mut settings = options.settings()?;
    let folder = Folder::open(&options.folder(&entrants), &FORMAT)?;
    // Asking only for the report must not leave the models with games to play.
    if entrants.is_empty() && options.games.is_none() {
        options.games = folder.resume(|stored: Stored| Ok(stored.games_of_models()))?;
        settings = options.settings()?;
    }
    match settings.suite {
        SuiteName::Puzzles => {
            run_suite(Puzzles::make(settings).await?, entrants, options, folder, relay).await
        }
        _ => run_suite(Games(settings), entrants, options, folder, relay).await,
    }
}

async fn run_suite(
    suite: impl Reported,
    mut entrants: Vec<Entrant>,
    options: Options,
    folder: Folder,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
) -> anyhow::Result<ExitCode> {
    let earlier = folder.resume(|stored| resume::models(stored, &suite, &mut entrants))?;
    if entrants.is_empty() && earlier.is_empty() {
        tell(&format!("No model is set, so only the baselines play. {HOW_TO_SET}\n"));
    }
    let evaluation = Evaluation::new(suite, &entrants, earlier);
    let budget = |limit| Budget::new(limit, &entrants, |player| evaluation.efforts_of(player));
    let budget = options.contest.budget.map(budget).transpose()?;
    let runner = Runner { options: &options.contest, folder: &folder, entrants: &entrants, budget };
    runner.run(&evaluation, relay).await
}
