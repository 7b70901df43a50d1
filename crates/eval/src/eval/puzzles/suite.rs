//! Who answers a puzzle, and how.

use anyhow::ensure;
use futures_util::future::try_join_all;
use serde_json::json;
use snake_shared::engine::Seed;
use snake_solver::puzzle::Puzzle;
use tokio::task::spawn_blocking;

use super::{answer::Answer, figures::Figures};
use crate::{
    contest::{
        Briefing, Dialogue, Entrant, Estimate, Job, Stop, calls,
        prompt::{self, CLASSIC_RULES},
    },
    eval::{
        baseline::Baseline,
        settings::Settings,
        suite::{Log, Suite},
    },
};

pub struct Puzzles {
    settings: Settings,
    /// One for each seed.
    puzzles: Vec<Puzzle>,
}

impl Puzzles {
    /// Makes them on every core.
    pub async fn make(settings: Settings) -> anyhow::Result<Self> {
        let make = |seed: Seed| spawn_blocking(move || Puzzle::numbered(seed.get() as u32));
        Ok(Self { puzzles: try_join_all(settings.seeds().map(make)).await?, settings })
    }

    /// `seed` must be one of the run's.
    pub(super) fn puzzle(&self, seed: Seed) -> &Puzzle {
        &self.puzzles[(seed.get() - self.settings.seed.get()) as usize]
    }
}

impl Suite for Puzzles {
    type Log = Answer;
    type Figures = Figures;

    const NEEDS_RELAY: bool = false;

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn check(&self, saved: &Answer) -> anyhow::Result<Answer> {
        let answer = Answer::new(self.puzzle(saved.seed()), saved.played);
        let outcome = saved.outcome.and(answer.outcome);
        let answer = Answer { outcome, words: saved.words.clone(), effort: saved.effort, ..answer };
        ensure!(
            answer == *saved,
            "the answer to puzzle {} is not what its move gives",
            saved.number
        );
        Ok(answer)
    }

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> Answer {
        let puzzle = self.puzzle(seed);
        Answer::new(puzzle, baseline.planner(seed)(&puzzle.position).first().copied())
    }

    async fn play_model(
        &self,
        entrant: &Entrant,
        seed: Seed,
        saved: Option<Answer>,
        job: Job<'_>,
        save: &dyn Fn(&Answer),
    ) -> Result<Option<String>, Stop> {
        let puzzle @ Puzzle { position, .. } = self.puzzle(seed);
        let (game, effort) = (json!({ "puzzle": seed }), saved.and_then(|saved| saved.effort));
        let mut dialogue = Dialogue::begin(entrant, job, briefing(), game, 0, effort)?;
        let shown = prompt::position(position, 0, entrant.setup.view, self.settings.safe_moves);
        let chosen = dialogue.choose(0, shown, position, 0).await;
        let played = chosen.as_ref().ok().and_then(|moves| moves.first().copied());
        let answer = Answer::new(puzzle, played);
        let outcome = answer.outcome.filter(|_| chosen.is_ok());
        save(&Answer {
            outcome,
            words: dialogue.latest_words(),
            effort: dialogue.effort,
            ..answer
        });
        chosen.map(|_| None)
    }

    fn summarise(&self, answers: &[Answer]) -> Option<(Estimate, Figures)> {
        let solved = answers.iter().map(Answer::hit).sum();
        Some((Estimate::of_share(solved, answers.len() as f64)?, Figures::of(answers)?))
    }
}

fn briefing() -> Briefing {
    let system = format!(
        "You are playing Snake.\n{CLASSIC_RULES}\n\
         In the position that you are shown, exactly one move lets the snake live on. After any \
         other it dies, at once or in a trap. The score does not matter.\n\
         Answer with one call of move_step."
    );
    Briefing { system, tools: vec![calls::move_step()], max_idle_replies: 1 }
}
