//! What each tool is called, takes and does: one table for both its schema and its checks.
//!
//! The schemas are written out plainly, since clients drop tools over `$ref`, type arrays and the like.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use snake_shared::engine::{ARENA_MIN_SIDE, Direction, Seed, Size};

use super::structured::{self, View};
use crate::{
    game::{MAX_TICK_MS, TURN_TIMEOUTS_S},
    refusal::{Refusal, excerpt},
};

pub const MAX_DIRECTIONS: usize = 400;
pub const COUNTS: RangeInclusive<i64> = 0..=i32::MAX as i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tool {
    StartGame,
    MoveStep,
    MovePath,
    GetState,
    AutoPathFind,
    WaitFor,
    EndGame,
    StartMatch,
    JoinMatch,
}

pub struct Spec {
    pub name: &'static str,
    title: &'static str,
    description: &'static str,
    impact: Impact,
    pub parameters: &'static [Parameter],
}

/// What a call can do to a game, for the tool's annotations.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Impact {
    Reads,
    Plays,
    /// It can end a game that someone else is playing.
    Ends {
        is_idempotent: bool,
    },
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    description: &'static str,
    pub is_required: bool,
}

pub enum Kind {
    Text,
    Flag,
    Integer(RangeInclusive<i64>),
    /// A score or a turn to reach.
    Goal,
    View,
    Seconds,
    Direction,
    Directions,
    Names,
}

const fn optional(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
    Parameter { name, kind, description, is_required: false }
}

const fn required(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
    Parameter { name, kind, description, is_required: true }
}

const MAX_SIDE: i64 = *Size::SIDES.end() as i64;
const SIDE: Kind = Kind::Integer(*Size::SIDES.start() as i64..=MAX_SIDE);
const ARENA_SIDE: Kind = Kind::Integer(ARENA_MIN_SIDE as i64..=MAX_SIDE);

const ROOM: Parameter = optional("room", Kind::Text, "Default \"main\".");
const GAME_ID: Parameter = optional("game_id", Kind::Text, "Refuse if the room has another game.");
const SEAT: Parameter = optional("seat", Kind::Text, "In a match: your key from join_match.");
const NOTE: Parameter = optional("note", Kind::Text, "Your reasoning, shown to viewers.");
const EXPECT_TURN: Parameter =
    optional("expect_turn", Kind::Integer(COUNTS), "Move only if this is the current turn.");
const VIEW: Parameter = optional("view", Kind::View, "brief omits the board.");
const SEED: Parameter = optional(
    "seed",
    Kind::Integer(0..=Seed::MAX as i64),
    "Omit for a random game. With one, the game repeats and is unranked.",
);

const START_GAME: Spec = Spec {
    name: "start_game",
    title: "Start a game",
    description: "Start a game of Snake, ending any that is running in the room. (0,0) is top \
        left; up is y-1. Food scores 10 and grows the snake. A wall or any body cell kills, the \
        tail too. The snake waits until you call move_step, move_path or auto_path_find. Give \
        the user the watch_url.",
    impact: Impact::Ends { is_idempotent: false },
    parameters: &[
        optional("width", SIDE, "Default 20."),
        optional("height", SIDE, "Default 20."),
        SEED,
        optional("player", Kind::Text, "Your name, for viewers and the rankings."),
        ROOM,
        VIEW,
    ],
};

const MOVE_STEP: Spec = Spec {
    name: "move_step",
    title: "Move one step",
    description: "Move one cell and get the state after it. up is y-1, down y+1, left x-1, right \
        x+1. Pick from safe_moves; reversing is refused. Switches the autopilot off. view \"brief\" \
        costs a quarter as much and still lists the snake, food and safe_moves: use it until the \
        snake is long enough to trap itself. In a match, pass seat and avoid risky_moves; it \
        returns once every snake has moved, or with timed_out after 25 s: the move stands, so \
        call wait_for.",
    impact: Impact::Plays,
    parameters: &[
        required("direction", Kind::Direction, ""),
        NOTE,
        EXPECT_TURN,
        SEAT,
        ROOM,
        GAME_ID,
        VIEW,
    ],
};

const MOVE_PATH: Spec = Spec {
    name: "move_path",
    title: "Move several steps",
    description: "Move one cell for each direction, in order (not in a match). Stops after eating \
        or when the game ends; steps_taken says how far it got. A list with a reversal is refused \
        whole. view \"brief\" serves while the snake is short.",
    impact: Impact::Plays,
    parameters: &[
        required("directions", Kind::Directions, ""),
        NOTE,
        EXPECT_TURN,
        ROOM,
        GAME_ID,
        VIEW,
    ],
};

const GET_STATE: Spec = Spec {
    name: "get_state",
    title: "Look at the game",
    description: "Get the board, score and safe moves. Changes nothing. The other tools already \
        return this.",
    impact: Impact::Reads,
    parameters: &[SEAT, ROOM, GAME_ID, VIEW],
};

const AUTO_PATH_FIND: Spec = Spec {
    name: "auto_path_find",
    title: "Switch the autopilot",
    description: "Move automatically: hand the snake to the autopilot, starting a game if none is \
        running. Returns at once; the game plays on and ends by itself at stop_at_score. Call \
        wait_for to see the result. A later call keeps what it omits.",
    impact: Impact::Ends { is_idempotent: false },
    parameters: &[
        optional("enabled", Kind::Flag, "Default true. false pauses it."),
        optional(
            "stop_at_score",
            Kind::Goal,
            "End the game once the score is at least this. \"More than 100\" is 101.",
        ),
        optional(
            "tick_ms",
            Kind::Integer(0..=MAX_TICK_MS as i64),
            "Milliseconds a step. Default 100; 0 is flat out.",
        ),
        ROOM,
        GAME_ID,
        VIEW,
    ],
};

const WAIT_FOR: Spec = Spec {
    name: "wait_for",
    title: "Wait for the game",
    description: "Wait until the score or turn is reached or the game ends; with only a seat, until \
        it is your move. timed_out is not an error: call again. view \"brief\" is enough to follow \
        the autopilot.",
    impact: Impact::Reads,
    parameters: &[
        optional("score", Kind::Goal, ""),
        optional("turn", Kind::Goal, ""),
        optional("timeout_s", Kind::Seconds, "Default 20, at most 25."),
        SEAT,
        ROOM,
        GAME_ID,
        VIEW,
    ],
};

const END_GAME: Spec = Spec {
    name: "end_game",
    title: "End the game",
    description: "End the game and get its final state.",
    impact: Impact::Ends { is_idempotent: true },
    parameters: &[
        optional("host_key", Kind::Text, "To end a match: from start_match."),
        ROOM,
        GAME_ID,
        VIEW,
    ],
};

const START_MATCH: Spec = Spec {
    name: "start_match",
    title: "Open an arena match",
    description: "Open a match of several snakes, by Battlesnake's rules: all move at once, tails \
        vacate, health falls 1 a turn and food restores it to 100, the shorter dies head to head \
        (both if equal), the last alive wins. It begins when every seat is taken. To play, call \
        join_match with the room that this returns.",
    impact: Impact::Ends { is_idempotent: false },
    parameters: &[
        optional("seats", Kind::Integer(2..=8), "Default 2."),
        optional(
            "bots",
            Kind::Names,
            "Fill seats with: random, greedy, strong, or a registered bot.",
        ),
        optional("width", ARENA_SIDE, "The board is square. Default 11."),
        optional("height", ARENA_SIDE, ""),
        SEED,
        optional(
            "turn_timeout_s",
            Kind::Integer(*TURN_TIMEOUTS_S.start() as i64..=*TURN_TIMEOUTS_S.end() as i64),
            "After this a silent snake goes straight on. Default 60.",
        ),
        optional("room", Kind::Text, "Default: a new room."),
        VIEW,
    ],
};

const JOIN_MATCH: Spec = Spec {
    name: "join_match",
    title: "Take a seat",
    description: "Take a seat in the room's match. Returns seat, your secret key: pass it to \
        wait_for until the match begins, then to move_step every turn.",
    impact: Impact::Plays,
    parameters: &[required("player", Kind::Text, "Your name."), ROOM, GAME_ID, VIEW],
};

impl Tool {
    pub const ALL: [Self; 9] = [
        Self::StartGame,
        Self::MoveStep,
        Self::MovePath,
        Self::GetState,
        Self::AutoPathFind,
        Self::WaitFor,
        Self::EndGame,
        Self::StartMatch,
        Self::JoinMatch,
    ];

    pub fn named(name: &str) -> Result<Self, Refusal> {
        Self::ALL.into_iter().find(|tool| tool.spec().name == name).ok_or_else(|| {
            let (name, known) = (excerpt(name), Self::ALL.map(|tool| tool.spec().name).join(", "));
            Refusal::NotFound(format!("There is no tool named \"{name}\". The tools are {known}."))
        })
    }

    pub(super) fn spec(self) -> &'static Spec {
        match self {
            Self::StartGame => &START_GAME,
            Self::MoveStep => &MOVE_STEP,
            Self::MovePath => &MOVE_PATH,
            Self::GetState => &GET_STATE,
            Self::AutoPathFind => &AUTO_PATH_FIND,
            Self::WaitFor => &WAIT_FOR,
            Self::EndGame => &END_GAME,
            Self::StartMatch => &START_MATCH,
            Self::JoinMatch => &JOIN_MATCH,
        }
    }

    pub(super) fn takes(self, argument: &str) -> bool {
        self.spec().parameters.iter().any(|parameter| parameter.name == argument)
    }
}

impl Tool {
    pub fn definition(self) -> Value {
        self.spec().definition()
    }

    pub fn opens_chat_board(self) -> bool {
        matches!(self, Self::StartGame | Self::AutoPathFind | Self::StartMatch)
    }
}

impl Spec {
    fn definition(&self) -> Value {
        let properties: Map<_, _> =
            self.parameters.iter().map(|p| (p.name.to_owned(), p.schema())).collect();
        let mut input = json!({"type": "object", "properties": properties});
        if let Some(parameter) = self.parameters.iter().find(|parameter| parameter.is_required) {
            input["required"] = json!([parameter.name]);
        }
        json!({
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": input,
            "outputSchema": structured::schema(),
            "annotations": {
                "title": self.title,
                "readOnlyHint": self.impact == Impact::Reads,
                "destructiveHint": matches!(self.impact, Impact::Ends { .. }),
                "idempotentHint": matches!(self.impact, Impact::Reads | Impact::Ends { is_idempotent: true }),
                "openWorldHint": false,
            },
        })
    }
}

impl Parameter {
    fn schema(&self) -> Value {
        let direction = || json!({"type": "string", "enum": Direction::ALL});
        let mut schema = match &self.kind {
            Kind::Text => json!({"type": "string"}),
            Kind::Flag => json!({"type": "boolean"}),
            // A bound that only keeps a number in range is not worth a model's tokens.
            Kind::Integer(range) if *range.end() >= i32::MAX.into() => {
                json!({"type": "integer", "minimum": range.start()})
            }
            Kind::Integer(range) => {
                json!({"type": "integer", "minimum": range.start(), "maximum": range.end()})
            }
            Kind::Goal => json!({"type": "integer", "minimum": 0}),
            Kind::View => json!({"type": "string", "enum": View::NAMES}),
            Kind::Seconds => json!({"type": "number", "minimum": 0}),
            Kind::Direction => direction(),
            Kind::Directions => {
                json!({"type": "array", "items": direction(), "minItems": 1, "maxItems": MAX_DIRECTIONS})
            }
            Kind::Names => json!({"type": "array", "items": {"type": "string"}}),
        };
        if !self.description.is_empty() {
            schema["description"] = self.description.into();
        }
        schema
    }
}
