//! The built-in bots.

mod careful;
mod moves;
mod strong;
mod territory;

use snake_shared::engine::{Direction, Position, Rng, Seed};

use self::moves::{keep_nearest_to_food, open_moves};

/// A built-in player, of classic games and of matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInBot {
    /// Plays any move that does not die at once.
    Random,
    /// Plays the move that comes nearest to a food without dying at once.
    Greedy,
    /// Goes for food only where there is room for its body.
    Careful,
    /// Searches ahead and values space.
    Strong,
}

impl BuiltInBot {
    /// Every bot, from the weakest to the strongest.
    pub const ALL: &[Self] = &[Self::Random, Self::Greedy, Self::Careful, Self::Strong];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Careful => "careful",
            Self::Strong => "strong",
        }
    }

    /// Finds a bot by name, ignoring case and surrounding spaces.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|bot| name.trim().eq_ignore_ascii_case(bot.name()))
    }

    /// Chooses the move for `seat`, breaking ties with `rng`. It never reverses: a snake with no
    /// way out goes straight on.
    pub fn choose(self, position: &Position, seat: usize, rng: &mut Rng) -> Direction {
        let Some(snake) = position.snakes.get(seat) else { return Direction::Up };
        let mut moves = open_moves(position, seat);
        match self {
            Self::Random => {}
            Self::Greedy => keep_nearest_to_food(position, seat, &mut moves),
            Self::Careful => {
                careful::keep_safest(position, seat, &mut moves);
                keep_nearest_to_food(position, seat, &mut moves);
            }
            Self::Strong => strong::keep_strongest(position, seat, &mut moves),
        }
        rng.pick(&moves).unwrap_or(snake.direction)
    }

    /// Chooses a move with ties broken by the match's seed, so that a match of bots is
    /// reproducible.
    pub fn choose_in_match(self, position: &Position, seat: usize, seed: Seed) -> Direction {
        let salt = u64::from(position.turn) << 8 | seat as u64;
        self.choose(position, seat, &mut Rng::new(seed.get() ^ Rng::new(salt).next_u64()))
    }
}
