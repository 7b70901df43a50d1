//! `wait_for`.

use std::time::Duration;

use serde_json::{Value, json};
use snake_game::refusal::Refusal;

use crate::{
    relay::Relay,
    room::{Request, Wait},
    tools::{
        arguments::{
            Given, Kind, Variant, arguments,
            kinds::{Count, Score},
            loose,
        },
        definition::{Definition, Impact, MAX_WAIT, Scope, Spec, Waits},
    },
};

const DEFAULT_WAIT: Duration = Duration::from_secs(20);

arguments! {
    pub struct WaitFor {
        score: Option<u32> as Score,
        turn: Option<u32> as Turn,
        /// Default 20, at most 25.
        timeout_s: Option<Duration> as Timeout,
    }
}

impl Definition for WaitFor {
    const SPEC: Spec = Spec {
        name: "wait_for",
        title: "Wait for the game",
        description: "Wait until the score or turn is reached or the game ends; with only a seat, until \
            it is your move. timed_out is not an error: call again. view \"brief\" is enough to follow \
            the autopilot.",
        scope: Scope::GameOrSeat,
        impact: Impact::Reads,
        waits: Waits::Always,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        let Self { score, turn, timeout_s } = self;
        let wait = Wait { score, turn, timeout: timeout_s.unwrap_or(DEFAULT_WAIT) };
        Ok(base.waiting(wait))
    }
}

/// A turn to reach.
struct Turn;

impl Variant for Turn {
    type Of = Count;

    /// With no score beside it, `turn: 0` waits for the game to begin.
    fn can_mean_zero(given: &Given) -> bool {
        given.get("score").is_none_or(loose::is_blank)
    }
}

/// A number of seconds, of which more than [`MAX_WAIT`] counts as that.
struct Timeout;

impl Kind for Timeout {
    type Value = Duration;

    fn schema() -> Value {
        json!({"type": "number", "minimum": 0})
    }

    fn expected() -> String {
        format!("a number of seconds from 0 to {}", MAX_WAIT.as_secs())
    }

    fn read(value: &Value) -> Option<Duration> {
        let seconds = loose::number(value).filter(|seconds| *seconds >= 0.0)?;
        Some(Duration::from_secs_f64(seconds.min(MAX_WAIT.as_secs_f64())))
    }

    /// A caller that fills the goals with zeros fills this too, and would never wait.
    fn can_mean_zero(given: &Given) -> bool {
        !["score", "turn"].iter().any(|&goal| given.get(goal).and_then(loose::number) == Some(0.0))
    }
}
