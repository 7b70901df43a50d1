//! A closed list of bots, for programs that match on it.

use snake_shared::engine::{Direction, Game, Rng};

use super::BuiltInBot;

/// Three of the [`BuiltInBot`]s. Another would break an exhaustive `match`, so none is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    Random,
    Greedy,
    Strong,
}

impl Bot {
    pub const ALL: [Self; 3] = [Self::Random, Self::Greedy, Self::Strong];

    pub const fn name(self) -> &'static str {
        self.built_in().name()
    }

    /// As [`BuiltInBot::from_name`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|bot| BuiltInBot::from_name(name) == Some(bot.built_in()))
    }

    /// As [`BuiltInBot::choose`].
    pub fn choose(self, game: &Game, seat: usize, rng: &mut Rng) -> Direction {
        self.built_in().choose(game, seat, rng)
    }

    const fn built_in(self) -> BuiltInBot {
        match self {
            Self::Random => BuiltInBot::Random,
            Self::Greedy => BuiltInBot::Greedy,
            Self::Strong => BuiltInBot::Strong,
        }
    }
}
