//! The table of who may send each command. `tests/relay/permissions.rs` checks that every transport
//! applies it.

use snake_game::{
    Command, Guest, Sender,
    permission::{Attempt, Clearance, Purpose, Role, authorize},
};
use snake_shared::engine::{Direction::Up, Ruleset};

use crate::support::*;

/// The code of the refusal, or "ok".
fn verdict(
    room: &Room,
    (sender, role): &(Sender, Role),
    snake: Option<usize>,
    purpose: Purpose,
) -> String {
    let attempt = Attempt { sender, role: *role, snake, purpose };
    let result = authorize(&room.game, &room.environment.accounts, attempt);
    result.map_or_else(|refusal| refusal.code().to_string(), |()| "ok".to_owned())
}

fn user(sender: Sender) -> (Sender, Role) {
    (sender, Role::User)
}

#[test]
fn in_a_players_home_each_caller_may_send_only_its_own_commands() {
    let callers = [
        (client("operator"), Role::Operator),
        user(page_of("amy")),
        user(ai_of("amy", "app")),
        user(page_of("ben")),
        user(ai_of("ben", "app")),
        user(mei()),
    ];
    let for_owner = ["ok", "ok", "ok", "not_owner", "not_owner", "unauthorized"];
    let for_players = ["ok", "ok", "ok", "ok", "ok", "unauthorized"];
    let for_anyone = ["ok"; 6];
    let commands = [
        (start(None), for_owner),
        (go(Up), for_owner),
        (path("U"), for_owner),
        (Command::TakeOver, for_owner),
        (AUTOPILOT_ON, for_owner),
        (Command::PauseAutopilot(true), for_owner),
        (Command::End { host_key: None }, for_owner),
        (Command::EndMatch, for_owner),
        (Command::StartMatch(setup(None, &[])), for_owner),
        (Command::Challenge("ben".into(), Ruleset::ARENA), for_owner),
        (Command::Rematch, for_owner),
        (Command::AddBot("greedy".into()), for_owner),
        (Command::Invite(Guest::Person), for_owner),
        (Command::FreeSeat(0), for_owner),
        (Command::Sign, for_owner),
        (JOIN, for_players),
        (Command::Leave, for_players),
        (Command::StepAway, for_players),
        (Command::Rename, for_anyone),
    ];
    let reads = [
        (Clearance::Driver, for_owner),
        (Clearance::Owner, for_owner),
        (Clearance::Player, for_players),
        (Clearance::Anyone, for_anyone),
    ];

    let room = Room::named("home-amy");
    let verdicts = |purpose| callers.each_ref().map(|caller| verdict(&room, caller, None, purpose));
    for (command, expected) in &commands {
        assert_eq!(verdicts(Purpose::Run(command)), *expected, "{command:?}");
    }
    for (clearance, expected) in reads {
        assert_eq!(verdicts(Purpose::Read(clearance)), expected, "{clearance:?}");
    }
}

#[test]
fn a_room_belongs_to_the_player_who_starts_its_first_game() {
    // The columns: the room, who starts games in it, and whether Amy and Ben may then drive it.
    let cases = [
        ("den", vec![], [true, true]),
        ("den", vec![ai_of("amy", "app")], [true, false]),
        ("den", vec![ai_of("amy", "app"), client("operator")], [true, false]),
        ("den", vec![client("operator")], [false, false]),
        ("main", vec![], [false, false]),
        ("main", vec![ai_of("amy", "with the token too")], [false, false]),
        ("home-ben", vec![client("operator")], [false, true]),
    ];
    for (name, starters, expected) in cases {
        let mut room = Room::named(name);
        starters.iter().for_each(|starter| room.start_game(starter));
        if !starters.is_empty() {
            room.game = room.restored(0);
        }
        let may_drive =
            |id| verdict(&room, &user(page_of(id)), None, Purpose::Run(&start(None))) == "ok";
        assert_eq!(["amy", "ben"].map(may_drive), expected, "{name} {starters:?}");
    }
}

#[test]
fn a_player_may_drive_an_unclaimed_room_and_may_not_follow_its_calls() {
    let room = Room::named("den");
    let ask = |clearance| verdict(&room, &user(page_of("ben")), None, Purpose::Read(clearance));
    assert_eq!([Clearance::Driver, Clearance::Owner].map(ask), ["ok", "not_owner"]);
}

#[test]
fn a_seat_key_works_only_for_whoever_took_the_seat() {
    let callers = [
        user(page_of("ben")),
        user(ai_of("ben", "app")),
        user(page_of("amy")),
        user(page_in("home", 2, "Mei")),
        user(page_in("other", 3, "Mei")),
        (page_in("other", 3, "Mei"), Role::Operator),
        user(client("guest")),
        (client("operator"), Role::Operator),
    ];
    let cases = [
        (page_of("ben"), [true, true, false, false, false, false, false, true]),
        (mei(), [false, false, false, true, false, false, false, true]),
        // Clients without a player's key cannot be told apart, so for them the seat key is enough.
        (client("guest"), [true; 8]),
    ];
    for (holder, expected) in cases {
        let mut room = Room::named("home-amy");
        room.open_lobby(&page_of("amy"), 2, &[]);
        let key = room.invite(Guest::Person);
        room.join_with(&holder, &key).unwrap();
        let is_allowed = |caller| verdict(&room, caller, Some(0), Purpose::Run(&go(Up))) == "ok";
        assert_eq!(callers.each_ref().map(is_allowed), expected, "{holder:?}");
    }
}

#[test]
fn a_seat_key_gives_no_right_to_the_room() {
    let mut room = Room::named("home-amy");
    room.open_lobby(&page_of("amy"), 2, &[]);
    room.invite(Guest::Person);
    for command in [Command::EndMatch, Command::FreeSeat(1), path("U")] {
        let callers = [user(mei()), user(page_of("ben"))];
        let verdicts =
            callers.map(|caller| verdict(&room, &caller, Some(0), Purpose::Run(&command)));
        assert_eq!(verdicts, ["unauthorized", "not_owner"], "{command:?}");
    }
}

#[test]
fn a_guest_cannot_pass_for_a_player() {
    let mut room = Room::named("home-amy");
    room.open_lobby(&page_of("amy"), 2, &[]);
    let key = room.invite(Guest::Person);
    for (name, expected) in [("BEN", "name_taken"), ("Ben · Claude", "name_taken"), ("Benny", "ok")]
    {
        let join = Command::Join { player: Some(name.to_owned()), customizations: None };
        assert_eq!(verdict(&room, &user(client("app")), Some(0), Purpose::Run(&join)), expected);
        assert_eq!(verdict(&room, &user(page(1, name)), Some(0), Purpose::Run(&JOIN)), expected);
    }

    room.join_with(&page(1, ""), &key).unwrap();
    let rename =
        |tab| verdict(&room, &user(page(tab, "Ben")), None, Purpose::Run(&Command::Rename));
    assert_eq!([rename(1), rename(2)], ["name_taken", "ok"], "only the first tab has a seat");
}
