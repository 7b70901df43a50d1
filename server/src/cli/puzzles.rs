//! `snake-mcp puzzles`: numbered puzzles with their answers.

use std::{collections::VecDeque, io::Write, process::ExitCode};

use clap::value_parser;
use serde::Serialize;
use serde_json::json;
use snake_render::text;
use snake_shared::engine::{Cell, Direction, Ruleset};
use snake_solver::puzzle::{LAST_NUMBER, Puzzle};

use super::stdout::say;

const MAX_COUNT: i64 = 100_000;

#[derive(clap::Args)]
pub struct Options {
    /// How many to print
    #[arg(long, default_value_t = 5, allow_negative_numbers = true, value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    count: u32,

    /// The first one's number
    #[arg(long, default_value_t = 0, allow_negative_numbers = true, value_parser = value_parser!(u32).range(0..=i64::from(LAST_NUMBER)))]
    seed: u32,

    /// Print one JSON object instead of boards
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Fields {
    number: u32,
    width: u8,
    height: u8,
    snake: VecDeque<Cell>,
    food: Vec<Cell>,
    answer: Direction,
    depth: u32,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let last = options.seed + (options.count - 1);
    anyhow::ensure!(
        last <= LAST_NUMBER,
        "puzzles are numbered from 0 to {LAST_NUMBER}, not {last}"
    );
    let mut puzzles = (options.seed..=last).map(Puzzle::numbered);
    if options.json {
        say(json!({"puzzles": Vec::from_iter(puzzles.map(fields))}));
        return Ok(ExitCode::SUCCESS);
    }
    say(format_args!("In each, just one move survives. {}.", text::legend(Ruleset::CLASSIC)));
    // A closed pipe ends it, since the rest could take minutes.
    puzzles.try_for_each(|puzzle| writeln!(std::io::stdout(), "\n{}", text(puzzle))).ok();
    Ok(ExitCode::SUCCESS)
}

fn text(puzzle: Puzzle) -> String {
    let board = text::board(&puzzle.position);
    let Fields { number, snake, answer, depth, .. } = fields(puzzle);
    let cells = Vec::from_iter(snake.iter().map(Cell::to_string)).join(" ");
    format!("Puzzle {number}, depth {depth}\n{board}\nHead first: {cells}\nAnswer: {answer}")
}

fn fields(puzzle: Puzzle) -> Fields {
    let (answer, depth, game) = (puzzle.answer(), puzzle.depth(), puzzle.position);
    let (width, height, snake) =
        (game.board.width(), game.board.height(), game.snakes[0].body.clone());
    Fields { number: puzzle.number, width, height, snake, food: game.food, answer, depth }
}
