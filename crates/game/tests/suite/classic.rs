//! Starting a classic game, and moving its snake by hand.

use snake_game::{Command, CommandOutcome, Opening, StoppedGame, refusal::Refusal};
use snake_shared::{
    engine::{Cell, Direction::*, EndReason, Position, Ruleset, Size},
    record::{MAX_TEXT_BYTES, MAX_TURNS},
    wire::{PlayerKind, ServerMessage, Status},
};
use snake_solver::puzzle::Puzzle;

use crate::support::*;

/// A running game whose food is three cells ahead of the snake.
fn running() -> Room {
    Room::after(|room| room.start_with_food(&client("Ada"), Cell::new(8, 5)))
}

#[test]
fn each_opening_records_whether_its_seed_and_its_position_were_chosen() {
    let usual = SEED.classic(Size::STANDARD);
    let later = Position { turn: 40, ..usual.clone() };
    // The columns: the opening, whether the seed is chosen, and whether the start must be saved.
    let cases = [
        (Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, None), false, false),
        (Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, Some(SEED)), true, false),
        (Opening::Position(usual, SEED), true, false),
        (Opening::Position(later, SEED), true, true),
        (Opening::Puzzle(Box::new(Puzzle::numbered(1))), true, true),
    ];
    for (opening, is_seed_chosen, has_own_start) in cases {
        let case = format!("{opening:?}");
        let puzzle = matches!(opening, Opening::Puzzle(_)).then_some(1);
        let mut room = Room::new();
        let outcome = room.run(&client("Ada"), start_at(opening));
        assert_eq!(outcome, CommandOutcome::Started { stopped: None, puzzle }, "{case}");

        let origin = room.game.snapshot(0).unwrap().origin;
        assert_eq!(origin.seed_chosen, is_seed_chosen, "{case}");
        assert_eq!(origin.start.as_deref(), has_own_start.then_some(room.position()), "{case}");
        assert_eq!((room.state().status, room.state().seed), (Status::Running, None), "{case}");
    }
}

#[test]
fn a_new_game_stops_the_running_one_and_reports_whose_it_was() {
    let mut room = Room::new();
    room.run(&client("app"), start(Some("Ada")));
    room.eat(&mei());
    let first_id = room.game.id().cloned();
    let expected = StoppedGame {
        players: vec![player(PlayerKind::Person, "Mei"), player(PlayerKind::Client, "Ada")],
        turn: room.position().turn,
        score: 10,
    };

    assert_eq!(room.run(&client("Bo"), start(None)).stopped(), Some(&expected));
    assert!(matches!(room.messages[..], [ServerMessage::End { .. }, ServerMessage::Start(_)]));
    let replaced = room.replaced.take().unwrap();
    assert_eq!(replaced.id().cloned(), first_id);
    assert_eq!(replaced.position().end_reason, Some(EndReason::Stopped));
    assert_eq!(describe_ranking(&replaced), "Person Mei");

    room.end();
    assert_eq!(room.run(&client("Bo"), start(None)).stopped(), None);
    assert!(room.replaced.is_none());
}

#[test]
fn a_move_in_an_empty_room_starts_a_standard_game() {
    let room = Room::after(|room| drop(room.run(&client("Ada"), go(Up))));
    assert_eq!((room.position().board.size(), room.position().turn), (Size::STANDARD, 1));
    assert_eq!(room.driver(), Some("Ada"));
}

#[test]
fn a_path_stops_at_food_and_at_the_end_of_the_game() {
    // The columns: the path, the steps taken, the score, and the end reason.
    let cases = [
        ("RR", 2, 0, None),
        ("RRRRR", 3, 10, None),
        ("DRRRUU", 5, 10, None),
        ("UUUUUUUU", 6, 0, Some(EndReason::Wall)),
    ];
    for (letters, steps_taken, score, end_reason) in cases {
        let mut room = running();
        let expected =
            CommandOutcome::PathPlayed { steps_taken, taken_from: None, reached_size_limit: false };
        assert_eq!(room.run(&client("Ada"), path(letters)), expected, "{letters}");
        let position = room.position();
        assert_eq!((position.score(), position.end_reason), (score, end_reason), "{letters}");
    }
}

#[test]
fn a_reversal_or_a_wrong_turn_is_refused_before_any_step() {
    let allowed_reversal = Command::Move {
        direction: Left,
        note: None,
        expect_turn: None,
        allows_reversal: true,
        bot: None,
    };
    let cases = [
        (go(Left), Refusal::Reversal(Left)),
        (allowed_reversal, Refusal::Reversal(Left)),
        (path("L"), Refusal::Reversal(Left)),
        (path("LU"), Refusal::ReversalInPath { step: 1, direction: Left }),
        (path("RUD"), Refusal::ReversalInPath { step: 3, direction: Down }),
        (path("RRRL"), Refusal::ReversalInPath { step: 4, direction: Left }),
        (go_on_turn(Up, 1), Refusal::WrongTurn { expected: 1, actual: 0 }),
    ];
    for (command, refusal) in cases {
        assert_eq!(running().try_run(&client("Ada"), command.clone()), Err(refusal), "{command:?}");
    }
}

#[test]
fn expect_turn_keeps_a_repeated_move_from_being_played_twice() {
    let mut room = running();
    room.run(&client("Ada"), go_on_turn(Up, 0));
    let repeat = room.try_run(&client("Ada"), go_on_turn(Up, 0));
    assert_eq!(repeat, Err(Refusal::WrongTurn { expected: 0, actual: 1 }));
}

#[test]
fn a_saved_turn_has_its_note_its_duration_and_any_new_driver() {
    let mut room = running();
    room.wait(120);
    let note = Some("down twice".to_owned());
    room.run(&client("Ada"), Command::Path { directions: vec![Down; 2], note, expect_turn: None });
    room.wait(30);
    room.run(&chat(), go(Down));

    let turns = room.turns.iter().map(|step| {
        let note = step.notes.first().map(|note| note.text.as_str());
        (note, step.ms, step.driver.as_ref().map(|driver| driver.name.as_str()))
    });
    let expected = [
        (Some("down twice"), Some(120), Some("Ada")),
        (None, Some(0), None),
        (None, Some(30), Some("Player")),
    ];
    assert_eq!(turns.collect::<Vec<_>>(), expected);
}

#[test]
fn a_game_is_stopped_at_either_size_limit_of_a_saved_game() {
    let cases = [
        (MAX_TURNS - 2, 0, false),
        (MAX_TURNS - 1, 0, true),
        (0, MAX_TEXT_BYTES - "Ada".len() - 1, false),
        (0, MAX_TEXT_BYTES - "Ada".len(), true),
    ];
    for (turn, note_bytes, is_stopped) in cases {
        let mut room = Room::new();
        let position = Position { turn, ..SEED.classic(Size::STANDARD) };
        room.run(&client("Ada"), start_at(Opening::Position(position, SEED)));
        let outcome = room.run(&client("Ada"), go_with_note(Up, &"x".repeat(note_bytes)));
        assert_eq!(
            outcome,
            CommandOutcome::Moved { taken_from: None, reached_size_limit: is_stopped }
        );
        assert_eq!(room.position().end_reason, is_stopped.then_some(EndReason::Stopped));
    }
}
