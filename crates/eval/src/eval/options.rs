//! The flags of `eval`, and each suite's defaults.

use std::path::PathBuf;

use anyhow::ensure;
use clap::{ArgAction, builder::BoolishValueParser, value_parser};
use snake_shared::engine::{Seed, Size};
use snake_solver::puzzle;

use super::{
    results::FORMAT,
    resume::Stored,
    settings::{Settings, SuiteName},
};
use crate::contest::{self, Entrant, Folder, tell};

/// The report holds every move of every game, and a browser must be able to open it.
const MAX_TOTAL_STEPS: u32 = 2_000_000;
const CLASSIC_STEPS: u32 = 200;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// What the players are tested on [default: that of the results being resumed, or else survival]
    #[arg(long, ignore_case = true)]
    suite: Option<SuiteName>,
    /// How many games or puzzles each player gets [default: survival 25, puzzles 200, classic 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    pub(super) games: Option<u16>,
    /// The first game's seed, or the first puzzle's number; the next has one more
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The board's width [default: survival 6, classic 20]
    #[arg(long, value_name = "CELLS")]
    width: Option<i64>,
    /// The board's height [default: survival 6, classic 20]
    #[arg(long, value_name = "CELLS")]
    height: Option<i64>,
    /// The most steps in one game [default: survival no limit, classic 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    max_steps: Option<u32>,
    /// In survival, the most steps from one food to the next [default: twice the board's cells]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    max_steps_per_food: Option<u32>,
    /// Whether a model is told which moves do not die at once
    #[arg(long, value_name = "BOOL", default_value_t = true, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, num_args = 0..=1, value_parser = BoolishValueParser::new())]
    safe_moves: bool,
    #[command(flatten)]
    pub(super) contest: contest::Options,
}

impl Options {
    /// `--suite`, or else the suite of the results that this run would add to.
    pub(super) fn suite(&self, entrants: &[Entrant]) -> SuiteName {
        if let Some(suite) = self.suite {
            return suite;
        }
        // Results that cannot be read are reported when their folder is opened.
        let stored = |suite| Folder::read::<Stored>(&self.folder(suite, entrants), &FORMAT).ok()?;
        if self.contest.out.is_some() {
            return stored(SuiteName::Survival).map_or(SuiteName::Survival, |it| it.suite());
        }
        let has_any_entrant = |suite| {
            stored(suite)
                .is_some_and(|stored| entrants.iter().any(|it| stored.has_model(it.name())))
        };
        if has_any_entrant(SuiteName::Survival) || !has_any_entrant(SuiteName::Classic) {
            return SuiteName::Survival;
        }
        let folder = self.folder(SuiteName::Classic, entrants);
        tell(&format!(
            "Going on with the classic suite in {}. For the usual suite, add --suite survival.",
            folder.display()
        ));
        SuiteName::Classic
    }

    pub(super) fn settings(&self, suite: SuiteName) -> anyhow::Result<Settings> {
        let safe_moves = self.safe_moves;
        ensure!(
            suite == SuiteName::Survival || self.max_steps_per_food.is_none(),
            "--max-steps-per-food is only for --suite survival"
        );
        ensure!(
            suite != SuiteName::Puzzles
                || (self.width.or(self.height), self.max_steps) == (None, None),
            "puzzles have boards of their own and one move: leave out --width, --height and --max-steps"
        );
        let (games, side, last_seed) = match suite {
            SuiteName::Survival => (25, 6, Seed::MAX),
            SuiteName::Puzzles => (200, puzzle::SIDE, puzzle::LAST_NUMBER.into()),
            SuiteName::Classic => (10, 20, Seed::MAX),
        };
        let games = self.games.unwrap_or(games);
        let seed = contest::first_seed(self.seed, games, last_seed)?;
        let size = Size::new(self.width.unwrap_or(side), self.height.unwrap_or(side))?;
        let area = size.area() as u32;
        let max_steps = self.max_steps.or((suite == SuiteName::Classic).then_some(CLASSIC_STEPS));
        let max_steps_per_food =
            (suite == SuiteName::Survival).then(|| self.max_steps_per_food.unwrap_or(2 * area));
        match (suite, max_steps) {
            (SuiteName::Puzzles, _) => {}
            (_, Some(steps)) => ensure!(
                u32::from(games) * steps <= MAX_TOTAL_STEPS,
                "--games times --max-steps must be at most {MAX_TOTAL_STEPS}"
            ),
            // Going round the whole board, a player meets each food within half its cells on average.
            (_, None) => ensure!(
                u32::from(games) * (area * area / 2) <= MAX_TOTAL_STEPS,
                "games on {size} are too long to play {games} to the end: lower --games or the \
                 board's size, or set --max-steps"
            ),
        }
        Ok(Settings { suite, size, seed, games, max_steps, max_steps_per_food, safe_moves })
    }

    /// By default the suite's, so that a model that is added later joins the others.
    pub(super) fn folder(&self, suite: SuiteName, entrants: &[Entrant]) -> PathBuf {
        let name = match (suite, entrants) {
            (SuiteName::Classic, []) => "baselines",
            (SuiteName::Classic, [only]) if only.setup.is_plain() => only.name().trim_matches('.'),
            (suite, _) => suite.name(),
        };
        let ending = if self.safe_moves { "" } else { "-no-safe-moves" };
        self.contest.out.clone().unwrap_or_else(|| Folder::default_path(&format!("{name}{ending}")))
    }
}
