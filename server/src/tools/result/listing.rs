//! A list of games, or of ratings.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use serde_with::skip_serializing_none;
use snake_shared::{
    engine::{EndReason, Rules},
    wire::{GameSummary, Player, Ranking, RatingEntry},
};

use super::prose::ending;
use crate::relay::Relay;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Listing {
    games: Option<Vec<ListedGame>>,
    ratings: Option<Vec<ListedRating>>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ListedGame {
    game_id: String,
    room: String,
    #[schemars(with = "String")]
    rules: Rules,
    width: u8,
    height: u8,
    players: Vec<Player>,
    score: u32,
    turn: u32,
    #[schemars(with = "String")]
    end_reason: Option<EndReason>,
    winner: Option<String>,
    #[schemars(with = "String")]
    ranking: Option<Ranking>,
    place: Option<u32>,
    replay_url: String,
    watch_url: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedRating {
    player: Player,
    rating: f64,
    uncertainty: f64,
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
}

impl Listing {
    pub fn of_games(games: Vec<ListedGame>) -> Self {
        Self { games: Some(games), ratings: None }
    }

    pub fn of_ratings(ratings: Vec<ListedRating>) -> Self {
        Self { games: None, ratings: Some(ratings) }
    }
}

impl ListedGame {
    pub fn new(
        game: GameSummary,
        winner: Option<usize>,
        place: Option<(Ranking, u32)>,
        relay: &Relay,
    ) -> Self {
        let GameSummary {
            game_id,
            room,
            rules,
            width,
            height,
            players,
            score,
            turn,
            end_reason,
            ..
        } = game;
        let (replay_url, watch_url) = (relay.replay_url(&game_id), relay.watch_url(&room));
        let winner = winner.and_then(|snake| players.get(snake)).map(|player| player.name.clone());
        let (ranking, place) = place.unzip();
        Self {
            game_id,
            room,
            rules,
            width,
            height,
            players,
            score,
            turn,
            end_reason,
            winner,
            ranking,
            place,
            replay_url,
            watch_url,
        }
    }
}

impl From<RatingEntry> for ListedRating {
    fn from(entry: RatingEntry) -> Self {
        let RatingEntry { rating: it, wins, draws, losses, .. } = entry;
        let (player, rating, uncertainty, games) = (it.player, it.rating, it.uncertainty, it.games);
        Self { player, rating, uncertainty, games, wins, draws, losses }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.games.as_deref(), self.ratings.as_deref().unwrap_or_default()) {
            (Some([]), _) => f.write_str("There is no such game."),
            (Some(games), _) => games.iter().try_for_each(|game| writeln!(f, "{game}")),
            (None, []) => f.write_str("There is no such rating. Ratings come from matches."),
            (None, ratings) => {
                writeln!(f, "Best first, by the rating less three times its uncertainty:")?;
                ratings.iter().try_for_each(|rating| writeln!(f, "{rating}"))
            }
        }
    }
}

impl fmt::Display for ListedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game_id, room, width, height, score, turn, .. } = self;
        let kind = if self.rules == Rules::Arena { "Match" } else { "Game" };
        let names = Vec::from_iter(self.players.iter().map(|player| &player.name));
        write!(f, "{kind} {game_id}, room {room}, {width}x{height}, players {names:?}: ")?;
        let status = self.end_reason.map_or("running", |reason| ending(reason).0);
        write!(f, "score {score}, turn {turn}, {status}.")?;
        self.winner.as_ref().map_or(Ok(()), |name| write!(f, " Winner: {name:?}."))?;
        if let Some((place, ranking)) = self.place.zip(self.ranking) {
            write!(f, " Place {place} in the {} ranking.", json!(ranking))?;
        }
        match self.end_reason {
            Some(_) => write!(f, " Replay at {}", self.replay_url),
            None => write!(f, " Watch at {}", self.watch_url),
        }
    }
}

impl fmt::Display for ListedRating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { player, rating, uncertainty, wins, draws, losses, .. } = self;
        write!(f, "{:?}: {rating:.1} ± {uncertainty:.1}; ", player.name)?;
        write!(f, "wins {wins}, draws {draws}, losses {losses}.")
    }
}
