//! The tool `end_game`.

use serde::Deserialize;
use snake_game::{Command, refusal::Refusal};
use snake_shared::ids::HostKey;

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::common::HOST_KEY,
        spec::{Impact, Scope, Spec, Waits},
        tool::RoomTool,
    },
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndGame {
    host_key: Option<HostKey>,
}

impl RoomTool for EndGame {
    const SPEC: Spec = Spec {
        name: "end_game",
        title: "End the game",
        description: "End the game and get its final state.",
        own_parameters: &[HOST_KEY],
        scope: Scope::Game,
        impact: Impact::Ends { is_idempotent: true },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        Ok(base.with(Command::End { host_key: self.host_key }))
    }
}
