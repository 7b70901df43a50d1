//! What `eval` tests by default, which training data must leave out.

use rayon::prelude::*;
use snake_shared::engine::{Position, Seed, Size};
use snake_solver::puzzle::Puzzle;

use super::{
    baseline::Baseline,
    games::GameSuite,
    settings::{EvalSettings, SuiteName},
    suite::Suite,
};

/// Whether a suite of whole games plays `seed` on a board of `size` by default.
pub fn is_default_game(size: Size, seed: Seed) -> bool {
    let mut suites =
        [SuiteName::Survival, SuiteName::Classic].map(EvalSettings::standard).into_iter();
    suites.any(|settings| settings.size == size && settings.has_seed(seed))
}

/// The default puzzles, and the positions that the baselines reach on the default seeds, as far as
/// they are on a board of `size`. Where a model will go on those seeds cannot be known.
pub fn default_positions(size: Size) -> Vec<Position> {
    let suites = SuiteName::ALL.map(EvalSettings::standard);
    let Some(settings) = suites.into_iter().find(|settings| settings.size == size) else {
        return Vec::new();
    };
    let seeds = Vec::from_iter(settings.seeds()).into_par_iter();
    if settings.suite == SuiteName::Puzzles {
        return seeds.map(|seed| Puzzle::numbered(seed.get() as u32).position).collect();
    }
    let suite = GameSuite { settings };
    seeds.flat_map_iter(|seed| positions_of_baselines(&suite, seed)).collect()
}

fn positions_of_baselines(suite: &GameSuite, seed: Seed) -> Vec<Position> {
    let mut positions = Vec::new();
    for &baseline in Baseline::all_in(suite.settings.suite) {
        let mut position = suite.settings.start(seed);
        for direction in suite.play_baseline(baseline, seed).directions() {
            positions.push(position.clone());
            seed.play(&mut position, &[direction]).expect("the baseline has made this move");
        }
    }
    positions
}
