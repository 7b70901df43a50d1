//! The tool `wait_for`.

use std::time::Duration;

use serde::Deserialize;
use snake_game::refusal::Refusal;

use crate::{
    relay::Relay,
    room::{Request, Wait},
    tools::{
        arguments::{Kind, Parameter, RawArguments, loose},
        spec::{Impact, MAX_WAIT, Scope, Spec, Waits},
        tool::RoomTool,
    },
};

const DEFAULT_WAIT: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaitFor {
    score: Option<u32>,
    turn: Option<u32>,
    timeout_s: Option<f64>,
}

impl RoomTool for WaitFor {
    const SPEC: Spec = Spec {
        name: "wait_for",
        title: "Wait for the game",
        description: "Wait until the score or the turn is reached, or the game ends. With only a \
            seat, wait until it is your move. timed_out is not an error: call again. view \
            \"brief\" is enough to follow the autopilot.",
        own_parameters: &[
            Parameter::optional("score", Kind::COUNT).ignore_zero(),
            Parameter::optional("turn", Kind::COUNT).ignore_zero_if(has_a_score),
            Parameter::optional("timeout_s", Kind::Seconds { max: MAX_WAIT })
                .describe("The default is 20 seconds, and the most is 25.")
                .ignore_zero_if(has_a_zero_goal),
        ],
        scope: Scope::GameOrSeat,
        impact: Impact::Reads,
        waits: Waits::Always,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        let timeout = self.timeout_s.map_or(DEFAULT_WAIT, Duration::from_secs_f64);
        Ok(base.waiting(Wait { score: self.score, turn: self.turn, timeout }))
    }
}

/// Without a `score` beside it, `turn: 0` is meant: it waits for the game to begin.
fn has_a_score(raw: &RawArguments) -> bool {
    raw.get("score").is_some_and(|score| !loose::is_blank(score))
}

/// A model that fills the goals with zeros fills the timeout too, and would then never wait.
fn has_a_zero_goal(raw: &RawArguments) -> bool {
    ["score", "turn"].into_iter().any(|goal| raw.get(goal).is_some_and(loose::is_zero))
}
