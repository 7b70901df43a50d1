//! Making an event from what the operator asked for: its defaults and its limits.

use std::ops::RangeInclusive;

use snake_game::{
    TURN_TIMEOUTS_S,
    refusal::{Refusal, excerpt},
};
use snake_shared::{
    engine::{GameKind, Ruleset, Seed},
    ids::EventName,
    names::{MAX_ROOM_CHARS, RoomName},
    wire::{DAILY, EventFormat, EventStatus, NewEvent, PairingSystem, PlayMethod},
};
use snake_solver::bots::BuiltInBot;

use crate::{
    event::{Event, Format},
    league::{League, LeagueSettings},
    race::Race,
};

pub(crate) const DEFAULT_ATTEMPTS: u32 = 3;
const DEFAULT_WAIT_S: u32 = 60;
const DEFAULT_TURN_TIMEOUT_S: u32 = 30;
/// This is 75 seconds among people. A round lasts as long as its longest duel.
const DEFAULT_MAX_TURNS: u32 = 300;
const YEAR_S: u32 = 366 * 24 * 60 * 60;
const KNOCKOUT_SIZES: [u32; 4] = [2, 4, 8, 16];

/// The canonical name of the event that `text` means. It has the form of a room's name, and its
/// words are joined by `-`.
///
/// # Errors
///
/// Fails if `text` is blank, too long, or has other punctuation.
pub fn event_name(text: &str) -> Result<EventName, Refusal> {
    let joined = text.split_whitespace().collect::<Vec<_>>().join("-");
    match RoomName::parse(&joined) {
        Ok(name) if !joined.is_empty() => Ok(name.as_str().into()),
        _ => Err(Refusal::BadArgument(format!(
            "An event's name has 1 to {MAX_ROOM_CHARS} letters, digits, spaces, '-' and '_', \
             unlike \"{}\".",
            excerpt(text)
        ))),
    }
}

impl Event {
    /// A new event. A race's bots play their games here, which can take a second.
    ///
    /// # Errors
    ///
    /// Fails, and names the setting, if one is out of range or belongs to the other format.
    pub fn new(request: &NewEvent, seed: Seed, now_ms: i64) -> Result<Self, Refusal> {
        let name = event_name(&request.name)?;
        if name.as_str() == DAILY || name.date().is_some() {
            let cause = "Names such as daily and daily-… are those of the daily challenge.";
            return Err(Refusal::BadArgument(cause.to_owned()));
        }
        refuse_settings_of_other_format(request)?;
        let rules = rules_of(request)?;
        let bots = request.bots.iter().map(|name| find_bot(name)).collect::<Result<Vec<_>, _>>()?;
        let closes_in_s = in_range("the seconds until it closes", request.closes_in_s, 1..=YEAR_S)?;
        let format = match request.format {
            // Its search would take most of a minute over a whole classic game.
            EventFormat::Race if bots.contains(&BuiltInBot::Champion) => {
                let cause = "The bot champion plays only in leagues. For a race, choose strong.";
                return Err(Refusal::BadArgument(cause.to_owned()));
            }
            EventFormat::Race => {
                let attempts = in_range("attempts", request.attempts, 1..=100)?;
                Format::Race(Race::new(attempts.unwrap_or(DEFAULT_ATTEMPTS), rules, seed, &bots))
            }
            EventFormat::League => Format::League(League::new(league_settings(request, &bots)?)),
        };
        let is_allowed =
            |method: &PlayMethod| request.allow.is_empty() || request.allow.contains(method);
        Ok(Self {
            name,
            title: request.name.split_whitespace().collect::<Vec<_>>().join(" "),
            rules,
            seed,
            allowed_methods: PlayMethod::ALL.into_iter().filter(is_allowed).collect(),
            saved_status: EventStatus::Open,
            closes_at: closes_in_s.map(|seconds| now_ms + i64::from(seconds) * 1000),
            format,
        })
    }
}

fn rules_of(request: &NewEvent) -> Result<Ruleset, Refusal> {
    let kind = match request.format {
        EventFormat::Race => GameKind::Classic,
        EventFormat::League => GameKind::Match,
    };
    let rules = kind.mode_or_default(request.mode.as_deref())?;
    if rules == Ruleset::SOLO {
        return Err(Refusal::BadArgument("A league is of duels, so its mode is not solo.".into()));
    }
    Ok(rules)
}

fn refuse_settings_of_other_format(request: &NewEvent) -> Result<(), Refusal> {
    let settings = [
        ("attempts", EventFormat::Race, request.attempts.is_some()),
        ("closing time", EventFormat::Race, request.closes_in_s.is_some()),
        ("pairing", EventFormat::League, request.pairing.is_some()),
        ("rounds", EventFormat::League, request.rounds.is_some()),
        ("knockout", EventFormat::League, request.knockout.is_some()),
        ("places", EventFormat::League, request.places.is_some()),
        ("wait", EventFormat::League, request.wait_s.is_some()),
        ("turn timeout", EventFormat::League, request.turn_timeout_s.is_some()),
        ("limit of turns", EventFormat::League, request.max_turns.is_some()),
    ];
    match settings.iter().find(|(_, format, is_given)| *is_given && *format != request.format) {
        Some((name, EventFormat::Race, _)) => {
            Err(Refusal::BadArgument(format!("A league has no {name}: only a race has.")))
        }
        Some((name, EventFormat::League, _)) => {
            Err(Refusal::BadArgument(format!("A race has no {name}: only a league has.")))
        }
        None => Ok(()),
    }
}

fn league_settings(request: &NewEvent, bots: &[BuiltInBot]) -> Result<LeagueSettings, Refusal> {
    let pairing = request.pairing.unwrap_or_default();
    if pairing == PairingSystem::RoundRobin && request.rounds.is_some() {
        let cause = "A round robin has as many rounds as it needs. Only Swiss takes rounds.";
        return Err(Refusal::BadArgument(cause.to_owned()));
    }
    let knockout = request.knockout.unwrap_or(0);
    if knockout != 0 && !KNOCKOUT_SIZES.contains(&knockout) {
        return Err(Refusal::BadArgument(format!(
            "knockout must be 2, 4, 8 or 16, not {knockout}."
        )));
    }
    let settings = LeagueSettings {
        pairing,
        rounds: in_range("rounds", request.rounds, 1..=20)?,
        knockout,
        bots: bots.iter().map(|bot| bot.name().to_owned()).collect(),
        places: request.places.unwrap_or(0),
        wait_s: in_range("the wait in seconds", request.wait_s, 1..=24 * 60 * 60)?
            .unwrap_or(DEFAULT_WAIT_S),
        turn_timeout_s: in_range("the turn timeout", request.turn_timeout_s, TURN_TIMEOUTS_S)?
            .unwrap_or(DEFAULT_TURN_TIMEOUT_S),
        max_turns: in_range("the limit of turns", request.max_turns, 1..=1000)?
            .unwrap_or(DEFAULT_MAX_TURNS),
    };
    let limit = settings.max_entrants() as u32;
    in_range("places", request.places, 0..=limit)?;
    in_range("the number of bots", u32::try_from(bots.len()).ok(), 0..=limit)?;
    Ok(settings)
}

fn find_bot(name: &str) -> Result<BuiltInBot, Refusal> {
    BuiltInBot::from_name(name).ok_or_else(|| {
        let known: Vec<_> = BuiltInBot::ALL.iter().map(|bot| bot.name()).collect();
        Refusal::UnknownBot { name: excerpt(name), known: known.join(", ") }
    })
}

fn in_range(
    name: &str,
    value: Option<u32>,
    range: RangeInclusive<u32>,
) -> Result<Option<u32>, Refusal> {
    match value {
        Some(value) if !range.contains(&value) => {
            let (min, max) = range.into_inner();
            Err(Refusal::BadArgument(format!("Choose {name} from {min} to {max}, not {value}.")))
        }
        _ => Ok(value),
    }
}
