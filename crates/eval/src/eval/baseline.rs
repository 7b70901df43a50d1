//! The players that need no model.

use snake_shared::engine::{Direction, Position, Rng, Seed};
use snake_solver::{
    autopilot::Autopilot,
    bots::BuiltInBot::{self, Careful, Greedy, Random},
};

use super::settings::SuiteName;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    Bot(BuiltInBot),
    Autopilot,
}

impl Baseline {
    /// Programs find the players of `classic` by their places, so it gains none.
    pub fn all_of(suite: SuiteName) -> &'static [Self] {
        match suite {
            SuiteName::Classic => &[Self::Bot(Random), Self::Bot(Greedy), Self::Autopilot],
            _ => &[Self::Bot(Random), Self::Bot(Greedy), Self::Bot(Careful), Self::Autopilot],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bot(bot) => bot.name(),
            Self::Autopilot => "autopilot",
        }
    }

    /// What gives its next moves in each position of one game.
    pub fn planner(self, seed: Seed) -> impl FnMut(&Position) -> Vec<Direction> {
        // Not the seed itself, whose outputs place the food.
        let (mut rng, mut autopilot) = (Rng::new(!seed.get()), Autopilot::default());
        move |game| match self {
            Self::Bot(bot) => vec![bot.choose(game, 0, &mut rng)],
            Self::Autopilot => autopilot.plan(game).moves,
        }
    }
}
