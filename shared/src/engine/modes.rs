//! The table of modes. Each is a start layout, a topology, a list of stages, and rules that place
//! food and hazards.

use super::{
    GameKind, Ruleset, Topology,
    food::FoodRule,
    hazards::HazardRule,
    layout,
    ruleset::{Definition, Tail},
    stages,
};

const CLASSIC: Definition = Definition {
    name: "classic",
    mode: "classic",
    description: "",
    kind: GameKind::Classic,
    min_seats: 1,
    topology: Topology::Bounded,
    layout: layout::classic,
    has_walls: false,
    stages: &[
        stages::crash_before_moving,
        stages::extend_heads,
        stages::eat_or_retract_tails,
        stages::end_classic_game,
    ],
    food: FoodRule::OneAtATime,
    hazards: HazardRule::Never,
    tail: Tail::Kills,
};

const STANDARD: Definition = Definition {
    name: "arena",
    mode: "standard",
    description: "",
    kind: GameKind::Match,
    min_seats: 2,
    topology: Topology::Bounded,
    layout: layout::corners_and_edges,
    has_walls: false,
    stages: &[stages::play_battlesnake_turn, stages::end_when_one_is_left],
    food: FoodRule::Scattered { extra_percent: 15 },
    hazards: HazardRule::Never,
    tail: Tail::Vacates,
};

const CONSTRICTOR: Definition = Definition {
    name: "constrictor",
    mode: "constrictor",
    description: "There is no food or hunger. Every snake grows each turn, so no tail ever moves.",
    layout: layout::corners_and_edges_without_food,
    stages: &[stages::play_battlesnake_turn, stages::grow_snakes, stages::end_when_one_is_left],
    food: FoodRule::Never,
    tail: Tail::Stays,
    ..STANDARD
};

const WRAPS: &str =
    "The edges are not walls: a snake that leaves by one enters by the opposite one.";

impl Ruleset {
    /// The game for one snake. The cell that the tail is about to leave still kills.
    pub const CLASSIC: Self = Self(&CLASSIC);

    pub const WRAP: Self = Self(&Definition {
        name: "wrap",
        mode: "wrap",
        description: WRAPS,
        topology: Topology::Wrapped,
        ..CLASSIC
    });

    pub const WALLS: Self = Self(&Definition {
        name: "walls",
        mode: "walls",
        description: "There are walls inside the board too. They kill, and never move.",
        layout: layout::classic_among_walls,
        has_walls: true,
        ..CLASSIC
    });

    /// Battlesnake's standard rules.
    pub const ARENA: Self = Self(&STANDARD);

    pub const WRAPPED: Self = Self(&Definition {
        name: "wrapped",
        mode: "wrapped",
        description: WRAPS,
        topology: Topology::Wrapped,
        ..STANDARD
    });

    pub const CONSTRICTOR: Self = Self(&CONSTRICTOR);

    pub const WRAPPED_CONSTRICTOR: Self = Self(&Definition {
        name: "wrapped_constrictor",
        mode: "wrapped_constrictor",
        description: "The edges are not walls: a snake that leaves by one enters by the opposite \
            one. There is no food or hunger. Every snake grows each turn, so no tail ever moves.",
        topology: Topology::Wrapped,
        ..CONSTRICTOR
    });

    pub const ROYALE: Self = Self(&Definition {
        name: "royale",
        mode: "royale",
        description: "Every 25 turns, hazards cover one more row or column from a random side. A \
            head on a hazard loses 14 more health each turn, unless it eats there.",
        hazards: HazardRule::Shrinking { period: 25 },
        ..STANDARD
    });

    pub const SOLO: Self = Self(&Definition {
        name: "solo",
        mode: "solo",
        description: "The match goes on until no snake is left, so live for as long as you can.",
        min_seats: 1,
        stages: &[stages::play_battlesnake_turn, stages::end_when_none_is_left],
        ..STANDARD
    });

    /// Every ruleset. The first of each kind is that kind's default.
    pub const ALL: &[Self] = &[
        Self::CLASSIC,
        Self::WRAP,
        Self::WALLS,
        Self::ARENA,
        Self::WRAPPED,
        Self::CONSTRICTOR,
        Self::WRAPPED_CONSTRICTOR,
        Self::ROYALE,
        Self::SOLO,
    ];
}
