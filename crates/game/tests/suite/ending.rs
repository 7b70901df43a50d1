//! Ending a game of either kind, and how a match is then rated.

use snake_game::{Command, Guest, MatchSetup, Sender, refusal::Refusal};
use snake_shared::{engine::EndReason, ids::HostKey};

use crate::support::*;

#[test]
fn a_live_match_needs_its_host_key_and_a_host_key_ends_nothing_else() {
    type Key = fn(&Room) -> Option<HostKey>;
    let none: Key = |_| None;
    let right: Key = |room| room.host_key.clone();
    let wrong: Key = |room| Some(HostKey::new(room.game.id()?, "guess"));
    let classic: Scenario = |room| room.start_game(&mei());
    let live: Scenario = |room| drop(room.start_duel());
    let over: Scenario = |room| {
        room.start_duel();
        room.end_as_host(&client("Ada"));
    };
    let cases = [
        (classic, none, true),
        (classic, wrong, false),
        (live, right, true),
        (live, none, false),
        (live, wrong, false),
        (over, right, true),
        (over, none, true),
        (over, wrong, false),
    ];
    for (row, (scenario, key, is_accepted)) in cases.into_iter().enumerate() {
        let mut room = Room::after(scenario);
        let result = room.try_run(&client("Cy"), Command::End { host_key: key(&room) });
        assert_eq!(result.err(), (!is_accepted).then_some(Refusal::NotHost), "row {row}");
        if is_accepted {
            assert_eq!(room.position().end_reason, Some(EndReason::Stopped), "row {row}");
            assert_eq!(room.state().seed, room.game.seed(), "row {row}");
        }
    }
}

#[test]
fn a_lobby_that_expires_is_not_rated() {
    let mut room = Room::after(|room| room.open_lobby(&mei(), 2, &["greedy"]));
    room.on_clock(|draft| draft.finish(EndReason::Expired));
    assert_eq!(room.position().end_reason, Some(EndReason::Expired));
    assert_eq!(room.ranking(), "unranked");
    assert!(!room.game.has_clock());
}

#[test]
fn a_match_that_is_played_out_is_rated_unless_its_seed_was_chosen() {
    for (seed, expected) in [(None, "Bo 1, Ada 2"), (Some(SEED), "unranked")] {
        let mut room = Room::new();
        room.run(&mei(), Command::StartMatch(MatchSetup { seed, ..setup(None, &[]) }));
        room.join(&client("Ada"));
        room.join(&client("Bo"));
        room.crash(0);
        assert_eq!(room.position().end_reason, Some(EndReason::LastAlive));
        assert_eq!(room.ranking(), expected);
    }
}

#[test]
fn whoever_stops_a_match_forfeits_it() {
    // Ada is the host. The columns: the turns played, who stops the match, whether they use the
    // host key instead of the relay's token, and the places.
    let cases = [
        (1, "Ada", true, "Bo 1, Ada 2"),
        (1, "Cy", true, "Bo 1, Ada 2"),
        (1, "Bo", true, "unranked"),
        (0, "Ada", true, "unranked"),
        (1, "Ada", false, "Bo 1, Ada 2"),
        (1, "Bo", false, "Ada 1, Bo 2"),
        (1, "Cy", false, "unranked"),
    ];
    for (turns, name, has_host_key, expected) in cases {
        let mut room = Room::new();
        room.start_duel();
        (0..turns).for_each(|_| room.resolve());
        if has_host_key {
            room.end_as_host(&client(name));
        } else {
            room.run(&client(name), Command::EndMatch);
        }
        assert_eq!(room.ranking(), expected, "{turns} {name} {has_host_key}");
    }
}

#[test]
fn a_guest_with_the_same_identity_as_the_host_does_not_forfeit() {
    let named =
        |name: &str| Sender::Client { name: Some(name.to_owned()), identity: identity("curl", "") };
    // Without an invitation, the relay cannot tell which of the two is the host.
    for (is_invited, expected) in [(true, "Guest 1, Host 2"), (false, "unranked")] {
        let mut room = Room::after(|room| room.open_lobby(&named("Host"), 2, &[]));
        room.join(&named("Host"));
        if is_invited {
            let key = room.invite(Guest::Client);
            room.join_with(&named("Guest"), &key).unwrap();
        } else {
            room.join(&named("Guest"));
        }
        room.resolve();
        room.end_as_host(&named("Host"));
        assert_eq!(room.ranking(), expected);
    }
}

#[test]
fn a_person_can_give_a_name_until_the_match_ends_and_cannot_change_it() {
    let mut room = Room::new();
    room.start_match(&[page(1, "Host"), page(2, ""), page(3, ""), page(4, "")]);
    room.run(&page(2, "Mei"), Command::Rename);
    room.run(&page(1, "Someone else"), Command::Rename);
    room.resolve();
    room.end_as_host(&page(1, "Host"));
    room.run(&page(3, "Late"), Command::Rename);
    assert_eq!(room.ranking(), "Mei 1, ? 1, ? 1, Host 4");
}

#[test]
fn a_bot_that_could_not_be_reached_is_left_out() {
    let mut room = Room::after(|room| room.open_lobby(&mei(), 3, &["webhook", "greedy"]));
    room.join(&mei());
    room.on_clock(|draft| draft.resolve_turn(Vec::new(), &[0]));
    room.end_as_host(&mei());
    assert_eq!(room.ranking(), "greedy 1, Mei 2");
}
