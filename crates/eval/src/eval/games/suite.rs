//! Who plays a game, and how.

use snake_shared::engine::Seed;

use super::{
    attempt::{Attempt, Ending, GameLog},
    classic,
    figures::Figures,
    model_game::ModelGame,
    survival,
};
use crate::{
    contest::{Entrant, Estimate, Job, Stop},
    eval::{
        baseline::Baseline,
        settings::{Settings, SuiteName},
        suite::Suite,
    },
};

pub struct Games(pub Settings);

impl Suite for Games {
    type Log = GameLog;
    type Figures = Figures;

    const NEEDS_RELAY: bool = true;

    fn settings(&self) -> &Settings {
        &self.0
    }

    fn check(&self, saved: &GameLog) -> anyhow::Result<GameLog> {
        Ok(Attempt::replay(saved, &self.0)?.log)
    }

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> GameLog {
        let (mut attempt, mut plan) = (Attempt::new(seed, &self.0), baseline.planner(seed));
        while !attempt.is_over() {
            let moves = plan(&attempt.game).into_iter();
            if moves.take_while(|&direction| attempt.step(direction).is_ok()).count() == 0 {
                attempt.end(Ending::Stalled);
            }
        }
        attempt.log
    }

    async fn play_model(
        &self,
        entrant: &Entrant,
        seed: Seed,
        saved: Option<GameLog>,
        job: Job<'_>,
        save: &dyn Fn(&GameLog),
    ) -> Result<Option<String>, Stop> {
        let (settings, room) = (&self.0, job.room()?);
        let attempt = match saved {
            Some(saved) => Attempt::replay(&saved, settings)?,
            None => Attempt::new(seed, settings),
        };
        let is_classic = settings.suite == SuiteName::Classic;
        let briefing = if is_classic {
            classic::briefing(settings, &room)
        } else {
            survival::briefing(settings)
        };
        let mut game = ModelGame::new(attempt, entrant, room, briefing, job, save)?;
        let outcome = match is_classic {
            true => classic::play(&mut game, settings).await,
            false => survival::play(&mut game, settings).await,
        };
        game.close().await;
        outcome.map(|()| Some(game.summary()))
    }

    fn summarise(&self, games: &[GameLog]) -> Option<(Estimate, Figures)> {
        let mut score = Estimate::of(games.iter().map(|game| game.score.into()))?;
        // No score is negative.
        score.ci95 = score.ci95.map(|[low, high]| [low.max(0.0), high]);
        Some((score, Figures::of(games)))
    }
}
