//! The players that need no model.

use std::sync::Arc;

use rayon::prelude::*;
use snake_shared::engine::{Direction, Position, Rng, Seed};
use snake_solver::{
    autopilot::Autopilot,
    bots::BuiltInBot::{self, Careful, Greedy, Random},
};
use snake_system::progress::ProgressDisplay;
use tokio::task::spawn_blocking;

use super::{settings::SuiteName, suite::Suite};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    Bot(BuiltInBot),
    Autopilot,
}

impl Baseline {
    /// The baselines of `suite`, weakest first, as `docs/eval.md` lists them.
    pub fn all_in(suite: SuiteName) -> &'static [Self] {
        match suite {
            SuiteName::Classic => &[Self::Bot(Random), Self::Bot(Greedy), Self::Autopilot],
            SuiteName::Survival | SuiteName::Puzzles => {
                &[Self::Bot(Random), Self::Bot(Greedy), Self::Bot(Careful), Self::Autopilot]
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bot(bot) => bot.name(),
            Self::Autopilot => "autopilot",
        }
    }

    /// A function that gives this baseline's next moves in each position of the game on `seed`.
    pub fn policy(self, seed: Seed) -> impl FnMut(&Position) -> Vec<Direction> {
        // The bits are inverted so that a bot's choices are independent of where food appears.
        let mut rng = Rng::new(!seed.get());
        let mut autopilot = Autopilot::default();
        move |position| match self {
            Self::Bot(bot) => vec![bot.choose(position, 0, &mut rng)],
            Self::Autopilot => autopilot.plan(position).moves,
        }
    }
}

/// A baseline with its log on every seed.
pub struct BaselineLogs<L> {
    pub name: &'static str,
    pub logs: Vec<L>,
}

/// Plays the baselines on every core. In `puzzles`, most of the time goes to making the puzzles.
pub async fn play_all<S: Suite>(suite: Arc<S>) -> anyhow::Result<Vec<BaselineLogs<S::Log>>> {
    let play = move || {
        let settings = suite.settings();
        let baselines = Baseline::all_in(settings.suite);
        let noun = format!("{}s prepared", settings.suite.seed_noun().to_lowercase());
        let progress = ProgressDisplay::new(settings.games.into(), &noun);
        let play_seed = |seed| {
            let logs = Vec::from_iter(baselines.iter().map(|&it| suite.play_baseline(it, seed)));
            progress.advance();
            logs
        };
        let by_seed: Vec<_> =
            Vec::from_iter(settings.seeds()).into_par_iter().map(play_seed).collect();
        let logs_of = |(index, baseline): (usize, &Baseline)| BaselineLogs {
            name: baseline.name(),
            logs: by_seed.iter().map(|logs| logs[index].clone()).collect(),
        };
        baselines.iter().enumerate().map(logs_of).collect()
    };
    Ok(spawn_blocking(play).await?)
}
