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
