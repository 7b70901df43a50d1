//! `events.settings`, `duels.outcome`, and the part of `games.live` that ties a game to its event.

use serde::{Deserialize, Serialize};
use snake_events::{Event, Format, League, LeagueSettings, Outcome, Race};
use snake_game::{DuelResult, DuelTerms, Entrant, EntrantId};
use snake_shared::wire::{PairingSystem, PlayMethod};

use super::PlayerJson;

#[derive(Serialize, Deserialize)]
pub struct SettingsJson {
    pub allow: Vec<PlayMethod>,
    #[serde(flatten)]
    pub format: FormatJson,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "format", rename_all = "snake_case")]
pub enum FormatJson {
    Race {
        attempts: u32,
    },
    League {
        pairing: PairingSystem,
        rounds: Option<u32>,
        knockout: u32,
        bots: Vec<String>,
        places: u32,
        wait_s: u32,
        turn_timeout_s: u32,
        max_turns: u32,
    },
}

/// A number is the winner's seat.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeJson {
    Win(usize),
    Draw,
    WinByForfeit(usize),
    DoubleForfeit,
    Bye,
    Void,
}

#[derive(Serialize, Deserialize)]
pub struct EntrantJson {
    id: String,
    player: PlayerJson,
}

#[derive(Serialize, Deserialize)]
pub struct DuelTermsJson {
    entrants: [EntrantJson; 2],
    wait_s: u32,
    max_turns: u32,
}

impl From<&Event> for SettingsJson {
    fn from(event: &Event) -> Self {
        let format = match &event.format {
            Format::Race(race) => FormatJson::Race { attempts: race.attempts_allowed },
            Format::League(League { settings, .. }) => FormatJson::League {
                pairing: settings.pairing,
                rounds: settings.rounds,
                knockout: settings.knockout,
                bots: settings.bots.clone(),
                places: settings.places,
                wait_s: settings.wait_s,
                turn_timeout_s: settings.turn_timeout_s,
                max_turns: settings.max_turns,
            },
        };
        Self { allow: event.allowed_methods.clone(), format }
    }
}

/// Gives a race or a league in which nothing has happened.
impl From<FormatJson> for Format {
    fn from(json: FormatJson) -> Self {
        match json {
            FormatJson::Race { attempts } => {
                Self::Race(Race { attempts_allowed: attempts, attempts: Vec::new() })
            }
            FormatJson::League {
                pairing,
                rounds,
                knockout,
                bots,
                places,
                wait_s,
                turn_timeout_s,
                max_turns,
            } => Self::League(League::new(LeagueSettings {
                pairing,
                rounds,
                knockout,
                bots,
                places,
                wait_s,
                turn_timeout_s,
                max_turns,
            })),
        }
    }
}

impl From<Outcome> for OutcomeJson {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Decided(DuelResult::Win(seat)) => Self::Win(seat),
            Outcome::Decided(DuelResult::Draw) => Self::Draw,
            Outcome::Decided(DuelResult::WinByForfeit(seat)) => Self::WinByForfeit(seat),
            Outcome::Decided(DuelResult::DoubleForfeit) => Self::DoubleForfeit,
            Outcome::Bye => Self::Bye,
            Outcome::Void => Self::Void,
        }
    }
}

impl From<OutcomeJson> for Outcome {
    fn from(json: OutcomeJson) -> Self {
        match json {
            OutcomeJson::Win(seat) => Self::Decided(DuelResult::Win(seat)),
            OutcomeJson::Draw => Self::Decided(DuelResult::Draw),
            OutcomeJson::WinByForfeit(seat) => Self::Decided(DuelResult::WinByForfeit(seat)),
            OutcomeJson::DoubleForfeit => Self::Decided(DuelResult::DoubleForfeit),
            OutcomeJson::Bye => Self::Bye,
            OutcomeJson::Void => Self::Void,
        }
    }
}

impl From<Entrant> for EntrantJson {
    fn from(Entrant { id, player }: Entrant) -> Self {
        Self { id: id.0, player: player.into() }
    }
}

impl From<EntrantJson> for Entrant {
    fn from(EntrantJson { id, player }: EntrantJson) -> Self {
        Self { id: EntrantId(id), player: player.into() }
    }
}

impl From<DuelTerms> for DuelTermsJson {
    fn from(DuelTerms { entrants, wait_s, max_turns }: DuelTerms) -> Self {
        Self { entrants: entrants.map(Into::into), wait_s, max_turns }
    }
}

impl From<DuelTermsJson> for DuelTerms {
    fn from(DuelTermsJson { entrants, wait_s, max_turns }: DuelTermsJson) -> Self {
        Self { entrants: entrants.map(Into::into), wait_s, max_turns }
    }
}
