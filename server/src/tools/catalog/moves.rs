//! The tools `move_step` and `move_path`.
//!
//! The `classic` suite of `snake-mcp eval` shows models these tools' schemas for `direction`,
//! `directions` and `note`. Rewording one of those changes the prompt of that benchmark.

use serde::Deserialize;
use snake_game::{BotReport, Command, refusal::Refusal};
use snake_shared::{engine::Direction, names};

use crate::{
    relay::Relay,
    room::{Request, Wait},
    tools::{
        arguments::{Kind, Parameter, Secrecy},
        spec::{Impact, MAX_WAIT, Scope, Spec, Waits},
        tool::RoomTool,
    },
};

const NOTE: Parameter = Parameter::optional("note", Kind::Text)
    .describe("Your reasoning, shown to viewers.")
    .secret(Secrecy::UntilTurnResolves);

const EXPECT_TURN: Parameter = Parameter::optional("expect_turn", Kind::COUNT)
    .describe("Move only if this is the current turn.");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveStep {
    direction: Direction,
    note: Option<String>,
    expect_turn: Option<u32>,
    allow_reversal: Option<bool>,
    latency_ms: Option<u32>,
    missed: Option<bool>,
}

impl RoomTool for MoveStep {
    const SPEC: Spec = Spec {
        name: "move_step",
        title: "Move one step",
        description: "Move one cell and get the state after it. up is y-1, down is y+1, left is \
            x-1 and right is x+1. Pick from safe_moves; reversing is refused. This switches the \
            autopilot off. view \"brief\" costs far fewer tokens and still lists the snake, food \
            and safe_moves, so use it until the snake is long enough to trap itself. In a match, \
            pass seat and avoid risky_moves. The call then returns once every snake has moved. If \
            it returns timed_out after 25 s, your move stands, so call wait_for.",
        own_parameters: &[
            Parameter::required("direction", Kind::Direction).secret(Secrecy::UntilTurnResolves),
            NOTE,
            EXPECT_TURN,
            // The rest are for programs that pass on a Battlesnake bot's moves. A model could only
            // lose by them.
            Parameter::optional("allow_reversal", Kind::Boolean)
                .secret(Secrecy::UntilTurnResolves)
                .unlisted(),
            Parameter::optional("latency_ms", Kind::COUNT).unlisted(),
            Parameter::optional("missed", Kind::Boolean)
                .secret(Secrecy::UntilTurnResolves)
                .unlisted(),
        ],
        scope: Scope::GameOrSeat,
        impact: Impact::Plays,
        waits: Waits::WithASeat,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        let request = base.with(Command::Move {
            direction: self.direction,
            note: self.note.as_deref().and_then(names::note),
            expect_turn: self.expect_turn,
            allows_reversal: self.allow_reversal.unwrap_or(false),
            bot: self
                .latency_ms
                .map(|latency_ms| BotReport { latency_ms, missed: self.missed.unwrap_or(false) }),
        });
        if request.seat_key().is_some() {
            Ok(request.waiting(Wait { timeout: MAX_WAIT, ..Wait::default() }))
        } else {
            Ok(request)
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MovePath {
    directions: Vec<Direction>,
    note: Option<String>,
    expect_turn: Option<u32>,
}

impl RoomTool for MovePath {
    const SPEC: Spec = Spec {
        name: "move_path",
        title: "Move several steps",
        description: "Move one cell for each direction, in order. This does not work in a match. \
            It stops after eating or when the game ends, and steps_taken says how far it got. A \
            list with a reversal is refused whole. view \"brief\" is enough while the snake is \
            short.",
        own_parameters: &[
            Parameter::required("directions", Kind::Directions).secret(Secrecy::UntilTurnResolves),
            NOTE,
            EXPECT_TURN,
        ],
        scope: Scope::Game,
        impact: Impact::Plays,
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        Ok(base.with(Command::Path {
            directions: self.directions,
            note: self.note.as_deref().and_then(names::note),
            expect_turn: self.expect_turn,
        }))
    }
}
