//! Who may move the classic snake, and from whom they take it.

use snake_game::{Command, Opening, Sender, refusal::Refusal};
use snake_shared::engine::{Direction::Up, Ruleset, Size};

use crate::support::*;

const NOBODY: Scenario = |room| {
    room.start_game(&client("Ada"));
    room.on_clock(|draft| draft.release_driver());
};
const MEI: Scenario = |room| room.start_game(&mei());
const ADA: Scenario = |room| room.start_game(&client("Ada"));
const AUTOPILOT: Scenario = |room| drop(room.run(&client("Ada"), AUTOPILOT_ON));

#[test]
fn a_page_needs_a_take_over_and_any_other_sender_takes_the_snake_by_moving() {
    let other_page = || page(2, "Lin");
    // The columns: who drives, the sender, its command, and whom that displaces.
    let cases = [
        (NOBODY, mei(), go(Up), Ok(None)),
        (MEI, mei(), go(Up), Ok(None)),
        (MEI, other_page(), go(Up), Err(Refusal::NotDriver)),
        (MEI, page(2, "Mei"), go(Up), Err(Refusal::NotDriver)),
        (ADA, mei(), go(Up), Err(Refusal::NotDriver)),
        (AUTOPILOT, mei(), go(Up), Err(Refusal::NotDriver)),
        (MEI, mei(), Command::TakeOver, Ok(None)),
        (MEI, other_page(), Command::TakeOver, Ok(Some("Mei"))),
        (ADA, mei(), Command::TakeOver, Ok(Some("Ada"))),
        (AUTOPILOT, mei(), Command::TakeOver, Ok(Some("autopilot"))),
        (NOBODY, client("Bo"), go(Up), Ok(None)),
        (ADA, client("Ada"), go(Up), Ok(None)),
        (ADA, client("Bo"), go(Up), Ok(Some("Ada"))),
        (MEI, client("Bo"), path("UU"), Ok(Some("Mei"))),
        (AUTOPILOT, client("Ada"), go(Up), Ok(Some("autopilot"))),
        (ADA, chat(), go(Up), Ok(Some("Ada"))),
    ];
    for (row, (scenario, sender, command, expected)) in cases.into_iter().enumerate() {
        let mut room = Room::after(scenario);
        let outcome = room.try_run(&sender, command);
        let taken_from = outcome.as_ref().map(|outcome| Some(outcome.taken_from()?.name.as_str()));
        assert_eq!(taken_from.map_err(Refusal::clone), expected, "row {row}");
        if outcome.is_ok() {
            let viewer = match sender {
                Sender::Page { viewer, .. } => Some(viewer),
                _ => None,
            };
            assert_eq!(room.state().control().viewer, viewer, "row {row}");
            assert!(!room.state().is_autopilot_driver(), "row {row}");
        }
    }
}

#[test]
fn a_page_cannot_replace_another_drivers_game_by_accident() {
    let take_over = || start_at(Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, None));
    let start_match = || Command::StartMatch(setup(None, &[]));
    let cases = [
        (ADA, mei(), start(None), Some(Refusal::NotDriver)),
        (ADA, mei(), start_match(), Some(Refusal::NotDriver)),
        (AUTOPILOT, mei(), start(None), Some(Refusal::NotDriver)),
        (ADA, mei(), take_over(), None),
        (NOBODY, mei(), start(None), None),
        (MEI, mei(), start(None), None),
        (MEI, mei(), start_match(), None),
        (MEI, client("Bo"), start(None), None),
        (MEI, client("Bo"), start_match(), None),
    ];
    for (row, (scenario, sender, command, refusal)) in cases.into_iter().enumerate() {
        assert_eq!(Room::after(scenario).try_run(&sender, command).err(), refusal, "row {row}");
    }
}

#[test]
fn a_driver_without_a_name_is_shown_under_a_placeholder() {
    let unnamed_client = Sender::Client { name: None, identity: identity("app", "1") };
    let cases = [(page(1, ""), "Player"), (chat(), "Player"), (unnamed_client, "MCP client")];
    for (sender, name) in cases {
        assert_eq!(Room::after(|room| room.start_game(&sender)).driver(), Some(name));
    }
}
