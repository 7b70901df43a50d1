//! `snake-mcp eval`: scores a model on fixed seeds, beside players that need none.

mod attempt;
mod baseline;
mod html;
mod play;
mod results;
mod runner;
mod settings;
mod stats;
mod stderr;
mod table;
mod tools;

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{anyhow, ensure};
use clap::{ArgAction, builder::BoolishValueParser, value_parser};
use snake_shared::engine::{Seed, Size};

use self::{
    results::{Folder, ModelGames, REPORT_FILE, RESULTS_FILE, Results},
    runner::Runner,
    settings::Settings,
    stderr::tell,
};
use crate::{
    INTERRUPTED, LocalRelay,
    mcp::Server,
    model::{Api, HOW_TO_SET, Model, ModelOptions},
};

/// The report holds every move of every game, and a browser must be able to open it.
const MAX_TOTAL_STEPS: u32 = 2_000_000;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// How many games each player gets
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..=1000))]
    games: u16,
    /// The first game's seed; game i has seed + i
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The board's width
    #[arg(long, value_name = "CELLS", default_value_t = 20)]
    width: i64,
    /// The board's height
    #[arg(long, value_name = "CELLS", default_value_t = 20)]
    height: i64,
    /// The most steps in one game
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    max_steps: u32,
    /// Whether the model is told which moves do not die at once
    #[arg(long, value_name = "BOOL", default_value_t = true, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, num_args = 0..=1, value_parser = BoolishValueParser::new())]
    safe_moves: bool,
    /// How many games the model plays at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// The folder for the results; a run that is there already is resumed [default: snake-eval/MODEL]
    #[arg(long, value_name = "DIR", value_parser = crate::path::parser())]
    out: Option<PathBuf>,
    /// Print the results as JSON, not as a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelOptions,
}

impl Options {
    fn settings(&self, model: Option<&Model>) -> anyhow::Result<Settings> {
        let seed = Seed::try_from(self.seed).map_err(|range| anyhow!(range))?;
        let last = self.seed + u64::from(self.games) - 1;
        ensure!(last <= Seed::MAX, "the last game's seed would be above {}", Seed::MAX);
        ensure!(
            u32::from(self.games) * self.max_steps <= MAX_TOTAL_STEPS,
            "--games times --max-steps must be at most {MAX_TOTAL_STEPS}"
        );
        Ok(Settings {
            model: model.map(|model| model.profile.clone()),
            size: Size::new(self.width, self.height)?,
            seed,
            games: self.games,
            max_steps: self.max_steps,
            safe_moves: self.safe_moves,
        })
    }
}

/// Runs or resumes an evaluation. `relay` is called only if a model has games left to play.
pub async fn run(
    mut options: Options,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
) -> anyhow::Result<ExitCode> {
    let mut model = Model::new(&options.model)?;
    let mut settings = options.settings(model.as_ref())?;
    let folder = Folder::open(&options.out.take().unwrap_or_else(|| default_folder(&settings)))?;
    // A run that began over Chat Completions goes on over it, even where Responses is the default.
    let is_responses = settings.model.as_ref().is_some_and(|model| model.api == Api::Responses);
    if is_responses && folder.earlier_api() == Some(Api::Openai) {
        options.model.default_to(Api::Openai);
        model = Model::new(&options.model)?;
        settings = options.settings(model.as_ref())?;
    }
    let runner = Runner::new(&settings, folder.resume(&settings)?)?;
    let baselines = baseline::play_all(&settings);
    let results = |games: &ModelGames| Results::new(&settings, games, &baselines);

    let games_left = runner.games_left();
    let mut is_interrupted = false;
    match &model {
        None => tell(&format!("No model is set, so only the baselines play. {HOW_TO_SET}\n")),
        Some(_) if games_left == 0 => tell("Every game has been played already."),
        Some(model) => {
            model.key_warning().into_iter().for_each(tell);
            if games_left < settings.games.into() {
                tell(&format!("Resuming: {games_left} of {} games are left.", settings.games));
            }
            let relay = relay().await?;
            let page = relay.url.trim_end_matches('/').to_owned();
            let rooms = open_rooms(&page, games_left.min(options.jobs.into()));
            let relay = Server::relay(relay).await?;
            let save = |games: &ModelGames| folder.write(RESULTS_FILE, &results(games).json()?);
            is_interrupted = runner.run(model, &relay, &page, &rooms, save).await?;
            relay.close().await;
        }
    }

    let results = results(&runner.into_games());
    let json = results.json()?;
    folder.write(RESULTS_FILE, &json)?;
    folder.write(REPORT_FILE, &html::report(&results)?)?;
    let printed = if options.json { json } else { table::text(&results) };
    // The files are written, so a reader that has left loses nothing.
    let _ = std::io::stdout().write_all(printed.as_bytes());
    tell(&format!("\nReport: {}", folder.path.join(REPORT_FILE).display()));
    if results.complete {
        return Ok(ExitCode::SUCCESS);
    }
    tell("Run the same command again to go on from here.");
    Ok(if is_interrupted { INTERRUPTED.into() } else { ExitCode::FAILURE })
}

fn default_folder(settings: &Settings) -> PathBuf {
    let name = settings.model.as_ref().map_or("baselines", |model| &model.name);
    let name = name.trim_matches('.').replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
    Path::new("snake-eval").join(name + if settings.safe_moves { "" } else { "-no-safe-moves" })
}

/// Names a room for each job, so that one link shows game after game.
fn open_rooms(page: &str, count: usize) -> Vec<String> {
    // Two evaluations may share a relay.
    let run = fastrand::u16(..);
    let rooms: Vec<_> = (1..=count).map(|job| format!("eval-{run:04x}-{job}")).collect();
    for room in &rooms {
        tell(&format!("Watch at {page}/?room={room}"));
    }
    rooms
}
