//! The tool `review_game`.

use serde::Deserialize;
use snake_game::refusal::Refusal;
use snake_shared::{ids::GameId, names::RoomName};

use crate::{
    relay::Relay,
    tools::{
        arguments::{Kind, Parameter, common::ROOM},
        result::GameReview,
        spec::{Impact, Scope, Spec, Waits},
        tool::{LookupContext, LookupTool},
    },
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReviewGame {
    game_id: Option<GameId>,
    room: Option<String>,
}

impl LookupTool for ReviewGame {
    const SPEC: Spec = Spec {
        name: "review_game",
        title: "Review a game",
        description: "Why did the snake die? This proves which move lost a finished game, and \
            shows that position and the way out. In a match, it does so for each snake.",
        own_parameters: &[
            Parameter::optional("game_id", Kind::Text)
                .describe("The default is the room's latest game."),
            ROOM,
        ],
        scope: Scope::Saved,
        impact: Impact::Reads,
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    type Report = GameReview;

    async fn report(self, context: LookupContext<'_>) -> Result<GameReview, Refusal> {
        let room = match self.room {
            Some(room) => RoomName::parse(&room)?,
            None => context.default_room,
        };
        let game_id = match self.game_id {
            Some(game_id) => game_id,
            None => latest_game(context.relay, room).await?,
        };
        GameReview::of_saved(context.relay, context.links, &game_id).await
    }
}

async fn latest_game(relay: &Relay, room: RoomName) -> Result<GameId, Refusal> {
    let missing = format!("Room {room} has no game. list_games names the saved ones.");
    let game = relay.read(move |store| store.latest_game(room.as_str())).await?;
    game.map(|game| game.game_id).ok_or(Refusal::NotFound(missing))
}
