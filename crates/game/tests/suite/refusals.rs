//! Every command in every state of a room, and the commands that are safe to repeat.

use snake_game::{Command, Guest};
use snake_shared::engine::Direction::Up;

use crate::support::*;

const EMPTY: Scenario = |_| {};
const CLASSIC: Scenario = |room| room.start_game(&client("Ada"));
const CLASSIC_OVER: Scenario = |room| {
    CLASSIC(room);
    room.end();
};
const LOBBY: Scenario = |room| room.open_lobby(&client("Ada"), 3, &["greedy"]);
const MATCH: Scenario = |room| drop(room.start_duel());
const MATCH_OVER: Scenario = |room| {
    MATCH(room);
    room.end_as_host(&client("Ada"));
};

#[test]
fn each_command_is_accepted_or_refused_by_the_state_of_the_room() {
    const OK: &str = "accepted";
    const LIVE: &str = "MatchInProgress";
    const OVER: &str = "GameOver";
    const NONE: &str = "NoMatch";
    const FULL: &str = "MatchFull";
    let states = [EMPTY, CLASSIC, CLASSIC_OVER, LOBBY, MATCH, MATCH_OVER];
    let cases = [
        (start(None), [OK, OK, OK, LIVE, LIVE, OK]),
        (go(Up), [OK, OK, OVER, LIVE, LIVE, OVER]),
        (path("UU"), [OK, OK, OVER, LIVE, LIVE, OVER]),
        (Command::TakeOver, ["NoGame", OK, OVER, LIVE, LIVE, OVER]),
        (AUTOPILOT_ON, [OK, OK, OK, LIVE, LIVE, OK]),
        (AUTOPILOT_OFF, [OK, OK, OK, LIVE, LIVE, OK]),
        (Command::PauseAutopilot(true), [OK; 6]),
        (Command::End { host_key: None }, [OK, OK, OK, "NotHost", "NotHost", OK]),
        (Command::EndMatch, [NONE, NONE, NONE, OK, OK, NONE]),
        (Command::StartMatch(setup(None, &[])), [OK, OK, OK, LIVE, LIVE, OK]),
        (Command::Rematch, [NONE, NONE, NONE, LIVE, LIVE, OK]),
        (Command::AddBot("greedy".to_owned()), [NONE, NONE, NONE, OK, FULL, NONE]),
        (Command::Invite(Guest::Person), [NONE, NONE, NONE, OK, FULL, NONE]),
        (Command::FreeSeat(0), [NONE, NONE, NONE, OK, NONE, NONE]),
        (JOIN, [NONE, NONE, NONE, OK, FULL, NONE]),
        (Command::Rename, [OK; 6]),
    ];
    for (command, expected) in cases {
        let actual =
            states.map(|state| match Room::after(state).try_run(&client("Cy"), command.clone()) {
                Ok(_) => OK.to_owned(),
                Err(refusal) => format!("{:?}", refusal.code()),
            });
        assert_eq!(actual, expected, "{command:?}");
    }
}

#[test]
fn an_idempotent_command_has_nothing_to_save_the_second_time() {
    let autopilot: Scenario = |room| drop(room.run(&mei(), AUTOPILOT_ON));
    let unnamed_driver: Scenario = |room| {
        room.start_game(&page(1, ""));
        room.step(&page(1, ""));
    };
    let unnamed_seat: Scenario = |room| drop(room.start_match(&[page(1, ""), client("Ada")]));
    let cases = [
        (CLASSIC, Command::TakeOver),
        (CLASSIC, Command::End { host_key: None }),
        (autopilot, AUTOPILOT_OFF),
        (autopilot, Command::PauseAutopilot(true)),
        (LOBBY, Command::FreeSeat(0)),
        (unnamed_driver, Command::Rename),
        (unnamed_seat, Command::Rename),
    ];
    for (scenario, command) in cases {
        let mut room = Room::after(scenario);
        let changes = [(); 2].map(|()| {
            room.run(&mei(), command.clone());
            room.was_changed
        });
        assert_eq!(changes, [true, false], "{command:?}");
    }
}

#[test]
fn a_clock_event_for_the_other_kind_of_game_does_nothing() {
    let mut room = Room::after(CLASSIC);
    room.resolve();
    assert!(!room.was_changed);

    for state in [EMPTY, MATCH] {
        let mut room = Room::after(state);
        room.on_clock(|draft| {
            draft.play_autopilot_moves(&[Up]);
            draft.report_plan(true);
            draft.release_driver();
        });
        assert!(!room.was_changed);
    }
}
