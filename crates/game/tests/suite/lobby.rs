//! Opening a match, and who gets which seat and which key.

use snake_game::{Command, CommandOutcome, Guest, MatchSetup, refusal::Refusal};
use snake_shared::{
    engine::Size,
    ids::SeatKey,
    wire::{KeptFor, KeptSeat, PlayerKind, Status},
};

use crate::support::*;

#[test]
fn bots_take_the_first_seats_and_a_full_match_begins_at_once() {
    let cases: [(_, &[&str], _, _); 5] = [
        (None, &[], "open, open", Status::Ready),
        (None, &[" Greedy "], "greedy, open", Status::Ready),
        (Some(3), &["strong"], "strong, open, open", Status::Ready),
        (Some(2), &["greedy", "greedy"], "greedy, greedy", Status::Running),
        (None, &["greedy", "strong", "webhook"], "greedy, strong, webhook", Status::Running),
    ];
    for (seats, bots, expected, status) in cases {
        let mut room = Room::new();
        room.run(&mei(), Command::StartMatch(setup(seats, bots)));
        assert_eq!((room.seats().as_str(), room.state().status), (expected, status));
        assert_eq!(room.state().arena().unwrap().turn_timeout_s, 60);
    }
}

#[test]
fn an_impossible_setup_is_refused_with_its_cause() {
    let sized =
        |width, height| MatchSetup { size: Size::new(width, height).unwrap(), ..setup(None, &[]) };
    let timed = |seconds| MatchSetup { turn_timeout_s: Some(seconds), ..setup(None, &[]) };
    let cases = [
        (setup(Some(1), &[]), "this mode has 2 to 8 seats, not 1."),
        (setup(Some(9), &[]), "this mode has 2 to 8 seats, not 9."),
        (setup(Some(2), &["greedy"; 3]), "3 bots do not fit in 2 seats."),
        (sized(6, 6), "an arena is square, with a side from 7 to 40."),
        (sized(9, 11), "an arena is square, with a side from 7 to 40."),
        (timed(0), "turn_timeout_s must be from 1 to 3600."),
        (timed(3601), "turn_timeout_s must be from 1 to 3600."),
        (
            setup(None, &["wily"]),
            "There is no bot named \"wily\". The bots are greedy, strong, webhook.",
        ),
    ];
    for (setup, message) in cases {
        let refusal = Room::new().try_run(&mei(), Command::StartMatch(setup)).unwrap_err();
        assert_eq!(refusal.to_string(), message);
    }
}

#[test]
fn each_command_takes_the_first_open_seat_and_the_last_player_begins_the_match() {
    let mut room = Room::after(|room| room.open_lobby(&mei(), 4, &[]));
    let invitation = room.invite(Guest::Person);
    room.run(
        &client("app"),
        Command::Join { player: Some("Ada".to_owned()), customizations: None },
    );
    room.run(&mei(), Command::AddBot("strong".to_owned()));
    room.join(&mei());
    assert_eq!(room.seats(), "reserved, Ada, strong, Mei");
    assert_eq!(room.state().status, Status::Ready);

    for command in [JOIN, Command::Invite(Guest::Client), Command::AddBot("greedy".to_owned())] {
        assert_eq!(room.try_run(&client("Bo"), command), Err(Refusal::MatchFull));
    }
    room.join_with(&page(2, "Lin"), &invitation).unwrap();
    assert_eq!(room.seats(), "Lin, Ada, strong, Mei");
    assert_eq!(room.state().status, Status::Running);
}

#[test]
fn joining_again_with_a_seats_key_changes_nothing() {
    let mut room = Room::new();
    let seat_key = room.start_duel().remove(1);
    let outcome = room.join_with(&client("Eve"), &seat_key);
    assert_eq!(outcome, Ok(CommandOutcome::Joined { snake: 1, seat_key }));
    assert!(!room.was_changed);
    assert_eq!(room.seats(), "Ada, Bo");
}

#[test]
fn only_a_seats_own_key_opens_it() {
    let mut room = Room::new();
    let keys = room.start_duel();
    let cases: [(SeatKey, _); 6] = [
        (keys[0].clone(), Ok(0)),
        (keys[1].clone(), Ok(1)),
        ("nonsense".into(), Err(Refusal::BadSeat)),
        (format!("{}x", keys[0].as_str()).into(), Err(Refusal::BadSeat)),
        (room.host_key.as_ref().unwrap().as_str().into(), Err(Refusal::BadSeat)),
        (SeatKey::new(&"other".into(), keys[0].secret().unwrap()), Err(Refusal::StaleGame)),
    ];
    for (key, expected) in cases {
        assert_eq!(room.game.snake_of(&key), expected, "{}", key.as_str());
    }

    room.end_as_host(&client("Ada"));
    assert_eq!(room.join_with(&client("Bo"), &keys[1]), Err(Refusal::MatchOver));
    room.start_game(&client("Ada"));
    assert_eq!(room.game.snake_of(&keys[1]), Err(Refusal::StaleGame));
}

#[test]
fn a_reserved_seat_or_a_bots_can_be_freed_and_a_players_cannot() {
    let cases = [
        (0, Ok("open, reserved, Mei, open")),
        (1, Ok("greedy, open, Mei, open")),
        (2, Err(Refusal::BadArgument("A player has taken that seat.".to_owned()))),
        (3, Ok("greedy, reserved, Mei, open")),
        (4, Err(Refusal::NoMatch)),
    ];
    for (snake, expected) in cases {
        let mut room = Room::after(|room| room.open_lobby(&mei(), 4, &["greedy"]));
        let invitation = room.invite(Guest::Person);
        room.join(&mei());
        let seats = room.try_run(&mei(), Command::FreeSeat(snake)).map(|_| room.seats());
        assert_eq!(seats, expected.map(str::to_owned), "seat {snake}");
        assert_eq!(room.game.snake_of(&invitation).is_err(), snake == 1, "seat {snake}");
    }
}

#[test]
fn an_invitation_is_listed_with_its_key_until_it_is_taken() {
    let mut room = Room::after(|room| room.open_lobby(&mei(), 3, &[]));
    let for_person = room.invite(Guest::Person);
    let for_client = room.invite(Guest::Client);
    let expected = [
        KeptSeat { snake: 0, kept_for: KeptFor::Person { seat: for_person.clone() } },
        KeptSeat { snake: 1, kept_for: KeptFor::Client { seat: for_client } },
    ];
    assert_eq!(room.game.kept_seats(), expected);
    room.join_with(&page(2, "Lin"), &for_person).unwrap();
    assert_eq!(room.game.kept_seats(), expected[1..]);
    room.end_as_host(&mei());
    assert_eq!(room.game.kept_seats(), []);
}

#[test]
fn only_the_tab_that_took_a_seat_finds_it_and_only_while_the_match_is_live() {
    let mut room = Room::new();
    let key = room.start_match(&[client("Ada"), mei()]).remove(1);
    assert_eq!(room.game.seat_of(&identity("home", "1")), Some((1, key)));
    assert_eq!(room.game.seat_of(&identity("home", "2")), None);
    room.end_as_host(&client("Ada"));
    assert_eq!(room.game.seat_of(&identity("home", "1")), None);
}

/// A finished match of a bot, Mei and Ada, and the keys of the last two.
fn finished_match() -> (Room, [SeatKey; 2]) {
    let mut room = Room::new();
    let size = Size::new(15, 15).unwrap();
    let settings = MatchSetup {
        size,
        seed: Some(SEED),
        turn_timeout_s: Some(77),
        ..setup(Some(3), &["strong"])
    };
    room.run(&mei(), Command::StartMatch(settings));
    let keys = [room.join(&mei()), room.join(&client("Ada"))];
    room.end_as_host(&mei());
    (room, keys)
}

#[test]
fn a_rematch_keeps_the_settings_and_the_bots_and_has_a_new_seed_and_host_key() {
    let (mut room, _) = finished_match();
    let first_host_key = room.host_key.clone();
    room.run(&mei(), Command::Rematch);

    assert_eq!(room.seats(), "strong, reserved, reserved");
    assert_eq!(room.position().board.width(), 15);
    assert_eq!(room.state().arena().unwrap().turn_timeout_s, 77);
    assert!(!room.game.snapshot(0).unwrap().origin.seed_chosen);
    assert_ne!(room.host_key, first_host_key);
    let reserved_for = |snake, kind, name| KeptSeat {
        snake,
        kept_for: KeptFor::Rematch { player: player(kind, name) },
    };
    let expected =
        [reserved_for(1, PlayerKind::Person, "Mei"), reserved_for(2, PlayerKind::Client, "Ada")];
    assert_eq!(room.game.kept_seats(), expected);
}

#[test]
fn in_a_rematch_a_person_needs_the_old_key_and_a_client_only_its_name() {
    let (mut room, [meis_key, adas_key]) = finished_match();
    room.run(&mei(), Command::Rematch);
    for sender in [mei(), client("Eve"), client("Mei"), page(2, "Ada")] {
        assert_eq!(room.try_run(&sender, JOIN), Err(Refusal::MatchFull), "{sender:?}");
    }
    assert_eq!(room.join(&client("Ada")), adas_key);
    room.join_with(&mei(), &meis_key).unwrap();
    assert_eq!(room.seats(), "strong, Mei, Ada");
}

#[test]
fn a_rematch_is_refused_if_the_relay_has_lost_one_of_its_bots() {
    let (mut room, _) = finished_match();
    room.environment.bots.retain(|bot| bot != "strong");
    assert!(matches!(room.try_run(&mei(), Command::Rematch), Err(Refusal::UnknownBot { .. })));
}
