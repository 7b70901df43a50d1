//! `list_games`.

use serde_json::{Value, json};
use snake_game::refusal::Refusal;
use snake_shared::{
    names::{RoomName, player_name},
    wire::LiveRoom,
};
use snake_store::Selection;

use crate::{
    relay::{Links, Relay},
    saved_games::Requester,
    tools::{
        arguments::{
            Kind, arguments,
            kinds::{Integer, Text},
        },
        definition::{Impact, Lookup, Scope, Spec, Waits},
        result::{ListedGame, ListedRating, Listing},
    },
};

const DEFAULT_LIMIT: u32 = 10;

#[derive(Clone, Copy)]
enum List {
    Games(Selection),
    Live,
    Ratings,
}

impl Kind for List {
    type Value = Self;

    fn schema() -> Value {
        json!({"type": "string", "enum": ["recent", "live", "best", "ratings"]})
    }

    fn expected() -> String {
        "recent, live, best or ratings".into()
    }

    fn read(value: &Value) -> Option<Self> {
        match value.as_str()?.trim().to_lowercase().as_str() {
            "recent" => Some(Self::Games(Selection::Recent)),
            "live" => Some(Self::Live),
            "best" => Some(Self::Games(Selection::Best)),
            "ratings" => Some(Self::Ratings),
            _ => None,
        }
    }
}

arguments! {
    pub struct ListGames {
        /// Default recent. best: the rankings, or a player's top scores. ratings: the arena's.
        kind: Option<List> as List,
        /// Only this name.
        player: Option<String> as Text,
        /// Default 10.
        limit: Option<u32> as Integer<1, 100>,
    }
}

impl Lookup for ListGames {
    const SPEC: Spec = Spec {
        name: "list_games",
        title: "List games and rankings",
        description: "List live or saved games with their links, or see who leads the rankings.",
        scope: Scope::Saved,
        impact: Impact::Reads,
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    type Report = Listing;

    async fn report(self, _: RoomName, links: &Links, relay: &Relay) -> Result<Listing, Refusal> {
        let player = self.player.as_deref().and_then(player_name);
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        match self.kind.unwrap_or(List::Games(Selection::Recent)) {
            List::Games(selection) => {
                let games = relay.saved_games.query(Requester::Tool, move |it| {
                    it.search(selection, player.as_deref(), limit)
                });
                let games = games.await?.into_iter().map(|game| ListedGame::new(game, links));
                Ok(Listing::of_games(games.collect()))
            }
            List::Live => Ok(live(player.as_deref(), limit, links, relay)),
            List::Ratings => {
                let ratings = relay
                    .saved_games
                    .query(Requester::Tool, move |store| store.ratings(player.as_deref(), limit));
                Ok(Listing::of_ratings(
                    ratings.await?.into_iter().map(ListedRating::from).collect(),
                ))
            }
        }
    }
}

/// The rooms of the wall, the most watchable first.
fn live(player: Option<&str>, limit: u32, links: &Links, relay: &Relay) -> Listing {
    let summaries = relay.services().live.most_watchable();
    let is_theirs = |room: &LiveRoom| {
        player.is_none_or(|name| room.players.iter().any(|it| it.name.eq_ignore_ascii_case(name)))
    };
    let rooms = Vec::from_iter(summaries.iter().map(|summary| summary.listing()).filter(is_theirs));
    let total = rooms.len();
    let games = rooms.into_iter().take(limit as usize).map(|room| ListedGame::live(room, links));
    Listing::of_live(games.collect(), total, links)
}
