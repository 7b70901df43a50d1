//! The ranking rule as tables.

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
    Player { kind, name: name.to_owned() }
}

fn classic(side: i64, score: u32, end_reason: Option<EndReason>) -> Position {
    let mut game =
        Position { end_reason, turn: 100, ..Position::classic(Size::new(side, side).unwrap()) };
    game.snakes[0].score = score;
    game
}

fn arena(fates: &[Fate], end_reason: EndReason) -> Position {
    let snake = |length| Snake::new(vec![Cell::new(0, 0); length], Direction::Up);
    let snakes = fates.iter().map(|fate| match *fate {
        Alive(length) => snake(length),
        Died(turn) => {
            Snake { death: Some(Death { cause: Cause::Wall, turn, by: None }), ..snake(50) }
        }
    });
    let game = Position::new(Ruleset::ARENA, Size::STANDARD, snakes.collect(), Vec::new());
    Position { end_reason: Some(end_reason), turn: 1000, ..game }
}

/// A standing in words, such as "Person Mei, step by step", or "b1 a2" for a match.
fn in_words(standing: Standing) -> String {
    let place =
        |Place { player, number }| format!("{}{number}", player.map_or("?".into(), |it| it.name));
    match standing {
        Standing::Unranked => "unranked".to_owned(),
        Standing::Ranked { player, step_by_step: false } => {
            format!("{:?} {}", player.kind, player.name)
        }
        Standing::Ranked { player, .. } => {
            format!("{:?} {}, step by step", player.kind, player.name)
        }
        Standing::Rated(places) => Vec::from_iter(places.into_iter().map(place)).join(" "),
    }
}

/// The standing of a match whose players are each named by a word of `names`; `?` has no name.
fn rated(game: &Position, names: &str, seed_chosen: bool, circumstances: &Circumstances) -> String {
    let seated = |name| player(if name == "?" { NOBODY } else { (Client, name) });
    let players: Vec<_> = names.split(' ').map(seated).collect();
    in_words(standing(game, &players, seed_chosen, circumstances))
}

#[test]
fn which_classic_games_are_ranked() {
    let cases = [
        ("a death", classic(20, 10, Some(Wall)), false, "Person Mei"),
        ("a game that was stopped", classic(20, 10, Some(Stopped)), false, "Person Mei"),
        ("a running game", classic(20, 10, None), false, "unranked"),
        ("no score", classic(20, 0, Some(Wall)), false, "unranked"),
        ("another board", classic(21, 10, Some(Wall)), false, "unranked"),
        ("a chosen seed", classic(20, 10, Some(Wall)), true, "unranked"),
    ];
    for (case, game, seed_chosen, expected) in cases {
        let standing = standing(&game, &[player(MEI)], seed_chosen, &Circumstances::default());
        assert_eq!(in_words(standing), expected, "{case}");
    }
}

#[test]
fn who_a_classic_game_counts_for() {
    let plain = Circumstances::default;
    let from_chat = || Circumstances { has_chat_step: true, ..plain() };
    let unclocked = || Circumstances { has_unclocked_step: true, ..plain() };
    let slow = |slow_steps| Circumstances { slow_steps, ..plain() };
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
    for (moved, circumstances, expected) in cases {
        let mut drivers = Vec::new();
        moved.iter().for_each(|&driver| credit(&mut drivers, &player(driver)));
        let standing = standing(&classic(20, 10, Some(Wall)), &drivers, false, &circumstances);
        assert_eq!(in_words(standing), expected, "{moved:?}");
    }
}

#[test]
fn a_crowd_of_drivers_cannot_hide_the_autopilot() {
    let mut drivers = Vec::new();
    (0..100).for_each(|name| credit(&mut drivers, &player((Person, &name.to_string()))));
    credit(&mut drivers, &player(AUTOPILOT));
    assert_eq!(drivers.len(), MAX_NAMED_DRIVERS + 1);
    let standing =
        standing(&classic(20, 10, Some(Wall)), &drivers, false, &Circumstances::default());
    assert!(in_words(standing).starts_with("Autopilot 0 + 1"));
}

#[test]
fn which_matches_are_rated() {
    let played = || arena(&[Died(5), Alive(3)], LastAlive);
    let cases = [
        ("one that was played out", played(), false, "b1 a2"),
        ("a chosen seed", played(), true, "unranked"),
        ("a running one", Position { end_reason: None, ..played() }, false, "unranked"),
        (
            "one that never began",
            Position { turn: 0, ..arena(&[Alive(3), Alive(3)], Expired) },
            false,
            "unranked",
        ),
    ];
    for (case, game, seed_chosen, expected) in cases {
        assert_eq!(rated(&game, "a b", seed_chosen, &Circumstances::default()), expected, "{case}");
    }
}

#[test]
fn the_places_of_a_match() {
    let plain = Circumstances::default;
    let host_is = |snake| Circumstances { forfeited: vec![snake], ..plain() };
    let absent = |snakes: &[usize]| Circumstances { absent_bots: snakes.into(), ..plain() };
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
    for (fates, end_reason, names, circumstances, expected) in cases {
        let game = arena(&fates, end_reason);
        assert_eq!(rated(&game, names, false, &circumstances), expected, "{fates:?} {names}");
    }
}
