//! The report of `list_games`: saved games, live games, ratings or an event's standings.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use snake_shared::{
    engine::{EndReason, Ruleset},
    ids::{EventName, GameId},
    text::name_of,
    wire::{
        EventFormat, EventReport, EventStatus, LiveRoom, Player, Ranking, Rating, Standing, Status,
    },
};
use snake_store::FoundGame;

use crate::relay::Links;

/// Has one of `games`, `ratings` and `event`. It is not an enum, because an output schema must
/// be flat.
#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct Listing {
    games: Option<Vec<ListedGame>>,
    /// The number of live games, including any beyond the limit. Only a live listing has it.
    total: Option<usize>,
    wall_url: Option<String>,
    ratings: Option<Vec<ListedRating>>,
    event: Option<ListedEvent>,
}

#[derive(Serialize, JsonSchema)]
struct ListedEvent {
    name: EventName,
    #[schemars(with = "String")]
    format: EventFormat,
    #[schemars(with = "String")]
    status: EventStatus,
    mode: &'static str,
    /// The number of entrants, including any beyond the limit.
    entrants: usize,
    standings: Vec<ListedStanding>,
    watch_url: String,
}

#[derive(Serialize, JsonSchema)]
struct ListedStanding {
    place: u32,
    name: String,
    score: u32,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct ListedGame {
    game_id: GameId,
    room: String,
    #[schemars(with = "String")]
    rules: Ruleset,
    mode: &'static str,
    width: u8,
    height: u8,
    players: Vec<Player>,
    score: u32,
    turn: u32,
    /// The first turn of a game that began in a given position.
    from_turn: Option<u32>,
    #[schemars(with = "String")]
    end_reason: Option<EndReason>,
    winner: Option<String>,
    #[schemars(with = "String")]
    ranking: Option<Ranking>,
    place: Option<u32>,
    // Only a live game has a status, viewers and a note.
    status: Option<Status>,
    viewers: Option<u32>,
    note: Option<String>,
    replay_url: String,
    watch_url: String,
}

#[derive(Serialize, JsonSchema)]
struct ListedRating {
    mode: &'static str,
    player: Player,
    rating: f64,
    uncertainty: f64,
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
}

impl Listing {
    pub fn of_saved(games: Vec<FoundGame>, links: &Links) -> Self {
        let games = games.into_iter().map(|game| ListedGame::saved(game, links));
        Self { games: Some(games.collect()), ..Self::default() }
    }

    /// Lists the first `limit` of `rooms`, and counts them all.
    pub fn of_live(rooms: Vec<LiveRoom>, limit: usize, links: &Links) -> Self {
        let total = rooms.len();
        let games = rooms.into_iter().take(limit).map(|room| ListedGame::live(room, links));
        Self {
            games: Some(games.collect()),
            total: Some(total),
            wall_url: Some(links.wall()),
            ..Self::default()
        }
    }

    /// Lists the first `limit` rows of the standings.
    pub fn of_event(report: EventReport, limit: usize, links: &Links) -> Self {
        let EventReport { name, format, status, mode, standings, .. } = report;
        let row = |Standing { place, name, score, .. }| ListedStanding { place, name, score };
        let event = ListedEvent {
            watch_url: links.event(&name),
            name,
            format,
            status,
            mode: mode.mode(),
            entrants: standings.len(),
            standings: standings.into_iter().take(limit).map(row).collect(),
        };
        Self { event: Some(event), ..Self::default() }
    }

    pub fn of_ratings(ratings: Vec<Rating>) -> Self {
        let ratings = ratings.into_iter().map(ListedRating::from);
        Self { ratings: Some(ratings.collect()), ..Self::default() }
    }
}

impl ListedGame {
    fn saved(found: FoundGame, links: &Links) -> Self {
        let FoundGame { row, winner, place } = found;
        let (ranking, place) = place.unzip();
        Self {
            replay_url: links.replay(&row.game_id),
            watch_url: links.watch(&row.room),
            winner: winner.and_then(|snake| row.players.get(snake)).map(|won| won.name.clone()),
            game_id: row.game_id,
            room: row.room,
            rules: row.rules,
            mode: row.rules.mode(),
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

    fn live(live: LiveRoom, links: &Links) -> Self {
        Self {
            replay_url: links.replay(&live.game_id),
            watch_url: links.watch(&live.room),
            game_id: live.game_id,
            room: live.room,
            rules: live.rules,
            mode: live.rules.mode(),
            width: live.width,
            height: live.height,
            players: live.players,
            score: live.score,
            turn: live.turn,
            from_turn: None,
            end_reason: None,
            winner: None,
            ranking: None,
            place: None,
            status: Some(live.status),
            viewers: Some(live.viewers),
            note: live.note,
        }
    }
}

impl From<Rating> for ListedRating {
    fn from(entry: Rating) -> Self {
        let Rating { mode, player, rating, uncertainty, games, wins, draws, losses } = entry;
        Self { mode: mode.mode(), player, rating, uncertainty, games, wins, draws, losses }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(event) = &self.event {
            return event.fmt(f);
        }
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
        let names: Vec<_> = self.players.iter().map(|player| &player.name).collect();
        write!(f, "{kind} {game_id}, room {room}, {width}x{height}, ")?;
        if !self.rules.is_default() {
            write!(f, "mode {}, ", self.mode)?;
        }
        write!(f, "players {names:?}: ")?;
        // A match's score is left out, because it is the best snake's and may not be the winner's.
        if self.rules.is_classic() {
            write!(f, "score {score}, ")?;
        }
        match (self.end_reason, self.status) {
            (Some(reason), _) => write!(f, "turn {turn}, {}.", name_of(reason))?,
            (None, Some(Status::Ready)) => write!(f, "turn {turn}, waiting for players.")?,
            (None, _) => write!(f, "turn {turn}, running.")?,
        }
        if let Some(turn) = self.from_turn {
            write!(f, " Began in a position, on turn {turn}.")?;
        }
        if let Some(name) = &self.winner {
            write!(f, " Winner: {name:?}.")?;
        }
        if let Some(viewers) = self.viewers {
            write!(f, " Viewers: {viewers}.")?;
        }
        if let Some(note) = &self.note {
            write!(f, " Its player's latest note: {note:?}.")?;
        }
        if let (Some(place), Some(ranking)) = (self.place, self.ranking) {
            write!(f, " Place {place} in the \"{}\" ranking.", name_of(ranking))?;
        }
        match self.end_reason {
            Some(_) => write!(f, " Replay at {}", self.replay_url),
            None => write!(f, " Watch at {}", self.watch_url),
        }
    }
}

impl fmt::Display for ListedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, mode, entrants, watch_url, .. } = self;
        let (format, status) = (name_of(self.format), name_of(self.status));
        writeln!(f, "The {format} {name} is {status}. Mode: {mode}. Entrants: {entrants}.")?;
        for ListedStanding { place, name, score } in &self.standings {
            writeln!(f, "{place}. {name:?}: {score}")?;
        }
        write!(f, "Watch at {watch_url}")
    }
}

impl fmt::Display for ListedRating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mode, player, rating, uncertainty, wins, draws, losses, .. } = self;
        write!(f, "{:?}: {rating:.1} ± {uncertainty:.1} in {mode}; ", player.name)?;
        write!(f, "wins {wins}, draws {draws}, losses {losses}.")
    }
}
