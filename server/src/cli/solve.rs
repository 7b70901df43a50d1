//! `snake-mcp solve`: autopilot games on every core.

use std::{process::ExitCode, time::Instant};

use anyhow::Context;
use clap::value_parser;
use rayon::prelude::*;
use serde::Serialize;
use snake_shared::{
    engine::{EndReason, GameKind, Ruleset, Seed, Size},
    record::GameResult,
};
use snake_solver::{autopilot, stats::Mean};
use snake_system::progress::ProgressDisplay;

use super::stdout::say;

#[derive(clap::Args)]
pub struct Options {
    /// The rules: classic, wrap or walls
    #[arg(long, default_value = "classic")]
    #[arg(value_parser = |mode: &str| GameKind::Classic.parse_mode(mode))]
    mode: Ruleset,

    /// The board's width, from 6 to 40
    #[arg(long, default_value_t = 20, allow_negative_numbers = true)]
    width: i64,

    /// The board's height, from 6 to 40
    #[arg(long, default_value_t = 20, allow_negative_numbers = true)]
    height: i64,

    /// How many games to play
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,

    /// The first game's seed; game i uses seed + i
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u64).range(..=Seed::MAX))]
    seed: u64,

    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    mode: &'static str,
    width: u8,
    height: u8,
    seed: u64,
    games: usize,
    wins: usize,
    stuck: usize,
    deaths: usize,
    mean_steps: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    standard_error: Option<f64>,
    min_steps: u32,
    max_steps: u32,
    mean_score: f64,
    seconds: f64,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let size = Size::new(options.width, options.height)?;
    let last_seed = options.seed + u64::from(options.games - 1);
    anyhow::ensure!(last_seed <= Seed::MAX, "the last game's seed would be over {}", Seed::MAX);
    let began = Instant::now();
    let results = play_all(size, options)?;
    let summary = summarise(size, options, &results, began.elapsed().as_secs_f64())
        .context("no game was played")?;
    say(if options.json { serde_json::to_string(&summary)? } else { table(&summary) });
    Ok(ExitCode::SUCCESS)
}

/// Plays the games on every core, and returns their results from the shortest game to the longest.
fn play_all(size: Size, options: &Options) -> anyhow::Result<Vec<GameResult>> {
    let progress = ProgressDisplay::new(options.games as usize, "games");
    let play = |game| {
        let seed = Seed::from_bits(options.seed + u64::from(game));
        let last = autopilot::play(options.mode.start(seed, size, 1)?, seed);
        progress.advance();
        anyhow::Ok(GameResult::of(&last))
    };
    let mut results: Vec<_> =
        (0..options.games).into_par_iter().map(play).collect::<Result<_, _>>()?;
    results.sort_by_key(|result| result.turn);
    Ok(results)
}

fn summarise(
    size: Size,
    options: &Options,
    results: &[GameResult],
    seconds: f64,
) -> Option<Summary> {
    let games = results.len();
    let count = |reason| results.iter().filter(|result| result.end_reason == Some(reason)).count();
    let mean = |of: fn(&GameResult) -> u32| {
        let values: Vec<f64> = results.iter().map(|result| of(result).into()).collect();
        Mean::of(&values)
    };
    let steps = mean(|result| result.turn)?;
    Some(Summary {
        mode: options.mode.mode(),
        width: size.width(),
        height: size.height(),
        seed: options.seed,
        games,
        wins: count(EndReason::Won),
        stuck: count(EndReason::Stuck),
        deaths: count(EndReason::Wall) + count(EndReason::OwnBody),
        mean_steps: steps.value,
        standard_error: steps.standard_error,
        min_steps: results.first()?.turn,
        max_steps: results.last()?.turn,
        mean_score: mean(|result| result.score)?.value,
        seconds,
    })
}

fn table(summary: &Summary) -> String {
    let error = summary.standard_error.map(|error| format!(" ± {error:.1} (standard error)"));
    let rows = [
        ("Board", format!("{}×{}", summary.width, summary.height)),
        ("Mode", summary.mode.to_owned()),
        ("Games", format!("{}, from seed {}", summary.games, summary.seed)),
        ("Wins", summary.wins.to_string()),
        ("Stuck", summary.stuck.to_string()),
        ("Deaths", summary.deaths.to_string()),
        ("Mean steps", format!("{:.1}{}", summary.mean_steps, error.unwrap_or_default())),
        ("Steps", format!("{} to {}", summary.min_steps, summary.max_steps)),
        ("Mean score", format!("{:.1}", summary.mean_score)),
        ("Time", format!("{:.2} s", summary.seconds)),
    ];
    rows.map(|(label, value)| format!("{label:<12}{value}")).join("\n")
}
