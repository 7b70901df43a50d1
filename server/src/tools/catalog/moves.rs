//! `move_step` and `move_path`.

use snake_game::{Command, refusal::Refusal};
use snake_shared::{engine::Direction, names};

use crate::{
    relay::Relay,
    room::{Request, Wait},
    tools::{
        arguments::{
            Secrecy, Variant, arguments,
            kinds::{Count, Flag, Move, Moves, Note},
        },
        definition::{Definition, Impact, MAX_WAIT, Scope, Spec, Waits},
    },
};

/// For a program that passes on a Battlesnake bot's moves. A model could only lose by it.
struct AllowReversal;

impl Variant for AllowReversal {
    type Of = Flag;
    const SECRECY: Secrecy = Secrecy::UntilTurnResolves;
    const IS_LISTED: bool = false;
}

arguments! {
    pub struct MoveStep {
        direction: Direction as Move,
        /// Your reasoning, shown to viewers.
        note: Option<String> as Note,
        /// Move only if this is the current turn.
        expect_turn: Option<u32> as Count,
        allow_reversal: Option<bool> as AllowReversal,
    }
}

impl Definition for MoveStep {
    const SPEC: Spec = Spec {
        name: "move_step",
        title: "Move one step",
        description: "Move one cell and get the state after it. up is y-1, down y+1, left x-1, right \
            x+1. Pick from safe_moves; reversing is refused. Switches the autopilot off. view \"brief\" \
            costs a quarter as much and still lists the snake, food and safe_moves: use it until the \
            snake is long enough to trap itself. In a match, pass seat and avoid risky_moves; it \
            returns once every snake has moved, or with timed_out after 25 s: the move stands, so \
            call wait_for.",
        scope: Scope::GameOrSeat,
        impact: Impact::Plays,
        waits: Waits::WithASeat,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        let Self { direction, note, expect_turn, allow_reversal } = self;
        let allows_reversal = allow_reversal.unwrap_or(false);
        let note = note.as_deref().and_then(names::note);
        let request = base.with(Command::Move { direction, note, expect_turn, allows_reversal });
        let wait = Wait { timeout: MAX_WAIT, ..Wait::default() };
        Ok(if request.seat_key().is_some() { request.waiting(wait) } else { request })
    }
}

arguments! {
    pub struct MovePath {
        directions: Vec<Direction> as Moves,
        /// Your reasoning, shown to viewers.
        note: Option<String> as Note,
        /// Move only if this is the current turn.
        expect_turn: Option<u32> as Count,
    }
}

impl Definition for MovePath {
    const SPEC: Spec = Spec {
        name: "move_path",
        title: "Move several steps",
        description: "Move one cell for each direction, in order (not in a match). Stops after eating \
            or when the game ends; steps_taken says how far it got. A list with a reversal is refused \
            whole. view \"brief\" serves while the snake is short.",
        scope: Scope::Game,
        impact: Impact::Plays,
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        let Self { directions, note, expect_turn } = self;
        let note = note.as_deref().and_then(names::note);
        Ok(base.with(Command::Path { directions, note, expect_turn }))
    }
}
