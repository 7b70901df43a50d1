//! From a player's answers to its figures.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    answer::{Answer, Outcome},
    horizon::Horizon,
};
use crate::contest::counts;

/// Shares are in percent.
#[derive(Serialize)]
pub struct Figures {
    pub chance: f64,
    pub horizon: Horizon,
    pub outcomes: BTreeMap<Outcome, usize>,
    /// Shallowest first.
    pub by_depth: Vec<AtDepth>,
}

#[derive(Serialize)]
pub struct AtDepth {
    pub depth: u32,
    pub puzzles: usize,
    pub accuracy: f64,
    pub chance: f64,
}

impl Figures {
    /// `None` without answers.
    pub fn of(answers: &[Answer]) -> Option<Self> {
        let mut all = Vec::from_iter(answers);
        all.sort_by_key(|answer| answer.depth);
        let groups = || all.chunk_by(|a, b| a.depth == b.depth);
        let percent = |answers: &[&Answer], part: fn(&Answer) -> f64| {
            answers.iter().map(|answer| part(answer)).sum::<f64>() * 100.0 / answers.len() as f64
        };
        let at_depth = |answers: &[&Answer]| AtDepth {
            depth: answers[0].depth,
            puzzles: answers.len(),
            accuracy: percent(answers, Answer::hit),
            chance: percent(answers, Answer::chance),
        };
        let margin = |answer: &&Answer| answer.hit() - (1.0 + answer.chance()) / 2.0;
        let margins = groups().map(|group| (group[0].depth, group.iter().map(margin).collect()));
        Some(Self {
            horizon: Horizon::of(&Vec::from_iter(margins))?,
            chance: percent(&all, Answer::chance),
            outcomes: counts(answers.iter().filter_map(|answer| answer.outcome)),
            by_depth: groups().map(at_depth).collect(),
        })
    }
}
