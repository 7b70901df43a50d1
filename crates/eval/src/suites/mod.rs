//! `snake-mcp eval`: compares models on fixed seeds, beside baselines that need no model.

mod baseline;
mod evaluation;
mod games;
pub mod held_out;
mod leads;
mod options;
mod puzzles;
mod report;
mod results;
mod saved;
mod settings;
mod suite;

use std::{pin::pin, process::ExitCode, sync::Arc};

use snake_llm::SETUP_HELP;
use snake_mcp_client::LocalRelay;

use self::{
    evaluation::Evaluation,
    games::GameSuite,
    puzzles::PuzzleSuite,
    report::SuiteReport,
    results::{FORMAT, ModelLogs, PlayerLog},
    saved::SavedResults,
    suite::SeedLog,
};
pub use self::{
    games::survival_instructions,
    options::EvalOptions,
    settings::{EvalSettings, SuiteName},
};
use crate::{
    cost::Forecast,
    models::TestedModel,
    runner::{
        Faults, Runner,
        resume::{Resumed, resume},
        tell,
    },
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
    let folder = options.common.open_folder(&options.folder(suite, &models), &FORMAT)?;
    let saved = folder.read_results(snapshot)?;
    // A run that only rewrites the report must not leave the saved models with more games to play.
    if models.is_empty()
        && let Some((games, repeats)) = saved.as_ref().and_then(SavedResults::games_per_model)
    {
        options.games.get_or_insert(games);
        options.common.repeats.get_or_insert(repeats.0);
        settings = options.settings(suite)?;
    }

    let launch = Launch { options, models, folder, saved };
    match suite {
        SuiteName::Survival | SuiteName::Classic => {
            launch.run(GameSuite { settings }, connect, terminated).await
        }
        SuiteName::Puzzles => launch.run(PuzzleSuite::new(settings), connect, terminated).await,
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
    async fn run<S: SuiteReport>(
        self,
        suite: S,
        connect: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
        terminated: impl Future<Output = u8>,
    ) -> anyhow::Result<ExitCode> {
        let Self { options: EvalOptions { common: options, .. }, mut models, folder, saved } = self;
        let suite = Arc::new(suite);
        let settings = suite.settings();
        for TestedModel { setup, .. } in &mut models {
            setup.prompt_hash =
                Some(suite.outline(setup.variant.answers).prompt_hash(&setup.variant));
        }
        let saved = saved.map(|saved| saved.into_run(settings));
        let Resumed { participants, logs, bookkeeping } = resume(&folder, saved, &mut models, &[])?;
        let logs = logs.into_iter().map(|log| log.parse(settings)).collect::<Result<Vec<_>, _>>();
        let mut logs = logs.map_err(|error| folder.cannot_resume(error))?;

        let forecast = |model| forecast(&*suite, model, &logs, &bookkeeping.faults.lock());
        let forecasts = Vec::from_iter(models.iter().map(forecast));
        options.show_forecasts(&forecasts, settings.suite.task_noun());
        if options.estimate {
            return Ok(ExitCode::SUCCESS);
        }
        if models.is_empty() && participants.is_empty() {
            tell(&format!("No model is set, so only the baselines play. {SETUP_HELP}\n"));
        }

        let mut terminated = pin!(terminated);
        let baselines = tokio::select! {
            baselines = baseline::play_all(Arc::clone(&suite)) => baselines?,
            code = &mut terminated => return Ok(code.into()),
        };
        // A puzzle's answer is verified against the puzzle, which has only now been made.
        for PlayerLog { log, .. } in &mut logs {
            *log = suite.verify(log).map_err(|error| folder.cannot_resume(error))?;
        }
        let evaluation = Evaluation::new(&*suite, baselines, &models, participants, logs);
        let runner = Runner {
            options: &options,
            folder: &folder,
            models: &models,
            forecasts: &forecasts,
            bookkeeping,
        };
        runner.run(&evaluation, connect, terminated).await
    }
}

/// What `model` will take to play all that it has not finished in `logs`.
fn forecast<S: SuiteReport>(
    suite: &S,
    model: &TestedModel,
    logs: &[PlayerLog<S::Log>],
    faults: &Faults,
) -> Forecast {
    let mut own_logs = ModelLogs::new(model.setup.clone());
    for PlayerLog { log, .. } in logs.iter().filter(|it| it.player == model.name()) {
        own_logs.insert(log.clone());
    }
    let (scored, _) = own_logs.partition_scored(suite.settings(), faults);
    let usage = |log: &S::Log| (log.trial().repeat, log.usage().unwrap_or_default());
    let usages = Vec::from_iter(scored.iter().map(usage));
    let finished = own_logs.iter().filter(|log| log.is_finished()).count();
    let tasks_left = suite.settings().trial_count().saturating_sub(finished);
    Forecast::new(&model.setup, &suite.outline(model.setup.variant.answers), tasks_left, &usages)
}
