//! A page that is a player's: its home, its seats in other rooms, and its key.

use snake_shared::{
    engine::{Direction::Up, Ruleset},
    wire::{Account, ClientMessage, OwnSeat, PlayerKind, RoomState, SeatStage, ServerMessage},
};

use crate::{
    app::{AccountAction, Action, Key, Startup},
    connection::Login,
    route::{Admission, Screen, WatchOptions},
    screens::play::{ClassicAction, MatchAction},
    shell::{Effect, Notice},
    testing::{Page, VIEWER, driven_by, running},
};

pub fn account(name: &str) -> Account {
    Account { player_id: name.into(), name: name.into(), room: format!("home-{name}") }
}

fn login() -> Login {
    Login { key: "key".into(), room: Some("home-amy".into()) }
}

/// Amy's page, whose socket has yet to open.
pub fn amys_page(admission: Option<Admission>) -> Page {
    Page::new(Startup { login: Some(login()), admission, ..Startup::default() })
}

/// Plays the relay's part in the greeting of the room that the page is in.
pub fn greet(page: &mut Page, player: Option<Account>) -> Vec<ClientMessage> {
    page.hear(ServerMessage::State(RoomState::empty(room(page)).into()));
    page.hear(ServerMessage::Welcome {
        viewer: VIEWER,
        can_drive: true,
        is_operator: false,
        player,
    });
    page.pong()
}

fn room(page: &Page) -> &str {
    &page.app.shell.route.room
}

fn seats(stage: SeatStage) -> ServerMessage {
    let seat = OwnSeat {
        room: "duel".into(),
        game_id: "g".into(),
        stage,
        host: Some(account("ben")),
        event: None,
    };
    ServerMessage::OwnSeats { seats: vec![seat] }
}

#[test]
fn the_bare_address_and_the_join_link_both_lead_a_player_home() {
    for admission in [None, Some(Admission::JoinCode("code".into()))] {
        let mut page = amys_page(admission);
        greet(&mut page, Some(account("amy")));
        assert_eq!((room(&page), page.app.shell.shows_play()), ("home-amy", true));
    }
}

#[test]
fn a_refused_key_is_reported_once_and_kept() {
    let mut page = amys_page(None);
    greet(&mut page, None);
    assert_eq!((room(&page), page.notice()), ("", Some(&Notice::KeyRefused)));
    let kept = Effect::SaveLogin(Some(Login { room: None, ..login() }));
    assert_eq!(page.count(&kept), 1);

    page.wait(10_000);
    greet(&mut page, None);
    assert_eq!((page.notice().cloned(), page.count(&kept)), (None, 0));
}

#[test]
fn a_player_is_brought_to_a_match_when_it_begins_and_may_then_look_elsewhere() {
    let mut page = amys_page(None);
    greet(&mut page, Some(account("amy")));
    page.hear(seats(SeatStage::Waiting));
    page.act(Action::Visit(Screen::Wall(WatchOptions::default())));
    assert_eq!((room(&page), page.app.seats_elsewhere().count()), ("home-amy", 1));

    page.hear(seats(SeatStage::Playing));
    assert_eq!((room(&page), page.app.shell.shows_play()), ("duel", true));

    page.act(Action::Enter("home-amy".into()));
    greet(&mut page, Some(account("amy")));
    page.hear(seats(SeatStage::Playing));
    assert_eq!(room(&page), "home-amy");
}

#[test]
fn a_player_who_opens_the_page_during_their_match_is_brought_to_it() {
    let mut page = amys_page(None);
    greet(&mut page, Some(account("amy")));
    page.hear(seats(SeatStage::Playing));
    assert_eq!(room(&page), "duel");
}

#[test]
fn accepting_a_challenge_enters_its_room_and_takes_the_seat() {
    let accept = Action::Account(AccountAction::Accept("duel".into()));
    let challenge_back = Action::Match(MatchAction::Challenge("ben".into(), Ruleset::ARENA));
    for action in [accept, challenge_back] {
        let mut page = amys_page(None);
        greet(&mut page, Some(account("amy")));
        page.hear(seats(SeatStage::Kept));
        assert_eq!((page.act(action), room(&page)), (Vec::new(), "duel"));
        assert_eq!(
            greet(&mut page, Some(account("amy"))),
            [ClientMessage::JoinMatch { seat: None }]
        );
    }
}

#[test]
fn the_operator_is_asked_before_anything_touches_a_players_game() {
    let actions = [
        Action::Classic(ClassicAction::NewGame),
        Action::Classic(ClassicAction::TakeOver),
        Action::Classic(ClassicAction::Autopilot(true)),
    ];
    let owner = Some(account("ben"));
    for action in actions {
        for is_sure in [false, true] {
            let mut page = Page::joining(RoomState {
                owner: owner.clone(),
                ..driven_by(PlayerKind::Client, None)
            });
            assert_eq!(page.act(action.clone()), []);
            assert!(page.app.play.is_asking_consent());
            assert_eq!(
                page.act(Action::Confirm(is_sure)).len(),
                usize::from(is_sure),
                "{action:?}"
            );
            assert!(!page.app.play.is_asking_consent());
        }
    }
}

#[test]
fn no_key_of_the_operator_starts_or_takes_a_players_game() {
    for room in [RoomState::empty("home-ben"), running()] {
        let mut page = Page::joining(RoomState { owner: Some(account("ben")), ..room });
        let sent = [page.press(Up), page.act(Action::Key(Key::Space)), page.wait(2000)].concat();
        assert_eq!(sent, []);
    }
}
