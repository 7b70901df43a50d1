//! A league's entries, pairings, knockout and standings.

use std::collections::HashSet;

use proptest::{prelude::*, test_runner::RngSeed};
use snake_events::{Entry, Event, NextStep, Outcome, Pairing};
use snake_game::{Accounts, DuelResult};
use snake_shared::{
    engine::Rng,
    wire::{
        Account, EventFormat, EventStatus, NewEvent, PairingSystem, PlayMethod, Player, PlayerKind,
        RefusalCode,
    },
};

use crate::support::*;

fn round_robin() -> NewEvent {
    NewEvent { pairing: Some(PairingSystem::RoundRobin), ..NewEvent::default() }
}

fn at_random(seed: u64) -> impl FnMut(Pairing) -> DuelResult {
    use DuelResult::{DoubleForfeit, Draw, Win, WinByForfeit};
    let mut rng = Rng::new(seed);
    move |_| {
        rng.pick(&[Win(0), Win(1), Win(0), Win(1), Draw, WinByForfeit(1), DoubleForfeit]).unwrap()
    }
}

/// Checks that everyone has one pairing in each round, and that no duel or bye is repeated.
/// Returns the number of rounds.
fn check_rounds(event: &Event, entrants: usize) -> usize {
    let duels = &event.league().unwrap().duels;
    let mut met = HashSet::new();
    let rounds: Vec<_> = duels.chunk_by(|a, b| a.pairing.round == b.pairing.round).collect();
    for round in &rounds {
        let mut paired = Vec::new();
        for Pairing { first, second, .. } in round.iter().map(|duel| duel.pairing) {
            paired.extend([Some(first), second].into_iter().flatten());
            let pair = (Some(first).max(second), Some(first).min(second));
            assert!(met.insert(pair), "{pair:?} is repeated");
        }
        paired.sort_unstable();
        assert!(paired.into_iter().eq(0..entrants));
        assert_eq!(round.len(), entrants.div_ceil(2));
    }
    rounds.len()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(32),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn a_swiss_league_repeats_no_duel_and_no_bye(entrants in 2..70_usize, seed: u64) {
        let event = play_out(started(NewEvent::default(), entrants), at_random(seed));
        let rounds = check_rounds(&event, entrants);
        prop_assert_eq!(rounds as u32, entrants.next_power_of_two().ilog2());
    }

    #[test]
    fn a_knockout_ends_with_one_winner(entrants in 2..40_usize, stages in 1..=4_u32, seed: u64) {
        let settings = NewEvent { knockout: Some(1 << stages), ..NewEvent::default() };
        let report = report(&play_out(started(settings, entrants), at_random(seed)));
        let last = report.league.unwrap().duels.pop().unwrap();
        prop_assert_eq!(last.winner, Some(0));
        prop_assert!(last.rows.contains(&1));
        prop_assert_eq!([0, 1].map(|row| report.standings[row].place), [1, 2]);
    }
}

#[test]
fn in_a_round_robin_everyone_meets_everyone_once() {
    for entrants in (2..=13).chain([30]) {
        let event = play_out(started(round_robin(), entrants), favourite_wins);
        assert_eq!(check_rounds(&event, entrants), entrants.next_multiple_of(2) - 1);
    }
    let event = play_out(started(round_robin(), 3), favourite_wins);
    assert_eq!(rows(&event), ["1 0 9", "2 1 6", "3 2 3"], "a bye counts as a win");
}

#[test]
fn a_swiss_league_of_many_rounds_still_pairs_everyone() {
    let settings = NewEvent { rounds: Some(20), ..NewEvent::default() };
    let event = play_out(started(settings, 21), at_random(1));
    let standings = report(&event).standings;
    assert!(standings.iter().all(|row| row.record.unwrap().iter().sum::<u32>() == 20));
}

#[test]
fn a_swiss_league_brings_winners_together() {
    let event = play_out(started(NewEvent::default(), 8), favourite_wins);
    let scores: Vec<_> = report(&event).standings.iter().map(|row| row.score).collect();
    assert_eq!(scores, [9, 6, 6, 6, 3, 3, 3, 0]);
}

#[test]
fn level_points_go_to_whoever_beat_the_better_rivals() {
    // 3 beats 0, so 0 and 1 both have two wins, and 2 and 3 one each.
    let with_upset = |pairing: Pairing| match (pairing.first, pairing.second) {
        (0, Some(3)) => DuelResult::Win(1),
        _ => favourite_wins(pairing),
    };
    let event = play_out(started(round_robin(), 4), with_upset);
    assert_eq!(rows(&event), ["1 0 6", "2 1 6", "3 3 3", "4 2 3"]);
}

#[test]
fn the_best_two_can_meet_only_in_the_final_and_the_knockout_outranks_points() {
    let settings = NewEvent { knockout: Some(8), ..round_robin() };
    let mut event = started(settings, 6);
    (0..5).for_each(|_| assert!(play_round(&mut event, &mut favourite_wins)));
    let event = play_out(event, |_| DuelResult::Win(1));
    let knockout = event.league().unwrap().duels.iter().skip(15);
    let ties: Vec<_> = knockout.map(|it| (it.pairing.first, it.pairing.second.unwrap())).collect();
    assert_eq!(ties, [(0, 3), (1, 2), (3, 2)], "six entrants fill a knockout of four");
    assert_eq!(rows(&event), ["1 2 9", "2 3 6", "3 0 15", "4 1 12", "5 4 3", "6 5 0"]);
    assert!(event.league().unwrap().is_knocked_out(&entrant("4").id));
}

#[test]
fn a_drawn_tie_is_played_three_times_and_then_goes_to_the_better_placed() {
    let mut event = started(NewEvent { knockout: Some(2), ..NewEvent::default() }, 2);
    play_round(&mut event, &mut |_| DuelResult::Win(1));
    let event = play_out(event, |_| DuelResult::Draw);
    assert_eq!(event.league().unwrap().duels.len(), 1 + 3);
    assert_eq!(rows(&event), ["1 1 3", "2 0 0"]);
}

#[test]
fn the_next_round_waits_for_every_duel_and_gives_people_a_pause() {
    let mut event = started(NewEvent::default(), 4);
    play_round(&mut event, &mut favourite_wins);
    league_of(&mut event).entries[0].method = PlayMethod::Hand;
    let step = |event: &Event, now_ms| event.next_step(&Accounts::default(), now_ms);
    assert_eq!(step(&event, 4999), NextStep::PauseUntil(5000));
    assert!(matches!(step(&event, 5000), NextStep::Schedule(_)));
    league_of(&mut event).duels[1].outcome = None;
    assert_eq!(step(&event, 5000), NextStep::Wait);
}

#[test]
fn a_removed_player_forfeits_without_being_waited_for() {
    let account = Account { player_id: "p".into(), name: "Amy".into(), room: "home".into() };
    let mut event = started(NewEvent::default(), 2);
    league_of(&mut event).entries[0].entrant.player =
        Player::of(&account, PlayerKind::Person, None);
    let accounts = Accounts::from_iter([(account, None)]);
    let pairing = Pairing { round: 1, first: 0, second: Some(1) };
    let forfeit = Some(Outcome::Decided(DuelResult::WinByForfeit(1)));
    assert_eq!(event.next_step(&accounts, 0), NextStep::Schedule(vec![(pairing, forfeit)]));
}

#[test]
fn bots_fill_the_places_that_are_left() {
    let names = |bots: &[&str], places, people| {
        let bots = bots.iter().map(ToString::to_string).collect();
        let mut event = started(NewEvent { bots, places, ..NewEvent::default() }, people);
        event.saved_status = EventStatus::Open;
        league_of(&mut event).entries = event.draw()?;
        let mut names: Vec<_> = report(&event).standings.into_iter().map(|row| row.name).collect();
        names.sort();
        Ok::<_, snake_game::refusal::Refusal>(names.join(", "))
    };
    assert_eq!(names(&[], Some(5), 1).unwrap(), "0, careful, greedy, greedy 2, strong");
    assert_eq!(names(&["random"], None, 2).unwrap(), "0, 1, random");
    assert_eq!(names(&["random"], Some(2), 3).unwrap(), "0, 1, 2");
    assert!(names(&[], None, 1).unwrap_err().to_string().contains("needs two entrants"));
}

#[test]
fn an_entry_that_is_late_repeated_or_not_allowed_is_refused() {
    use EventStatus::{Closed, Open, Running};
    let by_hand = |name| Entry { method: PlayMethod::Hand, ..entry(name) };
    let cases = [
        (Open, entry("new"), None),
        (Open, entry("0"), Some(RefusalCode::AlreadyEntered)),
        (Running, by_hand("0"), Some(RefusalCode::AlreadyEntered)),
        (Open, by_hand("new"), Some(RefusalCode::Forbidden)),
        (Running, entry("new"), Some(RefusalCode::EventStarted)),
        (Closed, entry("new"), Some(RefusalCode::EventClosed)),
        (Closed, entry("0"), Some(RefusalCode::EventClosed)),
    ];
    let mut event = started(NewEvent { allow: vec![PlayMethod::Ai], ..round_robin() }, 63);
    for (status, entry, code) in cases {
        event.saved_status = status;
        assert_eq!(
            event.check_entry(&entry).err().map(|it| it.code()),
            code,
            "{status:?} {entry:?}"
        );
    }
    event.saved_status = Open;
    league_of(&mut event).entries.push(entry("last"));
    assert_eq!(event.check_entry(&entry("new")).unwrap_err().code(), RefusalCode::EventFull);
    let race = Event::new(&request(EventFormat::Race), SEED, 0).unwrap();
    assert!(race.check_entry(&entry("new")).unwrap_err().to_string().contains("start_game"));
}
