//! What a player's answers show besides its accuracy. Every proportion here is in percent.

use std::collections::BTreeMap;

use serde::Serialize;

use super::log::{Grade, PuzzleLog};
use crate::stats::{DepthMargins, Horizon, frequencies};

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

impl PuzzleMetrics {
    /// Returns `None` if there are no logs.
    pub fn of(logs: &[PuzzleLog]) -> Option<Self> {
        let mut sorted: Vec<&PuzzleLog> = logs.iter().collect();
        sorted.sort_by_key(|log| log.depth);
        let mut by_depth = Vec::new();
        let mut margins = Vec::new();
        for group in sorted.chunk_by(|a, b| a.depth == b.depth) {
            let depth = group[0].depth;
            by_depth.push(DepthMetrics {
                depth,
                puzzles: group.len(),
                accuracy: mean_percent(group, PuzzleLog::credit),
                chance: mean_percent(group, PuzzleLog::chance),
            });
            let margin = |log: &&PuzzleLog| log.credit() - (1.0 + log.chance()) / 2.0;
            margins.push(DepthMargins { depth, margins: group.iter().map(margin).collect() });
        }
        Some(Self {
            horizon: Horizon::of(&margins)?,
            chance: mean_percent(&sorted, PuzzleLog::chance),
            grades: frequencies(logs.iter().filter_map(|log| log.grade)),
            by_depth,
        })
    }
}

fn mean_percent(logs: &[&PuzzleLog], value: fn(&PuzzleLog) -> f64) -> f64 {
    logs.iter().map(|log| value(log)).sum::<f64>() * 100.0 / logs.len() as f64
}
