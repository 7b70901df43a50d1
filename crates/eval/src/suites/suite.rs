//! What differs from one suite to another.

use serde::{Serialize, de::DeserializeOwned};
use snake_shared::engine::Seed;

use super::{baseline::Baseline, settings::EvalSettings};
use crate::{
    cost::Usage,
    models::TestedModel,
    runner::{TaskError, Worker},
    stats::Estimate,
};

/// A way of testing one player on one seed.
pub trait Suite {
    type Log: SeedLog;
    /// What the suite reports of a player besides its score.
    type Metrics: Serialize;

    const NEEDS_RELAY: bool;

    fn settings(&self) -> &EvalSettings;

    /// Computes a saved log again from its moves. Its seed must be one of this run's.
    ///
    /// # Errors
    ///
    /// Fails if the moves do not give the figures that were saved.
    fn verify(&self, saved: &Self::Log) -> anyhow::Result<Self::Log>;

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> Self::Log;

    /// Has `model` play `seed`, going on from `saved` if there is one, and passes each new state of
    /// the log to `save`. Returns a summary if one is worth printing.
    ///
    /// # Errors
    ///
    /// Fails if the task is left unfinished.
    async fn play_model(
        &self,
        model: &TestedModel,
        seed: Seed,
        saved: Option<Self::Log>,
        worker: Worker<'_>,
        save: &dyn Fn(&Self::Log),
    ) -> Result<Option<String>, TaskError>;

    /// The score and the other metrics of finished logs, or `None` if there are no logs.
    fn summarise(&self, logs: &[Self::Log]) -> Option<(Estimate, Self::Metrics)>;
}

/// One player's game or puzzle on one seed, as `results.json` stores it.
pub trait SeedLog: Clone + Serialize + DeserializeOwned {
    fn seed(&self) -> Seed;

    /// The score, or `None` until the task is finished.
    fn score(&self) -> Option<f64>;

    fn move_count(&self) -> u32;

    /// What a model used. A baseline has no usage.
    fn usage(&self) -> Option<Usage>;

    fn is_finished(&self) -> bool {
        self.score().is_some()
    }
}
