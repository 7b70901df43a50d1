//! `end_game`.

use snake_game::{Command, refusal::Refusal};

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::{arguments, kinds::Key},
        definition::{Definition, Impact, Scope, Spec, Waits},
    },
};

arguments! {
    pub struct EndGame {
        /// To end a match: from start_match.
        host_key: Option<String> as Key,
    }
}

impl Definition for EndGame {
    const SPEC: Spec = Spec {
        name: "end_game",
        title: "End the game",
        description: "End the game and get its final state.",
        scope: Scope::Game,
        impact: Impact::Ends { is_idempotent: true },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        Ok(base.with(Command::End { host_key: self.host_key.map(Into::into) }))
    }
}
