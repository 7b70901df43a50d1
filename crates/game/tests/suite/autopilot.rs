//! Switching the autopilot on and off, and the moves that the room's clock plays for it.

use snake_game::{Command, CommandOutcome, DEFAULT_TICK_MS};
use snake_shared::{
    engine::{Cell, Direction::*, EndReason},
    wire::AutopilotState,
};

use crate::support::*;

fn autopilot(enabled: bool, stop_at_score: Option<u32>, tick_ms: Option<u32>) -> Command {
    Command::Autopilot { enabled, stop_at_score, tick_ms }
}

/// A game whose food is three cells ahead, with the autopilot on at 5 ms a step.
fn on_autopilot(stop_at_score: u32) -> Room {
    let mut room = Room::new();
    room.start_with_food(&client("Ada"), Cell::new(8, 5));
    room.run(&client("Ada"), autopilot(true, Some(stop_at_score), Some(5)));
    room
}

#[test]
fn switching_it_on_starts_a_game_unless_one_is_running() {
    let over: Scenario = |room| {
        room.start_game(&mei());
        room.end();
    };
    for scenario in [|_: &mut Room| {}, over] {
        let mut room = Room::after(scenario);
        assert_eq!(room.run(&client("Ada"), AUTOPILOT_OFF), CommandOutcome::Done);
        assert!(!room.was_changed);
        assert_eq!(room.run(&client("Ada"), AUTOPILOT_ON), CommandOutcome::AutopilotBeganGame);
        assert_eq!(room.state().control().tick_ms, Some(DEFAULT_TICK_MS));
        assert!(room.game.has_clock());
    }
}

#[test]
fn switching_it_on_displaces_any_driver_but_the_sender() {
    for (sender, displaced) in [(mei(), None), (client("Ada"), Some("Mei"))] {
        let mut room = Room::after(|room| room.start_game(&mei()));
        let outcome = room.run(&sender, AUTOPILOT_ON);
        assert_eq!(outcome.taken_from().map(|driver| driver.name.as_str()), displaced);
        assert_eq!((room.driver(), room.state().control().viewer), (Some("autopilot"), None));
    }
}

#[test]
fn each_command_keeps_the_settings_that_it_does_not_name() {
    let ada = || client("Ada");
    let pilot = Some("autopilot");
    // The columns after the command: the driver, whether it runs, its target and its speed.
    let cases = [
        (ada(), AUTOPILOT_ON, (pilot, true, Some(50), Some(5))),
        (ada(), autopilot(true, Some(70), None), (pilot, true, Some(70), Some(5))),
        (ada(), autopilot(true, None, Some(9)), (pilot, true, Some(50), Some(9))),
        (ada(), AUTOPILOT_OFF, (None, false, Some(50), Some(5))),
        (mei(), AUTOPILOT_OFF, (Some("Mei"), false, None, Some(5))),
        (ada(), go(Up), (Some("Ada"), false, None, Some(5))),
        (mei(), Command::PauseAutopilot(true), (pilot, false, Some(50), Some(5))),
        (mei(), Command::PauseAutopilot(false), (pilot, true, Some(50), Some(5))),
    ];
    for (sender, command, expected) in cases {
        let mut room = on_autopilot(50);
        room.run(&sender, command.clone());
        let control = room.state().control();
        let actual = (room.driver(), room.game.has_clock(), control.stop_at_score, control.tick_ms);
        assert_eq!(actual, expected, "{command:?}");
    }
}

#[test]
fn settings_can_be_given_while_it_is_off_and_the_driver_stays() {
    let mut room = Room::after(|room| room.start_game(&mei()));
    room.run(&client("Ada"), autopilot(false, Some(30), Some(7)));
    assert_eq!(room.driver(), Some("Mei"));
    room.run(&client("Ada"), AUTOPILOT_ON);
    let control = room.state().control();
    assert_eq!((control.stop_at_score, control.tick_ms), (Some(30), Some(7)));
}

#[test]
fn only_a_paused_autopilot_can_be_resumed() {
    let mut room = on_autopilot(50);
    room.run(&mei(), Command::PauseAutopilot(true));
    assert!(room.state().is_autopilot_paused());
    room.run(&mei(), Command::PauseAutopilot(false));
    assert!(room.state().is_on_autopilot());

    room.run(&mei(), Command::TakeOver);
    room.run(&mei(), Command::PauseAutopilot(false));
    assert!(!room.was_changed);
}

#[test]
fn its_moves_stop_at_the_target_at_a_death_and_at_an_illegal_move() {
    // The columns: the target, the planned moves, the turn reached and the end reason.
    let cases = [
        (20, vec![Right; 3], 3, None),
        (10, vec![Right; 5], 3, Some(EndReason::Target)),
        (0, vec![Right; 5], 0, Some(EndReason::Target)),
        (20, vec![Up; 9], 6, Some(EndReason::Wall)),
        (20, vec![Right, Left, Up], 1, Some(EndReason::Stuck)),
    ];
    for (target, moves, turn, end_reason) in cases {
        let mut room = on_autopilot(target);
        room.on_clock(|draft| draft.play_autopilot_moves(&moves));
        let position = room.position();
        assert_eq!((position.turn, position.end_reason), (turn, end_reason), "{target} {moves:?}");
        assert_eq!(room.game.has_clock(), end_reason.is_none());
    }
}

#[test]
fn viewers_are_told_whether_its_plan_is_proved_safe() {
    let mut room = on_autopilot(50);
    for (is_safe, state) in [(false, AutopilotState::Recovering), (true, AutopilotState::On)] {
        room.on_clock(|draft| draft.report_plan(is_safe));
        assert_eq!(room.state().control().autopilot, state);
    }
}

#[test]
fn it_is_latency_sensitive_only_at_a_set_speed() {
    let mut room = on_autopilot(50);
    assert!(room.game.is_latency_sensitive());
    room.run(&chat(), autopilot(true, None, Some(0)));
    assert!(!room.game.is_latency_sensitive());
}
