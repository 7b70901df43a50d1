//! What a ruleset consists of, and how one is named and found. `modes.rs` defines each.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{
    Board, MAX_SEATS, Position, Seed, Size, SizeError, Topology,
    food::FoodRule,
    hazards::HazardRule,
    layout::{Layout, Pieces},
    stages::Stage,
    walls,
};
use crate::text::{alternatives, one_line};

/// Whether a game is played alone or against rivals.
///
/// Code outside the engine branches on this where it can, so that a new mode needs no change there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// One snake plays for points. Anyone may take it over, and it is ranked by score.
    Classic,
    /// Each snake has a seat, all move at once, and their players are rated by how long they live.
    Match,
}

/// The rules of one mode. In JSON and in the store it is written as its [name](Self::name).
#[derive(Clone, Copy)]
pub struct Ruleset(pub(super) &'static Definition);

pub(super) struct Definition {
    pub name: &'static str,
    pub mode: &'static str,
    pub description: &'static str,
    pub kind: GameKind,
    pub min_seats: usize,
    pub topology: Topology,
    pub layout: Layout,
    /// Whether `layout` places walls.
    pub has_walls: bool,
    /// What happens in a turn, in order, once each snake faces the way that it chose.
    pub stages: &'static [Stage],
    pub food: FoodRule,
    pub hazards: HazardRule,
    pub tail: Tail,
}

/// What the stages do with a tail, so that a search need not play them to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tail {
    /// It moves, but its cell still kills in the turn in which it does.
    Kills,
    /// A head may enter its cell in the turn in which it leaves.
    Vacates,
    /// It is always doubled, and so never leaves its cell.
    Stays,
}

/// The error for a mode that does not exist, or is of the other kind of game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("mode must be {choices}, not \"{given}\"")]
pub struct UnknownMode {
    given: String,
    choices: String,
}

impl GameKind {
    /// The rulesets of this kind, beginning with its default.
    pub fn rulesets(self) -> impl Iterator<Item = Ruleset> + Clone {
        Ruleset::ALL.iter().copied().filter(move |rules| rules.kind() == self)
    }

    pub const fn default_rules(self) -> Ruleset {
        match self {
            Self::Classic => Ruleset::CLASSIC,
            Self::Match => Ruleset::ARENA,
        }
    }

    /// The ruleset of this kind that a user means by `mode`.
    ///
    /// # Errors
    ///
    /// Fails with the modes of this kind if it is none of them.
    pub fn parse_mode(self, mode: &str) -> Result<Ruleset, UnknownMode> {
        find_mode(&Vec::from_iter(self.rulesets()), mode)
    }

    /// The rules of `mode`, or the default ones if none is given.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::parse_mode`] does.
    pub fn mode_or_default(self, mode: Option<&str>) -> Result<Ruleset, UnknownMode> {
        mode.map_or(Ok(self.default_rules()), |mode| self.parse_mode(mode))
    }
}

/// Ignores case and surrounding spaces, and takes a hyphen or a space for an underscore.
fn find_mode(choices: &[Ruleset], mode: &str) -> Result<Ruleset, UnknownMode> {
    let wanted = mode.trim().to_ascii_lowercase().replace(['-', ' '], "_");
    let found = choices.iter().find(|rules| wanted == rules.mode() || wanted == rules.name());
    found.copied().ok_or_else(|| UnknownMode {
        given: one_line(mode, 40).unwrap_or_default(),
        choices: alternatives(&Vec::from_iter(choices.iter().map(|rules| rules.mode()))),
    })
}

impl Ruleset {
    /// The value of the field `rules`. It is the [mode](Self::mode), except that the mode
    /// `standard` is `arena`.
    pub const fn name(self) -> &'static str {
        self.0.name
    }

    /// The name by which users choose these rules. For a match it is Battlesnake's name.
    pub const fn mode(self) -> &'static str {
        self.0.mode
    }

    /// The ruleset of either kind that a user means by `mode`.
    ///
    /// # Errors
    ///
    /// Fails with all the modes if it is none of them.
    pub fn parse_mode(mode: &str) -> Result<Self, UnknownMode> {
        find_mode(Self::ALL, mode)
    }

    /// Writes a field named `mode`, for serde's `serialize_with`. Deserialising accepts that form
    /// too.
    ///
    /// # Errors
    ///
    /// Fails only if `serializer` does.
    pub fn serialize_mode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.mode())
    }

    /// Whether this is the mode that its kind of game has unless another is chosen.
    pub fn is_default(self) -> bool {
        self == self.kind().default_rules()
    }

    /// Tells a model how this mode differs from the default of its kind. It is empty for a default.
    pub const fn description(self) -> &'static str {
        self.0.description
    }

    /// The fewest snakes that a game can have.
    pub const fn min_seats(self) -> usize {
        self.0.min_seats
    }

    /// Whether a snake's tail ever leaves its cell.
    pub fn tails_move(self) -> bool {
        self.0.tail != Tail::Stays
    }

    pub const fn kind(self) -> GameKind {
        self.0.kind
    }

    pub fn is_classic(self) -> bool {
        self.kind() == GameKind::Classic
    }

    pub fn is_match(self) -> bool {
        self.kind() == GameKind::Match
    }

    /// The board on which these rules are played at the given size, without any terrain.
    pub fn board(self, size: Size) -> Board {
        Board::new(size, self.0.topology)
    }

    /// The first position of the game that `seed` decides. A classic game ignores `seats`.
    ///
    /// # Errors
    ///
    /// Fails if the start layout does not fit the size or the number of seats.
    pub fn start(self, seed: Seed, size: Size, seats: usize) -> Result<Position, SizeError> {
        let min = self.min_seats();
        if self.is_match() && !(min..=MAX_SEATS).contains(&seats) {
            return Err(SizeError::Seats { min, seats });
        }
        let Pieces { snakes, food, walls } = (self.0.layout)(seed, size, seats)?;
        let mut position = Position::new(self, size, snakes, food);
        position.board.set_walls(&walls);
        if position.food.is_empty() {
            self.0.food.place(seed, &mut position);
        }
        Ok(position)
    }

    /// Whether these rules could have placed the walls of `board`.
    pub(crate) fn allows_walls_of(self, board: &Board) -> bool {
        board.walls().is_empty() || (self.0.has_walls && walls::are_valid(board))
    }

    pub(crate) const fn hazard_rule(self) -> HazardRule {
        self.0.hazards
    }

    pub(crate) const fn food_rule(self) -> FoodRule {
        self.0.food
    }

    pub(super) const fn stages(self) -> &'static [Stage] {
        self.0.stages
    }

    pub(super) fn tail_vacates(self) -> bool {
        self.0.tail != Tail::Kills
    }
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Ruleset {}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Ruleset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Ruleset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse_mode(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
