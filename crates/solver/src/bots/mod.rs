//! The built-in bots.

mod alpha_beta;
mod careful;
pub mod champion;
mod move_history;
mod moves;
mod replies;
mod strong;

use snake_shared::{
    engine::{Direction, Position, Rng, Seed},
    wire::{Player, PlayerKind},
};

use self::{
    alpha_beta::Resumable,
    champion::Champion,
    moves::{keep_nearest_to_food, open_moves},
    strong::Handwritten,
};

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
    /// Searches much further ahead, and values positions with a network tuned by self-play.
    Champion,
}

/// A bot's work on one move. It is done in short slices, between which a relay can serve others.
pub struct Deliberation {
    /// The moves to pick from, unless a search narrows them down.
    moves: Vec<Direction>,
    straight_on: Direction,
    search: Option<Box<dyn Resumable>>,
    rng: Rng,
}

impl BuiltInBot {
    /// Every bot, from the weakest to the strongest.
    pub const ALL: &[Self] =
        &[Self::Random, Self::Greedy, Self::Careful, Self::Strong, Self::Champion];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Careful => "careful",
            Self::Strong => "strong",
            Self::Champion => "champion",
        }
    }

    /// Finds a bot by name, ignoring case and surrounding spaces.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|bot| name.trim().eq_ignore_ascii_case(bot.name()))
    }

    /// Whether a built-in bot has `seat` among `players`, which are in seat order.
    pub(crate) fn has_seat(players: &[Player], seat: usize) -> bool {
        players.get(seat).and_then(Self::of).is_some()
    }

    /// The built-in bot that `player` is, if any.
    pub fn of(player: &Player) -> Option<Self> {
        Self::from_name(&player.name).filter(|_| player.kind == PlayerKind::Bot)
    }

    /// Chooses the move for `seat`, breaking ties with `rng`. It never reverses: a snake with no
    /// way out goes straight on.
    pub fn choose(self, position: &Position, seat: usize, rng: &mut Rng) -> Direction {
        let mut deliberation = self.deliberate_with(position, seat, rng.clone());
        let direction = deliberation.finish();
        *rng = deliberation.rng;
        direction
    }

    /// Begins to choose a move, with ties broken by the match's seed, so that a match of bots is
    /// reproducible.
    pub fn deliberate(self, position: &Position, seat: usize, seed: Seed) -> Deliberation {
        let salt = u64::from(position.turn) << 8 | seat as u64;
        self.deliberate_with(position, seat, Rng::new(seed.get() ^ Rng::new(salt).next_u64()))
    }

    fn deliberate_with(self, position: &Position, seat: usize, rng: Rng) -> Deliberation {
        let mut moves = open_moves(position, seat);
        let mut search = None;
        match self {
            _ if moves.len() < 2 => {}
            Self::Random => {}
            Self::Greedy => keep_nearest_to_food(position, seat, &mut moves),
            Self::Careful => {
                careful::keep_safest(position, seat, &mut moves);
                keep_nearest_to_food(position, seat, &mut moves);
            }
            Self::Strong => {
                search = Some(alpha_beta::start(position, seat, &moves, Handwritten, strong::WORK));
            }
            Self::Champion => {
                let work = Champion::work(position);
                search = Some(Champion::tuned().search(position, seat, &moves, work));
            }
        }
        let straight_on = position.snakes.get(seat).map_or(Direction::Up, |snake| snake.direction);
        Deliberation { moves, straight_on, search, rng }
    }
}

impl Deliberation {
    /// Works for one slice, of a few milliseconds at most. Returns the move once it is chosen.
    pub fn advance(&mut self) -> Option<Direction> {
        if let Some(search) = &mut self.search {
            if !search.advance() {
                return None;
            }
            let ranking = search.ranking();
            self.moves.retain(|&direction| ranking.contains(&(direction, ranking[0].1)));
        }
        Some(self.rng.pick(&self.moves).unwrap_or(self.straight_on))
    }

    /// Works until the move is chosen.
    pub fn finish(&mut self) -> Direction {
        loop {
            if let Some(direction) = self.advance() {
                return direction;
            }
        }
    }

    /// The number of positions that have been searched.
    pub fn positions(&self) -> u64 {
        self.search.as_ref().map_or(0, |search| search.positions())
    }
}

/// All four moves of `seat`, with those that `strong` likes best first.
pub(crate) fn moves_best_first(position: &Position, seat: usize) -> Vec<Direction> {
    let moves = open_moves(position, seat);
    let mut search = alpha_beta::start(position, seat, &moves, Handwritten, strong::WORK / 3);
    while moves.len() > 1 && !search.advance() {}
    let ranked = search.ranking().iter().map(|&(direction, _)| direction);
    ranked
        .chain(Direction::ALL.into_iter().filter(|direction| !moves.contains(direction)))
        .collect()
}
