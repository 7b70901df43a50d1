//! `auto_path_find`.

use snake_game::{Command, MAX_TICK_MS, refusal::Refusal};

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::{
            arguments,
            kinds::{Flag, Integer, Score},
        },
        definition::{Definition, Impact, Scope, Spec, Waits},
    },
};

arguments! {
    pub struct AutoPathFind {
        /// Default true. false pauses it.
        enabled: Option<bool> as Flag,
        /// End the game once the score is at least this. "More than 100" is 101.
        stop_at_score: Option<u32> as Score,
        /// Milliseconds a step. Default 100; 0 is flat out.
        tick_ms: Option<u32> as Integer<0, MAX_TICK_MS>,
    }
}

impl Definition for AutoPathFind {
    const SPEC: Spec = Spec {
        name: "auto_path_find",
        title: "Switch the autopilot",
        description: "Move automatically: hand the snake to the autopilot, starting a game if none is \
            running. Returns at once; the game plays on and ends by itself at stop_at_score. Call \
            wait_for to see the result. A later call keeps what it omits.",
        scope: Scope::Game,
        impact: Impact::Ends { is_idempotent: false },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: true,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        let Self { enabled, stop_at_score, tick_ms } = self;
        Ok(base.with(Command::Autopilot {
            enabled: enabled.unwrap_or(true),
            stop_at_score,
            tick_ms,
        }))
    }
}
