//! `snake-mcp tournament`: a round robin of models and bots.
//!
//! This process asks the players and plays each match itself. So a turn resolves as soon as all
//! have answered, and a relay that is already running needs no `--bot` of its own. The relay gets
//! the turns in batches, so that a match can be watched and replayed there.

mod competitor;
mod deadline;
mod heat;
mod live_match;
mod local_match;
mod log;
mod losses;
mod options;
mod relay_match;
mod report;
mod results;
mod round_robin;
mod saved;
mod schedule;
mod seat;
mod sequential;
mod spreadsheet;
mod standings;
mod timed_webhook;

use std::process::ExitCode;

use snake_mcp_client::LocalRelay;

use self::{
    competitor::Competitor,
    live_match::MatchContext,
    results::{FORMAT, MatchHistory},
    round_robin::RoundRobin,
    saved::SavedResults,
};
pub use self::{
    options::TournamentOptions,
    relay_match::{PlayedTurns, TurnSink},
};
use crate::{
    models::TestedModel,
    runner::{Contest, Runner, resume::resume},
};

/// Runs or resumes a tournament, and returns the exit code of `snake-mcp tournament`.
///
/// `connect` is called only if a relay is needed, and `sink` must then lead to the same relay.
/// `terminated` stops the run as Ctrl-C does, and gives the exit code.
///
/// # Errors
///
/// Fails if the flags are invalid, earlier results cannot be resumed, the relay cannot be reached,
/// or a file cannot be written. A match that cannot be finished is reported in the results instead.
pub async fn run_tournament(
    options: TournamentOptions,
    connect: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
    sink: &dyn TurnSink,
    terminated: impl Future<Output = u8>,
) -> anyhow::Result<ExitCode> {
    let mut models = options.models()?;
    let bots = options.bots()?;
    let model_names = models.iter().map(|model| model.name());
    let names: Vec<&str> = model_names.chain(bots.iter().map(Competitor::name)).collect();
    let settings = options.settings(&names)?;
    let sprt = options.sprt(&names);
    let folder = options.common.open_folder(&options.folder(&names), &FORMAT)?;
    let outline = seat::outline(&settings)?;
    for TestedModel { setup, .. } in &mut models {
        setup.prompt_hash = Some(outline.prompt_hash(&setup.variant));
    }

    let saved = folder.read_results::<SavedResults>(None)?.map(|saved| saved.into_run(&settings));
    let bot_participants: Vec<_> = bots.iter().map(Competitor::participant).collect();
    let resumed = resume(&folder, saved, &mut models, &bot_participants)?;
    let logs = resumed.logs.iter().map(|log| saved::verify(log, &settings));
    let logs = logs.collect::<Result<_, _>>().map_err(|error| folder.cannot_resume(error))?;

    let competitors = models.iter().map(Competitor::Model).chain(bots).collect();
    let history = MatchHistory::new(resumed.participants, logs);
    let context = MatchContext { settings, min_turn_time: options.min_turn_time(), sink };
    let round_robin = RoundRobin::new(context, competitors, history, sprt);
    let forecast =
        |model| round_robin.forecast(model, &outline, &resumed.bookkeeping.faults.lock());
    let forecasts = Vec::from_iter(models.iter().map(forecast));
    options.common.show_forecasts(&forecasts, round_robin.task_noun());
    if options.common.estimate {
        return Ok(ExitCode::SUCCESS);
    }
    let runner = Runner {
        options: &options.common,
        folder: &folder,
        models: &models,
        forecasts: &forecasts,
        bookkeeping: resumed.bookkeeping,
    };
    runner.run(&round_robin, connect, terminated).await
}
