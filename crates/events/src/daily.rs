//! The daily challenge: a race for each day of the relay's own calendar.

use jiff::{ZonedDateTime, civil::Date};
use snake_shared::{
    engine::{GameKind, Ruleset, Seed},
    ids::EventName,
    wire::{EventStatus, PlayMethod},
};
use snake_solver::bots::BuiltInBot;

use crate::{
    event::{Event, Format},
    race::Race,
    settings::DEFAULT_ATTEMPTS,
};

/// The bots that set the scores to beat.
const BOTS: [BuiltInBot; 3] = [BuiltInBot::Random, BuiltInBot::Greedy, BuiltInBot::Careful];

/// The challenge of the day that `now` is in. It closes at midnight.
pub fn challenge(now: &ZonedDateTime, seed: Seed) -> Event {
    let rules = mode_on(now.date());
    let midnight = now.tomorrow().and_then(|tomorrow| tomorrow.start_of_day()).ok();
    Event {
        name: EventName::of_day(now.date()),
        title: now.date().to_string(),
        rules,
        seed,
        allowed_methods: PlayMethod::ALL.to_vec(),
        saved_status: EventStatus::Open,
        closes_at: midnight.map(|midnight| midnight.timestamp().as_millisecond()),
        format: Format::Race(Race::new(DEFAULT_ATTEMPTS, rules, seed, &BOTS)),
    }
}

/// The number of days in a row that are among `played`, up to the day of `challenge`. A streak
/// holds until that day is over, so it may end on the day before.
pub fn streak(challenge: &EventName, played: &[EventName]) -> u32 {
    let Some(last) = challenge.date().and_then(|date| date.parse::<Date>().ok()) else { return 0 };
    let days = std::iter::successors(Some(last), |day| day.yesterday().ok());
    days.skip(usize::from(!played.contains(challenge)))
        .take_while(|day| played.contains(&EventName::of_day(day)))
        .count() as u32
}

/// The classic modes take turns, in the same order on every relay.
fn mode_on(date: Date) -> Ruleset {
    let modes: Vec<_> = GameKind::Classic.rulesets().collect();
    let day = date.duration_since(Date::ZERO).as_hours() / 24;
    modes[day.rem_euclid(modes.len() as i64) as usize]
}
