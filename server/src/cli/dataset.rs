//! `snake-mcp dataset`: where its positions come from, and where they go.

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, ensure};
use clap::ArgGroup;
use snake_eval::{Dataset, DatasetOptions, saved_name};
use snake_shared::{record::Record, wire::GameSummary};
use snake_store::admin::Access;
use snake_system::{progress::ProgressDisplay, terminal::printable};

use super::{game_argument::read_game, output::Output};
use crate::{
    election::{folder::Folder, maintenance},
    relay::DataFolder,
};

#[derive(clap::Args)]
#[command(group(ArgGroup::new("played").multiple(true).conflicts_with_all(["seed", "width", "height", "mode"])))]
#[command(mut_arg("mistakes", |mistakes| mistakes.requires("played")))]
pub struct Options {
    #[command(flatten)]
    dataset: DatasetOptions,
    #[command(flatten)]
    games: PlayedGames,
    #[command(flatten)]
    output: Output,
}

/// The games whose positions are labelled. If none is named, positions are generated.
#[derive(clap::Args)]
struct PlayedGames {
    /// Label the positions of these games: exports, or the ids or replay links of saved games
    #[arg(value_name = "FILE|GAME_ID", value_parser = snake_system::path::parser())]
    #[arg(group = "played", help_heading = "Saved games")]
    named: Vec<PathBuf>,
    /// Label the positions of every finished classic game in the data folder, newest first
    #[arg(long, group = "played", help_heading = "Saved games")]
    saved: bool,
    /// The same, for the games that this player or model played alone
    #[arg(long, value_name = "NAME", group = "played", help_heading = "Saved games")]
    player: Option<String>,
    #[command(flatten)]
    folder: DataFolder,
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let Options { dataset, games, output } = options;
    let folder = Folder::at(games.folder.path()?);
    let fill = move |out: &mut dyn Write| {
        let mut dataset = Dataset::new(dataset, BufWriter::new(out))?;
        games.add_to(&mut dataset)?;
        dataset.finish()
    };
    match output.stream(&folder, fill).await {
        Ok(summary) => _ = writeln!(io::stderr(), "{}", printable(&summary)),
        // A reader such as `head` has all that it wants.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {}
        Err(error) => return Err(error),
    }
    Ok(ExitCode::SUCCESS)
}

impl PlayedGames {
    fn add_to(&self, dataset: &mut Dataset<impl Write>) -> anyhow::Result<()> {
        let reads_store = self.saved || self.player.is_some();
        if self.named.is_empty() && !reads_store {
            return dataset.generate();
        }
        for name in &self.named {
            let record = read_game(name, &self.folder)?;
            check(&record).with_context(|| name.display().to_string())?;
            dataset.add_game(&record)?;
        }
        if reads_store { self.add_saved_to(dataset) } else { Ok(()) }
    }

    fn add_saved_to(&self, dataset: &mut Dataset<impl Write>) -> anyhow::Result<()> {
        let store = maintenance::open_store(&Folder::at(self.folder.path()?), Access::Read)?.admin;
        let mut games = store.read(|store| store.games(u32::MAX, None))?.games;
        games.retain(|game| self.selects(game));
        ensure!(
            !games.is_empty(),
            "no finished classic game fits: `snake-mcp games list` shows the saved games and their \
             players"
        );
        let progress = ProgressDisplay::new(games.len(), "games");
        for GameSummary { game_id, .. } in games {
            if dataset.is_full() {
                break;
            }
            // A running relay may have deleted the game since it was listed.
            if let Some(record) = store.read(|store| store.export(&game_id))?
                && check(&record).is_ok()
            {
                record.verify().with_context(|| format!("game {game_id}"))?;
                dataset.add_game(&record)?;
            }
            progress.advance();
        }
        Ok(())
    }

    fn selects(&self, game: &GameSummary) -> bool {
        let is_by_player = |name: &str| {
            let name = saved_name(name).to_lowercase();
            let [only] = &game.players[..] else { return false };
            // A model's variants are named as in "NAME (text)".
            let rest = only.name.to_lowercase().strip_prefix(&name).map(str::to_owned);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(" ("))
        };
        game.rules.is_classic()
            && game.end_reason.is_some()
            && self.player.as_deref().is_none_or(is_by_player)
    }
}

/// Labels would help the player of a running game, or the later entrants of an open race.
fn check(record: &Record) -> anyhow::Result<()> {
    ensure!(record.start.rules.is_classic(), "it is a match, and only classic games are labelled");
    ensure!(record.result.end_reason.is_some(), "it has not ended");
    ensure!(record.open_race().is_none(), "it is an attempt at a race that is still open");
    Ok(())
}
