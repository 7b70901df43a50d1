//! `snake-mcp review`: which move lost a game.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context;
use snake_shared::record::Record;

use super::{games::saved_game, stdout::say, verify};
use crate::{
    election::folder::Folder, relay::DataFolder, saved_games::ReviewedGame, tools::GameReview,
};

#[derive(clap::Args)]
pub struct Options {
    /// An exported game, or the id of a saved one
    #[arg(value_name = "FILE|GAME_ID", value_parser = snake_system::path::parser())]
    game: PathBuf,

    /// Print JSON, as /api/games/GAME_ID/review does
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let record = read(options)?;
    let reviewed = ReviewedGame::of(&record)
        .context("that game is still running, and only a finished one is reviewed")?;
    if options.json {
        say(serde_json::to_string(&reviewed.review)?);
    } else {
        // The tool's text puts the board in a Markdown fence, which a terminal does not need.
        let review = GameReview::new(record.game_id, record.players, &reviewed, None);
        say(review.to_string().replace("```\n", "").trim_end());
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads and verifies the game. The argument is an id only if it looks like one and names no file.
fn read(Options { game, folder, .. }: &Options) -> anyhow::Result<Record> {
    let name = game.display().to_string();
    if game.exists() || !name.chars().all(|c| c.is_ascii_alphanumeric()) {
        let (record, _) = verify::read(game).context(name)?;
        return Ok(record);
    }
    let record = saved_game(&Folder::at(folder.path()?), &name.as_str().into())
        .with_context(|| format!("there is no file {name}"))?;
    record.verify().with_context(|| format!("game {name}"))?;
    Ok(record)
}
