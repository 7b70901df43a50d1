//! What differs from one suite to another.

use serde::{Serialize, de::DeserializeOwned};
use snake_models::AnswerForm;
use snake_shared::engine::Seed;

use super::{
    baseline::Baseline,
    settings::{EvalSettings, Trial},
};
use crate::{
    cost::Usage,
    models::{TaskOutline, TestedModel},
    runner::{TaskError, Worker},
    stats::Estimate,
};

/// A way of testing one player on one seed.
pub trait Suite: Send + Sync + 'static {
    type Log: SeedLog;
    /// What the suite reports of a player besides its score.
    type Metrics: Serialize;

    const NEEDS_RELAY: bool;

    fn settings(&self) -> &EvalSettings;

    /// What a task is like for a model that `answers` in this form.
    fn outline(&self, answers: AnswerForm) -> TaskOutline;

    /// Computes a saved log again from its moves. Its seed must be one of this run's.
    ///
    /// # Errors
    ///
    /// Fails if the moves do not give the figures that were saved.
    fn verify(&self, saved: &Self::Log) -> anyhow::Result<Self::Log>;

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> Self::Log;

    /// Has `model` play `trial`, going on from `saved` if there is one, and passes each new state of
    /// the log to `save`. Returns a summary if one is worth printing.
    ///
    /// # Errors
    ///
    /// Fails if the task is left unfinished.
    async fn play_model(
        &self,
        model: &TestedModel,
        trial: Trial,
        saved: Option<Self::Log>,
        worker: Worker<'_>,
        save: &dyn Fn(&Self::Log),
    ) -> Result<Option<String>, TaskError>;

    /// The score and the other metrics of finished logs, which are in the order of their seeds. It
    /// is `None` if there are no logs.
    fn summarise(&self, logs: &[Self::Log]) -> Option<(Estimate, Self::Metrics)>;
}

/// One player's game or puzzle on one seed, as `results.json` stores it.
pub trait SeedLog: Clone + Serialize + DeserializeOwned + Send {
    /// The columns of `games.csv` for which [`Self::cells`] gives the values.
    const COLUMNS: &'static [&'static str];

    fn trial(&self) -> Trial;

    fn seed(&self) -> Seed {
        self.trial().seed
    }

    fn cells(&self) -> Vec<String>;

    /// Whether the player made any valid move.
    fn has_moved(&self) -> bool;

    /// The score, or `None` until the task is finished.
    fn score(&self) -> Option<f64>;

    fn move_count(&self) -> u32;

    /// What a model used. A baseline has no usage.
    fn usage(&self) -> Option<Usage>;

    fn is_finished(&self) -> bool {
        self.score().is_some()
    }
}

/// The logs of each seed. `logs` must be in the order of their seeds.
pub fn by_seed<L: SeedLog>(logs: &[L]) -> impl Iterator<Item = &[L]> {
    logs.chunk_by(|a, b| a.seed() == b.seed())
}

/// The mean score of the repeats on one seed. Intervals and tests take this as one observation,
/// because the repeats share the seed's luck.
pub fn mean_score<L: SeedLog>(repeats: &[L]) -> f64 {
    repeats.iter().filter_map(SeedLog::score).sum::<f64>() / repeats.len() as f64
}
