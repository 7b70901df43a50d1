//! `review_game`.

use snake_game::refusal::Refusal;
use snake_shared::{ids::GameId, names::RoomName};

use crate::{
    relay::{Links, Relay},
    tools::{
        arguments::{arguments, kinds::Text},
        definition::{Impact, Lookup, Scope, Spec, Waits},
        result::GameReview,
    },
};

arguments! {
    pub struct ReviewGame {
        /// Default: the room's latest game.
        game_id: Option<String> as Text,
        /// Default "main".
        room: Option<String> as Text,
    }
}

impl Lookup for ReviewGame {
    const SPEC: Spec = Spec {
        name: "review_game",
        title: "Review a game",
        description: "Why did the snake die? Proves which move lost a finished game, and shows that \
            position and the way out. For a match, tells how each snake died.",
        scope: Scope::Saved,
        impact: Impact::Reads,
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    type Report = GameReview;

    async fn report(
        self,
        own_room: RoomName,
        links: &Links,
        relay: &Relay,
    ) -> Result<GameReview, Refusal> {
        let room = self.room.as_deref().map_or(Ok(own_room), RoomName::parse)?;
        let game_id = match self.game_id {
            Some(game_id) => game_id.into(),
            None => latest_game(relay, room).await?,
        };
        GameReview::of_saved(relay, links, &game_id).await
    }
}

async fn latest_game(relay: &Relay, room: RoomName) -> Result<GameId, Refusal> {
    let missing = format!("Room {room} has no game. list_games names the saved ones.");
    let game = relay.read(move |store| store.latest_game(room.as_str())).await?;
    game.map(|game| game.game_id).ok_or(Refusal::NotFound(missing))
}
