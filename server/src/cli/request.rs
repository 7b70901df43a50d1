//! `snake-mcp request`: the body of the request to `/move` for one turn of a match.

use std::process::ExitCode;

use super::{game_argument::GameArgument, stdout::say};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    game: GameArgument,

    /// The turn on which the snake was asked, from 0
    #[arg(long, value_name = "N")]
    turn: u32,

    /// The snake: its index from 0, its letter, or its player's name
    #[arg(long)]
    snake: String,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let record = options.game.read()?;
    let request = record.request(options.turn, record.find_snake(&options.snake)?)?;
    say(serde_json::to_string(&request)?);
    Ok(ExitCode::SUCCESS)
}
