//! The tool `auto_path_find`.

use serde::Deserialize;
use snake_game::{Command, MAX_TICK_MS, refusal::Refusal};

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::{Kind, Parameter},
        spec::{Impact, Scope, Spec, Waits},
        tool::RoomTool,
    },
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AutoPathFind {
    enabled: Option<bool>,
    stop_at_score: Option<u32>,
    tick_ms: Option<u32>,
}

impl RoomTool for AutoPathFind {
    const SPEC: Spec = Spec {
        name: "auto_path_find",
        title: "Switch the autopilot",
        description: "Move automatically: hand the snake to the autopilot, starting a game if none \
            is running. This returns at once. The game plays on, and ends by itself at \
            stop_at_score. Call wait_for to see the result. A later call keeps the settings that \
            it leaves out.",
        own_parameters: &[
            Parameter::optional("enabled", Kind::Boolean)
                .describe("The default is true. Pass false to pause the autopilot."),
            Parameter::optional("stop_at_score", Kind::COUNT).ignore_zero().describe(
                "End the game once the score is at least this. \"More than 100\" is 101.",
            ),
            Parameter::optional("tick_ms", Kind::Integer { min: 0, max: MAX_TICK_MS as u64 })
                .describe("The milliseconds between steps. The default is 100, and 0 is fastest."),
        ],
        scope: Scope::Game,
        impact: Impact::Ends { is_idempotent: false },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: true,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        Ok(base.with(Command::Autopilot {
            enabled: self.enabled.unwrap_or(true),
            stop_at_score: self.stop_at_score,
            tick_ms: self.tick_ms,
        }))
    }
}
