//! `puzzles`: one request for each position, in which exactly one move survives.

mod log;
mod metrics;
mod report;

use std::sync::OnceLock;

use anyhow::ensure;
use snake_models::AnswerForm;
use snake_shared::engine::Seed;
use snake_solver::puzzle::{DEPTHS, Puzzle};

use self::{log::PuzzleLog, metrics::PuzzleMetrics};
use super::{
    baseline::Baseline,
    settings::{EvalSettings, Trial},
    suite::{SeedLog, Suite, by_seed},
};
use crate::{
    models::{
        Instructions, ModelSession, TaskLabel, TaskOutline, TestedModel,
        prompt::{CLASSIC_RULES, Question},
        tools,
    },
    runner::{TaskError, Worker},
    stats::{Estimate, Proportion, SeedPoints},
};

pub struct PuzzleSuite {
    settings: EvalSettings,
    /// One puzzle for each of the run's seeds, in order. Each is made when it is first needed,
    /// which is when the baselines answer it.
    puzzles: Vec<OnceLock<Puzzle>>,
}

impl PuzzleSuite {
    pub fn new(settings: EvalSettings) -> Self {
        Self { puzzles: vec![OnceLock::new(); settings.games.into()], settings }
    }

    /// `seed` must be one of the run's seeds.
    fn puzzle(&self, seed: Seed) -> &Puzzle {
        let slot = &self.puzzles[(seed.get() - self.settings.seed.get()) as usize];
        slot.get_or_init(|| Puzzle::numbered(seed.get() as u32))
    }
}

impl Suite for PuzzleSuite {
    type Log = PuzzleLog;
    type Metrics = PuzzleMetrics;

    const NEEDS_RELAY: bool = false;

    fn settings(&self) -> &EvalSettings {
        &self.settings
    }

    fn outline(&self, _: AnswerForm) -> TaskOutline {
        TaskOutline {
            instructions: instructions(),
            start: self.settings.start(Seed::from_bits(0)),
            shows_safe_moves: self.settings.safe_moves,
            steps_left: None,
            most_requests: 1,
            is_conversation: false,
            fair_sample: DEPTHS as usize,
        }
    }

    fn verify(&self, saved: &PuzzleLog) -> anyhow::Result<PuzzleLog> {
        let puzzle = self.puzzle(saved.seed());
        let mut log = PuzzleLog::answered(puzzle, saved.played);
        if !saved.is_finished() {
            log.grade = None;
        }
        log.repeat = saved.repeat;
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
        Trial { seed, repeat }: Trial,
        saved: Option<PuzzleLog>,
        worker: Worker<'_>,
        save: &dyn Fn(&PuzzleLog),
    ) -> Result<Option<String>, TaskError> {
        let puzzle = self.puzzle(seed);
        let label = TaskLabel::Puzzle { puzzle: seed, repeat };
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
        save(&PuzzleLog { repeat, reason: session.latest_reason(), usage: session.usage(), ..log });
        answer.map(|_| None)
    }

    fn summarise(&self, logs: &[PuzzleLog]) -> Option<(Estimate, PuzzleMetrics)> {
        let points = |repeats: &[PuzzleLog]| SeedPoints {
            points: repeats.iter().filter(|log| log.is_solved()).count() as f64,
            trials: repeats.len() as f64,
        };
        let accuracy = Proportion(by_seed(logs).map(points).collect()).estimate()?;
        Some((accuracy, PuzzleMetrics::of(logs)?))
    }
}

fn instructions() -> Instructions {
    let rules = format!(
        "You are playing Snake.\n{CLASSIC_RULES}\n\
         In the position that you are shown, exactly one move lets the snake live on. After any \
         other it dies, at once or in a trap. The score does not matter."
    );
    Instructions {
        rules,
        how_to_call: "Answer with one call of move_step.",
        tools: vec![tools::move_step()],
        // A model gets one try: a complete reply without a valid move is graded as no move.
        max_idle_replies: 1,
    }
}
