//! Whom whole classic games count for. The ranking rule's own tables are in `src/ranking`.

use snake_game::{Command, Fingerprint, Identity, Opening, Sender};
use snake_shared::{
    engine::{Ruleset, Size},
    wire::PlayerKind,
};

use crate::support::*;

/// Starts a game as `starter`, plays `scenario`, ends the game, and says how it counts.
fn ranking_after(starter: &Sender, scenario: impl FnOnce(&mut Room)) -> String {
    let mut room = Room::after(|room| room.start_game(starter));
    scenario(&mut room);
    assert_eq!(room.ranking(), "unranked", "the game is still running");
    room.end();
    room.ranking()
}

#[test]
fn a_game_counts_for_those_who_moved_and_not_for_whoever_started_it() {
    let cases = [
        (vec![], "unranked"),
        (vec![mei()], "Person Mei"),
        (vec![client("Ada")], "Client Ada"),
        (vec![mei(), page(2, "Lin"), mei()], "Person Mei + Lin"),
        (vec![client("Ada"), client("Bo")], "Client Ada + Bo"),
        (vec![mei(), client("Ada")], "unranked"),
        (vec![chat()], "unranked"),
        (vec![mei(), chat()], "unranked"),
    ];
    for (movers, expected) in cases {
        let play = |room: &mut Room| movers.iter().for_each(|mover| room.eat(mover));
        assert_eq!(ranking_after(&client("Starter"), play), expected, "{movers:?}");
    }
}

#[test]
fn a_take_over_without_a_move_earns_no_credit() {
    let ranking = ranking_after(&mei(), |room| {
        room.eat(&mei());
        room.run(&client("Ada"), Command::TakeOver);
    });
    assert_eq!(ranking, "Person Mei");
}

#[test]
fn a_chosen_seed_or_another_board_is_not_ranked() {
    let cases = [
        (Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, None), "Person Mei"),
        (Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, Some(SEED)), "unranked"),
        (Opening::Fresh(Ruleset::CLASSIC, Size::new(10, 20).unwrap(), None), "unranked"),
        (Opening::Position(SEED.classic(Size::STANDARD), SEED), "unranked"),
    ];
    for (opening, expected) in cases {
        let ranking = ranking_after(&mei(), |room| {
            room.run(&mei(), start_at(opening.clone()));
            room.eat(&mei());
        });
        assert_eq!(ranking, expected, "{opening:?}");
    }
}

#[test]
fn the_name_given_at_the_start_covers_only_the_client_that_gave_it() {
    let connected = |application: &str, connected_at| Sender::Client {
        name: Some(application.to_owned()),
        identity: Identity::Anonymous(Fingerprint {
            connected_at,
            ..fingerprint(application, "2")
        }),
    };
    // The game starts at time 1000.
    let cases = [
        ("the starter", client("app"), "Client Ada"),
        ("its application, connected later", connected("app", 2000), "Client Ada"),
        ("its application, connected earlier", connected("app", 500), "Client app"),
        ("another application, connected later", connected("other", 2000), "Client other"),
        ("another application, connected earlier", connected("other", 500), "Client other"),
        ("a page", mei(), "Person Mei"),
    ];
    for (case, mover, expected) in cases {
        let ranking = ranking_after(&client("app"), |room| {
            room.run(&client("app"), start(Some("Ada")));
            room.eat(&mover);
        });
        assert_eq!(ranking, expected, "{case}");
    }
}

#[test]
fn the_autopilot_is_credited_as_soon_as_it_is_switched_on() {
    // The columns: who switches it on, who then makes every move, and the ranking.
    let cases = [
        (client("Ada"), client("Ada"), "Autopilot Ada"),
        (client("Ada"), mei(), "Autopilot Ada + Mei"),
        (page(1, ""), page(1, ""), "Autopilot autopilot"),
        (chat(), client("Ada"), "Autopilot Ada"),
    ];
    for (owner, mover, expected) in cases {
        let ranking = ranking_after(&owner, |room| {
            room.run(&owner, AUTOPILOT_ON);
            room.eat(&mover);
        });
        assert_eq!(ranking, expected, "{owner:?} {mover:?}");
    }
}

#[test]
fn a_new_name_covers_all_that_its_tab_has_played() {
    // The columns: the first name, whether the game is over when "Bob" is typed, and the result.
    let cases =
        [("", false, "Bob"), ("Bbo", false, "Bob"), ("", true, "Bob"), ("Mei", true, "Mei")];
    for (first_name, is_over, expected) in cases {
        let mut room = Room::after(|room| room.start_game(&page(1, first_name)));
        room.eat(&page(1, first_name));
        if is_over {
            room.end();
        }
        room.run(&page(1, "Bob"), Command::Rename);
        room.run(&page(2, "A watcher"), Command::Rename);
        assert_eq!(room.driver(), (!is_over).then_some("Bob"));
        room.end();
        assert_eq!(room.ranking(), format!("Person {expected}"), "{first_name:?} {is_over}");
        assert_eq!(room.game.players(), [player(PlayerKind::Person, expected)]);
    }
}

#[test]
fn a_new_name_does_not_cover_another_tab_of_the_former_name() {
    let renamed_before: Scenario = |room| {
        room.eat(&page(1, ""));
        room.run(&page(1, "Bob"), Command::Rename);
        room.eat(&page(2, ""));
    };
    let renamed_after: Scenario = |room| {
        room.eat(&page(1, ""));
        room.eat(&page(2, ""));
        room.run(&page(2, "Bob"), Command::Rename);
    };
    assert_eq!(ranking_after(&page(1, ""), renamed_before), "Person Bob + Player");
    assert_eq!(ranking_after(&page(1, ""), renamed_after), "Person Player + Bob");
}

#[test]
fn a_game_is_step_by_step_if_its_page_says_so_or_if_over_a_tenth_of_its_steps_are_slow() {
    const STEPS: u32 = 40;
    let unclocked = Sender::Page {
        viewer: 1,
        name: Some("Mei".to_owned()),
        identity: identity("home", "1"),
        step_by_step: true,
    };
    // The columns: who makes the first few steps, how many those are, the wait before each, and
    // whether the game is marked. The wait before the very first step does not count.
    let cases = [
        (mei(), STEPS, 500, false),
        (mei(), 5, 501, false),
        (mei(), 6, 501, true),
        (unclocked, 1, 0, true),
    ];
    for (sender, first_steps, wait_ms, is_marked) in cases {
        let ranking = ranking_after(&mei(), |room| {
            for _ in 0..first_steps {
                room.wait(wait_ms);
                room.step(&sender);
            }
            (first_steps..STEPS).for_each(|_| room.step(&mei()));
        });
        let expected = if is_marked { "Person Mei, step by step" } else { "Person Mei" };
        assert_eq!(ranking, expected, "{first_steps} steps after {wait_ms} ms");
    }
}
