//! What a player's answers show besides its accuracy. Every proportion here is in percent.

use std::collections::BTreeMap;

use serde::Serialize;

use super::log::{Grade, PuzzleLog};
use crate::{
    stats::{DepthMargins, Horizon, frequencies},
    suites::suite::{by_seed, mean_score},
};

#[derive(Serialize)]
pub struct PuzzleMetrics {
    /// The accuracy that guessing would give.
    pub chance: f64,
    pub horizon: Horizon,
    #[serde(rename = "outcomes")]
    pub grades: BTreeMap<Grade, usize>,
    /// The figures for each depth, shallowest first.
    pub by_depth: Vec<DepthMetrics>,
}

#[derive(Serialize)]
pub struct DepthMetrics {
    pub depth: u32,
    pub puzzles: usize,
    pub accuracy: f64,
    pub chance: f64,
}

/// A player's answers to one puzzle, over all its repeats.
struct Answers {
    depth: u32,
    accuracy: f64,
    chance: f64,
}

impl PuzzleMetrics {
    /// Returns `None` if there are no logs. They must be in the order of their numbers.
    pub fn of(logs: &[PuzzleLog]) -> Option<Self> {
        let answers = |repeats: &[PuzzleLog]| Answers {
            depth: repeats[0].depth,
            accuracy: mean_score(repeats),
            chance: 100.0 * repeats[0].chance(),
        };
        let mut puzzles = Vec::from_iter(by_seed(logs).map(answers));
        puzzles.sort_by_key(|puzzle| puzzle.depth);
        let mut by_depth = Vec::new();
        let mut margins = Vec::new();
        for group in puzzles.chunk_by(|a, b| a.depth == b.depth) {
            let depth = group[0].depth;
            by_depth.push(DepthMetrics {
                depth,
                puzzles: group.len(),
                accuracy: mean(group, |puzzle| puzzle.accuracy),
                chance: mean(group, |puzzle| puzzle.chance),
            });
            let margin = |it: &Answers| (it.accuracy - it.chance.midpoint(100.0)) / 100.0;
            margins.push(DepthMargins { depth, margins: group.iter().map(margin).collect() });
        }
        Some(Self {
            horizon: Horizon::of(&margins)?,
            chance: mean(&puzzles, |puzzle| puzzle.chance),
            grades: frequencies(logs.iter().filter_map(|log| log.grade)),
            by_depth,
        })
    }
}

fn mean(puzzles: &[Answers], value: fn(&Answers) -> f64) -> f64 {
    puzzles.iter().map(value).sum::<f64>() / puzzles.len() as f64
}
