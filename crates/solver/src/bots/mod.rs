//! The built-in bots.

mod careful;
mod moves;
mod strong;
mod territory;

use snake_shared::engine::{Direction, Position, Rng, Seed};

use self::moves::{greediest, open_moves};

/// A built-in player, of classic games and of matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInBot {
    /// Any move that does not die at once.
    Random,
    /// Of those, one that comes nearest to a food.
    Greedy,
    /// Goes for food only where there is room for its body.
    Careful,
    /// Searches ahead and values space.
    Strong,
}

impl BuiltInBot {
    /// Weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Greedy, Self::Careful, Self::Strong];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Careful => "careful",
            Self::Strong => "strong",
        }
    }

    /// Reads a name in any case, padded or not.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|bot| name.trim().eq_ignore_ascii_case(bot.name()))
    }

    /// The move for `seat`. It is never a reversal: a snake with no way out goes straight on.
    pub fn choose(self, game: &Position, seat: usize, rng: &mut Rng) -> Direction {
        let Some(snake) = game.snakes.get(seat) else { return Direction::Up };
        let mut moves = open_moves(game, seat);
        match self {
            Self::Random => {}
            Self::Greedy => greediest(game, seat, &mut moves),
            Self::Careful => {
                careful::keep_safest(game, seat, &mut moves);
                greediest(game, seat, &mut moves);
            }
            Self::Strong => strong::keep_strongest(game, seat, &mut moves),
        }
        rng.pick(&moves).unwrap_or(snake.direction)
    }

    /// The move in a match, with ties broken by its seed, so that a match of bots repeats.
    pub fn choose_in_match(self, game: &Position, seat: usize, seed: Seed) -> Direction {
        let salt = u64::from(game.turn) << 8 | seat as u64;
        self.choose(game, seat, &mut Rng::new(seed.get() ^ Rng::new(salt).next_u64()))
    }
}
