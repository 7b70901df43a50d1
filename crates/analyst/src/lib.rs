//! The page's slow work: reviewing games and making puzzles.
//!
//! It runs in a Web Worker, so that the page never freezes. The worker is a wasm program of its
//! own, which keeps the searches out of the page's first download. The page sends a [`Job`] as
//! JSON, and gets the [`answer`] as JSON.
//!
//! ```
//! use snake_analyst::{Job, answer};
//! use snake_solver::puzzle::Puzzle;
//!
//! let puzzle: Puzzle = serde_json::from_str(&answer(&Job::Puzzle(3).to_json()))?;
//! assert_eq!(puzzle.depth(), 5);
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use snake_shared::record::Record;
use snake_solver::{
    bots::champion::Champion,
    history::{History, Meal},
    puzzle::Puzzle,
    review::Review,
};

/// A long match is divided into about this many stretches, and the graph has a point for each.
const GRAPH_POINTS: usize = 60;
/// A point is the mean of at most this many positions, which evens out the guesses.
const POSITIONS_PER_POINT: usize = 5;

/// Something to work out.
#[derive(Serialize, Deserialize)]
pub enum Job<'a> {
    /// The answer is an [`Analysis`].
    Analysis(Box<Cow<'a, Record>>),
    /// The answer is the [`Puzzle`] of this number.
    Puzzle(u32),
}

impl Job<'_> {
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}

/// What is worked out about a finished game.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Analysis {
    pub review: Review,
    /// The foods of a classic game.
    pub meals: Vec<Meal>,
    /// Who was ahead over the course of a match of several snakes.
    pub estimates: Vec<Estimate>,
}

/// A guess at who was ahead around one turn. Unlike a review, it proves nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Estimate {
    pub turn: u32,
    /// Each seat's chance of winning, in percent.
    pub percents: Vec<u8>,
}

/// Does a [`Job`]. The answer to something that is no job is empty.
pub fn answer(job: &str) -> String {
    match serde_json::from_str(job) {
        Ok(Job::Analysis(record)) => to_json(&analyse(&record).unwrap_or_default()),
        Ok(Job::Puzzle(number)) => to_json(&Puzzle::numbered(number)),
        Err(_) => String::new(),
    }
}

/// Returns `None` for a game that is still running, or that is not the game it claims to be.
fn analyse(record: &Record) -> Option<Analysis> {
    record.verify().ok()?;
    Some(Analysis {
        review: Review::of(record)?,
        meals: History::of(record).map(|history| history.meals().collect()).unwrap_or_default(),
        estimates: if record.start.snakes.len() > 1 { estimates(record) } else { Vec::new() },
    })
}

fn estimates(record: &Record) -> Vec<Estimate> {
    let champion = Champion::tuned();
    let mut position = record.start.clone();
    let mut estimates = Vec::new();
    for stretch in record.turns.chunks(record.turns.len().div_ceil(GRAPH_POINTS).max(1)) {
        let turn = position.turn;
        let mut guesses = Vec::new();
        for step in stretch {
            if guesses.len() < POSITIONS_PER_POINT {
                guesses.push(champion.chances(&position));
            }
            _ = step.apply(&mut position);
        }
        estimates.push(Estimate::mean(turn, &guesses));
    }
    estimates.push(Estimate::mean(position.turn, &[champion.chances(&position)]));
    estimates
}

impl Estimate {
    /// Each of `guesses`, of which there is at least one, has a chance for every seat.
    fn mean(turn: u32, guesses: &[Vec<f32>]) -> Self {
        let percent = |seat: usize| {
            let total: f32 = guesses.iter().map(|chances| chances[seat]).sum();
            (100.0 * total / guesses.len() as f32).round() as u8
        };
        Self { turn, percents: (0..guesses[0].len()).map(percent).collect() }
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
