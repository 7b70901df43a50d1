//! `snake-mcp puzzles`: numbered puzzles with their answers.

use std::{collections::VecDeque, io::Write, process::ExitCode};

use clap::value_parser;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use snake_render::text;
use snake_shared::engine::{Cell, Direction, Position, Size};
use snake_solver::puzzle::{LAST_NUMBER, Puzzle};
use snake_system::progress::ProgressDisplay;

use super::stdout::say;

const MAX_COUNT: i64 = 100_000;
/// How many puzzles are made at once, on every core, before any of them is printed.
const BATCH_SIZE: usize = 40;

#[derive(clap::Args)]
pub struct Options {
    /// How many to print
    #[arg(long, default_value_t = 5, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    count: u32,

    /// The first one's number
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(0..=i64::from(LAST_NUMBER)))]
    seed: u32,

    /// Print one JSON object instead of boards
    #[arg(long)]
    json: bool,
}

/// A puzzle as `--json` prints it.
#[derive(Serialize)]
struct PuzzleJson {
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
    let numbers = Vec::from_iter(options.seed..=last);
    let generate = |batch: &[u32]| batch.par_iter().copied().map(Puzzle::numbered).collect();
    let puzzles = numbers.chunks(BATCH_SIZE).flat_map::<Vec<_>, _>(generate);
    if options.json {
        let progress = ProgressDisplay::new(numbers.len(), "puzzles");
        let puzzles: Vec<_> = puzzles.inspect(|_| progress.advance()).map(to_json).collect();
        progress.clear();
        say(json!({"puzzles": puzzles}));
        return Ok(ExitCode::SUCCESS);
    }
    say(format_args!(
        "In each, just one move survives. {}.",
        text::legend(&Position::classic(Size::STANDARD))
    ));
    for puzzle in puzzles {
        // Generating the rest could take minutes, so a closed pipe ends the command.
        if writeln!(std::io::stdout(), "\n{}", to_text(puzzle)).is_err() {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn to_text(puzzle: Puzzle) -> String {
    let board = text::board(&puzzle.position);
    let PuzzleJson { number, snake, answer, depth, .. } = to_json(puzzle);
    let cells = snake.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ");
    format!("Puzzle {number}, depth {depth}\n{board}\nHead first: {cells}\nAnswer: {answer}")
}

fn to_json(puzzle: Puzzle) -> PuzzleJson {
    let position = &puzzle.position;
    PuzzleJson {
        number: puzzle.number,
        width: position.board.width(),
        height: position.board.height(),
        snake: position.snakes[0].body.clone(),
        food: position.food.clone(),
        answer: puzzle.answer(),
        depth: puzzle.depth(),
    }
}
