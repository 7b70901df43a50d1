//! `snake-mcp review`: which move lost a game.

use std::process::ExitCode;

use anyhow::{Context, bail};

use super::{game_argument::GameArgument, stdout::say};
use crate::{
    saved_games::ReviewedGame,
    tools::{GameReview, Source},
};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    game: GameArgument,

    /// Print JSON, as /api/games/GAME_ID/review does
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let record = options.game.read()?;
    if let Some(race) = record.open_race() {
        bail!(
            "that game is an attempt at the race {:?}, and has no seed until that closes",
            race.as_str()
        );
    }
    let reviewed = ReviewedGame::of(&record)
        .context("that game has not ended, and only a finished one is reviewed")?;
    if options.json {
        say(serde_json::to_string(&reviewed.review)?);
    } else {
        let game = options.game.to_shell_words();
        // The tool's text puts the board in a Markdown fence, which a terminal does not need.
        let review =
            GameReview::new(record.game_id, record.players, &reviewed, Source::CommandLine(&game));
        say(review.to_string().replace("```\n", "").trim_end());
    }
    Ok(ExitCode::SUCCESS)
}
