//! `snake-mcp eval`: compares models on fixed seeds, beside baselines that need no model.

mod baseline;
mod evaluation;
mod games;
mod options;
mod puzzles;
mod report;
mod results;
mod saved;
mod settings;
mod suite;

use std::{pin::pin, process::ExitCode};

use snake_llm::SETUP_HELP;
use snake_mcp_client::LocalRelay;

pub use self::options::EvalOptions;
use self::{
    evaluation::Evaluation, games::GameSuite, puzzles::PuzzleSuite, report::SuiteReport,
    results::FORMAT, saved::SavedResults, settings::SuiteName,
};
use crate::{
    models::TestedModel,
    runner::{Runner, resume::resume, tell},
    storage::ResultsFolder,
};

/// Runs or resumes an evaluation, and returns the exit code of `snake-mcp eval`.
///
/// `connect` is called only if a relay is needed. `terminated` stops the run as Ctrl-C does, and
/// gives the exit code.
///
/// # Errors
///
/// Fails if the flags are invalid, earlier results cannot be resumed, the relay cannot be reached,
/// or a file cannot be written. A game that cannot be finished is reported in the results instead.
pub async fn run_eval(
    mut options: EvalOptions,
    connect: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
    terminated: impl Future<Output = u8>,
) -> anyhow::Result<ExitCode> {
    options.common.model_flags.default_to_model_in_environment()?;
    let models = options.common.models()?;
    let (suite, snapshot) = options.choose_suite(&models);
    // The flags are checked first, so that a mistake in them leaves no folder behind.
    let mut settings = options.settings(suite)?;
    let folder = ResultsFolder::open(&options.folder(suite, &models), &FORMAT)?;
    let saved = folder.read_results(snapshot)?;
    // A run that only rewrites the report must not leave the saved models with more games to play.
    if models.is_empty() && options.games.is_none() {
        options.games = saved.as_ref().and_then(SavedResults::games_per_model);
        settings = options.settings(suite)?;
    }

    let launch = Launch { options, models, folder, saved };
    match suite {
        SuiteName::Survival | SuiteName::Classic => {
            launch.run(GameSuite { settings }, connect, terminated).await
        }
        SuiteName::Puzzles => {
            let mut terminated = pin!(terminated);
            let suite = tokio::select! {
                suite = PuzzleSuite::generate(settings) => suite?,
                code = &mut terminated => return Ok(code.into()),
            };
            launch.run(suite, connect, terminated).await
        }
    }
}

/// Everything that an evaluation needs apart from its suite.
struct Launch {
    options: EvalOptions,
    models: Vec<TestedModel>,
    folder: ResultsFolder,
    saved: Option<SavedResults>,
}

impl Launch {
    async fn run(
        self,
        suite: impl SuiteReport,
        connect: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
        terminated: impl Future<Output = u8>,
    ) -> anyhow::Result<ExitCode> {
        let Self { options, mut models, folder, saved } = self;
        let saved = saved.map(|saved| saved.into_run(suite.settings()));
        let resumed = resume(&folder, saved, &mut models, &[], |log| log.verify(&suite))?;
        if models.is_empty() && resumed.participants.is_empty() {
            tell(&format!("No model is set, so only the baselines play. {SETUP_HELP}\n"));
        }
        let evaluation = Evaluation::new(suite, &models, resumed.participants, resumed.logs);
        let runner = Runner {
            options: &options.common,
            folder: &folder,
            models: &models,
            bookkeeping: resumed.bookkeeping,
        };
        runner.run(&evaluation, connect, terminated).await
    }
}
