//! The suites in which whole games are played: `survival` and `classic`.

mod classic;
mod death;
mod log;
mod metrics;
mod model_game;
mod report;
mod scored_game;
mod survival;

use snake_models::AnswerForm;
use snake_shared::engine::Seed;

pub use self::survival::instructions as survival_instructions;
use self::{
    log::{Ending, GameLog},
    metrics::GameMetrics,
    model_game::ModelGame,
    scored_game::ScoredGame,
};
use super::{
    baseline::Baseline,
    settings::{EvalSettings, SuiteName, Trial},
    suite::{Suite, by_seed, mean_score},
};
use crate::{
    models::{Instructions, TaskOutline, TestedModel},
    runner::{TaskError, Worker},
    stats::Estimate,
};

/// `survival` or `classic`. They score a game alike, and differ in how a model is asked to play it.
pub struct GameSuite {
    pub settings: EvalSettings,
}

impl GameSuite {
    fn instructions(&self, answers: AnswerForm) -> Instructions {
        if self.settings.suite == SuiteName::Classic {
            classic::instructions(&self.settings, answers)
        } else {
            survival::instructions(&self.settings)
        }
    }
}

impl Suite for GameSuite {
    type Log = GameLog;
    type Metrics = GameMetrics;

    const NEEDS_RELAY: bool = true;

    fn settings(&self) -> &EvalSettings {
        &self.settings
    }

    fn outline(&self, answers: AnswerForm) -> TaskOutline {
        let settings = &self.settings;
        // A player that circles the whole board reaches a food in half of the free cells, on
        // average. It may then wander until it starves.
        let area = settings.size.area() as u32;
        let to_the_end = settings.max_steps_per_food.map(|steps| area * area / 4 + steps);
        let most_requests = settings.max_steps.into_iter().chain(to_the_end).min();
        TaskOutline {
            instructions: self.instructions(answers),
            start: settings.start(Seed::from_bits(0)),
            shows_safe_moves: settings.safe_moves,
            steps_left: settings.max_steps_per_food,
            most_requests: most_requests.unwrap_or_default(),
            is_conversation: settings.suite == SuiteName::Classic,
            fair_sample: 5,
        }
    }

    fn verify(&self, saved: &GameLog) -> anyhow::Result<GameLog> {
        Ok(ScoredGame::replay(saved, &self.settings)?.log)
    }

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> GameLog {
        let mut game = ScoredGame::new(Trial::first(seed), &self.settings);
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
        trial: Trial,
        saved: Option<GameLog>,
        worker: Worker<'_>,
        save: &dyn Fn(&GameLog),
    ) -> Result<Option<String>, TaskError> {
        let settings = &self.settings;
        let local = match saved {
            Some(saved) => ScoredGame::replay(&saved, settings)?,
            None => ScoredGame::new(trial, settings),
        };
        let instructions = self.instructions(model.setup.variant.answers);
        let mut game = ModelGame::new(local, model, instructions, worker, save)?;
        let result = if settings.suite == SuiteName::Classic {
            classic::play(&mut game, settings).await
        } else {
            survival::play(&mut game, settings).await
        };
        game.close().await;
        result?;
        Ok(Some(game.summary()))
    }

    fn summarise(&self, games: &[GameLog]) -> Option<(Estimate, GameMetrics)> {
        let scores: Vec<f64> = by_seed(games).map(mean_score).collect();
        let mut score = Estimate::of_mean(&scores)?;
        // No score is negative, so neither is the true mean.
        score.ci95 = score.ci95.map(|[low, high]| [low.max(0.0), high]);
        Some((score, GameMetrics::of(games)))
    }
}
