//! A race's standings, and who may make an attempt.

use snake_events::{Attempt, Event, Format};
use snake_game::{Accounts, refusal::Refusal};
use snake_shared::wire::{EventFormat, NewEvent, PlayMethod};

use crate::support::*;

/// A race with these attempts, each a name, a score and its steps.
fn race_with(attempts: &[(&str, u32, u32)]) -> Event {
    let mut event = Event::new(&request(EventFormat::Race), SEED, 0).unwrap();
    let Format::Race(race) = &mut event.format else { unreachable!() };
    for (index, &(name, score, steps)) in attempts.iter().enumerate() {
        let game_id = Some(format!("g{index}").into());
        race.attempts.push(Attempt { entrant: entrant(name), game_id, score, steps });
    }
    event
}

#[test]
fn the_best_score_counts_and_then_fewer_steps() {
    let race = race_with(&[
        ("slow", 50, 90),
        ("best", 20, 10),
        ("quick", 50, 70),
        ("best", 60, 200),
        ("twin", 50, 90),
        ("best", 0, 1),
        ("last", 10, 5),
    ]);
    assert_eq!(rows(&race), ["1 best 60", "2 quick 50", "3 slow 50", "3 twin 50", "5 last 10"]);
    let best = &report(&race).standings[0];
    assert_eq!((best.attempts, best.game_id.clone()), (Some(3), Some("g3".into())));
}

#[test]
fn an_entrant_is_told_their_row_and_the_attempts_left() {
    let race = race_with(&[("amy", 10, 9), ("ben", 20, 9), ("amy", 0, 1)]);
    let table = race.table(&Accounts::default(), 0);
    let own = |name| race.own_entry(&table, &entrant(name).id);
    assert_eq!((own("amy").row, own("amy").attempts_left), (Some(1), 1));
    assert_eq!((own("new").row, own("new").attempts_left), (None, 3));
}

#[test]
fn an_attempt_needs_an_open_race_that_allows_its_way_of_playing() {
    let allow = vec![PlayMethod::Hand];
    let settings = NewEvent { allow, closes_in_s: Some(10), ..request(EventFormat::Race) };
    let race = Event::new(&settings, SEED, 0).unwrap();
    let attempt = |method, now_ms| race.attempt(entrant("amy"), method, now_ms).map(|it| it.seed);
    assert_eq!(attempt(PlayMethod::Hand, 9999), Ok(SEED));
    assert_eq!(attempt(PlayMethod::Hand, 10_000), Err(Refusal::EventClosed("cup".into())));
    let refusal = attempt(PlayMethod::Ai, 0).unwrap_err().to_string();
    assert_eq!(refusal, "The event cup is played by hand in the page, and not by an AI over MCP.");
}

#[test]
fn every_bot_sets_the_same_score_on_the_same_seed() {
    let bots = ["careful", "greedy", "GREEDY"].map(str::to_owned).into();
    let settings = NewEvent { bots, ..request(EventFormat::Race) };
    let [first, second] = [(); 2].map(|()| report(&Event::new(&settings, SEED, 0).unwrap()));
    assert_eq!(first, second);
    assert_eq!(first.standings.len(), 2);
    assert!(first.standings.iter().all(|row| row.score >= 50 && row.game_id.is_none()));
}
