//! The suites in which whole games are played: `survival` and `classic`.

mod classic;
mod death;
mod log;
mod metrics;
mod model_game;
mod report;
mod scored_game;
mod survival;

use snake_shared::engine::Seed;

use self::{
    log::{Ending, GameLog},
    metrics::GameMetrics,
    model_game::ModelGame,
    scored_game::ScoredGame,
};
use super::{
    baseline::Baseline,
    settings::{EvalSettings, SuiteName},
    suite::Suite,
};
use crate::{
    models::TestedModel,
    runner::{TaskError, Worker},
    stats::Estimate,
};

/// `survival` or `classic`. They score a game alike, and differ in how a model is asked to play it.
pub struct GameSuite {
    pub settings: EvalSettings,
}

impl Suite for GameSuite {
    type Log = GameLog;
    type Metrics = GameMetrics;

    const NEEDS_RELAY: bool = true;

    fn settings(&self) -> &EvalSettings {
        &self.settings
    }

    fn verify(&self, saved: &GameLog) -> anyhow::Result<GameLog> {
        Ok(ScoredGame::replay(saved, &self.settings)?.log)
    }

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> GameLog {
        let mut game = ScoredGame::new(seed, &self.settings);
        let mut policy = baseline.policy(seed);
        while !game.is_over() {
            let steps_before = game.log.steps;
            for direction in policy(&game.position) {
                if game.step(direction).is_err() {
                    break;
                }
            }
            if game.log.steps == steps_before {
                game.end(Ending::Stalled);
            }
        }
        game.log
    }

    async fn play_model(
        &self,
        model: &TestedModel,
        seed: Seed,
        saved: Option<GameLog>,
        worker: Worker<'_>,
        save: &dyn Fn(&GameLog),
    ) -> Result<Option<String>, TaskError> {
        let settings = &self.settings;
        let local = match saved {
            Some(saved) => ScoredGame::replay(&saved, settings)?,
            None => ScoredGame::new(seed, settings),
        };
        let is_classic = settings.suite == SuiteName::Classic;
        let instructions = if is_classic {
            classic::instructions(settings, worker.room()?.tools())
        } else {
            survival::instructions(settings)
        };
        let mut game = ModelGame::new(local, model, instructions, worker, save)?;
        let result = if is_classic {
            classic::play(&mut game, settings).await
        } else {
            survival::play(&mut game, settings).await
        };
        game.close().await;
        result?;
        Ok(Some(game.summary()))
    }

    fn summarise(&self, games: &[GameLog]) -> Option<(Estimate, GameMetrics)> {
        let scores: Vec<f64> = games.iter().map(|game| game.score.into()).collect();
        let mut score = Estimate::of_mean(&scores)?;
        // No score is negative, so neither is the true mean.
        score.ci95 = score.ci95.map(|[low, high]| [low.max(0.0), high]);
        Some((score, GameMetrics::of(games)))
    }
}
