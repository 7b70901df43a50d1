//! A list of games, or of ratings.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use serde_with::skip_serializing_none;
use snake_shared::{
    engine::{EndReason, Ruleset},
    ids::GameId,
    wire::{LiveRoom, Player, Ranking, Rating, Status},
};
use snake_store::FoundGame;

use super::prose::ending;
use crate::relay::Links;

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct Listing {
    games: Option<Vec<ListedGame>>,
    /// Of live games, with those beyond the limit.
    total: Option<usize>,
    wall_url: Option<String>,
    ratings: Option<Vec<ListedRating>>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ListedGame {
    game_id: GameId,
    room: String,
    #[schemars(with = "String")]
    rules: Ruleset,
    width: u8,
    height: u8,
    players: Vec<Player>,
    score: u32,
    turn: u32,
    /// For a game that began in a position.
    from_turn: Option<u32>,
    #[schemars(with = "String")]
    end_reason: Option<EndReason>,
    winner: Option<String>,
    #[schemars(with = "String")]
    ranking: Option<Ranking>,
    place: Option<u32>,
    /// These three are of a live game.
    status: Option<Status>,
    viewers: Option<u32>,
    note: Option<String>,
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
        Self { games: Some(games), ..Self::default() }
    }

    pub fn of_live(games: Vec<ListedGame>, total: usize, links: &Links) -> Self {
        let wall_url = Some(links.wall());
        Self { total: Some(total), wall_url, ..Self::of_games(games) }
    }

    pub fn of_ratings(ratings: Vec<ListedRating>) -> Self {
        Self { ratings: Some(ratings), ..Self::default() }
    }
}

impl ListedGame {
    pub fn new(found: FoundGame, links: &Links) -> Self {
        let FoundGame { row, winner, place } = found;
        let (ranking, place) = place.unzip();
        Self {
            replay_url: links.replay(&row.game_id),
            watch_url: links.watch(&row.room),
            winner: winner.and_then(|snake| row.players.get(snake)).map(|it| it.name.clone()),
            game_id: row.game_id,
            room: row.room,
            rules: row.rules,
            width: row.size.width(),
            height: row.size.height(),
            players: row.players,
            score: row.score,
            turn: row.turn,
            from_turn: row.start.map(|start| start.turn),
            end_reason: row.end_reason,
            ranking,
            place,
            status: None,
            viewers: None,
            note: None,
        }
    }

    pub fn live(live: LiveRoom, links: &Links) -> Self {
        let LiveRoom { room, game_id, rules, width, height, players, turn, score, note, .. } = live;
        let (from_turn, end_reason, winner, ranking, place) = Default::default();
        Self {
            replay_url: links.replay(&game_id),
            watch_url: links.watch(&room),
            status: Some(live.status),
            viewers: Some(live.viewers),
            game_id,
            room,
            rules,
            width,
            height,
            players,
            score,
            turn,
            from_turn,
            end_reason,
            winner,
            ranking,
            place,
            note,
        }
    }
}

impl From<Rating> for ListedRating {
    fn from(entry: Rating) -> Self {
        let Rating { player, rating, uncertainty, games, wins, draws, losses } = entry;
        Self { player, rating, uncertainty, games, wins, draws, losses }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((total, url)) = self.total.zip(self.wall_url.as_ref()) {
            writeln!(f, "Live games: {total}. The wall shows them all: {url}")?;
        }
        match (self.games.as_deref(), self.ratings.as_deref().unwrap_or_default()) {
            (Some([]), _) if self.total.is_some() => Ok(()),
            (Some([]), _) => f.write_str(
                "No saved game fits. (Without a player, best lists only ranked games: those on \
                 20x20 with a score and no chosen seed.)",
            ),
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
        let kind = if self.rules.is_match() { "Match" } else { "Game" };
        let names = Vec::from_iter(self.players.iter().map(|player| &player.name));
        write!(f, "{kind} {game_id}, room {room}, {width}x{height}, players {names:?}: ")?;
        let unfinished =
            if self.status == Some(Status::Ready) { "waiting for players" } else { "running" };
        let status = self.end_reason.map_or(unfinished, |reason| ending(reason).0);
        // A match's score is its best snake's, which need not be the winner's.
        if self.rules.is_classic() {
            write!(f, "score {score}, ")?;
        }
        write!(f, "turn {turn}, {status}.")?;
        self.from_turn.map_or(Ok(()), |turn| write!(f, " Began in a position, on turn {turn}."))?;
        self.winner.as_ref().map_or(Ok(()), |name| write!(f, " Winner: {name:?}."))?;
        self.viewers.map_or(Ok(()), |viewers| write!(f, " Viewers: {viewers}."))?;
        self.note
            .as_ref()
            .map_or(Ok(()), |note| write!(f, " Its player's latest note: {note:?}."))?;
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
