//! The names and settings that an event accepts.

use snake_events::{Event, event_name};
use snake_shared::wire::{EventFormat, NewEvent};

use crate::support::*;

#[test]
fn a_name_has_one_spelling() {
    for (typed, name) in
        [(" Class  7B ", "class-7b"), ("七班\u{3000}杯", "七班-杯"), ("a_b", "a_b")]
    {
        assert_eq!(event_name(typed).unwrap().as_str(), name);
    }
    for typed in ["", "  ", "a/b", "=1+1", "..", &"x".repeat(33)] {
        assert!(event_name(typed).is_err(), "{typed:?}");
    }
}

#[test]
fn a_bad_setting_is_named() {
    use EventFormat::{League, Race};
    type Change = fn(&mut NewEvent);
    let cases: [(EventFormat, Change, &str); 13] = [
        (Race, |it| it.name = "Daily".into(), "daily challenge"),
        (Race, |it| it.name = "daily 2027-01-01".into(), "daily challenge"),
        (Race, |it| it.attempts = Some(0), "attempts from 1 to 100"),
        (Race, |it| it.closes_in_s = Some(0), "until it closes"),
        (Race, |it| it.mode = Some("royale".into()), "royale"),
        (Race, |it| it.knockout = Some(4), "A race has no knockout"),
        (Race, |it| it.bots = vec!["clever".into()], "no bot named \"clever\""),
        (League, |it| it.attempts = Some(3), "A league has no attempts"),
        (League, |it| it.mode = Some("solo".into()), "not solo"),
        (League, |it| it.knockout = Some(6), "2, 4, 8 or 16"),
        (League, |it| it.places = Some(u32::MAX), "places from 0 to 512"),
        (League, |it| it.wait_s = Some(0), "the wait"),
        (League, |it| it.max_turns = Some(1001), "limit of turns"),
    ];
    for (format, change, cause) in cases {
        let mut request = request(format);
        change(&mut request);
        let refusal = Event::new(&request, SEED, 0).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
