//! `puzzles`: one request for each position, in which exactly one move survives.

mod log;
mod metrics;
mod report;

use anyhow::ensure;
use futures_util::future::try_join_all;
use snake_shared::engine::Seed;
use snake_solver::puzzle::Puzzle;
use tokio::task::spawn_blocking;

use self::{log::PuzzleLog, metrics::PuzzleMetrics};
use super::{
    baseline::Baseline,
    settings::EvalSettings,
    suite::{SeedLog, Suite},
};
use crate::{
    models::{
        Instructions, ModelSession, TaskLabel, TestedModel,
        prompt::{CLASSIC_RULES, Question},
        tools,
    },
    runner::{TaskError, Worker},
    stats::Estimate,
};

pub struct PuzzleSuite {
    settings: EvalSettings,
    /// One puzzle for each of the run's seeds, in order.
    puzzles: Vec<Puzzle>,
}

impl PuzzleSuite {
    /// Generates the run's puzzles in parallel.
    pub async fn generate(settings: EvalSettings) -> anyhow::Result<Self> {
        let generate = |seed: Seed| spawn_blocking(move || Puzzle::numbered(seed.get() as u32));
        let puzzles = try_join_all(settings.seeds().map(generate)).await?;
        Ok(Self { settings, puzzles })
    }

    /// `seed` must be one of the run's seeds.
    fn puzzle(&self, seed: Seed) -> &Puzzle {
        &self.puzzles[(seed.get() - self.settings.seed.get()) as usize]
    }
}

impl Suite for PuzzleSuite {
    type Log = PuzzleLog;
    type Metrics = PuzzleMetrics;

    const NEEDS_RELAY: bool = false;

    fn settings(&self) -> &EvalSettings {
        &self.settings
    }

    fn verify(&self, saved: &PuzzleLog) -> anyhow::Result<PuzzleLog> {
        let puzzle = self.puzzle(saved.seed());
        let mut log = PuzzleLog::answered(puzzle, saved.played);
        if !saved.is_finished() {
            log.grade = None;
        }
        log.reason.clone_from(&saved.reason);
        log.usage = saved.usage;
        ensure!(log == *saved, "the answer to puzzle {} is not what its move gives", saved.number);
        Ok(log)
    }

    fn play_baseline(&self, baseline: Baseline, seed: Seed) -> PuzzleLog {
        let puzzle = self.puzzle(seed);
        let moves = baseline.policy(seed)(&puzzle.position);
        PuzzleLog::answered(puzzle, moves.first().copied())
    }

    async fn play_model(
        &self,
        model: &TestedModel,
        seed: Seed,
        saved: Option<PuzzleLog>,
        worker: Worker<'_>,
        save: &dyn Fn(&PuzzleLog),
    ) -> Result<Option<String>, TaskError> {
        let puzzle = self.puzzle(seed);
        let label = TaskLabel::Puzzle { puzzle: seed };
        let earlier_usage = saved.and_then(|saved| saved.usage);
        let mut session =
            ModelSession::begin(model, worker, instructions(), label, 0, earlier_usage)?;
        let question = Question {
            position: &puzzle.position,
            seat: 0,
            shows_safe_moves: self.settings.safe_moves,
            steps_left: None,
        };
        let answer = session.choose_moves(&question).await;
        let log = match &answer {
            Ok(moves) => PuzzleLog::answered(puzzle, moves.first().copied()),
            Err(_) => PuzzleLog::unanswered(puzzle),
        };
        save(&PuzzleLog { reason: session.latest_reason(), usage: session.usage(), ..log });
        answer.map(|_| None)
    }

    fn summarise(&self, logs: &[PuzzleLog]) -> Option<(Estimate, PuzzleMetrics)> {
        let solved = logs.iter().map(PuzzleLog::credit).sum();
        let accuracy = Estimate::of_proportion(solved, logs.len() as f64)?;
        Some((accuracy, PuzzleMetrics::of(logs)?))
    }
}

fn instructions() -> Instructions {
    let system = format!(
        "You are playing Snake.\n{CLASSIC_RULES}\n\
         In the position that you are shown, exactly one move lets the snake live on. After any \
         other it dies, at once or in a trap. The score does not matter.\n\
         Answer with one call of move_step."
    );
    // A model gets one try: a complete reply without a valid move is graded as no move.
    Instructions { system, tools: vec![tools::move_step()], max_idle_replies: 1 }
}
