//! `get_state`.

use snake_game::refusal::Refusal;

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::arguments,
        definition::{Definition, Impact, Scope, Spec, Waits},
    },
};

arguments! {
    pub struct GetState {}
}

impl Definition for GetState {
    const SPEC: Spec = Spec {
        name: "get_state",
        title: "Look at the game",
        description: "Get the board, score and safe moves. Changes nothing. The other tools already \
            return this.",
        scope: Scope::GameOrSeat,
        impact: Impact::Reads,
        waits: Waits::Never,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        Ok(base)
    }
}
