//! Games and seats that belong to a player's id.

use snake_game::{Command, Identity, MatchSetup, Sender, refusal::Refusal};
use snake_shared::{
    engine::Ruleset,
    wire::{SeatStage, Status},
};

use crate::support::*;

fn join_as(label: &str) -> Command {
    Command::Join { player: Some(label.to_owned()), customizations: None }
}

fn stages(room: &Room) -> Vec<(String, SeatStage)> {
    let seats = room.game.seats_of_players().into_iter();
    seats.map(|(id, seat)| (id.as_str().to_owned(), seat.stage)).collect()
}

#[test]
fn whatever_a_players_ai_calls_itself_the_game_is_that_players() {
    let cases = [
        (None, "Client Ben · app"),
        (Some("Claude"), "Client Ben · Claude"),
        (Some("Amy"), "Client Ben · app"),
        (Some("ben"), "Client Ben · app"),
        (Some("Amy · Claude"), "Client Ben · app"),
        (Some("x + Amy"), "Client Ben · x+Amy"),
    ];
    for (claimed, expected) in cases {
        let mut room = Room::named("home-ben");
        room.run(&ai_of("ben", "app"), start(claimed));
        room.eat(&ai_of("ben", "app"));
        room.end();
        assert_eq!(room.ranking(), expected, "{claimed:?}");
    }
}

#[test]
fn the_autopilot_says_whose_it_is_until_it_is_switched_off() {
    let cases = [
        (ai_of("amy", "app"), "Amy · autopilot", Some("Amy")),
        (page_of("amy"), "Amy · autopilot", Some("Amy")),
        (client("Ada"), "autopilot", Some("Ada")),
        (page(1, ""), "autopilot", None),
    ];
    for (owner, name, owner_name) in cases {
        let mut room = Room::after(|room| drop(room.run(&owner, AUTOPILOT_ON)));
        room.run(&page(2, "Someone who changes its speed"), AUTOPILOT_ON);
        let driver = room.state().control().driver.as_ref().unwrap();
        assert_eq!((driver.name.as_str(), driver.owner_name()), (name, owner_name), "{owner:?}");
    }
}

#[test]
fn a_rename_reaches_the_driver_the_credit_the_seats_and_the_owner() {
    let mut classic = Room::named("home-amy");
    classic.start_game(&page_of("amy"));
    classic.eat(&page_of("amy"));
    let mut arena = Room::named("home-amy");
    arena.start_match(&[page_of("amy"), ai_of("amy", "app"), page_of("ben")]);

    for room in [&mut classic, &mut arena] {
        room.environment.accounts = accounts("Ann");
        room.on_clock(|draft| draft.refresh_names());
        assert_eq!(room.state().owner.as_ref().unwrap().name, "Ann");
    }
    assert_eq!(arena.seats(), "Ann, Ann · app, Ben");
    assert_eq!(classic.driver(), Some("Ann"));
    classic.eat(&page_of("amy"));
    classic.end();
    assert_eq!(classic.ranking(), "Person Ann");
}

#[test]
fn only_a_game_played_alone_and_by_hand_counts_for_a_players_best() {
    let cases = [
        (vec![page_of("amy")], Some("amy")),
        (vec![page_of("amy"), ai_of("amy", "app")], None),
        (vec![page_of("amy"), mei()], None),
        (vec![Sender::Chat(Identity::Player("amy".into()))], None),
    ];
    for (movers, expected) in cases {
        let mut room = Room::after(|room| room.start_game(&movers[0]));
        movers.iter().for_each(|mover| room.eat(mover));
        assert_eq!(room.game.unaided_player().map(|id| id.as_str()), expected, "{movers:?}");
    }
}

#[test]
fn joining_again_gives_a_player_their_seat_and_only_the_owner_seats_several_ais() {
    let mut room = Room::named("home-amy");
    room.open_lobby(&page_of("amy"), 4, &[]);
    let mut snake = |sender: Sender, command| room.run(&sender, command).snake().unwrap();
    assert_eq!([snake(page_of("ben"), JOIN), snake(page_of("ben"), JOIN)], [0, 0]);
    assert_eq!(["Ada", "Bo"].map(|label| snake(ai_of("ben", "app"), join_as(label))), [1, 1]);
    let labels = ["Ada", "ada", "Bo", "Cy"];
    assert_eq!(labels.map(|label| snake(ai_of("amy", "app"), join_as(label))), [2, 2, 3, 2]);
    assert_eq!(room.try_run(&page_of("amy"), JOIN), Err(Refusal::MatchFull));
}

#[test]
fn the_owner_can_free_a_seat_that_a_classmate_has_taken() {
    let mut room = Room::named("home-amy");
    room.open_lobby(&page_of("amy"), 2, &[]);
    let key = room.join(&page_of("ben"));
    room.run(&page_of("amy"), Command::FreeSeat(0));
    assert_eq!(
        (room.seats(), room.game.snake_of(&key)),
        ("open, open".into(), Err(Refusal::BadSeat))
    );
}

#[test]
fn a_classmates_new_name_changes_no_label() {
    for (application, chosen) in [("Claude", None), ("app", Some("Claude"))] {
        let mut room = Room::named("home-ben");
        room.run(&ai_of("ben", application), start(chosen));
        room.environment.accounts = accounts("claude");
        room.eat(&ai_of("ben", application));
        room.end();
        assert_eq!(room.ranking(), "Client Ben · Claude");
    }
}

#[test]
fn a_match_against_ones_own_ai_alone_is_not_rated() {
    let mut room = Room::named("home-amy");
    room.start_match(&[page_of("amy"), ai_of("amy", "app")]);
    room.crash(1);
    assert_eq!(room.ranking(), "unranked");
}

#[test]
fn a_snake_that_died_before_the_others_drew_or_that_forfeited_has_lost() {
    let mut room = Room::new();
    room.start_match(&[mei(), client("Ada"), client("Bo"), client("Cy")]);
    room.crash(3);
    assert!(!room.game.is_lost_by(3), "the match is not over");
    room.end_as_host(&mei());
    assert_eq!([0, 1, 2, 3].map(|snake| room.game.is_lost_by(snake)), [true, false, false, true]);
}

#[test]
fn a_rematch_keeps_each_seat_for_its_player_under_any_spelling_or_label() {
    let mut room = Room::named("home-amy");
    room.start_match(&[page_of("amy"), ai_of("ben", "app"), client("Ada")]);
    room.end_as_host(&page_of("amy"));
    room.run(&page_of("amy"), Command::Rematch);

    assert_eq!(room.try_run(&client("Ben · app"), JOIN), Err(Refusal::MatchFull));
    for sender in [client("ada"), ai_of("ben", "other"), page_of("amy")] {
        room.join(&sender);
    }
    assert_eq!(room.seats(), "Amy, Ben · other, ada");
}

#[test]
fn a_challenge_seats_its_sender_and_keeps_a_seat_that_only_the_rival_can_take() {
    let mut room = Room::named("match-1");
    for rival in ["amy", "nobody"] {
        let refusal =
            room.try_run(&page_of("amy"), Command::Challenge(rival.into(), Ruleset::ARENA));
        assert!(matches!(refusal, Err(Refusal::NotFound(_))), "{rival}");
    }
    room.run(&page_of("amy"), Command::Challenge("ben".into(), Ruleset::SOLO));
    assert_eq!(room.position().rules, Ruleset::SOLO);
    assert_eq!(
        stages(&room),
        [("amy".into(), SeatStage::Waiting), ("ben".into(), SeatStage::Kept)]
    );
    assert_eq!(room.try_run(&page(1, "Ben"), JOIN), Err(Refusal::MatchFull));

    room.join(&page_of("ben"));
    assert_eq!(
        stages(&room),
        [("amy".into(), SeatStage::Playing), ("ben".into(), SeatStage::Playing)]
    );
}

#[test]
fn a_challenge_that_is_declined_or_withdrawn_is_called_off() {
    for leaver in ["ben", "amy"] {
        let mut room = Room::named("match-1");
        room.run(&page_of("amy"), Command::Challenge("ben".into(), Ruleset::ARENA));
        assert_eq!(room.try_run(&mei(), Command::Leave), Err(Refusal::BadSeat));
        room.run(&page_of(leaver), Command::Leave);
        assert!(room.state().is_called_off() && stages(&room).is_empty(), "{leaver}");
    }
}

#[test]
fn a_seat_can_be_left_until_the_match_begins() {
    let mut room = Room::named("home-amy");
    room.open_lobby(&page_of("amy"), 2, &[]);
    room.join(&page_of("ben"));
    room.run(&page_of("ben"), Command::Leave);
    assert_eq!((room.seats(), stages(&room)), ("open, open".into(), Vec::new()));

    room.join(&page_of("amy"));
    room.join(&mei());
    assert_eq!(room.try_as(&mei(), Some(1), Command::Leave), Err(Refusal::MatchInProgress));
}

#[test]
fn a_match_does_not_begin_while_a_player_has_stepped_away() {
    let mut room = Room::named("home-amy");
    room.run(
        &page_of("amy"),
        Command::StartMatch(MatchSetup { seats_host: true, ..setup(None, &[]) }),
    );
    room.run(&page_of("amy"), Command::StepAway);
    room.join(&page_of("ben"));
    assert_eq!((room.seats(), room.state().status), ("reserved, Ben".into(), Status::Ready));
    room.join(&page_of("amy"));
    assert_eq!((room.seats(), room.state().status), ("Amy, Ben".into(), Status::Running));
}

#[test]
fn whoever_ends_a_match_loses_it_from_any_tab_and_with_every_snake() {
    let end = |players: &[Sender], ender: &Sender, snake, command| {
        let mut room = Room::named("home-amy");
        room.start_match(players);
        room.resolve();
        room.try_as(ender, snake, command).unwrap();
        room.ranking()
    };
    let resumed_tab = page(2, "Mei");
    assert_eq!(
        end(&[mei(), page_of("ben")], &resumed_tab, Some(0), Command::EndMatch),
        "Ben 1, Mei 2"
    );
    let with_a_guests_key =
        end(&[page_of("amy"), client("Ada")], &page_of("amy"), Some(1), Command::EndMatch);
    assert_eq!(with_a_guests_key, "Ada 1, Amy 2");
    let players = [page_of("amy"), ai_of("amy", "app"), page_of("ben")];
    let without_host_key = Command::End { host_key: None };
    assert_eq!(
        end(&players, &ai_of("amy", "other"), None, without_host_key),
        "Ben 1, Amy 2, Amy · app 2"
    );
}

#[test]
fn signing_corrects_the_name_on_a_finished_game() {
    let mut room = Room::after(|room| room.start_game(&page(1, "")));
    room.eat(&page(1, ""));
    room.end();
    for name in ["Bbo", "Bob"] {
        room.run(&page(1, name), Command::Sign);
    }
    room.run(&page(2, "Another tab"), Command::Sign);
    assert_eq!(room.ranking(), "Person Bob");
}
