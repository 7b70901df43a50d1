//! Restoring a game from its snapshot and its turns.

use snake_game::{
    CLIENT_IDLE_TIMEOUT, Command,
    snapshot::{RestoreError, Restorer},
};
use snake_shared::{
    engine::{Direction::*, Ruleset, Size},
    wire::Step,
};

use crate::support::*;

#[test]
fn an_empty_room_has_no_snapshot() {
    assert_eq!(Room::new().game.snapshot(0), None);
}

#[test]
fn a_restored_game_equals_the_one_that_was_saved() {
    let scenarios: [Scenario; 5] = [
        |room| drop(room.run(&client("Ada"), go_with_note(Up, "north"))),
        |room| {
            room.start_game(&mei());
            room.eat(&mei());
            room.end();
        },
        |room| room.open_lobby(&mei(), 3, &["greedy"]),
        |room| {
            room.start_duel();
            room.resolve();
            room.choose(0, Up);
        },
        |room| {
            room.start_duel();
            room.crash(0);
            room.run(&mei(), Command::Rematch);
        },
    ];
    for (row, scenario) in scenarios.into_iter().enumerate() {
        let room = Room::after(scenario);
        let restored = room.restored(0);
        assert_eq!(restored.state(), room.state(), "row {row}");
        assert_eq!(restored.snapshot(0), room.game.snapshot(0), "row {row}");
    }
}

#[test]
fn a_driver_who_cannot_still_be_there_is_released() {
    let timeout_ms = CLIENT_IDLE_TIMEOUT.as_millis() as i64;
    let cases = [
        (mei(), start(None), 0, false),
        (client("Ada"), start(None), timeout_ms, true),
        (client("Ada"), start(None), timeout_ms + 1, false),
        (client("Ada"), AUTOPILOT_ON, timeout_ms + 1, true),
    ];
    for (sender, command, elapsed_ms, keeps_driver) in cases {
        let room = Room::after(|room| drop(room.run(&sender, command)));
        let control = room.restored(elapsed_ms).state().control().clone();
        assert_eq!((control.driver.is_some(), control.viewer), (keeps_driver, None), "{sender:?}");
    }
}

#[test]
fn a_snapshot_must_fit_its_start_position() {
    let classic: Scenario = |room| room.start_game(&mei());
    let duel: Scenario = |room| drop(room.start_duel());
    let arena = |seats| Ruleset::ARENA.start(SEED, Size::ARENA, seats).unwrap();
    let cases = [(classic, arena(2)), (duel, SEED.classic(Size::STANDARD)), (duel, arena(3))];
    for (scenario, start) in cases {
        let snapshot = Room::after(scenario).game.snapshot(0).unwrap();
        assert_eq!(Restorer::new(snapshot, start, 0).err(), Some(RestoreError::Seats));
    }
}

#[test]
fn the_first_turn_that_the_rules_reject_is_named() {
    let room = Room::after(|room| room.start_game(&mei()));
    let mut restorer = Restorer::new(room.game.snapshot(0).unwrap(), room.start, 0).unwrap();
    let turns = [Up, Down].map(|direction| Step { moves: vec![direction], ..Step::default() });
    assert_eq!(restorer.play(&turns), Err(RestoreError::Turn(2)));
}
