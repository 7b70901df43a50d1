//! `list_games`.

use std::cmp::Reverse;

use serde_json::{Value, json};
use snake_shared::{
    engine::Rules,
    text::player_name,
    wire::{GameSummary, Rankings},
};

use crate::{
    refusal::Refusal,
    relay::Relay,
    store::{Fault, Reader, Selection},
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
            "live" => Some(Self::Games(Selection::Live)),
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
        description: "List saved games with their replay links, or see who leads the rankings.",
        scope: Scope::Saved,
        impact: Impact::Reads,
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    type Report = Listing;

    async fn report(self, relay: &Relay) -> Result<Listing, Refusal> {
        let player = self.player.as_deref().and_then(player_name);
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let searches = &relay.services().store.exports;
        let List::Games(selection) = self.kind.unwrap_or(List::Games(Selection::Recent)) else {
            let ratings =
                searches.run(move |store| store.ratings(player.as_deref(), limit)).await?;
            return Ok(Listing::of_ratings(ratings.into_iter().map(ListedRating::from).collect()));
        };
        let games = searches.run(move |store| {
            let games = match (selection, &player) {
                (Selection::Best, None) => leaders(store, limit)?,
                _ => store.search(selection, player.as_deref(), limit)?,
            };
            let describe = |game: GameSummary| {
                Ok((winner(store, &game)?, store.place_of_game(&game.game_id)?, game))
            };
            games.into_iter().map(describe).collect::<Result<Vec<_>, _>>()
        });
        let listed = |(winner, place, game)| ListedGame::new(game, winner, place, relay);
        Ok(Listing::of_games(games.await?.into_iter().map(listed).collect()))
    }
}

/// The top of each ranking, or the autopilot's scores would leave room for nobody else's.
fn leaders(store: Reader<'_>, limit: u32) -> Result<Vec<GameSummary>, Fault> {
    let Rankings { people, clients, autopilot, .. } = store.leaderboard()?;
    let rankings = [people, clients, autopilot].into_iter();
    let mut entries = Vec::from_iter(rankings.flat_map(|it| it.into_iter().enumerate()));
    entries.sort_by_key(|(place, entry)| (*place, Reverse(entry.game.score)));
    entries.truncate(limit as usize);
    entries.sort_by_key(|(_, entry)| (Reverse(entry.game.score), entry.game.steps));
    entries.iter().filter_map(|(_, entry)| store.summary(&entry.game.game_id).transpose()).collect()
}

/// Only its turns tell, and a match has few.
fn winner(store: Reader<'_>, game: &GameSummary) -> Result<Option<usize>, Fault> {
    if game.rules == Rules::Classic || game.end_reason.is_none() {
        return Ok(None);
    }
    Ok(store.export(&game.game_id)?.and_then(|record| record.result.winner))
}
