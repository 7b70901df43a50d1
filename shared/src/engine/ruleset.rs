//! The rulesets. Each is a start layout, a topology, a list of stages and a way to place food.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{
    Board, Position, Seed, Size, SizeError, Topology,
    food::FoodRule,
    layout::{self, Layout},
    stages::{self, Stage},
};

/// Whether a game is played alone or against rivals.
///
/// Code outside the engine branches on this, and never on a particular [`Ruleset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// One snake plays for points. Anyone may take it over, and it is ranked by score.
    Classic,
    /// Each snake has a seat, all move at once, and their players are rated by how long they live.
    Match,
}

/// The rules of a game. In JSON and in the store it is written as its [name](Self::name).
#[derive(Clone, Copy)]
pub struct Ruleset(&'static Definition);

struct Definition {
    name: &'static str,
    kind: GameKind,
    topology: Topology,
    layout: Layout,
    /// What happens in a turn, in order, once each snake faces the way that it chose.
    stages: &'static [Stage],
    food: FoodRule,
    /// Whether a head may enter the cell that a tail leaves in the same turn. This describes what
    /// `stages` do, so that [`Position::safe_moves`] need not play them.
    tail_vacates: bool,
}

impl Ruleset {
    /// The solo game. The cell that the tail is about to leave still kills.
    pub const CLASSIC: Self = Self(&Definition {
        name: "classic",
        kind: GameKind::Classic,
        topology: Topology::Bounded,
        layout: layout::solo,
        stages: &[
            stages::crash_before_moving,
            stages::extend_heads,
            stages::eat_or_retract_tails,
            stages::end_solo_game,
        ],
        food: FoodRule::OneAtATime,
        tail_vacates: false,
    });

    /// Battlesnake's standard rules.
    pub const ARENA: Self = Self(&Definition {
        name: "arena",
        kind: GameKind::Match,
        topology: Topology::Bounded,
        layout: layout::corners_and_edges,
        stages: &[
            stages::reduce_health,
            stages::move_snakes,
            stages::feed_snakes,
            stages::starve_snakes,
            stages::collide_snakes,
            stages::end_match,
        ],
        food: FoodRule::Scattered { extra_percent: 15 },
        tail_vacates: true,
    });

    pub const ALL: &[Self] = &[Self::CLASSIC, Self::ARENA];

    pub const fn name(self) -> &'static str {
        self.0.name
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rules| rules.name() == name)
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

    /// The board on which these rules are played at the given size.
    pub const fn board(self, size: Size) -> Board {
        Board::new(size, self.0.topology)
    }

    /// The first position of the game that `seed` decides. A classic game ignores `seats`.
    ///
    /// # Errors
    ///
    /// Fails if the start layout does not fit the size or the number of seats.
    pub fn start(self, seed: Seed, size: Size, seats: usize) -> Result<Position, SizeError> {
        let (snakes, food) = (self.0.layout)(seed, size, seats)?;
        let mut position = Position::new(self, size, snakes, food);
        if position.food.is_empty() {
            self.0.food.place(seed, &mut position);
        }
        Ok(position)
    }

    pub(crate) const fn food_rule(self) -> FoodRule {
        self.0.food
    }

    pub(super) const fn stages(self) -> &'static [Stage] {
        self.0.stages
    }

    pub(super) const fn tail_vacates(self) -> bool {
        self.0.tail_vacates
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
        let name = String::deserialize(deserializer)?;
        Self::from_name(&name).ok_or_else(|| {
            D::Error::custom(format_args!(
                "unknown rules `{name}`, expected one of {:?}",
                Self::ALL
            ))
        })
    }
}
