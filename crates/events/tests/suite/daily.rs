//! The daily challenge's day, its mode and its streak.

use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};
use snake_events::{Event, daily};
use snake_shared::ids::EventName;

use crate::support::SEED;

/// The challenge at `time` on a relay whose clock is `hours` ahead of UTC.
fn challenge(time: &str, hours: i8) -> Event {
    let zone = TimeZone::fixed(Offset::from_hours(hours).unwrap());
    daily::challenge(&time.parse::<Timestamp>().unwrap().to_zoned_datetime(zone), SEED)
}

#[test]
fn a_day_is_that_of_the_relays_time_zone() {
    let in_beijing = challenge("2027-01-31T17:00Z", 8);
    assert_eq!(in_beijing.name.as_str(), "daily-2027-02-01");
    let midnight: Timestamp = "2027-02-01T16:00Z".parse().unwrap();
    assert_eq!(in_beijing.closes_at, Some(midnight.as_millisecond()));
    assert_eq!(challenge("2027-01-31T17:00Z", -8).name.as_str(), "daily-2027-01-31");
}

#[test]
fn the_modes_take_turns_across_the_end_of_a_year() {
    let days = ["2026-12-30", "2026-12-31", "2027-01-01", "2027-01-02", "2027-01-03"];
    let modes = days.map(|day| challenge(&format!("{day}T12:00Z"), 0).rules.mode());
    assert_eq!(modes, ["walls", "classic", "wrap", "walls", "classic"]);
}

#[test]
fn a_streak_holds_until_a_whole_day_is_missed() {
    let cases: [(&[&str], u32); 6] = [
        (&[], 0),
        (&["2028-03-01"], 1),
        (&["2028-02-28", "2028-02-29"], 2),
        (&["2028-02-28", "2028-02-29", "2028-03-01"], 3),
        (&["2028-02-27", "2028-02-28", "2028-03-01"], 1),
        (&["2028-02-27", "2028-02-28"], 0),
    ];
    for (days, streak) in cases {
        let played: Vec<_> = days.iter().map(EventName::of_day).chain(["cup".into()]).collect();
        assert_eq!(daily::streak(&EventName::of_day("2028-03-01"), &played), streak, "{days:?}");
    }
}
