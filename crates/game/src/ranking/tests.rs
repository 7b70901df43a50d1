//! The ranking rule as tables. The crate's `tests/suite` applies it to whole games.

use snake_shared::{
    engine::{Cause, Cell, Death, Direction, EndReason::*, Ruleset, Snake},
    wire::PlayerKind::*,
};

use self::Fate::*;
use super::*;

const MEI: (PlayerKind, &str) = (Person, "Mei");
const BO: (PlayerKind, &str) = (Person, "Bo");
const NOBODY: (PlayerKind, &str) = (Person, "Player");
const MODEL: (PlayerKind, &str) = (Client, "model");
const AUTOPILOT: (PlayerKind, &str) = (Autopilot, "autopilot");

#[derive(Debug)]
enum Fate {
    Died(u32),
    Alive(usize),
}

fn player((kind, name): (PlayerKind, &str)) -> Player {
    Player::new(kind, name)
}

fn classic(side: i64, score: u32, end_reason: EndReason) -> Position {
    let mut position = Position::classic(Size::new(side, side).unwrap());
    position.snakes[0].score = score;
    Position { end_reason: Some(end_reason), turn: 100, ..position }
}

fn arena(fates: &[Fate], end_reason: EndReason) -> Position {
    let snake = |length| Snake::new(vec![Cell::new(0, 0); length], Direction::Up);
    let snakes = fates.iter().map(|fate| match *fate {
        Alive(length) => snake(length),
        Died(turn) => {
            Snake { death: Some(Death { cause: Cause::Wall, turn, by: None }), ..snake(50) }
        }
    });
    let position = Position::new(Ruleset::ARENA, Size::STANDARD, snakes.collect(), Vec::new());
    Position { end_reason: Some(end_reason), turn: 1000, ..position }
}

/// The ranking of a classic game in words, such as "Person Mei, step by step".
fn ranked(position: &Position, drivers: &[Player], flags: &RankingFlags) -> String {
    let Some(RankingResult::Ranked { player, step_by_step }) = rank(position, drivers, flags)
    else {
        return "unranked".to_owned();
    };
    let pace = if step_by_step { ", step by step" } else { "" };
    format!("{:?} {}{pace}", player.kind, player.name)
}

/// The places of a match in words, such as "b1 a2". Each word of `names` is a seat's player, and
/// `?` is one who gave no name.
fn rated(position: &Position, names: &str, flags: &RatingFlags) -> String {
    let seated = |name| player(if name == "?" { NOBODY } else { (Client, name) });
    let players: Vec<_> = names.split(' ').map(seated).collect();
    let Some(places) = rate(position, &players, flags) else { return "unranked".to_owned() };
    let describe = |Place { player, number }| {
        format!("{}{number}", player.map_or("?".into(), |player| player.name))
    };
    places.into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn which_classic_games_are_ranked() {
    let cases = [
        ("a death", classic(20, 10, Wall), "Person Mei"),
        ("a game that was stopped", classic(20, 10, Stopped), "Person Mei"),
        ("no score", classic(20, 0, Wall), "unranked"),
        ("another board", classic(21, 10, Wall), "unranked"),
    ];
    for (case, position, expected) in cases {
        assert_eq!(ranked(&position, &[player(MEI)], &RankingFlags::default()), expected, "{case}");
    }
}

#[test]
fn who_a_classic_game_counts_for() {
    let plain = RankingFlags::default;
    let from_chat = || RankingFlags { has_chat_step: true, ..plain() };
    let unclocked = || RankingFlags { has_unclocked_step: true, ..plain() };
    let slow = |slow_steps| RankingFlags { slow_steps, ..plain() };
    let long = "蛇".repeat(32);
    let cases = [
        (vec![MEI], plain(), "Person Mei"),
        (vec![NOBODY], plain(), "Person Player"),
        (vec![MODEL], plain(), "Client model"),
        (vec![MEI, BO, MEI], plain(), "Person Mei + Bo"),
        (vec![(Person, &long), BO], plain(), &format!("Person {long} + Bo")),
        (vec![MEI, MODEL], plain(), "unranked"),
        (vec![], plain(), "unranked"),
        (vec![AUTOPILOT], plain(), "Autopilot autopilot"),
        (vec![NOBODY, AUTOPILOT], plain(), "Autopilot autopilot"),
        (vec![AUTOPILOT, MODEL], plain(), "Autopilot model"),
        (vec![MEI, MODEL, AUTOPILOT], plain(), "Autopilot Mei + model"),
        (vec![NOBODY], from_chat(), "unranked"),
        (vec![MEI, NOBODY], from_chat(), "unranked"),
        (vec![NOBODY, AUTOPILOT], from_chat(), "Autopilot autopilot"),
        (vec![MEI], unclocked(), "Person Mei, step by step"),
        (vec![MEI], slow(10), "Person Mei"),
        (vec![MEI], slow(11), "Person Mei, step by step"),
    ];
    for (moved, flags, expected) in cases {
        let mut drivers = Vec::new();
        for &driver in &moved {
            add_driver(&mut drivers, &player(driver));
        }
        assert_eq!(ranked(&classic(20, 10, Wall), &drivers, &flags), expected, "{moved:?}");
    }
}

#[test]
fn a_crowd_of_drivers_cannot_hide_the_autopilot() {
    let mut drivers = Vec::new();
    for name in 0..100 {
        add_driver(&mut drivers, &player((Person, &name.to_string())));
    }
    add_driver(&mut drivers, &player(AUTOPILOT));
    assert_eq!(drivers.len(), MAX_NAMED_DRIVERS + 1);
    let ranking = ranked(&classic(20, 10, Wall), &drivers, &RankingFlags::default());
    assert!(ranking.starts_with("Autopilot 0 + 1"), "{ranking}");
}

#[test]
fn a_match_that_never_began_is_not_rated() {
    let position = Position { turn: 0, ..arena(&[Alive(3), Alive(3)], Expired) };
    assert_eq!(rated(&position, "a b", &RatingFlags::default()), "unranked");
    assert_eq!(rated(&position, "a", &RatingFlags::default()), "unranked");
}

#[test]
fn the_places_of_a_match() {
    let plain = RatingFlags::default;
    let host_is = |snake| RatingFlags { forfeited: vec![snake], ..plain() };
    let absent = |snakes: &[usize]| RatingFlags { absent_bots: snakes.into(), ..plain() };
    let cases = [
        ([Died(5), Alive(3), Died(9)], LastAlive, "a b c", plain(), "b1 c2 a3"),
        ([Died(9), Died(9), Died(5)], Draw, "a b c", plain(), "a1 b1 c3"),
        ([Alive(4), Alive(7), Died(999)], TurnLimit, "a b c", plain(), "b1 a2 c3"),
        ([Alive(4), Alive(4), Alive(4)], TurnLimit, "a b c", plain(), "a1 b1 c1"),
        ([Died(1), Died(5), Alive(3)], LastAlive, "a b a", plain(), "a1 b2"),
        ([Died(1), Died(5), Alive(3)], LastAlive, "a a a", plain(), "unranked"),
        ([Died(1), Died(5), Alive(3)], LastAlive, "? a ?", plain(), "?1 a2 ?3"),
        ([Died(1), Died(5), Alive(3)], LastAlive, "? ? ?", plain(), "unranked"),
        ([Died(5), Alive(3), Alive(9)], Stopped, "a b c", host_is(0), "b1 c1 a3"),
        ([Alive(9), Alive(3), Died(5)], Stopped, "a b c", host_is(0), "b1 a2 c3"),
        ([Alive(3), Alive(4), Died(5)], Stopped, "a b c", plain(), "a1 b1 c3"),
        ([Alive(3), Alive(4), Alive(5)], Stopped, "a b c", plain(), "unranked"),
        ([Died(9), Alive(3), Died(5)], LastAlive, "a b c", absent(&[0]), "b1 c2"),
        ([Died(9), Alive(3), Died(5)], LastAlive, "a b c", absent(&[0, 2]), "unranked"),
    ];
    for (fates, end_reason, names, flags, expected) in cases {
        let position = arena(&fates, end_reason);
        assert_eq!(rated(&position, names, &flags), expected, "{fates:?} {names}");
    }
}
