//! What differs from suite to suite.

use serde::{Serialize, de::DeserializeOwned};
use snake_shared::engine::Seed;

use super::{baseline::Baseline, settings::Settings};
use crate::contest::{Effort, Entrant, Estimate, Job, Stop};

/// A way of testing one player on one seed.
pub trait Suite {
    type Log: Log;
    /// What it reports of a player besides the score.
    type Figures: Serialize;

    const NEEDS_RELAY: bool;

    fn settings(&self) -> &Settings;

    /// Works a saved log out again from its moves, and refuses one that they do not give.
    fn check(&self, saved: &Self::Log) -> anyhow::Result<Self::Log>;

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> Self::Log;

    /// Has a model play, or go on from `saved`. Returns how it went, if that is worth a line.
    async fn play_model(
        &self,
        entrant: &Entrant,
        seed: Seed,
        saved: Option<Self::Log>,
        job: Job<'_>,
        save: &dyn Fn(&Self::Log),
    ) -> Result<Option<String>, Stop>;

    /// The score and the other figures of finished logs. `None` if there are none.
    fn summarise(&self, logs: &[Self::Log]) -> Option<(Estimate, Self::Figures)>;
}

/// One player on one seed, as `results.json` keeps it.
pub trait Log: Clone + Serialize + DeserializeOwned {
    fn seed(&self) -> Seed;

    /// `None` until it is finished.
    fn score(&self) -> Option<f64>;

    fn moves(&self) -> u32;

    /// A model's.
    fn effort(&self) -> Option<Effort>;
}
