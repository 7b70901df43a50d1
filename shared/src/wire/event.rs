//! Events, which are races and leagues, as the routes and the socket describe them.

use serde::{Deserialize, Serialize};

use super::PlayerKind;
use crate::{
    engine::{Ruleset, Seed},
    ids::{EventName, GameId, PlayerId},
};

/// The name that always means today's challenge.
pub const DAILY: &str = "daily";
/// A bot's attempt at a race ends after this many steps without food, because no snake starves
/// there and the bot may be circling.
pub const MAX_STEPS_WITHOUT_FOOD: u32 = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventFormat {
    /// Everyone plays a classic game on the same secret seed.
    #[default]
    Race,
    /// Rounds of duels.
    League,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventStatus {
    /// A race takes attempts, and a league takes entries.
    Open,
    /// A league plays its rounds.
    Running,
    Closed,
}

/// How an entrant plays. The relay judges that by how they connect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayMethod {
    /// Over the page's socket.
    Hand,
    /// Over MCP.
    Ai,
    /// Over plain HTTP, as `snake-mcp bot` does.
    Bot,
}

impl PlayMethod {
    pub const ALL: [Self; 3] = [Self::Hand, Self::Ai, Self::Bot];
}

/// How a league chooses each round's duels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PairingSystem {
    /// Entrants with similar points meet.
    #[default]
    Swiss,
    /// Everyone meets everyone else once.
    RoundRobin,
}

/// The body of `POST api/events`. A setting that is absent takes its default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewEvent {
    pub name: String,
    pub format: EventFormat,
    pub mode: Option<String>,
    /// The ways in which entrants may play. None at all means every way.
    #[serde(default)]
    pub allow: Vec<PlayMethod>,
    /// The built-in bots that set a race's scores to beat, or that enter a league.
    #[serde(default)]
    pub bots: Vec<String>,
    pub attempts: Option<u32>,
    pub closes_in_s: Option<u32>,
    pub pairing: Option<PairingSystem>,
    pub rounds: Option<u32>,
    /// How many of a league's best go on to a knockout.
    pub knockout: Option<u32>,
    /// The number of entrants up to which bots fill a league when it starts.
    pub places: Option<u32>,
    pub wait_s: Option<u32>,
    pub turn_timeout_s: Option<u32>,
    pub max_turns: Option<u32>,
}

/// `GET api/events`: the operator's events, newest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventList {
    pub events: Vec<EventSummary>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventSummary {
    pub name: EventName,
    pub title: String,
    pub format: EventFormat,
    pub status: EventStatus,
    pub entrants: u32,
}

/// `GET api/events/NAME`: an event as anyone may see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventReport {
    pub name: EventName,
    /// The name as the operator typed it. For a daily challenge, this is its date.
    pub title: String,
    pub format: EventFormat,
    pub status: EventStatus,
    #[serde(serialize_with = "Ruleset::serialize_mode")]
    pub mode: Ruleset,
    pub allow: Vec<PlayMethod>,
    /// The attempts that a race gives each entrant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    /// The time until a race closes, if it has a closing time and is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds_left: Option<u32>,
    /// A race's seed, once it has closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub league: Option<LeagueReport>,
    /// Best first.
    pub standings: Vec<Standing>,
}

/// The part of an [`EventReport`] that only a league has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeagueReport {
    pub pairing: PairingSystem,
    /// The latest round, counted from 1 and through the knockout. It is 0 before the start.
    pub round: u32,
    /// The number of rounds before any knockout. It is 0 before the start.
    pub rounds: u32,
    /// How many entrants go on to the knockout, or 0 if there is none.
    pub knockout: u32,
    /// The time that an entrant has to take their seat.
    pub wait_s: u32,
    /// In order of their rounds. The socket sends only those of the latest round, those of the
    /// knockout, and the page's own.
    pub duels: Vec<DuelReport>,
}

/// One pairing of a league.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelReport {
    pub round: u32,
    /// Indexes into the standings, in seat order. A bye has only one.
    pub rows: Vec<usize>,
    /// Absent until the duel is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<DuelEnding>,
    /// The one of `rows` that has won, or that goes on in the knockout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DuelEnding {
    Win,
    Draw,
    /// One entrant or both did not come, or stopped moving.
    Forfeit,
    Bye,
    /// The league was closed before the duel was over.
    Void,
}

/// One entrant's row of the standings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Counted from 1. Entrants who tie share a place.
    pub place: u32,
    pub name: String,
    /// The best score in a race, or the points in a league.
    pub score: u32,
    pub kind: PlayerKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_id: Option<PlayerId>,
    /// In a race, the steps of the best attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<u32>,
    /// The attempts that were made in a race.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    /// A league's wins, draws and losses before the knockout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<[u32; 3]>,
    /// The best attempt, or the latest duel that was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
}

/// Where one caller stands in an event.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnEntry {
    /// An index into the standings, if the caller has entered.
    pub row: Option<usize>,
    pub attempts_left: u32,
    /// For a daily challenge, the days in a row on which the caller has played, up to that day or
    /// the day before.
    pub streak: u32,
    /// The room of the caller's duel, while that is waiting or being played.
    pub room: Option<String>,
}
