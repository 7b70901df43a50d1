//! The tool `get_state`.

use serde::Deserialize;
use snake_game::refusal::Refusal;

use crate::{
    relay::Relay,
    room::{Detour, Request},
    tools::{
        arguments::{Kind, Parameter, common::GAME_ID},
        spec::{Impact, Scope, Spec, Waits},
        tool::RoomTool,
    },
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GetState {
    turn: Option<u32>,
}

impl RoomTool for GetState {
    const SPEC: Spec = Spec {
        name: "get_state",
        title: "Look at the game",
        description: "Get the board, the score and the safe moves. This changes nothing. The tools \
            that play already return the same state.",
        own_parameters: &[Parameter::optional("turn", Kind::COUNT)
            .describe("Show this earlier turn instead. game_id may then name any saved game.")
            .ignore_zero_if(|raw| !GAME_ID.is_given(raw))],
        scope: Scope::GameOrSeat,
        impact: Impact::Reads,
        waits: Waits::Never,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, mut base: Request, _: &Relay) -> Result<Request, Refusal> {
        base.detour = self.turn.map(Detour::PastTurn);
        Ok(base)
    }
}
